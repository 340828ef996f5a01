"""Which threads are due in which tick. A thread that is not due is never looked at."""

from collections.abc import Iterator
from heapq import heappush
from itertools import chain
from operator import attrgetter

from scheduler.thread import NEVER, Thread

_by_label = attrgetter("label")
_SWEEP_AFTER = 1024


class Agenda:
    """Bookings by tick. One counts only while it matches `Thread.due`, so cancelling is free."""

    def __init__(self) -> None:
        self.now = -1
        #: The thread that the walk has reached; None between ticks.
        self.cursor: Thread | None = None
        #: A heap of the threads that came due during this walk, ahead of the cursor.
        self.woken: list[Thread] = []
        #: The same threads, for looking up.
        self.queued: set[Thread] = set()
        #: The bookings for tick `now + 1`.
        self.upcoming: list[Thread] = []
        #: False while only the walk has added to those, which leaves them in order.
        self.shuffled = False
        self._later: dict[int, list[Thread]] = {}
        self._cancelled = 0
        self._sweep_at = _SWEEP_AFTER

    def advance(self) -> list[Thread]:
        """Move on a tick, and return its bookings in list order."""
        if self._cancelled > self._sweep_at:
            self._sweep()
        self.now += 1
        due = self.upcoming
        if self.shuffled:
            due.sort(key=_by_label)
        self.upcoming = self._later.pop(self.now + 1, [])
        self.shuffled = bool(self.upcoming)
        return due

    def turn(self) -> tuple[int, Thread] | None:
        return None if self.cursor is None else (self.now, self.cursor)

    def book(self, thread: Thread, turns: int) -> None:
        """Visit `thread` in its `turns`-th turn from now, not counting turns that it loses."""
        if thread.stopped:
            thread.turns_left = turns
            return
        tick = thread.due = self._last_turn(thread) + turns
        if tick == self.now + 1:
            self.upcoming.append(thread)
            self.shuffled = True
        elif tick > self.now:
            self._later.setdefault(tick, []).append(thread)
        elif thread not in self.queued:
            self.queued.add(thread)
            heappush(self.woken, thread)

    def stop(self, thread: Thread, reason: int) -> None:
        """Set one of the bits of `Thread.stopped`. The thread's wait stands still."""
        thread.stopped |= reason
        if thread.due != NEVER:
            thread.turns_left = self.turns_left(thread)
            thread.due = NEVER
            self._cancelled += 1

    def unstop(self, thread: Thread, reason: int) -> None:
        thread.stopped &= ~reason
        if thread.turns_left and not thread.stopped:
            self.book(thread, thread.turns_left)
            thread.turns_left = 0

    def clear(self) -> None:
        self.woken.clear()
        self.queued.clear()
        self.upcoming.clear()
        self._later.clear()

    def booked(self) -> Iterator[Thread]:
        for tick, threads in chain([(self.now + 1, self.upcoming)], self._later.items()):
            yield from (thread for thread in threads if thread.due == tick)

    def turns_left(self, thread: Thread) -> int:
        return thread.turns_left if thread.due == NEVER else thread.due - self._last_turn(thread)

    def _last_turn(self, thread: Thread) -> int:
        ahead = self.cursor is not None and thread.label > self.cursor.label
        return self.now - 1 if ahead else self.now

    def _sweep(self) -> None:
        """Drop cancelled bookings, which could otherwise pile up in far-off ticks."""
        kept: dict[int, list[Thread]] = {}
        for tick, threads in self._later.items():
            if live := [thread for thread in dict.fromkeys(threads) if thread.due == tick]:
                kept[tick] = live
        self._later = kept
        self._cancelled = 0
        self._sweep_at = _SWEEP_AFTER + sum(map(len, kept.values()))
