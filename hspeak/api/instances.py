"""Placed scripts, their messages and their timers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from heapq import heapify, heappop, heappush
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakValueDictionary

from compat.base.text import fold
from hspeak.api.builds import spaced
from hspeak.api.clock import SLACK
from hspeak.api.handles import Instance
from hspeak.api.placing import BODY
from scheduler.limits import LimitError
from scheduler.observer import Ending, Observer
from scheduler.thread import Thread

if TYPE_CHECKING:
    from hspeak.api.state import State

#: The id under which an instance's pulse is kept among its timers. No script can name it.
PULSE = 1 << 32
_ON_PLACING = (BODY, "onstartup")


class Alarm(NamedTuple):
    due: int
    #: Alarms that are due together ring in the order in which they were set.
    serial: int
    handle: int
    id: int
    #: 0 if it rings only once.
    period: int


@dataclass(slots=True, eq=False, repr=False)
class Placed:
    script: str
    variables: list[int]
    handle: int = 0
    alarms: dict[int, Alarm] = field(default_factory=dict)
    threads: dict[Thread, None] = field(default_factory=dict)
    #: By name, if its script had no handlers and so no variables. An edit may give it some.
    settings: dict[str, int] = field(default_factory=dict)


class Errand(NamedTuple):
    """Why a thread is running."""

    placed: Placed
    sender: int


class Instances(Observer):
    def __init__(self, state: State) -> None:
        self._state = state
        self.placed: dict[int, Placed] = {}
        self.errands: dict[Thread, Errand] = {}
        self.last_serial = 0
        #: A heap. An alarm counts only while its instance still has it.
        self._alarms: list[Alarm] = []
        self._sweep_at = 0
        self._next_errand: Errand | None = None
        #: Only those that the host has been given.
        self.handles: WeakValueDictionary[int, Instance] = WeakValueDictionary()

    def find(self, handle: int) -> Placed:
        return self._state.objects.find(handle, Placed, "instance")

    def handle_on(self, placed: Placed) -> Instance:
        handle = self.handles.get(placed.handle)
        if handle is None or handle._placed is not placed:
            handle = self.handles[placed.handle] = Instance(self._state, placed)
        return handle

    @property
    def current(self) -> Errand | None:
        thread = self._state.core.scheduler.current
        return self.errands.get(thread) if thread else None

    def place(self, name: str, settings: list[int]) -> Placed:
        build = self._state.build
        script = build.script(name)
        plan = build.plans.get(fold(script.spelling))
        placed = Placed(script.spelling, [0] * (plan.size if plan else 0))
        placed.handle = self._state.objects.handle_of(placed)
        self.placed[placed.handle] = placed
        named = dict(zip((fold(it.spelling) for it in script.parameters), settings, strict=True))
        try:
            if plan is None:
                placed.settings = named
                self._start(placed, self._state.core.scripts.thread(script.id, settings))
                return placed
            for key, value in named.items():
                placed.variables[plan.cells[key]] = value
            # In legacy mode the last to be started runs first.
            for handler in _ON_PLACING if self._state.core.multitasking else _ON_PLACING[::-1]:
                self._run(placed, handler, ())
        except LimitError:
            self.remove(placed)
            raise
        return placed

    def remove(self, placed: Placed) -> None:
        if self.placed.get(placed.handle) is placed:
            del self.placed[placed.handle]
            self._state.objects.release(placed)
            placed.alarms.clear()
            for thread in list(placed.threads):
                self._state.core.scheduler.kill(thread.handle)

    def send(self, placed: Placed, message: str, arguments: Sequence[int]) -> Thread | None:
        exact = self._run(placed, f"on{fold(message)}", arguments)
        return exact or self._run(placed, f"on{spaced(message)}", arguments)

    def broadcast(self, message: str, arguments: Sequence[int]) -> list[Thread]:
        started = (self.send(each, message, arguments) for each in list(self.placed.values()))
        return [thread for thread in started if thread]

    def _run(self, placed: Placed, name: str, arguments: Sequence[int]) -> Thread | None:
        plan = self._state.build.plans.get(fold(placed.script))
        if plan is None or name not in plan.handlers:
            return None
        handler, lists = plan.handlers[name], [placed.variables] * bool(plan.size)
        return self._start(placed, self._state.build.handler_thread(handler, [*lists, *arguments]))

    def _start(self, placed: Placed, thread: Thread) -> Thread:
        sender = self.current
        self._next_errand = Errand(placed, sender.placed.handle if sender else 0)
        try:
            self._state.start(thread)
        finally:
            self._next_errand = None
        return thread

    def started(self, thread: Thread) -> None:
        inherited = self.errands.get(thread.parent) if thread.parent else None
        if errand := self._next_errand or inherited:
            self.errands[thread], errand.placed.threads[thread] = errand, None

    def ended(self, thread: Thread, how: Ending) -> None:
        if errand := self.errands.pop(thread, None):
            del errand.placed.threads[thread]

    # Timers

    def set_alarm(self, placed: Placed, id: int, due: int, period: int = 0) -> None:
        self.last_serial += 1
        alarm = placed.alarms[id] = Alarm(due, self.last_serial, placed.handle, id, period)
        heappush(self._alarms, alarm)
        if len(self._alarms) > self._sweep_at:
            self.gather_alarms()

    def gather_alarms(self) -> None:
        self._alarms = list(self.pending_alarms())
        heapify(self._alarms)
        self._sweep_at = 2 * len(self._alarms) + len(self.placed) + 16

    def pending_alarms(self) -> Iterator[Alarm]:
        return (alarm for placed in self.placed.values() for alarm in placed.alarms.values())

    def ring(self, now: int) -> None:
        """A pulse keeps its rhythm, but comes at most once in a tick."""
        while self._alarms and self._alarms[0].due <= now + SLACK:
            alarm = heappop(self._alarms)
            placed = self.placed.get(alarm.handle)
            if placed is None or placed.alarms.get(alarm.id) != alarm:
                continue
            del placed.alarms[alarm.id]
            if period := alarm.period:
                beats = (now + SLACK - alarm.due) // period + 1
                self.set_alarm(placed, PULSE, alarm.due + beats * period, period)
            try:
                self.send(placed, "pulse" if period else "timer", () if period else [alarm.id])
            except LimitError as error:
                self._state.core.complain(f"a timer's script was not started: {error}")
