"""The typed tree of a script's body. Its shapes are those of HSpeak's compiled nodes.

Long chains of operators or `elseif` nest deeply, so walk it with `walk`, or under
`recursion.unlimited`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from compat.base.kinds import FRACTION, NUMBER, TEXT, ValueKind
from hspeak.language.compiler.primitives import CHANGING, Primitive
from hspeak.language.compiler.symbols import Block as Block
from hspeak.language.compiler.symbols import Callee, Op, Variable, Word
from hspeak.language.compiler.symbols import Node as Node


@dataclass(slots=True, eq=False, repr=False)
class Number(Node):
    """A literal, a constant, or what some folded to."""

    value: int


@dataclass(slots=True, eq=False, repr=False)
class Id(Node):
    """`@name`: a number that is never folded."""

    value: int


@dataclass(slots=True, eq=False, repr=False)
class Text(Node):
    """A literal, or what a macro quotes."""

    value: str
    #: Whether it can hold any character. The engine's own strings are bytes.
    wide: bool = False


@dataclass(slots=True, eq=False, repr=False)
class Decimal(Text):
    """A fraction, as it was written."""


@dataclass(slots=True, eq=False, repr=False)
class Invalid(Node):
    """Stands in for something that has been reported."""


@dataclass(slots=True, eq=False, repr=False)
class Read(Node):
    """A variable's value."""

    variable: Variable


@dataclass(slots=True, eq=False, repr=False)
class Math(Node):
    """An operator or a math function on numbers, other than an assignment."""

    op: Op
    operands: list[Node]
    #: Whether it and its operands can neither fail nor change anything.
    pure: bool = field(init=False)

    def __post_init__(self) -> None:
        self.pure = not self.acts and is_pure(self.operands[0]) and is_pure(self.operands[-1])

    @property
    def acts(self) -> bool:
        """Whether the operation itself can fail or draw a random number."""
        if self.op in (Op.DIVIDE, Op.MODULUS):
            divisor = self.operands[1]
            return not (isinstance(divisor, Number) and divisor.value > 0)
        return self.op in (Op.RANDOM, Op.EXPONENT, Op.SQRT)


@dataclass(slots=True, eq=False, repr=False)
class Apply(Node):
    """An operation on values. Its operands are worked out in order, and it never waits."""

    primitive: Primitive
    operands: list[Node]
    #: That of its result.
    kind: ValueKind = NUMBER
    #: The folded name of the field that it reads or sets.
    field: str = ""
    #: What `CALCULATE` does.
    op: Op | None = None


@dataclass(slots=True, eq=False, repr=False)
class Assign(Node):
    """`:=`, `+=` or `-=`."""

    op: Op
    variable: Variable
    value: Node


@dataclass(slots=True, eq=False, repr=False)
class Call(Node):
    """A call of a command or a script."""

    target: Callee
    arguments: list[Node]


@dataclass(slots=True, eq=False, repr=False)
class NewScript(Node):
    """`new script` or `new paused script`. Its subclasses also share variables, and run apart."""

    body: Block
    paused: bool

    @property
    def only_call(self) -> Call | None:
        return self.body[0] if len(self.body) == 1 and isinstance(self.body[0], Call) else None

    @property
    def prepared_call(self) -> Call | None:
        """The block's one call, if the parent evaluates its arguments (rules 3.3 and 3.5)."""
        call = self.only_call
        return call if call and (self.paused or all(map(is_pure, call.arguments))) else None


@dataclass(slots=True, eq=False, repr=False)
class Branch(NewScript):
    """One statement of a `together`, `first of` or `skippable`."""

    word: Word
    #: From 1.
    number: int


@dataclass(slots=True, eq=False, repr=False)
class Branches(Node):
    """Starts each branch in order, and gives what `ending` does."""

    branches: list[Branch]
    #: Waits for them.
    ending: Node


@dataclass(slots=True, eq=False, repr=False)
class Finally(NewScript):
    """Its own call runs it on an ordinary end, and a new script does on any other."""

    @property
    def only_call(self) -> None:
        return None


@dataclass(slots=True, eq=False, repr=False)
class Do(Node):
    """`do` by itself: `break` leaves it, and `continue` starts it again."""

    body: Block


@dataclass(slots=True, eq=False, repr=False)
class If(Node):
    """An `elseif` is an `If` that is the whole of `otherwise`."""

    condition: Node
    then: Block
    otherwise: Block


@dataclass(slots=True, eq=False, repr=False)
class While(Node):
    """`while (condition) do (body)`."""

    condition: Node
    body: Block


@dataclass(slots=True, eq=False, repr=False)
class For(Node):
    """`for (counter, first, last, step) do (body)`."""

    counter: Variable
    first: Node
    last: Node
    step: Node
    body: Block


@dataclass(slots=True, eq=False, repr=False)
class ForEach(Node):
    """`for each (variable, items) do (body)`."""

    variable: Variable
    items: Node
    body: Block


@dataclass(slots=True, eq=False, repr=False)
class Case(Node):
    """The labels of a `switch` that share a body."""

    labels: list[Node]
    body: Block


@dataclass(slots=True, eq=False, repr=False)
class Switch(Node):
    """`switch (subject) do (cases)`."""

    subject: Node
    #: The last is the default.
    cases: list[Case]


@dataclass(slots=True, eq=False, repr=False)
class Break(Node):
    """Leaves that many `do` blocks."""

    levels: Node


@dataclass(slots=True, eq=False, repr=False)
class Continue(Node):
    """Starts again the `do` block that many levels out."""

    levels: Node


@dataclass(slots=True, eq=False, repr=False)
class Return(Node):
    """Records the result, and carries on."""

    value: Node


@dataclass(slots=True, eq=False, repr=False)
class Exit(Node):
    """Leaves the script, with a result if there is a `value`."""

    value: Node | None


def is_pure(node: Node) -> bool:
    return node.pure if isinstance(node, Math) else isinstance(node, (Number, Read, Id, Text))


def changes_a_value(node: Node) -> bool:
    """Whether `node` itself changes a list or a record."""
    return isinstance(node, Apply) and node.primitive in CHANGING


def kind_of(node: Node) -> ValueKind:
    match node:
        case Read() | Assign():
            return node.variable.kind
        case Call():
            return node.target.result
        case Apply():
            return node.kind
        case Text():
            return FRACTION if isinstance(node, Decimal) else TEXT
    return NUMBER


def children(node: Node) -> Sequence[Node]:
    """The nodes directly inside `node` that its own thread runs, in the order of the text."""
    match node:
        case Call():
            return node.arguments
        case Math():
            return node.operands
        case Assign() | Return():
            return (node.value,)
        case If():
            return (node.condition, *node.then, *node.otherwise)
        case While():
            return (node.condition, *node.body)
        case For():
            return (node.first, node.last, node.step, *node.body)
        case Do() | Finally():
            return node.body
        case Switch():
            return (node.subject, *node.cases)
        case Case():
            return (*node.labels, *node.body)
        case Break() | Continue():
            return (node.levels,)
        case Exit() if node.value:
            return (node.value,)
        case NewScript() if call := node.prepared_call:
            return call.arguments
        case Branches():
            return (*node.branches, node.ending)
        case Apply():
            return node.operands
        case ForEach():
            return (node.items, *node.body)
    return ()


def walk(block: Sequence[Node]) -> Iterator[Node]:
    """Yield every node that the thread running `block` runs itself, parents first."""
    pending = list(reversed(block))
    while pending:
        node = pending.pop()
        yield node
        # Most nodes are these, which have no children.
        if type(node) is not Number and type(node) is not Read:
            pending += reversed(children(node))


def variable_of(node: Node) -> Variable | None:
    """The variable that `node` itself reads or writes."""
    if isinstance(node, (Read, Assign, ForEach)):
        return node.variable
    return node.counter if isinstance(node, For) else None
