"""How a thread gets from one block of a routine to another, and which values it needs there."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import Command, Local, Op
from hspeak.targets.lowering import commands
from hspeak.targets.resumable import form
from hspeak.targets.resumable.form import Block, Instruction, Slot, Value, walk

#: Stands among the slots for the variable that holds what the last stop gave.
RESULT = -1

Indexes = Mapping[Local, int]


@dataclass(slots=True, eq=False, repr=False)
class Statement(Instruction):
    """One that is written as the source has it."""

    node: tree.Node


@dataclass(slots=True)
class Whole(form.Result):
    """An expression that is written as the source has it. Unlike other values, it may act."""

    node: tree.Node


def always_stops(stop: form.Stop) -> bool:
    match stop:
        case form.StoppingCall(callee=Command(id=commands.WAIT), arguments=[ticks]):
            return isinstance(ticks, form.NumberConstant) and ticks.value > 0
        case form.StoppingCall(callee=Command(id=id)):
            return commands.always_stops(id)
    return isinstance(stop, form.StartBranch) or (isinstance(stop, form.Start) and stop.paused)


class ControlFlow:
    def __init__(self, blocks: list[Block], indexes: Indexes, from_start: bool) -> None:
        """With `from_start`, the step runs the first block too."""
        self.blocks, self._indexes = blocks, indexes
        stops = (each for block in blocks for each in block if isinstance(each, form.Stop))
        #: The blocks at which a step can go on.
        self.points = {self.destination(each.resume) for each in stops}
        self.points |= {0} if from_start else set()
        #: The blocks that a step can come to from another, without stopping.
        self.entered: set[int] = set()
        #: For each block, where it leads, and the slots that it is sure to have set by then.
        self._exits: dict[int, list[tuple[int, set[int]]]] = {}
        #: The slots whose values on entering each block may be used.
        self.needed: dict[int, set[int]] = {}
        pending = list(self.points)
        while pending:
            if (number := pending.pop()) not in self.needed:
                self._study(number)
                pending += (following for following, _ in self._exits[number])
        #: The blocks that need a `case` in the step.
        self.numbers = sorted(self.needed)
        self._spread_needs()
        #: The slots that the step can change.
        self.changed = {
            index
            for number in self.numbers
            for each in walk(blocks[number])
            for index in _set_by(each, indexes)
        }

    def destination(self, number: int) -> int:
        """The block that does something, when block `number` only leads to another."""
        passed = set()
        while number not in passed:
            passed.add(number)
            match self.blocks[number]:
                case [form.Goto(block=following)]:
                    number = following
        return number

    def runs_on(self, number: int) -> bool:
        """Whether its end leads straight into the next block."""
        block = self.blocks[number]
        return not (block and isinstance(block[-1], (form.Stop, form.Goto, form.Leave)))

    def resumes_itself(self, number: int) -> bool:
        """Whether it is a loop round one wait, so that its resume point need be set only once."""
        match self.blocks[number]:
            case [*_, form.StoppingCall(callee=Command(id=commands.WAIT), resume=resume)]:
                return self.destination(resume) == number
        return False

    def _study(self, number: int) -> None:
        self.needed[number], self._exits[number] = set(), []
        known: set[int] = set()
        self._follow(number, self.blocks[number], known)
        if self.runs_on(number):
            self._leads_to(number, number + 1, known)

    def _follow(self, number: int, block: Block, known: set[int]) -> None:
        needed = self.needed[number]
        for instruction in block:
            if isinstance(instruction, Statement):
                needed.update(_read_unset([instruction.node], self._indexes, known))
                continue
            needed.update(set(_reads(instruction, self._indexes)) - known)
            known.update(form.slots_set([instruction]))
            match instruction:
                case form.Conditional():
                    self._follow(number, instruction.then, set(known))
                    self._follow(number, instruction.otherwise, set(known))
                case form.Loop():
                    self._follow(number, instruction.body, set(known))
                case form.Goto():
                    self._leads_to(number, instruction.block, known)
                case form.Stop():
                    at_once = not always_stops(instruction)
                    self._leads_to(number, instruction.resume, known | {RESULT}, at_once)

    def _leads_to(self, number: int, following: int, known: set[int], at_once: bool = True) -> None:
        following = self.destination(following)
        self._exits[number].append((following, set(known)))
        if at_once:
            self.entered.add(following)

    def _spread_needs(self) -> None:
        needed, grew = self.needed, True
        while grew:
            grew = False
            for number in reversed(self.numbers):
                for following, known in self._exits[number]:
                    if more := needed[following] - known - needed[number]:
                        needed[number] |= more
                        grew = True


def mentioned(body: Block, indexes: Indexes) -> Iterator[int]:
    for instruction in walk(body):
        yield from _reads(instruction, indexes)
        yield from _set_by(instruction, indexes)


def _read_unset(nodes: Iterable[tree.Node], indexes: Indexes, known: set[int]) -> Iterator[int]:
    """The slots that statements may read before they set them. Adds to `known` those they set."""
    for node in nodes:
        inner = tree.children(node)
        blocks: list[tree.Block] = []
        match node:
            case tree.If():
                inner, blocks = [node.condition], [node.then, node.otherwise]
            case tree.For():
                inner, blocks = inner[:3], [node.body]
            case tree.While():
                inner, blocks = [node.condition], [node.body]
            case tree.Do() | tree.Case() | tree.Switch():
                inner, blocks = [], [[each] for each in inner]
        is_set = isinstance(node, tree.For) or (
            isinstance(node, tree.Assign) and node.op is Op.SET_VARIABLE
        )
        used = tree.walk(inner) if is_set else [node, *tree.walk(inner)]
        yield from set(_slots_in(used, indexes)) - known
        known.update(_slots_in([node] if is_set else [], indexes))
        for block in blocks:
            yield from _read_unset(block, indexes, set(known))


def _slots_in(nodes: Iterable[tree.Node], indexes: Indexes) -> Iterator[int]:
    variables = map(tree.variable_of, nodes)
    return (indexes[each] for each in variables if isinstance(each, Local))


def _source_in(instruction: Instruction) -> Iterator[tree.Node]:
    wholes = instruction, *_values(instruction)
    return tree.walk([each.node for each in wholes if isinstance(each, (Statement, Whole))])


def _set_by(instruction: Instruction, indexes: Indexes) -> Iterator[int]:
    yield from form.slots_set([instruction])
    changes = (node for node in _source_in(instruction) if not isinstance(node, tree.Read))
    yield from _slots_in(changes, indexes)


def _reads(instruction: Instruction, indexes: Indexes) -> Iterator[int]:
    yield from _slots_in(_source_in(instruction), indexes)
    for value in _values(instruction):
        match value:
            case Slot(index) | form.Cell(Slot(index)):
                yield index
            case form.Result() if not isinstance(value, Whole):
                yield RESULT


def _values(instruction: Instruction) -> Iterator[Value]:
    pending = _operands(instruction)
    while pending:
        yield (value := pending.pop())
        if isinstance(value, form.Operation):
            pending += value.operands


def _operands(instruction: Instruction) -> list[Value]:
    match instruction:
        case form.Store(target=form.Cell() as cell):
            return [cell, instruction.value]
        case form.Store() | form.Leave():
            return [instruction.value]
        case form.Share():
            return [*instruction.values]
        case form.Compute():
            return [*instruction.operands]
        case form.Start():
            return [*instruction.arguments, instruction.identity]
        case form.Arm():
            return [*instruction.arguments, instruction.later]
        case form.PlainCall() | form.StoppingCall():
            return [*instruction.arguments]
        case form.Conditional():
            return [instruction.condition]
    return []
