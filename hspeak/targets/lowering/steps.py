"""Writes the step in which a routine goes on: a `switch` with a case for each block."""

from hspeak.targets.lowering.bodies import StatementWriter
from hspeak.targets.lowering.code import Code
from hspeak.targets.lowering.names import PREFIX
from hspeak.targets.lowering.writer import FRAME, HEAP, THREAD, Writer
from hspeak.targets.resumable.form import Unit

_POINT, _LOADED = f"{PREFIX}point", f"{PREFIX}loaded"


class StepWriter(StatementWriter):
    def __init__(self, writer: Writer, unit: Unit) -> None:
        super().__init__(writer, unit)
        flow = self._flow
        self._loads = {each: self._variables.loads(flow.needed[each]) for each in flow.points}
        self._has_choice = len(flow.points) > 1
        #: Whether some block must ask if it is the one at which the step began.
        self._asks = self._has_choice and any(self._loads[it] for it in flow.points & flow.entered)
        self._case = 0
        self._next_case: int | None = None
        self._restarts = False

    def write(self) -> None:
        writer, page = self._writer, self._page
        page.quote(self._span)
        with writer.script(self._span, "script", writer.names.step(self._unit), [HEAP, THREAD]):
            with page.separately() as lines:
                self._write_switch()
            if any(FRAME in line for line in lines):
                with page.separately() as first:
                    writer.line(f"{FRAME} := {writer.get(THREAD, 'T:frame')}")
                lines[:0] = first
            own = [_POINT] * self._restarts + [_LOADED] * self._asks
            self._declare([*self._variables.names, *own], lines)
            page.lines += lines

    def _write_switch(self) -> None:
        writer, page, first = self._writer, self._page, min(self._flow.points)
        for load in () if self._has_choice else self._loads[first]:
            writer.line(load)
        with page.separately() as cases:
            self._write_cases()
        point = writer.get(THREAD, "T:point") if self._has_choice else first
        if self._restarts:
            writer.line(f"{_POINT} := {point}")
            opening, closing = f"do (switch ({_POINT}) do (", "))"
        elif len(self._flow.numbers) > 1:
            opening, closing = f"switch ({point}) do (", ")"
        else:
            page.lines += [line.removeprefix("    ") for line in cases[1:-1]]
            return
        writer.line(opening)
        page.lines += cases
        writer.line(closing)

    def _write_cases(self) -> None:
        flow = self._flow
        for number, following in zip(flow.numbers, [*flow.numbers[1:], None], strict=True):
            self._case, self._next_case = number, following
            with self._page.indented(), self._page.block(f"case ({number}) do ("):
                if self._has_choice and number in flow.points:
                    self._load(number)
                if self._instructions(flow.blocks[number]) and flow.runs_on(number):
                    self._go_to(number + 1)

    def _load(self, point: int) -> None:
        lines = self._loads[point] + [f"{_LOADED} := true"] * self._asks
        if self._loads[point] and point in self._flow.entered:
            lines = [f"if (not({_LOADED})) then (", *(f"  {line}" for line in lines), ")"]
        for line in lines:
            self._writer.line(line)

    def _go_to(self, number: int) -> None:
        number, levels = self._flow.destination(number), len(self._open) + 1
        if self._flow.resumes_itself(number):
            self._set_point(number)
        if number == self._next_case:
            # In a `switch`, this goes on into the next case.
            self._writer.line(f"continue({levels})")
        else:
            self._restarts = True
            self._writer.line(f"{_POINT} := {number}, continue({levels + 1})")

    def _set_point(self, number: int) -> None:
        if self._has_choice:
            self._writer.line(self._writer.put(THREAD, "T:point", number))

    def _depth(self) -> Code:
        return self._writer.get(FRAME, "F:depth")

    def _save(self, point: int) -> None:
        for save in self._variables.saves(self._flow.needed[point] & self._flow.changed):
            self._writer.line(save)

    def _stop_here(self, point: int, turns: Code) -> None:
        self._save(point)
        if not self._flow.resumes_itself(self._case):
            self._set_point(point)
        self._writer.line(f"exit returning({turns})")

    def _stop_with_callee(self, point: int) -> None:
        writer = self._writer
        self._save(point)
        step = f"@{writer.names.step(self._unit)}"
        writer.line(
            f"exit returning({writer.run_time('rejoin', HEAP, THREAD, step, point, FRAME)})"
        )

    def _leave(self, result: Code, mark: str) -> None:
        leave = self._writer.run_time("leave", HEAP, THREAD, result)
        self._writer.line(f"exit returning({mark}{leave})")
