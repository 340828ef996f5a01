"""Tokens, and stepping over the brackets among them."""

from collections.abc import Sequence
from enum import Enum, auto

from compat.base.text import fold
from hspeak.language.syntax.source import Source, Span


class Kind(Enum):
    NAME = auto()
    NUMBER = auto()
    STRING = auto()
    #: The string of a `$` form: unlike a bare one, it can be an argument.
    TEXT = auto()
    SYMBOL = auto()
    OPEN = auto()
    CLOSE = auto()
    INCLUDE = auto()
    #: Something that has already been reported.
    INVALID = auto()


class Gap(Enum):
    """What came before a token. The language ignores this; hints do not."""

    NONE = auto()
    COMMA = auto()
    NEW_LINE = auto()


class Token(Span):
    """`text` is a folded name, a symbol, a number in decimal, or a string's contents."""

    __slots__ = ("gap", "kind", "text")

    def __init__(
        self, kind: Kind, text: str, source: Source, start: int, end: int, gap: Gap = Gap.NONE
    ) -> None:
        self.kind = kind
        self.text = text
        self.source = source
        self.start = start
        self.end = end
        self.gap = gap

    def recast(self, kind: Kind, text: str = "") -> "Token":
        """Another token in the same place."""
        return Token(kind, text, self.source, self.start, self.end, self.gap)

    def part(self, start: int, end: int | None = None) -> "Token":
        """A name made of some of this token's characters, less the blanks round them."""
        text = self.spelling[start:end]
        at = self.start + start + len(text) - len(text.lstrip())
        gap = Gap.NONE if start else self.gap
        return Token(Kind.NAME, fold(text), self.source, at, at + len(text.strip()), gap)

    def is_name(self, text: str) -> bool:
        return self.text == text and self.kind is Kind.NAME

    def is_symbol(self, text: str) -> bool:
        return self.text == text and self.kind is Kind.SYMBOL


def opens_at(tokens: Sequence[Token], index: int) -> bool:
    return index < len(tokens) and tokens[index].kind is Kind.OPEN


def end_of_line(tokens: Sequence[Token], index: int) -> int:
    """The index of the first token on a later line than `tokens[index]`, or the length."""
    index += 1
    while index < len(tokens) and tokens[index].gap is not Gap.NEW_LINE:
        index += 1
    return index


def closer_of(tokens: Sequence[Token], opener: int) -> int:
    """The index of the bracket that closes `tokens[opener]`, or the length if none does."""
    depth = 0
    for index in range(opener, len(tokens)):
        kind = tokens[index].kind
        if kind is Kind.OPEN:
            depth += 1
        elif kind is Kind.CLOSE:
            depth -= 1
            if depth == 0:
                return index
    return len(tokens)
