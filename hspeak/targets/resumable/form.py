"""What a routine is made of.

Values are pure: reading one cannot fail, stop or change anything. Whatever can is an instruction,
and has one place in the source. So a thread that has stopped is plain data: for each call, a
routine, the number of the block at which to go on, and that routine's first `saved` slots.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from compat.base.kinds import NUMBER, ValueKind
from hspeak.language.compiler.primitives import Primitive
from hspeak.language.compiler.symbols import Command, Local, Op, ScriptSymbol
from hspeak.language.compiler.tree import Branch, Finally, NewScript, Node
from hspeak.language.syntax.source import Span


@dataclass(slots=True, eq=False, repr=False)
class Unit:
    """Something that becomes a routine: a script, or a `new script`, branch or `finally` in it."""

    number: int
    script: ScriptSymbol
    block: NewScript | None = None

    @property
    def is_finally(self) -> bool:
        return isinstance(self.block, Finally)


@dataclass(slots=True, repr=False)
class NumberConstant:
    """A number that is known when compiling."""

    value: int


@dataclass(slots=True, repr=False)
class TextConstant:
    """A string literal."""

    value: str
    wide: bool = False


@dataclass(slots=True, repr=False)
class DecimalConstant(TextConstant):
    """A fraction, as it was written."""


@dataclass(slots=True, repr=False)
class Blank:
    """What a variable that is not a number starts as. If that is a list, each use makes one."""

    kind: ValueKind


@dataclass(slots=True, repr=False)
class Slot:
    """One of a routine's own variables or temporary values."""

    index: int


@dataclass(slots=True, repr=False)
class Cell:
    """A shared variable: an item of the list that a slot holds."""

    slot: Slot
    index: int


@dataclass(slots=True, repr=False)
class GlobalCell:
    """A global variable."""

    id: int


@dataclass(slots=True, repr=False)
class ValueCell:
    """A global variable that is not a number, by its folded name."""

    name: str


class Result:
    """What the instruction before gave, if it is one that can stop."""


@dataclass(slots=True, repr=False)
class ValueResult(Result):
    """One that is not a number. It is the blank if the call failed."""

    kind: ValueKind


class Multitasking:
    """Whether the game is in multitasking mode."""


@dataclass(slots=True, repr=False)
class Operation:
    """An operator that cannot fail, and its operands."""

    op: Op
    operands: list[Value]
    #: How deeply operations nest in it.
    height: int = field(init=False)

    def __post_init__(self) -> None:
        self.height = 1 + max(getattr(operand, "height", 0) for operand in self.operands)


Variable = Slot | Cell | GlobalCell | ValueCell
Value = NumberConstant | TextConstant | Blank | Variable | Result | Multitasking | Operation


@dataclass(slots=True, eq=False, repr=False)
class Instruction:
    """One thing that a routine does."""

    span: Span


Block = list[Instruction]


@dataclass(slots=True, eq=False, repr=False)
class Store(Instruction):
    """Sets a variable."""

    target: Variable
    value: Value


@dataclass(slots=True, eq=False, repr=False)
class Share(Instruction):
    """Make this call's list of shared variables."""

    target: Slot
    values: list[Value]


@dataclass(slots=True, eq=False, repr=False)
class Compute(Instruction):
    """An operation that can fail, or that draws a random number."""

    target: Slot
    op: Op
    operands: list[Value]
    #: What it gives if it fails.
    leftover: Value


@dataclass(slots=True, eq=False, repr=False)
class Perform(Instruction):
    """An operation on values. Its other fields are those of a `tree.Apply`."""

    target: Slot | None
    primitive: Primitive
    operands: list[Value]
    kind: ValueKind
    #: The kind of its first operand.
    subject: ValueKind
    field: str = ""
    op: Op | None = None
    #: Whether it may be done without a call, which a tool could not see.
    in_line: bool = True


@dataclass(slots=True, eq=False, repr=False)
class Extend(Instruction):
    """Adds to the end of a variable's text."""

    target: Variable
    more: Value


@dataclass(slots=True, eq=False, repr=False)
class PlainCall(Instruction):
    """A call that cannot stop."""

    target: Slot | None
    callee: Command | Unit
    arguments: list[Value]
    #: Whether any argument is text that is not a constant.
    takes_text: bool = False


@dataclass(slots=True, eq=False, repr=False)
class Stop(Instruction):
    """An instruction that may hand control to the scheduler. It ends its block."""

    #: The block at which to go on, which is always the next.
    resume: int = field(default=0, kw_only=True)


@dataclass(slots=True, eq=False, repr=False)
class StoppingCall(Stop):
    """A call that may wait."""

    callee: Command | Unit
    arguments: list[Value]


@dataclass(slots=True, eq=False, repr=False)
class Start(Stop):
    """Starts a `new script`."""

    unit: Unit
    arguments: list[Value]
    paused: bool
    #: The id of the script that the thread is known by; 0 for the block itself.
    identity: Value


@dataclass(slots=True, eq=False, repr=False)
class StartBranch(Start):
    """Starts a branch, unless a `first of` has its winner already."""

    branch: Branch


@dataclass(slots=True, eq=False, repr=False)
class Arm(Instruction):
    """Notes a `finally` to be run if the thread is killed. Its routine takes the note away."""

    unit: Unit
    arguments: list[Value]
    #: How many of this call's armed blocks were written after it.
    later: Value


@dataclass(slots=True, eq=False, repr=False)
class Complain(Instruction):
    """Reports a script error."""

    message: str


@dataclass(slots=True, eq=False, repr=False)
class Conditional(Instruction):
    """An `if`."""

    condition: Value
    then: Block
    otherwise: Block


@dataclass(slots=True, eq=False, repr=False)
class Loop(Instruction):
    """Repeats until something leaves it."""

    body: Block
    #: Hints that a back end may ignore.
    counted: Counted | None = None
    #: In a `for each`, what reads the item. All that is before it in the body only counts.
    fetch: Perform | None = None


@dataclass(slots=True, eq=False, repr=False)
class Counted:
    """A `for` whose body starts with its test, and changes the counter only by `advance`."""

    counter: Slot
    last: Value
    step: Value
    advance: Store


@dataclass(slots=True, eq=False, repr=False)
class Jump(Instruction):
    """Leave a loop, or start it again. Once split, that is always the innermost loop."""

    loop: Loop
    again: bool


@dataclass(slots=True, eq=False, repr=False)
class Goto(Instruction):
    """Go to a numbered block. It is never inside a `Loop`."""

    block: int


@dataclass(slots=True, eq=False, repr=False)
class Leave(Instruction):
    """Returns from the routine."""

    value: Value
    #: Whether a script that this thread interrupted sees the value, as the engine's quirk has it.
    lingers: bool = False


@dataclass(slots=True, eq=False, repr=False)
class Meanings:
    """What a routine's saved slots and its stops stand for in the source."""

    #: The slot of each parameter, and of each other variable that is not shared.
    variables: dict[Local, int] = field(default_factory=dict)
    #: The slot of each script's shared list, outermost first, and the variables in it.
    lists: dict[ScriptSymbol, tuple[int, list[Local]]] = field(default_factory=dict)
    #: The slots of the arguments that a block's starter has worked out.
    arguments: dict[Node, int] = field(default_factory=dict)
    #: The slot in which `return` leaves its value, if there has to be one.
    result: int | None = None
    #: What each stop was made from, and the slots of the values that are needed after it.
    stops: dict[Stop, tuple[Node, dict[Node, int]]] = field(default_factory=dict)


@dataclass(slots=True, eq=False, repr=False)
class Routine:
    """A script or a `new script` block, as numbered blocks."""

    unit: Unit
    #: The first slots: the shared lists of the scripts around it, then its arguments.
    parameters: int
    #: How many slots outlast a stop. Any others are scratch space.
    saved: int
    #: Each runs on into the next.
    blocks: list[Block]
    meanings: Meanings


def blank(kind: ValueKind) -> Value:
    return NumberConstant(0) if kind is NUMBER else Blank(kind)


def walk(block: Sequence[Instruction]) -> Iterator[Instruction]:
    pending = list(block)
    while pending:
        instruction = pending.pop()
        yield instruction
        if isinstance(instruction, Conditional):
            pending += instruction.then + instruction.otherwise
        elif isinstance(instruction, Loop):
            pending += instruction.body


def slots_set(instructions: Iterable[Instruction]) -> Iterator[int]:
    """Those that the instructions store to themselves. `walk` them to include what they hold."""
    for instruction in instructions:
        if isinstance(target := getattr(instruction, "target", None), Slot):
            yield target.index


def targets(block: Sequence[Instruction]) -> set[int]:
    """The blocks to which it can go, other than by running on."""
    return {each.block for each in walk(block) if isinstance(each, Goto)}
