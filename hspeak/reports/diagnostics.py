"""Shows the compiler's diagnostics to people and to editors."""

from collections.abc import Sequence

from hspeak.language.compiler.program import Program
from hspeak.language.syntax.causes import once_for_each_name
from hspeak.language.syntax.diagnostics import Diagnostic, counted
from hspeak.reports.console import excerpt, tell


def as_lines(diagnostic: Diagnostic) -> list[str]:
    span = diagnostic.span
    lines = [f"{span}:{span.column}: {_severity(diagnostic)}: {diagnostic.message}"]
    lines += excerpt(span.line_text, span.line, span.column, span.end - span.start)
    return [*lines, f"  hint: {diagnostic.hint}"] if diagnostic.hint else lines


def as_json(diagnostic: Diagnostic) -> dict[str, str | int | None]:
    span = diagnostic.span
    return {
        "file": span.source.name,
        "line": span.line,
        "column": span.column,
        "end_column": span.column + span.end - span.start,
        "severity": _severity(diagnostic),
        "code": diagnostic.code,
        "message": diagnostic.message,
        "hint": diagnostic.hint,
    }


def tally(diagnostics: Sequence[Diagnostic]) -> str:
    errors = sum(diagnostic.is_error for diagnostic in diagnostics)
    return f"{counted(errors, 'error')}, {counted(len(diagnostics) - errors, 'warning')}"


def _severity(diagnostic: Diagnostic) -> str:
    return "error" if diagnostic.is_error else "warning"


def tell_diagnostics(diagnostics: Sequence[Diagnostic]) -> None:
    for diagnostic in once_for_each_name(diagnostics):
        tell(*as_lines(diagnostic), "")


def errors_in(program: Program) -> list[Diagnostic]:
    return [each for each in program.diagnostics if each.is_error]
