"""Joins a program's code to one game."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from itertools import compress
from types import FunctionType
from typing import Any

from compat.base import arithmetic
from compat.base.errors import ScriptError
from compat.base.kinds import FRACTION, NUMBER
from compat.base.text import fold
from compat.commands.declare import Declaration, Support, bind, bind_finish
from compat.core.scripts import Origin, trigger_key
from compat.core.state import Core
from compat.core.values import HeldRecord, blank, from_default
from hspeak.language.compiler.symbols import Local, ScriptSymbol
from hspeak.targets.python.image import Function, Image, RoutineImage
from hspeak.targets.python.thread import LINKER, CompiledFinally, CompiledThread, Frame
from hspeak.targets.python.work import WRAPPING
from hspeak.targets.resumable.lines import LINE_EVENT
from scheduler.branches import BranchState
from scheduler.limits import LimitError
from scheduler.waits import NEXT_TICK, Proceed, Wait

_BUILT_IN: tuple[Any, ...] = (
    *(abs, float, int, isinstance, len, list, max, next, ord, range, str, tuple),
    *(AttributeError, LookupError),
)


class LinkedRoutine:
    """What the frames of a routine point to. Its functions are made when first needed."""

    def __init__(self, image: RoutineImage, linker: Linker) -> None:
        self.image = image
        self.linker = linker
        self._laps: dict[int, Callable[[CompiledThread], Wait]] = {}

    @cached_property
    def call(self) -> Callable[..., Any]:
        return self.linker.link(self.image.called)

    @cached_property
    def resume(self) -> Callable[[CompiledThread], Wait]:
        return self.linker.link(self.image.resumed)

    def lap(self, block: int) -> Callable[[CompiledThread], Wait]:
        if block not in self._laps:
            self._laps[block] = self.linker.link(self.image.lap(block))
        return self._laps[block]

    @cached_property
    def _variables(self) -> tuple[int, ...]:
        return (0,) * (self.image.form.saved - self.image.form.parameters)

    def first_frame(self, arguments: Sequence[object]) -> Frame:
        return (self, 0, *arguments, *self._variables)

    def fitted(self, arguments: Sequence[Any]) -> Sequence[Any]:
        """Missing numbers are 0, whatever their defaults, and surplus arguments are dropped."""
        count = self.image.form.parameters
        fitted = [*arguments[:count], *[0] * (count - len(arguments))]
        if (script := self.image.unit.script).takes_values:
            first = count - len(script.parameters)
            for at, each in enumerate(script.parameters, first):
                # A trigger gives numbers, whatever it starts.
                if type(fitted[at]) is int and each.kind is not NUMBER:
                    is_given = at < len(arguments) and each.kind is FRACTION
                    fitted[at] = float(fitted[at]) if is_given else first_value(each)
        return fitted

    def carried_over(self, old: LinkedRoutine, arguments: Sequence[Any]) -> Sequence[Any]:
        """Arguments meant for its older self."""
        if old is self:
            return arguments
        script = self.image.unit.script
        pairs = zip(script.parameters, _counterparts(old.image.unit.script, script), strict=True)
        return [first_value(each) if at is None else arguments[at] for each, at in pairs]


def first_value(variable: Local) -> Any:
    """Its default if it has one, and otherwise its blank."""
    script = variable.script
    if variable not in script.parameters:
        return blank(variable.kind)
    at = script.parameters.index(variable)
    return from_default(script.value_defaults.get(at, (script.defaults or [])[at]), variable.kind)


def _counterparts(old: ScriptSymbol, new: ScriptSymbol) -> list[int | None]:
    """Where `old` had each of the parameters of `new`: by name, or else by place."""
    was, now = ([fold(each.spelling) for each in it.parameters] for it in (old, new))
    renamed = {at: at for at, name in enumerate(was) if name not in now}
    return [was.index(name) if name in was else renamed.get(at) for at, name in enumerate(now)]


def _can_replace(new: ScriptSymbol, old: ScriptSymbol) -> bool:
    pairs = zip(new.parameters, _counterparts(old, new), strict=True)
    takes_the_same = all(at is None or each.kind == old.parameters[at].kind for each, at in pairs)
    return takes_the_same and new.result == old.result


class Linker:
    """Holds the names that generated code uses, and starts scripts on the game's behalf."""

    def __init__(self, image: Image, core: Core, own: Mapping[int, Declaration] = {}) -> None:
        """`own` are this game's commands, in place of those that the image was made with."""
        self.core, self.own = core, own
        self.image = image
        self._retired = False
        self._budget = core.scheduler.budget
        self._routines: dict[int, LinkedRoutine] = {}
        self._names: dict[str, Any] = {
            LINKER: self,
            "__builtins__": {each.__name__: each for each in _BUILT_IN},
            "core": core,
            "Q": core.scheduler,
            "J": core.scheduler.just_started,
            **core.inline_names(),
            "compress": compress,
            "counting": arithmetic.counting,
            "checked": self._checked,
            "fuel": self._budget.fuel(),
            "pay": self._budget.pay,
            "NEXT_TICK": NEXT_TICK,
            "Wait": Wait,
            "ScriptError": ScriptError,
            "wrap": _wrapping(self._budget.fuel(WRAPPING, passes=0)),
            "divide": arithmetic.divide,
            "modulus": arithmetic.modulus,
            "exponent": arithmetic.exponent,
            "square_root": arithmetic.square_root,
            "random": core.random.between,
            "fail": self._fail,
            "raised": sys.exception,
            "too_deep": self._too_deep,
            "start": self._start,
            "start_branch": self._start_branch,
            "arm": self._arm,
            "run_by_id": self._run_by_id,
        }
        if image.program.uses_values:
            self._link_values()

    def _link_values(self) -> None:
        # Only a program that has values pays for this import.
        from hspeak.targets.python.primitives import Primitives

        values, records = self.core.values, {it.name: it for it in self.image.program.records}
        self._names |= {"V": values.globals, "claim": values.claim, "HeldRecord": HeldRecord}
        self._names |= {"records": records, "p": Primitives(self.core, records)}

    # What the game asks of its scripts

    @property
    def library_version(self) -> str | None:
        return self.image.program.library_version

    def may_call(self, commands: Set[int]) -> bool:
        return not commands.isdisjoint(self.image.command_ids)

    def find(self, id: int) -> Origin | None:
        return self._origin(self.image.by_id.get(id))

    def named(self, name: str) -> Origin | None:
        number = self.image.by_name.get(fold(name))
        return self._origin(number) or self._origin(
            self.image.by_trigger_key.get(trigger_key(name))
        )

    def thread(self, id: int, arguments: Sequence[int]) -> CompiledThread:
        routine = self.routine(self.image.by_id[id])
        return CompiledThread(routine.first_frame(routine.fitted(arguments)), routine.image.origin)

    def _origin(self, number: int | None) -> Origin | None:
        return None if number is None else self.image.routines[number].origin

    # Linking

    def routine(self, number: int) -> LinkedRoutine:
        if number not in self._routines:
            self._routines[number] = LinkedRoutine(self.image.routines[number], self)
        return self._routines[number]

    def link(self, function: Function) -> Callable[..., Any]:
        for name in function.code.co_names:
            if name[1:].isdigit() and name not in self._names:
                self._names[name] = self._resolve(name)
        return FunctionType(function.code, self._names)

    def retire(self) -> None:
        """Other scripts have taken its place: send its remaining threads' calls to those."""
        self._retired = True
        for name in self._names:
            if name[0] == "c" and name[1:].isdigit():
                self._names[name] = self._resolve(name)

    def use_globals(self, values: object) -> None:
        self._names["G"] = values

    def use_values(self, globals: object, primitives: object) -> None:
        self._names |= {"V": globals, "p": primitives}

    def unlink(self) -> None:
        """Nothing of it will run again."""
        self._names.clear()

    def _successor(self, routine: LinkedRoutine) -> LinkedRoutine:
        """A subscript or a block has none, since it shares the variables of the old code.

        Nor has a script that now takes or gives other kinds.
        """
        current, unit = self.core.scripts, routine.image.unit
        if not isinstance(current, Linker) or unit.block or unit.script.parent:
            return routine
        if (number := current.image.by_name.get(fold(unit.script.spelling))) is None:
            return routine
        script = current.image.routines[number].unit.script
        # Only a caller that was made ready for it to stop can be given one that may.
        if script.effect and not (self.image.may_stop(unit.script) or self.image.lines):
            return routine
        if not (self.image.program.uses_values or current.image.program.uses_values):
            return current.routine(number)
        fellows = (each for each in (script, *script.variants) if _can_replace(each, unit.script))
        return next((current.routine(current.image.by_id[it.id]) for it in fellows), routine)

    def _resolve(self, name: str) -> object:
        kind, number = name[0], int(name[1:])
        if kind == "R":
            return self.routine(number)
        if kind in "fw":
            return self._budget.fuel(number, passes=int(kind == "f"))
        if kind in "hdt":
            return self._of_host(kind, number)
        if kind == "k":
            id = arithmetic.wrap(number)
            declaration = self.own.get(id) or self.image.commands.get(id)
            command = bind(declaration := declaration or self._unknown_command(id), self.core)
            timer = self.image.timer if id != LINE_EVENT.id else None
            return timer.timing(declaration.names[0], command) if timer else command

        def first_call(*arguments: object) -> object:
            function = self._names[name] = self.routine(number).call
            return function(*arguments)

        def newest(room: int, *arguments: int) -> object:
            routine = self._successor(old := self.routine(number))
            return routine.call(room, *routine.carried_over(old, arguments))

        return newest if self._retired else first_call

    def _of_host(self, kind: str, id: int) -> object:
        """A host's function, what finishes its result, or the types that it takes."""
        direct = (self.own.get(id) or self.image.commands[id]).direct
        assert direct is not None
        self._names["O"] = direct.objects.get
        if kind == "d":
            return bind_finish(direct, self.core)
        return direct.function if kind == "h" else tuple(direct.takes)

    def _unknown_command(self, id: int) -> Declaration:
        return Declaration(id, (self.image.command_name(id),), None, Support.UNMODELLED)

    # What generated code calls

    def _fail(self) -> int:
        error = sys.exception()
        assert isinstance(error, ScriptError)
        self.core.complain(str(error))
        return error.result

    def _checked(self, command: Callable[..., int | None], *arguments: int) -> int:
        try:
            return int(command(*arguments) or 0)
        except ScriptError:
            return self._fail()

    def _too_deep(self, result: object) -> object:
        """Called by the script that has no room, which therefore does not count as running."""
        self.core.faults.too_deep(self.core.calls()[1:])
        return result

    def _start(
        self, routine: LinkedRoutine, arguments: Sequence[object], paused: bool, identity: int
    ) -> Proceed | None:
        core = self.core
        if not core.multitasking:
            core.complain(core.needs_multitasking("new script"))
            return None
        child = self._new_thread(routine, arguments, identity)
        try:
            core.scheduler.start_child(core.thread, child, paused=paused)
        except LimitError as error:
            core.complain(f"this script was not started: {error}")
            return None
        return Proceed(child.handle)

    def _start_branch(
        self,
        routine: LinkedRoutine,
        arguments: Sequence[object],
        identity: int,
        number: int,
        endless: bool,
        races: bool,
    ) -> Proceed | None:
        """In legacy mode it is the wait for the branches that complains."""
        core, branch = self.core, self._new_thread(routine, arguments, identity)
        try:
            state = BranchState(number, endless)
            if core.multitasking and core.scheduler.start_branch(core.thread, branch, state, races):
                return Proceed()
        except LimitError as error:
            core.complain(f"this branch was not started: {error}")
        return None

    def _new_thread(
        self, routine: LinkedRoutine, arguments: Sequence[object], identity: int
    ) -> CompiledThread:
        if self._retired and (successor := self._successor(routine)) is not routine:
            routine, arguments = successor, successor.carried_over(routine, arguments)
        known_as = (
            self.image.named_ids.get(self.core.decode_trigger(identity)) if identity else None
        )
        origin = self._origin(known_as) or routine.image.origin
        return CompiledThread(routine.first_frame(arguments), origin)

    def _arm(self, routine: LinkedRoutine, arguments: Sequence[object], later: int) -> None:
        core = self.core
        call = CompiledFinally(routine.first_frame(arguments)) if core.multitasking else None
        core.scheduler.tidying.arm(core.thread, call, later)

    def _run_by_id(self, room: int, number: int = 0, *arguments: int) -> object:
        if self._retired and isinstance(current := self.core.scripts, Linker):
            return current._run_by_id(room, number, *arguments)
        found = self.image.by_id.get(self.core.decode_trigger(number))
        if found is None:
            self.core.complain(f"there is no script with the id {number}")
            return -1
        if not (script := self.image.routines[found].unit.script).deals_in_numbers:
            reason = "it takes or gives more than numbers"
            self.core.complain(f"`{script.spelling}` cannot be run by its id: {reason}")
            return -1
        if room < 0:
            self.core.faults.too_deep(self.core.calls())
            return -1
        routine = self.routine(found)
        return routine.call(room, *routine.fitted(arguments))


def _wrapping(fuel: Iterator[object]) -> Callable[[int], int]:
    """`arithmetic.wrap`, written out to save a call, and paying for itself."""

    def wrap(number: int) -> int:
        next(fuel)
        return (number + 0x80000000 & 0xFFFFFFFF) - 0x80000000

    return wrap
