"""The ways of going on from a stop."""

from collections.abc import Sequence

from hspeak.targets.resumable.lines import Line
from hspeak.tools.debugging.calls import StackEntry
from scheduler.thread import Thread


class Motion:
    """Go on until something else calls for a stop."""

    #: The thread whose end leaves it with nothing to wait for.
    follows: Thread | None = None

    def ends_at_line(self, thread: Thread, line: Line) -> bool:
        return False

    def ends_before_tick(self, tick: int) -> bool:
        return False


class AnyLine(Motion):
    def ends_at_line(self, thread: Thread, line: Line) -> bool:
        return True


class Step(Motion):
    """To the next line of a thread, or the first of a child that it starts."""

    def __init__(self, thread: Thread, newest_handle: int) -> None:
        self.follows = thread
        self._newest_handle = newest_handle

    def ends_at_line(self, thread: Thread, line: Line) -> bool:
        parent = thread.script.parent
        is_child = parent is not None and parent.main is self.follows
        is_newborn = is_child and thread.handle > self._newest_handle
        return thread is self.follows or is_newborn


class Over(Motion):
    """To the next line of any of `calls`, which are a thread's outermost."""

    def __init__(self, thread: Thread, calls: Sequence[StackEntry]) -> None:
        self.follows = thread
        self._depth = len(calls)
        self._scripts = {call.place.script for call in calls}

    def ends_at_line(self, thread: Thread, line: Line) -> bool:
        # Finding the depth is slow, and the script's name rules out nearly every line.
        could_be = thread is self.follows and line.script.spelling in self._scripts
        return could_be and thread.depth <= self._depth


class ToTick(Motion):
    def __init__(self, tick: int) -> None:
        self.tick = tick

    def ends_before_tick(self, tick: int) -> bool:
        return tick >= self.tick


class Back(ToTick):
    """To a tick that has begun already."""


class Quit(Motion):
    """Leave the game where it is."""
