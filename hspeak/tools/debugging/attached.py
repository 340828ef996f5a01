"""Debugs a game that is running in its host's own loop.

The debugger and the ticks run in a greenlet. So a stop can be left in the middle of a line, for
the host to draw its next frame, and yet its commands are still called on its own thread.
"""

from collections.abc import Callable

from greenlet import getcurrent

from hspeak.api.machine import Machine
from hspeak.language.compiler.program import Program
from hspeak.targets.resumable.lines import Lines
from hspeak.tools.debugging.debugger import Debugger, FrontEnd, Leaving, Reason, StopReport
from hspeak.tools.debugging.stepping import Motion

Tick = Callable[[], None]


class _Hurry(Exception):
    """The host needs the tick to be over."""


class Attached(Debugger):
    cannot_go_back = "a game that is running by itself cannot be repeated"

    def __init__(self, machine: Machine) -> None:
        """It must be made in a greenlet, whose parent switches to it with each tick to be run."""
        super().__init__()
        self.machine, self.core, self._greenlet = machine, machine.run.core, getcurrent()
        #: Called when the host has loaded other code.
        self.on_reload: Callable[[], None] = lambda: None
        self._is_leaving = self._is_hurrying = False
        machine.loader.use_tool(self._announcing)
        machine.loader.after_switch.append(self._follow_build)
        self._follow_build()

    def _follow_build(self) -> None:
        self._take_up(self.machine.loader.build.linker.image, {})
        self._last_line = None
        self.on_reload()

    def run(self, front_end: FrontEnd) -> None:
        self._front_end, run = front_end, self.machine.run
        self.machine.add_listeners(*(listeners := [self, *front_end.listeners()]))
        usual, run.finish_tick = run.finish_tick, self._finish_tick
        try:
            self._play()
        finally:
            run.finish_tick = usual
            for each in listeners:
                self.core.stop_listening(each)

    def detach(self) -> None:
        """Scripts that cannot be moved back keep their line events, which then do nothing."""
        self.lines = Lines(Program())
        self.machine.loader.after_switch.remove(self._follow_build)
        self.machine.loader.use_tool(None)

    def _play(self) -> None:
        stop: StopReport | None = StopReport(Reason.START)
        while True:
            self.between_ticks = True
            self._pass(stop)
            if self._is_leaving or (tick := self._give_way()) is None:
                return
            self.between_ticks = False
            tick()
            self.between_ticks = True
            try:
                stop = None if self._is_leaving else self._stop_after_tick()
            except Leaving:
                return
            if self._is_hurrying:
                self._is_hurrying = False
                note = "The game has finished the tick, in order to save or to load."
                stop = StopReport(Reason.INTERRUPTED, [note])

    def idle(self) -> None:
        """At a stop, let the host have a frame. What it does is not the stopped script's doing."""
        scheduler = self.core.scheduler
        running, scheduler.current = scheduler.current, None
        try:
            tick = self._give_way()
        finally:
            scheduler.current = running
        if tick is None:
            raise _Hurry

    def _give_way(self) -> Tick | None:
        assert self._greenlet.parent is not None
        tick: Tick | None = self._greenlet.parent.switch()
        return tick

    def _finish_tick(self) -> None:
        if not self.between_ticks and getcurrent() is not self._greenlet:
            self._greenlet.switch(None)

    def _reach(self, event: int) -> None:
        if not (self._is_leaving or self._is_hurrying):
            try:
                super()._reach(event)
            except Leaving:
                self._is_leaving = True

    def _stop(self, stop: StopReport) -> None:
        """Neither leaving nor hurrying may cut a script short."""
        try:
            if not (self._is_leaving or self._is_hurrying):
                super()._stop(stop)
        except Leaving:
            self._is_leaving = True
        except _Hurry:
            self._is_hurrying, self._motion = True, Motion()
