"""The rows of an editor's list of variables, and those that scripts' values make."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from compat.core.values import HeldRecord, shown
from hspeak.tools.debugging.views import LISTED


class Row(NamedTuple):
    name: str
    value: str
    #: What it unfolds into, by name.
    inside: Callable[[], Iterable["Row"]] | None = None
    #: Given a new value as it was typed, the line that sets it.
    setter: Callable[[str], str] | None = None
    #: An expression that reaches it.
    path: str | None = None
    #: Or by number, which editors ask for a page at a time.
    item: Callable[[int], "Row"] | None = None
    length: int = 0


def value_row(name: str, value: object, path: str | None) -> Row:
    def setter(new: str) -> str:
        return f"{path} = {new}" if name.startswith("$") else f"{path} := ({new})"

    text = shown(value, LISTED) if isinstance(value, list | HeldRecord) else shown(value)
    row = Row(name, text, setter=setter if path else None, path=path)
    if isinstance(value, HeldRecord):
        return row._replace(inside=lambda: _fields(value, path))
    if value and isinstance(value, list):

        def item(at: int) -> Row:
            return value_row(f"[{at}]", value[at], path and f"{path}[{at}]")

        return row._replace(item=item, length=len(value))
    return row


def _fields(record: HeldRecord, path: str | None) -> Iterator[Row]:
    for name, field in record.kind.fields.items():
        yield value_row(field.spelling, record.fields[name], path and f"{path}.{field.spelling}")
