"""Follows the scripts that a test starts, and finds any that it has left unfinished."""

from typing import NamedTuple

from compat.core.scripts import Origin, Place, ScriptThread
from hspeak.tools.deadlocks import awaited_and_paused
from hspeak.tools.suites.loops import Loops
from scheduler.joins import Dependency
from scheduler.observer import Ending
from scheduler.thread import Thread

#: Where a thread begins. Its origin alone is shared by all the blocks on one line.
_Start = tuple[Origin, Place | None]


class _Descendant(NamedTuple):
    thread: Thread
    start: _Start
    #: Its own and its ancestors', up to the test.
    starts: frozenset[_Start]
    #: Whether it is, or descends from, a script that goes on by starting itself again.
    recurs: bool = False
    #: The nearest ancestor whose background loop led to it.
    starter: Thread | None = None


class Descendants:
    """Those that are alive."""

    def __init__(self, test: Thread, loops: Loops) -> None:
        self._test, self._loops = test.handle, loops
        self._by_handle: dict[int, _Descendant] = {}
        self._finished: set[_Start] = set()

    def __bool__(self) -> bool:
        return bool(self._by_handle)

    def __contains__(self, thread: Thread) -> bool:
        return thread.handle in self._by_handle

    def add(self, thread: ScriptThread) -> None:
        """Any script that has just started can be offered."""
        handle = thread.script.parent.handle if thread.script.parent else None
        start = thread.origin, thread.stopped_at()
        if handle == self._test:
            self._by_handle[thread.handle] = _Descendant(thread, start, frozenset([start]))
        elif handle and (parent := self._by_handle.get(handle)):
            recurs = parent.recurs or start in parent.starts
            starter = parent.thread if self._loops.surround(parent.thread) else parent.starter
            starts = parent.starts | {start}
            self._by_handle[thread.handle] = _Descendant(thread, start, starts, recurs, starter)

    def remove(self, thread: Thread, how: Ending) -> None:
        start = self._by_handle.pop(thread.handle).start
        if how is Ending.FINISHED:
            self._finished.add(start)

    def is_background(self, thread: Thread) -> bool:
        it, loops = self._by_handle[thread.handle], self._loops
        if loops.are_healthy(thread):
            return True
        if not (it.recurs or (it.starter and it.starter in self and loops.surround(it.starter))):
            return False
        # It is one of a series, which has come round once any of them has finished.
        return it.start in self._finished or not loops.has_assertion_left(thread)

    def unfinished(self) -> Thread | None:
        threads = [it.thread for it in self._by_handle.values()]
        return next(filter(self._is_late, threads), None) or self._polling_in_vain(threads)

    def _polling_in_vain(self, threads: list[Thread]) -> Thread | None:
        """If there are several and all only wait, then each waits for what no other will do."""
        pollers = [it for it in threads if not isinstance(it.wait, Dependency)]
        is_stuck = len(threads) > 1 and all(map(self._loops.only_polls, pollers))
        return pollers[0] if pollers and is_stuck else None

    def _is_late(self, thread: Thread) -> bool:
        if thread.paused or awaited_and_paused(thread):
            return True
        # One that only waits for others is as healthy as they are.
        only_waits = isinstance(thread.wait, Dependency) and not self._loops.has_work(thread)
        return not (only_waits or self.is_background(thread))
