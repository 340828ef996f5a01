"""Gathers a machine's state into a save."""

from collections.abc import Callable
from typing import Any

from compat.base.text import fold
from compat.core.faults import calls_of
from compat.core.scripts import authors_place
from compat.core.until import Test
from hspeak.api.errors import SaveError
from hspeak.api.instances import Placed
from hspeak.api.objects import Array
from hspeak.api.saving.contents import CLASSES, GAME_FIELDS
from hspeak.api.saving.envelope import seal
from hspeak.api.saving.graph import GraphWriter, Unsavable
from hspeak.api.saving.routines import fingerprint, key_of
from hspeak.api.state import State
from hspeak.api.waiting import Waiter
from hspeak.targets.python.linker import LinkedRoutine
from hspeak.targets.python.thread import CompiledThread
from scheduler import snapshot
from scheduler.thread import Thread
from scheduler.waits import READY


def save(state: State, key_for: Callable[[Any], object] | None) -> str:
    scheduler, build = state.core.scheduler, state.build
    if coroutines := [str(each) for each in scheduler if not isinstance(each, CompiledThread)]:
        raise SaveError("coroutine", f"coroutines cannot be saved: {', '.join(coroutines)}")
    routines: dict[LinkedRoutine, int] = {}
    writer = GraphWriter(CLASSES, lambda value: _write_special(state, routines, value))
    try:
        body = {
            "pins": writer.write(tuple(tuple(each.items()) for each in build.pins)),
            "threads": [_write_thread(writer, each) for each in scheduler],
            "state": writer.write(_gather(state, key_for)),
        }
        writer.finish()
    except (Unsavable, RecursionError) as error:
        problem = f"keys and a wait's state must be plain data, but one holds {error}"
        raise SaveError("not-plain-data", problem) from None
    body["objects"] = writer.table
    body["routines"] = []
    for each in routines:
        image = each.linker.image
        body["routines"].append(
            name := (key_of(each.image.unit, image), fingerprint(each.image, image))
        )
        if each.linker is not build.linker:
            state.outdated[name] = each
    return seal(body, state.kind)


def _gather(state: State, key_for: Callable[[Any], object] | None) -> dict[str, Any]:
    core, things = state.core, state.objects.by_handle
    own = {handle: it for handle, it in things.items() if isinstance(it, Array | Placed)}
    if len(own) < len(things) and key_for is None:
        held = next(it for handle, it in things.items() if handle not in own)
        raise SaveError("no-key", f"scripts hold {held!r:.60}: `save` needs `key_of` to name it")
    gathered = {
        "scheduler": snapshot.take(core.scheduler),
        "pausers": core.pausers.by_thread,
        "ticks": core.ticks,
        "time": state.clock.now,
        "random": core.random.state,
        "globals": {id: value for id, value in enumerate(core.globals) if value},
        "strings": {id: text for id, text in enumerate(core.strings) if text},
        "names": state.globals._places(),
        "own": own,
        "keys": {at: key_for(it) for at, it in things.items() if key_for and at not in own},
        "next handle": state.objects.next_handle,
        "errands": state.instances.errands,
        "last alarm": state.instances.last_serial,
    }
    if game := state.game:
        names = *GAME_FIELDS, "world", "player", "triggers", "wants"
        gathered["game"] = {name: getattr(game, name) for name in names}
    return gathered


def _write_thread(writer: GraphWriter, thread: Thread) -> Any:
    assert isinstance(thread, CompiledThread)
    place = authors_place(calls_of(thread))
    where = (place.file, place.line, place.column) if place else ("", 0, 0)
    frames = *thread.callers, tuple(thread.frame)
    return writer.write((thread.handle, thread.origin, frames, where))


def _write_special(state: State, routines: dict[LinkedRoutine, int], value: Any) -> Any:
    if isinstance(value, Thread):
        return {"thread": value.handle}
    if isinstance(value, LinkedRoutine):
        return {"routine": routines.setdefault(value, len(routines))}
    if isinstance(value, Test):
        return {"test": value.wording}
    if isinstance(value, Waiter):
        return {"waiter": fold(value.name)}
    for name, known in (("core", state.core), ("clock", state.clock), ("ready", READY)):
        if value is known:
            return {"the": name}
    raise Unsavable(f"{value!r:.60}")
