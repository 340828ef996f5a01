"""Errors and warnings that arise while scripts run (section 8)."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

from compat.base.text import FileError
from compat.core.scripts import Place, ScriptThread, authors_place
from scheduler.core import Scheduler
from scheduler.limits import OverrunError, TickOverrunError
from scheduler.observer import Observer
from scheduler.thread import CutShortError, Thread

#: What a fault takes from the budget, and again for each call that has to be looked up.
CALL_COST = 200


@dataclass(slots=True, repr=False)
class Fault:
    """An error or a warning at one place, however often it arises."""

    is_error: bool
    code: str
    message: str
    #: Innermost first; empty if no script was running.
    calls: Sequence[Place]
    #: When it first arose, and how often in all.
    tick: int
    count: int = 1
    #: The Python exception behind it, if a command raised one.
    cause: BaseException | None = None


class Faults(Observer):
    def __init__(
        self, scheduler: Scheduler, now: Callable[[], int], announce: Callable[[Fault], None]
    ) -> None:
        self._scheduler, self._now, self._announce = scheduler, now, announce
        self._by_place: dict[object, Fault] = {}
        #: When the calls in progress were last counted, and which script had most of them.
        self._pile: tuple[object, tuple[str, int]] = None, ("", 0)

    @property
    def all(self) -> list[Fault]:
        return list(self._by_place.values())

    @property
    def has_errors(self) -> bool:
        return any(fault.is_error for fault in self._by_place.values())

    def forget(self, since: int = 0) -> None:
        """Those that first arose in this tick or a later one."""
        self._by_place = {key: it for key, it in self._by_place.items() if it.tick < since}

    def report(
        self,
        code: str,
        message: str,
        calls: Sequence[Place],
        *,
        is_error: bool = True,
        cause: BaseException | None = None,
        reason: str = "",
    ) -> None:
        """Repeats from one place, for one reason, are only counted."""
        self._scheduler.budget.charge(CALL_COST * (1 + len(calls)))
        key = (code, reason, calls[0], authors_place(calls)) if calls else message
        if known := self._by_place.get(key):
            known.count += 1
            return
        fault = Fault(is_error, code, message, calls, self._now(), cause=cause)
        self._by_place[key] = fault
        self._announce(fault)

    def too_deep(self, calls: Sequence[Place], skipped: str = "this call") -> None:
        """Report the frame limit, naming the script that has piled up."""
        scheduler, limit = self._scheduler, self._scheduler.limits.calls
        # Between turns no budget applies, and every timer in the game can come here in one tick.
        moment = None if scheduler.current else (self._now(), scheduler.blocking.top)
        if moment is None or moment != self._pile[0]:
            self._pile = moment, self._commonest_script(calls)
        name, count = self._pile[1]
        message = f"{skipped} was skipped: at most {limit} scripts can be in progress at once"
        message += f", and `{name}` is {count} of them" if count > 1 else ""
        self.report("too-deep", message, calls)

    def _commonest_script(self, calls: Sequence[Place]) -> tuple[str, int]:
        current, blocking = self._scheduler.current, self._scheduler.blocking
        # Outermost first, so that a tie goes to the script that was triggered.
        names = Counter(place.script for place in reversed(calls))
        if current is None or current.script in blocking:
            for script in islice(blocking, self._scheduler.limits.calls):
                if script.main is not current:
                    names.update(place.script for place in reversed(calls_of(script.main)))
        return names.most_common(1)[0] if names else ("", 0)

    def failed(self, thread: Thread, error: Exception) -> None:
        if isinstance(error, FileError):
            # Parts of a game are read only when a script needs them, but that is not its fault.
            raise error
        calls = (thread.calls(error) if isinstance(thread, ScriptThread) else None) or []
        if isinstance(error, OverrunError):
            # Which turn comes when the tick's budget runs out is not to be told from the place.
            who = str(thread) if isinstance(error, TickOverrunError) else "this script"
            message = f"{who} was stopped: it {error}"
            if isinstance(place := error.costliest, Place):
                message += f"; most of the work was done by {_command_at(place)}"
            self.report("runaway", message, calls, reason=str(error))
        elif isinstance(error, CutShortError):
            self.report("interrupted", f"{thread} was stopped in mid-turn by {error}", calls)
        else:
            is_script = isinstance(thread, ScriptThread)
            who = "this script was stopped: a command" if is_script else f"{thread} was stopped: it"
            message = f"{who} raised {type(error).__name__}: {error}"
            self.report("command-raised", message, calls, cause=error)

    def wait_skipped(self, thread: Thread) -> None:
        message = "this wait was skipped, since a `finally` cannot wait: put it in a `new script`"
        self.report("script-error", message, calls_of(thread))

    def deadlocked(self, cycle: Sequence[Thread]) -> None:
        names = [f"{thread} ({authors_place(calls_of(thread))})" for thread in cycle]
        message = (
            f"these scripts are waiting for one another, and never will go on: {', '.join(names)}"
        )
        self.report("deadlock", message, [])


def _command_at(place: Place) -> str:
    """A .hs need not hold its source."""
    name = place.text[place.column - 1 :][: place.length].partition("(")[0].strip()
    return f"`{name:.40}` ({place})" if name[:1].isalpha() else f"what is at {place}"


def calls_of(thread: Thread | None) -> list[Place]:
    return thread.calls() if isinstance(thread, ScriptThread) else []
