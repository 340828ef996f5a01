"""What is shown when the pointer rests on a name, and while a call is being typed."""

from lsprotocol import types

from hspeak.language.syntax.source import Source
from hspeak.tools.editor.analysis import Analysis
from hspeak.tools.editor.cursor import Cursor
from hspeak.tools.editor.descriptions import heading, paragraphs, parameters_of, quoted


def hover(analysis: Analysis, source: Source, offset: int) -> types.Hover | None:
    if not (mention := analysis.mention_at(source, offset)):
        return None
    symbol = mention.symbol
    parts = [quoted(heading(symbol), "hamsterspeak"), *paragraphs(symbol, analysis.program.ok)]
    return types.Hover(markdown(parts), analysis.documents.range(mention.name))


def signature(analysis: Analysis, cursor: Cursor) -> types.SignatureHelp | None:
    """That of the innermost call, looking out through any brackets that only group."""
    call = next((each for each in reversed(cursor.calls()) if each.symbol), None)
    if not (call and call.symbol and (parameters := parameters_of(call.symbol))):
        return None
    width, shown = analysis.documents.width, []
    start = width(call.symbol.spelling) + len("(")
    for each in parameters:
        end = start + width(each.label)
        shown.append(types.ParameterInformation((start, end), each.takes or None))
        start = end + len(", ")
    about = markdown([next(paragraphs(call.symbol, False))])
    found = types.SignatureInformation(heading(call.symbol), about, shown)
    return types.SignatureHelp([found], 0, max(0, call.count - 1))


def markdown(paragraphs: list[str]) -> types.MarkupContent:
    return types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(paragraphs))
