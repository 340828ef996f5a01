"""Writes a routine of the resumable form.

One that can stop becomes a step: a `switch` on the thread's resume point, with a case for each
block. One that cannot is a subscript of a script that can, and is called with the heap.
"""

from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import Command, Op, Script
from hspeak.targets.lowering import commands
from hspeak.targets.lowering.code import Code, call, operation
from hspeak.targets.lowering.names import PREFIX
from hspeak.targets.lowering.routines import SourceNumber, can_stop, even
from hspeak.targets.lowering.run_time_part import run_time_part
from hspeak.targets.lowering.survey import is_rewritten
from hspeak.targets.lowering.variables import Variables
from hspeak.targets.lowering.writer import FRAME, HEAP, NEW, THREAD, Writer
from hspeak.targets.resumable import form
from hspeak.targets.resumable.form import Block, Unit, Value, walk

_POINT = f"{PREFIX}point"


class StepWriter:
    """Run it under `recursion.unlimited`."""

    def __init__(self, writer: Writer, unit: Unit) -> None:
        self._writer, self._page, self._unit = writer, writer.page, unit
        self._routine = writer.routines.of(unit)
        self._variables = Variables(writer, unit)
        self._is_step = can_stop(unit)
        instructions = [each for block in self._routine.blocks for each in walk(block)]
        self._stops = [each for each in instructions if isinstance(each, form.Stop)]
        self._share = next((each for each in instructions if isinstance(each, form.Share)), None)
        self._cases = _Cases(self._routine.blocks)
        self._has_choice = len(self._cases.numbers) > 1
        self._case = 0
        self._next_case: int | None = None
        self._restarts = False

    def write(self) -> None:
        writer, unit, variables = self._writer, self._unit, self._variables
        span = unit.block.span if unit.block else unit.script.span
        assert span
        if self._is_step:
            name, parameters, own = writer.names.step(unit), [HEAP, THREAD], variables.names
        else:
            count = self._routine.parameters
            name, parameters = writer.names.of(unit.script), [HEAP, *variables.names[:count]]
            own = variables.names[count:]
        uses_frame = self._is_step and (variables.uses_frame or self._share is not None)
        if self._is_step and writer.routines.frame_size(unit) > run_time_part().value(
            "largest record"
        ):
            writer.report.tell("too-big-to-lower", span)
        self._page.quote(span)
        with writer.script(span, "script", name, parameters):
            with self._page.separately() as cases:
                self._write_cases()
            uses = {
                FRAME: uses_frame,
                NEW: any(map(_needs_new, self._stops)),
                _POINT: self._restarts,
            }
            writer.variables([*own, *(name for name, used in uses.items() if used)])
            if uses_frame:
                writer.line(f"{FRAME} := {writer.get(THREAD, 'T:frame')}")
            self._write_switch(cases)

    def _write_switch(self, cases: list[str]) -> None:
        writer = self._writer
        point = writer.get(THREAD, "T:point") if self._is_step and self._has_choice else 0
        if self._restarts:
            if point:
                writer.line(f"{_POINT} := {point}")
            opening, closing = f"do (switch ({_POINT}) do (", "))"
        elif self._has_choice:
            opening, closing = f"switch ({point}) do (", ")"
        else:
            self._page.lines += [line.removeprefix("    ") for line in cases[1:-1]]
            return
        writer.line(opening)
        self._page.lines += cases
        writer.line(closing)

    def _write_cases(self) -> None:
        numbers = self._cases.numbers
        for number, following in zip(numbers, [*numbers[1:], None], strict=True):
            block, self._case, self._next_case = self._routine.blocks[number], number, following
            with self._page.indented(), self._page.block(f"case ({number}) do ("):
                self._variables.load_for(block)
                self._instructions(block)
                if self._cases.runs_on(number):
                    self._go_to(number + 1)

    def _go_to(self, number: int) -> None:
        number = self._cases.destination(number)
        if self._cases.resumes_itself(number):
            self._set_point(number)
        if number == self._next_case:
            # In a `switch`, this goes on into the next case.
            self._writer.line("continue")
        else:
            self._restarts = True
            self._writer.line(f"{_POINT} := {number}, continue(2)")

    def _set_point(self, number: int) -> None:
        if self._has_choice:
            self._writer.line(self._writer.put(THREAD, "T:point", number))

    def _instructions(self, block: Block) -> None:
        for instruction in block:
            if not isinstance(instruction, (form.Goto, form.Jump)):
                self._page.quote(instruction.span)
            self._instruction(instruction)

    def _instruction(self, instruction: form.Instruction) -> None:
        variables, mark = self._variables, self._page.mark(instruction.span)
        match instruction:
            case form.Store():
                self._writer.line(f"{mark}{variables.store(instruction.target, instruction.value)}")
            case form.Share():
                self._write_share(instruction)
            case form.Compute():
                self._writer.line(variables.assign(instruction.target, self._compute(instruction)))
            case form.PlainCall(target=target):
                code = self._call(instruction)
                self._writer.line(variables.assign(target, code) if target else code)
            case form.Stop():
                self._stop(instruction, mark)
            case form.Complain():
                fault = self._writer.names.run_time("no such loop")
                self._writer.line(f"{mark}{self._writer.run_time('report', fault)}")
            case form.Conditional():
                self._if(instruction)
            case form.Loop():
                self._loop(instruction)
            case form.Jump():
                self._writer.line("continue(1)" if instruction.again else "break(1)")
            case form.Goto():
                self._go_to(instruction.block)
            case form.Leave():
                self._writer.line(f"exit returning({mark}{self._leaving(instruction)})")

    def _write_share(self, share: form.Share) -> None:
        writer, variables = self._writer, self._variables
        size = even(run_time_part().value("V:variables") + len(share.values))
        owner = [FRAME] if self._is_step else []
        writer.line(variables.assign(share.target, writer.run_time("share", HEAP, size, *owner)))
        for index, value in enumerate(share.values):
            writer.line(variables.store(form.Cell(share.target, index), value))

    def _compute(self, compute: form.Compute) -> Code:
        variables, op, mark = self._variables, compute.op, self._page.mark(compute.span)
        operands = [variables.value(each) for each in compute.operands]
        worked_out = [each for each in compute.operands if not variables.is_leaf(each)]
        left_over = worked_out[-1] if worked_out else form.NumberConstant(0)
        is_safe = op in (Op.DIVIDE, Op.MODULUS) and operands[1].number
        if op is Op.RANDOM or is_safe or left_over == compute.leftover:
            return operation(op, operands, mark)
        checked = self._writer.names.run_time(f"checked {op.name.lower()}")
        return call(mark + checked, *operands, variables.value(compute.leftover))

    def _call(self, instruction: form.PlainCall) -> Code:
        callee, writer = instruction.callee, self._writer
        arguments = [self._variables.argument(each) for each in instruction.arguments]
        if isinstance(callee, Command):
            return writer.calls.write(instruction.span, callee, arguments)
        if is_rewritten(callee.script):
            name = self._page.mark(instruction.span) + writer.names.of(callee.script)
            return call(name, HEAP, *arguments)
        return writer.calls.write(instruction.span, callee.script, arguments)

    def _stop(self, stop: form.Stop, mark: str) -> None:
        writer = self._writer
        if not self._cases.resumes_itself(self._case):
            self._set_point(self._cases.destination(stop.resume))
        match stop:
            case form.StoppingCall(callee=Command(id=commands.WAIT), arguments=[ticks]):
                self._sleep(self._variables.value(ticks), stop.resume)
            case _:
                writer.line(f"exit returning({mark}{_write_stop(writer, self._variables, stop)})")

    def _sleep(self, ticks: Code, resume: int) -> None:
        if ticks.number is not None and ticks.number > 0:
            self._writer.line(f"exit returning({ticks})")
            return
        if ticks.number is None:
            waits = operation(Op.GREATER_THAN, [ticks, Code("0")])
            self._writer.line(f"if ({waits}) then (exit returning({ticks}))")
        self._go_to(resume)

    def _leaving(self, leave: form.Leave) -> Code:
        writer, result = self._writer, self._variables.value(leave.value)
        if self._is_step:
            return writer.run_time("leave", HEAP, THREAD, result, *["true"] * leave.lingers)
        if self._share:
            return writer.run_time(
                "release", HEAP, self._variables.value(self._share.target), result
            )
        return result

    def _if(self, branch: form.Conditional) -> None:
        page = self._page
        if (taken := _truth(branch.condition)) is not None:
            self._instructions(branch.then if taken else branch.otherwise)
            return
        if not branch.then:
            branch = form.Conditional(branch.span, _negated(branch.condition), branch.otherwise, [])
        page.line(f"if ({self._variables.value(branch.condition)}) then (")
        while True:
            with page.indented():
                self._instructions(branch.then)
            match branch.otherwise:
                case [form.Conditional() as inner] if _truth(inner.condition) is None:
                    branch = inner
                    page.line(f") elseif ({self._variables.value(branch.condition)}) then (")
                case _:
                    break
        if branch.otherwise:
            with page.block(") else ("):
                self._instructions(branch.otherwise)
        else:
            page.line(")")

    def _loop(self, loop: form.Loop) -> None:
        condition, body = Code("true"), loop.body
        match body:
            case [
                form.Conditional(condition=ends, then=[form.Jump(again=False)], otherwise=[]),
                *rest,
            ]:
                condition, body = self._variables.value(_negated(ends)), rest
        with self._page.block(f"while ({condition}) do ("):
            self._instructions(body)


def _negated(condition: Value) -> Value:
    """It is fit only for testing: it may not be 0 or 1."""
    match condition:
        case form.Operation(Op.NOT, [inner]):
            return inner
    return form.Operation(Op.NOT, [condition])


def _truth(condition: Value) -> bool | None:
    """Whether a condition always or never holds, which HSpeak would warn of."""
    match condition:
        case form.Multitasking():
            return True
        case form.NumberConstant(value=value):
            return bool(value)
        case form.Operation(Op.NOT, [inner]):
            return None if (holds := _truth(inner)) is None else not holds
    return None


class _Cases:
    """Which blocks need a `case`, and how a thread gets from one to another."""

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


def _write_stop(writer: Writer, variables: Variables, stop: form.Stop) -> Code:
    """Write whatever must come first, and return what the step is to give."""
    if isinstance(stop, form.Start):
        return _start(writer, variables, stop)
    assert isinstance(stop, form.StoppingCall)
    arguments = [variables.value(each) for each in stop.arguments]
    if isinstance(stop.callee, Unit):
        writer.fill_new_frame(stop.callee, arguments)
        return writer.run_time("call", HEAP, THREAD, NEW, f"@{writer.names.step(stop.callee)}")
    return _command(writer, stop, stop.callee, arguments)


def _needs_new(stop: form.Stop) -> bool:
    """Whether it uses the variable `NEW`."""
    callee = stop.callee if isinstance(stop, form.StoppingCall) else None
    return not isinstance(callee, Command) or callee.id in commands.RESTARTING


def _command(writer: Writer, stop: form.Stop, command: Command, arguments: list[Code]) -> Code:
    id = command.id
    if id in commands.STOPPING:
        return writer.run_time(commands.STOPPING[id], HEAP, THREAD, *arguments)
    if id in commands.RESTARTING:
        kind = writer.names.run_time("K:load")
        writer.line(f"{NEW} := {writer.run_time('new want', HEAP, kind, THREAD)}")
        for field, argument in enumerate(arguments, run_time_part().value("N:arguments")):
            writer.line(writer.put(NEW, field, argument))
        return writer.run_time(commands.RESTARTING[id], HEAP, THREAD, NEW)
    result = writer.calls.write(stop.span, command, arguments)
    if id == commands.RUN_SCRIPT_BY_ID:
        # If that script can stop, its stub gives this thread a new frame to go on in.
        return writer.run_time("go on", HEAP, THREAD, result)
    writer.line(writer.run_time("before command", HEAP))
    lost = (
        [writer.names.run_time(commands.RESULT_IF_LOST[id])]
        if id in commands.RESULT_IF_LOST
        else []
    )
    return writer.run_time("after command", HEAP, THREAD, result, *lost)


def _start(writer: Writer, variables: Variables, start: form.Start) -> Code:
    unit = start.unit
    writer.fill_new_frame(unit, [variables.value(each) for each in start.arguments])
    # The first arguments are the records of shared variables, which the child must keep alive.
    if unit.block:
        borrowed = 0 if unit.block.prepared_call else len(start.arguments)
    else:
        borrowed = len(start.arguments) - len(unit.script.parameters)
    stopped = writer.names.run_time("paused") if start.paused else 0
    step, id = f"@{writer.names.step(unit)}", _known_as(writer, variables, start)
    return writer.run_time("start", HEAP, THREAD, NEW, step, id, borrowed, stopped)


def _known_as(writer: Writer, variables: Variables, start: form.Start) -> object:
    """What `script id` is to give for the child."""
    identity, block = start.identity, start.unit.block
    if isinstance(identity, SourceNumber) and isinstance(identity.node, tree.Id):
        return variables.value(identity)
    if isinstance(identity, SourceNumber) or not isinstance(identity, form.NumberConstant):
        return call(writer.names.library("decode trigger"), variables.value(identity))
    target = block.only_call.target if block and block.only_call else None
    return writer.names.id_of(target if isinstance(target, Script) else start.unit.script)
