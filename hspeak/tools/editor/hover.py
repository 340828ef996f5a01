"""What is shown when the pointer rests on a name or a number, and while a call is being typed."""

from lsprotocol import types

from hspeak.language.compiler.symbols import SHARING, Keyword
from hspeak.language.syntax.source import Source
from hspeak.tools.editor.cursor import Cursor
from hspeak.tools.editor.descriptions import (
    about_number,
    heading,
    listed_uses,
    paragraphs,
    parameters_of,
    quoted,
    summary,
)
from hspeak.tools.editor.meanings import Meanings


def hover(meanings: Meanings, source: Source, offset: int) -> types.Hover | None:
    analysis, parts, name = meanings.analysis, list[str](), None
    if mention := analysis.mention_at(source, offset):
        name, symbol = mention
        parts += quoted(heading(symbol), "hamsterspeak"), *paragraphs(meanings, symbol)
        parts += listed_uses(analysis.game, meanings.starters(symbol))
    if number := meanings.at(source, offset):
        name = number[0]
        parts += about_number(meanings, number[1], is_bare=not mention)
    return types.Hover(markdown(parts), analysis.documents.range(name)) if name and parts else None


def signature(meanings: Meanings, cursor: Cursor) -> types.SignatureHelp | None:
    """That of the innermost call, looking out through any brackets that only group."""
    call = next((each for each in reversed(cursor.calls()[0]) if each.symbol), None)
    symbol = call.symbol if call else None
    # What such a word's bracket holds is a block, which can go on for pages.
    if not (call and symbol) or (isinstance(symbol, Keyword) and symbol.word in SHARING):
        return None
    if not (parameters := parameters_of(symbol, meanings)):
        return None
    width, shown = meanings.analysis.documents.width, []
    label = heading(symbol)
    start = width(label.partition("(")[0]) + len("(")
    for each in parameters:
        end = start + width(each.label)
        shown.append(types.ParameterInformation((start, end), each.takes or None))
        start = end + len(", ")
    active = max(0, call.count - 1)
    active = min(active, len(shown) - 1) if parameters[-1].label.endswith("...") else active
    found = types.SignatureInformation(label, markdown([summary(symbol)]), shown)
    return types.SignatureHelp([found], 0, active)


def markdown(paragraphs: list[str]) -> types.MarkupContent:
    return types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(paragraphs))
