"""Times scripts by their line events. Its own time is left out, as far as it can be told."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from heapq import heappush, heappushpop
from pathlib import Path
from time import perf_counter_ns as clock
from types import FrameType
from typing import Any, Self

from compat.core.scripts import Place
from compat.core.state import Core, Listener
from compat.files.atomic import write_atomically
from hspeak.api.errors import check_usable, writing
from hspeak.api.machine import Location, Machine
from hspeak.targets.python.image import Image, announcing_image
from hspeak.targets.python.thread import LINKER, CompiledThread
from hspeak.targets.resumable.lines import Line, Lines
from hspeak.tools.profile.figures import Figures, Spot, Stack, Tick
from hspeak.tools.profile.reporting import as_speedscope, as_table
from scheduler.observer import Ending
from scheduler.thread import Thread
from scheduler.waits import Wait

_WORST_TICKS = 5
_NOWHERE = Stack((), None, "")


class Profile(Listener):
    watches_turns = True

    def __init__(self) -> None:
        self.figures = Figures()
        self._machine: Machine | None = None
        #: What the time since the last event is put down to.
        self._stack, self._since = _NOWHERE, 0
        self._this_tick = Counter[Stack]()

    @classmethod
    def of(cls, machine: Machine) -> Self:
        """For one that is running already."""
        machine.loader.use_tool((profile := cls()).timed)
        profile.follow(machine)
        return profile

    def timed(self, plain: Image) -> Image:
        """Its code, with events for this profile."""
        lines = Lines(plain.program)
        spots = [_spot(each) for each in lines.all]
        reach = partial(self._reach, lines, spots)
        return announcing_image(plain, lines, reach, self)

    def follow(self, machine: Machine) -> None:
        self._machine, run = machine, machine.loader.run
        machine.add_listeners(self)
        run.after_tick.append(self._end_tick)

    # For the host

    def table(self, rows: int = 10) -> str:
        return "\n".join(as_table(self.figures, rows))

    def write_speedscope(self, path: Location) -> None:
        with writing():
            write_atomically(Path(path), as_speedscope(self.figures))

    def close(self) -> None:
        if (machine := self._machine) and not (run := machine.loader.run).closed:
            check_usable(run, between_ticks=True)
            self._machine = None
            run.core.stop_listening(self)
            run.after_tick.remove(self._end_tick)
            machine.loader.use_tool(None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    # Events

    def attached(self, core: Core) -> None:
        self._core = core

    def turn_began(self, thread: Thread) -> None:
        self._settle()
        self._begin(_standing(thread))

    def polling(self, thread: Thread | None) -> None:
        """A host's wait command does its work then."""
        self._settle()
        waiter = getattr(thread and thread.wait, "waiter", None)
        self._begin(_standing(thread, waiter.name) if thread and waiter else _NOWHERE)

    def waiting(self, thread: Thread, wait: Wait) -> None:
        self._settle()
        self._stack = _NOWHERE

    def ended(self, thread: Thread, how: Ending) -> None:
        if how is not Ending.KILLED:
            self._settle()
            self._stack = _NOWHERE

    def _reach(self, lines: Lines, spots: list[Spot], event: int) -> None:
        if self._machine:
            self._settle()
            spot, figures = spots[event], self.figures
            figures.line_runs[spot] += 1
            if lines.all[event].begins_script:
                figures.script_calls[spot.script] += 1
            self._begin(Stack(self._scripts(sys._getframe(1)), spot, ""))

    @contextmanager
    def stopped(self) -> Iterator[None]:
        self._settle()
        stack, self._stack = self._stack, _NOWHERE
        yield
        self._begin(stack)

    def timing(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: object) -> object:
            if not self._machine:
                return function(*arguments)
            self._settle()
            caller = self._caller(sys._getframe(1))
            self.figures.command_calls[name] += 1
            self._begin(caller._replace(command=name))
            try:
                return function(*arguments)
            finally:
                self._settle()
                self._begin(caller)

        return call

    def _settle(self) -> None:
        if self._stack is not _NOWHERE:
            self._this_tick[self._stack] += clock() - self._since

    def _begin(self, stack: Stack) -> None:
        self._stack = stack
        self._since = clock()

    def _end_tick(self) -> None:
        figures, times = self.figures, self._this_tick
        figures.ticks += 1
        figures.times.update(times)
        self._stack = _NOWHERE
        if times:
            worst = Tick(times.total(), self._core.ticks - 1, times.most_common(1)[0][0])
            (heappush if len(figures.worst) < _WORST_TICKS else heappushpop)(figures.worst, worst)
            times.clear()

    # Where the running script is

    def _caller(self, frame: FrameType | None) -> Stack:
        """The last line event will not do if a script has been called, and returned, since."""
        scripts = self._scripts(frame)
        if scripts == self._stack.scripts or not (thread := self._core.scheduler.current):
            return self._stack
        calls = thread.calls() if isinstance(thread, CompiledThread) else []
        return Stack(scripts, next((_spot_at(it) for it in calls if not it.in_library), None), "")

    def _scripts(self, frame: FrameType | None) -> tuple[str, ...]:
        """The author's, outermost first. This is far quicker than asking the thread."""
        names = []
        while frame:
            if linker := frame.f_globals.get(LINKER):
                names.append(_own_name(linker.routine(int(frame.f_code.co_name[1:]))))
                if frame.f_code.co_name[0] == "r":
                    break
            frame = frame.f_back
        callers = getattr(self._core.scheduler.current, "callers", ())
        return tuple(filter(None, [*[_own_name(it[0]) for it in callers], *reversed(names)]))


def _standing(thread: Thread, command: str = "") -> Stack:
    """Where it last stopped."""
    frames = (*thread.callers, thread.frame) if isinstance(thread, CompiledThread) else ()
    places = (frame[0].image.place_at_block(frame[1]) for frame in frames)
    own = [each for each in places if not each.in_library]
    scripts = tuple(each.script for each in own) or (_name_of(thread),)
    return Stack(scripts, _spot_at(own[-1]) if own else None, command)


def _own_name(routine: Any) -> str:
    script = routine.image.unit.script
    return "" if script.span.source.library else script.spelling


def _name_of(thread: Thread) -> str:
    return str(thread).rpartition(" #")[0]


def _spot(line: Line) -> Spot:
    return Spot(line.script.spelling, line.span.source.name, line.span.line, line.span.line_text)


def _spot_at(place: Place) -> Spot:
    return Spot(place.script, place.file, place.line, place.text)
