"""The `finally` blocks that are armed, and the scripts that run them after a kill."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from scheduler.branches import Branching
from scheduler.thread import Thread


class FinallyCall:
    """One block, with the variables that it shares. It must first call `begin_finally`."""

    __slots__ = ()

    def new_thread(self) -> Thread:
        raise NotImplementedError

    def take_over(self, thread: Thread) -> None:
        """Be the next thing that a thread from `new_thread` runs."""
        raise NotImplementedError


class Armed(NamedTuple):
    #: None if it is to run only on an ordinary end.
    call: FinallyCall | None
    #: The thread for which it acts.
    owner: Thread


@dataclass(slots=True, eq=False, repr=False)
class Victims:
    """What a tidying script knows of the threads whose blocks it runs."""

    #: Each, with whether it was ended by another, lost or failed, and not by its own script.
    stopped: dict[Thread, bool] = field(default_factory=dict)
    #: The main threads of those that were blocking.
    blocking: dict[Thread, None] = field(default_factory=dict)
    #: Who started whom, which the family tree forgets.
    starters: dict[Thread, Thread] = field(default_factory=dict)

    def add(self, other: "Victims") -> None:
        self.stopped |= other.stopped
        self.blocking |= other.blocking
        self.starters |= other.starters


@dataclass(slots=True, eq=False, repr=False)
class Tidying:
    """Each thread's blocks are a stack, whose last is the first to run."""

    armed: dict[Thread, list[Armed]] = field(default_factory=dict)
    #: For each thread that is inside a block, those for whom it is acting, the innermost last.
    running: dict[Thread, list[Thread]] = field(default_factory=dict)
    scripts: dict[Thread, Victims] = field(default_factory=dict)
    #: A tidying script that has yet to begin, and must do so before anything else.
    newest: Thread | None = None

    def acting_for(self, thread: Thread) -> Thread:
        owners = self.running.get(thread)
        return owners[-1] if owners else thread

    def arm(self, thread: Thread, call: FinallyCall | None, later: int) -> None:
        """That many blocks of the same call are armed already, and were written after it."""
        stack = self.armed.setdefault(thread, [])
        stack.insert(len(stack) - later, Armed(call, self.acting_for(thread)))

    def begin(self, thread: Thread) -> None:
        stack = self.armed[thread]
        self.running.setdefault(thread, []).append(stack.pop().owner)
        if not stack:
            del self.armed[thread]

    def end(self, thread: Thread) -> None:
        self.running[thread].pop()
        if not self.running[thread]:
            del self.running[thread]

    def take_from(
        self, threads: Sequence[Thread], victims: Victims, branching: Branching
    ) -> list[Armed]:
        """The blocks of threads that are about to be ended, in the order in which they must run."""
        blocks: list[Armed] = []
        for thread in sorted(threads, key=attrgetter("label")):
            self.running.pop(thread, None)
            if thread in self.scripts:
                victims.add(self.scripts.pop(thread))
                self.newest = None if thread is self.newest else self.newest
            if stack := self.armed.pop(thread, None):
                blocks += [each for each in reversed(stack) if each.call]
                while thread not in victims.starters and (starter := branching.starter(thread)):
                    victims.starters[thread], thread = starter, starter
        return blocks
