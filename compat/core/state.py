"""The state that every script can reach, whatever kind of game it is in."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import takewhile
from types import MethodType
from typing import NamedTuple, TypeVar, cast

from compat.core.faults import Fault, Faults, calls_of
from compat.core.meter import Meter, size_of
from compat.core.scripts import Place, Scripts, authors_place
from compat.core.twister import Twister
from compat.core.values import HeldValues
from scheduler.core import Scheduler
from scheduler.limits import Limits
from scheduler.observer import Ending, Observer
from scheduler.thread import Thread
from scheduler.waits import Wait

T = TypeVar("T")

GLOBALS, STRINGS = 50_001, 256

_TRACE_COST, _CHARACTERS_IN_A_PASS, _EVENT_COST = 125, 4, 30


class Event(NamedTuple):
    tick: int
    #: A stable word or two, such as `box` or `dropped-trigger`.
    kind: str
    #: The thread that caused it, if one did.
    thread: Thread | None
    template: str
    details: Mapping[str, object]

    @property
    def text(self) -> str:
        return self.template.format_map(self.details)


class Listener(Observer):
    """How tools hear what happens in a game. Override whichever methods are of interest."""

    def attached(self, core: Core) -> None:
        """It has begun to listen to `core`."""

    def restored(self) -> None:
        """Every script has been replaced by those of a save."""

    def traced(self, text: str) -> None:
        """A script has traced a line."""

    def happened(self, event: Event) -> None:
        """Something has happened in the world."""

    def faulted(self, fault: Fault) -> None:
        """An error or warning has arisen at a place where it had not before."""


class Pausers(Observer):
    """Remembers who paused each paused thread."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self.by_thread: dict[Thread, Thread | None] = {}

    def paused(self, thread: Thread) -> None:
        self.by_thread[thread] = self._scheduler.current

    def resumed(self, thread: Thread) -> None:
        self.by_thread.pop(thread, None)

    def ended(self, thread: Thread, how: Ending) -> None:
        self.by_thread.pop(thread, None)


class Polls(Observer):
    """What each thread is really waiting for, if it is in a library loop that asks in every tick.

    This is not saved: the loop's next pass says it again.
    """

    def __init__(self) -> None:
        self.by_thread: dict[Thread, Wait] = {}

    def wait_of(self, thread: Thread) -> Wait | None:
        return thread.wait or self.by_thread.get(thread)

    def ended(self, thread: Thread, how: Ending) -> None:
        self.by_thread.pop(thread, None)


class Core:
    #: Set by whoever links a program to it.
    scripts: Scripts
    #: The highest code that a script can put in a string.
    last_character = sys.maxunicode

    def __init__(self, *, seed: int = 1, limits: Limits | None = None) -> None:
        self.scheduler = Scheduler(limits)
        #: The number of the tick that is running, or that will run next.
        self.ticks = 0
        self.multitasking = True
        # Generated code holds on to these two lists, so they are only ever changed in place.
        self.globals = [0] * GLOBALS
        self.strings = [""] * STRINGS
        self.random = Twister(seed)
        self.scheduler.budget.payer = lambda: authors_place(self.calls())
        self.meter = Meter(self.scheduler)
        self.meter.holders.append(self._bytes_in_strings)
        self.values = HeldValues(self.meter)

        self.listeners: list[Listener] = []
        self.faults = Faults(self.scheduler, lambda: self.ticks, self._faulted)
        self.pausers = Pausers(self.scheduler)
        self.polls = Polls()
        self.scheduler.observe(self.polls)
        self.scheduler.observe(self.faults)
        self.scheduler.observe(self.pausers)
        #: How often each unmodelled command has been called, and whether one ends the run.
        self.unmodelled: Counter[str] = Counter()
        self.strict = False
        #: Why the game is over, once it is.
        self.ending: str | None = None
        #: What commands and the tests of waits can ask for, by its class.
        self.parts: dict[type, object] = {Core: self, Meter: self.meter}
        #: `supply`, remembered for the tests that run in every tick.
        self.supplied = cache(self.supply)

    def supply(
        self, function: Callable[..., T], parts: Sequence[type] | None = None
    ) -> Callable[..., T]:
        """Fill in a function's first parameters with the parts that it takes."""
        given = [self.parts[each] for each in (parts_of(function) if parts is None else parts)]
        if len(given) == 1:
            # CPython calls a method more quickly than a `partial`.
            return MethodType(function, given[0])
        return partial(function, *given) if given else function

    def part(self, kind: type[T]) -> T:
        return cast(T, self.parts[kind])

    def inline_names(self) -> dict[str, object]:
        """What generated code, and the commands' `Inline` templates, can reach directly."""
        return {"G": self.globals, "S": self.strings}

    def listen(self, listener: Listener) -> None:
        self.listeners.append(listener)
        self.scheduler.observe(listener)
        listener.attached(self)

    def stop_listening(self, listener: Listener) -> None:
        self.listeners = [each for each in self.listeners if each is not listener]
        self.scheduler.stop_observing(listener)

    @property
    def thread(self) -> Thread:
        """The caller of the command that is running."""
        assert self.scheduler.current is not None
        return self.scheduler.current

    def calls(self) -> list[Place]:
        return calls_of(self.scheduler.current)

    def note(
        self, kind: str, template: str, by: Thread | None = None, /, **details: object
    ) -> None:
        """Announce an event. Text that is not ours belongs in `details`, never in `template`."""
        self.meter.charge(_EVENT_COST)
        if self.listeners:
            event = Event(self.ticks, kind, by or self.scheduler.current, template, details)
            for listener in self.listeners:
                listener.happened(event)

    def trace(self, text: str) -> None:
        """Writes a line to the log."""
        self.meter.charge(_TRACE_COST + len(text) // _CHARACTERS_IN_A_PASS)
        for listener in self.listeners:
            listener.traced(text)

    def _bytes_in_strings(self) -> int:
        self.meter.charge(STRINGS)
        return sum(map(size_of, self.strings))

    def _faulted(self, fault: Fault) -> None:
        for listener in self.listeners:
            listener.faulted(fault)

    def complain(self, message: str, code: str = "script-error") -> None:
        """Report an error in what the running script asked for. The script goes on."""
        self.faults.report(code, message, self.calls())

    def warn(self, message: str) -> None:
        """Report what the engine counts as only a warning."""
        self.faults.report("script-warning", message, self.calls(), is_error=False)

    def needs_multitasking(self, name: str) -> str:
        return f"`{name}` was skipped: it needs the `multitasking` bit (111), or --threads"

    def decode_trigger(self, number: int) -> int:
        """The script id that a trigger's number stands for."""
        return number


def parts_of(function: Callable[..., object]) -> tuple[type, ...]:
    """The annotations of the parameters that come before its numbers and text."""
    code, hints = function.__code__, function.__annotations__
    annotations = (hints[name] for name in code.co_varnames[: code.co_argcount])
    return tuple(takewhile(lambda each: each not in (int, str), annotations))
