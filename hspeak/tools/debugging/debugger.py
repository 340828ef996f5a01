"""Watches a game that has line events, and hands control to a front end at each stop.

A stop is only a call made from inside the running script. The scheduler knows nothing of it, which
is why a debugged run goes exactly as a plain one does.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from typing import NamedTuple, Protocol, TypeVar

from compat.core.faults import Fault
from compat.core.state import Core, Event, Listener
from hspeak.api.machine import Machine
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.targets.python.image import Image, announcing_image
from hspeak.targets.resumable.lines import Lines
from hspeak.tools.debugging.evaluation import Evaluator
from hspeak.tools.debugging.expressions import Vocabulary
from hspeak.tools.debugging.locations import Locations
from hspeak.tools.debugging.stepping import Back, Motion, Quit, StackEntry, inspect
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


class Leaving(BaseException):
    """Abandons the game. It is no `Exception`, or the scheduler would blame a script for it."""

    def __init__(self, motion: Motion) -> None:
        self.motion = motion


class Debugger(Listener):
    """Stops scripts. Its subclasses say where the game and its ticks come from."""

    watches_turns = True
    #: What the user looks at and changes.
    machine: Machine
    core: Core
    lines: Lines
    _front_end: FrontEnd
    #: Why the game cannot be replayed to go back, if it cannot.
    cannot_go_back: str | None = None
    first_line: Back | None = None

    def __init__(self) -> None:
        #: Any Python thread, or a signal handler, may set this.
        self.attention = False
        self.between_ticks = True
        self._motion = Motion()
        self._busy = False
        self._failure: Exception | None = None
        self._last_line: tuple[Thread, int] | None = None
        self._followed_has_ended = False
        self._watch_notes: list[str] = []

    def run(self, front_end: FrontEnd) -> None:
        """Stop before the next tick, and return when the front end quits."""
        raise NotImplementedError

    def _announcing(self, plain: Image) -> Image:
        """Its code with line events, which are heard only while it is the program taken up."""
        lines = Lines(plain.program)

        def reach(event: int) -> None:
            if lines is self.lines:
                self._reach(event)

        return announcing_image(plain, lines, reach)

    def _take_up(self, image: Image, constants: Mapping[str, int]) -> None:
        assert image.lines is not None
        self.program, self.lines = image.program, image.lines
        self.locations = Locations(self.program, self.lines)
        self.vocabulary = Vocabulary(self.program, constants)
        self.traps = Traps(self.lines, self._link)

    # What a front end can do at a stop

    def calls(self, thread: Thread | None) -> list[StackEntry]:
        return inspect(thread, self._failure if thread is self.core.scheduler.current else None)

    def thread_at(self, address: str) -> Thread | None:
        """A replay makes other threads, but they have the same addresses."""
        script = self.core.scheduler.scripts.get(int(address.partition(".")[0]))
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
        """Do something to the game. It may be done again, to another that is replaying this."""
        return make()

    def line_before(self, thread: Thread | None) -> Back | None:
        """The last that it began before now. Before its first comes whatever ran then."""
        return None

    def _link(self, text: str, within: ScriptSymbol | None) -> Evaluator:
        return Evaluator(self.vocabulary.compile(text, within), self.machine.run)

    # Stopping

    def _stop_after_tick(self) -> StopReport | None:
        self._last_line = None
        with self._at_work():
            return self._any_stop(self._motion.ends_before_tick(self.core.ticks))

    def _pass(self, stop: StopReport | None) -> None:
        """Pass a point at which a stop is possible."""
        if stop:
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
        self._pass(self._stop_at(event))

    def _stop_at(self, event: int) -> StopReport | None:
        thread, traps, stop = self.core.thread, self.traps, None
        arrived = self._motion.ends_at_line(thread, self.lines.all[event])
        alert = self.attention or self._followed_has_ended
        if arrived or alert or traps.watches or event in traps.armed:
            with self._at_work():
                stop = self._any_stop(arrived)
                if hit := traps.hit(event, thread):
                    notes = [*(stop.notes if stop else ()), hit[1]]
                    stop = StopReport(Reason.BREAKPOINT, notes, hit[0].number)
        self._last_line = thread, event
        return stop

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
        running = self.core.scheduler.current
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
        scheduler = self.core.scheduler
        if scheduler.current and (thread.script.parent or thread in scheduler.tidying.scripts):
            self._motion.note_start(scheduler.current, thread)

    def waiting(self, thread: Thread, wait: Wait) -> None:
        self._turn_is_over(thread)

    def ended(self, thread: Thread, how: Ending) -> None:
        self._turn_is_over(thread)
        self._followed_has_ended |= thread is self._motion.follows
