"""Lowers a program to text, and that text to a program that the engine can hold."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from compat.data.game import GameData
from hspeak.language.compiler.garbage import collection_paused
from hspeak.language.compiler.program import Library, Program, Settings, Sources, compile_program
from hspeak.language.compiler.symbols import is_library
from hspeak.language.scripts import nodes_of
from hspeak.language.syntax.diagnostics import Diagnostic, Report, TooManyErrors
from hspeak.language.syntax.files import LocalFiles
from hspeak.language.syntax.source import Source, Span
from hspeak.targets.lowering.clashes import check_clashes, handle_counter
from hspeak.targets.lowering.differences import warn_of_differences
from hspeak.targets.lowering.document import ProgramWriter
from hspeak.targets.lowering.page import LoweredText
from hspeak.targets.lowering.run_time_part import FOLDER, run_time_part
from hspeak.targets.lowering.survey import Survey
from hspeak.targets.lowering.writer import Writer
from hspeak.targets.values.layout import RUN_TIME_FOLDER


class Lowered(NamedTuple):
    #: Plain HamsterSpeak, which is of use only if `program` is `ok`.
    text: str
    #: The same compiled, with the positions and the diagnostics of the original source.
    program: Program


def lower(
    original: Program,
    library: Library,
    data: GameData,
    settings: Settings | None = None,
    legacy: bool = False,
) -> Lowered:
    """`original` must be `ok`, have a script of its own, and have been compiled with `library`.

    In `legacy` mode it gets no dispatcher, and so must have passed `for_engine`.
    """
    written, reviewed = _write(original, data, legacy)
    if written is None:
        return Lowered("", reviewed)
    program = _compile(written, library, settings or Settings())
    diagnostics = reviewed.diagnostics + program.diagnostics
    folders = [FOLDER, RUN_TIME_FOLDER] if original.uses_values else [FOLDER]
    sources = [*original.sources, *run_time_part().sources_in(*folders)]
    return Lowered(written.text, replace(program, diagnostics=diagnostics, sources=sources))


def review(original: Program, data: GameData, legacy: bool = False) -> Program:
    """`original` with what `lower` would say of it, short of the slow compile of the output."""
    return _write(original, data, legacy)[1]


def without_game(program: Program) -> Program:
    """Drop the warnings that only the game itself could settle."""
    diagnostics = [each for each in program.diagnostics if each.code != "late-start"]
    return replace(program, diagnostics=diagnostics)


def _write(original: Program, data: GameData, legacy: bool) -> tuple[LoweredText | None, Program]:
    report, survey = Report(), Survey(original, data, legacy)
    for source in (*original.sources, *run_time_part().sources):
        report.opened(source)
    with suppress(TooManyErrors), collection_paused():
        check_clashes(survey, report)
        warn_of_differences(survey, report)
        settings = {"handle counter": handle_counter(original), "holds values": 0}
        if original.uses_values:
            survey = _with_only_numbers(survey, report, settings)
        if not (report.error_count and survey.program.uses_values):
            written = ProgramWriter(Writer(survey, report, settings | survey.settings)).write()
    reviewed = replace(original, diagnostics=[*original.diagnostics, *report.diagnostics()])
    return None if report.error_count else written, reviewed


def _with_only_numbers(survey: Survey, report: Report, settings: dict[str, int]) -> Survey:
    """Adds to `settings`. After an error, it gives the same survey."""
    # Only a game that has values pays for these imports.
    from hspeak.targets.values.converting import without_values
    from hspeak.targets.values.refusals import check_values

    original = survey.program
    check_values(original, report, handle_counter(original) if survey.needs_dispatcher else None)
    if report.error_count:
        return survey
    run_time_part().add(RUN_TIME_FOLDER)
    names = run_time_part().program.scope
    program, more = without_values(
        original, names, survey.triggerable, survey.killable, survey.is_legacy
    )
    settings |= more
    return Survey(program, survey.data, survey.is_legacy)


def _compile(written: LoweredText, library: Library, settings: Settings) -> Program:
    """Only a limit can make it fail, so its errors are told at the original's lines too."""
    source = Source("lowered", written.text)
    sources = Sources([source], LocalFiles(Path(source.name)))
    program = compile_program(sources, library, Settings(earlier_ids=settings.earlier_ids))

    def origin(span: Span) -> Span:
        return written.origin(span.start) if span.source is source else span

    for script in program.scripts:
        if script.span and not is_library(script):
            script.span = origin(script.span)
            for node in nodes_of(script.body):
                node.span = origin(node.span)
    program.diagnostics = [
        Diagnostic(True, each.code, origin(each.span), f"once this is lowered, {each.message}")
        for each in program.diagnostics
        if each.is_error
    ]
    return program
