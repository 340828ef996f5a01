"""Numbers and strings."""

import re

from compat.base.arithmetic import HIGHEST, LOWEST, wrap
from compat.base.text import fold
from hspeak.language.catalogue import Key

_BASES = {"0x": 16, "0o": 8, "0b": 2}
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|.)")
_ESCAPES = {'"': '"', "'": "'", "\\": "\\", "n": "\n", "t": "\t"}


class LiteralError(Exception):
    def __init__(self, key: Key, **arguments: object) -> None:
        self.key = key
        self.arguments = arguments


def number_value(spelling: str) -> int | None:
    """None if it only starts like a number."""
    unsigned = spelling.removeprefix("-").lstrip(" \t\xa0")
    base = _BASES.get(unsigned[:2].lower(), 10)
    digits = fold(unsigned if base == 10 else unsigned[2:])
    if not digits or digits.strip("0123456789abcdef"[:base]):
        return None
    # Any 33 digits are out of range, and int() refuses thousands of them.
    value = int(digits.lstrip("0")[:33] or "0", base)
    if base != 10 and value < 1 << 32:
        value = wrap(value)
    if spelling.startswith("-"):
        value = -value
    if not LOWEST <= value <= HIGHEST:
        raise LiteralError("number-too-big", lowest=LOWEST, highest=HIGHEST)
    return value


def string_value(contents: str) -> str:
    """Apply the escapes. An unknown one keeps its backslash."""

    def unescape(match: re.Match[str]) -> str:
        code = match[1]
        if code == "x":
            raise LiteralError("bad-escape")
        return chr(int(code[1:], 16)) if len(code) == 3 else _ESCAPES.get(code, match[0])

    return _ESCAPE.sub(unescape, contents)
