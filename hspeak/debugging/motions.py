"""The ways of going on from a stop."""

from scheduler.thread import Thread


class Motion:
    """Go on until something else calls for a stop."""

    #: The thread whose end leaves it with nothing to wait for.
    follows: Thread | None = None

    def ends_at_line(self, thread: Thread) -> bool:
        return False

    def ends_before_tick(self, tick: int) -> bool:
        return False


class AnyLine(Motion):
    def ends_at_line(self, thread: Thread) -> bool:
        return True


class Step(Motion):
    """To the next line of a thread, or the first of a child that it starts."""

    def __init__(self, thread: Thread, newest_handle: int) -> None:
        self.follows = thread
        self._newest_handle = newest_handle

    def ends_at_line(self, thread: Thread) -> bool:
        is_newborn = thread.parent is self.follows and thread.handle > self._newest_handle
        return thread is self.follows or is_newborn


class Over(Motion):
    """To the next line of a thread that is no more than `depth` calls deep."""

    def __init__(self, thread: Thread, depth: int) -> None:
        self.follows = thread
        self._depth = depth

    def ends_at_line(self, thread: Thread) -> bool:
        return thread is self.follows and thread.depth <= self._depth


class ToTick(Motion):
    def __init__(self, tick: int) -> None:
        self.tick = tick

    def ends_before_tick(self, tick: int) -> bool:
        return tick >= self.tick


class Back(ToTick):
    """To a tick that has begun already."""


class Quit(Motion):
    """Leave the game where it is."""
