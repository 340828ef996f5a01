"""Where a routine's values are, in HamsterSpeak: in ordinary variables, as far as those go."""

from collections.abc import Callable

from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import Op
from hspeak.targets.lowering.calls import Argument
from hspeak.targets.lowering.code import Code, TextArgument, number, operation
from hspeak.targets.lowering.flow import RESULT, Whole
from hspeak.targets.lowering.names import PREFIX
from hspeak.targets.lowering.routines import MOST_IN_VARIABLES, SourceNumber
from hspeak.targets.lowering.run_time_part import run_time_part
from hspeak.targets.lowering.writer import FRAME, GIVEN, THREAD, Writer
from hspeak.targets.resumable import form
from hspeak.targets.resumable.form import Slot, Unit, Value

_CHANGES = {Op.ADD: Op.INCREMENT, Op.SUBTRACT: Op.DECREMENT}


class Variables:
    def __init__(self, writer: Writer, unit: Unit, as_written: Callable[[tree.Node], Code]) -> None:
        self._writer, self._as_written = writer, as_written
        self._routine = routine = writer.routines.of(unit)
        self._first_slot = run_time_part().value("F:slots")
        self._first_cell = run_time_part().value("V:variables")
        most = MOST_IN_VARIABLES if writer.routines.can_stop(unit) else routine.slots
        self.names = [self._name(index) for index in range(min(routine.slots, most))]

    def loads(self, needed: set[int]) -> list[str]:
        """What a step does on going on."""
        lines = [f"{self.names[at]} := {self._in_frame(at)}" for at in self._kept(needed)]
        return lines + [f"{GIVEN} := {self._writer.get(THREAD, 'T:result')}"] * (RESULT in needed)

    def saves(self, needed: set[int]) -> list[Code]:
        put, first = self._writer.put, self._first_slot
        return [put(FRAME, first + at, self.names[at]) for at in self._kept(needed)]

    def _kept(self, needed: set[int]) -> list[int]:
        limit = min(self._routine.saved, len(self.names))
        return sorted(index for index in needed if 0 <= index < limit)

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
                return Code(writer.names.of(writer.survey.globals[id]))
            case Whole():
                return self._as_written(value.node)
            case form.Result():
                return Code(GIVEN)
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
        if isinstance(value, Slot):
            return value.index < len(self.names)
        return not isinstance(value, (form.Cell, form.Operation, Whole))

    def store(self, target: form.Variable, value: Value) -> Code:
        match value:
            case form.Operation(op, [left, right]) if op in _CHANGES and left == target:
                if self.is_leaf(target):
                    return operation(_CHANGES[op], [self.value(target), self.value(right)])
        return self.assign(target, self.value(value))

    def assign(self, target: form.Variable, code: Code) -> Code:
        if isinstance(target, form.Cell):
            return self._writer.put(
                self.value(target.slot).text, self._first_cell + target.index, code
            )
        if isinstance(target, Slot) and not self.is_leaf(target):
            return self._writer.put(FRAME, self._first_slot + target.index, code)
        return operation(Op.SET_VARIABLE, [self.value(target), code])

    def _in_frame(self, index: int) -> Code:
        return self._writer.get(FRAME, self._first_slot + index)

    def _name(self, index: int) -> str:
        variable = self._routine.variables.get(index)
        return self._writer.names.of(variable) if variable else f"{PREFIX}slot {index}"
