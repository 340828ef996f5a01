"""Colours each name for what it stands for, which a pattern cannot tell."""

from collections.abc import Iterator

from lsprotocol import types

from hspeak.language.compiler.symbols import (
    Constant,
    Global,
    Keyword,
    Local,
    Operator,
    RecordSymbol,
    Role,
    Symbol,
    is_library,
)
from hspeak.language.syntax.source import Source, Span
from hspeak.language.syntax.tokens import CLOSE, NAME, NUMBER, OPEN, Kind, Token, is_decimal
from hspeak.tools.editor.analysis import Analysis, FieldSymbol

_TYPES = ["keyword", "function", "parameter", "variable", "enumMember", "struct", "property"]
_TYPES += ["number", "string", "comment"]
_MODIFIERS = ["declaration", "defaultLibrary", "static", "deprecated"]
LEGEND = types.SemanticTokensLegend(_TYPES, _MODIFIERS)

_OF_SYMBOLS: dict[type, str] = {
    **dict.fromkeys([Keyword, Role, Operator], "keyword"),
    **dict.fromkeys([Global, Local], "variable"),
    Constant: "enumMember",
    RecordSymbol: "struct",
    FieldSymbol: "property",
}
_OF_TOKENS = {NUMBER: "number", Kind.STRING: "string"}

#: A span, its type, and its modifiers as bits.
_Coloured = tuple[Span, str, int]


def colours(analysis: Analysis, source: Source, start: int, end: int) -> types.SemanticTokens:
    """Numbers, strings and comments are among them, for editors that have no patterns at all."""
    found = {
        each[0].start: each
        for each in _coloured(analysis, source, start, end)
        if each[0].source is source and start <= each[0].start <= end and each[0].spelling
    }
    data: list[int] = []
    width, last_line, last_column = analysis.documents.width, 1, 0
    for at in sorted(found):
        span, type, modifiers = found[at]
        if (line := source.line_at(at)) != last_line:
            analysis.give_way()
            last_column = 0
        column = width(source.text[source.line_start(line) : at])
        data += line - last_line, column - last_column, width(span.spelling)
        data += _TYPES.index(type), modifiers
        last_line, last_column = line, column
    return types.SemanticTokens(data)


def _coloured(analysis: Analysis, source: Source, start: int, end: int) -> Iterator[_Coloured]:
    """Of two in one place, the later is the one to keep."""
    surface = analysis.surface(source)
    yield from ((each, "comment", 0) for each in surface.comments)
    for name in surface.includes:
        line = name.line_text
        word = name.start - name.column + 1 + line.lower().find("include")
        yield from ((Span(source, word, word + len("include")), "keyword", 0), (name, "string", 0))
    for block in analysis.blocks_in(source, start, end):
        analysis.give_way()
        for token in block.tokens:
            if type := _OF_TOKENS.get(token.kind) or _type_of_word(token):
                yield token, type, 0
        for name, symbol in analysis.mentions_in(block):
            yield name, _type_of(symbol), _modifiers(name, symbol)


def _type_of_word(token: Token) -> str | None:
    if token.kind is NAME:
        return "number" if "." in token.text and is_decimal(token) else None
    is_bracket = token.kind is OPEN or token.kind is CLOSE
    return "keyword" if is_bracket and token.spelling.lower() in ("begin", "end") else None


def _type_of(symbol: Symbol) -> str:
    if isinstance(symbol, Local) and symbol in symbol.script.parameters:
        return "parameter"
    return _OF_SYMBOLS.get(type(symbol), "function")


def _modifiers(name: Token, symbol: Symbol) -> int:
    span = symbol.span
    is_declared_here = span is not None and span.place == name.place
    is_ours = is_library(symbol) and not isinstance(symbol, Constant)
    is_obsolete = getattr(symbol, "obsolete", None) is not None
    return is_declared_here | is_ours << 1 | isinstance(symbol, Global) << 2 | is_obsolete << 3
