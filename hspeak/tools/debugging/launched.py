"""Debugs a game that the debugger plays for itself, and so can play again to go back."""

import gc
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, TypeVar

from compat.data.player import Player
from hspeak.api.hosts import launch
from hspeak.language.syntax.diagnostics import counted
from hspeak.play.run import OUT_OF_TICKS
from hspeak.play.setup import Setup
from hspeak.tools.debugging.debugger import Debugger, FrontEnd, Leaving, Reason, StopReport
from hspeak.tools.debugging.refusal import Refusal
from hspeak.tools.debugging.stepping import Back, Motion, ToTick
from scheduler.observer import Ending
from scheduler.thread import Thread

T = TypeVar("T")


class _Change(NamedTuple):
    """Something that the user did to the game, which a replay must do again."""

    tick: int
    moment: int
    make: Callable[[], object]


#: The start of a line in one run: a tick, and a moment in it.
_LineStart = tuple[int, int]


class Launched(Debugger):
    def __init__(
        self, setup: Setup, player: Callable[[], Player | None], ticks: int | None
    ) -> None:
        """`player` must give the same input each time."""
        super().__init__()
        self._setup = replace(setup, image=self._announcing(setup.image))
        self._take_up(self._setup.image, setup.data.constants)
        if setup.real_clock:
            self.cannot_go_back = "with --real-clock a run cannot be repeated"
        self._player = player
        self._tick_limit = ticks
        self._changes: list[_Change] = []
        self._to_replay: dict[int, list[_Change]] | None = None
        #: Counts the points at which a stop is possible, which are the same in every replay.
        self._moment = 0
        #: The moment at which the replay is over.
        self._replays_until = 0
        self._begin()

    def run(self, front_end: FrontEnd) -> None:
        self._front_end = front_end
        stop: StopReport | None = StopReport(Reason.START)
        while True:
            try:
                self._play(stop)
            except Leaving as leaving:
                if not isinstance(leaving.motion, Back):
                    return
                back, stop = leaving.motion, None
            self._go_back(back)
            # The old game has lasted long enough for the collector to have stopped looking at it.
            gc.collect()

    def change(self, make: Callable[[], T]) -> T:
        self._changes.append(_Change(self.core.ticks, self._moment, make))
        return make()

    def line_before(self, thread: Thread | None) -> Back | None:
        starts = self._line_starts.get(thread, self._line_starts[None])
        return next((Back(*it) for it in reversed(starts) if it and it[1] < self._moment), None)

    def _begin(self) -> None:
        self._moment, self._failure, self._last_line = 0, None, None
        #: The last two of each thread, and under None of any.
        self._line_starts: dict[Thread | None, Sequence[_LineStart | None]] = {None: [None]}
        self.first_line = None
        self.machine = launch(self._setup, self._player())
        self.core = self.machine.run.core
        self.machine.add_listeners(self)

    def _play(self, stop: StopReport | None) -> None:
        self.machine.add_listeners(*self._front_end.listeners())
        while True:
            self.between_ticks = True
            self._pass(stop)
            while self.core.ending:
                self._stop(StopReport(Reason.ENDING, [self._ended(self.core.ending)]))
            ending = self._advance()
            stop = self._stop_after_tick()
            if isinstance(self._motion, ToTick):
                # Whoever names a tick means to get there, even if nothing happens on the way.
                ending = self.core.ending
            elif self.core.ticks == self._tick_limit:
                ending = ending or OUT_OF_TICKS
            if ending:
                stop = StopReport(
                    Reason.ENDING, [*(stop.notes if stop else ()), self._ended(ending)]
                )

    def _advance(self) -> str | None:
        self.between_ticks = False
        return self.machine.advance()

    def _ended(self, ending: str) -> str:
        return f"Stopped after {counted(self.core.ticks, 'tick')}: {ending}"

    def _go_back(self, back: Back) -> None:
        """Replay up to its tick. What comes next replays the rest of the way."""
        tick, moment = back.tick, back.moment
        self._changes = [
            it for it in self._changes if it.tick < tick or (moment and it.moment < moment)
        ]
        self._to_replay = {}
        for change in self._changes:
            self._to_replay.setdefault(change.moment, []).append(change)
        self._motion, self._replays_until = Motion(), 0
        self._begin()
        while self.core.ticks < tick:
            self.between_ticks = True
            self._pass(None)
            self._advance()
        self._replays_until = moment or self._moment + 1

    def _pass(self, stop: StopReport | None) -> None:
        self._moment += 1
        if self._moment == self._replays_until:
            self._to_replay = None
            with self._at_work():
                lost = self.traps.move_to_new_game()
            notes = [f"Watch {it.number} is deleted: it read one call's variables" for it in lost]
            self._stop(StopReport(Reason.STEP, notes))
        elif self._to_replay is not None:
            for change in self._to_replay.get(self._moment, ()):
                with self._at_work(), suppress(Refusal):
                    change.make()
        elif stop:
            self._stop(stop)

    def _reach(self, event: int) -> None:
        stop = self._stop_at(event) if self._to_replay is None else None
        starts, now, thread = (
            self._line_starts,
            (self.core.ticks, self._moment + 1),
            self.core.thread,
        )
        self.first_line = self.first_line or Back(*now)
        starts[thread] = starts.get(thread, starts[None])[-1], now
        starts[None] = starts[None][-1], now
        self._pass(stop)

    def ended(self, thread: Thread, how: Ending) -> None:
        super().ended(thread, how)
        self._line_starts.pop(thread, None)
