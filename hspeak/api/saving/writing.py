"""Gathers a machine's state into a save."""

from collections.abc import Callable
from typing import Any

from compat.base.text import fold
from compat.core.faults import calls_of
from compat.core.scripts import authors_place
from compat.core.waits import Test
from compat.saved import take
from hspeak.api.errors import SaveError
from hspeak.api.loading import Loader
from hspeak.api.objects import Objects
from hspeak.api.saving.contents import CLASSES
from hspeak.api.saving.envelope import seal
from hspeak.api.saving.graph import GraphWriter, Unsavable
from hspeak.api.saving.routines import fingerprint, key_of
from hspeak.api.waiting import Waiter
from hspeak.play.run import Run
from hspeak.targets.python.linker import LinkedRoutine
from hspeak.targets.python.thread import CompiledThread
from scheduler.thread import Thread
from scheduler.waits import READY


def save(
    run: Run, loader: Loader, objects: Objects, key_for: Callable[[Any], object] | None
) -> str:
    scheduler, build = run.scheduler, loader.build
    if coroutines := [str(each) for each in scheduler if not isinstance(each, CompiledThread)]:
        raise SaveError("coroutine", f"coroutines cannot be saved: {', '.join(coroutines)}")
    routines: dict[LinkedRoutine, int] = {}
    writer = GraphWriter(CLASSES, lambda value: _write_special(run, routines, value))
    try:
        body = {
            "pins": writer.write(tuple(tuple(each.items()) for each in build.pins)),
            "threads": [_write_thread(writer, each) for each in scheduler],
            "state": writer.write(_gather(run, objects, key_for)),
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
            loader.outdated[name] = each
    return seal(body, "Game" if run.engine else "Machine")


def _gather(run: Run, objects: Objects, key_for: Callable[[Any], object] | None) -> dict[str, Any]:
    hosts = objects.of_host()
    if hosts and key_for is None:
        held = next(iter(hosts.values()))
        raise SaveError("no-key", f"scripts hold {held!r:.60}: `save` needs `key_of` to name it")
    gathered = run.saved() | {"keys": {at: key_for(it) for at, it in hosts.items() if key_for}}
    if run.engine:
        gathered["game"] = take(run.engine)
    return gathered


def _write_thread(writer: GraphWriter, thread: Thread) -> Any:
    assert isinstance(thread, CompiledThread)
    place = authors_place(calls_of(thread))
    where = (place.file, place.line, place.column) if place else ("", 0, 0)
    frames = *thread.callers, tuple(thread.frame)
    return writer.write((thread.handle, thread.origin, frames, where))


def _write_special(run: Run, routines: dict[LinkedRoutine, int], value: Any) -> Any:
    if isinstance(value, Thread):
        return {"thread": value.handle}
    if isinstance(value, LinkedRoutine):
        return {"routine": routines.setdefault(value, len(routines))}
    if isinstance(value, Test):
        return {"test": value.wording}
    if isinstance(value, Waiter):
        return {"waiter": fold(value.name)}
    for name, known in (("core", run.core), *run.features.items(), ("ready", READY)):
        if value is known:
            return {"the": name}
    raise Unsavable(f"{value!r:.60}")
