"""What every part of the output is written with."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from hspeak.language.compiler.symbols import Script
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.source import Span
from hspeak.targets.lowering.calls import Calls
from hspeak.targets.lowering.code import Code, call
from hspeak.targets.lowering.names import PREFIX, Names
from hspeak.targets.lowering.page import Page
from hspeak.targets.lowering.routines import Routines
from hspeak.targets.lowering.run_time_part import run_time_part
from hspeak.targets.lowering.survey import Survey
from hspeak.targets.resumable.form import Unit

HEAP, THREAD, FRAME, NEW = (PREFIX + name for name in ("heap", "thread", "frame", "new"))


class Writer:
    def __init__(self, survey: Survey, report: Report) -> None:
        self.survey = survey
        self.report = report
        self.page = Page()
        self.names = Names(survey, report)
        self.calls = Calls(self.names, self.page, report)
        self.routines = Routines(survey.program)

    def line(self, code: object) -> None:
        self.page.line(str(code))

    def run_time(self, name: str, *arguments: object) -> Code:
        return call(self.names.run_time(name), *arguments)

    def get(self, record: str, field: int | str) -> Code:
        return call(self.names.library("get extra"), HEAP, self._address(record, field))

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
        for slot, argument in enumerate(arguments, run_time_part().value("F:slots")):
            self.line(self.put(NEW, slot, argument))

    def parameter_names(self, script: Script) -> list[str]:
        return [self.names.of(each) for each in script.parameters]
