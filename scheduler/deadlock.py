"""Finds threads that wait for one another in a cycle (rule 4.4)."""

from collections import deque
from collections.abc import Callable, Iterator

from scheduler.blocking import BlockingStack
from scheduler.family import offspring
from scheduler.thread import Thread
from scheduler.waits import Join, JoinChildren

# None stands for a step of work that found no neighbour.
_Neighbours = Callable[[Thread, BlockingStack], Iterator[Thread | None]]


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
    if thread.held:
        yield stack.top
    if isinstance(thread.wait, Join):
        yield thread.wait.target
    elif isinstance(thread.wait, JoinChildren):
        for child in offspring(thread, thread.wait.descendants):
            yield child if child.alive else None


def _awaiting(thread: Thread, stack: BlockingStack) -> Iterator[Thread | None]:
    if thread.kin:
        yield from thread.kin.joiners
    if thread is stack.top:
        yield from (held for held in stack if held is not thread)
    ancestor = thread.parent
    while ancestor is not None:
        wait = ancestor.wait
        waits = isinstance(wait, JoinChildren) and (wait.descendants or ancestor is thread.parent)
        yield ancestor if waits else None
        ancestor = ancestor.parent
