"""Text, lists, records and fractions as a run holds them: as Python's own, but for records."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from compat.base.errors import ScriptError
from compat.base.kinds import FRACTION, NUMBER, TEXT, Default, ListKind, RecordKind, ValueKind
from compat.core.meter import BYTES_IN_A_PASS, Meter, size_of
from scheduler.limits import OverrunError

T = TypeVar("T")

#: The bytes that a text, a list or a record takes besides its contents, and an item or a field.
#: An item is counted as though it were a number too large for Python to share.
HEADER, RECORD_HEADER, ITEM = 64, 200, 40
#: The work of looking at an item in Python, and of copying one, in passes of a loop.
VISIT, _COPY = 2, 6

_ESCAPES = str.maketrans({'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"})
_BLANKS = {NUMBER: 0, FRACTION: 0.0, TEXT: ""}
_TYPES = {NUMBER: int, FRACTION: float, TEXT: str}


class HeldRecord:
    __slots__ = ("fields", "kind")

    def __init__(self, kind: RecordKind, fields: dict[str, Any]) -> None:
        self.kind = kind
        #: By folded name, since the scripts from before and after a reload can share a record.
        self.fields = fields

    def complete(self, kind: RecordKind) -> None:
        """Give it any fields that a later definition has added."""
        self.kind = kind
        for name, field in kind.fields.items():
            if name not in self.fields:
                self.fields[name] = from_default(field.default, field.kind)


def blank(kind: ValueKind) -> Any:
    if isinstance(kind, ListKind):
        return []
    return None if isinstance(kind, RecordKind) else _BLANKS[kind]


def from_default(default: Default, kind: ValueKind) -> Any:
    if isinstance(default, list):
        assert isinstance(kind, ListKind)
        return [from_default(each, kind.item) for each in default]
    if default is None:
        return blank(kind)
    return float(default) if kind is FRACTION else default


def fits(value: object, kind: ValueKind) -> bool:
    """Whether a variable of that kind could hold it. A record's fields are taken on trust."""
    if isinstance(kind, ListKind):
        if type(value) is not list:
            return False
        distinct = {id(each): each for each in value}.values()
        return all(fits(each, kind.item) for each in distinct)
    if isinstance(kind, RecordKind):
        return value is None or (isinstance(value, HeldRecord) and value.kind == kind)
    return type(value) is _TYPES[kind]


def shown(value: object, longest: int = 1 << 20) -> str:
    """As `trace value` prints it, cut short if it is longer than that."""
    text, length = [], 0
    for piece in _pieces(value, longest):
        text.append(piece)
        if (length := length + len(piece)) > longest:
            return "".join(text)[:longest] + "..."
    return "".join(text)


def _pieces(value: object, longest: int) -> Iterator[str]:
    if isinstance(value, str):
        yield f'"{value[:longest].translate(_ESCAPES)}"'
    elif isinstance(value, list):
        yield "["
        for at, item in enumerate(value):
            yield ", " if at else ""
            yield from _pieces(item, longest)
        yield "]"
    elif isinstance(value, HeldRecord):
        yield f"{value.kind.spelling}("
        for at, (name, field) in enumerate(value.kind.fields.items()):
            yield f"{', ' if at else ''}{field.spelling} = "
            yield from _pieces(value.fields[name], longest)
        yield ")"
    else:
        yield "none" if value is None else str(value)


def size_of_value(value: object) -> int:
    """Its bytes, with all that it holds. What it holds twice is counted once."""
    return _measure([value])[0]


def _measure(roots: Iterable[object]) -> tuple[int, int]:
    """The bytes in all that they hold, and how many things had to be looked at."""
    pending, seen, size, visits = list(roots), set[int](), 0, 0
    while pending:
        value = pending.pop()
        visits += 1
        if not isinstance(value, str | list | tuple | HeldRecord) or id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, str):
            size += HEADER + size_of(value)
        elif isinstance(value, HeldRecord):
            size += RECORD_HEADER + ITEM * len(value.fields)
            pending += value.fields.values()
        else:
            size += HEADER + ITEM * len(value) if isinstance(value, list) else 0
            # A long list is of one kind, though a short one may be a script's shared variables.
            if len(value) < 1000 or not isinstance(value[-1], int | float):
                pending += value
    return size, visits


class HeldValues:
    """The globals that hold values, and the memory that all values take."""

    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        #: By folded name. Generated code holds on to this, so it is only ever changed in place.
        self.globals: dict[str, Any] = {}
        self.kinds: dict[str, ValueKind] = {}
        #: Each gives values that are in use, or tuples and lists of them.
        self.roots: list[Callable[[], Iterable[object]]] = [self.globals.values]
        meter.holders.append(self._bytes_held)
        #: Looks at all that is held, and at any new value. It gives how many more bytes can be
        #: claimed before it does so again.
        self.reviewer: Callable[..., int] = lambda *newest: sys.maxsize
        self._unreviewed = 0
        #: The globals that they would take in the real engine.
        self.reserved = range(0)

    def declare(self, kinds: Mapping[str, ValueKind]) -> None:
        """Globals keep what they hold, unless it is of another kind."""
        for name, kind in kinds.items():
            if name not in self.globals or self.kinds.get(name, kind) != kind:
                self.globals[name] = blank(kind)
        self.kinds |= kinds

    def reset(self) -> None:
        self.globals.clear()
        self.declare(self.kinds)

    def claim(self, size: int, is_part: bool = False) -> None:
        """Make room for a new value. A script that carried on without it could only go wrong."""
        try:
            self._meter.claim(size)
        except ScriptError as error:
            raise OverrunError(f"ran out of room: {error}") from None
        # A part of a value that is still being made cannot be seen.
        if self._unreviewed < 0 and not is_part:
            self._unreviewed = self.reviewer()
        self._unreviewed -= size

    def made(self, value: T) -> T:
        """For one that may be large, and may be gone again before anything else is claimed."""
        if self._unreviewed < 0:
            self._unreviewed = self.reviewer(value)
        return value

    def copied(self, value: Any) -> Any:
        """A copy that shares no list or record with it."""
        if isinstance(value, HeldRecord):
            self.claim(RECORD_HEADER + ITEM * len(value.fields), is_part=True)
            self._meter.pay(_COPY * (2 + len(value.fields)))
            return HeldRecord(
                value.kind, {name: self.copied(it) for name, it in value.fields.items()}
            )
        if not isinstance(value, list):
            return value
        self.claim(HEADER + ITEM * len(value), is_part=True)
        is_flat = not value or isinstance(value[0], int | float | str)
        self._meter.pay(_COPY * (2 if is_flat else 2 + len(value)))
        return value[:] if is_flat else [*map(self.copied, value)]

    def equal(self, left: Any, right: Any) -> bool:
        """`==`, paid for."""
        if type(left) is list and len(left) == len(right) and left:
            self._meter.pay(len(left) * VISIT)
            if isinstance(left[0], list | str):
                return all(map(self.equal, left, right))
        elif type(left) is str:
            self._meter.pay(len(left) // BYTES_IN_A_PASS)
        return bool(left == right)

    def _bytes_held(self) -> int:
        size, visits = _measure(each for root in self.roots for each in root())
        self._meter.charge(visits // 4)
        return size
