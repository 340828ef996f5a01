"""Mistakes that a script survives."""

from collections.abc import Iterator
from contextlib import contextmanager


class ScriptError(Exception):
    """Raised by a command that cannot do as asked. It is reported, and the script goes on."""

    def __init__(self, message: str, result: int = 0) -> None:
        super().__init__(message)
        #: What the command gives instead.
        self.result = result


@contextmanager
def giving(result: int) -> Iterator[None]:
    """For a command that gives something other than 0 after an error."""
    try:
        yield
    except ScriptError as error:
        error.result = result
        raise


def in_range(value: int, lowest: int, highest: int, what: str) -> int:
    if not lowest <= value <= highest:
        allowed = f"they go from {lowest} to {highest}" if lowest <= highest else "there are none"
        raise ScriptError(f"there is no {what} {value}: {allowed}")
    return value
