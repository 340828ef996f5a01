"""A program's Python code, generated a routine at a time. Any number of games can share it."""

from collections import ChainMap
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from types import CodeType
from typing import Any, NamedTuple, Protocol, cast

from compat.base.kinds import NUMBER, ValueKind
from compat.base.text import fold
from compat.commands.declare import Declaration, Support
from compat.core.scripts import Origin, Place, trigger_key
from compat.core.state import Core
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Command, Global
from hspeak.language.scripts import commands_used, is_blocking
from hspeak.language.syntax.source import Span
from hspeak.targets.python.emit import PythonText, emit, emit_lap
from hspeak.targets.resumable.expressions import MayStop, has_effect
from hspeak.targets.resumable.form import Routine, Unit
from hspeak.targets.resumable.lines import LINE_EVENT, Lines
from hspeak.targets.resumable.units import Units
from hspeak.targets.values.layout import WRITE_GLOBAL, HeapRange
from scheduler.waits import Proceed


class Function(NamedTuple):
    code: CodeType
    #: Where each of its lines came from.
    spans: list[Span]


class RoutineImage:
    def __init__(self, unit: Unit, image: "Image") -> None:
        self.unit = unit
        self._image = image
        self._places: dict[int, Place] = {}
        self._laps: dict[int, Function] = {}

    @cached_property
    def form(self) -> Routine:
        with self._untimed():
            return self._image.units.routine(self.unit, self._image.may_stop)

    @cached_property
    def called(self) -> Function:
        return self._function(emit, False)

    @cached_property
    def resumed(self) -> Function:
        return self._function(emit, True)

    def lap(self, block: int) -> Function:
        if block not in self._laps:
            self._laps[block] = self._function(emit_lap, block)
        return self._laps[block]

    @property
    def has_code(self) -> bool:
        return "called" in vars(self) or "resumed" in vars(self)

    @cached_property
    def origin(self) -> Origin:
        script, block = self.unit.script, self.unit.block
        script = script.original or script
        if block:
            return Origin(f"{script.spelling}:{block.span.line}", script.id, blocking=False)
        return Origin(script.spelling, script.id, is_blocking(script))

    def place_at_line(self, code: CodeType, line: int) -> Place:
        function = next((each for each in self._laps.values() if each.code is code), None)
        function = function or (self.resumed if code.co_name.startswith("r") else self.called)
        return self._place(function.spans[line - 1])

    def place_at_block(self, block: int) -> Place:
        """Where a call stands that will go on at `block`."""
        if (place := self._places.get(block)) is None:
            place = self._places[block] = self._place(self.form.blocks[block - 1][-1].span)
        return place

    def _place(self, span: Span) -> Place:
        script, source = self.unit.script, span.source
        where = source.name, span.line, span.column, span.end - span.start, span.line_text
        return Place(script.spelling, (script.original or script).id, *where, source.library)

    def _untimed(self) -> AbstractContextManager[object]:
        return self._image.timer.stopped() if self._image.timer else nullcontext()

    def _function(self, write: Callable[..., PythonText], style: int) -> Function:
        with self._untimed():
            listing = write(self.form, style, self._image.commands)
            name = f"<script {self.unit.number}>"
            module = compile(listing.text, name, "exec", dont_inherit=True)
        code = next(each for each in module.co_consts if isinstance(each, CodeType))
        return Function(code, listing.spans)


class Timer(Protocol):
    def timing(self, name: str, command: Callable[..., object]) -> Callable[..., object]:
        """What is to be called in place of a command."""

    def stopped(self) -> AbstractContextManager[object]:
        """Surrounds the making of code, which is no script's doing."""


class Image:
    timer: Timer | None = None

    def __init__(
        self,
        program: Program,
        commands: Mapping[int, Declaration],
        lines: Lines | None = None,
        shows_values: bool = False,
        may_stop: MayStop = has_effect,
    ) -> None:
        """With `shows_values`, each use of an item or a field is a call that a tool can watch."""
        self.program, self.lines, self.may_stop = program, lines, may_stop
        self.shows_values = shows_values
        self.commands = _minding_values(commands, program)
        self.is_lowered = program.is_lowered

    # A machine that loads one file after another never runs most of its images.

    @cached_property
    def units(self) -> Units:
        return Units(self.program, self.lines, self.shows_values)

    @cached_property
    def routines(self) -> list[RoutineImage]:
        return [RoutineImage(unit, self) for unit in self.units.all]

    @cached_property
    def named_ids(self) -> dict[int, int]:
        """The number of every script's routine, by its id."""
        return {unit.script.id: unit.number for unit in self.units.all if not unit.block}

    @cached_property
    def by_id(self) -> dict[int, int]:
        """The same, less the subscripts."""
        units = self.units.all
        return {id: at for id, at in self.named_ids.items() if not units[at].script.parent}

    @cached_property
    def by_name(self) -> dict[str, int]:
        scripts = ((self.units.all[at].script, at) for at in self.by_id.values())
        return {fold(script.spelling): at for script, at in scripts if not script.original}

    @cached_property
    def by_trigger_key(self) -> dict[str, int]:
        return {trigger_key(name): at for name, at in self.by_name.items()}

    def scripts_run(self) -> set[int]:
        """The ids of the scripts that any game has begun: code is made only when it is needed."""
        routines = (self.routines[number] for number in self.by_id.values())
        return {each.origin.id for each in routines if each.has_code}

    @cached_property
    def command_ids(self) -> set[int]:
        return commands_used(self.program)

    @cached_property
    def global_names(self) -> dict[int, str]:
        symbols = self.program.scope.items()
        return {each.id: name for name, each in symbols if isinstance(each, Global)}

    @cached_property
    def value_globals(self) -> dict[str, ValueKind]:
        symbols = self.program.scope.items() if self.program.uses_values else ()
        return {
            name: it.kind
            for name, it in symbols
            if isinstance(it, Global) and it.kind is not NUMBER
        }

    def command_name(self, id: int) -> str:
        """The name of a command that the program declares for itself."""
        symbols = (symbol for _, symbol in self.program.scope.items())
        names = (each.spelling for each in symbols if isinstance(each, Command) and each.id == id)
        return next(names, f"command {id}")


def _minding_values(
    commands: Mapping[int, Declaration], program: Program
) -> Mapping[int, Declaration]:
    """`write global` has no fast path to the globals that values would take in the engine."""
    write = commands.get(WRITE_GLOBAL)
    if not (program.uses_values and write and write.inline):
        return commands
    heap = HeapRange.of(program)
    inline = write.inline._replace(when=f"not {heap.first} <= {{0}} <= {heap.last}")
    return _overlaid(commands, write._replace(inline=inline))


def _overlaid(commands: Mapping[int, Declaration], one: Declaration) -> Mapping[int, Declaration]:
    """A copy would load all the engine's commands, and miss any that a host goes on to add."""
    return ChainMap({one.id: one}, cast(dict[int, Declaration], commands))


def announcing_image(
    plain: Image,
    lines: Lines,
    reach: Callable[[int], object],
    timer: Timer | None = None,
    only_notes: bool = False,
) -> Image:
    """`reach` is given an index into `lines.all`.

    Unless it `only_notes` that, it may pause or kill the running thread.
    """

    def line_event(core: Core, number: int) -> Proceed | None:
        reach(number)
        return Proceed() if core.scheduler.interrupted else None

    id, names = LINE_EVENT.id, (LINE_EVENT.spelling,)
    declaration = Declaration(id, names, (0,), Support.MODELLED, line_event, waits=True)
    if only_notes:
        # Bound with no parts, it is called directly.
        declaration = declaration._replace(function=reach, parts=())
    image = Image(plain.program, _overlaid(plain.commands, declaration), lines, plain.shows_values)
    if timer:
        # A command that is written in line could be neither timed nor counted.
        plainly = {id: it._replace(inline=None, direct=None) for id, it in plain.commands.items()}
        image.timer, image.commands = timer, ChainMap(plainly, cast(Any, image.commands))
    return image
