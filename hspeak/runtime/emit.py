"""Writes a routine as a Python function, in either of two styles.

Called, `c7(room, arguments...)` runs on Python's own stack and returns a number. If it has to
stop, it returns a pair instead: its frame, and the `Wait` or its callee's pair.

Resumed, `r7(thread)` takes up `thread.frame`, and returns a `Wait` to the scheduler.

Either way the slots are Python locals, and a frame is built only at a stop. The only names are
these: `v` slots, `c` and `r` routines, `R` their descriptions, `k` commands, and the linker's
helpers. A script's own text gets in only as string constants.
"""

from collections.abc import Mapping
from typing import NamedTuple

from compat.commands.declare import Declaration
from hspeak.compiler.symbols import Command, Op
from hspeak.resumable import form
from hspeak.resumable.expressions import RUN_SCRIPT_BY_ID, WAIT
from hspeak.resumable.form import Block, Routine, Unit, Value
from hspeak.runtime.values import number, test, unwrapped
from hspeak.syntax.source import Span

_COMPUTED = {
    Op.RANDOM: "random",
    Op.EXPONENT: "exponent",
    Op.MODULUS: "modulus",
    Op.DIVIDE: "divide",
    Op.SQRT: "square_root",
}


class Listing(NamedTuple):
    text: str
    #: Where each line came from.
    spans: list[Span]


def emit(routine: Routine, resumed: bool, commands: Mapping[int, Declaration]) -> Listing:
    return _Emitter(routine, resumed, commands).function()


class _Emitter:
    def __init__(
        self, routine: Routine, resumed: bool, commands: Mapping[int, Declaration]
    ) -> None:
        self._routine = routine
        self._resumed = resumed
        self._commands = commands
        self._lines: list[str] = []
        self._spans: list[Span] = []
        self._indent = 1
        self._block = 0
        self._calls_scripts = self._reads_result = False
        self._stops = self._callee_stops = False
        self._gone_to: set[int] = set()
        for block in routine.blocks:
            self._find_targets(block)

    def function(self) -> Listing:
        blocks = self._routine.blocks
        span = blocks[-1][-1].span
        if len(blocks) > 1:
            self._line(span, "while True:")
            self._indent += 1
        self._dispatch(0, len(blocks), span)
        self._indent = 1
        if self._stops:
            self._suspend(span)
        head = self._resumed_head() if self._resumed else self._called_head()
        return Listing("\n".join(head + self._lines), [span] * len(head) + self._spans)

    def _called_head(self) -> list[str]:
        routine = self._routine
        head = [f"def c{routine.unit.number}(room, {_slots(0, routine.parameters)}):"]
        head.append(" if room < 0: return too_deep()")
        # Without loops, only scripts that call others can run away.
        if self._calls_scripts:
            head.append(" next(fuel)")
        cleared = [f"v{index}" for index in range(routine.parameters, routine.saved)]
        cleared += ["pc"] * (len(routine.blocks) > 1)
        return [*head, f" {' = '.join(cleared)} = 0"] if cleared else head

    def _resumed_head(self) -> list[str]:
        head = [f"def r{self._routine.unit.number}(thread):"]
        head.append(f" me, pc, {_slots(0, self._routine.saved)} = thread.frame")
        head += [" room = thread.room"] * self._calls_scripts
        return head + [" r = thread.result"] * self._reads_result

    def _suspend(self, span: Span) -> None:
        me = "me" if self._resumed else f"R{self._routine.unit.number}"
        frame = f"({me}, pc, {_slots(0, self._routine.saved)})"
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
            self._block = first
            self._instructions(self._routine.blocks[first], span)
            return
        middle = (first + end) // 2
        self._line(span, f"if pc < {middle}:")
        self._indent += 1
        self._dispatch(first, middle, span)
        self._indent -= 1
        self._dispatch(middle, end, span)

    def _instructions(self, block: Block, span: Span) -> None:
        for instruction in block:
            self._instruction(instruction)
        if not block:
            self._line(span, "pass")

    def _suite(self, span: Span, header: str, block: Block) -> None:
        self._line(span, header)
        self._indent += 1
        self._instructions(block, span)
        self._indent -= 1

    def _instruction(self, instruction: form.Instruction) -> None:
        span = instruction.span
        match instruction:
            case form.Store():
                self._store(span, instruction.target, instruction.value)
            case form.Call():
                target = number(instruction.target) if instruction.target else None
                self._call(span, target, instruction.callee, instruction.arguments)
            case form.StoppingCall():
                self._stopping_call(instruction)
            case form.If():
                self._if(instruction)
            case form.Loop():
                self._suite(span, "for _ in fuel:", instruction.body)
            case form.Jump():
                self._line(span, "continue" if instruction.again else "break")
            case form.Goto():
                self._goto(span, instruction.block)
            case form.Return():
                self._return(instruction)
            case form.Compute():
                target = number(instruction.target)
                operation = f"{_COMPUTED[instruction.op]}({_list(instruction.operands)})"
                self._line(span, f"try: {target} = {operation}")
                self._line(
                    span, f"except ScriptError: fail(); {target} = {number(instruction.leftover)}"
                )
            case form.Start():
                given = f"R{instruction.unit.number}, ({_list(instruction.arguments)})"
                self._line(
                    span,
                    f"r = start({given}, {instruction.paused}, {number(instruction.identity)})",
                )
                self._stop_if("r", instruction)
            case form.Share():
                self._line(span, f"{number(instruction.target)} = [{_list(instruction.values)}]")
            case form.Complain():
                self._line(span, f"core.complain({instruction.message!r})")

    def _store(self, span: Span, variable: form.Variable, value: Value) -> None:
        self._reads_result |= isinstance(value, form.Result)
        target, raw = number(variable), unwrapped(value)
        if raw.fits:
            self._line(span, f"{target} = {raw.text}")
            return
        name = target if isinstance(variable, form.Slot) else "w"
        self._line(
            span, f"{target} = {raw.text}" if name == target else f"{target} = w = {raw.text}"
        )
        self._line(span, f"if {raw.overflow(name, name)}: {target} = wrap({name})")

    def _if(self, branch: form.If) -> None:
        if branch.then or not branch.otherwise:
            self._suite(branch.span, f"if {test(branch.condition)}:", branch.then)
        if branch.otherwise:
            header = "else:" if branch.then else f"if {test(branch.condition, negated=True)}:"
            self._suite(branch.span, header, branch.otherwise)

    def _goto(self, span: Span, block: int) -> None:
        charged = block <= self._block and not self._has_just_slept()
        self._line(span, f"{'next(fuel); ' * charged}pc = {block}; continue")

    def _has_just_slept(self) -> bool:
        """Whether the only way into this block is to wake from a sleep."""
        before = self._routine.blocks[self._block - 1] if self._block else []
        return bool(before) and _is_next_tick(before[-1]) and self._block not in self._gone_to

    def _find_targets(self, block: Block) -> None:
        for instruction in block:
            if isinstance(instruction, form.Goto):
                self._gone_to.add(instruction.block)
            elif isinstance(instruction, form.If):
                self._find_targets(instruction.then + instruction.otherwise)

    def _return(self, instruction: form.Return) -> None:
        value = number(instruction.value)
        if self._resumed:
            value = f"thread.leave({value}, {instruction.lingers})"
        self._line(instruction.span, f"return {value}")

    def _call(
        self, span: Span, target: str | None, callee: Command | Unit, given: list[Value]
    ) -> None:
        assign = f"{target} = " if target else ""
        if _is_script(callee):
            self._calls_scripts = True
            name = f"c{callee.number}" if isinstance(callee, Unit) else "run_by_id"
            self._line(span, f"{assign}{name}(room - 1, {_list(given)})")
            return
        assert isinstance(callee, Command)
        declaration = self._commands.get(callee.id)
        if declaration and declaration.defaults is not None:
            given = given[: len(declaration.defaults)]
        call = f"k{callee.id & 0xFFFFFFFF}({_list(given)})"
        if target and target != "r" and not (declaration and declaration.gives_int):
            call = f"+({call} or 0)"
        self._line(span, f"try: {assign}{call}")
        self._line(span, f"except ScriptError: {assign}fail()")

    def _stopping_call(self, call: form.StoppingCall) -> None:
        if _is_next_tick(call):
            self._line(call.span, "r = NEXT_TICK")
            self._stop_if(None, call)
            return
        self._call(call.span, "r", call.callee, call.arguments)
        self._callee_stops |= _is_script(call.callee)
        self._stop_if(
            "r.__class__ is tuple" if _is_script(call.callee) else "isinstance(r, Wait)", call
        )

    def _stop_if(self, condition: str | None, stop: form.Stop) -> None:
        self._stops = True
        guard = f"if {condition}: " if condition else ""
        self._line(stop.span, f"{guard}pc = {stop.resume}; break")

    def _line(self, span: Span, text: str) -> None:
        self._lines.append(" " * self._indent + text)
        self._spans.append(span)


def _is_script(callee: Command | Unit) -> bool:
    return isinstance(callee, Unit) or callee.id == RUN_SCRIPT_BY_ID


def _is_next_tick(call: form.Instruction) -> bool:
    if not (isinstance(call, form.StoppingCall) and isinstance(call.callee, Command)):
        return False
    return call.callee.id == WAIT and call.arguments == [form.Constant(1)]


def _slots(first: int, end: int) -> str:
    return ", ".join(f"v{index}" for index in range(first, end))


def _list(values: list[Value]) -> str:
    return "".join(f"{number(value)}, " for value in values)
