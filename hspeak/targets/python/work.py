"""Reckons the work of a routine's own instructions, so that a long loop pays more than a short one.

Each stretch that runs straight through is paid for as it begins. Work is in the budget's units.
"""

from collections.abc import Mapping

from compat.commands.costs import cost_of
from compat.commands.declare import Declaration
from hspeak.language.compiler.symbols import Command, Op
from hspeak.targets.python.performing import is_written_out
from hspeak.targets.resumable import form
from hspeak.targets.resumable.expressions import RUN_SCRIPT_BY_ID
from hspeak.targets.resumable.form import Block, Instruction, Value
from hspeak.targets.resumable.lines import LINE_EVENT

#: Paying takes time too, so less than this is added to whatever is paid for next.
_LEAST = 3
_STATEMENT, _OPERATION, _IN_LINE, _CALL, _COUNTING, _CALL_BY_ID = 0.3, 0.2, 0.5, 1, 2.5, 30
_COMPUTING = {Op.RANDOM: 6, Op.EXPONENT: 8, Op.SQRT: 4}
_DIVIDING, _PERFORMING = 3, 4
#: Only a result that overflows is wrapped, so that is paid for when it happens.
WRAPPING = 3
_SLOW = 10


class Work:
    def __init__(self, blocks: list[Block], commands: Mapping[int, Declaration]) -> None:
        self._commands = commands
        #: What is paid before an instruction, and for each pass of a loop.
        self.before: dict[Instruction, int] = {}
        self.each_pass: dict[form.Loop, int] = {}
        #: The instructions after which the rest of their block may not run.
        self._exits: set[Instruction] = set()
        owed = 0.0
        for block in blocks:
            owed = self._reckon(block, owed)

    def _reckon(self, block: Block, owed: float = 0) -> float:
        """Return what is left unpaid."""
        first = None
        for instruction in block:
            first = first or instruction
            owed += self._of(instruction)
            if instruction in self._exits or instruction is block[-1]:
                if owed >= _LEAST:
                    self.before[first], owed = round(owed), 0
                first = None
        return owed

    def _of(self, instruction: Instruction) -> float:
        match instruction:
            case form.Store():
                return _STATEMENT + _of_values([instruction.value])
            case form.Compute():
                return _COMPUTING.get(instruction.op, _DIVIDING) + _of_values(instruction.operands)
            case form.PlainCall() | form.StoppingCall():
                return self._of_call(instruction.callee) + _of_values(instruction.arguments)
            case form.Perform() if is_written_out(instruction):
                return _IN_LINE + _of_values(instruction.operands)
            case form.Perform():
                return (
                    _PERFORMING + len(instruction.operands) / 2 + _of_values(instruction.operands)
                )
            case form.Extend():
                return _PERFORMING
            case form.Conditional():
                unpaid = self._reckon(instruction.then) + self._reckon(instruction.otherwise)
                if not self._exits.isdisjoint(instruction.then + instruction.otherwise):
                    self._exits.add(instruction)
                return _of_values([instruction.condition]) + unpaid / 2
            case form.Loop():
                return self._of_loop(instruction)
            case form.Jump() | form.Goto() | form.Leave():
                self._exits.add(instruction)
                return 0
        return _STATEMENT

    def _of_loop(self, loop: form.Loop) -> float:
        """The stretches at its head are paid for with its fuel, which takes no more time."""
        body = loop.body[loop.body.index(loop.fetch) + 1 :] if loop.fetch else loop.body
        work = self._reckon(body) + sum(self.before.pop(each, 0) for each in body[:2])
        # Python's `for` does the testing and the counting.
        work -= _STATEMENT + 2 * _OPERATION if loop.counted else 0
        self.each_pass[loop] = max(1, round(work))
        return _COUNTING if loop.counted or loop.fetch else _STATEMENT

    def _of_call(self, callee: object) -> float:
        if not isinstance(callee, Command):
            return _CALL
        if callee.id == LINE_EVENT.id:
            # Watching a script must not get it stopped.
            return 0
        if callee.id == RUN_SCRIPT_BY_ID:
            return _CALL_BY_ID
        declaration = self._commands.get(callee.id)
        if declaration is None:
            return _IN_LINE
        if declaration.inline:
            return _IN_LINE + _CALL * bool(declaration.inline.when)
        return 0 if paid_at_call(declaration) else cost_of(declaration)


def paid_at_call(declaration: Declaration | None) -> int:
    """A slow command is paid for by itself, so that an error can name it.

    So is one that is usually written in line, when it is not.
    """
    if declaration is None or declaration.direct:
        return 0
    cost = cost_of(declaration)
    return cost if cost >= _SLOW or declaration.inline else 0


def _of_values(values: list[Value]) -> float:
    operations = (each for each in values if isinstance(each, form.Operation))
    return sum(_OPERATION + _of_values(each.operands) for each in operations)
