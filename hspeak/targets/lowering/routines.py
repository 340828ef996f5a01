"""The resumable form of each script, with what this back end needs to know of it."""

from collections.abc import Iterator
from dataclasses import dataclass

from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Local, Script
from hspeak.targets.lowering.run_time_part import run_time_part
from hspeak.targets.lowering.survey import is_rewritten
from hspeak.targets.resumable import form
from hspeak.targets.resumable.form import Block, Instruction, Slot, Unit, Value, walk
from hspeak.targets.resumable.slots import Slots
from hspeak.targets.resumable.split import split
from hspeak.targets.resumable.statements import Lowering
from hspeak.targets.resumable.units import Units

#: HSpeak allows a script 100 variables. Slots past these are used where they lie in the frame.
MOST_IN_VARIABLES = 90


@dataclass(slots=True)
class SourceNumber(form.NumberConstant):
    """A number as the source wrote it. `@name` must stay so, since HSpeak chooses the ids."""

    node: tree.Number | tree.Id


@dataclass(slots=True)
class LoweredRoutine:
    blocks: list[Block]
    parameters: int
    #: How many slots are in the frame, and how many there are in all.
    saved: int
    slots: int
    #: The script's variables that have slots to themselves.
    variables: dict[int, Local]


class _KeepingNames(Lowering):
    def value(self, node: tree.Node, used: bool = True) -> Value:
        if isinstance(node, (tree.Number, tree.Id)):
            return SourceNumber(node.value, node)
        return super().value(node, used)


class Routines:
    def __init__(self, program: Program) -> None:
        self.units = {unit.block or unit.script: unit for unit in Units(program).all}
        self._made: dict[Unit, LoweredRoutine] = {}

    def of(self, unit: Unit) -> LoweredRoutine:
        if unit not in self._made:
            self._made[unit] = self._make(unit)
        return self._made[unit]

    def parameters(self, unit: Unit) -> int:
        return (
            self.of(unit).parameters if is_rewritten(unit.script) else len(unit.script.parameters)
        )

    def frame_size(self, unit: Unit) -> int:
        slots = self.of(unit).saved if can_stop(unit) else self.parameters(unit)
        return even(run_time_part().value("F:slots") + slots)

    def _make(self, unit: Unit) -> LoweredRoutine:
        slots = Slots(unit)
        # The one after the variables may come to hold the result.
        unset = range(slots.parameters, slots.saved + 1)
        body = _KeepingNames(unit, slots, self.units).body()
        if unit.block:
            body = [each for each in body if not _forgets_variables(each, slots, unit.block)]
        if can_stop(unit):
            body = _zeroing(body, [index for index in unset if index < slots.saved]) + body
        count = max([slots.parameters, *(1 + index for index in _mentioned(body))])
        saved = slots.saved if count <= MOST_IN_VARIABLES else count
        return LoweredRoutine(split(body), slots.parameters, saved, count, _variables(unit, slots))


def can_stop(unit: Unit) -> bool:
    return bool(unit.block or unit.script.effect)


def even(size: int) -> int:
    """Only a thread's record may have an odd size."""
    return size + size % 2


def _variables(unit: Unit, slots: Slots) -> dict[int, Local]:
    script: Script = unit.script
    if unit.block:
        return {}
    places = ((slots.place(each), each) for each in script.locals)
    return {place.index: each for place, each in places if isinstance(place, Slot)}


def _forgets_variables(instruction: Instruction, slots: Slots, block: tree.NewScript) -> bool:
    """Here the frame lets go of its starter's variables when it ends, so it must not lose them."""
    target = instruction.target if isinstance(instruction, form.Store) else None
    return isinstance(target, Slot) and target.index < slots.parameters and not block.prepared_call


def _zeroing(body: Block, variables: list[int]) -> Block:
    """A frame is reused as it was left, so clear each variable that might be read too soon."""
    needed = read_before_set(body)
    return [
        form.Store(body[0].span, Slot(at), form.NumberConstant(0))
        for at in variables
        if at in needed
    ]


def read_before_set(block: Block) -> set[int]:
    """The slots whose values on entering `block` it might use."""
    needed: set[int] = set()
    known: set[int] = set()
    for instruction in block:
        needed |= {index for each in walk([instruction]) for index in _reads(each)} - known
        known.update(form.slots_set([instruction]))
    return needed


def _mentioned(body: Block) -> Iterator[int]:
    for instruction in walk(body):
        yield from _reads(instruction)
        yield from form.slots_set([instruction])


def _reads(instruction: Instruction) -> Iterator[int]:
    pending = _operands(instruction)
    while pending:
        match pending.pop():
            case Slot(index) | form.Cell(Slot(index)):
                yield index
            case form.Operation(_, operands):
                pending += operands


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
        case form.PlainCall() | form.StoppingCall():
            return [*instruction.arguments]
        case form.Conditional():
            return [instruction.condition]
    return []
