"""The scheduler's limits, and the budget that stops a runaway (rule 3.8 and section 8).

Two things are counted: loop passes and calls, and **work**, of which a unit stands for about a
tenth of a microsecond. So a turn is stopped in good time however slow its passes are.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from itertools import chain, cycle, repeat
from typing import NamedTuple

#: The books are kept up to date to within this much work.
_RATION = 1000
#: The work that a turn may always do, and that each live thread adds to the budget of a tick.
_SMALL_TURN = 100
#: How often, on its way to the limit, a turn is asked what it is paying for.
_SAMPLES = 64

#: The tick, and whose turn it is.
Turn = tuple[int, object]
_NO_TURN: Turn = (-1, None)
#: A turn's passes, and its work.
Spent = tuple[int, int]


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
    #: Work in one tick, besides 100 for each live thread. None is a tenth more than `work`.
    tick_budget: int | None = None
    #: Bytes of text, lists and extra data.
    memory: int = 512 << 20

    @property
    def work(self) -> int:
        """Work in one turn. A small budget is for catching loops, and still allows slow commands.

        A large one leaves less for each pass, or a runaway would take minutes.
        """
        return max(5_000_000, min(self.budget * 5 // 2, 7_000_000 + self.budget * 11 // 10))


class LimitError(Exception):
    """A thread was not started, because that would pass a limit."""


class OverrunError(Exception):
    """A turn has used up its budget."""

    #: What `Budget.payer` gave for most of its work, if there was one such thing.
    costliest: Hashable = None


class TickOverrunError(OverrunError):
    """A turn has used up what was left of the tick's."""


class Budget:
    """Meters loops through endless iterators, so that one pays with `for _ in fuel`.

    That costs a few nanoseconds a pass and nothing a turn, where a counter would need a
    subtraction a pass and a reset a turn. Each ration is booked once it has been used, so a runaway
    is stopped a little past the limit, and never before it. Every item is true, so
    `compress(items, fuel)` meters any other iterator too.
    """

    def __init__(
        self,
        limits: Limits,
        current_turn: Callable[[], Turn | None],
        threads: Callable[[], int] = int,
    ) -> None:
        """Between turns, when `current_turn` gives None, work is free."""
        self._most_passes, self._most_work = limits.budget, limits.work
        usual = limits.work * 11 // 10
        self._tick_limit = usual if limits.tick_budget is None else limits.tick_budget
        self._tick_total = self._tick_limit
        self._current_turn, self._threads = current_turn, threads
        self._turn = _NO_TURN
        self._passes = self._work = self._work_in_tick = 0
        #: Small payments are booked together. They began in this turn.
        self._owed, self._owed_since = 0, _NO_TURN
        #: Says what is being paid for, so that an error can name it.
        self.payer: Callable[[], Hashable] = lambda: None
        self._payers: Counter[Hashable] = Counter()
        self._fuels: dict[tuple[int, int, bool], Iterator[object]] = {}
        self._rations: list[list[bool]] = []

    def fuel(self, work: int = 1, passes: int = 1, *, named: bool = False) -> Iterator[object]:
        """An endless iterator, each of whose items costs this much. `named` asks `payer`."""
        if (key := (work, passes, named)) not in self._fuels:
            ration: list[bool] = []
            since = _NO_TURN
            # A renewal takes as long as twenty units, which a pass with a host's call would feel.
            largest = _RATION // max(work // 4 if _RATION > 10 * work > 200 else work, 1)
            if passes:
                largest = min(largest, self._most_passes // (100 * passes))

            def renew(_: None) -> bool:
                nonlocal since
                used, began = len(ration), since
                since = self._book(used * passes, used * work, began)
                if since is not _NO_TURN:
                    self._sample(used * work * named)
                    self._check()
                size = largest
                if self._work_in_tick >= self._tick_total:
                    size = min(size, _SMALL_TURN // max(work, 1))
                if used != (size := max(size, 1)):
                    ration[:] = [True] * size
                raise StopIteration

            # An exception in `chain`'s source would end it for good, so no Python code runs there.
            source = cycle((map(renew, repeat(None)), ration))
            self._fuels[key] = chain.from_iterable(source)
            self._rations.append(ration)
        return self._fuels[key]

    def spend(self, passes: int) -> None:
        """Pay for a slow step that counts as so many passes, or raise `OverrunError`."""
        next(self.fuel(2 * passes, passes))

    def pay(self, work: int) -> None:
        """Pay for what is about to be done, or raise `OverrunError` if the turn cannot."""
        self._owed += work
        if self._owed > _RATION and self._settle(work):
            try:
                self._check()
            except OverrunError:
                # It will not be done, so the other turns of this tick need not go without.
                self._work_in_tick -= work
                raise

    def charge(self, work: int) -> None:
        """For work that cannot be refused or left half done. The turn is stopped after it."""
        self._owed += work
        is_booked = self._owed > _RATION and self._settle(work)
        if is_booked and (self._work >= self._most_work or self._has_overrun_tick()):
            for ration in self._rations:
                ration.clear()

    def set_aside(self) -> Spent:
        """Begin a budget of its own inside this turn. Return what `take_back` needs."""
        self._settle(0)
        spent = self._passes, self._work
        # Runaways that each tidy up by starting more must still come to an end.
        if self._work_in_tick < self._tick_total + self._tick_limit // 8:
            self._passes = self._work = 0
            self._payers.clear()
        return spent

    def take_back(self, spent: Spent) -> None:
        self._passes, self._work = spent

    def close(self) -> None:
        """Let go of the threads whose turns it has booked."""
        self._turn = self._owed_since = _NO_TURN
        self._fuels.clear()

    def _settle(self, latest: int) -> bool:
        """Book what is owed. Return whether it is anyone's turn."""
        owed, self._owed = self._owed, 0
        self._owed_since = self._book(0, owed - latest, self._owed_since)
        if self._owed_since is _NO_TURN:
            return False
        self._work += latest
        self._work_in_tick += latest
        self._sample(owed)
        return True

    def _sample(self, booked: int) -> None:
        part = self._most_work // _SAMPLES
        if parts := self._work // part - max(self._work - booked, 0) // part:
            self._payers[self.payer()] += parts

    def _book(self, passes: int, work: int, since: Turn) -> Turn:
        """Return this turn. What has been run up `since` another may not be its doing."""
        if (turn := self._current_turn()) is None:
            return _NO_TURN
        if turn != self._turn:
            if turn[0] != self._turn[0]:
                self._work_in_tick, self._tick_total = 0, self._tick_limit
            self._turn, self._passes, self._work = turn, 0, 0
            self._payers.clear()
            self._allow_for_threads()
        if since[0] == turn[0]:
            self._work_in_tick += work
        if since == turn:
            self._passes += passes
            self._work += work
        return turn

    def _allow_for_threads(self) -> None:
        self._tick_total = max(self._tick_total, self._tick_limit + _SMALL_TURN * self._threads())

    def _has_overrun_tick(self) -> bool:
        if self._work_in_tick < self._tick_total:
            return False
        self._allow_for_threads()
        over = self._work_in_tick - self._tick_total
        # The turns that come after the culprits' get a share that dwindles as it is used.
        return over >= 0 and self._work > max(_SMALL_TURN, (self._tick_limit // 16 - over) // 500)

    def _check(self) -> None:
        if self._passes >= self._most_passes:
            counted = f"made over {self._most_passes:,} loop passes and calls"
            error = OverrunError(f"{counted} without waiting")
        elif self._work >= self._most_work:
            counted = f"{self._most_passes:,} quick loop passes and calls"
            error = OverrunError(f"did more work without waiting than {counted}")
        elif self._has_overrun_tick():
            message = "did not wait, and all scripts together had done too much work in this tick"
            error = TickOverrunError(message)
        else:
            return
        for payer, parts in self._payers.most_common(1):
            if 2 * parts * (self._most_work // _SAMPLES) > self._work:
                error.costliest = payer
        raise error
