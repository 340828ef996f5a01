"""Puts a machine back as a save has it."""

import zlib
from collections.abc import Callable, Mapping
from typing import Any

from compat.commands.table import commands
from compat.core.twister import Twister
from compat.core.waits import TESTS
from compat.saved import put_back
from hspeak.api.builds import Pins
from hspeak.api.errors import Problem, SaveError
from hspeak.api.handles import ended
from hspeak.api.loading import Loader
from hspeak.api.objects import Objects
from hspeak.api.saving.checking import check_state, check_thread
from hspeak.api.saving.contents import CLASSES
from hspeak.api.saving.envelope import unseal
from hspeak.api.saving.graph import GraphReader
from hspeak.api.saving.routines import fingerprint, key_of
from hspeak.api.waiting import HostWait, Waiter
from hspeak.play.run import Run
from hspeak.targets.python.linker import LinkedRoutine
from hspeak.targets.python.thread import CompiledThread
from scheduler.thread import Thread
from scheduler.waits import READY, Proceed

_DAMAGE = (
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    ArithmeticError,
    RecursionError,
    zlib.error,
)


def restore(
    run: Run,
    loader: Loader,
    objects: Objects,
    waiters: Mapping[str, Waiter],
    data: str | bytes,
    object_for: Callable[[Any], object] | None,
) -> list[Problem]:
    body = unseal(data, "Game" if run.engine else "Machine")
    try:
        restoration = _Restoration(run, loader, waiters, body)
    except _DAMAGE as error:
        raise SaveError(
            "damaged", f"the save is damaged: {type(error).__name__}: {error}"
        ) from None
    keys = restoration.saved["keys"]
    if keys and object_for is None:
        raise SaveError(
            "no-key", "the save names objects: `restore` needs `object_for` to find them"
        )
    # The host is asked for its objects while a failure can still leave everything as it was.
    found = {handle: object_for(key) for handle, key in keys.items() if object_for}
    return restoration.put_back(
        objects, {handle: it for handle, it in found.items() if it is not None}
    )


class _Restoration:
    """Making one reads the whole save, and changes nothing."""

    def __init__(self, run: Run, loader: Loader, waiters: Mapping[str, Waiter], body: Any) -> None:
        self._run, self._loader = run, loader
        ids, layouts = GraphReader([], {}, {}).read(body["pins"])
        pins = Pins(dict(ids), dict(layouts))
        current = loader.build
        self._build = current if current.pins == pins else loader.compile(loader.loaded, pins)
        self._threads: dict[int, Thread] = {}
        self._lost: dict[Thread, Problem] = {}
        routines = self._match(body["routines"])
        atoms = {"core": run.core, **run.features, "ready": READY}
        special: dict[str, Callable[[Any], Any]] = {
            "thread": lambda handle: self._threads.setdefault(handle, ended(handle)),
            "routine": routines.__getitem__,
            "test": TESTS.__getitem__,
            "waiter": lambda name: waiters.get(name, name),
            "the": atoms.__getitem__,
        }
        # The tests that waits are made of are declared beside their commands.
        len(commands())
        reader = GraphReader(body["objects"], CLASSES, special)
        places = {}
        threads = list(map(reader.read, body["threads"]))
        for handle, origin, frames, where in threads:
            places[self._make_thread(handle, origin, frames, where)] = where
        reader.fill()
        self.saved = saved = reader.read(body["state"])
        check_state(saved, reader.objects, has_world=run.engine is not None)
        if [each.thread for each in saved["scheduler"].live] != list(places):
            raise ValueError("its scripts are not those that it has an order for")
        for thread, _, _, _, wait, _ in saved["scheduler"].live:
            if isinstance(wait, HostWait) and isinstance(wait.waiter, str):
                self._lose(thread, f"there is no wait command `{wait.waiter}`", places[thread])
        Twister(1).state = saved["random"]
        if run.engine and (map_id := saved["game"]["world"].map_id) >= len(run.engine.data.maps):
            raise SaveError("wrong-kind", f"the save is on map {map_id}, which this game lacks")

    def _match(self, saved: list[list[str]]) -> list[LinkedRoutine | str]:
        """Each saved routine as it is in the code now; or if it is not there, its name."""
        linker, image = self._build.linker, self._build.linker.image
        candidates: dict[str, list[Any]] = {}
        for routine in image.routines:
            candidates.setdefault(key_of(routine.unit, image).partition("#")[0], []).append(routine)
        matches: list[LinkedRoutine | str] = []
        for key, mark in saved:
            name, is_block, _ = key.partition("#")
            alike = (
                each
                for each in candidates.get(name, ())
                if bool(each.unit.block) == bool(is_block) and fingerprint(each, image) == mark
            )
            found = min(alike, key=lambda each: key_of(each.unit, image) != key, default=None)
            outdated = self._loader.outdated.get((key, mark), name)
            matches.append(linker.routine(found.unit.number) if found else outdated)
        return matches

    def _make_thread(self, handle: int, origin: Any, frames: Any, where: Any) -> Thread:
        changed = [frame[0] for frame in frames if isinstance(frame[0], str)]
        thread: Thread
        check_thread(handle, origin, frames, where)
        if changed:
            thread = _Lost(origin.name)
        else:
            thread = CompiledThread(frames[-1], origin)
            thread.callers, thread.room = frames[:-1], thread.room - len(frames) + 1
        thread.script.handle, self._threads[handle] = handle, thread
        if changed:
            self._lose(thread, f"`{changed[-1]}` has been changed or removed", where)
        return thread

    def _lose(self, thread: Thread, reason: str, where: tuple[str, int, int]) -> None:
        message = f"{thread} could not be carried on: {reason}"
        self._lost.setdefault(thread, Problem("not-restored", message, False, *where))

    def put_back(self, objects: Objects, host_objects: dict[int, object]) -> list[Problem]:
        run, loader, saved = self._run, self._loader, self.saved
        if self._build is not loader.build:
            loader.switch_to(self._build, loader.loaded)
        constants = objects.constants()
        run.restoring = True
        run.clear()
        if run.engine:
            put_back(run.engine, saved["game"])
        standings = [
            each._replace(wait=READY, turns=1) if each.thread in self._lost else each
            for each in saved["scheduler"].live
        ]
        run.restore(saved | {"scheduler": saved["scheduler"]._replace(live=standings)})
        for handle, thing in (constants | host_objects).items():
            objects.put(handle, thing)
        for thread in self._lost:
            run.scheduler.kill(thread.handle)
        run.restoring = False
        return list(self._lost.values())


class _Lost(Thread):
    """Holds a thread's place just long enough to be killed, which wakes whatever awaited it."""

    __slots__ = ("_name",)

    def __init__(self, name: str) -> None:
        super().__init__(lambda _: Proceed())
        self._name = name

    def __str__(self) -> str:
        return f"{self._name} #{self.handle}"
