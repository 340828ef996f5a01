"""Lowers a program to text, and that text to a program that the engine can hold."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from compat.data.game import GameData
from compat.records import replace
from hspeak.compiler.collector import uncollected
from hspeak.compiler.program import Library, Program, Settings, Sources, compile_program
from hspeak.lowering.clashes import check_clashes, handle_counter
from hspeak.lowering.differences import LATE_START, warn_of_differences
from hspeak.lowering.document import Document
from hspeak.lowering.page import Printed
from hspeak.lowering.run_time_part import run_time_part
from hspeak.lowering.survey import Survey, every_node, is_library
from hspeak.lowering.writer import Writer
from hspeak.syntax.diagnostics import Diagnostic, Report, TooManyErrors
from hspeak.syntax.files import LocalFiles
from hspeak.syntax.source import Source, Span


class Lowered(NamedTuple):
    #: Plain HamsterSpeak, which is of use only if `program` is `ok`.
    text: str
    #: The same compiled, with the positions and the diagnostics of the original source.
    program: Program


def lower(
    original: Program, library: Library, data: GameData, settings: Settings | None = None
) -> Lowered:
    """`original` must be `ok`, have a script of its own, and have been compiled with `library`."""
    report, survey = Report(), Survey(original, data)
    sources = [*original.sources, *run_time_part().sources]
    for source in sources:
        report.opened(source)
    with suppress(TooManyErrors), uncollected():
        check_clashes(survey, report)
        warn_of_differences(survey, report)
        constants = {
            "handle counter": handle_counter(original),
            "keeps ancestors": int(survey.asks_about_descendants),
        }
        printed = Document(Writer(survey, report), constants).write()
    diagnostics = [*original.diagnostics, *report.diagnostics()]
    if report.error_count:
        return Lowered("", replace(original, diagnostics=diagnostics))
    program = _compile(printed, library, settings or Settings())
    diagnostics += program.diagnostics
    return Lowered(printed.text, replace(program, diagnostics=diagnostics, sources=sources))


def lower_for_editor(
    original: Program,
    library: Library,
    data: GameData,
    has_game: bool,
    settings: Settings | None = None,
) -> Program:
    """The editor gives only a source, which may have no scripts yet, and not its game."""
    if all(map(is_library, original.scripts)):
        return original
    program = lower(original, library, data, settings).program
    if not has_game:
        program.diagnostics = [each for each in program.diagnostics if each.code != LATE_START]
    return program


def _compile(printed: Printed, library: Library, settings: Settings) -> Program:
    """Only a limit can make it fail, so its errors are told at the original's lines too."""
    source = Source("lowered", printed.text)
    sources = Sources([source], LocalFiles(Path(source.name)))
    program = compile_program(sources, library, Settings(earlier_ids=settings.earlier_ids))

    def origin(span: Span) -> Span:
        return printed.origin(span.start) if span.source is source else span

    for script in program.scripts:
        if script.span and not is_library(script):
            script.span = origin(script.span)
            for node in every_node(script.body):
                node.span = origin(node.span)
    program.diagnostics = [
        Diagnostic(True, each.code, origin(each.span), f"once this is lowered, {each.message}")
        for each in program.diagnostics
        if each.is_error
    ]
    return program
