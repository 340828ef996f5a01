"""Pieces of expressions, as HamsterSpeak text."""

from collections.abc import Sequence
from dataclasses import dataclass

from compat.base.text import engine_text
from hspeak.language.compiler.symbols import COMPARISONS, Op

#: Each operator's spelling and level in the standard library. A lower level binds tighter.
_OPERATORS = {
    Op.EXPONENT: (" {}^ ", 20),
    Op.MULTIPLY: (" {}* ", 30),
    Op.DIVIDE: (" {}/ ", 30),
    Op.MODULUS: (", {}mod, ", 30),
    Op.ADD: (" {}+ ", 40),
    Op.SUBTRACT: (" {}-- ", 40),
    Op.EQUAL: (" {}== ", 50),
    Op.NOT_EQUAL: (" {}<> ", 50),
    Op.LESS_THAN: (" {}< ", 50),
    Op.GREATER_THAN: (" {}> ", 50),
    Op.LESS_THAN_OR_EQUAL_TO: (" {}<= ", 50),
    Op.GREATER_THAN_OR_EQUAL_TO: (" {}>= ", 50),
    Op.AND: (", {}and, ", 60),
    Op.OR: (", {}or, ", 60),
    Op.XOR: (", {}xor, ", 60),
    Op.LOG_AND: (" {}&& ", 65),
    Op.LOG_OR: (" {}|| ", 70),
    Op.LOG_XOR: (" {}^^ ", 70),
    Op.SET_VARIABLE: (" {}:= ", 80),
    Op.INCREMENT: (" {}+= ", 80),
    Op.DECREMENT: (" {}-= ", 80),
}
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}


@dataclass(slots=True)
class Code:
    text: str
    #: That of its outermost operator, or 0.
    level: int = 0
    #: Its value, if it is a plain number.
    number: int | None = None

    def __str__(self) -> str:
        return self.text


@dataclass(slots=True)
class TextArgument:
    """Text, which only a few commands can be given."""

    value: str


def number(value: int) -> Code:
    return Code(str(value), number=value)


def call(name: str, *arguments: object) -> Code:
    """The bracket is never left out, since the name would take any that came next for its own."""
    return Code(f"{name}({', '.join(map(str, arguments))})")


def operation(op: Op, operands: Sequence[Code], mark: str = "") -> Code:
    if op not in _OPERATORS:
        return call(mark + op.name.lower(), *operands)
    (spelling, level), (left, right) = _OPERATORS[op], operands
    # A chain of comparisons would draw a warning.
    loosest_left = level - 1 if op in COMPARISONS else level
    return Code(
        _within(left, loosest_left) + spelling.format(mark) + _within(right, level - 1), level
    )


def _within(operand: Code, loosest: int) -> str:
    return operand.text if operand.level <= loosest else f"({operand})"


def literal(text: str) -> str:
    """`text` in quotes, such that it stays text whatever is in it."""
    return '"' + "".join(_ESCAPES.get(each) or _character(each) for each in engine_text(text)) + '"'


def _character(character: str) -> str:
    return character if " " <= character <= "~" else f"\\x{ord(character):02x}"
