"""Runs the compiler's stages."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from hspeak.compiler import recursion
from hspeak.compiler.declarations import Declarations
from hspeak.compiler.effects import analyse
from hspeak.compiler.late_counters import check_late_counters
from hspeak.compiler.resolve import Resolver
from hspeak.compiler.statements import BlockBuilder
from hspeak.compiler.symbols import Scope, Script, Symbol
from hspeak.compiler.tree import NewScript
from hspeak.syntax.diagnostics import Diagnostic, Report, TooManyErrors
from hspeak.syntax.files import Files
from hspeak.syntax.includes import Includer
from hspeak.syntax.source import Source


@dataclass(frozen=True)
class Sources:
    """Files to be read one after another, and where to find what they include."""

    texts: Sequence[Source]
    files: Files


@dataclass(frozen=True)
class Library:
    sources: Sources
    #: The commands and constants that need no source to declare them.
    symbols: Sequence[Symbol]


@dataclass
class Program:
    """It can be run only if `ok`."""

    scope: Scope = field(default_factory=lambda: Scope(None))
    scripts: list[Script] = field(default_factory=list)
    #: The `new script` blocks of each script that has any.
    blocks: dict[Script, list[NewScript]] = field(default_factory=dict)
    diagnostics: list[Diagnostic] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not any(diagnostic.is_error for diagnostic in self.diagnostics)


def compile_program(game: Sources, library: Library) -> Program:
    program, report = Program(), Report()
    with suppress(TooManyErrors), recursion.unlimited():
        declarations = Declarations(library.symbols, report)
        layers, complete = [], True
        for sources in (library.sources, game):
            includer = Includer(sources.files, report)
            tokens = [token for text in sources.texts for token in includer.tokens(text)]
            layers.append(declarations.read(tokens))
            complete &= includer.complete
        program.scope = layers[-1].scope
        program.scripts = declarations.number_scripts()
        for layer in layers:
            for outline in layer.outlines:
                forms = Resolver(outline, layer, report, complete).parse()
                outline.script.body = BlockBuilder(outline, layers[0].scope, report).build(forms)
        program.blocks = analyse(program.scripts)
        for script, blocks in program.blocks.items():
            check_late_counters(script, blocks, report)
    program.diagnostics = report.diagnostics()
    return program
