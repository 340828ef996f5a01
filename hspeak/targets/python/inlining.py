"""Fills in the templates by which the commonest commands are written in line."""

from compat.commands.declare import Inline
from hspeak.targets.python.values import Bounded, Known, wrapped
from hspeak.targets.resumable import form
from hspeak.targets.resumable.form import Value

#: An index past the end of any list or string.
_NOWHERE = 1 << 29
_LONGEST_TEXT = 1000


class _Unsuitable(Exception):
    pass


class _Argument:
    def __init__(self, value: Value, written: Bounded) -> None:
        self._value = value
        self._written = written

    def __format__(self, role: str) -> str:
        text, low, _ = self._written
        is_text = isinstance(self._value, form.TextConstant)
        if is_text != (role == "text") or len(text) > _LONGEST_TEXT:
            raise _Unsuitable
        if role == "index":
            return text if low >= 0 else f"{text} if {text} >= 0 else {_NOWHERE}"
        if role == "position":
            return f"{text} - 1" if low > 0 else f"{text} - 1 if {text} > 0 else {_NOWHERE}"
        return text


def expand(template: Inline, given: list[Value], known: Known) -> tuple[list[str], Inline] | None:
    """The statements that work out the arguments, and the filled template; None if they misfit."""
    preparation, arguments = [], []
    for number, value in enumerate(given):
        written = wrapped(value, known)
        if isinstance(value, (form.Operation, form.Multitasking)):
            preparation.append(f"a{number}_ = {written.text}")
            written = written._replace(text=f"a{number}_")
        arguments.append(_Argument(value, written))
    try:
        gives, does, when = (part.format(*arguments) for part in template[:3])
    except (_Unsuitable, IndexError):
        return None
    return preparation, Inline(gives, does, when, template.within)
