"""Plays a game with line events, and hands control to a front end at each stop.

A stop is only a call made from inside the running script. The scheduler knows nothing of it, which
is why a debugged run goes exactly as a plain one does.
"""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple, Protocol, TypeVar

from compat.core.faults import Fault
from compat.core.state import Event, Listener
from compat.data.player import Player
from compat.engine import Engine
from hspeak.api.game import Game
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.syntax.diagnostics import counted
from hspeak.play.run import OUT_OF_TICKS
from hspeak.play.setup import Setup
from hspeak.targets.python.image import announcing_image
from hspeak.targets.resumable.lines import Lines
from hspeak.tools.debugging.evaluation import Evaluator
from hspeak.tools.debugging.expressions import Vocabulary
from hspeak.tools.debugging.locations import Locations
from hspeak.tools.debugging.refusal import Refusal
from hspeak.tools.debugging.stepping import Back, Motion, Quit, StackEntry, ToTick, inspect
from hspeak.tools.debugging.traps import Traps
from scheduler.observer import Ending
from scheduler.thread import AlreadyEnded, Thread
from scheduler.waits import Wait

T = TypeVar("T")

#: The faults that end their thread. The stop for one waits for the exception, which has its calls.
_FATAL = ("runaway", "command-raised")


class Reason(Enum):
    START = auto()
    STEP = auto()
    BREAKPOINT = auto()
    WATCH = auto()
    ERROR = auto()
    INTERRUPTED = auto()
    #: The game is over, at rest or out of ticks.
    ENDING = auto()


class StopReport(NamedTuple):
    reason: Reason
    #: What there is to say about it, if anything.
    notes: Sequence[str] = ()
    breakpoint: int | None = None


class FrontEnd(Protocol):
    def listeners(self) -> Sequence[Listener]:
        """For each new game. They hear nothing of the ticks that are replayed to go back."""

    def stopped(self, stop: StopReport) -> Motion:
        """Deal with the user until they choose how to go on."""

    def interrupts(self) -> bool:
        """Called soon after `Debugger.attention` is set. Return whether to stop."""


class _Change(NamedTuple):
    """Something that the user did to the game, which a replay must do again."""

    tick: int
    moment: int
    make: Callable[[], object]


#: The start of a line in one run: a tick, and a moment in it.
_LineStart = tuple[int, int]


class Leaving(BaseException):
    """Abandons the game. It is no `Exception`, or the scheduler would blame a script for it."""

    def __init__(self, motion: Motion) -> None:
        self.motion = motion


class Debugger(Listener):
    watches_turns = True
    _game: Game
    #: What the user looks at and changes.
    engine: Engine

    def __init__(
        self, setup: Setup, player: Callable[[], Player | None], ticks: int | None
    ) -> None:
        """`player` must give the same input each time."""
        self.lines = Lines(setup.program)
        self.setup = replace(setup, image=announcing_image(setup.image, self.lines, self._reach))
        self.locations = Locations(setup.program, self.lines)
        self.vocabulary = Vocabulary(setup.program, setup.data.constants)
        self.traps = Traps(self.lines, self._link)
        #: Any Python thread, or a signal handler, may set this.
        self.attention = False
        self.between_ticks = True

        self._player = player
        self._tick_limit = ticks
        self._motion = Motion()
        self._changes: list[_Change] = []
        self._to_replay: dict[int, list[_Change]] | None = None
        #: Counts the points at which a stop is possible, which are the same in every replay.
        self._moment = 0
        #: The moment at which the replay is over.
        self._replays_until = 0
        self._busy = False
        self._failure: Exception | None = None
        self._last_line: tuple[Thread, int] | None = None
        self._followed_has_ended = False
        self._watch_notes: list[str] = []
        self._begin()

    def run(self, front_end: FrontEnd) -> None:
        """Stop before the first tick, and return when the front end quits."""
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

    # What a front end can do at a stop

    def calls(self, thread: Thread | None) -> list[StackEntry]:
        return inspect(thread, self._failure if thread is self.engine.scheduler.current else None)

    def thread_at(self, address: str) -> Thread | None:
        """A replay makes other threads, but they have the same addresses."""
        script = self.engine.scheduler.scripts.get(int(address.partition(".")[0]))
        threads = script.threads if script else ()
        return next((each for each in threads if each.address == address), None)

    def evaluate(self, text: str, thread: Thread | None, depth: int = 0) -> object:
        """Work out `text` as if it stood in the call that is `depth` from the innermost."""
        address = thread.address if thread and thread.alive else "0"

        def work_out() -> object:
            thread = self.thread_at(address)
            call = next(iter(self.calls(thread)[depth:]), None)
            return self._link(text, call and call.script).evaluate(thread, call)

        return self.change(work_out)

    def change(self, make: Callable[[], T]) -> T:
        """Do something to `game`, now and in any replay, when that is another object."""
        self._changes.append(_Change(self.engine.ticks, self._moment, make))
        return make()

    def line_before(self, thread: Thread | None) -> Back | None:
        """The last that it began before now. Before its first comes whatever ran then."""
        starts = self._line_starts.get(thread, self._line_starts[None])
        return next((Back(*it) for it in reversed(starts) if it and it[1] < self._moment), None)

    def _link(self, text: str, within: ScriptSymbol | None) -> Evaluator:
        return Evaluator(self.vocabulary.compile(text, within), self.setup.program, self.engine)

    # Playing

    def _begin(self) -> None:
        self._moment, self._failure, self._last_line = 0, None, None
        #: The last two of each thread, and under None of any.
        self._line_starts: dict[Thread | None, Sequence[_LineStart | None]] = {None: [None]}
        self.first_line: Back | None = None
        self._game = Game.from_setup(self.setup, self._player(), self)
        self.engine = self._game.engine

    def _play(self, stop: StopReport | None) -> None:
        game = self._game
        game.observe(*self._front_end.listeners())
        while True:
            self.between_ticks = True
            self._pass(stop)
            while game.ending:
                self._stop(StopReport(Reason.ENDING, [self._ended(game.ending)]))
            self.between_ticks = False
            stop = self._stop_after_tick(game.advance())

    def _stop_after_tick(self, ending: str | None) -> StopReport | None:
        arrived = self._motion.ends_before_tick(self.engine.ticks)
        self._last_line = None
        with self._at_work():
            stop = self._any_stop(arrived)
        if isinstance(self._motion, ToTick):
            # Whoever names a tick means to get there, even if nothing happens on the way.
            ending = self.engine.ending
        elif self.engine.ticks == self._tick_limit:
            ending = ending or OUT_OF_TICKS
        return (
            StopReport(Reason.ENDING, [*(stop.notes if stop else ()), self._ended(ending)])
            if ending
            else stop
        )

    def _ended(self, ending: str) -> str:
        return f"Stopped after {counted(self.engine.ticks, 'tick')}: {ending}"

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
        while self.engine.ticks < tick:
            self.between_ticks = True
            self._pass(None)
            self.between_ticks = False
            self._game.advance()
        self._replays_until = moment or self._moment + 1

    def _pass(self, stop: StopReport | None) -> None:
        """Pass a point at which a stop is possible."""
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

    def _stop(self, stop: StopReport) -> None:
        with self._at_work():
            self._check_watches()
            stop = stop._replace(notes=[*self._watch_notes, *stop.notes])
            self._watch_notes.clear()
            self._motion = self._front_end.stopped(stop)
            # What the user has just changed is no news to them.
            self.traps.changes()
        follows = self._motion.follows
        self._followed_has_ended = follows is not None and not follows.alive
        if isinstance(self._motion, (Back, Quit)):
            raise Leaving(self._motion)

    @contextmanager
    def _at_work(self) -> Iterator[None]:
        """Whatever happens meanwhile is the debugger's doing, and no cause to stop."""
        self._busy = True
        try:
            yield
        finally:
            self._busy = False

    # Deciding whether to stop

    def _reach(self, event: int) -> None:
        thread, traps, stop = self.engine.thread, self.traps, None
        if self._to_replay is None:
            arrived = self._motion.ends_at_line(thread, self.lines.all[event])
            alert = self.attention or self._followed_has_ended
            if arrived or alert or traps.watches or event in traps.armed:
                with self._at_work():
                    stop = self._any_stop(arrived)
                    if hit := traps.hit(event, thread):
                        notes = [*(stop.notes if stop else ()), hit[1]]
                        stop = StopReport(Reason.BREAKPOINT, notes, hit[0].number)
            self._last_line = thread, event
        starts, now = self._line_starts, (self.engine.ticks, self._moment + 1)
        self.first_line = self.first_line or Back(*now)
        starts[thread] = starts.get(thread, starts[None])[-1], now
        starts[None] = starts[None][-1], now
        self._pass(stop)

    def _any_stop(self, arrived: bool) -> StopReport | None:
        """The reasons that hold both at a line and between ticks."""
        notes = [f"{self._motion.follows} has ended"] if self._followed_has_ended else []
        self._check_watches()
        if self._watch_notes:
            return StopReport(Reason.WATCH, notes)
        if self.attention:
            self.attention = False
            if self._front_end.interrupts():
                return StopReport(Reason.INTERRUPTED, notes)
        return StopReport(Reason.STEP, notes) if arrived or notes else None

    def _check_watches(self) -> None:
        for note in self.traps.changes():
            if self._last_line:
                thread, event = self._last_line
                note += f", after {thread} ran {self.locations.describe([event])}"
            self._watch_notes.append(note)

    def _turn_is_over(self, thread: Thread) -> None:
        """What changes from now on is no longer down to its last line."""
        if self._last_line and self._last_line[0] is thread and not self._busy:
            with self._at_work():
                self._check_watches()
            self._last_line = None

    def _stop_in_mid_line(self, reason: Reason, note: str) -> None:
        if self._busy or self.between_ticks:
            return
        running = self.engine.scheduler.current
        was_going_on = running is not None and running.alive and self._failure is None
        self._pass(StopReport(reason, [note]))
        if running and was_going_on and not running.alive:
            raise AlreadyEnded

    # Listening

    def faulted(self, fault: Fault) -> None:
        if fault.is_error and fault.code not in _FATAL:
            self._stop_in_mid_line(Reason.ERROR, f"Error: {fault.message}")

    def failed(self, thread: Thread, error: Exception) -> None:
        self._failure = error
        self._stop_in_mid_line(Reason.ERROR, f"Error: {thread} is about to be stopped: {error}")
        self._failure = None

    def happened(self, event: Event) -> None:
        if event.kind == "recorded" and event.details["name"] == "breakpoint":
            self._stop_in_mid_line(Reason.BREAKPOINT, "The script called `breakpoint`")

    def started(self, thread: Thread) -> None:
        scheduler = self.engine.scheduler
        if scheduler.current and (thread.script.parent or thread in scheduler.tidying.scripts):
            self._motion.note_start(scheduler.current, thread)

    def waiting(self, thread: Thread, wait: Wait) -> None:
        self._turn_is_over(thread)

    def ended(self, thread: Thread, how: Ending) -> None:
        self._turn_is_over(thread)
        self._line_starts.pop(thread, None)
        self._followed_has_ended |= thread is self._motion.follows
