"""Gathers a machine's state into a save."""

from collections.abc import Callable
from itertools import takewhile
from typing import Any

from compat.core.scripts import Origin
from compat.core.waits import Test
from hspeak.api.calls.writing import CallWriter, Row, places_in
from hspeak.api.errors import SaveError, calling_back
from hspeak.api.loading import Loader
from hspeak.api.objects import LentHandle, Objects
from hspeak.api.saving.contents import classes, world_of
from hspeak.api.saving.envelope import seal
from hspeak.api.saving.graph import GraphWriter, Unsavable
from hspeak.api.waiting import Waiter
from hspeak.language.compiler.garbage import collection_paused
from hspeak.play.run import Run
from hspeak.targets.python.thread import CompiledFinally, CompiledThread
from scheduler.branches import callers
from scheduler.thread import Thread
from scheduler.waits import READY


@collection_paused()
def save(
    run: Run, loader: Loader, objects: Objects, key_for: Callable[[Any], object] | None
) -> str:
    scheduler, build = run.scheduler, loader.build
    if coroutines := [str(each) for each in scheduler if not isinstance(each, CompiledThread)]:
        raise SaveError("coroutine", f"coroutines cannot be saved: {', '.join(coroutines)}")
    keys = _keys(run, objects, key_for)
    special = _Special(run)
    writer, calls = special.writer, special.calls
    origins: dict[Origin, int] = {}
    try:
        body = {
            "pins": writer.write(tuple(tuple(each.items()) for each in build.pins[:2])),
            "loaded": [each.id for each in build.own_scripts],
            "threads": [special.thread(each, origins) for each in scheduler],
            "origins": writer.write(tuple(origins)),
            "state": writer.write(_gather(run) | {"keys": keys}),
        }
        writer.finish()
    except (Unsavable, RecursionError) as error:
        problem = f"keys and a wait's state must be plain data, but one holds {error}"
        raise SaveError("not-plain-data", problem) from None
    body |= {"branches": special.callers, "finally": special.blocks}
    body |= calls.as_json()
    body |= {"objects": writer.table, "fields": writer.fields}
    for routine in calls.routines:
        if routine.linker is not build.linker:
            loader.outdated[places_in(routine.image).outline] = routine
    return seal(body, "Game" if run.engine else "Machine")


def _keys(run: Run, objects: Objects, key_for: Callable[[Any], object] | None) -> dict[int, Any]:
    hosts = objects.of_host()
    if hosts and key_for is None:
        held = next(iter(hosts.values()))
        raise SaveError("no-key", f"scripts hold {held!r:.60}: `save` needs `key_of` to name it")
    with calling_back(run, "`key_of`"):
        return {handle: key_for(it) for handle, it in hosts.items() if key_for}


def _gather(run: Run) -> dict[str, Any]:
    gathered = run.saved()
    if run.engine:
        gathered["game"] = world_of(run)
    return gathered


class _Special:
    """Writes what the graph cannot by itself."""

    def __init__(self, run: Run) -> None:
        self.writer = GraphWriter(classes(bool(run.engine)), self._writer_of)
        self.calls = CallWriter(self.writer.write)
        #: The number of each branch's caller, from branch -1 on.
        self.callers: list[int] = []
        #: The call of each armed `finally`.
        self.blocks: list[Row] = []
        self._branches: dict[Thread, int] = {}

    def thread(self, thread: Thread, origins: dict[Origin, int]) -> list[Any]:
        assert isinstance(thread, CompiledThread)
        origin, row = origins.setdefault(thread.origin, len(origins)), self.calls.row
        return [self._number(thread), origin, *map(row, thread.callers), row(thread.frame)]

    def _number(self, thread: Thread) -> int:
        """A branch has no handle, so it is given a negative number, after its caller."""
        if not thread.branch_of:
            return thread.script.handle
        new = takewhile(lambda it: it.branch_of and it not in self._branches, callers(thread))
        for branch in reversed(list(new)):
            self.callers.append(self._number(branch.branch_of or branch))
            self._branches[branch] = -len(self.callers)
        return self._branches[thread]

    def _writer_of(self, kind: type) -> Callable[[Any], Any]:
        writers: dict[type, Callable[[Any], Any]] = {
            LentHandle: int,
            Thread: lambda thread: {"thread": self._number(thread)},
            CompiledFinally: self._block,
            Test: lambda test: {"test": test.wording},
            Waiter: lambda waiter: {"waiter": waiter.key},
        }
        return next((it for base, it in writers.items() if issubclass(kind, base)), _ready)

    def _block(self, call: CompiledFinally) -> Any:
        self.blocks.append(self.calls.row(call.frame))
        return {"finally": len(self.blocks) - 1}


def _ready(value: Any) -> Any:
    if value is not READY:
        raise Unsavable(f"{value!r:.60}")
    return {"the": "ready"}
