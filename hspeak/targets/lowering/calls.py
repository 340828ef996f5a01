"""Writes the calls that cannot stop."""

from collections.abc import Sequence
from functools import cached_property

from compat.commands.declare import FIRST_OWN_ID
from compat.data.words import General
from hspeak.language.compiler.symbols import Callee, Command, ScriptSymbol, is_library
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.source import Span
from hspeak.targets.lowering import commands
from hspeak.targets.lowering.code import Code, TextArgument, call, literal, number
from hspeak.targets.lowering.names import PREFIX, Names
from hspeak.targets.lowering.page import Page, place_of, unmarked
from hspeak.targets.lowering.run_time_part import run_time_part
from hspeak.targets.lowering.survey import Survey
from hspeak.targets.values.nodes import RunTimeScript

Argument = Code | TextArgument

TIMER_TABLE, ID_TABLE = f"{PREFIX}entry for a timer", f"{PREFIX}script stood for"

_STRING_FORMS = {251: "=", 252: "+"}
#: For the commands that list values: the macro, what follows each name, and what shows the text.
_LISTINGS = {466: ("trace value", " = ", "trace"), 736: ("show value of", "=", "show string")}
_ASSERT_EQUAL = 659


class Calls:
    def __init__(self, survey: Survey, names: Names, page: Page, report: Report) -> None:
        self._survey = survey
        self._names = names
        self._page = page
        self._report = report
        #: The lines of the scripts that put text together.
        self.helpers: list[str] = []
        self.needs_timer_table = self.needs_id_table = False

    @cached_property
    def _entered(self) -> dict[str, ScriptSymbol]:
        return {self._names.of(each): each for each in self._survey.entries if not is_library(each)}

    def write(self, span: Span, target: Callee, arguments: Sequence[Argument]) -> Code:
        names, mark = self._names, self._page.mark(span)
        values = [each for each in arguments if isinstance(each, Code)]
        if len(values) < len(arguments):
            texts = [each.value for each in arguments if isinstance(each, TextArgument)]
            return Code(mark + self._with_text(span, target.id, texts, values).text)
        if isinstance(target, RunTimeScript):
            return call(mark + names.run_time(target.spelling), *values)
        if isinstance(target, Command) and span.source not in run_time_part().sources:
            survey = self._survey
            if target.id == commands.BLOCKING_SCRIPT and (
                survey.needs_dispatcher or survey.is_legacy
            ):
                # Nothing else can run before this call ends, so there is nothing to hold.
                return number(0)
            if stand_in := self._stand_in(target, values):
                return call(mark + names.run_time(stand_in), *values)
            if target.id >= FIRST_OWN_ID and target.span is None:
                self._report.tell("not-in-engine.at-all", span)
        while values and target.defaults and _is_default(values, target.defaults):
            values.pop()
        return call(mark + names.of(target), *values)

    def _stand_in(self, command: Command, values: list[Code]) -> str | None:
        """The script to call in its place, if any. Either way, `values` may be changed."""
        if not self._survey.needs_dispatcher:
            return "clear bug 430" if command.id == commands.BLOCKING_SCRIPT else None
        if command.id == commands.SET_TIMER:
            values[commands.TIMER_SCRIPT] = self._for_timer(values[commands.TIMER_SCRIPT])
        elif command.id == commands.GET_CALLING_SCRIPT_ID:
            self.needs_id_table = True
            values.append(Code(f"@{ID_TABLE}"))
        elif command.id == commands.WRITE_GENERAL:
            if values[0].number not in (None, General.SUSPENDED):
                return None
        elif (thing := commands.SUSPENDING_OR_RESUMING.get(command.id)) in self._survey.claimed:
            values[:] = [number(thing)]
        return self._survey.stand_ins.get(command.id)

    def _for_timer(self, script: Code) -> Code:
        """A timer runs a script's entry, which is how it is told from other triggers."""
        if script.number is not None and script.number <= 0:
            return script
        if script.text.startswith("@") and (named := self._entered.get(script.text[1:])):
            return Code(f"@{self._names.entry(named)}")
        self.needs_timer_table = True
        return call(TIMER_TABLE, script)

    def _with_text(self, span: Span, id: int, texts: list[str], values: list[Code]) -> Code:
        if id in _STRING_FORMS:
            slot = f"({values[0]})" if values[0].level else values[0]
            return Code(f"${slot}{_STRING_FORMS[id]}{literal(texts[0])}")
        # A macro quotes its own arguments, and HamsterSpeak has no other way to give it text.
        if id in _LISTINGS and texts == [unmarked(value.text) for value in values]:
            return call(_LISTINGS[id][0], *values)
        name = self._names.fresh(f"text:{span.line}")
        parameters = [f"{PREFIX}value {at}" for at in range(1, len(values) + 1)]
        page = self._page
        with page.separately() as lines:
            page.line()
            page.comment(f"The text for {place_of(span)}.")
            page.line(f"script, {page.mark(span)}{', '.join([name, *parameters])}, begin")
            with page.indented():
                self._compose(span, id, texts, parameters)
            page.line("end")
        self.helpers += lines
        return call(name, *values)

    def _compose(self, span: Span, id: int, texts: list[str], values: list[str]) -> None:
        if id in _LISTINGS:
            _, sign, shower = _LISTINGS[id]
            labels = [f"{', ' * bool(at)}{text}{sign}" for at, text in enumerate(texts)]
            self._show(shower, list(zip(labels, values, strict=True)))
            return
        failed = f"{values[0]} <> {values[1]}" if values[1:] else f"not({values[0]})"
        with self._page.block(f"if ({failed}) then ("):
            if id == _ASSERT_EQUAL:
                self._page.line(f'${values[2]}=""')
                pieces = [(f"{texts[0]} [actual values were ", values[0]), (" == ", values[1])]
                self._append(values[2], [*pieces, ("]", "")])
            else:
                self._show("script error", [(f"assertion failed: {texts[0]}", "")])
            self._page.line("return(true)")

    def _show(self, shower: str, pieces: list[tuple[str, str]]) -> None:
        names, line = self._names, self._page.line
        string = names.run_time("borrowed string")
        line(call(names.run_time("borrow string")).text)
        self._append(string, pieces)
        line(call(names.library(shower), string).text)
        line(call(names.run_time("give string back")).text)

    def _append(self, string: str, pieces: list[tuple[str, str]]) -> None:
        for text, value in pieces:
            self._page.line(f"${string}+{literal(text)}")
            if value:
                self._page.line(call(self._names.library("append number"), string, value).text)


def _is_default(values: list[Code], defaults: list[int | None]) -> bool:
    """Whether the last value is a bare number that would be filled in anyway."""
    last = values[-1]
    return len(values) <= len(defaults) and last.text == str(defaults[len(values) - 1])
