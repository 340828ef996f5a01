"""Writes the scripts that stand in for commands which are given values. They use values too."""

from collections.abc import Sequence

from compat.base.kinds import NUMBER, TEXT, ListKind, RecordKind
from compat.core.state import GLOBALS, STRINGS
from hspeak.language.compiler import tree
from hspeak.language.compiler.primitives import Primitive
from hspeak.language.compiler.symbols import Command, Local, Op, ScriptSymbol
from hspeak.language.compiler.tree import Node, kind_of
from hspeak.targets.values import strings
from hspeak.targets.values.context import Context, add_variable
from hspeak.targets.values.layout import WRITE_GLOBAL
from hspeak.targets.values.nodes import Nodes, Operand

_IMPORT_GLOBALS, _EXPORT_GLOBALS, _ASSERT_EQUAL = 172, 173, 659


class Helpers:
    def __init__(self, context: Context) -> None:
        self._context = context
        #: The imports and exports that are known to leave the heap alone.
        self._safe: set[tree.Call] = set()

    def stand_in(self, call: tree.Call) -> tree.Call:
        """A call that does the same with only numbers and scripts of our own; or `call` itself."""
        id = call.target.id if isinstance(call.target, Command) else None
        if strings.lent_texts(call):
            return self._lending(call)
        if strings.lists_values(call):
            return self._listing(call)
        if strings.compared_values(call):
            return self._assert_equal(call) if id == _ASSERT_EQUAL else self._assertion(call)
        if id in (_IMPORT_GLOBALS, _EXPORT_GLOBALS) and self._may_reach_heap(call):
            return self._around_heap(call)
        if id == WRITE_GLOBAL and not isinstance(call.arguments[0], tree.Number):
            return self._context.at(call.span).call("write own global", *call.arguments)
        return call

    def _lending(self, call: tree.Call) -> tree.Call:
        """Each text is put in a string whose number is none of the other arguments."""
        nodes, reader = self._context.at(call.span), strings.reader_of(call)
        kinds = [kind_of(each) for each in call.arguments]

        def write(script: ScriptSymbol) -> tree.Block:
            given: list[Operand] = [*script.parameters]
            numbers = [each for each in script.parameters if each.kind is NUMBER]
            lend: tree.Block = []
            take_back: tree.Block = []
            first: Operand = STRINGS - 1
            for at in strings.lent_texts(call):
                string, taken = add_variable(script, "string"), nodes.of(0)
                for each in numbers:
                    taken = nodes.math(Op.LOG_OR, taken, nodes.math(Op.EQUAL, string, each))
                lend += [
                    nodes.assign(string, first),
                    tree.While(call.span, taken, [nodes.assign(string, 1, Op.DECREMENT)]),
                    nodes.call("append text", nodes.call("borrow string", string), given[at]),
                ]
                take_back.insert(0, nodes.call("give string back", string))
                given[at], first = string, nodes.math(Op.SUBTRACT, string, 1)
            return [*lend, tree.Return(call.span, nodes.call(reader, *given)), *take_back]

        helper = self._context.helper((reader, *kinds), reader.spelling, call.span, kinds, write)
        return nodes.call(helper, *call.arguments)

    # Showing values

    def _listing(self, call: tree.Call) -> tree.Call:
        nodes, values = self._context.at(call.span), call.arguments[1::2]
        sign, shower = strings.LISTINGS[call.target.id]
        script = self._context.new_script("show", call.span, [*map(kind_of, values)])
        pieces: list[Operand] = []
        for label, value in zip(call.arguments[::2], script.parameters, strict=True):
            assert isinstance(label, tree.Text)
            pieces += [f"{', ' * bool(pieces)}{label.value}{sign}", value]
        script.body = [
            nodes.call("borrow string"),
            *self._adding(nodes, pieces),
            nodes.call(shower, nodes.constant("borrowed string")),
            nodes.call("give string back"),
        ]
        return nodes.call(script, *values)

    def _adding(self, nodes: Nodes, pieces: Sequence[Operand]) -> tree.Block:
        """To the borrowed string: literals as they are, and the rest as `trace value` shows it."""
        string, steps = nodes.constant("borrowed string"), []
        for piece in map(nodes.of, pieces):
            if isinstance(piece, tree.Text):
                steps.append(nodes.call("append string from table", string, piece))
            elif (kind := kind_of(piece)) is NUMBER:
                steps.append(nodes.call("append number", string, piece, 0, 0))
            elif kind is TEXT:
                steps.append(nodes.call("append quoted", piece))
            else:
                helper = self._context.helper(kind, "show", nodes.span, [kind], self._showing)
                steps.append(nodes.call(helper, piece))
        return [*steps]

    def _showing(self, script: ScriptSymbol) -> tree.Block:
        assert script.span
        span, nodes, value = script.span, self._context.at(script.span), script.locals[0]
        if isinstance(kind := value.kind, ListKind):
            item, count = add_variable(script, "item", kind.item), add_variable(script, "count")
            is_later = nodes.math(Op.GREATER_THAN, nodes.assign(count, 1, Op.INCREMENT), 1)
            each = [
                nodes.when(is_later, *self._adding(nodes, [", "])),
                *self._adding(nodes, [item]),
            ]
            loop = tree.ForEach(span, item, nodes.of(value), each)
            return [*self._adding(nodes, ["["]), loop, *self._adding(nodes, ["]"])]
        assert isinstance(kind, RecordKind)
        pieces: list[Operand] = [f"{kind.spelling}("]
        for at, (name, field) in enumerate(kind.fields.items()):
            held = tree.Apply(span, Primitive.FIELD, [nodes.of(value)], field.kind, name)
            pieces += [f"{', ' * bool(at)}{field.spelling} = ", held]
        sides = self._adding(nodes, [*pieces, ")"]), self._adding(nodes, ["none"])
        return [tree.If(span, nodes.of(value), *sides)]

    # Assertions

    def _assertion(self, call: tree.Call) -> tree.Call:
        text, *sides, op = call.arguments
        holds: Node = tree.Apply(call.span, Primitive.EQUAL, sides)
        if isinstance(op, tree.Number) and op.value == Op.NOT_EQUAL:
            holds = tree.Math(call.span, Op.NOT, [holds])
        return tree.Call(call.span, call.target, [text, holds])

    def _assert_equal(self, call: tree.Call) -> tree.Call:
        span, nodes, (*sides, string, text) = call.span, self._context.at(call.span), call.arguments
        assert isinstance(text, tree.Text)
        script = self._context.new_script("assert", span, [*map(kind_of, sides)])
        left, right = script.parameters
        equal = tree.Apply(span, Primitive.EQUAL, [nodes.of(left), nodes.of(right)])
        message: list[Operand] = [f"{text.value} [actual values were ", left, " == ", right, "]"]
        script.body = [
            nodes.when(equal, tree.Exit(span, None)),
            nodes.call("borrow string"),
            *self._adding(nodes, message),
            nodes.call("move borrowed to", string),
            tree.Return(span, nodes.of(1)),
        ]
        return nodes.call(script, *sides)

    # Importing and exporting globals

    def _may_reach_heap(self, call: tree.Call) -> bool:
        if call in self._safe:
            return False
        match call.arguments[1:]:
            case [tree.Number(value=first), tree.Number(value=last)] if first >= 0:
                heap = self._context.range
                return first <= heap.last and last >= heap.first
        return True

    def _around_heap(self, call: tree.Call) -> tree.Call:
        """A slot that is written out stays so, since lowering goes by that."""
        span, nodes, heap = call.span, self._context.at(call.span), self._context.range
        is_fixed = isinstance(call.arguments[0], tree.Number)
        given = call.arguments[is_fixed:]
        script = self._context.new_script(call.target.spelling, span, [NUMBER] * len(given))
        first, last = script.parameters[-2:]
        slot = call.arguments[0] if is_fixed else script.parameters[0]

        def transfer(start: Operand, end: Operand) -> Node:
            self._safe.add(safe := nodes.call(call.target, slot, start, end))
            return safe

        def compare(op: Op, variable: Local, value: Operand, *then: Node) -> Node:
            return nodes.when(nodes.math(op, variable, value), *then)

        as_it_is = tree.Exit(span, transfer(first, last))
        whole = nodes.assign(first, 0), nodes.assign(last, GLOBALS - 1)
        script.body = [compare(Op.EQUAL, first, -1, *whole)] * (call.target.id == _IMPORT_GLOBALS)
        script.body += [
            compare(Op.LESS_THAN, first, 0, as_it_is),
            compare(Op.GREATER_THAN, first, heap.last, as_it_is),
            compare(Op.LESS_THAN, last, heap.first, as_it_is),
            compare(Op.GREATER_THAN, last, GLOBALS - 1, as_it_is),
            compare(Op.LESS_THAN, first, heap.first, transfer(first, heap.first - 1)),
            compare(Op.GREATER_THAN, last, heap.last, transfer(heap.last + 1, last)),
        ]
        return nodes.call(script, *given)
