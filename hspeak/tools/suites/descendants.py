"""Follows the scripts that a test starts, and finds any that it has left unfinished."""

from typing import NamedTuple

from compat.core.scripts import Origin, Place, ScriptThread
from hspeak.tools.deadlocks import awaited_and_paused
from hspeak.tools.suites.loops import Loops
from scheduler.joins import Dependency
from scheduler.observer import Ending
from scheduler.thread import Thread

#: Where a thread begins, and whether as a branch. All the blocks on one line have one origin.
_Start = tuple[Origin, Place | None, bool]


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
    """Those that are alive, and their branches, each of which is judged as a child would be."""

    def __init__(self, test: Thread, loops: Loops) -> None:
        self._test, self._loops = test.script, loops
        self._alive: dict[Thread, _Descendant] = {}
        self._finished: set[_Start] = set()

    def __bool__(self) -> bool:
        return bool(self._alive)

    def __contains__(self, thread: Thread) -> bool:
        return thread in self._alive

    def add(self, thread: ScriptThread, running: Thread | None) -> None:
        """Any thread that has just started can be offered."""
        if running is None or not (thread.branch_of or thread.script.parent):
            return
        start = thread.origin, thread.stopped_at(), bool(thread.branch_of)
        if running.script is self._test and not thread.branch_of:
            self._alive[thread] = _Descendant(thread, start, frozenset([start]))
        elif parent := self._alive.get(running):
            recurs = parent.recurs or start in parent.starts
            starter = parent.thread if self._loops.surround(parent.thread) else parent.starter
            starts = parent.starts | {start}
            self._alive[thread] = _Descendant(thread, start, starts, recurs, starter)

    def adopt(self, thread: ScriptThread) -> None:
        """Count one that has no parent as the test's child."""
        start = thread.origin, thread.stopped_at(), False
        self._alive[thread] = _Descendant(thread, start, frozenset([start]))

    def remove(self, thread: Thread, how: Ending) -> None:
        start = self._alive.pop(thread).start
        if how is Ending.FINISHED:
            self._finished.add(start)

    def is_background(self, thread: Thread) -> bool:
        it, loops = self._alive[thread], self._loops
        if loops.are_healthy(thread):
            return True
        if not (it.recurs or (it.starter and it.starter in self and loops.surround(it.starter))):
            return False
        # It is one of a series, which has come round once any of them has finished.
        return it.start in self._finished or not loops.has_assertion_left(thread)

    def unfinished(self) -> Thread | None:
        threads = [it.thread for it in self._alive.values()]
        return next(filter(self._is_late, threads), None) or self._polling_in_vain(threads)

    def _polling_in_vain(self, threads: list[Thread]) -> Thread | None:
        """If there are several and all only wait, then each waits for what no other will do."""
        pollers = [it for it in threads if not isinstance(it.wait, Dependency)]
        is_stuck = len({it.script for it in threads}) > 1 and all(
            map(self._loops.only_polls, pollers)
        )
        return pollers[0] if pollers and is_stuck else None

    def _is_late(self, thread: Thread) -> bool:
        if thread.paused or awaited_and_paused(thread):
            return True
        # One that only waits for others is as healthy as they are.
        only_waits = isinstance(thread.wait, Dependency) and not self._loops.has_work(thread)
        return not (only_waits or self.is_background(thread))
