"""One compile of a project, and what it says of any place in a file.

Names are found among a block's tokens and not in its tree, since a mistake can keep a name out of
the tree, or keep the compiler from building one at all.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from compat.base.text import fold
from hspeak.language.compiler.outlines import Outline
from hspeak.language.compiler.program import Compiler, Program
from hspeak.language.compiler.symbols import RecordSymbol, Scope, ScriptSymbol, Symbol
from hspeak.language.syntax.blocks import TopBlock
from hspeak.language.syntax.source import Section, Source
from hspeak.language.syntax.tokens import NAME, Token, closer_of, is_decimal
from hspeak.play.project import Project
from hspeak.tools.editor.documents import Documents, identity
from hspeak.tools.editor.game import OpenGame


@dataclass(slots=True, eq=False, repr=False)
class FieldSymbol(Symbol):
    """Every field of one name. Which record is meant is known only while there are no mistakes."""

    records: list[RecordSymbol]


class Mention(NamedTuple):
    """A name, without any `@` or `.`."""

    name: Token
    symbol: Symbol


class _Extent(NamedTuple):
    """Where a section was at this compile. The next one moves it."""

    start: int
    end: int
    section: Source | Section
    block: TopBlock


class Analysis:
    """The next compile moves every span. While it goes on, only `scope_at` can place things."""

    def __init__(
        self,
        project: Project,
        game: OpenGame,
        compiler: Compiler,
        program: Program,
        documents: Documents,
        give_way: Callable[[], None],
    ) -> None:
        self.project = project
        self.game = game
        self.program = program
        self.documents = documents
        #: A long job calls this often. It raises if an edit has made the job pointless.
        self.give_way = give_way
        self.blocks = compiler.blocks()
        self.surface = compiler.surface
        self.outlines = compiler.outlines
        self._outermost = {each.block: each for each in self.outlines if not each.script.parent}
        self._by_script: dict[Symbol, Outline] = {each.script: each for each in self.outlines}
        self._sources = {identity(each.name): each for each in program.sources}
        self._extents = defaultdict[Source, list[_Extent]](list)
        for block in self.blocks:
            for it in block.sections:
                extent = _Extent(it.start, it.start + len(it.text), it, block)
                self._extents[it.source].append(extent)

    def source_of(self, identity: str) -> Source | None:
        return self._sources.get(identity)

    def blocks_in(self, source: Source, start: int = 0, end: int | None = None) -> list[TopBlock]:
        """Those that may have some text between these offsets."""
        end = len(source.text) if end is None else end
        extents = self._extents.get(source, ())
        return list({it.block: None for it in extents if it.start <= end and start <= it.end})

    def outline_of(self, script: Symbol) -> Outline | None:
        return self._by_script.get(script)

    def script_at(self, source: Source, offset: int) -> ScriptSymbol | None:
        """The top-level one whose lines include that place."""
        line = source.line_at(offset)
        for block in self.blocks_in(source, offset, offset):
            own = [each for each in block.tokens if each.source is source]
            if own and own[0].line <= line <= own[-1].line and block in self._outermost:
                return self._outermost[block].script
        return None

    def scope_at(self, source: Source, offset: int) -> tuple[TopBlock | None, Scope]:
        """The block that a place is inside, and the names that can be used there."""
        found: tuple[TopBlock | None, Scope] = None, self.program.scope
        for start, end, section, block in self._extents.get(source, ()):
            before = None
            for token, scope in self.scoped(block) if start <= offset <= end else ():
                if token.within is section and start + token.offset < offset:
                    is_last = token is block.tokens[-1]
                    has_ended = is_last and not (before and is_supplied(token, before))
                    found = (None, self.program.scope) if has_ended else (block, scope)
                before = token
        return found

    def mention_at(self, source: Source, offset: int) -> Mention | None:
        blocks = self.blocks_in(source, offset, offset)
        for each in (it for block in blocks for it in self.mentions_in(block)):
            name = each.name
            has_sign = source.text[offset : name.start] == "@"
            if name.source is source and (has_sign or name.start <= offset <= name.end):
                return each
        return None

    def mentions_of(self, symbol: Symbol) -> Iterator[Token]:
        """Wherever it is named, its declaration included."""
        name = fold(symbol.spelling)
        for block in self.blocks:
            if name in "\n".join(block.words):
                yield from (it.name for it in self.mentions_in(block, name) if it.symbol is symbol)

    def mentions_in(self, block: TopBlock, containing: str = "") -> Iterator[Mention]:
        for token, scope in self.scoped(block):
            if token.kind is NAME and containing in token.text:
                yield from self._mentions(token, scope, block)

    def scoped(self, block: TopBlock) -> Iterator[tuple[Token, Scope]]:
        """Each of its tokens, with the names of the script or subscript that it is in."""
        outline, tokens = self._outermost.get(block), block.tokens
        if not (outline and outline.subscripts):
            scope = outline.scope if outline else self.program.scope
            yield from ((token, scope) for token in tokens)
            return
        inside = [(outline, len(tokens))]
        for at, token in enumerate(tokens):
            if at == inside[-1][1]:
                inside.pop()
            outline = inside[-1][0]
            if token.kind is NAME and (inner := outline.subscripts.get(token.place)):
                inside.append((inner, closer_of(tokens, at)))
            yield token, outline.scope

    @cached_property
    def fields(self) -> dict[str, FieldSymbol]:
        found: dict[str, FieldSymbol] = {}
        records = (it for it in self.program.scope.names.values() if isinstance(it, RecordSymbol))
        for record in records:
            for name, span in record.places.items():
                symbol = FieldSymbol(record.kind.fields[name].spelling, [], span=span)
                found.setdefault(name, symbol).records.append(record)
        return found

    def _mentions(self, token: Token, scope: Scope, block: TopBlock) -> Iterator[Mention]:
        field = self.fields.get(token.text) if block.terminal == "DEFINE_RECORD" else None
        if field and any(it.places[token.text].place == token.place for it in field.records):
            yield Mention(token, field)
        elif symbol := scope.find(token.text):
            yield Mention(token, symbol)
        elif not is_decimal(token):
            # The `!` of another language's `!=` is lexed as part of the name before it.
            for part in re.finditer(r"(^@?|\.)([^.@!]+)", token.spelling):
                name = token.part(*part.span(2))
                symbol = self.fields.get(name.text) if part[1] == "." else scope.find(name.text)
                if symbol:
                    yield Mention(name, symbol)


def is_supplied(bracket: Token, before: Token) -> bool:
    """Whether the compiler has put it in to mend a mistake, in some other token's place."""
    return bracket.place == before.place or fold(bracket.spelling) != bracket.text
