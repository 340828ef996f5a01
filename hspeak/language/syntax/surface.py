"""The surface tree: what the author wrote, mistakes and all, before any name is looked up.

Its leaves are tokens, so everything has a place. Each node's fields are in the order of the text,
and `word` is the token that a message about the node points at.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Generic, NamedTuple, TypeVar

from hspeak.language.syntax.source import Span
from hspeak.language.syntax.tokens import Token

_Item = TypeVar("_Item")


class Bracket(NamedTuple, Generic[_Item]):
    """`(...)` or `begin ... end`. It has no opener or closer if the author left it out."""

    opener: Token | None
    items: list[_Item]
    closer: Token | None


class CallExpression(NamedTuple):
    """A name that takes arguments. With no bracket, such a name is just a token."""

    word: Token
    arguments: Bracket[Item]


class InfixExpression(NamedTuple):
    """An operand that is missing is an `INVALID` token, in the operator's place."""

    left: Item
    word: Token
    right: Item


class Grouping(NamedTuple):
    """A bracket that belongs to no word."""

    word: Token
    items: list[Item]
    closer: Token


class StringForm(NamedTuple):
    """`$1 = "text"` or `$1 + "text"`. Any text but a literal is put in a `Grouping`."""

    word: Token
    slot: list[Item]
    sign: Token
    text: Token | Grouping


class ListExpression(NamedTuple):
    """`[1, 2]`."""

    word: Token
    items: list[Item]
    closer: Token


class IndexExpression(NamedTuple):
    """`a[i]`."""

    subject: Item
    word: Token
    items: list[Item]
    closer: Token


class FieldExpression(NamedTuple):
    """`e.hp`."""

    subject: Item
    word: Token


class BlockExpression(NamedTuple):
    """`new script`, `new paused script`, `together`, `first of` or `skippable`."""

    word: Token
    body: Bracket[Item]


class Clause(NamedTuple):
    """`do`, `then`, `else` or `finally`, with its block."""

    word: Token
    body: Bracket[Item]


class MissingClause(NamedTuple):
    """Where a `then` or `do` should be, with the block that was probably meant as it."""

    #: The `do` that was written for `then`, or the other way about.
    instead: Token | None
    body: Bracket[Item]


class IfStatement(NamedTuple):
    """`if`, `elseif`, or `assert`, which has no `then`."""

    word: Token
    arguments: Bracket[Item]
    then: Clause | MissingClause | None = None
    otherwise: Clause | IfStatement | None = None


class DoStatement(NamedTuple):
    """`while`, `for`, `for each` or `switch`: a word whose arguments are followed by `do`."""

    word: Token
    arguments: Bracket[Item]
    do: Clause | MissingClause


class CaseClause(NamedTuple):
    """One case of a `switch`. Its body runs up to the next."""

    word: Token
    arguments: Bracket[Item]
    body: list[Item]


class JumpStatement(NamedTuple):
    """`break`, `continue`, `return`, or any kind of `exit`."""

    word: Token
    arguments: Bracket[Item]


class Orphan(NamedTuple):
    """A `then`, `else`, `elseif` or `case` with nothing to belong to."""

    clauses: list[Clause | IfStatement | CaseClause]

    @property
    def word(self) -> Token:
        return self.clauses[0].word


class FaultyEntry(NamedTuple):
    """An entry of a list that goes wrong."""

    #: The part of it that was right.
    read: list[Token]
    #: The token that was not, and the rest of its line. It is empty if the list ended too soon.
    rest: list[Token]


class NumberedName(NamedTuple):
    """A constant, global, role or operator."""

    number: Token
    name: Token
    #: What an operator calls.
    target: Token | None = None


class ParameterEntry(NamedTuple):
    """One of a script's parameters, or of a record's fields."""

    name: Token
    sign: Token | None = None
    default: Token | Bracket[Any] | FaultyEntry | None = None


class ListDeclaration(NamedTuple):
    """A `define` block, `global variable`, `plotscr version`, `variable` or `@obsolete`."""

    word: Token
    entries: Bracket[Any]


class ScriptDeclaration(NamedTuple):
    """A script or a subscript."""

    word: Token
    name: Token | FaultyEntry
    parameters: list[ParameterEntry | FaultyEntry]
    body: Bracket[Item]


class SurfaceFile(NamedTuple):
    blocks: list[TopLevel]
    includes: list[Token]
    comments: list[Span]


TopLevel = ScriptDeclaration | ListDeclaration
ValueExpression = ListExpression | IndexExpression | FieldExpression
Expression = (
    Token
    | CallExpression
    | InfixExpression
    | Grouping
    | StringForm
    | BlockExpression
    | ValueExpression
)
Statement = Clause | IfStatement | DoStatement | CaseClause | JumpStatement | Orphan | TopLevel
Item = Expression | Statement


def word_of(item: Item) -> Token:
    return item if isinstance(item, Token) else item.word


def arguments_of(item: Item) -> list[Item]:
    """What is in its bracket, or an operator's two operands."""
    if isinstance(item, InfixExpression):
        return [item.left, item.right]
    if isinstance(item, (Grouping, ListExpression, IndexExpression)):
        return item.items
    bracket: Bracket[Item] | None = getattr(item, "arguments", None)
    return bracket.items if bracket else []


def walk(node: object, *, backwards: bool = False) -> Iterator[object]:
    """A node and all that is inside it, parents first, in the order of the text."""
    pending = [node]
    while pending:
        yield (part := pending.pop())
        if isinstance(part, (tuple, list)):
            pending += part if backwards else reversed(part)


def first_token(node: object) -> Token:
    return next(part for part in walk(node) if isinstance(part, Token))


def last_token(node: object) -> Token:
    return next(part for part in walk(node, backwards=True) if isinstance(part, Token))
