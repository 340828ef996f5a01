"""Compiles what is typed at the debugger, as a subscript of the script that has stopped."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program, compile_alone, compile_program
from hspeak.language.compiler.symbols import Constant, Local, ScriptSymbol, Symbol
from hspeak.language.library import standard_library
from hspeak.language.syntax.source import Source
from hspeak.tools.debugging.refusal import Refusal


class Expression(NamedTuple):
    text: str
    #: Its body is one `return`.
    script: ScriptSymbol

    def _nodes(self) -> Iterator[tree.Node]:
        return tree.walk(self.script.body)

    @property
    def only_reads(self) -> bool:
        """Whether it is sure to change nothing. Most commands that only read cannot be told."""
        nodes = (node for node in self._nodes() if not isinstance(node, tree.Return | tree.Apply))
        return all(map(_only_reads, nodes)) and not self.assigns

    @property
    def assigns(self) -> bool:
        return any(
            isinstance(node, tree.Assign) or tree.changes_a_value(node) for node in self._nodes()
        )

    @property
    def starts_scripts(self) -> bool:
        return any(isinstance(node, tree.NewScript) for node in self._nodes())

    @property
    def can_stop(self) -> bool:
        return any(isinstance(node, tree.Call) and node.target.effect for node in self._nodes())

    @property
    def needs_its_call(self) -> bool:
        """Whether it reaches the variables of the script that it was compiled for."""
        return any(
            isinstance(tree.variable_of(node), Local)
            or (isinstance(node, tree.Call) and getattr(node.target, "parent", None))
            for node in self._nodes()
        )


class Vocabulary:
    """Every name that the program's author could use."""

    def __init__(self, program: Program, game_constants: Mapping[str, int]) -> None:
        self._program = program
        self._operators = program.operators
        self._symbols: list[Symbol] = [Constant(*each) for each in game_constants.items()]
        if not program.operators:
            # A .hs keeps no operators, and few names.
            library = standard_library()
            standard = compile_program(replace(library.sources, texts=[]), library)
            self._operators = standard.operators
            symbols = (symbol for _, symbol in standard.scope.items())
            self._symbols += [each for each in symbols if not isinstance(each, ScriptSymbol)]
        self._symbols += [symbol for _, symbol in program.scope.items()]

    def compile(self, text: str, within: ScriptSymbol | None) -> Expression:
        text = " ".join(text.splitlines()).strip()
        if not text:
            raise Refusal("an expression is needed, such as `hero x + 1`")
        source = Source("expression", f"script, _expression, begin\nreturn({text}\n)\nend\n")
        symbols = [*self._symbols, *self._names_in(within)]
        program = compile_alone(source, symbols, self._operators, self._program.has_wide_text)
        for mistake in program.diagnostics:
            if mistake.is_error:
                raise Refusal(_explain(mistake.code, mistake.message, mistake.hint))
        scripts = program.scripts
        if [type(node) for script in scripts for node in script.body] != [tree.Return]:
            raise Refusal("its brackets do not match")
        scripts[0].parent = within
        return Expression(text, scripts[0])

    def _names_in(self, script: ScriptSymbol | None) -> Iterator[Symbol]:
        for owner in script.lineage if script else ():
            yield from owner.locals
            yield from (
                it for it in self._program.scripts if it.parent is owner and not it.original
            )


def _only_reads(node: tree.Node) -> bool:
    """Whatever is inside it is asked separately."""
    return not node.acts if isinstance(node, tree.Math) else tree.is_pure(node)


def _explain(code: str, message: str, hint: str | None) -> str:
    """The compiler's words, unless they are about the script that the expression was put in."""
    if "bracket" in code or "`begin`" in message or "`end`" in message:
        return "its brackets do not match"
    if "`return`" in message:
        return "that is not one expression; to subtract, write `a -- b`"
    return f"{message}: {hint}" if hint and not hint.startswith("declare") else message
