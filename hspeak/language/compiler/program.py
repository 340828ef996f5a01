"""Runs the compiler's stages."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from compat.base.kinds import RecordKind, ValueKind
from compat.base.text import fold
from hspeak.language.compiler import recursion
from hspeak.language.compiler.bodies import Bodies, BodyBuilder
from hspeak.language.compiler.declarations import Declarations, EarlierIds, Layer
from hspeak.language.compiler.garbage import collection_paused
from hspeak.language.compiler.kinds.finding import find_kinds
from hspeak.language.compiler.outlines import Outline
from hspeak.language.compiler.symbols import (
    Constant,
    Operator,
    Scope,
    ScriptSymbol,
    Symbol,
    kinds_in,
)
from hspeak.language.compiler.tree import NewScript
from hspeak.language.syntax.blocks import TopBlock
from hspeak.language.syntax.causes import blaming_includes
from hspeak.language.syntax.diagnostics import (
    Diagnostic,
    Report,
    TooManyErrors,
)
from hspeak.language.syntax.files import Files, LocalFiles
from hspeak.language.syntax.includes import LIBRARY_FILES, Includer, Part
from hspeak.language.syntax.source import Source
from hspeak.language.syntax.surface import SurfaceFile

#: The constant by which a source chooses its mode.
MODE_CONSTANT = "multitasking"
#: The script that marks a program as lowered. It is still there after any compiler or the editor.
DISPATCHER = "mt:dispatcher"


@dataclass(eq=False, repr=False)
class Sources:
    """Files to be read one after another, and where to find what they include."""

    texts: Sequence[Source]
    files: Files
    #: For any of those, by name, whose includes are found elsewhere.
    other_files: Mapping[str, Files] = field(default_factory=dict)


@dataclass(eq=False, repr=False)
class Library:
    """The names and scripts that every game can use."""

    sources: Sources
    #: The commands and constants that need no source to declare them.
    symbols: Sequence[Symbol]
    #: Whether it is known to have no mistakes, so that a script can be left until it is needed.
    sound: bool = False
    #: If not all of its scripts are numbered before the game's, how many are.
    ids_first: int | None = None
    #: Its sources, compiled once and for all. Only one that has no scripts can share that.
    compiled: "Program | None" = None


@dataclass(eq=False, repr=False)
class Program:
    """It can be run only if `ok`."""

    scope: Scope = field(default_factory=lambda: Scope(None))
    scripts: list[ScriptSymbol] = field(default_factory=list)
    #: The `new script` blocks, branches and `finally` blocks of each script that has any.
    blocks: dict[ScriptSymbol, list[NewScript]] = field(default_factory=dict)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    #: Every file that was read, in order.
    sources: list[Source] = field(default_factory=list)
    #: What `plotscr version` gave, padded to three characters. None stands for today's library.
    library_version: str | None = None
    #: Empty if it was not compiled from source.
    operators: dict[str, Operator] = field(default_factory=dict)
    records: list[RecordKind] = field(default_factory=list)
    #: Whether it has any but numbers, besides the literals that it gives straight to a host.
    uses_values: bool = False
    has_wide_text: bool = False
    #: By the name of each of the game's `Sources.texts`, if the settings ask for them.
    parts: dict[str, Part] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return not any(diagnostic.is_error for diagnostic in self.diagnostics)

    @property
    def is_lowered(self) -> bool:
        """Whether it brings a scheduler of its own, and so needs none of ours."""
        return isinstance(self.scope.find(fold(DISPATCHER)), ScriptSymbol)

    def wants_multitasking(self, forced: bool | None = None) -> bool | None:
        """Its mode, given any `--legacy` or `--threads`. None leaves it to the game."""
        if self.is_lowered:
            return False
        constant = self.scope.find(MODE_CONSTANT)
        return bool(constant.value) if forced is None and isinstance(constant, Constant) else forced


@dataclass(eq=False, repr=False)
class Settings:
    """What HSpeak's flags, or a host, can change."""

    folds: bool = True
    warns_of_unused: bool = False
    wide_text: bool = False
    earlier_ids: EarlierIds = field(default_factory=dict)
    #: The kinds that an earlier load has fixed, by folded names such as `gold` and `enemy.hp`.
    #: With None, no kinds are worked out, and only scripts that have just numbers are of any use.
    settled: Mapping[str, ValueKind] | None = field(default_factory=dict)
    #: Whether the program is to have `parts`, so that some can be compiled again without the rest.
    in_parts: bool = False


def compile_program(game: Sources, library: Library, settings: Settings | None = None) -> Program:
    return Compiler(library, settings, keeps_trees=False).compile(game)


class Compiler:
    """Compiles one game again and again, each time doing only what the edits call for.

    Only the sections whose text has changed are lexed. A script is parsed and checked again only if
    its text has changed, or what one of its names stands for; otherwise its body is built when it
    is first asked for. Each program replaces the last, whose spans move with the text.
    """

    def __init__(
        self, library: Library, settings: Settings | None = None, *, keeps_trees: bool = True
    ) -> None:
        """Unless it `keeps_trees`, it saves memory by forgetting each script's surface tree."""
        # A run from the cache does not need the lexer or the parser.
        from hspeak.language.syntax.reading import Reader

        #: Between compiles, it can be replaced by one that has other constants. So can the
        #: settings, but for `folds`.
        self.library = library
        #: The latest program's scripts and subscripts, less the library's, with their names.
        self.outlines: list[Outline] = []
        self.settings = settings or Settings()
        self._reader = Reader()
        self._bodies = Bodies(library.sound, self.settings.folds, keeps_trees)
        #: Whether the latest program calls one of `kept`'s scripts with kinds that it lacks.
        self.wants_variants = False

    def compile(self, game: Sources, kept: Program | None = None) -> Program:
        """Given `kept`, it is taken as it is in place of the library, and the game is added."""
        kept = kept or self.library.compiled
        program, report, self.outlines = Program(), Report(), []
        with suppress(TooManyErrors), recursion.unlimited(), collection_paused():
            self._reader.begin(report)
            declarations = Declarations(self.library.symbols, report)
            library_names, game_names = self._declare(game, kept, declarations, program, report)
            self.outlines, settled = game_names.outlines, self.settings.settled
            program.blocks, kinds = self._bodies.compile(library_names, game_names, settled, report)
            program.uses_values, program.records = kinds.uses_values, kinds.records
            self.wants_variants = kinds.wants_variants
            if kinds.variants:
                program.scripts = declarations.number_variants(
                    kinds.variants, self.settings.earlier_ids
                )
            self._check(game_names, program, report)
        program.sources = report.sources
        program.diagnostics = blaming_includes(report.diagnostics())
        if program.parts and program.ok:
            part_of = {it: part for part in program.parts.values() for it in part.sources.values()}
            for block in self.blocks():
                if part := part_of.get(block.tokens[0].source):
                    part.names.update(self._bodies.names_in(block))
        return joined(kept, program) if kept else program

    @property
    def checked_afresh(self) -> int:
        """How many scripts the latest compile could not take from the one before."""
        return self._bodies.checked_afresh

    def __getstate__(self) -> dict[str, object]:
        """After a sound compile. Whoever loads it must give it its library and its settings."""
        return {"_reader": self._reader, "_bodies": self._bodies}

    def surface(self, source: Source) -> SurfaceFile:
        """The surface tree of one of the latest program's `sources`."""
        return self._reader.surface(source)

    def blocks(self) -> list[TopBlock]:
        """The top-level blocks of all those sources, in the order that they were read."""
        return self._reader.blocks

    def _declare(
        self,
        game: Sources,
        kept: Program | None,
        declarations: Declarations,
        program: Program,
        report: Report,
    ) -> list[Layer]:
        library, reader = self.library, self._reader

        def layer(sources: Sources, provided: Sequence[str], names: Scope | None) -> Layer:
            includer = Includer(reader.read, report, provided, kept.parts.values() if kept else ())
            for text in sources.texts:
                part = includer.follow(text, sources.other_files.get(text.name, sources.files))
                if sources is game and self.settings.in_parts:
                    program.parts[text.name] = part
            words = declarations.begin(reader.role_lists())
            if kept and names:
                declarations.take_in(names.names, kept.operators)
            wide_text = sources is game and self.settings.wide_text
            return declarations.read(reader.cut(words, declarations.knows), wide_text)

        for source in kept.sources if kept else ():
            report.opened(source)
        unread = replace(library.sources, texts=()) if kept else library.sources
        # The library comes first, so a game's own include of it has nothing left to do.
        provided = LIBRARY_FILES if library.sources.texts else ()
        layers = [layer(unread, (), kept.scope.outer if kept else None)]
        layers.append(layer(game, provided, kept.scope if kept else None))
        if kept and kept.uses_values:
            names = kept.scope.names.items()
            layers[1].with_kinds = {name for name, it in names if getattr(it, "has_kinds", False)}
        program.scope, program.operators = layers[-1].scope, layers[-1].operators
        program.library_version = declarations.library_version
        program.has_wide_text = self.settings.wide_text
        own = [outline.script for outline in layers[0].outlines]
        surplus = own[library.ids_first :] if library.ids_first else []
        program.scripts = declarations.number_scripts(self.settings.earlier_ids, surplus)
        return layers

    def _check(self, game: Layer, program: Program, report: Report) -> None:
        from hspeak.language.compiler.checks import (
            check_finally_blocks,
            check_first_of,
            check_handles,
            check_late_counters,
            check_unused,
        )

        for script, blocks in program.blocks.items():
            check_late_counters(script, blocks, report)
            check_finally_blocks(blocks, report)
            check_first_of(blocks, report)
        for outline in game.outlines:
            check_handles(outline, program.blocks.get(outline.script, ()), report)
        if self.settings.warns_of_unused and not report.error_count:
            check_unused(game, program.blocks, report)


def joined(kept: Program, added: Program) -> Program:
    """`added` already has the names and the sources of both."""
    return replace(
        added,
        scripts=kept.scripts + added.scripts,
        blocks=kept.blocks | added.blocks,
        diagnostics=kept.diagnostics + added.diagnostics,
        library_version=kept.library_version,
        records=added.records or kept.records,
        uses_values=kept.uses_values or added.uses_values,
        parts=kept.parts | added.parts,
    )


def compile_alone(
    source: Source,
    symbols: Sequence[Symbol],
    operators: Mapping[str, Operator],
    wide_text: bool = False,
) -> Program:
    """Compile some scripts against the names of a program, without changing anything of that."""
    from hspeak.language.syntax.reading import Reader

    program, report, reader = Program(), Report(), Reader()
    with suppress(TooManyErrors), recursion.unlimited():
        reader.begin(report)
        Includer(reader.read, report, ()).follow(source, LocalFiles(Path(source.name)))
        declarations = Declarations(symbols, report)
        layer = declarations.read(reader.cut(declarations.begin(()), declarations.knows), wide_text)
        layer.operators |= operators
        program.scripts = [outline.script for outline in layer.outlines]
        outlines = [each for each in layer.outlines if not each.script.parent]
        builders = [BodyBuilder(each, layer, layer.scope, folds=True) for each in outlines]
        # Any of the names may stand for a value.
        written = [it.written(it.build(report))._replace(has_values=True) for it in builders]
        find_kinds(written, layer, kinds_in(symbols), report, folds=True)
    program.diagnostics = report.diagnostics()
    return program
