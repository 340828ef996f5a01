"""The stack of blocking scripts, of which only the top gets turns (rule 5.1)."""

from collections import OrderedDict
from collections.abc import Iterator
from operator import attrgetter

from scheduler.agenda import Agenda
from scheduler.limits import Budget, Limits
from scheduler.thread import HELD, RunningScript

_depth = attrgetter("depth")
_CALL_COST = 20


class BlockingStack:
    def __init__(self, agenda: Agenda, limits: Limits, budget: Budget) -> None:
        self._agenda = agenda
        self._limits = limits
        self._budget = budget
        # A script can be killed from anywhere in the stack, which a list would make slow.
        self._scripts: OrderedDict[RunningScript, None] = OrderedDict()
        self.top: RunningScript | None = None

    def __contains__(self, script: RunningScript) -> bool:
        return script in self._scripts

    def __iter__(self) -> Iterator[RunningScript]:
        """From the top down."""
        return reversed(self._scripts)

    def push(self, script: RunningScript) -> None:
        if script in self._scripts:
            return
        for thread in self.top.threads if self.top else ():
            self._agenda.stop(thread, HELD)
        self._scripts[script] = None
        self.top = script
        self.share_call_limit()

    def remove(self, script: RunningScript) -> RunningScript | None:
        """Take a script off, and return the one that this uncovers, if any."""
        del self._scripts[script]
        was_top = script is self.top
        top = self.top = next(iter(self), None)
        self.share_call_limit()
        if top is None or not was_top:
            return None
        for thread in top.threads:
            self._agenda.unstop(thread, HELD)
        return top

    def clear(self) -> None:
        self._scripts.clear()
        self.top = None

    def share_call_limit(self) -> None:
        """Tell the top script's threads how many calls lie beneath them (rule 5.5)."""
        if self.top is not None:
            calls = self.calls(without=self.top)
            for thread in self.top.threads:
                thread.set_calls_beneath(calls)

    def calls(self, without: RunningScript | None = None) -> int:
        """Count the calls of each script's deepest thread, stopping at the limit."""
        total = 0
        for script in self._scripts:
            if total >= self._limits.calls:
                break
            if script is not without:
                total += max(map(_depth, script.threads))
        self._budget.charge(_CALL_COST * total)
        return total
