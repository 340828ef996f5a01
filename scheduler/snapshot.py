"""A scheduler's threads as plain data, between ticks. What each is running is up to the caller."""

from collections.abc import Sequence
from typing import NamedTuple

from scheduler.core import Scheduler
from scheduler.thread import ENDED, PAUSED, Thread
from scheduler.waits import Join, Wait


class Standing(NamedTuple):
    """Where one thread stands."""

    thread: Thread
    parent: Thread | None
    paused: bool
    #: In which of its coming turns it is next visited; 0 if it is waiting for other threads.
    turns: int
    wait: Wait | None
    result: int


class Snapshot(NamedTuple):
    #: In list order.
    live: Sequence[Standing]
    #: Each ended thread that has live descendants, and its parent.
    ancestors: Sequence[tuple[Thread, Thread | None]]
    #: From the bottom up.
    blocking: Sequence[Thread]
    last_handle: int
    last_in_order: Thread | None


def take(scheduler: Scheduler) -> Snapshot:
    live = [
        Standing(it, it.parent, it.paused, scheduler.turns_left(it), it.wait, it.result)
        for it in scheduler
    ]
    ancestors = [(thread, thread.parent) for thread in scheduler.family.ancestors.values()]
    blocking = list(scheduler.blocking)[::-1]
    return Snapshot(live, ancestors, blocking, scheduler.last_handle, scheduler.last_in_order)


def put_back(scheduler: Scheduler, snapshot: Snapshot) -> None:
    """The scheduler must be empty, and the threads new but for their handles."""
    previous = None
    for thread, _, paused, turns, wait, result in snapshot.live:
        thread.stopped, thread.wait, thread.result = PAUSED * paused, wait, result
        scheduler.threads[thread.handle] = thread
        scheduler.order.insert(thread, previous)
        previous = thread
        if turns:
            scheduler.agenda.book(thread, turns)
        if isinstance(wait, Join):
            wait.target.own_kin().joiners[thread] = None
    lineage = [*snapshot.ancestors, *((each.thread, each.parent) for each in snapshot.live)]
    for thread, parent in sorted(lineage, key=lambda pair: pair[0].handle):
        if parent:
            scheduler.family.adopt(parent, thread)
    for thread, parent in snapshot.ancestors:
        thread.stopped, scheduler.family.ancestors[thread.handle] = ENDED, thread
        if parent:
            parent.own_kin().live_children -= 1
    for thread in snapshot.blocking:
        scheduler.blocking.push(thread)
    scheduler.last_handle = max(scheduler.last_handle, snapshot.last_handle)
    scheduler.last_in_order = snapshot.last_in_order
