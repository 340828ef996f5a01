"""Cuts a routine into numbered blocks, leaving whole whatever it can.

An `If` or `Loop` is cut open only if it holds a stop, holds a jump past the innermost loop, or
nests more deeply than a back end can be expected to manage.
"""

from dataclasses import dataclass, field

from hspeak.targets.resumable.form import (
    Block,
    Conditional,
    Goto,
    Instruction,
    Jump,
    Leave,
    Loop,
    Stop,
)

# CPython allows 100 levels of indentation, and 20 of loops and `try` together.
_TALLEST = 40
_MOST_LOOPS = 14


def split(body: Block) -> list[Block]:
    splitter = _Splitter()
    splitter.measure(body)
    splitter.place(body)
    return splitter.finish()


@dataclass(slots=True, repr=False)
class _Shape:
    """What decides whether an instruction can be left whole."""

    whole: bool = True
    height: int = 0
    loops: int = 0
    #: The loops outside it that it jumps to.
    exits: set[Loop] = field(default_factory=set)


class _Label:
    """A block that is yet to be numbered."""

    def __init__(self) -> None:
        self.block = 0
        self.uses: list[Goto] = []


class _Splitter:
    def __init__(self) -> None:
        self._blocks: list[Block] = [[]]
        self._cut: set[Instruction] = set()
        self._labels: list[_Label] = []
        self._targets: dict[tuple[Loop, bool], _Label] = {}

    def measure(self, block: Block) -> _Shape:
        total = _Shape()
        for instruction in block:
            if isinstance(instruction, Jump):
                total.exits.add(instruction.loop)
            elif isinstance(instruction, Stop):
                self._cut.add(instruction)
                total.whole = False
            elif isinstance(instruction, (Conditional, Loop)):
                shape = self._measure_compound(instruction)
                total.whole &= shape.whole
                total.height = max(total.height, shape.height)
                total.loops = max(total.loops, shape.loops)
                total.exits |= shape.exits
        return total

    def _measure_compound(self, instruction: Conditional | Loop) -> _Shape:
        if isinstance(instruction, Conditional):
            shape = self.measure(instruction.then + instruction.otherwise)
        else:
            shape = self.measure(instruction.body)
            shape.loops += 1
            shape.exits.discard(instruction)
            shape.whole &= not shape.exits
        shape.height += 1
        shape.whole &= shape.height <= _TALLEST and shape.loops <= _MOST_LOOPS
        if not shape.whole:
            self._cut.add(instruction)
        return shape

    def place(self, block: Block) -> None:
        for instruction in block:
            if instruction not in self._cut:
                self._blocks[-1].append(self._relink(instruction))
            elif isinstance(instruction, Stop):
                instruction.resume = len(self._blocks)
                self._blocks[-1].append(instruction)
                self._blocks.append([])
            elif isinstance(instruction, Loop):
                self._place_loop(instruction)
            elif isinstance(instruction, Conditional):
                self._place_if(instruction)

    def finish(self) -> list[Block]:
        for label in self._labels:
            for goto in label.uses:
                goto.block = label.block
        return self._blocks

    def _place_loop(self, loop: Loop) -> None:
        start = self._targets[loop, True] = self._new_label()
        end = self._targets[loop, False] = self._new_label()
        self._mark(start)
        self.place(loop.body)
        self._go(start, loop)
        self._mark(end)

    def _place_if(self, branch: Conditional) -> None:
        end = self._new_label()
        if self._is_whole(branch.then):
            self._place_guarded(branch, branch.then, end, when=True)
            self.place(branch.otherwise)
        elif self._is_whole(branch.otherwise):
            self._place_guarded(branch, branch.otherwise, end, when=False)
            self.place(branch.then)
        else:
            otherwise = self._new_label()
            self._place_guarded(branch, [], otherwise, when=False)
            self.place(branch.then)
            self._go(end, branch)
            self._mark(otherwise)
            self.place(branch.otherwise)
        self._mark(end)

    def _place_guarded(
        self, branch: Conditional, block: Block, then_to: _Label, when: bool
    ) -> None:
        guarded = [self._relink(instruction) for instruction in block]
        if not _ends(guarded):
            guarded.append(self._goto(then_to, branch))
        sides = (guarded, []) if when else ([], guarded)
        self._blocks[-1].append(Conditional(branch.span, branch.condition, *sides))

    def _is_whole(self, block: Block) -> bool:
        return self._cut.isdisjoint(block)

    def _relink(self, instruction: Instruction) -> Instruction:
        """Turn each jump to a loop that has been cut open into a `Goto`."""
        if isinstance(instruction, Jump):
            return self._goto(self._targets[instruction.loop, instruction.again], instruction)
        if isinstance(instruction, Conditional):
            instruction.then = [self._relink(each) for each in instruction.then]
            instruction.otherwise = [self._relink(each) for each in instruction.otherwise]
        return instruction

    def _new_label(self) -> _Label:
        self._labels.append(_Label())
        return self._labels[-1]

    def _mark(self, label: _Label) -> None:
        if self._blocks[-1]:
            self._blocks.append([])
        label.block = len(self._blocks) - 1

    def _goto(self, label: _Label, origin: Instruction) -> Goto:
        label.uses.append(Goto(origin.span, 0))
        return label.uses[-1]

    def _go(self, label: _Label, origin: Instruction) -> None:
        if not _ends(self._blocks[-1]):
            self._blocks[-1].append(self._goto(label, origin))


def _ends(block: Block) -> bool:
    return bool(block) and isinstance(block[-1], (Goto, Leave))
