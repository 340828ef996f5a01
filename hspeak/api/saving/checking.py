"""Checks that what a save holds is of the right types, before a machine takes any of it up."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import chain
from operator import attrgetter
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from compat.core.scripts import Origin
from compat.core.state import GLOBALS
from hspeak.api.instances import InstanceRole, Placed
from hspeak.api.objects import OldArray
from hspeak.api.saving.contents import classes
from hspeak.api.waiting import HostWait, Waiter
from scheduler.branches import Branching
from scheduler.snapshot import Snapshot, Standing
from scheduler.thread import Thread

_STATE = {
    **dict.fromkeys(("ticks", "time", "next handle", "last alarm"), int),
    "scheduler": Snapshot,
    "pausers": dict[Thread, Thread | None],
    "globals": dict[int, int],
    "strings": dict[int, str],
    **dict.fromkeys(("values", "values set aside"), dict[str, Any]),
    "own": dict[int, OldArray | Placed],
    "without homes": tuple[tuple[str, str], ...],
    "kept": tuple[int, ...],
    "former names": dict[str, dict[str, int]],
    "keys": dict[int, Any],
    "errands": dict[Thread, InstanceRole],
    "former errands": dict[Thread, InstanceRole],
}


def check_state(saved: Any, made: Mapping[type, list[Any]], has_world: bool) -> None:
    """`made` has every object that was read, by class."""
    for name, hint in _STATE.items():
        _expect([saved[name]], hint, name)
    names = saved["names"]["globals"]
    _expect([names, saved["set aside"].get("globals", {})], dict[str, int], "globals")
    numbers = names | saved["former names"].get("globals", {})
    if not all(0 <= id < GLOBALS for id in numbers.values()):
        raise ValueError("one of its globals has no such number")
    _expect(made.get(OldArray, ()), list[int], "an array")
    for kind, things in made.items():
        for name, hint in _fields(kind, has_world).items():
            _expect(list(map(attrgetter(name), things)), hint, name)
    _check_family(saved["scheduler"])
    if not all(thread in role.placed.threads for thread, role in saved["errands"].items()):
        raise ValueError("an instance has lost one of its scripts")


def check_engine(saved: Mapping[str, Any], present: Mapping[str, Any]) -> None:
    """It must have each part that the engine has now."""
    for name, part in present.items():
        is_plain = part is None or isinstance(part, int | str)
        _expect([saved[name]], int | str | None if is_plain else type(part), name)


def check_threads(handles: list[Any], origins: Sequence[Any], sources: list[Any]) -> None:
    _expect(handles, int, "a handle")
    _expect(origins, Origin, "a script")
    _expect(sources, tuple[str, int, int] | None, "a place")


def _check_family(snapshot: Snapshot) -> None:
    live = {each.thread: each.parent for each in snapshot.live}
    parents = live | dict(snapshot.ancestors)
    _expect([thread.handle for thread, _ in snapshot.ancestors], int, "a handle")
    for thread, parent in parents.items():
        if parent and not (parent in parents and parent.handle < thread.handle):
            raise ValueError(f"{thread} has a parent that is not there")
    branches = {thread for thread in live if thread.branch_of}
    branching = snapshot.branching or Branching()
    grouped = {it: caller for caller, group in branching.groups.items() for it in group.live}
    if not branches == branching.states.keys() == grouped.keys() or not all(
        it.branch_of is caller and caller in live for it, caller in grouped.items()
    ):
        raise ValueError("a branch has lost its script")
    if not all(thread in live for thread in snapshot.blocking):
        raise ValueError("a blocking script is not there")


def _expect(values: Sequence[Any], hint: Any, what: str) -> None:
    if not _all_fit(values, hint):
        culprit = next((each for each in values if not _all_fit([each], hint)), values)
        raise TypeError(f"{what} cannot be {culprit!r:.60}")


def _all_fit(values: Sequence[Any], hint: Any) -> bool:
    """It takes all the values of a field at once, so that the hint is taken apart only once."""
    kind, parts, types = get_origin(hint) or hint, get_args(hint), set(map(type, values))
    if kind in (Union, UnionType):
        groups = ([value for value in values if type(value) is each] for each in types)
        return all(any(_all_fit(group, part) for part in parts) for group in groups)
    if kind is Any or not isinstance(kind, type):
        return True
    allowed = int if kind is bool else (int, float) if kind is float else kind
    if not all(issubclass(each, allowed) for each in types):
        return False
    if not (values and parts and issubclass(kind, Collection)):
        return True
    if kind is tuple and parts[-1] is not ...:
        is_whole = set(map(len, values)) == {len(parts)}
        return is_whole and all(map(_all_fit, zip(*values, strict=True), parts))
    if issubclass(kind, Mapping) and len(parts) == 2:
        items = [item for each in values for item in each.values()]
        if not _all_fit(items, parts[1]):
            return False
    return _all_fit(list(chain.from_iterable(values)), parts[0])


@cache
def _fields(kind: type, has_world: bool) -> dict[str, Any]:
    """The hints of the attributes that are saved."""
    listed = classes(has_world).values()
    saved = next((each for each in listed if each.kind is kind), None)
    if saved is None:
        return {}
    known = {each.kind.__name__: each.kind for each in listed} | {"Thread": Thread}
    hints = get_type_hints(kind, localns=known)
    # A wait whose command the host no longer has is left with only that command's name.
    hints |= {"waiter": Waiter | str} if kind is HostWait else {}
    hints |= {"result": Any} if kind is Standing else {}
    return {name: hints[name] for name in saved.fields.values() if name in hints}
