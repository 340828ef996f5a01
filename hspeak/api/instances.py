"""Placed scripts, their messages and their timers, and the commands that work with those."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from heapq import heapify, heappop, heappush
from typing import Any, NamedTuple, TypeVar

from compat.base.errors import ScriptError
from compat.base.text import fold
from compat.core.state import Event, Listener
from hspeak.api.builds import spaced
from hspeak.api.clock import SLACK, Clock, in_units
from hspeak.api.errors import Problem
from hspeak.api.loading import Loader
from hspeak.api.objects import Objects, OwnObject
from hspeak.api.placing import BODY
from hspeak.play.run import Feature, Run
from hspeak.targets.python.thread import CompiledThread
from scheduler.limits import LimitError
from scheduler.observer import Ending
from scheduler.thread import Thread

T = TypeVar("T")

#: The id under which an instance's pulse is kept among its timers. No script can name it.
PULSE = 1 << 32
_ON_PLACING = (BODY, "onstartup")
_NO_SCRIPT = "there is no script called `{}`: its instances are kept, but handle nothing"
_NO_VARIABLE = "`{}` has no variable `{}`: its instances' values are kept for the next save"


class Alarm(NamedTuple):
    due: int
    #: Alarms that are due together ring in the order in which they were set.
    serial: int
    handle: int
    id: int
    #: 0 if it rings only once.
    period: int


@dataclass(slots=True, eq=False, repr=False)
class Placed(OwnObject):
    """One instance of a script."""

    script: str
    variables: list[int]
    handle: int = 0
    alarms: dict[int, Alarm] = field(default_factory=dict)
    threads: dict[Thread, None] = field(default_factory=dict)
    #: By name, if its script had no handlers and so no variables. An edit may give it some.
    settings: dict[str, int] = field(default_factory=dict)


class InstanceRole(NamedTuple):
    """The instance that a script is running for, and what set it going."""

    placed: Placed
    sender: int
    #: The id of the timer whose handler it is, if it is one.
    alarm: int | None = None


class Instances(Listener, Feature):
    def __init__(self, run: Run, loader: Loader, objects: Objects, clock: Clock) -> None:
        self.run, self.loader, self.objects, self.clock = run, loader, objects, clock
        run.core.listen(self)
        loader.after_switch.append(self._add_new_variables)
        self.placed: dict[int, Placed] = {}
        self.roles: dict[Thread, InstanceRole] = {}
        #: Those of killed scripts, while their `finally` blocks may still be run.
        self._former_roles: dict[Thread, InstanceRole] = {}
        self.last_serial = 0
        #: What the last restore found no script or variable for.
        self.unmatched: list[Problem] = []
        #: A heap. An alarm counts only while its instance still has it.
        self._alarms: list[Alarm] = []
        self._sweep_at = 0
        #: The live handlers of each instance's timers, by its handle and the timer's id.
        self._rung: dict[tuple[int, int], dict[Thread, None]] = {}
        self._next_role: InstanceRole | None = None
        #: The alarm whose handler is being started, and the handle that it will have.
        self._ringing: tuple[Alarm, int] | None = None

    def find(self, handle: int) -> Placed:
        return self.objects.find(handle, Placed, "instance")

    @property
    def current(self) -> InstanceRole | None:
        thread = self.run.scheduler.current
        if thread is None:
            return None
        owner = self.run.scheduler.tidying.acting_for(thread)
        return self.roles.get(owner) or self._former_roles.get(owner)

    def place(self, name: str, settings: list[int]) -> Placed:
        build = self.loader.build
        script = build.script(name)
        plan = build.plans.get(fold(script.spelling))
        placed = Placed(script.spelling, [0] * (plan.size if plan else 0))
        placed.handle = self.objects.handle_of(placed)
        self.placed[placed.handle] = placed
        named = dict(zip((fold(it.spelling) for it in script.parameters), settings, strict=True))
        try:
            if plan is None:
                placed.settings = named
                self._start(placed, self.run.core.scripts.thread(script.id, settings))
                return placed
            for key, value in named.items():
                placed.variables[plan.cells[key]] = value
            for handler in self._in_starting_order(_ON_PLACING):
                self._run(placed, handler, ())
        except LimitError:
            self.remove(placed)
            raise
        return placed

    def remove(self, placed: Placed) -> None:
        if self.placed.get(placed.handle) is placed:
            del self.placed[placed.handle]
            self.objects.release(placed)
            placed.alarms.clear()
            self.run.scheduler.kill(*(thread.handle for thread in placed.threads))

    def send(self, placed: Placed, message: str, arguments: Sequence[int]) -> Thread | None:
        exact = self._run(placed, f"on{fold(message)}", arguments)
        return exact or self._run(placed, f"on{spaced(message)}", arguments)

    def broadcast(self, message: str, arguments: Sequence[int]) -> list[Thread]:
        started = (self.send(each, message, arguments) for each in list(self.placed.values()))
        return [thread for thread in started if thread]

    def _run(
        self, placed: Placed, name: str, arguments: Sequence[int], alarm: int | None = None
    ) -> Thread | None:
        plan = self.loader.build.plans.get(fold(placed.script))
        if plan is None or name not in plan.handlers:
            return None
        handler, lists = plan.handlers[name], [placed.variables] * bool(plan.size)
        thread = self.loader.build.handler_thread(handler, [*lists, *arguments])
        return self._start(placed, thread, alarm)

    def _start(self, placed: Placed, thread: Thread, alarm: int | None = None) -> Thread:
        sender = self.current
        self._next_role = InstanceRole(placed, sender.placed.handle if sender else 0, alarm)
        try:
            self.run.start(thread)
        finally:
            self._next_role = None
        return thread

    def started(self, thread: Thread) -> None:
        inherited = self.current if thread.branch_of or thread.script.parent else None
        if role := self._next_role or (inherited and InstanceRole(*inherited[:2])):
            self._assign(thread, role)

    def _assign(self, thread: Thread, role: InstanceRole) -> None:
        self.roles[thread], role.placed.threads[thread] = role, None
        if role.alarm is not None:
            self._rung.setdefault((role.placed.handle, role.alarm), {})[thread] = None

    def ended(self, thread: Thread, how: Ending) -> None:
        if role := self.roles.get(thread):
            role.placed.threads.pop(thread, None)
            if role.alarm is not None and (key := (role.placed.handle, role.alarm)) in self._rung:
                self._rung[key].pop(thread, None)
                if not self._rung[key]:
                    del self._rung[key]
            del self.roles[thread]
            if how is not Ending.FINISHED:
                self._former_roles[thread] = role

    def recovered(self) -> None:
        """An alarm that was ringing rings again, unless its handler got started."""
        if self._ringing and self._ringing[1] in self.run.scheduler.scripts:
            self._finish_ringing(self._ringing[0])
        self._next_role = self._ringing = None
        self._gather_alarms()

    def happened(self, event: Event) -> None:
        """Instances go when a game's scripts do."""
        if event.kind == "reset":
            self.clear()

    def clear(self) -> None:
        for placed in list(self.placed.values()):
            self.remove(placed)
        self._former_roles = {}

    def saved(self) -> dict[str, Any]:
        return {
            "errands": self.roles,
            "former errands": self._former_roles if self.run.scheduler.tidying.scripts else {},
            "last alarm": self.last_serial,
            "without homes": self._without_homes(),
        }

    def restore(self, saved: Mapping[str, Any]) -> None:
        self.placed = {at: it for at, it in saved["own"].items() if isinstance(it, Placed)}
        self.last_serial, self._former_roles = saved["last alarm"], saved["former errands"]
        for thread, role in saved["errands"].items():
            self._assign(thread, role)
        self._gather_alarms()
        self._add_new_variables()
        self.unmatched = [
            Problem(
                "no-home",
                _NO_VARIABLE.format(*each) if each[1] else _NO_SCRIPT.format(*each),
                False,
            )
            for each in self._without_homes()
            if each not in saved["without homes"]
        ]

    def _without_homes(self) -> tuple[tuple[str, str], ...]:
        """Each variable that has a value but is gone, after its script; "" if that is gone."""
        if not self.placed:
            return ()
        build = self.loader.build
        found: dict[tuple[str, str], None] = {}
        loaded = {fold(each.spelling) for each in build.program.scripts}
        gone = {
            script: [(at, it) for at, it in enumerate(names) if not (plan and it in plan.cells)]
            for script, names in build.pins.layouts.items()
            for plan in [build.plans.get(script)]
        }
        for placed in self.placed.values():
            if (script := fold(placed.script)) not in loaded:
                found[placed.script, ""] = None
                continue
            for at, name in gone.get(script, ()):
                if any(placed.variables[at : at + 1]):
                    found[placed.script, name] = None
        return tuple(found)

    def _add_new_variables(self) -> None:
        """Give them any variables that their scripts have gained. A new setting has its default."""
        for placed in self.placed.values():
            if plan := self.loader.build.plans.get(fold(placed.script)):
                script = plan.script
                defaults = dict(zip(script.parameters, script.defaults or (), strict=True))
                gained = (script.layout or [])[len(placed.variables) :]
                placed.variables += [
                    placed.settings.get(fold(each.spelling), defaults.get(each) or 0)
                    for each in gained
                ]

    # Timers

    def set_alarm(self, placed: Placed, id: int, due: int, period: int = 0) -> None:
        self.last_serial += 1
        alarm = placed.alarms[id] = Alarm(due, self.last_serial, placed.handle, id, period)
        heappush(self._alarms, alarm)
        if len(self._alarms) > self._sweep_at:
            self._gather_alarms()

    def cancel_alarm(self, placed: Placed, id: int) -> None:
        """In a long frame several fall due, so it may have a handler that has yet to begin."""
        placed.alarms.pop(id, None)
        if handlers := self._rung.pop((placed.handle, id), None):
            scheduler = self.run.scheduler
            waiting = (it for it in handlers if it is not scheduler.current and _is_at_start(it))
            scheduler.kill(*(thread.handle for thread in waiting))

    def _gather_alarms(self) -> None:
        self._alarms = list(self._pending_alarms())
        heapify(self._alarms)
        self._sweep_at = 2 * len(self._alarms) + len(self.placed) + 16

    def _pending_alarms(self) -> Iterator[Alarm]:
        return (alarm for placed in self.placed.values() for alarm in placed.alarms.values())

    @property
    def busy(self) -> bool:
        return any(self._pending_alarms())

    def begin_tick(self, seconds: float) -> None:
        """A pulse keeps its rhythm, but comes at most once in a tick."""
        if self._former_roles and not self.run.scheduler.tidying.scripts:
            self._former_roles = {}
        due = []
        while self._alarms and self._alarms[0].due <= self.clock.now + SLACK:
            due.append(heappop(self._alarms))
        for alarm in self._in_starting_order(due) if due else ():
            placed = self.placed.get(alarm.handle)
            if placed is None or placed.alarms.get(alarm.id) != alarm:
                continue
            name, arguments = ("onpulse", []) if alarm.period else ("ontimer", [alarm.id])
            self._ringing = alarm, self.run.scheduler.last_handle + 1
            try:
                self._run(placed, name, arguments, alarm.id)
            except LimitError as error:
                self.run.core.complain(f"a timer's script was not started: {error}")
            self._finish_ringing(alarm)
            self._ringing = None

    def _finish_ringing(self, alarm: Alarm) -> None:
        placed = self.placed.get(alarm.handle)
        if placed is None or placed.alarms.get(alarm.id) != alarm:
            return
        if period := alarm.period:
            beats = (self.clock.now + SLACK - alarm.due) // period + 1
            self.set_alarm(placed, PULSE, alarm.due + beats * period, period)
        else:
            del placed.alarms[alarm.id]

    def _in_starting_order(self, handlers: Sequence[T]) -> Sequence[T]:
        """For them to run in the order given. In legacy mode the last to be started runs first."""
        return handlers if self.run.core.multitasking else handlers[::-1]


def _is_at_start(thread: Thread) -> bool:
    return isinstance(thread, CompiledThread) and not thread.callers and thread.frame[1] == 0


_MOST_TIMERS = 10_000
#: Looking for one instance's handler, in loop passes.
_OFFER_COST = 45


class Messages:
    def __init__(self, instances: Instances) -> None:
        self._instances, self._clock = instances, instances.clock

    def this_instance(self) -> int:
        role = self._instances.current
        return role.placed.handle if role else 0

    def message_sender(self) -> int:
        role = self._instances.current
        return role.sender if role else 0

    def instance_exists(self, instance: int) -> bool:
        return instance in self._instances.placed

    def remove_instance(self, instance: int) -> None:
        self._instances.remove(self._instances.find(instance))

    def send_message(self, instance: int, message: str, *arguments: int) -> int:
        with self._sending(1):
            thread = self._instances.send(self._instances.find(instance), message, arguments)
        return thread.handle if thread else 0

    def broadcast_message(self, message: str, *arguments: int) -> int:
        with self._sending(len(self._instances.placed)):
            return len(self._instances.broadcast(message, arguments))

    def set_pulse(self, seconds: float = 0) -> None:
        placed, period = self._own(), in_units(seconds)
        self._instances.cancel_alarm(placed, PULSE)
        if period > 0:
            self._instances.set_alarm(placed, PULSE, self._clock.now + period, period)

    def start_timer(self, seconds: float, id: int = 0) -> None:
        placed = self._own()
        if id not in placed.alarms and len(placed.alarms) >= _MOST_TIMERS:
            raise ScriptError(f"an instance cannot have more than {_MOST_TIMERS:,} timers")
        self._instances.cancel_alarm(placed, id)
        self._instances.set_alarm(placed, id, self._clock.now + in_units(seconds))

    def cancel_timer(self, id: int = 0) -> None:
        self._instances.cancel_alarm(self._own(), id)

    def _own(self) -> Placed:
        if role := self._instances.current:
            return role.placed
        raise ScriptError("only a placed script has timers and a pulse")

    @contextmanager
    def _sending(self, recipients: int) -> Iterator[None]:
        self._instances.run.scheduler.budget.charge(_OFFER_COST * recipients)
        try:
            yield
        except LimitError as error:
            raise ScriptError(f"a handler was not started: {error}") from None
