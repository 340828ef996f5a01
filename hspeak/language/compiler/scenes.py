"""Builds the typed tree of `together`, `first of`, `skippable`, `finally` and `wait until`."""

from collections.abc import Callable, Iterator

from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import Op, Scope, Word
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.source import Span


class SceneBuilder:
    def __init__(
        self,
        report: Report,
        library: Scope,
        command: Callable[[str, Span, list[tree.Node]], tree.Node],
    ) -> None:
        self._report, self._library, self._command = report, library, command

    def branches(self, span: Span, word: Word, statements: tree.Block) -> tree.Node:
        for jump in ways_out(statements, 0):
            self._report.tell(
                "leaves-branch.script"
                if isinstance(jump, (tree.Return, tree.Exit))
                else "leaves-branch.loop",
                jump.span,
                keyword=word.value,
            )
        ending = self._command("#_waitforbranches", span, [tree.Text(span, word.value)])
        bodies = [(statement.span, [statement]) for statement in statements]
        if word is Word.SKIPPABLE:
            if not self._library.find("#_skip"):
                self._report.tell("no-keys", span)
                return tree.Invalid(span)
            begin, wait, skip = (
                self._command(name, span, [])
                for name in ("#_beginscene", "#_waitforskip", "#_skip")
            )
            bodies = [(span, [begin, *statements]), (span, [wait, skip])]
            ending = self._command("#_endscene", span, [ending])
        branches = [
            tree.Branch(place, body, False, word, number)
            for number, (place, body) in enumerate(bodies, 1)
        ]
        return tree.Branches(span, branches, ending)

    def finally_block(self, span: Span, body: tree.Block) -> tree.Node:
        for node in tree.walk(body):
            if isinstance(node, tree.Finally):
                self._report.tell("bad-finally.nested", node.span)
        return tree.Finally(span, body, False)

    def wait_until(self, span: Span, condition: tree.Node) -> tree.Node:
        wait = self._command("wait", span, [tree.Number(span, 1)])
        return tree.While(span, tree.Math(span, Op.NOT, [condition]), [wait])


def ways_out(block: tree.Block, depth: int) -> Iterator[tree.Node]:
    """The jumps that would leave `block`, or that many `do` blocks around it, and each `return`."""
    for node in block:
        match node:
            case tree.Return() | tree.Exit():
                yield node
            case (
                tree.Break(levels=tree.Number(value=levels))
                | tree.Continue(levels=tree.Number(value=levels))
            ) if levels > depth:
                yield node
            case tree.If():
                yield from ways_out(node.then + node.otherwise, depth)
            case tree.Do() | tree.While() | tree.For() | tree.ForEach():
                yield from ways_out(node.body, depth + 1)
            case tree.Switch():
                for case in node.cases:
                    yield from ways_out(case.body, depth + 1)
