"""Writes `finally` out as plain HamsterSpeak, for legacy mode, in which no script is ever killed.

A script's statements go in one `do`, which every way out of the script leaves instead. Each block
follows that, under a variable that was set where it stood.
"""

from collections.abc import Container
from dataclasses import replace

from hspeak.language.compiler import recursion, tree
from hspeak.language.compiler.symbols import Command, Local, Op, ScriptSymbol
from hspeak.language.syntax.source import Span

SCRIPT_ERROR = Command("script error", 566, [-1])


def without_finally(
    scripts: list[ScriptSymbol], with_blocks: Container[ScriptSymbol]
) -> list[ScriptSymbol]:
    """Those that have a block, or lie inside one that does, are replaced by copies."""
    copies: dict[ScriptSymbol | None, ScriptSymbol] = {}
    for script in sorted(scripts, key=lambda each: len(each.lineage)):
        if script.parent in copies or script in with_blocks:
            parent = copies.get(script.parent, script.parent)
            copies[script] = replace(script, parent=parent, locals=[*script.locals])
            write_out(copies[script])
    return [copies.get(script, script) for script in scripts]


def write_out(script: ScriptSymbol) -> None:
    """Changes its body and adds to its variables, if it has any block."""
    if blocks := [node for node in tree.walk(script.body) if isinstance(node, tree.Finally)]:
        with recursion.unlimited():
            script.body = _Rewriter(script, blocks).body()


class _Rewriter:
    def __init__(self, script: ScriptSymbol, blocks: list[tree.Finally]) -> None:
        self._script = script
        self._armed = {it: self._variable(f"finally {at}") for at, it in enumerate(blocks, 1)}
        self._levels: Local | None = None
        self._in_finally = False

    def body(self) -> tree.Block:
        assert self._script.span
        body: tree.Block = [tree.Do(self._script.span, self._block(self._script.body, 0))]
        self._in_finally = True
        for block, is_armed in reversed(self._armed.items()):
            run: tree.Block = [tree.Do(block.span, self._block(block.body, 0))]
            body.append(tree.If(block.span, tree.Read(block.span, is_armed), run, []))
        return body

    def _variable(self, name: str) -> Local:
        depth = "'" * (len(self._script.lineage) - 1)
        self._script.locals.append(variable := Local(f"mt:{name}{depth}", self._script))
        return variable

    def _block(self, block: tree.Block, depth: int) -> tree.Block:
        """`depth` counts the author's own `do` blocks around it."""
        return [each for node in block for each in self._statement(node, depth)]

    def _statement(self, node: tree.Node, depth: int) -> tree.Block:
        span = node.span
        match node:
            case tree.Finally():
                return [tree.Assign(span, Op.SET_VARIABLE, self._armed[node], tree.Number(span, 1))]
            case tree.If():
                then, otherwise = (self._block(it, depth) for it in (node.then, node.otherwise))
                return [replace(node, then=then, otherwise=otherwise)]
            case tree.Do() | tree.While() | tree.For():
                return [replace(node, body=self._block(node.body, depth + 1))]
            case tree.Switch():
                cases = [replace(it, body=self._block(it.body, depth + 1)) for it in node.cases]
                return [replace(node, cases=cases)]
            case tree.Return():
                return self._result(span, node.value)
            case tree.Exit():
                return [*self._result(span, node.value), _leave(span, depth)]
            case tree.Break() | tree.Continue():
                return self._jump(node, depth)
        return [node]

    def _result(self, span: Span, value: tree.Node | None) -> tree.Block:
        """A block has no say in its script's result."""
        if value is None or (self._in_finally and tree.is_pure(value)):
            return []
        return [value if self._in_finally else tree.Return(span, value)]

    def _jump(self, node: tree.Break | tree.Continue, depth: int) -> tree.Block:
        span = node.span
        too_far: tree.Block = [_leave(span, depth)]
        if isinstance(node, tree.Continue):
            too_far.insert(0, tree.Call(span, SCRIPT_ERROR, [tree.Number(span, -1)]))
        if isinstance(node.levels, tree.Number):
            return too_far if node.levels.value > depth else [node]
        levels = self._levels = self._levels or self._variable("levels")
        counted = tree.Assign(span, Op.SET_VARIABLE, levels, node.levels)
        is_too_far = tree.Math(span, Op.GREATER_THAN, [counted, tree.Number(span, depth)])
        return [tree.If(span, is_too_far, too_far, [replace(node, levels=tree.Read(span, levels))])]


def _leave(span: Span, depth: int) -> tree.Node:
    return tree.Break(span, tree.Number(span, depth + 1))
