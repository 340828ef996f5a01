"""Runs the compiler's stages."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from compat.base.text import fold
from hspeak.language.compiler import recursion
from hspeak.language.compiler.collector import uncollected
from hspeak.language.compiler.declarations import Declarations, EarlierIds
from hspeak.language.compiler.effects import analyse
from hspeak.language.compiler.recipes import Recipe
from hspeak.language.compiler.symbols import Constant, Operator, Scope, Script, Symbol
from hspeak.language.compiler.tree import NewScript
from hspeak.language.syntax.diagnostics import Diagnostic, Report, TooManyErrors
from hspeak.language.syntax.files import Files
from hspeak.language.syntax.source import Source
from hspeak.language.syntax.tokens import Token

#: The constant by which a source chooses its mode.
MODE_CONSTANT = "multitasking"
#: The script that marks a program as lowered. It is still there after any compiler or the editor.
DISPATCHER = "mt:dispatcher"


@dataclass(slots=True)
class Sources:
    """Files to be read one after another, and where to find what they include."""

    texts: Sequence[Source]
    files: Files
    #: For any of those, by name, whose includes are found elsewhere.
    other_files: Mapping[str, Files] = field(default_factory=dict)


@dataclass(slots=True)
class Library:
    sources: Sources
    #: The commands and constants that need no source to declare them.
    symbols: Sequence[Symbol]
    #: Whether it is known to have no mistakes, so that a script can be left until it is needed.
    sound: bool = False
    #: If not all of its scripts are numbered before the game's, how many are.
    ids_first: int | None = None


@dataclass(slots=True)
class Program:
    """It can be run only if `ok`."""

    scope: Scope = field(default_factory=lambda: Scope(None))
    scripts: list[Script] = field(default_factory=list)
    #: The `new script` blocks of each script that has any.
    blocks: dict[Script, list[NewScript]] = field(default_factory=dict)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    #: Every file that was read, in order.
    sources: list[Source] = field(default_factory=list)
    #: What `plotscr version` gave, padded to three characters. None stands for today's library.
    library_version: str | None = None
    #: Empty if it was not compiled from source.
    operators: dict[str, Operator] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return not any(diagnostic.is_error for diagnostic in self.diagnostics)

    @property
    def is_lowered(self) -> bool:
        """Whether it brings a scheduler of its own, and so needs none of ours."""
        return isinstance(self.scope.find(fold(DISPATCHER)), Script)

    def wants_multitasking(self, forced: bool | None = None) -> bool | None:
        """Its mode, given any `--legacy` or `--threads`. None leaves it to the game."""
        if self.is_lowered:
            return False
        constant = self.scope.find(MODE_CONSTANT)
        return bool(constant.value) if forced is None and isinstance(constant, Constant) else forced


@dataclass(slots=True)
class Settings:
    """What HSpeak's flags, or a host, can change."""

    folds: bool = True
    warns_of_unused: bool = False
    wide_text: bool = False
    earlier_ids: EarlierIds = field(default_factory=dict)


def compile_program(game: Sources, library: Library, settings: Settings | None = None) -> Program:
    # A run from the cache needs none of these.
    from hspeak.language.compiler.late_counters import check_late_counters
    from hspeak.language.compiler.pitfalls import check_handles
    from hspeak.language.compiler.unused import check_unused
    from hspeak.language.syntax.includes import LIBRARY_FILES

    program, report, settings = Program(), Report(), settings or Settings()
    with suppress(TooManyErrors), recursion.unlimited(), uncollected():
        declarations = Declarations(library.symbols, report)
        # The library comes first, so a game's own include of it has nothing left to do.
        provided = LIBRARY_FILES if library.sources.texts else ()
        layers = [
            declarations.read(_tokens(library.sources, (), report)),
            declarations.read(_tokens(game, provided, report)),
        ]
        program.scope, program.operators = layers[-1].scope, layers[-1].operators
        layers[-1].wide_text = settings.wide_text
        program.library_version = declarations.library_version
        own = [outline.script for outline in layers[0].outlines]
        surplus = own[library.ids_first :] if library.ids_first else []
        program.scripts = declarations.number_scripts(settings.earlier_ids, surplus)
        for layer in layers:
            for outline in layer.outlines:
                recipe = outline.script.recipe = Recipe(outline, layer, layers[0], settings.folds)
                if not (library.sound and layer is layers[0] and recipe.can_be_put_off()):
                    outline.script.built = recipe.build(report)
        program.blocks = analyse(program.scripts)
        for script, blocks in program.blocks.items():
            check_late_counters(script, blocks, report)
        for outline in layers[-1].outlines:
            check_handles(outline, program.blocks.get(outline.script, ()), report)
        if settings.warns_of_unused and not report.error_count:
            check_unused(layers[-1], program.blocks, report)
    program.sources = report.sources
    program.diagnostics = report.diagnostics()
    return program


def _tokens(sources: Sources, provided: Collection[str], report: Report) -> list[Token]:
    from hspeak.language.syntax.includes import Includer

    includer = Includer(sources.files, report, provided)
    tokens = []
    for text in sources.texts:
        includer.files = sources.other_files.get(text.name, sources.files)
        tokens += includer.tokens(text)
    return tokens
