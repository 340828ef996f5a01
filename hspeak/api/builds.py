"""One compile of all that a machine has loaded."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import filterfalse
from pathlib import Path
from typing import Any, NamedTuple, Self

from compat.base.kinds import ValueKind
from compat.base.text import fold, spaced
from hspeak.api import placing
from hspeak.api.errors import CompileError, LoadError, from_diagnostic, reading, unknown
from hspeak.api.sources import Loaded
from hspeak.language.compiler.declarations import id_key
from hspeak.language.compiler.program import (
    Compiler,
    Library,
    Program,
    Settings,
    Sources,
    compile_program,
)
from hspeak.language.compiler.symbols import (
    Global,
    ScriptSymbol,
    declared_as,
    kinds_in,
)
from hspeak.language.scripts import settled_kinds
from hspeak.language.syntax.files import LocalFiles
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

    def settings(self, wide_text: bool) -> Settings:
        return Settings(
            wide_text=wide_text, earlier_ids=self.ids, settled=self.kinds, in_parts=True
        )


NO_PINS = Pins({}, {}, {})


def sources_of(loaded: Sequence[Loaded]) -> Sources:
    with reading():
        texts = [each.source() for each in loaded]
    return Sources(texts, LocalFiles(Path()), {each.name: each for each in loaded})


def compile_loaded(
    loaded: Sequence[Loaded], library: Library, settings: Settings, may_cache: bool = False
) -> Program:
    sources = sources_of([each for each in loaded if not each.is_precompiled])
    compile = partial(compile_program, library=library, settings=settings)
    if len(sources.texts) < len(loaded):
        return _on_precompiled(loaded, sources, library, settings)
    if may_cache and loaded and all(each.is_file for each in loaded):
        from hspeak.play.cache import cached

        declared = [(declared_as(each), getattr(each, "id", 0)) for each in library.symbols]
        return cached(sources, (declared, vars(settings)), compile)
    return compile(sources)


def sound(program: Program) -> Program:
    if not program.ok:
        raise CompileError([from_diagnostic(each) for each in program.diagnostics])
    return program


def _on_precompiled(
    loaded: Sequence[Loaded], sources: Sources, library: Library, settings: Settings
) -> Program:
    from hspeak.targets.precompiled.reading import Refusal, read_precompiled

    program = compile_program(sources_of([]), library, settings)
    for each in (each for each in loaded if each.is_precompiled):
        try:
            with reading():
                program = read_precompiled(each.data, each.name, program, settings)
        except Refusal as refusal:
            raise LoadError(*refusal.args) from None
        ids = {id_key(it): it.id for it in program.scripts}
        settings = replace(settings, earlier_ids={**settings.earlier_ids, **ids})
    # With no source to compile again, the kinds of their globals and fields can only stay.
    settings = replace(settings, settled=kinds_in(program.scope.names.values()))
    return Compiler(library, settings, keeps_trees=False).compile(sources, program)


class Build:
    """A program's code, linked to one run."""

    def __init__(
        self, linker: Linker, pins: Pins = NO_PINS, plans: Mapping[str, placing.Plan] = {}
    ) -> None:
        self.linker, self.pins, self.plans = linker, pins, plans
        self.program = linker.image.program

    @classmethod
    def reloadable(
        cls,
        program: Program,
        pins: Pins,
        link: Callable[[Program], Linker],
        before: "Build | None" = None,
    ) -> Self:
        """One whose scripts can be placed, and can be replaced while they run.

        It may have some of the scripts of the one `before`, whose pins these are.
        """
        known = set(before.program.scripts if before else ())
        new = list(filterfalse(known.__contains__, program.scripts))
        plans = placing.prepare(program, new, pins.layouts)
        layouts = {
            name: tuple(fold(each.spelling) for each in plan.script.layout or ())
            for name, plan in plans.items()
        }
        pins = Pins(
            {**pins.ids, **{id_key(each): each.id for each in new}},
            {**pins.layouts, **layouts},
            {**pins.kinds, **settled_kinds(program)},
        )
        for name, plan in before.plans.items() if before else ():
            if program.scope.find(name) is plan.script:
                plans[name] = plan
        return cls(link(program), pins, plans)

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
