"""The engine's fixed-size records, and sequences that read each item when it is first used."""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from itertools import repeat
from typing import TypeVar, overload

from compat.base.arithmetic import clamp, wrap
from compat.base.extra import Extra, zeros
from compat.files.reload import ReloadNode

T = TypeVar("T")

_LONGEST_EXTRA = 5_000_000


class Record:
    """A run of signed 16-bit words. Those past its end are 0, as in a game that is upgraded."""

    __slots__ = ("data",)

    def __init__(self, data: bytes = b"") -> None:
        self.data = data

    def __getitem__(self, word: int) -> int:
        return int.from_bytes(self.data[2 * word : 2 * word + 2], "little", signed=True)

    # Otherwise Python would iterate by index, for ever.
    __iter__ = None

    def words(self, first: int, count: int) -> list[int]:
        data = self.data[2 * first : 2 * (first + count)].ljust(2 * count, b"\0")
        return list(struct.unpack(f"<{count}h", data))

    def bit(self, word: int, bit: int) -> bool:
        """One of the bits that start at `word`."""
        return bool(self[word + (bit >> 4)] >> (bit & 15) & 1)

    def real(self, word: int) -> float:
        """A fraction, which takes two words."""
        return self.reals(word, 1)[0]

    def reals(self, first: int, count: int) -> tuple[float, ...]:
        data = self.data[2 * first : 2 * first + 4 * count].ljust(4 * count, b"\0")
        return struct.unpack(f"<{count}f", data)

    def text(self, word: int, longest: int) -> str:
        """A length, and then a byte for each character (the engine's `readbinstring`)."""
        return self.characters(2 * word + 2, max(0, min(self[word], longest)))

    def short_text(self, longest: int) -> str:
        """At the start: a byte for the length, and then one for each character."""
        return self.characters(1, min(self[0] & 255, longest))

    def wide_text(self, word: int, longest: int, gap: int = 0) -> str:
        """A length, `gap` words, and then a word for each character (`readbadbinstring`)."""
        codes = self.words(word + gap + 1, max(0, min(self[word], longest)))
        return "".join([chr(code) for code in codes if 0 <= code <= 255])

    def characters(self, byte: int, length: int) -> str:
        """Text that is padded with zeros."""
        return self.data[byte : byte + length].rstrip(b"\0").decode("latin-1")


def read_extra(node: ReloadNode) -> Extra:
    """An array that is stored as values, and counts of how often the last is repeated."""
    length, values = clamp(node.integer(), 0, _LONGEST_EXTRA), zeros(1)
    for child in node:
        repeats = min(child.integer(), length + 1 - len(values))
        is_value = child.name == "int"
        values.extend([wrap(child.integer())] if is_value else repeat(values[-1], repeats))
    values += zeros(length + 1 - len(values))
    return values[1 : length + 1]


class Lazy(Sequence[T]):
    def __init__(self, count: int, read: Callable[[int], T]) -> None:
        self._indexes = range(count)
        self._read = read
        self._items: dict[int, T] = {}

    def __len__(self) -> int:
        return len(self._indexes)

    @overload
    def __getitem__(self, index: int) -> T: ...

    @overload
    def __getitem__(self, index: slice) -> list[T]: ...

    def __getitem__(self, index: int | slice) -> T | list[T]:
        if index.__class__ is int and index in self._items:
            return self._items[index]
        if isinstance(index, slice):
            return [self[each] for each in self._indexes[index]]
        index = self._indexes[index]
        if index not in self._items:
            self._items[index] = self._read(index)
        return self._items[index]
