"""Puts a machine back as a save has it."""

import zlib
from collections.abc import Callable
from typing import Any

from compat.commands.table import commands
from compat.core.twister import Twister
from compat.core.until import TESTS
from hspeak.api.builds import Pins
from hspeak.api.errors import Problem, SaveError
from hspeak.api.instances import Placed
from hspeak.api.saving.checking import check_state, check_thread
from hspeak.api.saving.contents import CLASSES, GAME_FIELDS
from hspeak.api.saving.envelope import unseal
from hspeak.api.saving.graph import GraphReader
from hspeak.api.saving.routines import fingerprint, key_of
from hspeak.api.state import State, ended
from hspeak.api.variables import follow_names
from hspeak.api.waiting import HostWait
from hspeak.targets.python.linker import LinkedRoutine
from hspeak.targets.python.thread import CompiledThread
from scheduler import snapshot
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
    state: State, data: str | bytes, object_for: Callable[[Any], object] | None
) -> list[Problem]:
    body = unseal(data, state.kind)
    try:
        restoration = _Restoration(state, body)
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
    return restoration.put_back({handle: it for handle, it in found.items() if it is not None})


class _Restoration:
    """Making one reads the whole save, and changes nothing."""

    def __init__(self, state: State, body: Any) -> None:
        self._state = state
        ids, layouts = GraphReader([], (), {}).read(body["pins"])
        pins = Pins(dict(ids), dict(layouts))
        current = state.build
        self._build = current if current.pins == pins else state.compile(state.loaded, pins)
        self._threads: dict[int, Thread] = {}
        self._lost: dict[Thread, Problem] = {}
        routines = self._match(body["routines"])
        atoms = {"core": state.core, "clock": state.clock, "ready": READY}
        special: dict[str, Callable[[Any], Any]] = {
            "thread": lambda handle: self._threads.setdefault(handle, ended(handle)),
            "routine": routines.__getitem__,
            "test": TESTS.__getitem__,
            "waiter": lambda name: state.registry.waiters.get(name, name),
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
        check_state(saved, reader.objects, has_world=state.game is not None)
        if [each.thread for each in saved["scheduler"].live] != list(places):
            raise ValueError("its scripts are not those that it has an order for")
        for thread, _, _, _, wait, _ in saved["scheduler"].live:
            if isinstance(wait, HostWait) and isinstance(wait.waiter, str):
                self._lose(thread, f"there is no wait command `{wait.waiter}`", places[thread])
        Twister(1).state = saved["random"]
        if state.game and (map_id := saved["game"]["world"].map_id) >= len(state.game.data.maps):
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
            outdated = self._state.outdated.get((key, mark), name)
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
        thread.handle, self._threads[handle] = handle, thread
        if changed:
            self._lose(thread, f"`{changed[-1]}` has been changed or removed", where)
        return thread

    def _lose(self, thread: Thread, reason: str, where: tuple[str, int, int]) -> None:
        message = f"{thread} could not be carried on: {reason}"
        self._lost.setdefault(thread, Problem("not-restored", message, False, *where))

    def put_back(self, host_objects: dict[int, object]) -> list[Problem]:
        state, saved, core = self._state, self.saved, self._state.core
        if self._build is not state.build:
            state.switch_to(self._build, state.loaded)
        constants = state.objects.constants()
        state.restoring = True
        state.drop_everything()
        core.ticks, state.clock.now, core.random.state = (
            saved["ticks"],
            saved["time"],
            saved["random"],
        )
        for name, values, blank in (("globals", core.globals, 0), ("strings", core.strings, "")):
            self._put_values(name, values, blank)
        self._put_objects(constants | host_objects)
        if state.game:
            self._put_game(saved["game"])
        standings = [
            each._replace(wait=READY, turns=1) if each.thread in self._lost else each
            for each in saved["scheduler"].live
        ]
        snapshot.put_back(core.scheduler, saved["scheduler"]._replace(live=standings))
        core.pausers.by_thread = saved["pausers"]
        for handle, script in state.scripts.items():
            if str(thread := core.scheduler.threads.get(handle)) == str(script._thread) and thread:
                script._thread = thread
        for thread, problem in self._lost.items():
            core.scheduler.kill(thread.handle)
            state.report(problem)
        state.restoring = False
        return list(self._lost.values())

    def _put_values(self, name: str, values: list[Any], blank: object) -> None:
        saved, now = self.saved, self._state.globals._places()[name]
        then = saved["names"][name]
        # A global that the host has declared since keeps the value that it has.
        newcomers = {id: values[id] for key, id in now.items() if key not in then}
        hosts = set(self._state.globals._spellings)
        declared = {id for key, id in now.items() if key in hosts}
        values[:] = [saved[name].get(id, blank) for id in range(len(values))]
        follow_names(values, then, now)
        for id, value in newcomers.items():
            values[id] = value if id in declared else values[id] or value

    def _put_objects(self, host_objects: dict[int, object]) -> None:
        state, saved, instances = self._state, self.saved, self._state.instances
        for handle, thing in (saved["own"] | host_objects).items():
            state.objects.put(handle, thing)
        state.objects.next_handle = max(state.objects.next_handle, saved["next handle"])
        instances.placed = {at: it for at, it in saved["own"].items() if isinstance(it, Placed)}
        instances.errands, instances.last_serial = saved["errands"], saved["last alarm"]
        instances.gather_alarms()
        state.fit_instances()
        for handle, held in instances.handles.items():
            # A save from another run may have given the number to something else.
            if handle in instances.placed and instances.placed[handle].script == held.name:
                held._placed = instances.placed[handle]

    def _put_game(self, fields: dict[str, Any]) -> None:
        game = self._state.game
        assert game is not None
        for name in GAME_FIELDS:
            setattr(game, name, fields[name])
        game.take_up(fields["world"])
        # Other things hold on to these objects themselves.
        for name in ("player", "triggers", "wants"):
            vars(getattr(game, name)).update(vars(fields[name]))


class _Lost(Thread):
    """Holds a thread's place just long enough to be killed, which wakes whatever awaited it."""

    __slots__ = ("_name",)

    def __init__(self, name: str) -> None:
        super().__init__(lambda _: Proceed())
        self._name = name

    def __str__(self) -> str:
        return f"{self._name} #{self.handle}"
