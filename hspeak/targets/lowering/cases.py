"""Which of a routine's blocks need a `case`, and how a thread gets from one to another."""

from hspeak.language.compiler.symbols import Command
from hspeak.targets.lowering import commands
from hspeak.targets.resumable import form
from hspeak.targets.resumable.form import Block, walk


class Cases:
    def __init__(self, blocks: list[Block]) -> None:
        self._blocks = blocks
        reached, pending = {0}, [0]
        while pending:
            new = {self.destination(each) for each in self._successors(pending.pop())} - reached
            reached |= new
            pending += new
        self.numbers = sorted(reached)

    def destination(self, number: int) -> int:
        """The block that does something, when block `number` only leads to another."""
        passed = set()
        while number not in passed:
            passed.add(number)
            match self._blocks[number]:
                case [form.Goto(block=following)]:
                    number = following
        return number

    def runs_on(self, number: int) -> bool:
        """Whether its end leads straight into the next block."""
        block = self._blocks[number]
        return not (block and isinstance(block[-1], (form.Stop, form.Goto, form.Leave)))

    def resumes_itself(self, number: int) -> bool:
        """Whether it is a loop round one wait, so that its resume point need be set only once."""
        match self._blocks[number]:
            case [*_, form.StoppingCall(callee=Command(id=commands.WAIT), resume=resume)]:
                return self.destination(resume) == number
        return False

    def _successors(self, number: int) -> list[int]:
        block = self._blocks[number]
        found = [each.block for each in walk(block) if isinstance(each, form.Goto)]
        found += [each.resume for each in block if isinstance(each, form.Stop)]
        return found + [number + 1] * self.runs_on(number)
