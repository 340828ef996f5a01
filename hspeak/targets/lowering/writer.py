"""What every part of the output is written with."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.source import Span
from hspeak.targets.lowering.calls import Argument, Calls
from hspeak.targets.lowering.code import Code, call
from hspeak.targets.lowering.names import PREFIX, Names
from hspeak.targets.lowering.page import Page
from hspeak.targets.lowering.routines import Routines
from hspeak.targets.lowering.run_time_part import run_time_part
from hspeak.targets.lowering.survey import Survey
from hspeak.targets.lowering.visitors import Visitors
from hspeak.targets.resumable.form import Unit

HEAP, THREAD, DEPTH, FRAME, GIVEN, NEW = (
    PREFIX + name for name in ("heap", "thread", "depth", "frame", "given", "new")
)


class Writer:
    def __init__(self, survey: Survey, report: Report, settings: Mapping[str, int]) -> None:
        """`settings` replaces the values of some of the run-time part's constants."""
        self.survey = survey
        self.visitors = Visitors(survey)
        settings = {**settings, "has visitors": bool(self.visitors.running)}
        self.settings = {run_time_part().symbol(name): int(it) for name, it in settings.items()}
        self.report = report
        self.page = Page()
        self.names = Names(survey, report)
        self.calls = Calls(survey, self.names, self.page, report)
        self.routines = Routines(survey)

    def line(self, code: object) -> None:
        self.page.line(str(code))

    def run_time(self, name: str, *arguments: object) -> Code:
        return call(self.names.run_time(name), *arguments)

    def get(self, record: str, field: int | str) -> Code:
        return call(self.names.library("get extra"), HEAP, self._address(record, field))

    def word(self, name: str) -> Code:
        """One of those at the start of the heap."""
        return call(self.names.library("get extra"), HEAP, self.names.run_time(name))

    def put(self, record: str, field: int | str, value: object) -> Code:
        return call(self.names.library("set extra"), HEAP, self._address(record, field), value)

    def _address(self, record: str, field: int | str) -> str:
        return f"{record} + {self.names.run_time(field) if isinstance(field, str) else field}"

    @contextmanager
    def script(self, span: Span, word: str, name: str, parameters: Sequence[str]) -> Iterator[None]:
        heading = ", ".join([word, self.page.mark(span) + name, *parameters, "begin"])
        with self.page.block(heading, "end"):
            yield

    def variables(self, names: Sequence[str]) -> None:
        if names:
            self.line(call("variable", *names))

    def fill_new_frame(self, unit: Unit, arguments: Sequence[object]) -> None:
        """Leaves its address in the variable `NEW`."""
        size, id = self.routines.frame_size(unit), self.names.id_of(unit.script)
        self.line(f"{NEW} := {self.run_time('new frame', HEAP, size, id)}")
        self.fill_frame(NEW, unit, arguments)

    def fill_frame(self, frame: str, unit: Unit, arguments: Sequence[object]) -> None:
        """For a call that has not begun."""
        values = dict(enumerate(arguments))
        if self._begins_in_step(unit):
            # A frame is reused as it was left.
            needed = self.routines.of(unit).flow.needed[0]
            values = dict.fromkeys(sorted(needed), 0) | values
        for slot, value in values.items():
            self.line(self.put(frame, run_time_part().value("F:slots") + slot, value))

    def beginning(self, unit: Unit) -> tuple[str, object]:
        """The step and the point of a call that has not begun."""
        if self._begins_in_step(unit):
            return f"@{self.names.step(unit)}", 0
        return f"@{self.names.launcher(unit)}", self.names.run_time("not begun")

    def _begins_in_step(self, unit: Unit) -> bool:
        return self.routines.can_stop(unit) and self.routines.of(unit).needs_frame

    def direct_call(
        self, span: Span, unit: Unit, thread: str, depth: object, arguments: Sequence[Argument]
    ) -> Code:
        if not (unit.block or self.survey.is_rewritten(unit.script)):
            return self.calls.write(span, unit.script, arguments)
        leading = [HEAP, thread, depth] if self.routines.can_stop(unit) else [HEAP]
        return call(self.page.mark(span) + self.names.direct(unit), *leading, *arguments)

    def parameter_names(self, script: ScriptSymbol) -> list[str]:
        return [self.names.of(each) for each in script.parameters]
