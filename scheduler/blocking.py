"""The stack of blocking threads, of which only the top gets turns (rule 5.1)."""

from collections import OrderedDict
from collections.abc import Iterator

from scheduler.agenda import Agenda
from scheduler.limits import Limits
from scheduler.thread import HELD, Thread


class BlockingStack:
    def __init__(self, agenda: Agenda, limits: Limits) -> None:
        self._agenda = agenda
        self._limits = limits
        # A thread can be killed from anywhere in the stack, which a list would make slow.
        self._threads: OrderedDict[Thread, None] = OrderedDict()
        self.top: Thread | None = None

    def __contains__(self, thread: Thread) -> bool:
        return thread in self._threads

    def __iter__(self) -> Iterator[Thread]:
        """From the top down."""
        return reversed(self._threads)

    def push(self, thread: Thread) -> None:
        if thread in self._threads:
            return
        if self.top is not None:
            self._agenda.stop(self.top, HELD)
        thread.stand_on(self.calls())
        self._threads[thread] = None
        self.top = thread

    def remove(self, thread: Thread) -> Thread | None:
        """Take an ended thread off, and return the one that this uncovers, if any."""
        del self._threads[thread]
        was_top = thread is self.top
        top = self.top = next(iter(self), None)
        if top is None:
            return None
        top.stand_on(self.calls(without=top))
        if not was_top:
            return None
        self._agenda.unstop(top, HELD)
        return top

    def calls(self, without: Thread | None = None) -> int:
        """Count the calls on the stack, stopping at the limit."""
        total = 0
        for thread in self._threads:
            if total >= self._limits.calls:
                break
            if thread is not without:
                total += thread.depth
        return total
