"""The scheduler's limits, and the budget that stops a runaway (rule 3.8 and section 8)."""

from collections.abc import Callable, Iterator
from itertools import chain, cycle, repeat
from typing import NamedTuple

_LARGEST_RATION = 1000
_MUCH_WORK = 5_000_000
#: What a turn may always use, and what each live thread adds to the budget of a tick.
_SMALL_TURN = 100
#: A step of no more work than this pays a third. An honest script may take very many of them, and
#: a runaway that does is still stopped within about a second.
_SMALL_STEP = 500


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
    #: The same in one tick, besides 100 for each live thread. None suits it to `budget`.
    tick_budget: int | None = None
    #: Bytes of text, arrays and extra data.
    memory: int = 512 << 20


class LimitError(Exception):
    """A thread was not started, because that would pass a limit."""


class OverrunError(Exception):
    """A turn has used up its budget."""


class TickOverrunError(OverrunError):
    """A turn has used up what was left of the tick's."""


class Budget:
    """Meters work through an endless iterator, so that a loop pays with `for _ in fuel`.

    That costs a few nanoseconds a pass and nothing a turn, where a counter would need a
    subtraction a pass and a reset a turn. The books are checked only between rations, so a runaway
    is stopped up to one ration past the limit, and never before it. Every item is true, so
    `compress(items, fuel)` meters any other iterator too.
    """

    def __init__(
        self,
        limits: Limits,
        current_turn: Callable[[], tuple[int, object] | None],
        threads: Callable[[], int] = int,
    ) -> None:
        """`current_turn` gives the tick and whose turn it is. Between turns, work is free."""
        self._limit = limit = limits.budget
        usual = limit + max(limit // 4, _MUCH_WORK)
        self._tick_limit = usual if limits.tick_budget is None else limits.tick_budget
        #: Slow work matters only when there is much of it, so a small budget scales it to match.
        self.scale = min(limit / _MUCH_WORK, 1)
        self._current_turn, self._threads = current_turn, threads
        self._turn: tuple[int, object] = (-1, None)
        self._spent = self._spent_in_tick = 0.0
        self._tick_total = self._tick_limit
        self._size = max(1, min(_LARGEST_RATION, limit // 100))
        #: What `fuel` is going through. To shorten it is the quickest way to charge for a little.
        self.ration: list[bool] = []
        self._little = _LARGEST_RATION // 4 if self.scale == 1 else 0
        # An exception in `chain`'s source would end it for good, so no Python code runs there.
        rations = cycle((map(self._next_ration, repeat(None)), self.ration))
        self.fuel: Iterator[object] = chain.from_iterable(rations)

    def spend(self, passes: float) -> None:
        """Pay for what is about to be done, or raise `OverrunError` if the turn cannot."""
        if self._open_books():
            # The ration in hand has been counted in full, and may be all but unused.
            self._check(passes - len(self.ration))
            self._spent += passes
            self._spent_in_tick += passes

    def pay(self, work: int) -> None:
        """`spend` for slow work that takes about as long as so many passes."""
        work = work if work > _SMALL_STEP else work // 3
        if 0 < work < self._little < len(self.ration):
            del self.ration[-work:]
        else:
            self.spend(work * self.scale)

    def charge(self, work: int) -> None:
        """For work that cannot be refused or left half done. The turn is stopped after it."""
        if 0 < work < self._little < len(self.ration):
            del self.ration[-work:]
        elif self._open_books():
            self._spent += work * self.scale
            self._spent_in_tick += work * self.scale
            if self._spent >= self._limit or self._spent_in_tick >= self._tick_total:
                self.ration.clear()

    def set_aside(self) -> float:
        """Begin a budget of its own inside this turn. Return what `take_back` needs."""
        self._open_books()
        spent = self._spent
        # Runaways that each tidy up by starting more must still come to an end.
        if self._spent_in_tick < self._tick_total + self._tick_limit / 8:
            self._spent = 0
        return spent

    def take_back(self, spent: float) -> None:
        self._spent = spent

    def _open_books(self) -> bool:
        turn = self._current_turn()
        if turn != self._turn and turn is not None:
            if turn[0] != self._turn[0]:
                self._spent_in_tick, self._tick_total = 0, self._tick_limit
            self._turn, self._spent = turn, 0
            self._allow_for_threads()
        return turn is not None

    def _allow_for_threads(self) -> None:
        self._tick_total = max(self._tick_total, self._tick_limit + _SMALL_TURN * self._threads())

    def _check(self, more: float) -> None:
        if self._spent + more >= self._limit:
            raise OverrunError(f"made over {self._limit:,} loop passes and calls without waiting")
        if self._spent_in_tick + more < self._tick_total:
            return
        self._allow_for_threads()
        over = self._spent_in_tick + more - self._tick_total
        # The turns that come after the culprits' get a share that dwindles as it is used.
        share = max(_SMALL_TURN, (self._tick_limit / 8 - over) / 1000)
        if over >= 0 and self._spent + more >= share:
            total = f"over {self._tick_limit:,} loop passes and calls in this tick"
            raise TickOverrunError(f"did not wait, and all scripts together had made {total}")

    def _next_ration(self, _: None) -> bool:
        size = self._size
        if self._open_books():
            self._check(0)
            size = size if self._spent_in_tick < self._tick_total else min(size, _SMALL_TURN)
            self._spent += size
            self._spent_in_tick += size
        if len(self.ration) != size:
            self.ration[:] = [True] * size
        raise StopIteration
