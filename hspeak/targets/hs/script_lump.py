"""The parts of one compiled script, in any of its formats, with every address checked."""

import struct
import sys
from array import array
from collections.abc import Sequence

from hspeak.targets.hs.layout import (
    HEADER_FIELDS,
    PARENT_KINDS,
    SCRIPT_FORMAT,
    SLOTS_PER_LEVEL,
    Damage,
    Header,
    NodeKind,
)

_KINDS = frozenset(NodeKind)
_ON_THE_PATH = -1


class ScriptLump:
    def __init__(self, data: bytes) -> None:
        self._data = data
        header = self.header = _read_header(data)
        words = self.words = array("i" if header.format else "h")
        code = data[header.size : header.strings_at or len(data)]
        words.frombytes(code[: len(code) - len(code) % words.itemsize])
        if sys.byteorder == "big":
            words.byteswap()
        self._strings: dict[int, str] = {}
        self._text_left = len(data)

    def children(self, address: int) -> Sequence[int]:
        if self.words[address] not in PARENT_KINDS:
            return ()
        return self.words[address + 3 : address + 3 + self.words[address + 2]]

    def position(self, address: int) -> int | None:
        kind = self.words[address]
        if kind == NodeKind.NUMBER or not self.header.has_positions & 1:
            return None
        return self.words[address + (3 + self.words[address + 2] if kind in PARENT_KINDS else 2)]

    def measure(self, limit: int) -> int:
        """Check every node, and count them as often as they are used, without building any."""
        sizes: dict[int, int] = {}
        pending, steps = [(0, False)], 0
        while pending:
            address, leaving = pending.pop()
            size = sizes.get(address)
            if leaving:
                size = sizes[address] = 1 + sum([sizes[each] for each in self.children(address)])
            elif size == _ON_THE_PATH:
                raise Damage(f"the node at word {address} is inside itself")
            elif size is None:
                self._check(address)
                size = sizes[address] = _ON_THE_PATH
                children = self.children(address)
                pending += [(address, True), *[(child, False) for child in children]]
                steps += len(children)
            if size > limit or steps > limit:
                raise Damage("its nodes share one another so often that it is too big to unfold")
        return sizes[0]

    def string(self, offset: int) -> str:
        if offset not in self._strings:
            start, words = self.header.strings_at, self.header.string_words
            end = min(start + 4 * words, len(self._data)) if words > 0 else len(self._data)
            if not start or offset < 0 or (text := self._entry(start + 4 * offset, end)) is None:
                raise Damage(f"it has no string at word {offset} of its table")
            self._strings[offset] = text
            self._text_left -= len(text)
            if self._text_left < 0:
                raise Damage("its strings overlap")
        return self._strings[offset]

    def variable_names(self) -> list[str]:
        """As many as can be read: they are only for show."""
        names: list[str] = []
        at = self.header.size + 4 * self.header.variable_names_at
        while at > self.header.size and len(names) < self.header.locals:
            if not (name := self._entry(at, len(self._data))):
                break
            names.append(name)
            at += 4 + len(name) + -len(name) % 4
        return names

    def _entry(self, at: int, end: int) -> str | None:
        length = int.from_bytes(self._data[at : at + 4], "little")
        if at + 4 + length > end:
            return None
        return self._data[at + 4 : at + 4 + length].decode("latin-1")

    def _check(self, address: int) -> None:
        words = self.words
        if not 0 <= address <= len(words) - 2:
            raise Damage(f"it points to word {address}, but has only {len(words)}")
        kind = words[address]
        if kind not in _KINDS:
            raise Damage(f"the node at word {address} is of no known kind ({kind})")
        end = address + 2 + (kind != NodeKind.NUMBER and self.header.has_positions & 1)
        if kind in PARENT_KINDS:
            count = words[address + 2] if address + 2 < len(words) else -1
            end += 1 + count if count >= 0 else len(words)
        if end > len(words):
            raise Damage(f"the node at word {address} runs past the end")


def _read_header(data: bytes) -> Header:
    size = int.from_bytes(data[:2], "little")
    if not 4 <= size <= len(data):
        raise Damage(f"its header gives its own size as {size} bytes, in a lump of {len(data)}")
    fields = "hhhhh" if size == 10 else HEADER_FIELDS
    while struct.calcsize(f"<{fields}") > size:
        fields = fields[:-1]
    header = Header(*struct.unpack_from(f"<{fields}", data))
    if not 0 <= header.format <= SCRIPT_FORMAT:
        raise Damage(
            f"it is in format {header.format}, and this release reads 0 to {SCRIPT_FORMAT}"
        )
    if header.strings_at and not size <= header.strings_at <= len(data):
        raise Damage(f"its strings start at byte {header.strings_at}, in a lump of {len(data)}")
    if max(header.locals, header.parameters) > SLOTS_PER_LEVEL:
        raise Damage(f"it has over {SLOTS_PER_LEVEL} variables")
    return header
