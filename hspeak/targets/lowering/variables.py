"""Where a routine's values are, in HamsterSpeak.

A step works on ordinary variables. It reads from the frame those that a block needs, and writes a
variable through to the frame whenever it sets one that another block will read.
"""

from hspeak.language.compiler.symbols import Global, Op
from hspeak.targets.lowering.calls import Argument
from hspeak.targets.lowering.code import Code, TextArgument, number, operation
from hspeak.targets.lowering.names import PREFIX
from hspeak.targets.lowering.routines import (
    MOST_IN_VARIABLES,
    SourceNumber,
    can_stop,
    read_before_set,
)
from hspeak.targets.lowering.run_time_part import run_time_part
from hspeak.targets.lowering.writer import FRAME, THREAD, Writer
from hspeak.targets.resumable import form
from hspeak.targets.resumable.form import Block, Slot, Unit, Value

_CHANGES = {Op.ADD: Op.INCREMENT, Op.SUBTRACT: Op.DECREMENT}


class Variables:
    def __init__(self, writer: Writer, unit: Unit) -> None:
        self._writer = writer
        self._routine = routine = writer.routines.of(unit)
        self._has_frame = can_stop(unit)
        self._first_slot = run_time_part().value("F:slots")
        self._first_cell = run_time_part().value("V:variables")
        self._kept = {index for block in routine.blocks for index in self._needed(block)}
        count = min(routine.slots, MOST_IN_VARIABLES) if self._has_frame else routine.slots
        self.names = [self._name(index) for index in range(count)]

    @property
    def uses_frame(self) -> bool:
        return bool(self._kept) or len(self.names) < self._routine.slots

    def load_for(self, block: Block) -> None:
        for index in self._needed(block):
            self._writer.line(f"{self.names[index]} := {self._in_frame(index)}")

    def value(self, value: Value) -> Code:
        writer = self._writer
        match value:
            case SourceNumber():
                return writer.names.number(value.node)
            case form.NumberConstant():
                return number(value.value)
            case Slot(index):
                return Code(self.names[index]) if index < len(self.names) else self._in_frame(index)
            case form.Cell(slot, index):
                return writer.get(self.value(slot).text, self._first_cell + index)
            case form.GlobalCell(id):
                return Code(writer.names.of(self._global(id)))
            case form.Result():
                return writer.get(THREAD, "T:result")
            case form.Operation(op, operands):
                return operation(op, [self.value(each) for each in operands])
        assert isinstance(value, form.Multitasking)
        return number(1)

    def argument(self, value: Value) -> Argument:
        return (
            TextArgument(value.value) if isinstance(value, form.TextConstant) else self.value(value)
        )

    def is_leaf(self, value: Value) -> bool:
        """Whether the engine can read it without working anything out."""
        in_variable = isinstance(value, Slot) and value.index < len(self.names)
        return in_variable or isinstance(value, (form.NumberConstant, form.GlobalCell))

    def store(self, target: form.Variable, value: Value) -> Code:
        match value:
            case form.Operation(op, [left, right]) if op in _CHANGES and left == target:
                if self.is_leaf(target):
                    return self.assign(target, self.value(right), _CHANGES[op])
        return self.assign(target, self.value(value))

    def assign(self, target: form.Variable, code: Code, op: Op = Op.SET_VARIABLE) -> Code:
        if isinstance(target, form.Cell):
            return self._writer.put(
                self.value(target.slot).text, self._first_cell + target.index, code
            )
        if self.is_leaf(target):
            code = operation(op, [self.value(target), code])
        if isinstance(target, Slot) and (target.index in self._kept or not self.is_leaf(target)):
            return self._writer.put(FRAME, self._first_slot + target.index, code)
        return code

    def _needed(self, block: Block) -> list[int]:
        limit = min(self._routine.saved, MOST_IN_VARIABLES) if self._has_frame else 0
        return sorted(index for index in read_before_set(block) if index < limit)

    def _in_frame(self, index: int) -> Code:
        return self._writer.get(FRAME, self._first_slot + index)

    def _name(self, index: int) -> str:
        variable = self._routine.variables.get(index)
        return self._writer.names.of(variable) if variable else f"{PREFIX}slot {index}"

    def _global(self, id: int) -> Global:
        return self._writer.survey.globals[id]
