"""Writes a routine as a Python function, in either of two styles, and its laps as more.

Called, `c7(room, arguments...)` runs on Python's own stack and returns a number. If it has to
stop, it returns a pair instead: its frame, and the `Wait` or its callee's pair.

Resumed, `r7(thread)` takes up `thread.frame`, and returns a `Wait` to the scheduler.

Most switches are made by loops that wait once a tick and do little else. So a pass of one, from its
`wait` round to it again, becomes a function of its own: a **lap**. It is resumed too, but need not
search for its block, and keeps its frame as a list in which it replaces only what it changes. A lap
is known by the block that follows its `wait`.

In all of them the slots are Python locals, and a frame is built only at a stop. The only names
are these: `v` slots, `c` and `r` routines, `R` their descriptions, `k` commands, `h`, `t`
and `d` a host's functions with their types and what finishes their results, `f` and `w` the
fuel for a pass and for other work of that size, and the linker's helpers. A script's own text
gets in only as string constants.
"""

from collections.abc import Mapping
from typing import NamedTuple

from compat.commands.declare import Declaration, Direct
from hspeak.language.compiler.symbols import Command, Op, Word
from hspeak.language.scripts import never_ends
from hspeak.language.syntax.source import Span
from hspeak.targets.python.bodies import BodyWriter, is_script
from hspeak.targets.python.hosts import converted, needs_finishing
from hspeak.targets.python.values import assuming, blank_of, test, unwrapped, wrapped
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
        #: Whether a stop returns from where it is, since it is not directly in the main loop.
        self._stops_at_once = False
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
        if self._resumed and self._callee_stops:
            descend = f"thread.descend({self._frame('pc')}, r)"
            self._line(span, f"if r.__class__ is tuple: return {descend}")
        self._line(span, self._suspension("pc"))

    def _suspension(self, block: str) -> str:
        frame = self._frame(block)
        return f"thread.frame = {frame}; return r" if self._resumed else f"return {frame}, r"

    def _dispatch(self, first: int, end: int, span: Span) -> None:
        """A binary search for block `pc`, laid out so that each block runs on into the next."""
        if end - first == 1:
            self._block, self._known = first, {}
            if first == 0 and 0 not in self._gone_to:
                self._known = dict.fromkeys(
                    range(self._routine.parameters, self._routine.saved), (0, 0)
                )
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
        run, last = self._run_from(here) if here in self._gone_to else (block, here)
        goes_round = last > here and isinstance(run[-1], form.Goto) and run[-1].block == here
        if goes_round and _is_short(run):
            self._loop_of_host_calls(run, span)
            return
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
        if isinstance(call.callee, Command) and (direct := self._direct(call)):
            self._call_host(call, call.callee.id, direct)
            return
        self._call(call.span, "r", call.callee, call.arguments)
        self._callee_stops |= is_script(call.callee)
        self._stop_if(
            "r.__class__ is tuple" if is_script(call.callee) else "isinstance(r, Wait)", call
        )

    def _call_host(self, call: form.StoppingCall, id: int, direct: Direct) -> None:
        """Its conversions are written here, since a general wrapper takes ten times the call."""
        span, given = call.span, [wrapped(each, self._known) for each in call.arguments]
        for at, each in enumerate(call.arguments):
            if isinstance(each, Operation):
                self._line(span, f"a{at}_ = {given[at].text}")
                given[at] = given[at]._replace(text=f"a{at}_")
        tests, arguments = converted(id, direct, call.arguments, given)
        if tests:
            self._line(span, f"if not ({tests}):")
            self._indent += 1
            self._line(span, f"r = k{id}({', '.join(each.text for each in given)})")
            self._stop_if("isinstance(r, Wait)", call)
            self._indent -= 1
            self._line(span, "else:")
        self._indent += bool(tests)
        self._line(span, f"try: r = h{id}({arguments})")
        self._line(span, "except ScriptError: r = raised()")
        after = self._routine.blocks[call.resume][:1]
        is_used = any(isinstance(getattr(it, "value", None), form.Result) for it in after)
        stopped = "thread.stopped" if self._resumed else "(u := Q.current) and u.stopped"
        self._line(span, f"if {needs_finishing(direct, is_used)} or J or {stopped}:")
        self._indent += 1
        self._line(span, f"r = d{id}(r)")
        self._stop_if("isinstance(r, Wait)", call)
        self._indent -= 1 + bool(tests)

    def _direct(self, instruction: form.Instruction) -> Direct | None:
        callee = instruction.callee if isinstance(instruction, form.StoppingCall) else None
        declaration = self._commands.get(callee.id) if isinstance(callee, Command) else None
        return declaration.direct if declaration else None

    def _run_from(self, first: int) -> tuple[Block, int]:
        """It and the blocks that follow, for as long as only a host's commands part them.

        Those hardly ever stop. The number is that of the last block.
        """
        blocks, last = self._routine.blocks, first
        while blocks[last] and self._direct(blocks[last][-1]):
            last += 1
        return [each for block in blocks[first : last + 1] for each in block], last

    def _loop_of_host_calls(self, run: Block, span: Span) -> None:
        """The blocks after its first are written again where they belong, for going on in."""
        prepaid = {each: self._work.before.pop(each) for each in run if each in self._work.before}
        self._in_own_loop = self._charged = self._stops_at_once = True
        self._suite(span, f"for _ in f{max(sum(prepaid.values()), 1)}:", run[:-1])
        self._line(span, "continue")
        self._in_own_loop = self._stops_at_once = False
        self._work.before |= prepaid

    def _sleep(self, span: Span, resume: int) -> None:
        frame = self._frame(str(resume))
        if not self._resumed:
            self._line(span, f"return {frame}, NEXT_TICK")
        elif self._lap_parts(resume):
            self._line(span, f"thread.frame = [{frame[1:-1]}]; thread.step = me.lap({resume})")
            self._line(span, "return NEXT_TICK")
        else:
            self._line(span, f"thread.frame = {frame}; return NEXT_TICK")

    def _lap_parts(self, block: int) -> tuple[int, Block, Block] | None:
        """If `block`, which follows a `wait`, goes straight round to that `wait` again.

        They are the loop's first block, all from there to the `wait`, and `block` itself.
        """
        bottom = self._routine.blocks[block]
        if not (bottom and isinstance(bottom[-1], form.Goto) and bottom[-1].block < block):
            return None
        top, last = self._run_from(first := bottom[-1].block)
        # Scratch slots are lost on leaving a lap, and only at the loop's two ends is none in use.
        is_closed = last == block - 1 and form.targets(top + bottom) <= {first, block + 1}
        return (first, top, bottom) if is_closed and _is_short(top + bottom) else None

    def _stop_if(self, condition: str, stop: form.Stop) -> None:
        if self._stops_at_once:
            self._line(stop.span, f"if {condition}: {self._suspension(str(stop.resume))}")
        else:
            self._stops = True
            self._line(stop.span, f"if {condition}: pc = {stop.resume}; break")


class _LapEmitter(_Emitter):
    def lap(self, block: int) -> PythonText:
        parts = self._lap_parts(block)
        assert parts is not None
        first, top, bottom = parts
        span, self._stops_at_once = top[-1].span, True
        stored = form.slots_set(form.walk(top + bottom))
        self._changed = sorted({index for index in stored if index < self._routine.saved})
        # It is short, and runs once a turn.
        for instruction in top + bottom:
            self._work.before.pop(instruction, None)
        count = _counting_step(bottom[:-1], top)
        if count is None:
            self._instructions(bottom[:-1] + top, span)
        else:
            self._instructions(bottom[:-2], span)
            self._count(*count, first)
            self._instructions(top[1:], span)
        # Any result that it reads is that of one of its own calls.
        self._reads_result = False
        return self._listing(self._resumed_head("frame = thread.frame"), span)

    def _suspension(self, block: str) -> str:
        return f"thread.step = me.resume; {super()._suspension(block)}"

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
        for index in self._changed:
            self._line(span, f"frame[{index + 2}] = v{index}")
        self._line(span, "return NEXT_TICK")


def _slots(first: int, end: int) -> str:
    return ", ".join(f"v{index}" for index in range(first, end))


def _is_next_tick(call: form.Instruction) -> bool:
    if not (isinstance(call, form.StoppingCall) and isinstance(call.callee, Command)):
        return False
    return call.callee.id == WAIT and call.arguments == [NumberConstant(1)]


def _is_short(block: Block) -> bool:
    return len(list(form.walk(block))) <= _LONGEST_LAP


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
