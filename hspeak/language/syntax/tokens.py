"""Tokens, and stepping over the brackets among them."""

import re
from collections.abc import Sequence
from enum import Enum, auto

from compat.base.text import fold
from hspeak.language.syntax.source import Section, Source, Span


class Kind(Enum):
    NAME = auto()
    NUMBER = auto()
    STRING = auto()
    #: The lexer takes a point for a letter, so these two are made from names by the filter.
    DECIMAL = auto()
    FIELD = auto()
    SYMBOL = auto()
    OPEN = auto()
    CLOSE = auto()
    #: Square brackets never hold a block, so they are not paired until a script is parsed.
    OPEN_LIST = auto()
    CLOSE_LIST = auto()
    INCLUDE = auto()
    #: Something that has already been reported.
    INVALID = auto()


# For the loops that see every token: on Python 3.11, finding an enum's member is slow.
NAME, NUMBER, SYMBOL, OPEN, CLOSE = Kind.NAME, Kind.NUMBER, Kind.SYMBOL, Kind.OPEN, Kind.CLOSE
#: How each bracket changes the depth.
DEPTHS = {OPEN: 1, Kind.OPEN_LIST: 1, CLOSE: -1, Kind.CLOSE_LIST: -1}


class Gap(Enum):
    """What came before a token. The language ignores this; hints do not."""

    NONE = auto()
    COMMA = auto()
    NEW_LINE = auto()


class Token(Span):
    """`text` is a folded name, a symbol, a number in decimal, or a string's contents."""

    __slots__ = ("gap", "kind", "text")

    def __init__(
        self,
        kind: Kind,
        text: str,
        within: Source | Section,
        offset: int,
        end_offset: int,
        gap: Gap = Gap.NONE,
    ) -> None:
        self.kind = kind
        self.text = text
        self.within = within
        self.offset = offset
        self.end_offset = end_offset
        self.gap = gap

    def recast(self, kind: Kind, text: str = "") -> "Token":
        """Another token in the same place."""
        return Token(kind, text, self.within, self.offset, self.end_offset, self.gap)

    def part(self, start: int, end: int | None = None) -> "Token":
        """A name made of some of this token's characters, less the blanks round them."""
        text = self.spelling[start:end]
        at = self.offset + start + len(text) - len(text.lstrip())
        gap = Gap.NONE if start else self.gap
        return Token(NAME, fold(text), self.within, at, at + len(text.strip()), gap)

    def is_name(self, text: str) -> bool:
        return self.text == text and self.kind is NAME

    def is_symbol(self, text: str) -> bool:
        return self.text == text and self.kind is SYMBOL


def is_decimal(token: Token) -> bool:
    return token.kind is NAME and bool(re.fullmatch(r"-?[0-9]{0,30}\.[0-9]{1,30}", token.text))


def opens_at(tokens: Sequence[Token], index: int) -> bool:
    return index < len(tokens) and tokens[index].kind is OPEN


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
        if kind is OPEN:
            depth += 1
        elif kind is CLOSE:
            depth -= 1
            if depth == 0:
                return index
    return len(tokens)
