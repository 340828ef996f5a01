"""Diagnostics as an editor shows them, and their quick fixes."""

from collections.abc import Iterable, Iterator

from lsprotocol import types

from hspeak.language.catalogue import hint_for
from hspeak.language.syntax.diagnostics import Diagnostic
from hspeak.language.syntax.source import Source, Span
from hspeak.language.syntax.tokens import Gap
from hspeak.tools.editor.analysis import Analysis
from hspeak.tools.editor.documents import Documents

_TAGS = {"obsolete": [types.DiagnosticTag.Deprecated]}


def shown(documents: Documents, found: Diagnostic) -> types.Diagnostic:
    severity = types.DiagnosticSeverity
    return types.Diagnostic(
        documents.range(found.span),
        f"{found.message}\n{found.hint}" if found.hint else found.message,
        severity.Error if found.is_error else severity.Warning,
        code=found.code,
        source="hspeak",
        tags=_TAGS.get(found.code),
    )


def quick_fixes(
    analysis: Analysis, diagnostics: Iterable[Diagnostic], source: Source, lines: range
) -> Iterator[types.CodeAction]:
    """For the diagnostics on those lines, which count from 0."""
    documents = analysis.documents
    for found in diagnostics:
        if found.span.source is source and found.span.line - 1 in lines:
            for title, span, text in _fixes(analysis, found):
                edits = {documents.uri_of(source): [types.TextEdit(documents.range(span), text)]}
                yield types.CodeAction(
                    title,
                    types.CodeActionKind.QuickFix,
                    [shown(documents, found)],
                    is_preferred=True,
                    edit=types.WorkspaceEdit(changes=edits),
                )


def _fixes(analysis: Analysis, found: Diagnostic) -> Iterator[tuple[str, Span, str]]:
    """Each one's title, the span that it replaces, and what with."""
    span, name = found.span, found.span.spelling
    if found.fix is not None:
        yield f"Change to `{found.fix.strip()}`" if found.fix else "Remove it", span, found.fix
    elif found.hint == hint_for("unknown-name.declare", name=name):
        block, _ = analysis.scope_at(span.source, span.start + 1)
        if block and (first := block.tokens[block.opener + 1]).source is span.source:
            indent = first.line_text[: first.column - 1]
            gap = "\n" + indent if first.gap is Gap.NEW_LINE and not indent.strip() else ", "
            place = Span(first.within, first.offset, first.offset)
            yield f"Declare `{name}` as a variable", place, f"variable({name}){gap}"
