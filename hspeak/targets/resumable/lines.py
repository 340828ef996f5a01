"""Chooses where a program announces its lines, for the debugger and for coverage."""

from collections.abc import Iterator
from typing import NamedTuple

from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Command, Effect, ScriptSymbol
from hspeak.language.syntax.source import Span

#: Takes the number of a `Line`. Its id is one that no source can give a command.
LINE_EVENT = Command("line event", -100_000, [0], effect=Effect.STOPS)


class Line(NamedTuple):
    script: ScriptSymbol
    span: Span
    #: Whether a call to the script begins here.
    begins_script: bool
    #: Whether it is a branch, although its script announces it, just before starting it.
    is_branch: bool = False


class Lines:
    """The first statement of each of the author's lines, and each loop as it goes round again."""

    def __init__(self, program: Program) -> None:
        self.all: list[Line] = []
        self._numbers: dict[tuple[tree.Node | ScriptSymbol, bool], int] = {}
        #: For each branch, the line that was announced before it.
        self._before: dict[tree.NewScript, Span | None] = {}
        self._sources = set(program.sources)
        for script in program.scripts:
            if script.span is None or script.span.source.library:
                continue
            # A placed script's own statements are run as a subscript too.
            if script.parent and script.body is script.parent.body:
                continue
            if not script.body:
                self._add(script, script, script.span)
            self._add_block(script, script.body, None)
            for block in program.blocks.get(script, ()):
                if isinstance(block, tree.Finally):
                    self._add_block(script, block.body, None)
                elif not block.prepared_call:
                    self._add_block(script, block.body, self._before.get(block, block.span))

    def number(self, node: tree.Node | ScriptSymbol, again: bool) -> int | None:
        return self._numbers.get((node, again))

    def _add_block(self, script: ScriptSymbol, block: tree.Block, previous: Span | None) -> None:
        statements = set(block)
        # A `finally` runs apart, so even one on a single line is announced again then.
        apart: set[tree.Node] = set()
        for node in tree.walk(block):
            if node in apart:
                continue
            if node in statements:
                statements.update(_statements_in(node))
                previous = self._add_if_new_line(script, node, previous)
            if isinstance(node, (tree.While, tree.For, tree.ForEach)):
                self._add(script, node, node.span, again=True)
            elif isinstance(node, tree.Finally):
                apart.update(tree.walk(node.body))
            elif isinstance(node, tree.NewScript) and node.prepared_call:
                is_branch = isinstance(node, tree.Branch)
                previous = self._add_if_new_line(script, node.prepared_call, previous, is_branch)
            elif isinstance(node, tree.Branch):
                self._before[node], previous = previous, node.span

    def _add_if_new_line(
        self, script: ScriptSymbol, node: tree.Node, previous: Span | None, is_branch: bool = False
    ) -> Span:
        span = node.span
        # A script that was compiled without its source has every statement on one line.
        if str(span) != str(previous) or span.source not in self._sources:
            self._add(script, node, span, is_branch=is_branch)
        return span

    def _add(
        self,
        script: ScriptSymbol,
        at: tree.Node | ScriptSymbol,
        span: Span,
        again: bool = False,
        is_branch: bool = False,
    ) -> None:
        self._numbers[at, again] = len(self.all)
        is_first = not self.all or self.all[-1].script is not script
        self.all.append(Line(script, span, is_first, is_branch))


def _statements_in(node: tree.Node) -> Iterator[tree.Node]:
    match node:
        case tree.If():
            yield from node.then + node.otherwise
        case tree.Do() | tree.While() | tree.For() | tree.ForEach():
            yield from node.body
        case tree.Switch():
            for case in node.cases:
                yield from case.body
