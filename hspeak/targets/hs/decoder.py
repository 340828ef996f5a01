"""Turns one compiled script's nodes back into a tree."""

from collections.abc import Sequence
from typing import Protocol

from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import (
    ASSIGNMENTS,
    UNARY,
    Callee,
    Command,
    Global,
    Local,
    Op,
    ScriptSymbol,
    Variable,
)
from hspeak.language.syntax.brackets import MAX_NESTING
from hspeak.language.syntax.source import Span
from hspeak.targets.hs.layout import (
    POSITION_SCALE,
    SLOTS_PER_LEVEL,
    VIRTUAL,
    Damage,
    Flow,
    NodeKind,
)
from hspeak.targets.hs.script_lump import ScriptLump

_RUN_SCRIPT_BY_ID = 176
# Which arguments of a command are offsets into the table of strings.
_TEXT_ARGUMENTS = {251: [1], 252: [1], 659: [3], 466: range(0, 99, 2), 736: range(0, 99, 2)}
_BLOCKS = (Flow.DO, Flow.THEN, Flow.ELSE)
# The script's own `do`, and an `assert` at the deepest level, have no bracket of their own.
_DEEPEST_BLOCK = MAX_NESTING + 2


class Context(Protocol):
    """What the scripts of one file share."""

    scripts: dict[int, ScriptSymbol]

    def command(self, id: int) -> Command: ...

    def global_variable(self, id: int, place: Span | None) -> Global: ...

    def span(self, character: int, length: int) -> Span | None: ...


class Decoder:
    """Run it under `recursion.unlimited`, on a lump that has been measured."""

    def __init__(self, script: ScriptSymbol, lump: ScriptLump, context: Context) -> None:
        self._script = script
        self._lineage = script.lineage
        self._lump = lump
        self._words = lump.words
        self._context = context
        self._depth = 0

    def decode(self) -> tree.Block:
        assert self._script.span
        return self._block(0, self._script.span)

    def _block(self, address: int, outer: Span) -> tree.Block:
        if not self._is_flow(address, _BLOCKS):
            raise Damage(f"the node at word {address} should be a block")
        children = self._lump.children(address)
        # A chain of `elseif` can be of any length.
        is_link = self._words[address + 1] == Flow.ELSE and len(children) == 1
        nests = not (is_link and self._is_flow(children[0], (Flow.IF,)))
        self._depth += nests
        if self._depth > _DEEPEST_BLOCK:
            raise Damage(f"its blocks are nested more than {MAX_NESTING} deep")
        block = [self._statement(child, outer) for child in children]
        self._depth -= nests
        return block

    def _statement(self, address: int, outer: Span) -> tree.Node:
        if self._words[address] != NodeKind.FLOW:
            return self._value(address, outer)
        span = self._place(address) or outer
        match self._words[address + 1], list(self._lump.children(address)):
            case Flow.DO, _:
                return tree.Do(span, self._block(address, span))
            case Flow.IF, [condition, then, otherwise]:
                test = self._value(condition, span)
                return tree.If(span, test, self._block(then, span), self._block(otherwise, span))
            case Flow.WHILE, [condition, body]:
                return tree.While(span, self._value(condition, span), self._block(body, span))
            case Flow.FOR, [counter, *bounds, body] if len(bounds) == 3:
                first, last, step = self._values(bounds, span)
                variable = self._reference(counter)
                return tree.For(span, variable, first, last, step, self._block(body, span))
            case Flow.SWITCH, [subject, *items]:
                return tree.Switch(span, self._value(subject, span), self._cases(items, span))
            case (Flow.BREAK | Flow.CONTINUE) as flow, [] | [_] as given:
                levels = self._value(given[0], span) if given else tree.Number(span, 1)
                return (tree.Break if flow == Flow.BREAK else tree.Continue)(span, levels)
            case Flow.RETURN, [value]:
                return tree.Return(span, self._value(value, span))
            case Flow.EXIT_RETURNING, [value]:
                return tree.Exit(span, self._value(value, span))
            case Flow.EXIT_SCRIPT, []:
                return tree.Exit(span, None)
        raise Damage(f"the flow control at word {address} has no known shape")

    def _cases(self, items: list[int], span: Span) -> list[tree.Case]:
        cases: list[tree.Case] = []
        labels: list[tree.Node] = []
        for item in items:
            if self._is_flow(item, (Flow.DO,)):
                cases.append(tree.Case(self._place(item) or span, labels, self._block(item, span)))
                labels = []
            else:
                labels.append(self._value(item, span))
        return [*cases, tree.Case(span, labels, [])] if labels or not cases else cases

    def _values(self, addresses: Sequence[int], outer: Span) -> list[tree.Node]:
        return [self._value(address, outer) for address in addresses]

    def _value(self, address: int, outer: Span) -> tree.Node:
        kind, id = self._words[address], self._words[address + 1]
        if kind == NodeKind.NUMBER:
            return tree.Number(outer, id)
        place = self._place(address)
        span = place or outer
        if kind == NodeKind.GLOBAL:
            return tree.Read(span, self._context.global_variable(id, place))
        if kind in (NodeKind.LOCAL, NodeKind.NONLOCAL):
            return tree.Read(span, self._local(id))
        children = self._lump.children(address)
        if kind == NodeKind.MATH:
            return self._math(id, children, span)
        if kind == NodeKind.COMMAND:
            return self._command(id, self._values(children, span), span)
        if kind == NodeKind.SCRIPT:
            return self._script_call(id, self._values(children, span), span)
        raise Damage(f"the flow control at word {address} is used as a value")

    def _math(self, id: int, children: Sequence[int], span: Span) -> tree.Node:
        if not 0 <= id <= max(Op) or len(children) != (1 if id in UNARY else 2):
            raise Damage(f"there is no math function {id} with {len(children)} operands")
        if id in ASSIGNMENTS:
            variable = self._reference(children[0])
            return tree.Assign(span, Op(id), variable, self._value(children[1], span))
        return tree.Math(span, Op(id), self._values(children, span))

    def _command(self, id: int, arguments: list[tree.Node], span: Span) -> tree.Node:
        for index in _TEXT_ARGUMENTS.get(id, ()):
            if index < len(arguments) and isinstance(offset := arguments[index], tree.Number):
                arguments[index] = tree.Text(span, self._lump.string(offset.value))
        return _call(self._context.command(id), arguments, span)

    def _script_call(self, id: int, arguments: list[tree.Node], span: Span) -> tree.Node:
        script = self._context.scripts.get(id)
        if script is None:
            # As in the engine, a missing script is an error only once it is called.
            return self._command(_RUN_SCRIPT_BY_ID, [tree.Number(span, id), *arguments], span)
        if script.parent and script.parent not in self._lineage:
            raise Damage(f"it calls {script.spelling}, which is another script's subscript")
        return _call(script, arguments, span)

    def _reference(self, address: int) -> Variable:
        kind, number = self._words[address], self._words[address + 1]
        if kind != NodeKind.NUMBER:
            raise Damage(f"the node at word {address} should name a variable")
        return (
            self._local(-1 - number) if number < 0 else self._context.global_variable(number, None)
        )

    def _local(self, number: int) -> Local:
        level, slot = divmod(number, SLOTS_PER_LEVEL)
        if not 0 <= level < len(self._lineage):
            raise Damage(f"it has no variable {number}")
        owner = self._lineage[-1 - level]
        # Some old compilers miscounted the variables, and the engine never minded.
        while len(owner.locals) <= slot:
            owner.locals.append(Local(f"local {len(owner.locals)}", owner))
        return owner.locals[slot]

    def _is_flow(self, address: int, flows: tuple[Flow, ...]) -> bool:
        return self._words[address] == NodeKind.FLOW and self._words[address + 1] in flows

    def _place(self, address: int) -> Span | None:
        position = self._lump.position(address)
        if position is None:
            return None
        distance, length = divmod(position, POSITION_SCALE)
        return self._context.span(self._lump.header.position + distance, length % VIRTUAL)


def _call(target: Callee, arguments: list[tree.Node], span: Span) -> tree.Node:
    """Commands have gained arguments over the years, so a game may pass too few or too many."""
    if target.defaults is None:
        return tree.Call(span, target, arguments)
    count = len(target.defaults)
    omitted = [tree.Number(span, default or 0) for default in target.defaults[len(arguments) :]]
    node: tree.Node = tree.Call(span, target, [*arguments[:count], *omitted])
    for surplus in reversed(arguments[count:]):
        if not tree.is_pure(surplus):
            ignored = tree.Math(span, Op.AND, [surplus, tree.Number(span, 0)])
            node = tree.Math(span, Op.OR, [ignored, node])
    return node
