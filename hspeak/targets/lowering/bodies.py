"""What the two ways of writing a routine have in common: all but stopping, jumping and leaving."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import Command, Op, ScriptSymbol, Word
from hspeak.language.scripts import never_ends
from hspeak.targets.lowering import commands
from hspeak.targets.lowering.code import Code, call, number, operation
from hspeak.targets.lowering.flow import RESULT, Statement, always_stops
from hspeak.targets.lowering.plain import PlainScripts
from hspeak.targets.lowering.routines import SourceNumber, even
from hspeak.targets.lowering.run_time_part import run_time_part
from hspeak.targets.lowering.variables import Variables
from hspeak.targets.lowering.writer import FRAME, GIVEN, HEAP, NEW, THREAD, Writer
from hspeak.targets.resumable import form
from hspeak.targets.resumable.form import Block, Slot, Unit, Value
from hspeak.targets.values.layout import owns_roots

#: With fewer cases than this, a chain of `elseif` is as quick as a `switch`.
_FEWEST_CASES = 3


class StatementWriter(ABC):
    """Run it under `recursion.unlimited`."""

    def __init__(self, writer: Writer, unit: Unit) -> None:
        self._writer, self._page, self._unit = writer, writer.page, unit
        self._routine = writer.routines.of(unit)
        self._flow = self._routine.flow
        self._source = PlainScripts(writer, quotes=True)
        self._variables = Variables(writer, unit, self._source.value)
        span = unit.block.span if unit.block else unit.script.span
        assert span
        self._span = span
        #: The `do` blocks that are open, innermost last. None stands for a `switch`.
        self._open: list[form.Loop | None] = []
        self._advances: set[form.Instruction] = set()

    # What differs

    @abstractmethod
    def _depth(self) -> Code:
        """How many calls its thread is in."""

    @abstractmethod
    def _stop_here(self, point: int, turns: Code) -> None:
        """Stop the thread, in whose innermost call this is."""

    @abstractmethod
    def _stop_with_callee(self, point: int) -> None: ...

    @abstractmethod
    def _leave(self, result: Code, mark: str) -> None: ...

    @abstractmethod
    def _go_to(self, number: int) -> None: ...

    def _sides(self, branch: form.Conditional) -> tuple[Block, Block]:
        return branch.then, branch.otherwise

    # Instructions

    def _declare(self, names: Sequence[str], lines: Sequence[str]) -> None:
        """Declare `names`, and whichever of the writer's own variables `lines` use."""
        text = "\n".join(lines)
        self._writer.variables([*names, *(it for it in (FRAME, GIVEN, NEW) if f"{it} :=" in text)])

    def _instructions(self, block: Block) -> bool:
        """Return whether the end can be reached."""
        for instruction in block:
            if instruction in self._advances:
                continue
            if not isinstance(instruction, (form.Goto, form.Jump)):
                self._page.quote(instruction.span)
            if not self._instruction(instruction):
                return False
        return True

    def _instruction(self, instruction: form.Instruction) -> bool:
        writer, variables, mark = self._writer, self._variables, self._page.mark(instruction.span)
        match instruction:
            case Statement():
                self._source.statement(instruction.node)
            case form.Store():
                writer.line(f"{mark}{variables.store(instruction.target, instruction.value)}")
            case form.Share():
                self._write_share(instruction)
            case form.Compute():
                writer.line(variables.assign(instruction.target, self._compute(instruction)))
            case form.Arm():
                code = f"@{writer.names.direct(instruction.unit)}"
                later, *lists = map(variables.value, [instruction.later, *instruction.arguments])
                writer.line(f"{mark}{writer.run_time('arm', HEAP, THREAD, later, code, *lists)}")
            case form.PlainCall(callee=Command(id=commands.END_FINALLY)):
                writer.line(writer.run_time("end finally", HEAP, THREAD))
            case form.PlainCall():
                self._plain_call(instruction)
            case form.Stop():
                return self._stop(instruction, mark)
            case form.Complain():
                fault = writer.names.run_time("no such loop")
                writer.line(f"{mark}{writer.run_time('report', fault)}")
            case form.Conditional():
                return self._if(instruction)
            case form.Loop():
                self._loop(instruction)
            case form.Jump():
                levels = self._open[::-1].index(instruction.loop) + 1
                writer.line(f"{'continue' if instruction.again else 'break'}({levels})")
            case form.Goto():
                self._go_to(instruction.block)
            case form.Leave():
                self._leave(self._result_of(instruction), mark)
        return not isinstance(instruction, (form.Jump, form.Goto, form.Leave))

    def _write_share(self, share: form.Share) -> None:
        writer, variables, routine = self._writer, self._variables, self._routine
        size = even(run_time_part().value("V:variables") + len(share.values))
        outer = variables.value(Slot(routine.lists - 1)) if routine.lists else 0
        owner = [FRAME] if routine.needs_frame and writer.routines.can_stop(self._unit) else []
        record = writer.run_time("share", HEAP, size, outer, *owner)
        writer.line(variables.assign(share.target, record))
        if owns_roots(self._unit.script):
            writer.line(writer.put(variables.value(share.target).text, "V:size", -size))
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

    def _plain_call(self, instruction: form.PlainCall) -> None:
        callee, writer, span = instruction.callee, self._writer, instruction.span
        arguments = [self._variables.argument(each) for each in instruction.arguments]
        if isinstance(callee, Unit):
            code = writer.direct_call(span, callee, THREAD, "", arguments)
        elif callee.id == commands.BLOCKING_SCRIPT and writer.routines.can_stop(self._unit):
            block = writer.run_time("make blocking", HEAP, THREAD, self._depth())
            writer.line(f"if (not({writer.get(THREAD, 'T:blocks')})) then ({block})")
            code = number(0)
        else:
            code = writer.calls.write(span, callee, arguments)
        if instruction.target:
            writer.line(self._variables.assign(instruction.target, code))
        elif code.number is None:
            writer.line(code)

    def _result_of(self, leave: form.Leave) -> Code:
        result, script = self._variables.value(leave.value), self._unit.script
        if leave.lingers and not self._unit.block and self._writer.survey.may_interrupt(script):
            return self._writer.run_time("linger", HEAP, THREAD, self._depth(), result)
        return result

    # Stopping

    def _stop(self, stop: form.Stop, mark: str) -> bool:
        writer, point = self._writer, self._flow.destination(stop.resume)
        given = (each for each in _arguments(stop) if not isinstance(each, form.TextConstant))
        arguments = [self._variables.value(each) for each in given]
        is_used = RESULT in self._flow.needed[point]
        match stop:
            case form.StoppingCall(callee=Command(id=commands.WAIT)):
                self._sleep(point, arguments[0])
            case form.StoppingCall(callee=Command(id=commands.BEGIN_FINALLY)):
                writer.line(writer.run_time("begin finally", HEAP, THREAD))
            case form.StoppingCall(callee=Unit() | Command(id=commands.RUN_SCRIPT_BY_ID)):
                self._call(stop, arguments, is_used)
                with self._page.block(f"if ({writer.word('G:unwinding')}) then ("):
                    self._stop_with_callee(point)
            case _:
                if is_used and isinstance(stop, form.Start):
                    self._note_naming()
                turns = Code(mark + self._scheduled(stop, arguments).text)
                if always_stops(stop):
                    self._wait(point, turns)
                    return False
                kept = GIVEN if isinstance(stop, form.Start) else f"({GIVEN} := {turns})"
                with self._page.block(f"if ({kept} >= 0) then ("):
                    self._stop_here(point, Code(GIVEN))
                if is_used:
                    writer.line(f"{GIVEN} := {writer.get(THREAD, 'T:result')}")
        if always_stops(stop):
            return False
        self._go_to(point)
        return True

    def _wait(self, point: int, turns: Code) -> None:
        writer, unit = self._writer, self._unit
        if unit.is_finally or (not unit.block and unit.script in writer.survey.called_in_finally):
            turns = writer.run_time("unless tidying", HEAP, THREAD, turns)
        self._stop_here(point, turns)

    def _note_naming(self) -> None:
        writer = self._writer
        if writer.survey.settings["forgets ancestors"]:
            naming = writer.names.run_time("G:naming")
            writer.line(call(writer.names.library("set extra"), HEAP, naming, "true"))

    def _sleep(self, point: int, ticks: Code) -> None:
        if ticks.number is None:
            with self._page.block(f"if ({operation(Op.GREATER_THAN, [ticks, number(0)])}) then ("):
                self._wait(point, ticks)
        elif ticks.number > 0:
            self._wait(point, ticks)

    def _call(self, stop: form.StoppingCall, arguments: list[Code], is_used: bool) -> None:
        writer, depth, keeping = self._writer, f"{self._depth()} + 1", f"{GIVEN} := " * is_used
        if isinstance(stop.callee, Unit):
            code = writer.direct_call(stop.span, stop.callee, THREAD, depth, arguments)
            writer.line(f"{keeping}{code}")
            return
        allowed = self._page.mark(stop.span) + writer.names.run_time("may call by id")
        code = writer.calls.write(stop.span, stop.callee, arguments)
        refused = f" else ({GIVEN} := -1)" * is_used
        writer.line(f"if ({call(allowed, HEAP, THREAD, depth)}) then ({keeping}{code}){refused}")

    def _scheduled(self, stop: form.Stop, arguments: list[Code]) -> Code:
        """Write whatever must come first, and return what gives the turns to sleep."""
        if isinstance(stop, form.Start):
            return self._start(stop, arguments)
        assert isinstance(stop, form.StoppingCall)
        assert isinstance(stop.callee, Command)
        writer, command, id = self._writer, stop.callee, stop.callee.id
        if id in commands.STOPPING:
            return self._command(commands.STOPPING[id], *arguments)
        if id in commands.RESTARTING:
            kind = writer.names.run_time("K:load")
            writer.line(f"{NEW} := {writer.run_time('new want', HEAP, kind, 0)}")
            for field, argument in enumerate(arguments, run_time_part().value("N:arguments")):
                writer.line(writer.put(NEW, field, argument))
            return self._command(commands.RESTARTING[id], NEW)
        writer.line(writer.run_time("before command", HEAP))
        result = writer.calls.write(stop.span, command, arguments)
        lost = commands.RESULT_IF_LOST.get(id)
        if_lost = [writer.names.run_time(lost)] if lost else []
        return writer.run_time("after command", HEAP, THREAD, result, *if_lost)

    def _command(self, name: str, *arguments: object) -> Code:
        return self._writer.run_time(name, HEAP, THREAD, *arguments)

    def _start(self, start: form.Start, arguments: list[Code]) -> Code:
        writer, unit, id = self._writer, start.unit, self._known_as(start)
        # The first arguments are the records of shared variables. Each keeps the outer ones alive.
        lists = writer.routines.of(unit).lists if unit.block or unit.script.parent else 0
        shared = arguments[lists - 1] if lists else 0
        if isinstance(start, form.StartBranch):
            branch = start.branch
            place = 0 if branch.word is Word.TOGETHER else branch.number
            given = *writer.beginning(unit), NEW, id, shared, place, int(never_ends(branch.body))
            writer.fill_new_frame(unit, arguments)
            return writer.run_time("start branch", HEAP, THREAD, *given)
        paused = [writer.names.run_time("paused")] * start.paused
        later = writer.run_time(
            "start", HEAP, THREAD, *writer.beginning(unit), NEW, id, shared, *paused
        )
        if start.paused:
            writer.fill_new_frame(unit, arguments)
            return later
        begin = writer.run_time("begin first run", HEAP, THREAD, self._depth(), id, shared)
        self._page.line(f"if ({NEW} := {begin}) then (")
        with self._page.indented():
            writer.line(writer.direct_call(start.span, unit, NEW, "1", arguments))
            writer.line(f"{GIVEN} := {writer.run_time('end first run', HEAP, THREAD, NEW)}")
        with self._page.block(") else ("):
            writer.fill_new_frame(unit, arguments)
            writer.line(f"{GIVEN} := {self._page.mark(start.span)}{later}")
        return Code(GIVEN)

    def _known_as(self, start: form.Start) -> object:
        """What `script id` is to give for the child."""
        names, identity, block = self._writer.names, start.identity, start.unit.block
        if isinstance(identity, SourceNumber) and isinstance(identity.node, tree.Id):
            return self._variables.value(identity)
        if isinstance(identity, SourceNumber) or not isinstance(identity, form.NumberConstant):
            return call(names.library("decode trigger"), self._variables.value(identity))
        target = block.only_call.target if block and block.only_call else None
        return names.id_of(target if isinstance(target, ScriptSymbol) else start.unit.script)

    # Choosing and looping

    def _if(self, branch: form.Conditional) -> bool:
        page, condition, (then, otherwise) = self._page, branch.condition, self._sides(branch)
        if (taken := _truth(condition)) is not None:
            return self._instructions(then if taken else otherwise)
        if (goes_on := self._switch(branch)) is not None:
            return goes_on
        if not then:
            condition, then, otherwise = _negated(condition), otherwise, []
        page.line(f"if ({self._variables.value(condition)}) then (")
        goes_on = False
        while True:
            with page.indented():
                goes_on |= self._instructions(then)
            match otherwise:
                case [form.Conditional() as inner] if _truth(inner.condition) is None:
                    then, otherwise = self._sides(inner)
                    page.line(f") elseif ({self._variables.value(inner.condition)}) then (")
                case _:
                    break
        if not otherwise:
            page.line(")")
            return True
        with page.block(") else ("):
            return self._instructions(otherwise) or goes_on

    def _switch(self, branch: form.Conditional) -> bool | None:
        """Write a chain of tests of one slot as the `switch` that it was; or give None."""
        subjects: list[Value] = []
        cases: list[tuple[list[Value], Block]] = []
        rest: Block = [branch]
        while len(rest) == 1 and isinstance(test := rest[0], form.Conditional):
            if not (labels := _labels(test.condition, subjects)):
                break
            then, rest = self._sides(test)
            cases.append((labels, then))
        if len(cases) < _FEWEST_CASES:
            return None
        value, goes_on = self._variables.value, False
        with self._do(f"switch ({value(subjects[0])}) do (", None):
            for labels, body in [*cases, ([], rest)]:
                listed = ", ".join(value(each).text for each in labels) or "else"
                with self._page.block(f"case ({listed}) do ("):
                    goes_on |= self._instructions(body)
        return goes_on

    def _loop(self, loop: form.Loop) -> None:
        value, heading, body = self._variables.value, "while (true)", loop.body
        match body:
            case [form.Conditional() as test, *rest] if self._only_leaves(test, loop):
                heading, body = f"while ({value(_negated(test.condition))})", rest
                counted = loop.counted
                if (
                    counted
                    and self._variables.is_leaf(counted.counter)
                    and value(counted.step).number != 0
                ):
                    bounds = counted.counter, counted.counter, counted.last, counted.step
                    heading = call("for", *map(value, bounds)).text
                    self._advances.add(counted.advance)
        with self._do(f"{heading} do (", loop):
            self._instructions(body)

    def _only_leaves(self, test: form.Conditional, loop: form.Loop) -> bool:
        match self._sides(test):
            case [form.Jump(again=False) as jump], []:
                return jump.loop is loop and _truth(test.condition) is None
        return False

    @contextmanager
    def _do(self, opening: str, loop: form.Loop | None) -> Iterator[None]:
        self._open.append(loop)
        with self._page.block(opening):
            yield
        self._open.pop()


def _arguments(stop: form.Stop) -> list[Value]:
    assert isinstance(stop, (form.StoppingCall, form.Start))
    return stop.arguments


def _labels(condition: Value, subjects: list[Value]) -> list[Value]:
    """The numbers that it compares a slot with, if that is all it does. Notes the first slot."""
    match condition:
        case form.Operation(Op.EQUAL, [form.NumberConstant() as label, Slot() as subject]):
            subjects.append(subject)
            return [label] if subject == subjects[0] else []
        case form.Operation(Op.LOG_OR, [left, right]):
            before, after = _labels(left, subjects), _labels(right, subjects)
            return before + after if before and after else []
    return []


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
