"""A thread of compiled script."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import FrameType
from typing import Any

from compat.core.scripts import Origin, Place, ScriptThread, authors_place
from hspeak.targets.resumable.form import Routine
from scheduler.core import Scheduler
from scheduler.thread import Thread
from scheduler.tidying import FinallyCall
from scheduler.waits import FINISHED, Wait

#: A linked routine, the block at which to go on, and the routine's saved slots. A lap's is a list.
Frame = Sequence[Any]

#: The name by which generated code can be told from any other on Python's stack.
LINKER = "__linker__"


class CompiledThread(ScriptThread):
    __slots__ = ("callers", "frame", "room")

    def __init__(self, frame: Frame, origin: Origin) -> None:
        routine = frame[0]
        super().__init__(routine.resume, origin)
        #: The innermost call that has stopped, and those around it, outermost first.
        self.frame = frame
        self.callers: tuple[Frame, ...] = ()
        #: How many calls may yet be made from `frame`.
        self.room: int = routine.linker.core.scheduler.limits.calls - 1

    def descend(self, frame: Frame, stopped: tuple[Frame, Any] | Wait) -> Wait:
        """Take over the frames that a chain of calls from `frame` left when it stopped."""
        callers = []
        while isinstance(stopped, tuple):
            callers.append(frame)
            frame, stopped = stopped
        self.callers += tuple(callers)
        self.room -= len(callers)
        self.frame, self.step = frame, frame[0].resume
        return stopped

    def leave(self, result: int, lingers: bool) -> Wait:
        """Return from the call in `frame`, and go on with its caller."""
        self.result = result
        if not self.callers:
            self.leftover = result if lingers else 0
            return FINISHED
        frame, self.callers = self.callers[-1], self.callers[:-1]
        self.room += 1
        if self.blocking_call and len(self.callers) < self.blocking_call:
            frame[0].linker.core.scheduler.unblock(self)
        return self.go_on(frame)

    def go_on(self, frame: Frame) -> Wait:
        resume: Callable[[CompiledThread], Wait] = frame[0].resume
        self.frame, self.step = frame, resume
        return resume(self)

    def release(self) -> None:
        self.frame = self.callers = ()

    def set_calls_beneath(self, calls: int) -> None:
        limit = self.frame[0].linker.core.scheduler.limits.calls
        self.room = limit - calls - len(self.callers) - 1

    @property
    def depth(self) -> int:
        return len(self.callers) + (len(self.python_frames(None)) or 1)

    def calls(self, error: BaseException | None = None) -> list[Place]:
        if not self.frame:
            return []
        running = [_place(frame, line) for frame, line in self.python_frames(error)]
        stopped = self.callers if running else (*self.callers, self.frame)
        return running + [frame[0].image.place_at_block(frame[1]) for frame in reversed(stopped)]

    def stopped_at(self) -> Place | None:
        if not (frame := self.frame):
            return None
        place: Place = frame[0].image.place_at_block(frame[1])
        if place.in_library:
            callers = [frame[0].image.place_at_block(frame[1]) for frame in reversed(self.callers)]
            return authors_place([place, *callers])
        return place

    def slots(self, error: BaseException | None = None) -> list[tuple[Routine, Sequence[object]]]:
        """For each of `calls`, its routine and what that routine's saved slots hold."""
        running = [_slots(frame) for frame, _ in self.python_frames(error)]
        stopped = self.callers if running or not self.frame else (*self.callers, self.frame)
        return running + [(frame[0].image.form, frame[2:]) for frame in reversed(stopped)]

    def python_frames(self, error: BaseException | None) -> list[tuple[FrameType, int]]:
        """Its calls that are on Python's stack, or were when `error` was raised."""
        import traceback  # Only an error, or a look at the stack, pays for this import.

        stack: Iterable[tuple[FrameType, int]]
        if error is not None:
            stack = reversed(list(traceback.walk_tb(error.__traceback__)))
        elif self.frame and self.frame[0].linker.core.scheduler.current is self:
            stack = traceback.walk_stack(sys._getframe())
        else:
            return []
        found = []
        for frame, line in stack:
            if LINKER in frame.f_globals:
                # An interruption can come at an instruction that has no line.
                found.append((frame, line or 1))
                if frame.f_code.co_name.startswith("r"):
                    return found
        return []


class CompiledFinally(FinallyCall):
    __slots__ = ("frame",)

    def __init__(self, frame: Frame) -> None:
        self.frame = frame

    def new_thread(self) -> Thread:
        return CompiledThread(self.frame, Origin("finally", 0, blocking=False))

    def take_over(self, thread: Thread) -> None:
        assert isinstance(thread, CompiledThread)
        thread.frame, thread.step = self.frame, self.frame[0].resume


def values_in(scheduler: Scheduler) -> Iterator[object]:
    """Whatever its scripts' variables hold, among other things."""
    for thread in scheduler:
        if isinstance(thread, CompiledThread):
            yield thread.frame, thread.callers, getattr(thread.wait, "arguments", ())
    if isinstance(running := scheduler.current, CompiledThread):
        yield from (tuple(it.f_locals.values()) for it, _ in running.python_frames(None))
    blocks = (each.call for stack in scheduler.tidying.armed.values() for each in stack)
    yield from (each.frame for each in blocks if isinstance(each, CompiledFinally))


def _slots(frame: FrameType) -> tuple[Routine, Sequence[object]]:
    routine = frame.f_globals[LINKER].routine(int(frame.f_code.co_name[1:])).image.form
    return routine, [frame.f_locals.get(f"v{index}") for index in range(routine.saved)]


def _place(frame: FrameType, line: int) -> Place:
    image = frame.f_globals[LINKER].routine(int(frame.f_code.co_name[1:])).image
    place: Place = image.place_at_line(frame.f_code, line)
    return place
