"""The state that every script can reach, whatever kind of game it is in."""

from collections import Counter

from compat.core.events import Event, Listener
from compat.core.faults import Faults, calls_of
from compat.core.scripts import Place, Scripts
from compat.core.stuck import Pausers
from compat.core.twister import Twister
from scheduler.core import Scheduler
from scheduler.limits import Limits
from scheduler.thread import Thread

GLOBALS, STRINGS = 50_001, 256

# Each is about what takes as long as so many passes of a loop.
_FREE_ITEMS, _ITEMS_IN_A_PASS, _TRACE_COST = 4096, 32, 50


class Core:
    #: Set by whoever links a program to it.
    scripts: Scripts

    def __init__(self, *, seed: int = 1, limits: Limits | None = None) -> None:
        self.scheduler = Scheduler(limits)
        #: The number of the tick that is running, or that will run next.
        self.ticks = 0
        self.multitasking = True
        # Generated code holds on to these two lists, so they are only ever changed in place.
        self.globals = [0] * GLOBALS
        self.strings = [""] * STRINGS
        self.random = Twister(seed)

        self.listeners: list[Listener] = []
        self.faults = Faults(self)
        self.pausers = Pausers(self.scheduler)
        self.scheduler.observe(self.faults)
        self.scheduler.observe(self.pausers)
        #: How often each unmodelled command has been called, and whether that is an error.
        self.unmodelled: Counter[str] = Counter()
        self.strict = False

    def inline_names(self) -> dict[str, object]:
        """What generated code, and the commands' `Inline` templates, can reach directly."""
        return {"G": self.globals, "S": self.strings}

    def listen(self, listener: Listener) -> None:
        self.listeners.append(listener)
        self.scheduler.observe(listener)
        listener.attached(self)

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
        if self.listeners:
            event = Event(self.ticks, kind, by or self.scheduler.current, template, details)
            for listener in self.listeners:
                listener.happened(event)

    def charge_for(self, items: int) -> None:
        """Count work on many characters or numbers against the runaway budget."""
        if items > _FREE_ITEMS:
            self.scheduler.budget.charge(items // _ITEMS_IN_A_PASS)

    def trace(self, text: str) -> None:
        self.scheduler.budget.charge(_TRACE_COST + len(text) // _ITEMS_IN_A_PASS)
        for listener in self.listeners:
            listener.traced(text)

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
