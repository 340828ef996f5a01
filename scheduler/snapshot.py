"""A scheduler's threads as plain data, between ticks. What each is running is up to the caller.

A script is named by its main thread.
"""

from collections.abc import Sequence
from typing import NamedTuple

from scheduler.branches import Branching
from scheduler.core import Scheduler
from scheduler.thread import ENDED, PAUSED, RunningScript, Thread
from scheduler.tidying import Tidying
from scheduler.waits import Wait


class Standing(NamedTuple):
    """Where one thread stands."""

    thread: Thread
    parent: Thread | None
    paused: bool
    #: In which of its coming turns it is next visited; 0 if it is waiting for other scripts.
    turns: int
    wait: Wait | None
    result: int


class Snapshot(NamedTuple):
    #: In list order.
    live: Sequence[Standing]
    #: Each ended script that has live descendants, and its parent.
    ancestors: Sequence[tuple[Thread, Thread | None]]
    #: From the bottom up.
    blocking: Sequence[Thread]
    last_handle: int
    last_in_order: Thread | None
    #: Each thread whose script will stop blocking before it ends, and its `blocking_call`.
    blocking_calls: Sequence[tuple[Thread, int]] = ()
    branching: Branching | None = None
    tidying: Tidying | None = None


def take(scheduler: Scheduler) -> Snapshot:
    live = [
        Standing(it, _parent(it.script), it.paused, scheduler.turns_left(it), it.wait, it.result)
        for it in scheduler
    ]
    ancestors = [(script.main, _parent(script)) for script in scheduler.family.ancestors.values()]
    blocking = [script.main for script in scheduler.blocking][::-1]
    threads = (thread for script in scheduler.blocking for thread in script.threads)
    calls = [(thread, thread.blocking_call) for thread in threads if thread.blocking_call]
    last = scheduler.last_handle, scheduler.last_in_order
    return Snapshot(live, ancestors, blocking, *last, calls, scheduler.branching, scheduler.tidying)


def _parent(script: RunningScript) -> Thread | None:
    return script.parent.main if script.parent else None


def put_back(scheduler: Scheduler, snapshot: Snapshot) -> None:
    """The scheduler must be empty, and the threads new, in scripts that have their handles.

    A branch has its `branch_of` and its script.
    """
    for thread, parent, paused, turns, wait, result in snapshot.live:
        thread.stopped, thread.wait, thread.result = PAUSED * paused, wait, result
        thread.turns_left, thread.script.parent = turns, parent.script if parent else None
    for thread, parent in snapshot.ancestors:
        thread.stopped, thread.script.parent = ENDED, parent.script if parent else None
    scheduler.branching = snapshot.branching or Branching()
    scheduler.tidying = snapshot.tidying or Tidying()
    for branch in scheduler.branching.states:
        branch.script.add(branch)
    blocking = [thread.script for thread in snapshot.blocking]
    scheduler.rebuild([each.thread for each in snapshot.live], blocking)
    for thread, call in snapshot.blocking_calls:
        thread.blocking_call = call if thread.script in scheduler.blocking else 0
    scheduler.last_handle = max(scheduler.last_handle, snapshot.last_handle)
    scheduler.last_in_order = snapshot.last_in_order
