"""Makes the nodes that the pass adds."""

from collections.abc import Sequence
from dataclasses import dataclass

from compat.base.kinds import NUMBER, ListKind, ValueKind
from compat.base.text import fold
from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import Callee, Command, Constant, Op, Scope, Variable
from hspeak.language.compiler.tree import Node
from hspeak.language.syntax.source import Span

#: A node, a plain number, a literal, or a variable to read.
Operand = Node | int | str | Variable

_ONE_THEN = "one then"


@dataclass(slots=True, eq=False, repr=False)
class RunTimeScript(Command):
    """Stands for the script of that name in the run-time part, which never stops."""


class Nodes:
    def __init__(self, names: Scope, span: Span) -> None:
        """`names` are those of the run-time part. The nodes are all placed at `span`."""
        self._names, self.span = names, span

    def of(self, operand: Operand) -> Node:
        if isinstance(operand, Node):
            return operand
        if isinstance(operand, int):
            return tree.Number(self.span, operand)
        if isinstance(operand, str):
            return tree.Text(self.span, operand)
        return tree.Read(self.span, operand)

    def constant(self, name: str) -> int:
        symbol = self._names.find(fold(name))
        assert isinstance(symbol, Constant), name
        return symbol.value

    def call(self, target: Callee | str, *arguments: Operand) -> tree.Call:
        """A name is that of a command, or of a script of the run-time part."""
        if isinstance(target, str):
            found = self._names.find(fold(target))
            assert isinstance(found, Callee), target
            target = found if isinstance(found, Command) else RunTimeScript(target, -1, None)
        return tree.Call(self.span, target, [*map(self.of, arguments)])

    def math(self, op: Op, *operands: Operand) -> Node:
        return tree.Math(self.span, op, [*map(self.of, operands)])

    def assign(self, variable: Variable, value: Operand, op: Op = Op.SET_VARIABLE) -> Node:
        return tree.Assign(self.span, op, variable, self.of(value))

    def when(self, condition: Operand, *then: Node) -> Node:
        return tree.If(self.span, self.of(condition), [*then], [])

    def length(self, items: Operand) -> Node:
        return self.call("read global", self.math(Op.ADD, items, 1))

    def type_of(self, kind: ValueKind) -> int:
        """A list's type in the heap, and 0 for the kinds whose blank is 0."""
        if not isinstance(kind, ListKind):
            return 0
        return self.constant("Y:numbers" if kind.item is NUMBER else "Y:values")

    def in_turn(self, steps: Sequence[Node]) -> Node:
        """Gives what the last does. Halving keeps a long list from nesting deeply."""
        if len(steps) == 1:
            return steps[0]
        half = len(steps) // 2
        return self.call(_ONE_THEN, self.in_turn(steps[:half]), self.in_turn(steps[half:]))


def steps_of(node: Node) -> tree.Block:
    """As statements, what `in_turn` put together."""
    match node:
        case tree.Call(target=RunTimeScript(spelling=name)) if name == _ONE_THEN:
            steps = (step for each in node.arguments for step in steps_of(each))
            return [step for step in steps if not tree.is_pure(step)]
    return [node]
