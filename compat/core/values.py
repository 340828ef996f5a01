"""Text, lists, records and fractions as a run holds them: as Python's own, but for records."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from compat.base.errors import ScriptError
from compat.base.kinds import FRACTION, NUMBER, TEXT, Default, ListKind, RecordKind, ValueKind
from compat.core.meter import BYTES_IN_A_PASS, FEW_BYTES, Meter, size_of
from scheduler.limits import OverrunError

T = TypeVar("T")

#: The bytes that a text, a list or a record takes besides its contents, and an item or a field.
#: An item is counted as though it were a number too large for Python to share.
HEADER, RECORD_HEADER, ITEM = 64, 200, 40
#: The work of looking at an item in Python, and of copying one, in passes of a loop.
VISIT, _COPY = 2, 6
#: Most of what is claimed for a list is not copied, and text is copied quickly.
_CLAIMED_IN_A_PASS = 2 * BYTES_IN_A_PASS

_ESCAPES = str.maketrans({'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"})
_BLANKS = {NUMBER: 0, FRACTION: 0.0, TEXT: ""}
_TYPES: dict[ValueKind, type] = {NUMBER: int, FRACTION: float, TEXT: str}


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
    """One that was written for another kind gives the blank."""
    if isinstance(default, list) and isinstance(kind, ListKind):
        return [from_default(each, kind.item) for each in default]
    if isinstance(default, int | float) and kind is FRACTION:
        return float(default)
    return default if type(default) is _TYPES.get(kind) else blank(kind)


def shown(value: object, longest: int = 1 << 20) -> str:
    """As `trace value` prints it, cut short if it is longer than that."""
    if isinstance(value, int):
        return str(int(value))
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
        yield "none" if value is None else str(+value if type(value) is bool else value)


def held_in(roots: Iterable[object]) -> Iterator[object]:
    """Each text, list and record that they hold, once; and None for anything else that is seen."""
    pending, seen = list(roots), set[int]()
    while pending:
        value = pending.pop()
        if not isinstance(value, str | list | tuple | HeldRecord) or id(value) in seen:
            yield None
            continue
        seen.add(id(value))
        yield value
        if isinstance(value, HeldRecord):
            pending += value.fields.values()
        # A long list is of one kind, though a short one may be a script's shared variables.
        elif not isinstance(value, str) and (len(value) < 1000 or not _are_numeric(value)):
            pending += value


def _are_numeric(items: Sequence[object]) -> bool:
    return type(items) is list and isinstance(items[-1], int | float)


def _measure(roots: Iterable[object]) -> tuple[int, int]:
    """The bytes in all that they hold, and how many things had to be looked at."""
    size = visits = 0
    for value in held_in(roots):
        visits += 1
        if isinstance(value, str):
            size += HEADER + size_of(value)
        elif isinstance(value, HeldRecord):
            size += RECORD_HEADER + ITEM * len(value.fields)
        elif isinstance(value, list):
            size += HEADER + ITEM * len(value)
    return size, visits


class HeldValues:
    """The globals that hold values, and the memory that all values take."""

    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        #: By folded name. Generated code holds on to this, so it is only ever changed in place.
        self.globals: dict[str, Any] = {}
        self.kinds: dict[str, ValueKind] = {}
        #: The latest definition of each.
        self.records: dict[str, RecordKind] = {}
        #: Each gives values that are in use, or tuples and lists of them.
        self.roots: list[Callable[[], Iterable[object]]] = [self.globals.values]
        meter.holders.append(self._bytes_held)
        #: Looks at all that is held, and at any new value. It gives how many more bytes can be
        #: claimed before it does so again.
        self.reviewer: Callable[..., int] = lambda *newest: sys.maxsize
        self._unreviewed = 0
        #: The globals that they would take in the real engine.
        self.reserved = range(0)

    def declare(self, kinds: Mapping[str, ValueKind], records: Iterable[RecordKind] = ()) -> None:
        """Globals keep what they hold, unless it is of another kind."""
        for name, kind in kinds.items():
            if self.kinds.get(name) != kind:
                self.globals[name], self.kinds[name] = blank(kind), kind
        earlier = dict(self.records)
        self.records |= {each.name: each for each in records}
        if any(it.fields != self.records[name].fields for name, it in earlier.items()):
            for record in [it for it in held_in(self._in_use()) if isinstance(it, HeldRecord)]:
                record.complete(self.records.get(record.kind.name, record.kind))

    def reset(self) -> None:
        self.globals.update({name: blank(kind) for name, kind in self.kinds.items()})

    def claim(self, size: int) -> None:
        """Make room for a new value. A script that carried on without it could only go wrong."""
        meter = self._meter
        if size <= FEW_BYTES and size <= meter.room:
            meter.room -= size
        else:
            try:
                meter.claim(size, work=size // _CLAIMED_IN_A_PASS)
            except ScriptError as error:
                raise OverrunError(f"ran out of room: {error}") from None
        if self._unreviewed < 0:
            self._unreviewed = self.reviewer()
        self._unreviewed -= size

    def made(self, value: T) -> T:
        """For one that may be large, and may be gone again before anything else is claimed."""
        if self._unreviewed < 0:
            self._unreviewed = self.reviewer(value)
        return value

    def make_room(self, size: int) -> None:
        """For a value that will be counted as it is made."""
        self.claim(size)
        self._meter.count(-size)

    def copied_together(
        self, values: Mapping[str, Any], can_refuse: bool = False
    ) -> dict[str, Any]:
        """Copies that share with one another what the originals do, and nothing with those."""
        size, visits = _measure(values.values())
        (self._meter.claim if can_refuse else self._meter.count)(size)
        self._meter.charge(_COPY * visits)
        copies: dict[int, Any] = {}

        def copy(value: Any) -> Any:
            if isinstance(value, HeldRecord) and id(value) not in copies:
                fields = {name: copy(each) for name, each in value.fields.items()}
                copies[id(value)] = HeldRecord(value.kind, fields)
            elif isinstance(value, list) and id(value) not in copies:
                copies[id(value)] = value[:] if is_flat(value) else [*map(copy, value)]
            return copies.get(id(value), value)

        return {name: copy(value) for name, value in values.items()}

    def repeated(self, value: Any, count: int) -> list[Any]:
        """So many copies, which share no list or record with it or with one another."""
        size, work = _cost_of_copy(value, {}) if count else (0, 0)
        self.claim(HEADER + count * (ITEM + size))
        self._meter.pay(count * work)
        return self.made([_copy(value) for _ in range(count)] if size else [value] * count)

    def equal(self, left: Any, right: Any) -> bool:
        """`==`, paid for."""
        if type(left) is list and len(left) == len(right) and left:
            self._meter.pay(len(left) * VISIT)
            if isinstance(left[0], list | str):
                return all(map(self.equal, left, right))
        elif type(left) is str:
            self._meter.pay(len(left) // BYTES_IN_A_PASS)
        return bool(left == right)

    def _in_use(self) -> Iterator[object]:
        return (each for root in self.roots for each in root())

    def _bytes_held(self) -> int:
        size, visits = _measure(self._in_use())
        self._meter.charge(visits // 4)
        return size


def _copy(value: Any) -> Any:
    if isinstance(value, HeldRecord):
        return HeldRecord(value.kind, {name: _copy(it) for name, it in value.fields.items()})
    if isinstance(value, list):
        return value[:] if is_flat(value) else [*map(_copy, value)]
    return value


def _cost_of_copy(value: Any, known: dict[int, tuple[int, int]]) -> tuple[int, int]:
    """Its bytes and its work. What is shared is copied each time, but is measured only once."""
    if not isinstance(value, list | HeldRecord):
        return 0, 0
    if id(value) not in known:
        is_list = isinstance(value, list)
        inside = value if isinstance(value, list) else [*value.fields.values()]
        costs = [] if is_list and is_flat(inside) else [_cost_of_copy(it, known) for it in inside]
        size = (HEADER if is_list else RECORD_HEADER) + ITEM * len(inside)
        work = _COPY * (2 + len(costs))
        known[id(value)] = size + sum(it for it, _ in costs), work + sum(it for _, it in costs)
    return known[id(value)]


def is_flat(items: list[Any]) -> bool:
    return not items or isinstance(items[0], int | float | str)
