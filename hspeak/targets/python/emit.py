"""Writes a routine as a Python function, in either of two styles, and its laps as more.

Called, `c7(room, arguments...)` runs on Python's own stack and returns a number. If it has to
stop, it returns a pair instead: its frame, and the `Wait` or its callee's pair.

Resumed, `r7(thread)` takes up `thread.frame`, and returns a `Wait` to the scheduler.

Most switches are made by loops that wait once a tick and do little else. So a pass of one, from its
`wait` round to it again, becomes a function of its own: a **lap**. It is resumed too, but need not
search for its block, and keeps its frame as a list in which it replaces only what it changes. A lap
is known by the block that follows its `wait`.

In all of them the slots are Python locals, and a frame is built only at a stop. The only names
are these: `v` slots, `c` and `r` routines, `R` their descriptions, `k` commands, `f` and `w` the
fuel for a pass and for other work of that size, and the linker's helpers. A script's own text
gets in only as string constants.
"""

from collections.abc import Mapping
from typing import NamedTuple

from compat.commands.declare import Declaration
from hspeak.language.compiler.symbols import Command, Op, Word
from hspeak.language.scripts import never_ends
from hspeak.language.syntax.source import Span
from hspeak.targets.python.bodies import BodyWriter, is_script
from hspeak.targets.python.values import assuming, blank_of, test, unwrapped
from hspeak.targets.python.work import Work
from hspeak.targets.resumable import form
from hspeak.targets.resumable.expressions import WAIT
from hspeak.targets.resumable.form import Block, NumberConstant, Operation, Routine, Slot, Value

#: Beside more instructions than this, the time saved is not worth compiling them twice.
_LONGEST_LAP = 24


class PythonText(NamedTuple):
    text: str
    #: Where each line came from.
    spans: list[Span]


def emit(routine: Routine, resumed: bool, commands: Mapping[int, Declaration]) -> PythonText:
    return _Emitter(routine, resumed, commands).function()


def emit_lap(routine: Routine, block: int, commands: Mapping[int, Declaration]) -> PythonText:
    return _LapEmitter(routine, True, commands).lap(block)


class _Emitter(BodyWriter):
    def __init__(
        self, routine: Routine, resumed: bool, commands: Mapping[int, Declaration]
    ) -> None:
        super().__init__(commands, Work(routine.blocks, commands))
        self._routine = routine
        self._resumed = self._charged = resumed
        self._block = 0
        #: Whether it is inside the Python loop by which a block goes back to its own start.
        self._in_own_loop = False
        self._stops = self._callee_stops = False
        self._gone_to: set[int] = set()
        self._looping_blocks: set[int] = set()

    def function(self) -> PythonText:
        blocks = self._routine.blocks
        for number, targets in enumerate(map(form.targets, blocks)):
            self._gone_to |= targets
            self._looping_blocks |= targets & {number}
        span = blocks[-1][-1].span
        if len(blocks) > 1:
            self._line(span, "while True:")
            self._indent += 1
        self._dispatch(0, len(blocks), span)
        self._indent = 1
        if self._stops:
            self._suspend(span)
        return self._listing(self._resumed_head() if self._resumed else self._called_head(), span)

    def _listing(self, head: list[str], span: Span) -> PythonText:
        return PythonText("\n".join(head + self._lines), [span] * len(head) + self._spans)

    def _called_head(self) -> list[str]:
        routine = self._routine
        head = [f"def c{routine.unit.number}(room, {_slots(0, routine.parameters)}):"]
        head.append(f" if room < 0: return too_deep({blank_of(routine.unit.script.result)})")
        cleared = [f"v{index}" for index in range(routine.parameters, routine.saved)]
        cleared += ["pc"] * (len(routine.blocks) > 1)
        return [*head, f" {' = '.join(cleared)} = 0"] if cleared else head

    def _resumed_head(self, frame: str = "thread.frame") -> list[str]:
        head = [f"def r{self._routine.unit.number}(thread):"]
        head.append(f" me, pc, {_slots(0, self._routine.saved)} = {frame}")
        head += [" room = thread.room"] * self._calls_scripts
        return head + [" r = thread.result"] * self._reads_result

    def _frame(self, block: str) -> str:
        me = "me" if self._resumed else f"R{self._routine.unit.number}"
        return f"({me}, {block}, {_slots(0, self._routine.saved)})"

    def _suspend(self, span: Span) -> None:
        frame = self._frame("pc")
        if not self._resumed:
            self._line(span, f"return {frame}, r")
            return
        if self._callee_stops:
            self._line(span, f"if r.__class__ is tuple: return thread.descend({frame}, r)")
        self._line(span, f"thread.frame = {frame}")
        self._line(span, "return r")

    def _dispatch(self, first: int, end: int, span: Span) -> None:
        """A binary search for block `pc`, laid out so that each block runs on into the next."""
        if end - first == 1:
            self._block, self._known = first, {}
            self._charged = self._resumed
            self._whole_block(self._routine.blocks[first], span)
            return
        middle = (first + end) // 2
        self._line(span, f"if pc < {middle}:")
        self._indent += 1
        self._dispatch(first, middle, span)
        self._indent -= 1
        self._dispatch(middle, end, span)

    def _whole_block(self, block: Block, span: Span) -> None:
        """As much of it as can go back to its own start is a loop, which saves the search."""
        here, length = self._block, 0
        if here in self._looping_blocks:
            length = max(at for at, each in enumerate(block, 1) if here in form.targets([each]))
            span, self._in_own_loop, self._charged = block[length - 1].span, True, True
            self._line(span, f"pc = {here}")
            self._suite(span, "for _ in fuel:", block[:length])
            self._line(span, " break")
            self._line(span, f"if pc != {here}: continue")
            self._in_own_loop = False
        self._instructions(block[length:], span)

    def _instruction(self, instruction: form.Instruction) -> None:
        match instruction:
            case form.Goto():
                self._goto(instruction.span, instruction.block)
            case form.Leave():
                self._return(instruction)
            case form.StoppingCall():
                self._stopping_call(instruction)
            case form.Start():
                self._start(instruction)
            case _:
                super()._instruction(instruction)

    def _goto(self, span: Span, block: int) -> None:
        if self._in_own_loop:
            self._line(span, "continue" if block == self._block else f"pc = {block}; break")
            return
        charged = (
            block < self._block and block not in self._looping_blocks and not self._has_just_slept()
        )
        self._line(span, f"{'next(fuel); ' * charged}pc = {block}; continue")

    def _has_just_slept(self) -> bool:
        """Whether the only way into this block is to wake from a sleep."""
        before = self._routine.blocks[self._block - 1] if self._block else []
        return bool(before) and _is_next_tick(before[-1]) and self._block not in self._gone_to

    def _return(self, instruction: form.Leave) -> None:
        value = self._number(instruction.value)
        if self._resumed:
            value = f"thread.leave({value}, {instruction.lingers})"
        self._line(instruction.span, f"return {value}")

    def _start(self, start: form.Start) -> None:
        given = f"R{start.unit.number}, ({self._list(start.arguments)})"
        identity = self._number(start.identity)
        if isinstance(start, form.StartBranch):
            branch = start.branch
            state = (
                f"{branch.number}, {never_ends(branch.body)}, {branch.word is not Word.TOGETHER}"
            )
            self._line(start.span, f"r = start_branch({given}, {identity}, {state})")
        else:
            self._line(start.span, f"r = start({given}, {start.paused}, {identity})")
        self._stop_if("r", start)

    def _stopping_call(self, call: form.StoppingCall) -> None:
        if _is_next_tick(call):
            self._sleep(call.span, call.resume)
            return
        self._call(call.span, "r", call.callee, call.arguments)
        self._callee_stops |= is_script(call.callee)
        self._stop_if(
            "r.__class__ is tuple" if is_script(call.callee) else "isinstance(r, Wait)", call
        )

    def _sleep(self, span: Span, resume: int) -> None:
        frame = self._frame(str(resume))
        if not self._resumed:
            self._line(span, f"return {frame}, NEXT_TICK")
        elif _is_lap(self._routine, resume):
            self._line(span, f"thread.frame = [{frame[1:-1]}]; thread.step = me.lap({resume})")
            self._line(span, "return NEXT_TICK")
        else:
            self._line(span, f"thread.frame = {frame}; return NEXT_TICK")

    def _stop_if(self, condition: str, stop: form.Stop) -> None:
        self._stops = True
        self._line(stop.span, f"if {condition}: pc = {stop.resume}; break")


class _LapEmitter(_Emitter):
    def lap(self, block: int) -> PythonText:
        top, bottom = self._routine.blocks[block - 1 : block + 1]
        span = top[-1].span
        # It is short, and runs once a turn.
        for instruction in top + bottom:
            self._work.before.pop(instruction, None)
        count = _counting_step(bottom[:-1], top)
        if count is None:
            self._instructions(bottom[:-1] + top, span)
        else:
            self._instructions(bottom[:-2], span)
            self._count(*count, block - 1)
            self._instructions(top[1:], span)
        return self._listing(self._resumed_head("frame = thread.frame"), span)

    def _count(self, advance: form.Store, is_over: Value, top: int) -> None:
        """A counter that needs wrapping has also passed its end, so one test serves for both."""
        span, counter = advance.span, self._number(advance.target)
        self._line(span, f"{counter} = {unwrapped(advance.value, self._known).text}")
        self._learn(advance.target, None)
        self._line(span, f"if {test(is_over, self._known)}:")
        self._indent += 1
        self._line(span, f"{counter} = wrap({counter})")
        self._goto(span, top)
        self._indent -= 1
        self._known = assuming(self._known, is_over, False)

    def _goto(self, span: Span, block: int) -> None:
        self._line(span, f"return thread.go_on({self._frame(str(block))})")

    def _sleep(self, span: Span, resume: int) -> None:
        for index in _changed_by_lap(self._routine, resume):
            self._line(span, f"frame[{index + 2}] = v{index}")
        self._line(span, "return NEXT_TICK")


def _slots(first: int, end: int) -> str:
    return ", ".join(f"v{index}" for index in range(first, end))


def _is_next_tick(call: form.Instruction) -> bool:
    if not (isinstance(call, form.StoppingCall) and isinstance(call.callee, Command)):
        return False
    return call.callee.id == WAIT and call.arguments == [NumberConstant(1)]


def _is_lap(routine: Routine, block: int) -> bool:
    """Whether `block`, which follows a `wait`, goes straight back to the block of that `wait`."""
    bottom = routine.blocks[block]
    if not (bottom and isinstance(bottom[-1], form.Goto) and bottom[-1].block == block - 1):
        return False
    both = routine.blocks[block - 1] + bottom
    # Scratch slots are lost on leaving a lap, and only at the loop's two ends is none in use.
    return len(list(form.walk(both))) <= _LONGEST_LAP and form.targets(both) <= {
        block - 1,
        block + 1,
    }


def _changed_by_lap(routine: Routine, block: int) -> list[int]:
    """The saved slots that it may store to."""
    both = routine.blocks[block - 1] + routine.blocks[block]
    return sorted({index for index in form.slots_set(form.walk(both)) if index < routine.saved})


def _counting_step(bottom: Block, top: Block) -> tuple[form.Store, Value] | None:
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
