"""The kinds of value. The compiler works them out, and authors never write them."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple, TypeAlias

#: How deeply lists and records can lie inside one another.
MAX_DEPTH = 32

#: A default as its author wrote it. None stands for the blank of whatever kind is wanted.
Default: TypeAlias = "int | float | str | list[Default] | None"


class Simple(Enum):
    NUMBER = "number"
    FRACTION = "fraction"
    TEXT = "text"

    def __str__(self) -> str:
        return self.value


NUMBER, FRACTION, TEXT = Simple.NUMBER, Simple.FRACTION, Simple.TEXT


class ListKind(NamedTuple):
    item: ValueKind

    def __str__(self) -> str:
        return f"[{self.item}]"


class RecordField(NamedTuple):
    spelling: str
    kind: ValueKind
    default: Default


class RecordKind:
    """Two with the same name are equal, so that a record outlasts a reload."""

    __slots__ = ("fields", "name", "spelling")

    def __init__(self, name: str, spelling: str) -> None:
        self.name = name
        self.spelling = spelling
        #: By folded name, in the order written.
        self.fields: dict[str, RecordField] = {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RecordKind) and other.name == self.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        # A record can have any name, even that of a simple kind.
        return f"{self.name}()" if self.name in ("number", "fraction", "text") else self.name


ValueKind: TypeAlias = Simple | ListKind | RecordKind


def in_words(kind: ValueKind, *, plural: bool = False) -> str:
    if isinstance(kind, ListKind):
        return f"{'lists' if plural else 'a list'} of {in_words(kind.item, plural=True)}"
    if isinstance(kind, RecordKind):
        article = "an" if kind.name[0] in "aeiou" else "a"
        return f"`{kind.spelling}` records" if plural else f"{article} `{kind.spelling}` record"
    return f"{kind}s" if plural else "text" if kind is TEXT else f"a {kind}"


def innermost(kind: ValueKind) -> Simple | RecordKind:
    """What is inside all its lists."""
    while isinstance(kind, ListKind):
        kind = kind.item
    return kind


def has_fraction(kind: ValueKind) -> bool:
    """A record's fields do not count."""
    return innermost(kind) is FRACTION


def kind_called(name: str) -> ValueKind:
    """The reverse of `str`, but that a record has no fields."""
    if name.startswith("["):
        return ListKind(kind_called(name[1:-1]))
    simple, record = {str(each): each for each in Simple}, name.removesuffix("()")
    return simple.get(name) or RecordKind(record, record)
