"""Waits for other scripts, and the cycles that they can form (rule 4.4)."""

from collections import deque
from collections.abc import Callable, Iterator

from scheduler.blocking import BlockingStack
from scheduler.family import offspring
from scheduler.thread import Thread
from scheduler.waits import Wait

# None stands for a step of work that found no neighbour.
_Neighbours = Callable[[Thread, BlockingStack], Iterator[Thread | None]]


class Dependency(Wait):
    """A wait for other scripts, which can therefore be part of a deadlock."""

    __slots__ = ("reported",)

    def __init__(self) -> None:
        self.reported = False


class Join(Dependency):
    """Go on when the script of `target` has ended."""

    __slots__ = ("target",)
    target: Thread

    def __init__(self, target: Thread) -> None:
        super().__init__()
        self.target = target


class JoinChildren(Dependency):
    """Go on when no child, or no descendant, is alive."""

    __slots__ = ("descendants",)
    descendants: bool

    def __init__(self, descendants: bool) -> None:
        super().__init__()
        self.descendants = descendants


class BranchGroup(Dependency):
    """Go on when these branches have ended, with the number of the winner if they race."""

    __slots__ = ("live", "races", "winner")
    live: dict[Thread, None]
    races: bool
    winner: int

    def __init__(self, races: bool) -> None:
        super().__init__()
        self.live, self.races, self.winner = {}, races, 0

    @property
    def needs_each(self) -> bool:
        """Whether any one branch that is stuck leaves the caller stuck."""
        return not self.races or len(self.live) == 1


def find_cycle(thread: Thread, stack: BlockingStack) -> list[Thread]:
    """Return a cycle from `thread` in which each waits for the next, or an empty list.

    The search goes both ways in step and ends when either runs dry. One way alone would walk the
    whole of a long queue of threads whenever another joined it.
    """
    searches = zip(
        _search(thread, _awaited, stack), _search(thread, _awaiting, stack), strict=False
    )
    for forwards, backwards in searches:
        if forwards:
            return forwards
        if backwards:
            return [thread, *reversed(backwards[1:])]
    return []


def _search(start: Thread, neighbours: _Neighbours, stack: BlockingStack) -> Iterator[list[Thread]]:
    """Yield an empty list for each step of work, and a path from `start` that leads back to it."""
    came_from: dict[Thread, Thread] = {}
    frontier = deque([start])
    while frontier:
        thread = frontier.popleft()
        for neighbour in neighbours(thread, stack):
            if neighbour is start:
                path = [thread]
                while path[-1] is not start:
                    path.append(came_from[path[-1]])
                yield path[::-1]
                return
            if neighbour is not None and neighbour not in came_from:
                came_from[neighbour] = thread
                frontier.append(neighbour)
            yield []


def _awaited(thread: Thread, stack: BlockingStack) -> Iterator[Thread | None]:
    """To wait for a script is to wait for its main thread, with which it ends."""
    if thread.held and stack.top:
        yield stack.top.main
    if isinstance(thread.wait, Join):
        yield thread.wait.target.script.main
    elif isinstance(thread.wait, JoinChildren):
        for child in offspring(thread.script, thread.wait.descendants):
            yield child.main if child.alive else None
    elif isinstance(thread.wait, BranchGroup) and thread.wait.needs_each:
        yield from thread.wait.live


def _awaiting(thread: Thread, stack: BlockingStack) -> Iterator[Thread | None]:
    script = thread.script
    if thread is not script.main:
        group = thread.branch_of and thread.branch_of.wait
        if isinstance(group, BranchGroup) and group.needs_each:
            yield thread.branch_of
        return
    if script.relations:
        yield from script.relations.joiners
    if script is stack.top:
        yield from (each for held in stack if held is not script for each in held.threads)
    ancestor = script.parent
    while ancestor is not None:
        is_parent = ancestor is script.parent
        for each in ancestor.threads:
            waits = isinstance(each.wait, JoinChildren) and (each.wait.descendants or is_parent)
            yield each if waits else None
        ancestor = ancestor.parent
