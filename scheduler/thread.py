"""A running script, and the threads that take its turns."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from scheduler.waits import FINISHED, READY, Wait

# Bits of Thread.stopped. They are independent: neither pausing nor holding clears the other.
PAUSED: Final = 1
HELD: Final = 2
ENDED: Final = 4
#: It ended by coming to its end.
COMPLETED: Final = 8

NEVER: Final = -1


class AlreadyEnded(Exception):
    """Raised to get out of a thread that was killed where it cannot return. It is no failure."""


class CutShortError(Exception):
    """The tick was cut short while the thread was running, by the exception that this names."""


class Relations:
    """What depends on one script. For most scripts nothing does, and they do without this."""

    __slots__ = (
        "added_threads",
        "children",
        "children_in_tree",
        "failure",
        "joiners",
        "live_children",
    )

    def __init__(self) -> None:
        self.added_threads: dict[Thread, None] | None = None
        #: Oldest first. Up to half of them may have left the family tree.
        self.children: list[RunningScript] = []
        self.children_in_tree = 0
        self.live_children = 0
        self.joiners: dict[Thread, None] = {}
        #: What it was ended for, to be raised in any task that awaits it.
        self.failure: Exception | None = None


class RunningScript:
    """What a handle names: the thing that has a family, and is paused, held, killed and awaited.

    It lasts as long as its main thread. Each of its threads carries its flags, so that giving a
    turn never has to look at the script.
    """

    __slots__ = ("handle", "main", "parent", "relations")

    def __init__(self, main: Thread) -> None:
        self.handle = 0
        self.main = main
        self.parent: RunningScript | None = None
        self.relations: Relations | None = None

    @property
    def threads(self) -> tuple[Thread, ...]:
        """The main one is last."""
        added = self.relations and self.relations.added_threads
        return (*added, self.main) if added else (self.main,)

    @property
    def alive(self) -> bool:
        return not self.main.stopped & ENDED

    @property
    def paused(self) -> bool:
        return bool(self.main.stopped & PAUSED)

    def own_relations(self) -> Relations:
        if self.relations is None:
            self.relations = Relations()
        return self.relations

    def add(self, thread: Thread) -> None:
        thread.script, relations = self, self.own_relations()
        relations.added_threads = relations.added_threads or {}
        relations.added_threads[thread] = None

    def remove(self, thread: Thread) -> None:
        if added := self.own_relations().added_threads:
            added.pop(thread, None)

    def release(self) -> None:
        """Let go of its thread and parent: it has ended, and so have all its descendants.

        Script and thread refer to each other, and would otherwise wait for the cycle collector.
        """
        self.main, self.parent = _RELEASED, None

    def __str__(self) -> str:
        return str(self.main)


class Thread:
    """Something that runs in turns. The scheduler owns every field but `step`."""

    __slots__ = (
        "blocking_call",
        "branch_numbers",
        "branch_of",
        "due",
        "label",
        "next",
        "previous",
        "result",
        "script",
        "step",
        "stopped",
        "turns_left",
        "wait",
    )

    def __init__(self, step: Callable[[Any], Wait]) -> None:
        #: Given the thread, runs it until there is a reason to stop, and returns the reason. It is
        #: a field so that it can be the very code to run, which makes a switch a single call.
        self.step = step
        #: One of its own, unless it is added to another.
        self.script = RunningScript(self)
        #: The thread whose branch it is, or was.
        self.branch_of: Thread | None = None
        #: What tells it from its script's other branches: its own number, after its callers'.
        self.branch_numbers: tuple[int, ...] = ()
        self.stopped = 0
        #: What the last wait gave, and finally what the thread itself gave.
        self.result = 0
        #: None while it runs or sleeps.
        self.wait: Wait | None = READY
        #: How many calls lie outside the one with which its script will stop blocking (rule 5.4).
        self.blocking_call = 0

        # Its place in the order.
        self.label = 0
        self.previous: Thread | None = None
        self.next: Thread | None = None

        # Its place on the agenda: a tick, or while stopped, the turns that it has yet to wait.
        self.due = NEVER
        self.turns_left = 0

    def release(self) -> None:
        """Let go of everything needed only for running: the thread has ended."""

    @property
    def depth(self) -> int:
        """How many calls deep it stands."""
        return 1

    def set_calls_beneath(self, calls: int) -> None:
        """Its script tops the blocking stack, above so many calls (rule 5.5)."""

    @property
    def handle(self) -> int:
        """Its script's: a thread has none of its own."""
        return self.script.handle

    @property
    def address(self) -> str:
        """Its script's handle, or `3.2` for the second branch of script 3."""
        return ".".join(map(str, (self.handle, *self.branch_numbers)))

    @property
    def root(self) -> Thread:
        """Its script's main thread, even once the script has let go of that."""
        thread = self
        while thread.branch_of:
            thread = thread.branch_of
        return thread

    def become_branch(self, caller: Thread, number: int) -> None:
        self.branch_of, self.branch_numbers = caller, (*caller.branch_numbers, number)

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

    def __lt__(self, other: Thread) -> bool:
        return self.label < other.label


_RELEASED: Final = Thread(lambda _: FINISHED)
_RELEASED.stopped, _RELEASED.wait = ENDED, None
