"""Placed scripts, their messages and their timers, and the commands that work with those."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from heapq import heapify, heappop, heappush
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from compat.base.errors import ScriptError
from compat.base.kinds import FRACTION, NUMBER, RecordKind, ValueKind, in_words, kind_called
from compat.base.text import fold, spaced
from compat.core.state import Event, Listener
from compat.core.values import blank, from_default
from hspeak.api.builds import Build
from hspeak.api.clock import SLACK, Clock, in_units
from hspeak.api.errors import CompileError, Problem, from_diagnostic
from hspeak.api.loading import Loader
from hspeak.api.objects import Objects, OwnObject
from hspeak.api.placing import BODY
from hspeak.api.values import Boundary
from hspeak.language.compiler.symbols import Local, ScriptSymbol
from hspeak.language.syntax.diagnostics import Report
from hspeak.play.run import Feature, Run
from hspeak.targets.python.linker import first_value
from hspeak.targets.python.thread import CompiledThread
from scheduler.limits import LimitError
from scheduler.observer import Ending
from scheduler.thread import Thread

if TYPE_CHECKING:
    from compat.core.fitting import Fitter

T = TypeVar("T")

#: The id under which an instance's pulse is kept among its timers. No script can name it.
PULSE = 1 << 32
_ON_PLACING = (BODY, "onstartup")
_NO_SCRIPT = "there is no script called `{}`: its instances are kept, but handle nothing"
_NO_VARIABLE = "`{}` has no variable `{}`: its instances' values are kept for the next save"
_OTHER_KIND = (
    "`{}` holds another kind in `{}` now: its instances' values are kept for the next save"
)

#: Given a handler, it gives the variant of it that takes a message's arguments, and those.
Giving = Callable[[ScriptSymbol], tuple[ScriptSymbol, Sequence[Any]]]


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
    variables: list[Any]
    handle: int = 0
    alarms: dict[int, Alarm] = field(default_factory=dict)
    threads: dict[Thread, None] = field(default_factory=dict)
    #: By name, if its script had no handlers and so no variables. An edit may give it some.
    #: What a restore found to be of another kind than its variable is kept here too.
    settings: dict[str, Any] = field(default_factory=dict)


class InstanceRole(NamedTuple):
    """The instance that a script is running for, and what set it going."""

    placed: Placed
    sender: int
    #: The id of the timer whose handler it is, if it is one.
    alarm: int | None = None


class Instances(Listener, Feature):
    def __init__(self, run: Run, loader: Loader, objects: Objects, clock: Clock) -> None:
        self.run, self.loader, self.objects, self.clock = run, loader, objects, clock
        self.boundary = Boundary(run, objects)
        run.core.listen(self)
        run.core.values.roots.append(self._values_held)
        loader.checks.append(self._check_kinds)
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

    def _values_held(self) -> Iterator[object]:
        if self.placed and self.run.program.uses_values:
            yield from ((it.variables, *it.settings.values()) for it in self.placed.values())

    def place(self, script: ScriptSymbol, settings: list[Any]) -> Placed:
        plan = self.loader.build.plans.get(fold(script.spelling))
        variables = [blank(each.kind) for each in script.layout or ()]
        placed = Placed(script.spelling, variables)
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
                self._run(placed, self._handler(placed, handler), ())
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

    def send(self, recipients: Iterable[Placed], message: str, give: Giving) -> list[Thread]:
        """If any handler cannot take the arguments, none is started."""
        names = f"on{fold(message)}", f"on{spaced(message)}"
        found = (
            (it, self._handler(it, names[0]) or self._handler(it, names[1])) for it in recipients
        )
        calls = [(placed, *give(handler)) for placed, handler in found if handler]
        return [thread for call in calls if (thread := self._run(*call))]

    def restart(self, role: InstanceRole, name: str, give: Giving) -> Thread | None:
        """Start one of an instance's handlers again, or its own statements."""
        handler = self._handler(role.placed, name)
        return self._run(role.placed, *give(handler), role.alarm) if handler else None

    def start(self, thread: Thread, role: InstanceRole | None) -> None:
        self._next_role = role
        try:
            self.run.start(thread)
        finally:
            self._next_role = None

    def _handler(self, placed: Placed, name: str) -> ScriptSymbol | None:
        plan = self.loader.build.plans.get(fold(placed.script))
        return plan.handlers.get(name) if plan else None

    def _run(
        self,
        placed: Placed,
        handler: ScriptSymbol | None,
        arguments: Sequence[Any],
        alarm: int | None = None,
    ) -> Thread | None:
        if handler is None or handler.parent is None:
            return None
        lists = [placed.variables] * bool(handler.parent.layout)
        thread = self.loader.build.handler_thread(handler, [*lists, *arguments])
        return self._start(placed, thread, alarm)

    def _start(self, placed: Placed, thread: Thread, alarm: int | None = None) -> Thread:
        sender = self.current
        self.start(thread, InstanceRole(placed, sender.placed.handle if sender else 0, alarm))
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
        changed = self._add_new_variables(saved["fitter"])
        self.unmatched = [Problem("no-home", _OTHER_KIND.format(*it), False) for it in changed]
        self.unmatched += [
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
        loaded = build.linker.image.by_name
        gone = {
            script: [(at, it) for at, it in enumerate(names) if not (plan and it in plan.cells)]
            for script, names in build.pins.layouts.items()
            for plan in [build.plans.get(script)]
        }
        keys = {name: fold(name) for name in {each.script for each in self.placed.values()}}
        if all(key in loaded and not gone.get(key) for key in keys.values()):
            return ()
        for placed in self.placed.values():
            if (script := keys[placed.script]) not in loaded:
                found[placed.script, ""] = None
                continue
            for at, name in gone.get(script, ()):
                if any(placed.variables[at : at + 1]):
                    found[placed.script, name] = None
        return tuple(found)

    def _check_kinds(self, build: Build) -> None:
        """An instance shares its variables with scripts that are running the code before."""
        report = Report()
        for name in {fold(each.script) for each in self.placed.values()} & build.plans.keys():
            old, new = self.loader.build.plans.get(name), build.plans[name]
            for key in old.cells.keys() & new.cells.keys() if old else ():
                assert old is not None
                had, has = old.variable(old.cells[key]), new.variable(new.cells[key])
                if had.kind != has.kind and has.span:
                    was, now = in_words(had.kind), in_words(has.kind)
                    report.opened(has.span.source)
                    report.tell("kind-changed", has.span, name=has.spelling, has=was, gets=now)
        if report.error_count:
            raise CompileError([*map(from_diagnostic, report.diagnostics())])

    def _add_new_variables(self, fitter: "Fitter | None" = None) -> dict[tuple[str, str], None]:
        """Give them any variables that their scripts have gained. A new setting has its default.

        Return each script and variable whose value was of another kind.
        """
        build, changed = self.loader.build, dict[tuple[str, str], None]()
        if not self.placed:
            return changed
        from compat.core.fitting import NUMBERS, Fitter, Misfit

        fitter = fitter or Fitter(self.run.core.values.records)
        for placed in self.placed.values():
            if not (plan := build.plans.get(fold(placed.script))):
                continue
            variables, settings = placed.variables, placed.settings
            gained = (plan.script.layout or [])[len(variables) :]
            variables += [settings.get(fold(it.spelling), first_value(it)) for it in gained]
            if not build.program.uses_values and NUMBERS.issuperset(map(type, variables)):
                continue
            for name, cell in plan.cells.items():
                try:
                    variables[cell] = fitter.fitted(variables[cell], plan.variable(cell).kind)
                except Misfit:
                    settings[name], variables[cell] = (
                        variables[cell],
                        first_value(plan.variable(cell)),
                    )
                    changed[placed.script, name] = None
        return changed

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
                if handler := self._handler(placed, name):
                    self._run(placed, *_delivered(arguments, [NUMBER], handler), alarm.id)
            except (LimitError, ScriptError) as error:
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
        """Gives the handle of the instance that this script belongs to, or 0."""
        role = self._instances.current
        return role.placed.handle if role else 0

    def message_sender(self) -> int:
        """Gives the instance that sent the message being handled, or 0."""
        role = self._instances.current
        return role.sender if role else 0

    def instance_exists(self, instance: int) -> bool:
        """Says whether an instance is still placed."""
        return instance in self._instances.placed

    def remove_instance(self, instance: int) -> None:
        """Takes an instance away, and ends its scripts."""
        self._instances.remove(self._instances.find(instance))

    def send_message(self, instance: int, message: str, *arguments: Any) -> int:
        """Starts an instance's handler for a message, and gives its handle, or 0."""
        threads = self._send([self._instances.find(instance)], message, arguments)
        return threads[0].handle if threads else 0

    def broadcast_message(self, message: str, *arguments: Any) -> int:
        """Sends a message to every instance, and gives how many handle it."""
        return len(self._send(list(self._instances.placed.values()), message, arguments))

    def set_pulse(self, seconds: float = 0) -> None:
        """Sets how often this instance gets a pulse; 0 stops it."""
        placed, period = self._own(), in_units(seconds)
        self._instances.cancel_alarm(placed, PULSE)
        if period > 0:
            self._instances.set_alarm(placed, PULSE, self._clock.now + period, period)

    def start_timer(self, seconds: float, id: int = 0) -> None:
        """Starts one of this instance's timers, or starts it again."""
        placed = self._own()
        if id not in placed.alarms and len(placed.alarms) >= _MOST_TIMERS:
            raise ScriptError(f"an instance cannot have more than {_MOST_TIMERS:,} timers")
        self._instances.cancel_alarm(placed, id)
        self._instances.set_alarm(placed, id, self._clock.now + in_units(seconds))

    def cancel_timer(self, id: int = 0) -> None:
        """Stops one of this instance's timers."""
        self._instances.cancel_alarm(self._own(), id)

    def _own(self) -> Placed:
        if role := self._instances.current:
            return role.placed
        raise ScriptError("only a placed script has timers and a pulse")

    def _send(
        self, recipients: list[Placed], message: str, arguments: Sequence[Any]
    ) -> list[Thread]:
        """An empty list does not show its kind, so any values are followed by their kinds."""
        self._instances.run.scheduler.budget.charge(_OFFER_COST * len(recipients))
        kinds: list[ValueKind] = [NUMBER] * len(arguments)
        if arguments and isinstance(arguments[-1], str):
            arguments, kinds = arguments[:-1], [*map(kind_called, arguments[-1].split(" "))]
        try:
            return self._instances.send(recipients, message, partial(_delivered, arguments, kinds))
        except LimitError as error:
            raise ScriptError(f"a handler was not started: {error}") from None


def _delivered(
    arguments: Sequence[Any], kinds: Sequence[ValueKind], handler: ScriptSymbol
) -> tuple[ScriptSymbol, Sequence[Any]]:
    """The variant of a handler that takes a script's arguments, and what it is given."""
    wrong = []
    for each in (handler, *handler.variants):
        given = list(zip(each.parameters, arguments, kinds, strict=False))
        wrong.append([it for it in given if not _takes(*it)])
        if not wrong[-1]:
            return each, [
                value if it.kind == kind else from_default(value, it.kind)
                for it, value, kind in given
            ]
    parameter, _, given_kind = wrong[0][0]
    name, kind = parameter.spelling, in_words(parameter.kind)
    problem = (
        f"`{name}` of `{handler.spelling}` is {kind}, so it cannot hold {in_words(given_kind)}"
    )
    cure = f': give it a default, such as `{name} = ""` or `{name} = []`'
    raise ScriptError(f"the message was not sent: {problem}{cure * (parameter.kind is NUMBER)}")


def _takes(parameter: Local, value: Any, kind: ValueKind) -> bool:
    """A number will do for a fraction, and 0 for `none`."""
    wanted = parameter.kind
    is_none = isinstance(wanted, RecordKind) and not value
    return wanted == kind or (kind is NUMBER and (wanted is FRACTION or is_none))
