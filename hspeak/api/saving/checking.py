"""Checks that what a save holds is of the right types, before a machine takes any of it up."""

from collections.abc import Iterable, Mapping
from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from compat.core.scripts import Origin
from compat.world.state import WorldState
from hspeak.api.instances import Errand, Placed
from hspeak.api.objects import Array
from hspeak.api.saving.contents import CLASSES
from hspeak.api.waiting import HostWait, Waiter
from scheduler.snapshot import Snapshot
from scheduler.thread import Thread

_STATE = {
    **dict.fromkeys(("ticks", "time", "next handle", "last alarm"), int),
    "scheduler": Snapshot,
    "pausers": dict[Thread, Thread | None],
    "globals": dict[int, int],
    "strings": dict[int, str],
    "own": dict[int, Array | Placed],
    "keys": dict[int, Any],
    "errands": dict[Thread, Errand],
}


def check_state(saved: Any, objects: Iterable[Any], has_world: bool) -> None:
    for name, hint in _STATE.items():
        _expect(saved[name], hint, name)
    for name in ("globals", "strings"):
        _expect(saved["names"][name], dict[str, int], name)
    _check_family(saved["scheduler"])
    if not all(thread in errand.placed.threads for thread, errand in saved["errands"].items()):
        raise ValueError("an instance has lost one of its scripts")
    if has_world:
        _expect(saved["game"]["world"], WorldState, "world")
    for thing in objects:
        if isinstance(thing, Array):
            _expect(thing, list[int], "an array")
        for name, hint in _fields(thing.__class__).items():
            _expect(getattr(thing, name), hint, name)


def _check_family(snapshot: Snapshot) -> None:
    live = {each.thread: each.parent for each in snapshot.live}
    parents = live | dict(snapshot.ancestors)
    for thread, parent in parents.items():
        _expect(thread.handle, int, "a handle")
        if parent and not (parent in parents and parent.handle < thread.handle):
            raise ValueError(f"{thread} has a parent that is not there")
    if not all(thread in live for thread in snapshot.blocking):
        raise ValueError("a blocking script is not there")


def check_thread(handle: Any, origin: Any, frames: Any, where: Any) -> None:
    _expect((handle, origin, where), tuple[int, Origin, tuple[str, int, int]], "a script")
    for routine, block, *slots in frames:
        _expect([block, *slots], list[int | list[int]], "a variable")
        form = None if isinstance(routine, str) else routine.image.form
        if form and not (block in range(len(form.blocks)) and len(slots) == form.saved):
            raise ValueError(f"{origin.name} is at a place that it does not have")


def _expect(value: Any, hint: Any, what: str) -> None:
    if not _fits(value, hint):
        raise TypeError(f"{what} cannot be {value!r:.60}")


def _fits(value: Any, hint: Any) -> bool:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        return any(_fits(value, each) for each in parts)
    if kind is Any or not isinstance(kind, type):
        return True
    if not isinstance(value, int if kind is bool else (int, float) if kind is float else kind):
        return False
    if isinstance(value, Mapping) and len(parts) == 2:
        return all(_fits(key, parts[0]) and _fits(it, parts[1]) for key, it in value.items())
    if isinstance(value, tuple) and kind is tuple and parts and parts[-1] is not ...:
        return len(value) == len(parts) and all(map(_fits, value, parts))
    if parts and isinstance(value, list | tuple | set | frozenset):
        return all(_fits(each, parts[0]) for each in value)
    fields = _fields(value.__class__) if isinstance(value, tuple) else {}
    return all(_fits(getattr(value, name), each) for name, each in fields.items())


@cache
def _fields(kind: type) -> dict[str, Any]:
    if kind not in CLASSES.values():
        return {}
    hints = get_type_hints(
        kind, localns={each.__name__: each for each in (*CLASSES.values(), Thread)}
    )
    # A wait whose command the host no longer has is left with only that command's name.
    return hints | {"waiter": Waiter | str} if kind is HostWait else hints
