"""Finds the loops that wait once a tick and do little else.

Most switches are made by those, so a pass of one, from its `wait` round to it again, becomes a
function of its own: a **lap**. It need not search for its block, and keeps its frame as a list in
which it replaces only what it changes. A lap is known by the block that follows its `wait`.
"""

from hspeak.language.compiler.symbols import Command, Op
from hspeak.targets.resumable import form
from hspeak.targets.resumable.expressions import WAIT
from hspeak.targets.resumable.form import Block, NumberConstant, Operation, Routine, Slot, Value

#: Beside more instructions than this, the time saved is not worth compiling them twice.
_LONGEST = 24


def is_next_tick(call: form.Instruction) -> bool:
    if not (isinstance(call, form.StoppingCall) and isinstance(call.callee, Command)):
        return False
    return call.callee.id == WAIT and call.arguments == [NumberConstant(1)]


def is_lap(routine: Routine, block: int) -> bool:
    """Whether `block`, which follows a `wait`, goes straight back to the block of that `wait`."""
    bottom = routine.blocks[block]
    if not (bottom and isinstance(bottom[-1], form.Goto) and bottom[-1].block == block - 1):
        return False
    both = routine.blocks[block - 1] + bottom
    # Scratch slots are lost on leaving a lap, and only at the loop's two ends is none in use.
    return len(list(form.walk(both))) <= _LONGEST and form.targets(both) <= {block - 1, block + 1}


def changed_by_lap(routine: Routine, block: int) -> list[int]:
    """The saved slots that it may store to."""
    both = routine.blocks[block - 1] + routine.blocks[block]
    return sorted({index for index in form.slots_set(form.walk(both)) if index < routine.saved})


def counting_step(bottom: Block, top: Block) -> tuple[form.Store, Value] | None:
    """The step and the test, if `bottom` ends by stepping a counter that `top` tests first."""
    match bottom[-1:] + top[:1]:
        case [
            form.Store(
                target=Slot() as counter,
                value=Operation(op=Op.ADD, operands=[stepped, NumberConstant(value=step)]),
            ) as advance,
            form.Conditional(
                condition=Operation(
                    op=op, operands=[tested, Slot() | NumberConstant() as last]
                ) as over,
                otherwise=[],
            ),
        ] if stepped == counter == tested != last:
            if op is (Op.GREATER_THAN if step > 0 else Op.LESS_THAN):
                return advance, over
    return None
