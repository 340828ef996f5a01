"""Writes a routine as a Python function, in either of two styles, and its laps as more.

Called, `c7(room, arguments...)` runs on Python's own stack and returns a number. If it has to
stop, it returns a pair instead: its frame, and the `Wait` or its callee's pair.

Resumed, `r7(thread)` takes up `thread.frame`, and returns a `Wait` to the scheduler.

A lap is resumed too, but holds only one pass of a loop that waits each tick (see `laps`).

In all of them the slots are Python locals, and a frame is built only at a stop. The only names
are these: `v` slots, `c` and `r` routines, `R` their descriptions, `k` commands, and the linker's
helpers. A script's own text gets in only as string constants.
"""

from collections.abc import Mapping
from typing import NamedTuple

from compat.arithmetic import HIGHEST, LOWEST
from compat.commands.declare import Declaration, Inline
from hspeak.compiler.symbols import Command, Op
from hspeak.resumable import form
from hspeak.resumable.expressions import RUN_SCRIPT_BY_ID
from hspeak.resumable.form import Block, Routine, Unit, Value
from hspeak.runtime import inlining, ranges
from hspeak.runtime.laps import changed_by_lap, counting_step, is_lap, is_next_tick
from hspeak.runtime.values import Known, number, test, unwrapped, wrapped
from hspeak.syntax.source import Span

_COMPUTED = {
    Op.RANDOM: "random",
    Op.EXPONENT: "exponent",
    Op.MODULUS: "modulus",
    Op.DIVIDE: "divide",
    Op.SQRT: "square_root",
}
#: A counter with a smaller step and end than this cannot wrap.
_SAFE = (1 << 30) - 1


class Listing(NamedTuple):
    text: str
    #: Where each line came from.
    spans: list[Span]


def emit(routine: Routine, resumed: bool, commands: Mapping[int, Declaration]) -> Listing:
    return _Emitter(routine, resumed, commands).function()


def emit_lap(routine: Routine, block: int, commands: Mapping[int, Declaration]) -> Listing:
    return _LapEmitter(routine, True, commands).lap(block)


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
        self._known: Known = {}
        #: Whether every way to this point has drawn on the budget.
        self._charged = resumed
        #: The steps of the counted loops, which Python's `for` takes for them.
        self._implied: set[form.Instruction] = set()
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
        return self._listing(self._resumed_head() if self._resumed else self._called_head(), span)

    def _listing(self, head: list[str], span: Span) -> Listing:
        return Listing("\n".join(head + self._lines), [span] * len(head) + self._spans)

    def _called_head(self) -> list[str]:
        routine = self._routine
        head = [f"def c{routine.unit.number}(room, {_slots(0, routine.parameters)}):"]
        head.append(" if room < 0: return too_deep()")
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
            self._instructions(self._routine.blocks[first], span)
            return
        middle = (first + end) // 2
        self._line(span, f"if pc < {middle}:")
        self._indent += 1
        self._dispatch(first, middle, span)
        self._indent -= 1
        self._dispatch(middle, end, span)

    def _instructions(self, block: Block, span: Span) -> None:
        written = len(self._lines)
        for instruction in block:
            if instruction not in self._implied:
                self._instruction(instruction)
        if len(self._lines) == written:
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
                self._plain_call(instruction)
            case form.StoppingCall():
                self._stopping_call(instruction)
            case form.If():
                self._if(instruction)
            case form.Loop():
                self._loop(instruction)
            case form.Jump():
                self._line(span, "continue" if instruction.again else "break")
            case form.Goto():
                self._goto(span, instruction.block)
            case form.Return():
                self._return(instruction)
            case form.Compute():
                target = self._number(instruction.target)
                operation = f"{_COMPUTED[instruction.op]}({self._list(instruction.operands)})"
                self._line(span, f"try: {target} = {operation}")
                leftover = self._number(instruction.leftover)
                self._line(span, f"except ScriptError: fail(); {target} = {leftover}")
                self._learn(instruction.target, None)
            case form.Start():
                given = f"R{instruction.unit.number}, ({self._list(instruction.arguments)})"
                identity = self._number(instruction.identity)
                self._line(span, f"r = start({given}, {instruction.paused}, {identity})")
                self._stop_if("r", instruction)
            case form.Share():
                self._line(
                    span, f"{self._number(instruction.target)} = [{self._list(instruction.values)}]"
                )
                self._learn(instruction.target, None)
            case form.Complain():
                self._line(span, f"core.complain({instruction.message!r})")

    def _store(self, span: Span, variable: form.Variable, value: Value) -> None:
        self._reads_result |= isinstance(value, form.Result)
        target, raw = self._number(variable), unwrapped(value, self._known)
        self._learn(variable, raw[1:] if raw.fits else None)
        if raw.fits:
            self._line(span, f"{target} = {raw.text}")
            return
        name = target if isinstance(variable, form.Slot) else "w"
        self._line(
            span, f"{target} = {raw.text}" if name == target else f"{target} = w = {raw.text}"
        )
        self._line(span, f"if {raw.overflow(name, name)}: {target} = wrap({name})")

    def _learn(self, variable: form.Variable | None, bounds: tuple[int, int] | None) -> None:
        if isinstance(variable, form.Slot):
            self._known[variable.index] = bounds or (LOWEST, HIGHEST)

    def _if(self, branch: form.If) -> None:
        before, charged, outcomes = self._known, self._charged, []
        has_then = bool(branch.then or not branch.otherwise)
        condition = test(branch.condition, before, negated=not has_then)
        for block, holds in ((branch.then, True), (branch.otherwise, False)):
            self._known = ranges.assuming(before, branch.condition, holds)
            if has_then if holds else block:
                header = "else:" if has_then and not holds else f"if {condition}:"
                self._suite(branch.span, header, block)
            if not (block and isinstance(block[-1], (form.Jump, form.Goto, form.Return))):
                outcomes.append(self._known)
            self._charged = charged
        self._known = ranges.either(outcomes[0], outcomes[-1]) if outcomes else {}

    def _loop(self, loop: form.Loop) -> None:
        steady, charged = ranges.unchanged_by(loop.body, self._known), self._charged
        self._charged = True
        if loop.counted:
            self._counted_loop(loop, loop.counted, steady)
        else:
            self._known = dict(steady)
            self._suite(loop.span, "for _ in fuel:", loop.body)
        self._known, self._charged = steady, charged

    def _counted_loop(self, loop: form.Loop, counted: form.Counted, steady: Known) -> None:
        span, given = loop.span, (counted.counter, counted.last, counted.step)
        first, last, step = (wrapped(each, self._known) for each in given)
        name, rises = first.text, step.low > 0
        values = f"range({name}, {last.text} {'+-'[step.high < 0]} 1, {step.text})"
        self._known = dict(steady)
        falls_short = step.high < 0 and last.low + step.low >= LOWEST
        if (rises and last.high + step.high <= HIGHEST) or falls_short:
            low, high = (first.low, last.high) if rises else (last.low, first.high)
            self._learn(counted.counter, (low, max(low, high)))
            ending = f"{name} + {step.text}"
        else:
            usual = f"0 < {step.text} < {_SAFE} > {last.text}"
            values = f"{values} if {usual} else" * (step.high > 0)
            values += f" counting({name}, {last.text}, {step.text})"
            ending = f"wrap({name} + {step.text})"
        self._implied.add(counted.advance)
        # The counter is set a step back, so that it ends up right even if there is no pass.
        self._line(span, f"w = compress({values}, fuel); {name} -= {step.text}")
        self._suite(span, f"for {name} in w:", loop.body[1:])
        self._line(span, f"else: {name} = {ending}")

    def _goto(self, span: Span, block: int) -> None:
        charged = block <= self._block and not self._has_just_slept()
        self._line(span, f"{'next(fuel); ' * charged}pc = {block}; continue")

    def _has_just_slept(self) -> bool:
        """Whether the only way into this block is to wake from a sleep."""
        before = self._routine.blocks[self._block - 1] if self._block else []
        return bool(before) and is_next_tick(before[-1]) and self._block not in self._gone_to

    def _find_targets(self, block: Block) -> None:
        for instruction in block:
            if isinstance(instruction, form.Goto):
                self._gone_to.add(instruction.block)
            elif isinstance(instruction, form.If):
                self._find_targets(instruction.then + instruction.otherwise)

    def _return(self, instruction: form.Return) -> None:
        value = self._number(instruction.value)
        if self._resumed:
            value = f"thread.leave({value}, {instruction.lingers})"
        self._line(instruction.span, f"return {value}")

    def _plain_call(self, call: form.Call) -> None:
        target = self._number(call.target) if call.target else None
        declaration = (
            self._commands.get(call.callee.id) if isinstance(call.callee, Command) else None
        )
        template = declaration and declaration.inline
        if (
            declaration
            and template
            and (found := inlining.expand(template, call.arguments, self._known))
        ):
            given = self._list(call.arguments[: len(declaration.defaults or ())])
            self._in_line(call.span, target, *found, f"checked(k{declaration.id}, {given})")
            self._learn(call.target, template.within)
        else:
            self._call(call.span, target, call.callee, call.arguments)
            self._learn(call.target, None)

    def _in_line(
        self, span: Span, target: str | None, preparation: list[str], filled: Inline, call: str
    ) -> None:
        """Anything unusual is left to the command itself, so only it needs to know the rules."""
        assign = f"{target} = " if target else ""
        gives = f"{assign}{filled.gives}" if target or not filled.does else ""
        steps = "; ".join(filter(None, [filled.does, gives]))
        for statement in preparation:
            self._line(span, statement)
        if filled.when:
            self._line(span, "try:")
            self._line(span, f" if {filled.when}: {steps}")
            self._line(span, f" else: {assign}{call}")
        else:
            self._line(span, f"try: {steps}")
        self._line(span, f"except LookupError: {assign}{call}")

    def _call(
        self, span: Span, target: str | None, callee: Command | Unit, given: list[Value]
    ) -> None:
        assign = f"{target} = " if target else ""
        if _is_script(callee):
            # Without loops, only scripts that call others can run away.
            assign = "next(fuel); " * (not self._charged) + assign
            self._calls_scripts = self._charged = True
            name = f"c{callee.number}" if isinstance(callee, Unit) else "run_by_id"
            self._line(span, f"{assign}{name}(room - 1, {self._list(given)})")
            return
        assert isinstance(callee, Command)
        declaration = self._commands.get(callee.id)
        if declaration and declaration.defaults is not None:
            given = given[: len(declaration.defaults)]
        call = f"k{callee.id & 0xFFFFFFFF}({self._list(given)})"
        if target and target != "r" and not (declaration and declaration.gives_int):
            call = f"+({call} or 0)"
        self._line(span, f"try: {assign}{call}")
        self._line(span, f"except ScriptError: {assign}fail()")

    def _stopping_call(self, call: form.StoppingCall) -> None:
        if is_next_tick(call):
            self._sleep(call.span, call.resume)
            return
        self._call(call.span, "r", call.callee, call.arguments)
        self._callee_stops |= _is_script(call.callee)
        self._stop_if(
            "r.__class__ is tuple" if _is_script(call.callee) else "isinstance(r, Wait)", call
        )

    def _sleep(self, span: Span, resume: int) -> None:
        frame = self._frame(str(resume))
        if not self._resumed:
            self._line(span, f"return {frame}, NEXT_TICK")
        elif is_lap(self._routine, resume):
            self._line(span, f"thread.frame = [{frame[1:-1]}]; thread.step = me.lap({resume})")
            self._line(span, "return NEXT_TICK")
        else:
            self._line(span, f"thread.frame = {frame}; return NEXT_TICK")

    def _stop_if(self, condition: str, stop: form.Stop) -> None:
        self._stops = True
        self._line(stop.span, f"if {condition}: pc = {stop.resume}; break")

    def _number(self, value: Value) -> str:
        return number(value, self._known)

    def _list(self, values: list[Value]) -> str:
        return "".join(f"{self._number(value)}, " for value in values)

    def _line(self, span: Span, text: str) -> None:
        self._lines.append(" " * self._indent + text)
        self._spans.append(span)


class _LapEmitter(_Emitter):
    def lap(self, block: int) -> Listing:
        top, bottom = self._routine.blocks[block - 1 : block + 1]
        span = top[-1].span
        count = counting_step(bottom[:-1], top)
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
        self._known = ranges.assuming(self._known, is_over, False)

    def _goto(self, span: Span, block: int) -> None:
        self._line(span, f"return thread.go_on({self._frame(str(block))})")

    def _sleep(self, span: Span, resume: int) -> None:
        for index in changed_by_lap(self._routine, resume):
            self._line(span, f"frame[{index + 2}] = v{index}")
        self._line(span, "return NEXT_TICK")


def _is_script(callee: Command | Unit) -> bool:
    return isinstance(callee, Unit) or callee.id == RUN_SCRIPT_BY_ID


def _slots(first: int, end: int) -> str:
    return ", ".join(f"v{index}" for index in range(first, end))
