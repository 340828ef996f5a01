"""The grammar of a script's body, and all of the code that touches PLY.

It is small because the symbol table has already said which names take a bracket and which are
operators. Flow words are parsed as calls, and joined to their neighbours afterwards.
"""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

from ply import yacc

from hspeak.language.syntax.tokens import Token

Meaning = TypeVar("Meaning")

VALUE, CALL, OPEN, CLOSE = "VALUE", "CALL", "OPEN", "CLOSE"


def operator_terminal(rank: int) -> str:
    """The terminal for operators of the `rank`-th tightest level, counting from 0."""
    return f"OPERATOR{rank}"


@dataclass(slots=True, eq=False, repr=False)
class Form(Generic[Meaning]):
    """A value, a call, an operation, or a grouping bracket."""

    token: Token
    meaning: Meaning
    arguments: list["Form[Meaning]"]
    #: Whether a bracket followed.
    bracketed: bool
    #: The indexes of its first and last tokens, for macros that quote it.
    first: int
    last: int


class Terminal:
    """A token in the shape that PLY expects."""

    __slots__ = ("type", "value")

    def __init__(self, type: str, value: object) -> None:
        self.type = type
        self.value = value


def parse(terminals: Iterable[Terminal], levels: int) -> list[Form[Any]]:
    """Parse balanced brackets in which every operator has both its operands."""
    # A PLY parser keeps its stacks on itself, so each parse gets its own.
    forms: list[Form[Any]] = copy(_parser(levels)).parse(lexer=_Feed(iter(terminals)))
    return forms


def build_parser(levels: int, log: object = None) -> Any:
    """Build the tables. PLY mentions conflicts only if it is given a `log`."""
    silent = yacc.NullLogger()
    return yacc.yacc(
        module=_Grammar(levels),
        debug=log is not None,
        errorlog=log or silent,
        debuglog=silent,
        # PLY always tries to import saved tables, and must not find a stranger's `parsetab`.
        tabmodule=f"{__name__}.no_saved_tables",
        write_tables=False,
    )


_parser = cache(build_parser)


class _Feed:
    def __init__(self, terminals: Iterator[Terminal]) -> None:
        self._terminals = terminals

    def token(self) -> Terminal | None:
        return next(self._terminals, None)


_Action = TypeVar("_Action", bound=Callable[..., None])


def _rule(text: str) -> Callable[[_Action], _Action]:
    """PLY reads rules from docstrings, which `python -OO` would strip if written as such."""

    def attach(action: _Action) -> _Action:
        action.__doc__ = text
        return action

    return attach


class _Grammar:
    start = "sequence"

    def __init__(self, levels: int) -> None:
        # `define operator` can add levels, so the operator rule is made to measure.
        operators = [operator_terminal(rank) for rank in range(max(levels, 1))]
        self.tokens = [VALUE, CALL, OPEN, CLOSE, *operators]
        self.precedence = [("left", operator) for operator in reversed(operators)]

        @_rule("\n".join(f"item : item {operator} item" for operator in operators))
        def operation(p: Any) -> None:
            left, form, right = p[1], p[2], p[3]
            form.arguments, form.first, form.last = [left, right], left.first, right.last
            p[0] = form

        self.p_operation = operation

    @_rule("sequence :")
    def p_empty_sequence(self, p: Any) -> None:
        p[0] = []

    @_rule("sequence : sequence item")
    def p_longer_sequence(self, p: Any) -> None:
        p[0] = sequence = p[1]
        sequence.append(p[2])

    @_rule("item : VALUE")
    def p_value(self, p: Any) -> None:
        p[0] = p[1]

    @_rule("item : CALL sequence CLOSE\n| OPEN sequence CLOSE")
    def p_bracket(self, p: Any) -> None:
        p[0] = form = p[1]
        form.arguments, form.last = p[2], p[3]

    def p_error(self, terminal: Terminal | None) -> None:
        raise AssertionError(f"unchecked input reached the parser: {terminal and terminal.type}")
