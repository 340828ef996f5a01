"""The one way in which scripts are run. `Machine` and `Game` are its public faces."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from compat.core.scripts import ScriptThread
from compat.core.state import Core
from hspeak.language.compiler.program import Program
from hspeak.language.scripts import can_play
from hspeak.targets.python.linker import Linker
from hspeak.targets.python.thread import values_in
from scheduler.snapshot import put_back, take
from scheduler.thread import Thread

if TYPE_CHECKING:
    from compat.engine import Engine
    from hspeak.play.room import RoomWatcher
    from hspeak.targets.lowering.heap import Heap
    from hspeak.targets.lowering.watcher import Watcher

OUT_OF_TICKS = "the tick limit was reached"


class Feature:
    """Something that a run carries, with state of its own. Override whatever applies."""

    @property
    def busy(self) -> bool:
        """Whether it will start a script if it is given time."""
        return False

    def begin_tick(self, seconds: float) -> None:
        """A tick is about to run, this long after the last."""

    def saved(self) -> dict[str, Any]:
        """Its state, under keys that no other feature uses."""
        return {}

    def restore(self, saved: Mapping[str, Any]) -> None:
        """Take its state back from among everyone's. It has been cleared."""

    def clear(self) -> None:
        """Every script has been ended, for a restore or for good."""


class Run:
    """A compiled program, linked to a scheduler and to a host.

    The host is the OHRRPGCE's world if `core` is also the `engine`, and otherwise a Python game.
    """

    def __init__(self, core: Core, engine: "Engine | None" = None) -> None:
        self.core = core
        self.scheduler = core.scheduler
        self.engine = engine
        #: By the names that saves know them by.
        self.features: dict[str, Feature] = {}
        self.closed = False
        #: Which of the host's functions a save or a restore is calling, if it is.
        self.callback: str | None = None
        #: Called after each tick.
        self.after_tick: list[Callable[[], object]] = []
        #: Called before whatever can only be done between ticks, in case one is stopped.
        self.finish_tick: Callable[[], object] = lambda: None
        self._linker: Linker | None = None
        self._is_lowered = False
        self._watcher: Watcher | None = None
        self._room: RoomWatcher | None = None

    def link(self, linker: Linker) -> None:
        """Let new scripts start in this code. If the game cannot use it, nothing changes."""
        if self.engine:
            self.engine.link(linker)
        self.core.scripts = self._linker = linker
        self.core.values.declare(linker.image.value_globals, self.program.records)
        if self.program.uses_values and self._values_in_threads not in self.core.values.roots:
            self.core.values.roots.append(self._values_in_threads)
        if self._room:
            self._room.watch(self.program)
        elif self.engine and self.program.uses_values:
            # Only a game that has values pays for this import.
            from hspeak.play import room

            self._room = room.RoomWatcher(self.core, self.program)
        if self.engine and can_play(self.program):
            from hspeak.play.player_commands import Shown

            self.engine.listen(Shown())
        self._is_lowered = linker.image.is_lowered and self.engine is not None
        if self._watcher:
            self._watcher.program = self.program
        elif self.engine and self.program.wants_multitasking():
            # Only a source that says it is to be lowered pays for this import.
            from hspeak.targets.lowering import watcher

            self._watcher = watcher.Watcher(self.engine, self.program)
            self.engine.listen(self._watcher)

    @property
    def linker(self) -> Linker:
        assert self._linker is not None
        return self._linker

    @property
    def program(self) -> Program:
        return self.linker.image.program

    def _values_in_threads(self) -> Iterator[object]:
        return values_in(self.scheduler)

    def start(self, thread: Thread) -> None:
        """Start a script for the host, behind any others that it has just asked for."""
        scheduler = self.scheduler
        blocks = isinstance(thread, ScriptThread) and thread.origin.blocking
        if scheduler.current:
            scheduler.budget.spend(scheduler.limits.start_cost)
        scheduler.start(thread, blocking=blocks or not self.core.multitasking, in_order=True)

    def tick(self, seconds: float) -> None:
        for feature in self.features.values():
            feature.begin_tick(seconds)
        if self.engine is None:
            self.scheduler.tick()
            self.core.ticks += 1
        elif not self.engine.ending:
            self.engine.tick()
            if self._room:
                self._room.end_tick()
            if self._is_lowered:
                self._heap.pass_on_automatic_advance()
        for callback in self.after_tick:
            callback()

    # What is left to do

    def stop_reason(self) -> str | None:
        """Why no script can run again unless the host or the player acts; None if one can."""
        if (engine := self.engine) is None:
            if any(self.scheduler.due()):
                return None
        elif engine.ending or not engine.is_at_rest(self._is_lowered and self._heap.is_idle()):
            return engine.ending
        elif not engine.world.menus.allow_gameplay:
            return "a menu has paused the game, and there is no input left to close it"
        if any(feature.busy for feature in self.features.values()):
            return None
        return "nothing is left that could run a script"

    @property
    def has_scripts(self) -> bool:
        """A lowered game's dispatcher never ends, so there it is what that runs which counts."""
        if self._is_lowered and self._heap.is_idle():
            return self._heap.has_scripts()
        return bool(self.scheduler.scripts)

    @cached_property
    def _heap(self) -> "Heap":
        # Only a lowered game pays for this import.
        from hspeak.targets.lowering.heap import Heap

        assert self.engine is not None
        return Heap(self.engine)

    # Saving

    def saved(self) -> dict[str, Any]:
        core = self.core
        state = {
            "scheduler": take(self.scheduler),
            "pausers": core.pausers.by_thread,
            "ticks": core.ticks,
            "random": core.random.state,
        }
        for feature in self.features.values():
            state |= feature.saved()
        return state

    def restore(self, saved: Mapping[str, Any]) -> None:
        """It must have been cleared."""
        core = self.core
        core.ticks, core.random.state = saved["ticks"], saved["random"]
        put_back(self.scheduler, saved["scheduler"])
        core.pausers.by_thread = saved["pausers"]
        for feature in self.features.values():
            feature.restore(saved)
        for listener in core.listeners:
            listener.restored()

    def clear(self) -> None:
        self.scheduler.clear()
        for feature in reversed(self.features.values()):
            feature.clear()

    def close(self) -> None:
        self.closed = True
        self.clear()
        if self._linker:
            self._linker.unlink()
            del self.core.scripts
        self._linker, self._is_lowered = None, False
        # An exception's traceback holds on to the host's objects.
        self.core.faults.forget()
        self.scheduler.budget.close()
