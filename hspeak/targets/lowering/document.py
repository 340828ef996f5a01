"""Puts the whole output together."""

from hspeak.language.compiler import recursion
from hspeak.language.compiler.symbols import Command, Constant, ScriptSymbol, is_library
from hspeak.targets.lowering import entries
from hspeak.targets.lowering.direct import DirectWriter
from hspeak.targets.lowering.names import PREFIX, Part
from hspeak.targets.lowering.page import LoweredText, place_of
from hspeak.targets.lowering.plain import PlainScripts
from hspeak.targets.lowering.run_time_part import run_time_part
from hspeak.targets.lowering.steps import StepWriter
from hspeak.targets.lowering.writer import Writer
from hspeak.targets.resumable.form import Unit

#: How the output begins, by which a later `hspeak lower` knows that it may replace it.
SIGNATURE = "# Written by `hspeak lower`."

_INTRODUCTION = """\
Change the source and lower it again, rather than changing this file.

A script that can wait has become a stub, which has its name; `mt:run:`, which runs as far as its
first wait; and a step (`mt:step:`), which runs from one wait to the next. `mt:dispatcher` gives
each running script its turn in every tick."""
_WITHOUT_DISPATCHER = """\
Change the source and lower it again, rather than changing this file.

Every script here is blocking, which is how the engine runs them anyway."""


class ProgramWriter:
    def __init__(self, writer: Writer) -> None:
        self._writer, self._page, self._names = writer, writer.page, writer.names
        self._plain = PlainScripts(writer)

    def write(self) -> LoweredText:
        page = self._page
        # What must be declared is known only once everything else has been written.
        with recursion.unlimited(), page.separately() as scripts:
            self._write_scripts()
        page.line(SIGNATURE)
        needs_dispatcher = self._writer.survey.needs_dispatcher
        for line in (_INTRODUCTION if needs_dispatcher else _WITHOUT_DISPATCHER).splitlines():
            page.comment(line)
        self._write_declarations()
        page.lines += scripts
        self._declare_constants(of_run_time=True)
        return page.finish()

    def _write_scripts(self) -> None:
        writer, page, names = self._writer, self._page, self._names
        # Scripts are numbered in the order of the text, so these must come first, one for one.
        page.heading("The game's scripts")
        for script in writer.survey.own:
            names.of(script)
            self._write(Part.ITSELF, script)
        if writer.survey.needs_dispatcher:
            names.run_time("dispatcher")
            page.heading("Their steps and entries")
        else:
            page.line()
            page.comment("By this name `hspeak run` knows a lowered game.")
            page.line(f"script, {PREFIX}dispatcher ()")
        with page.separately() as run_time:
            page.heading("The run-time part")
        self._write_remaining(run_time)
        if writer.calls.needs_timer_table:
            entries.write_timer_table(writer)
            self._write_remaining(run_time)
        if writer.calls.needs_id_table:
            entries.write_id_table(writer)
            self._write_remaining(run_time)
        page.lines += writer.calls.helpers + run_time

    def _write_remaining(self, run_time: list[str]) -> None:
        while self._names.unwritten:
            part, subject = self._names.unwritten.popleft()
            if part is not Part.ITSELF or (
                isinstance(subject, ScriptSymbol) and is_library(subject)
            ):
                self._write(part, subject)
            elif (
                isinstance(subject, ScriptSymbol)
                and run_time_part().owns(subject)
                and not subject.parent
            ):
                with self._page.separately() as lines:
                    self._write_plain(subject)
                run_time += lines

    def _write(self, part: Part, subject: ScriptSymbol | Unit) -> None:
        writer = self._writer
        is_itself = isinstance(subject, ScriptSymbol) and part is Part.ITSELF
        if (
            isinstance(subject, ScriptSymbol)
            and is_itself
            and not writer.survey.is_rewritten(subject)
        ):
            if not subject.parent:
                self._write_plain(subject)
            return
        self._page.line()
        if isinstance(subject, Unit):
            if part is Part.LAUNCHER:
                entries.write_launcher(writer, subject)
            else:
                (StepWriter if part is Part.STEP else DirectWriter)(writer, subject).write()
        elif part is Part.ENTRY:
            entries.write_entry(writer, subject)
        elif subject.parent:
            DirectWriter(writer, writer.routines.units[subject]).write()
        else:
            self._introduce(subject)
            entries.write_stub(writer, subject)

    def _write_plain(self, script: ScriptSymbol) -> None:
        self._page.line()
        self._introduce(script)
        self._plain.write(script)

    def _introduce(self, script: ScriptSymbol) -> None:
        """Say where it came from, and repeat the comment that stands above it there."""
        span = script.span
        assert span
        above = []
        for line in range(span.line - 1, 0, -1):
            if not (text := span.source.line_text(line).strip()).startswith("#"):
                break
            above.append(text.lstrip("# "))
        for text in reversed(above):
            self._page.comment(text)
        if not run_time_part().owns(script):
            self._page.comment(place_of(span))

    def _write_declarations(self) -> None:
        writer, names, own = self._writer, self._names, self._writer.survey.own
        words = {each.trigger: entries.trigger_word(each) for each in own if not each.parent}
        self._declare("define trigger", [(n, word) for n, word in words.items() if n not in (0, 1)])
        variables = (each for each in writer.survey.globals.values() if not is_library(each))
        self._declare("global variable", [(each.id, names.of(each)) for each in variables])
        # Those marked `autonumber` are numbered downwards in the order of their entries.
        declared = sorted((each for each in own if each.declared_id), key=lambda each: -each.id)
        self._declare(
            "define script",
            [
                (each.declared_id, names.of(each), *_signature(entries.defaults_of(writer, each)))
                for each in declared
            ],
        )
        commands = (each for each in names.to_declare if isinstance(each, Command))
        self._declare(
            "define function",
            [(each.id, names.of(each), *_signature(each.defaults)) for each in commands],
        )
        self._declare_constants(of_run_time=False)

    def _declare_constants(self, of_run_time: bool) -> None:
        rows = [
            (
                each.span.source.name,
                each.span.start,
                self._writer.settings.get(each, each.value),
                each,
            )
            for each in self._names.to_declare
            if isinstance(each, Constant)
            and each.span
            and run_time_part().owns(each) == of_run_time
        ]
        rows.sort(key=lambda row: row[:2])
        self._declare("define constant", [(value, self._names.of(it)) for *_, value, it in rows])

    def _declare(self, word: str, rows: list[tuple[object, ...]]) -> None:
        if rows:
            self._page.line()
            with self._page.block(f"{word}, begin", "end"):
                for row in rows:
                    self._page.line(", ".join(map(str, row)))


def _signature(defaults: list[int | None] | None) -> list[int]:
    return [-1] if defaults is None else [len(defaults), *(each or 0 for each in defaults)]
