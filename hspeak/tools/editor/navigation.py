"""Where a name is declared, and where it is used."""

from collections.abc import Iterable, Iterator

from lsprotocol import types

from compat.base.text import FileError, fold
from hspeak.language.compiler.symbols import Constant, Local, ScriptSymbol, Symbol, is_library
from hspeak.language.syntax.source import Source, Span
from hspeak.tools.editor.analysis import Analysis, FieldSymbol
from hspeak.tools.editor.documents import identity
from hspeak.tools.editor.layout import includes_in
from hspeak.tools.editor.meanings import Meaning, Meanings

#: A symbol, and the compile that it is from.
Sighting = tuple[Analysis, Symbol]


def definitions(analysis: Analysis, source: Source, offset: int) -> list[types.Location]:
    if mention := analysis.mention_at(source, offset):
        return [location(analysis, each) for each in _declarations(mention.symbol)]
    for name in includes_in(source):
        if name.start <= offset <= name.end:
            try:
                found = analysis.project.sources.files.find(name.text)
            except FileError:
                break
            file = analysis.source_of(identity(found))
            # The game can stand in for an .hsi that is not there.
            return [location(analysis, Span(file, 0, 0))] if file and file.text.strip() else []
    return []


def references(sightings: Iterable[Sighting], with_declaration: bool) -> list[types.Location]:
    found: dict[tuple[str, int], types.Location] = {}
    for analysis, symbol in sightings:
        unwanted = [] if with_declaration else [each.place for each in _declarations(symbol)]
        uris = {each: analysis.documents.uri_of(each) for each in analysis.program.sources}
        for name in analysis.mentions_of(symbol):
            if name.place not in unwanted and (symbol.span or not name.source.library):
                uri = uris[name.source]
                found[uri, name.start] = types.Location(uri, analysis.documents.range(name))
    return list(found.values())


def uses_of_number(meanings: Meanings, meaning: Meaning) -> Iterator[types.Location]:
    """Wherever a script gives that thing, as a number or by any constant."""
    analysis = meanings.analysis
    uris = {each: analysis.documents.uri_of(each) for each in analysis.program.sources}
    names = analysis.program.scope.items()
    words = {name for name, it in names if isinstance(it, Constant) and it.value == meaning.number}
    words.add(str(meaning.number))
    for block in (it for it in analysis.blocks if not words.isdisjoint(it.words)):
        analysis.give_way()
        for token, meant in meanings.within(block):
            if meant == meaning and not token.source.library:
                yield types.Location(uris[token.source], analysis.documents.range(token))


def highlights(analysis: Analysis, source: Source, offset: int) -> list[types.DocumentHighlight]:
    """Only in the script at the cursor, since an editor asks each time that the cursor moves."""
    mention, block = analysis.mention_at(source, offset), analysis.scope_at(source, offset + 1)[0]
    return [
        types.DocumentHighlight(analysis.documents.range(each.name))
        for each in (analysis.mentions_in(block) if block else ())
        if mention and each.symbol is mention.symbol and each.name.source is source
    ]


def is_shared(symbol: Symbol) -> bool:
    """Whether it is the author's, and a file that includes its own could use it."""
    is_inner = isinstance(symbol, Local) or (isinstance(symbol, ScriptSymbol) and symbol.parent)
    return not (is_library(symbol) or is_inner)


def counterpart(other: Analysis, symbol: Symbol) -> Symbol | None:
    """The same symbol in another project that includes its file."""
    name = fold(symbol.spelling)
    is_field = isinstance(symbol, FieldSymbol)
    found = other.fields.get(name) if is_field else other.program.scope.find(name)
    if not (found and found.span and symbol.span):
        return None
    is_same = identity(found.span.source.name) == identity(symbol.span.source.name)
    return found if is_same or is_field else None


def location(analysis: Analysis, span: Span) -> types.Location:
    return types.Location(analysis.documents.uri_of(span.source), analysis.documents.range(span))


def _declarations(symbol: Symbol) -> list[Span]:
    if isinstance(symbol, FieldSymbol):
        return [each.places[fold(symbol.spelling)] for each in symbol.records]
    return [symbol.span] if symbol.span else []
