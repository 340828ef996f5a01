"""The scheduler's limits, and the budget that stops a runaway (rule 3.8 and section 8)."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain, islice, repeat
from typing import NamedTuple

_LARGEST_RATION = 1000
_MUCH_WORK = 5_000_000


class Limits(NamedTuple):
    #: Live threads.
    threads: int = 2_000_000
    #: Calls in one thread, and in all blocking scripts together.
    calls: int = 128
    #: Threads that have started one another without waiting.
    nesting: int = 128
    #: Loop passes and calls in one turn.
    budget: int = 5_000_000
    #: What starting a thread takes from the budget.
    start_cost: int = 50


class LimitError(Exception):
    """A thread was not started, because that would pass a limit."""


class OverrunError(Exception):
    """A turn has used up its budget."""


class Budget:
    """Meters work through an endless iterator, so that a loop pays with `for _ in fuel`.

    That costs a few nanoseconds a pass and nothing a turn, where a counter would need a
    subtraction a pass and a reset a turn. The books are checked only between rations, so a runaway
    is stopped up to one ration past the limit, and never before it. Every item is true, so
    `compress(items, fuel)` meters any other iterator too.
    """

    def __init__(self, limit: int, current_turn: Callable[[], object]) -> None:
        self._limit = limit
        self._current_turn = current_turn
        self._turn: object = None
        self._spent = 0.0
        self._ration: Iterator[object] = iter(())
        self.fuel: Iterator[object] = chain.from_iterable(self._rations())

    def spend(self, amount: int) -> None:
        next(islice(self.fuel, amount, amount), None)

    def charge(self, amount: int) -> None:
        """Count slow work. This never raises: the turn is stopped at its next pass or call.

        A small budget is scaled to match, since slow work matters only when there is much of it.
        """
        if (turn := self._current_turn()) != self._turn:
            self._turn, self._spent = turn, 0
        self._spent += amount * min(self._limit / _MUCH_WORK, 1)
        if self._spent >= self._limit:
            deque(self._ration, maxlen=0)

    def _rations(self) -> Iterator[Iterator[object]]:
        size = max(1, min(_LARGEST_RATION, self._limit // 100))
        while True:
            self.charge(0)
            if self._spent >= self._limit:
                # Raised from a ration, since raising here would end this generator for good.
                yield map(self._overrun, [self._spent])
                self._turn = None
            else:
                self._spent += size
                self._ration = repeat(True, size)
                yield self._ration

    def _overrun(self, _spent: float) -> None:
        raise OverrunError(f"made over {self._limit:,} loop passes and calls without waiting")
