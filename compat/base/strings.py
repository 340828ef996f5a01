"""How long a numbered string can be, and how the engine reads a number in one."""

import re

from compat.base.arithmetic import wrap
from compat.base.errors import ScriptError

MAX_STRING_LENGTH = 16 * 1024 * 1024
_NUMBER = re.compile(r"\s*(-?)([0-9]+)", re.ASCII)


def check_length(length: int) -> None:
    if length > MAX_STRING_LENGTH:
        raise ScriptError(f"a string cannot be longer than {MAX_STRING_LENGTH:,} characters")


def parse_number(text: str) -> int | None:
    match = _NUMBER.fullmatch(text.partition("\0")[0])
    # Earlier digits than the last 32 cannot affect the low 32 bits.
    return wrap(int(match[1] + match[2][-32:])) if match else None
