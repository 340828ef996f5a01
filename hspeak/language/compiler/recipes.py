"""Builds a script's body from its tokens: at once, or when it is first needed."""

import marshal
from collections.abc import Iterator

from hspeak.language.compiler import recursion
from hspeak.language.compiler.declarations import Layer
from hspeak.language.compiler.outlines import Outline
from hspeak.language.compiler.symbols import STARTS, Callee, Keyword, Symbol, Word
from hspeak.language.compiler.tree import Block
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.source import Source
from hspeak.language.syntax.tokens import Gap, Kind, Token

_SHARING = STARTS | {Word.SUBSCRIPT}


class Recipe:
    def __init__(self, outline: Outline, layer: Layer, library: Layer, folds: bool) -> None:
        self._outline = outline
        self._layer = layer
        self._library = library
        self._folds = folds
        self._packed: tuple[list[Source], bytes] | None = None

    def __call__(self) -> Block:
        """Whatever there was to report has been, or is known not to exist."""
        with recursion.unlimited():
            return self.build(Report())

    def build(self, report: Report) -> Block:
        # A run from the cache may never need the parser.
        from hspeak.language.compiler.resolve import Resolver
        from hspeak.language.compiler.statements import BlockBuilder

        self.unpack()
        builder = BlockBuilder(self._outline, self._library.scope, report, self._folds)
        return builder.build(Resolver(self._outline, self._layer, report).parse())

    def can_be_put_off(self) -> bool:
        """Whether its tokens are enough to tell all that other scripts need to know of it."""
        words = (each.word for each in self._symbols() if isinstance(each, Keyword))
        return not self._outline.script.parent and _SHARING.isdisjoint(words)

    def callees(self) -> Iterator[Callee]:
        return (each for each in self._symbols() if isinstance(each, Callee))

    def _symbols(self) -> Iterator[Symbol | None]:
        names = {token.text for token in self._outline.tokens if token.kind is Kind.NAME}
        return map(self._outline.scope.find, names)

    def pack(self) -> None:
        """Put the tokens into a form that can be stored, and loaded, in one piece."""
        tokens = self._outline.tokens
        if self._packed is None:
            sources = {each: at for at, each in enumerate({token.source for token in tokens})}
            rows = [
                (it.kind._value_, it.text, sources[it.source], it.start, it.end, it.gap._value_)
                for it in tokens
            ]
            self._packed, self._outline.tokens = (list(sources), marshal.dumps(rows)), []

    def unpack(self) -> None:
        if self._packed:
            (sources, rows), self._packed = self._packed, None
            self._outline.tokens = [
                Token(Kind(kind), text, sources[source], start, end, Gap(gap))
                for kind, text, source, start, end, gap in marshal.loads(rows)
            ]
