"""Writes the script by which a routine is called. It makes a frame only if it has to stop.

A subscript that cannot stop, of a script that can, is written here too, and takes only the heap.
"""

from hspeak.language.compiler.symbols import Op
from hspeak.targets.lowering import commands
from hspeak.targets.lowering.bodies import StatementWriter
from hspeak.targets.lowering.code import Code, call, operation
from hspeak.targets.lowering.names import PREFIX
from hspeak.targets.lowering.run_time_part import run_time_part
from hspeak.targets.lowering.survey import calls_in, command_id
from hspeak.targets.lowering.writer import DEPTH, FRAME, GIVEN, HEAP, THREAD, Writer
from hspeak.targets.resumable import form
from hspeak.targets.resumable.form import Block, Unit


class DirectWriter(StatementWriter):
    def __init__(self, writer: Writer, unit: Unit) -> None:
        super().__init__(writer, unit)
        body = self._routine.body
        shares = (each for each in body if isinstance(each, form.Share))
        self._shared = [self._variables.value(each.target) for each in shares]
        # Any other block's blocking ends with its thread.
        is_a_call = unit.is_finally or not unit.block
        ids = map(command_id, calls_in(unit.block or unit.script) if is_a_call else ())
        self._blocks = commands.BLOCKING_SCRIPT in ids and writer.routines.can_stop(unit)

    def write(self) -> None:
        writer, unit, routine = self._writer, self._unit, self._routine
        can_stop, names = writer.routines.can_stop(unit), self._variables.names
        if can_stop and writer.routines.frame_size(unit) > run_time_part().value("largest record"):
            writer.report.tell("too-big-to-lower", self._span)
        is_put_off = can_stop and routine.needs_frame
        parameters = [f"{PREFIX}slot {at}" for at in range(len(names), routine.parameters)]
        parameters = [*names, *parameters][: routine.parameters]
        leading = [HEAP, THREAD, DEPTH] if can_stop else [HEAP]
        self._page.quote(self._span)
        with writer.script(self._span, "script", writer.names.direct(unit), leading + parameters):
            with self._page.separately() as lines:
                if can_stop and not unit.block:
                    self._check_depth(parameters)
                if is_put_off:
                    self._put_off(parameters)
                else:
                    self._instructions(routine.body)
            self._declare([] if is_put_off else names[routine.parameters :], lines)
            self._page.lines += lines

    def _check_depth(self, parameters: list[str]) -> None:
        writer, size = self._writer, self._writer.routines.frame_size(self._unit)
        refused = f"not({writer.run_time('may call', HEAP, THREAD, DEPTH, size)})"
        is_deep = f"{DEPTH} > {writer.word('G:shallow')}"
        if self._unit.script not in writer.survey.checking_stack or self._routine.needs_frame:
            writer.line(f"if ({is_deep} && {refused}) then (exit script())")
            return
        most = writer.names.run_time("frames for a call")
        with self._page.block(f"if ({is_deep}) then ("):
            writer.line(f"if ({refused}) then (exit script())")
            is_full = call(writer.names.library("get calling script id"), most)
            with self._page.block(f"if ({is_full}) then ("):
                self._put_off(parameters)

    def _put_off(self, parameters: list[str]) -> None:
        writer = self._writer
        writer.line(writer.run_time("make way", HEAP, THREAD))
        self._keep_call(*writer.beginning(self._unit))
        writer.fill_frame(FRAME, self._unit, parameters)
        writer.line("exit script()")

    def _keep_call(self, step: object, point: object, *shared: Code) -> None:
        writer, unit = self._writer, self._unit
        size, id = writer.routines.frame_size(unit), writer.names.id_of(unit.script)
        keep = writer.run_time("keep call", HEAP, size, id, DEPTH, step, point, *shared)
        writer.line(f"{FRAME} := {keep}")

    def _depth(self) -> Code:
        return Code(DEPTH)

    def _command(self, name: str, *arguments: object) -> Code:
        if self._unit.block or self._unit.script not in self._writer.visitors.running:
            return super()._command(name, *arguments)
        return super()._command("once listed", f"@{self._writer.names.run_time(name)}", *arguments)

    def _go_to(self, number: int) -> None:
        """It is not cut into blocks, so what comes after a stop is simply the next line."""

    def _sides(self, branch: form.Conditional) -> tuple[Block, Block]:
        return self._routine.sides[branch]

    def _stop_here(self, point: int, turns: Code) -> None:
        self._writer.line(self._writer.run_time("unwind", HEAP, THREAD, turns))
        self._stop_with_callee(point)

    def _stop_with_callee(self, point: int) -> None:
        self._keep_call(f"@{self._writer.names.step(self._unit)}", point, *self._shared)
        for save in self._variables.saves(self._flow.needed[point]):
            self._writer.line(save)
        self._writer.line("exit script()")

    def _leave(self, result: Code, mark: str) -> None:
        writer = self._writer
        if (self._shared or self._blocks) and result.number is None:
            writer.line(f"{mark}{operation(Op.SET_VARIABLE, [Code(GIVEN), result])}")
            result = Code(GIVEN)
        for shared in self._shared:
            writer.line(writer.run_time("release", HEAP, shared))
        if self._blocks:
            # The outermost call's blocking ends with its thread.
            ends = f"{DEPTH} > 1 && {writer.get(THREAD, 'T:blocks')} == {DEPTH}"
            writer.line(f"if ({ends}) then ({writer.run_time('make free', HEAP, THREAD)})")
        writer.line("exit script()" if result.number == 0 else f"exit returning({mark}{result})")
