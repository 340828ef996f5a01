"""What the scheduler knows about one thread."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from scheduler.waits import READY, Wait

# Bits of Thread.stopped. They are independent: neither pausing nor holding clears the other.
PAUSED: Final = 1
HELD: Final = 2
ENDED: Final = 4
#: It ended by coming to its end.
COMPLETED: Final = 8

NEVER: Final = -1


class AlreadyEnded(Exception):
    """Raised to get out of a thread that was killed where it cannot return. It is no failure."""


class Kin:
    """The threads that depend on one thread. Most threads have none, and so do without this."""

    __slots__ = ("joiners", "live_children", "youngest")

    def __init__(self) -> None:
        self.youngest: Thread | None = None
        self.live_children = 0
        self.joiners: dict[Thread, None] = {}


class Thread:
    """Something that runs in turns. The scheduler owns every field but `step`."""

    __slots__ = (
        "due",
        "handle",
        "kin",
        "label",
        "next",
        "older",
        "parent",
        "previous",
        "queued",
        "result",
        "step",
        "stopped",
        "turns_left",
        "wait",
        "younger",
    )

    def __init__(self, step: Callable[[Any], Wait]) -> None:
        #: Given the thread, runs it until there is a reason to stop, and returns the reason. It is
        #: a field so that it can be the very code to run, which makes a switch a single call.
        self.step = step
        self.handle = 0
        self.stopped = 0
        #: What the last wait gave, and finally what the thread itself gave.
        self.result = 0
        #: None while it runs or sleeps.
        self.wait: Wait | None = READY

        # Its place in the order.
        self.label = 0
        self.previous: Thread | None = None
        self.next: Thread | None = None

        # Its place on the agenda: a tick, or while stopped, the turns that it has yet to wait.
        self.due = NEVER
        self.turns_left = 0
        self.queued = False

        # Its place in the family tree.
        self.parent: Thread | None = None
        self.older: Thread | None = None
        self.younger: Thread | None = None
        self.kin: Kin | None = None

    def release(self) -> None:
        """Let go of everything needed only for running: the thread has ended."""

    @property
    def depth(self) -> int:
        """How many calls deep it stands."""
        return 1

    def stand_on(self, calls: int) -> None:
        """Hear how many calls lie beneath it, now that it tops the blocking stack (rule 5.5)."""

    @property
    def alive(self) -> bool:
        return not self.stopped & ENDED

    @property
    def returned(self) -> Any:
        return self.result if self.stopped & COMPLETED else None

    @property
    def paused(self) -> bool:
        return bool(self.stopped & PAUSED)

    @property
    def held(self) -> bool:
        return bool(self.stopped & HELD)

    def own_kin(self) -> Kin:
        if self.kin is None:
            self.kin = Kin()
        return self.kin

    def __lt__(self, other: Thread) -> bool:
        return self.label < other.label
