"""What generated code calls to work on values, wherever Python's own operators will not do."""

import math
import operator
import sys
from collections.abc import Callable, Mapping
from typing import Any

from compat.base.arithmetic import HIGHEST, LOWEST, wrap
from compat.base.errors import ScriptError
from compat.base.kinds import RecordKind
from compat.commands.strings import pay_for_search, peek_string
from compat.core.meter import BYTES_IN_A_PASS
from compat.core.state import Core
from compat.core.values import HEADER, ITEM, RECORD_HEADER, VISIT, HeldRecord

#: How many items can be moved or compared in one pass of a loop, and the work of drawing at random.
_MOVED, _COMPARED, _DRAW = 64, 4, 8
_HOLDER_AND_ARGUMENT = 2


class Primitives:
    """Each public method but `extend` is the `Primitive` of that name. Any can fail."""

    def __init__(self, core: Core, records: Mapping[str, RecordKind]) -> None:
        self._core, self._records = core, records
        self._pay, self._claim = core.meter.pay, core.values.claim
        self.equal, self._made = core.values.equal, core.values.made

    # Lists

    def list_of(self, count: int, value: object) -> list[Any]:
        return self._core.values.repeated(value, _length(count))

    def item(self, items: list[Any], index: int) -> Any:
        return items[_place(items, index)]

    def set_item(self, items: list[Any], index: int, value: object) -> object:
        items[_place(items, index)] = value
        return value

    def add_to_item(self, items: list[Any], index: int, value: object) -> object:
        return self._add(items, _place(items, index), value)

    def insert(self, items: list[Any], index: int, value: object) -> int:
        index = index if index == len(items) else _place(items, index)
        self._pay((len(items) - index) // _MOVED)
        self._claim(ITEM)
        items.insert(index, value)
        return len(items)

    def remove_at(self, items: list[Any], index: int) -> Any:
        self._pay((len(items) - _place(items, index)) // _MOVED)
        return items.pop(index)

    def resize(self, items: list[Any], length: int, blank: object) -> int:
        more = self.list_of(max(_length(length) - len(items), 0), blank)
        self._pay(max(len(items) - length, 0) // _COMPARED)
        items[length:] = more
        return 0

    def find(self, within: Any, sought: Any) -> int:
        if isinstance(within, str):
            pay_for_search(self._core, within, sought)
            return within.find(sought)
        if isinstance(sought, list):
            self._pay(len(within) * VISIT)
            return next((at for at, it in enumerate(within) if self.equal(it, sought)), -1)
        try:
            found: int = within.index(sought)
        except ValueError:
            found = -1
        size = len(sought) // BYTES_IN_A_PASS if isinstance(sought, str) else 0
        self._pay((len(within) if found < 0 else found) * (1 + size) // _COMPARED)
        return found

    def sort(self, items: list[Any]) -> int:
        work = len(items)
        if items and isinstance(items[0], str):
            work += sum(map(len, items)) // BYTES_IN_A_PASS
        self._pay(work * len(items).bit_length() // _COMPARED)
        items.sort()
        return 0

    def shuffle(self, items: list[Any]) -> int:
        self._pay(len(items) * _DRAW)
        for index in range(len(items) - 1, 0, -1):
            other = self._core.random.between(0, index)
            items[index], items[other] = items[other], items[index]
        return 0

    def copy(self, value: list[Any] | HeldRecord | None) -> object:
        if isinstance(value, list):
            self._claim(HEADER + ITEM * len(value))
            return self._made(value[:])
        if value is None:
            return None
        self._claim(RECORD_HEADER + ITEM * len(value.fields))
        return HeldRecord(value.kind, dict(value.fields))

    # Records

    def field(self, record: HeldRecord | None, kind: str, name: str) -> Any:
        return self._fields(record, kind, name)[name]

    def set_field(self, record: HeldRecord | None, value: object, kind: str, name: str) -> object:
        self._fields(record, kind, name)[name] = value
        return value

    def add_to_field(
        self, record: HeldRecord | None, value: object, kind: str, name: str
    ) -> object:
        return self._add(self._fields(record, kind, name), name, value)

    def _fields(self, record: HeldRecord | None, kind: str, name: str) -> dict[str, Any]:
        if record is None:
            raise ScriptError(f"`none` has no `{self._records[kind].fields[name].spelling}`")
        if name not in record.fields:
            record.complete(self._records[kind])
        return record.fields

    def _add(self, holder: Any, key: int | str, more: Any) -> object:
        if isinstance(more, str):
            return self.extend(holder, key, more)
        holder[key] = total = (
            wrap(holder[key] + more) if isinstance(more, int) else holder[key] + more
        )
        return total

    # Text

    def join(self, *texts: str) -> str:
        length, width = 0, 1
        for text in texts:
            length += len(text)
            if not text.isascii():
                width = 4
        self._claim(HEADER + width * length)
        return self._made("".join(texts))

    def extend(self, holder: Any, key: int | str, more: str) -> str:
        """With no other reference to it, CPython grows a string in place instead of copying it."""
        is_alone = sys.getrefcount(holder[key]) <= _HOLDER_AND_ARGUMENT
        if not (is_alone and more.isascii() >= holder[key].isascii()):
            text = self.join(holder[key], more)
        else:
            self._claim(len(more) * (1 if holder[key].isascii() else 4))
            text, holder[key] = holder[key], ""
            text += more
        holder[key] = text
        return text

    def character(self, text: str, index: int) -> str:
        if not -len(text) <= index < len(text):
            raise ScriptError(f"there is no character {index}: the text has {len(text)}")
        return text[index]

    def part_of(self, text: str, first: int, count: int) -> str:
        first += len(text) * (first < 0)
        kept = range(max(first, 0), max(min(first + count, len(text)), 0))
        self._claim(HEADER + len(kept) * (1 if text.isascii() else 4))
        return text[kept.start : kept.stop]

    def text_of_string(self, id: int) -> str:
        # The string's room is given up when it is next set, and this may be all that holds it.
        return self.join(peek_string(self._core, id))

    # Fractions

    def divide(self, dividend: float, divisor: float) -> float:
        return _calculated(operator.truediv, f"division by zero: {dividend} / 0", dividend, divisor)

    def modulus(self, dividend: float, divisor: float) -> float:
        return _calculated(
            math.fmod, f"{dividend}, mod, {divisor} has no answer", dividend, divisor
        )

    def exponent(self, base: float, power: float) -> float:
        return _calculated(math.pow, f"{base} ^ {power} has no answer that fits", base, power)

    def sqrt(self, number: float) -> float:
        return _calculated(math.sqrt, f"a negative number has no square root: {number}", number)

    def round(self, number: float) -> int:
        whole = math.modf(number)[1]
        return _whole(whole + math.copysign(abs(number - whole) >= 0.5, number), number)

    def floor(self, number: float) -> int:
        return _whole(number // 1, number)


def _length(length: int) -> int:
    if length < 0:
        raise ScriptError(f"a list cannot have a length of {length}")
    return length


def _place(items: list[Any], index: int) -> int:
    """Counted from the start."""
    if not -len(items) <= index < len(items):
        raise ScriptError(f"there is no item {index}: the list has {len(items)}")
    return index % len(items)


def _calculated(function: Callable[..., float], failure: str, *operands: float) -> float:
    try:
        return function(*operands)
    except (ArithmeticError, ValueError):
        raise ScriptError(failure) from None


def _whole(rounded: float, number: float) -> int:
    if not LOWEST <= rounded <= HIGHEST:
        raise ScriptError(f"{number} is too big to be a whole number")
    return int(rounded)
