"""One compile of all that a machine has loaded."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from compat.base.kinds import ValueKind
from compat.base.text import FileError, fold
from compat.commands.declare import Declaration
from compat.core.state import Core
from hspeak.api import placing
from hspeak.api.errors import CompileError, LoadError, from_diagnostic, unknown
from hspeak.api.sources import Loaded
from hspeak.language.compiler.declarations import indexed_name
from hspeak.language.compiler.program import Library, Program, Settings, Sources, compile_program
from hspeak.language.compiler.symbols import Effect, Global, ScriptSymbol
from hspeak.language.scripts import settled_kinds
from hspeak.language.syntax.files import LocalFiles
from hspeak.targets.python.image import Image
from hspeak.targets.python.linker import Linker, first_value
from hspeak.targets.python.thread import CompiledThread


class Pins(NamedTuple):
    """What must stay as it was from one build to the next, for running scripts' sake."""

    #: Each script's id, by its parent's id and its name.
    ids: Mapping[tuple[int, bytes], int]
    #: The order of each placed script's variables.
    layouts: Mapping[str, Sequence[str]]
    #: The kinds of globals and fields.
    kinds: Mapping[str, ValueKind]


NO_PINS = Pins({}, {}, {})


def spaced(name: str) -> str:
    """A name's key, if its underscores stand for spaces."""
    return fold(name.replace("_", " "))


def sources_of(loaded: Sequence[Loaded]) -> Sources:
    try:
        texts = [each.source() for each in loaded]
    except FileError as error:
        raise LoadError("unreadable", str(error)) from None
    return Sources(texts, LocalFiles(Path()), {each.name: each for each in loaded})


def compile_loaded(
    loaded: Sequence[Loaded], library: Library, pins: Pins, wide_text: bool
) -> Program:
    settings = Settings(wide_text=wide_text, earlier_ids=pins.ids, settled=pins.kinds)
    program = compile_program(sources_of(loaded), library, settings)
    if not program.ok:
        raise CompileError([from_diagnostic(each) for each in program.diagnostics])
    return program


class Build:
    """A program's code, linked to one run."""

    def __init__(
        self, linker: Linker, pins: Pins = NO_PINS, plans: Mapping[str, placing.Plan] = {}
    ) -> None:
        self.linker, self.pins, self.plans = linker, pins, plans
        self.program = linker.image.program

    @classmethod
    def reloadable(
        cls, program: Program, pins: Pins, commands: Mapping[int, Declaration], core: Core
    ) -> Self:
        """One whose scripts can be placed, and can be replaced while they run."""
        ids = {
            (each.parent.id if each.parent else 0, indexed_name(each)): each.id
            for each in program.scripts
        }
        for script in program.scripts:
            # A reload can make any script wait, so every caller has to be ready for that.
            script.effect = Effect.WAITS
        plans = placing.prepare(program, pins.layouts)
        layouts = {
            name: tuple(fold(each.spelling) for each in plan.script.layout or ())
            for name, plan in plans.items()
        }
        pins = Pins(
            {**pins.ids, **ids},
            {**pins.layouts, **layouts},
            {**pins.kinds, **settled_kinds(program)},
        )
        return cls(Linker(Image(program, commands), core), pins, plans)

    @cached_property
    def globals(self) -> dict[str, Global]:
        return {name: it for name, it in self.program.scope.items() if isinstance(it, Global)}

    @cached_property
    def _numbers(self) -> dict[ScriptSymbol, int]:
        units = (routine.unit for routine in self.linker.image.routines)
        return {unit.script: unit.number for unit in units if not unit.block}

    @cached_property
    def _scripts(self) -> dict[str, ScriptSymbol]:
        return {
            fold(each.spelling): each
            for each in self.program.scripts
            if not (each.parent or each.original)
        }

    @property
    def own_scripts(self) -> list[ScriptSymbol]:
        """Those that are not the standard library's."""
        return [it for it in self._scripts.values() if not (it.span and it.span.source.library)]

    def script(self, name: str) -> ScriptSymbol:
        if found := self._scripts.get(fold(name)) or self._scripts.get(spaced(name)):
            return found
        raise unknown("script", name, (each.spelling for each in self._scripts.values()))

    def handler_thread(self, handler: ScriptSymbol, arguments: Sequence[Any]) -> CompiledThread:
        """`arguments` start with the instance's variables, if it has any."""
        assert handler.parent is not None
        routine = self.linker.routine(self._numbers[handler])
        given = len(arguments) - bool(handler.parent.layout)
        arguments = [*arguments, *map(first_value, handler.parameters[given:])]
        origin = routine.image.origin._replace(
            name=f"{handler.parent.spelling}: {handler.spelling}"
        )
        return CompiledThread(routine.first_frame(routine.fitted(arguments)), origin)
