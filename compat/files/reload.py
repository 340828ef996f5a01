"""RELOAD, the engine's format for trees of named values (`.reld`, `.rgfx`, zone maps).

A 13-byte header says where the table of names is. Each node is its size, its name's index, a typed
value and its children.
"""

from __future__ import annotations

import math
import re
import struct
from collections.abc import Iterator

from compat.base.arithmetic import wrap
from compat.base.text import FileError

#: The engine reads a node by recursion, so it could not load a document this deep either.
MAX_DEPTH = 10_000

Value = int | float | bytes | None

_HEADER = struct.Struct("<4sBII")
_SIZE = struct.Struct("<I")
_NUMBERS = {kind: struct.Struct(f"<{code}") for kind, code in enumerate("bhiqd", 1)}
_NULL, _STRING = 0, 6
_LEADING_NUMBER = re.compile(rb"\s*[-+]?[0-9]{1,18}")


class ReloadNode:
    """`node["a"]["b"].integer(5)` is 5 if either is absent: an absent node is false and empty.

    Children are read when first asked for, so any access can raise FileError.
    """

    __slots__ = ("_children", "_unread", "name", "value")

    def __init__(self, name: str, value: Value = None, unread: _Unread | None = None) -> None:
        self.name = name
        self.value = value
        self._unread = unread
        self._children: list[ReloadNode] = []

    @property
    def children(self) -> list[ReloadNode]:
        if self._unread:
            document, start, end, count, depth = self._unread
            self._children, self._unread = document.nodes(start, end, count, depth), None
        return self._children

    def __getitem__(self, name: str) -> ReloadNode:
        """The first child of this name."""
        for child in self.children:
            if child.name == name:
                return child
        return ABSENT

    def __iter__(self) -> Iterator[ReloadNode]:
        return iter(self.children)

    def __contains__(self, name: str) -> bool:
        return self[name] is not ABSENT

    def __bool__(self) -> bool:
        return self is not ABSENT

    def each(self, name: str) -> list[ReloadNode]:
        return [child for child in self.children if child.name == name]

    def integer(self, default: int = 0) -> int:
        """Its value in 32 bits, converted as the engine converts it."""
        value = self.value
        if isinstance(value, bytes):
            value = int(match[0]) if (match := _LEADING_NUMBER.match(value)) else 0
        if value is None:
            return 0 if self else default
        return wrap(round(value)) if math.isfinite(value) else 0

    def real(self, default: float = 0.0) -> float:
        """Always finite."""
        if isinstance(self.value, float):
            return self.value if math.isfinite(self.value) else 0.0
        return float(self.integer()) if self else default

    def flag(self, default: bool = False) -> bool:
        """A node with no value is false here. Where being there is what counts, use `in`."""
        return bool(self.integer(default))

    def text(self, default: str = "") -> str:
        if isinstance(self.value, bytes):
            return self.value.decode("latin-1")
        return str(self.value) if self.value is not None else "" if self else default

    def blob(self) -> bytes:
        return self.value if isinstance(self.value, bytes) else b""


ABSENT = ReloadNode("")


def parse_reload(data: bytes, name: str) -> ReloadNode:
    """The root of a document. `name` is what to call it in a message."""
    return _Document(data, name).root


class _Document:
    def __init__(self, data: bytes, name: str) -> None:
        self._data, self._name = data, name
        if len(data) < _HEADER.size or not data.startswith(b"RELD"):
            raise self._damage("it does not start as a RELOAD document does")
        _, version, start, end = _HEADER.unpack_from(data)
        if version != 1:
            raise FileError(f"{name} is in RELOAD format {version}, and this release reads 1")
        if start != _HEADER.size or not start < end < len(data):
            raise self._damage("its header does not fit its size")
        self._names = [""]
        count, at = self._count(end, len(data))
        for _ in range(count):
            spelling, at = self._string(at, len(data))
            self._names.append(spelling.decode("latin-1"))
        [self.root] = self.nodes(start, end, 1, 0)

    def nodes(self, at: int, end: int, count: int, depth: int) -> list[ReloadNode]:
        """Read the nodes that lie between two offsets, but not their children."""
        if depth > MAX_DEPTH:
            raise FileError(f"{self._name} is over the limit of {MAX_DEPTH} levels of nesting")
        nodes = []
        for _ in range(count):
            start = self._skip(at, _SIZE.size, end)
            at = self._skip(start, _SIZE.unpack_from(self._data, at)[0], end)
            nodes.append(self._node(start, at, depth))
        return nodes

    def _node(self, start: int, end: int, depth: int) -> ReloadNode:
        name, at = self._count(start, end)
        if name >= len(self._names):
            raise self._damage(f"the node at byte {start} has a name that is not in its table")
        value, at = self._value(at, end)
        count, at = self._count(at, end)
        return ReloadNode(
            self._names[name], value, (self, at, end, count, depth + 1) if count else None
        )

    def _value(self, start: int, end: int) -> tuple[Value, int]:
        at, kind = self._skip(start, 1, end), self._data[start]
        if kind == _NULL:
            return None, at
        if kind == _STRING:
            return self._string(at, end)
        if kind not in _NUMBERS:
            raise self._damage(f"at byte {start} there is a value of unknown type {kind}")
        after = self._skip(at, _NUMBERS[kind].size, end)
        return _NUMBERS[kind].unpack_from(self._data, at)[0], after

    def _string(self, at: int, end: int) -> tuple[bytes, int]:
        length, at = self._count(at, end)
        after = self._skip(at, length, end)
        return self._data[at:after], after

    def _count(self, start: int, end: int) -> tuple[int, int]:
        """Six bits and a sign, then seven bits at a time, for as long as the top bit is set."""
        at, byte = self._skip(start, 1, end), self._data[start]
        number, shift, negative = byte & 63, 6, byte & 64
        while byte & 128 and shift < 64:
            at, byte = self._skip(at, 1, end), self._data[at]
            number, shift = number | (byte & 127) << shift, shift + 7
        if negative or byte & 128:
            raise self._damage(f"at byte {start} there is an impossible count")
        return number, at

    def _skip(self, at: int, length: int, end: int) -> int:
        if at + length > end:
            raise self._damage(f"what starts at byte {at} runs past the end of what holds it")
        return at + length

    def _damage(self, cause: str) -> FileError:
        return FileError(f"{self._name} is damaged: {cause}")


#: A document, the offsets round a node's children, how many there are, and how deep.
_Unread = tuple[_Document, int, int, int, int]
