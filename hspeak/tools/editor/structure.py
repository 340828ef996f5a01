"""What a file declares, and the parts of it that can be folded away."""

from collections.abc import Iterator
from itertools import groupby, islice

from lsprotocol import types

from compat.base.text import fold
from hspeak.language.compiler.symbols import (
    Callee,
    Constant,
    Global,
    Local,
    RecordSymbol,
    ScriptSymbol,
    Symbol,
)
from hspeak.language.syntax.source import Source
from hspeak.language.syntax.surface import (
    ListDeclaration,
    NumberedName,
    ParameterEntry,
    ScriptDeclaration,
    last_token,
)
from hspeak.language.syntax.tokens import CLOSE, OPEN, Gap, Token
from hspeak.tools.editor.analysis import Analysis
from hspeak.tools.editor.navigation import location

_MOST_FOUND = 200
_KINDS: dict[type, types.SymbolKind] = {
    ScriptSymbol: types.SymbolKind.Function,
    Constant: types.SymbolKind.Constant,
    Global: types.SymbolKind.Variable,
    Local: types.SymbolKind.Variable,
    RecordSymbol: types.SymbolKind.Struct,
}


def outline(analysis: Analysis, source: Source) -> list[types.DocumentSymbol]:
    found: list[types.DocumentSymbol] = []
    for block in analysis.blocks_in(source):
        analysis.give_way()
        found += _declared(analysis, source, block.skimmed)
    return found


def search(analysis: Analysis, query: str) -> Iterator[types.WorkspaceSymbol]:
    """The author's names that have each word of `query` in them."""
    words = [fold(each) for each in query.split()]
    inner = [each.script for each in analysis.outlines if each.script.parent]
    symbols: list[Symbol] = [*analysis.program.scope.names.values(), *inner]
    matches = [it for it in symbols if all(word in fold(it.spelling) for word in words)]
    matches.sort(key=lambda it: (not isinstance(it, Callee), len(it.spelling)))
    for each in islice(matches, _MOST_FOUND):
        if each.span and (kind := _KINDS.get(type(each))):
            parent = each.parent if isinstance(each, ScriptSymbol) else None
            place, container = location(analysis, each.span), parent.spelling if parent else None
            yield types.WorkspaceSymbol(place, each.spelling, kind, container_name=container)


def folds(analysis: Analysis, source: Source, most: int | None) -> list[types.FoldingRange]:
    """If the editor can take only so many, it gets the outermost."""
    found: dict[int, tuple[int, int, types.FoldingRangeKind | None]] = {}
    for block in analysis.blocks_in(source):
        analysis.give_way()
        openers: list[Token] = []
        for token in block.tokens:
            if token.kind is OPEN:
                openers.append(token if openers else block.tokens[0])
            elif token.kind is CLOSE:
                opener = openers.pop()
                is_here = opener.source is token.source is source
                if is_here and source.text.find("\n", opener.start, token.start) >= 0:
                    # A line that starts by closing it stays in sight, since it may open the next.
                    last = token.line - (token.gap is Gap.NEW_LINE)
                    found[opener.line] = len(openers), last, None
    lines = enumerate(source.text.split("\n"), 1)
    comments = [number for number, line in lines if line.lstrip().startswith("#")]
    for _, run in groupby(enumerate(comments), lambda each: each[1] - each[0]):
        numbers = [number for _, number in run]
        found[numbers[0]] = 1, numbers[-1], types.FoldingRangeKind.Comment
    kept = sorted((it for it in found if it < found[it][1]), key=lambda it: found[it][0])[:most]
    return [types.FoldingRange(it - 1, found[it][1] - 1, kind=found[it][2]) for it in sorted(kept)]


def _declared(analysis: Analysis, source: Source, node: object) -> Iterator[types.DocumentSymbol]:
    def symbol(
        name: Token,
        kind: types.SymbolKind,
        detail: str | None = None,
        whole: ScriptDeclaration | ListDeclaration | None = None,
        inside: list[types.DocumentSymbol] | None = None,
    ) -> Iterator[types.DocumentSymbol]:
        if name.source is source and name.spelling:
            first, last = (whole.word, last_token(whole)) if whole else (name, name)
            if not (first.source is last.source is source and first.start <= name.start < last.end):
                first = last = name
            extent, own = analysis.documents.range(first, last), analysis.documents.range(name)
            yield types.DocumentSymbol(name.spelling, kind, extent, own, detail, children=inside)

    kinds = types.SymbolKind
    match node:
        case ScriptDeclaration(word, Token() as name, _, body):
            inner = [it for item in body.items for it in _declared(analysis, source, item)]
            yield from symbol(name, kinds.Function, word.spelling, node, inner)
        case ListDeclaration(word, (_, [Token() as name, *entries], _)) if (
            word.text == "definerecord"
        ):
            names = [each.name for each in entries if isinstance(each, ParameterEntry)]
            fields = [it for each in names for it in symbol(each, kinds.Field)]
            yield from symbol(name, kinds.Struct, None, node, fields)
        case ListDeclaration(word, entries) if word.text in ("defineconstant", "globalvariable"):
            kind = kinds.Constant if word.text == "defineconstant" else kinds.Variable
            for each in entries.items:
                if isinstance(each, NumberedName):
                    yield from symbol(each.name, kind, each.number.spelling)
