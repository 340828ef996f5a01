"""The lumps that list a `.hs` file's versions, scripts and commands."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from compat.base.text import fold
from hspeak.language.compiler.declarations import EarlierIds, indexed_name
from hspeak.language.compiler.symbols import Command, ScriptSymbol
from hspeak.targets.hs.layout import (
    COMPILER_VERSION,
    CONTAINER_FORMAT,
    SCRIPT_FORMAT,
    SIGNATURE,
    Damage,
    encode_text,
)

#: The engine's table of command names ends here.
MAX_NAMED_COMMANDS = 2048

_PAIR = struct.Struct("<hh")
_OLD_RECORD = struct.Struct("<hhh36s")
_RECORD = struct.Struct("<hhh36sh")
_COMMANDS_HEADER = struct.Struct("<hhh")


class Listing(NamedTuple):
    id: int
    name: str
    trigger: int = 0
    parent: int = 0


def write_versions(library: str, highest_command: int) -> bytes:
    lines = (SIGNATURE, COMPILER_VERSION, CONTAINER_FORMAT, library, SCRIPT_FORMAT, highest_command)
    return encode_text("".join(f"{line}\n" for line in lines))


def read_library_version(data: bytes) -> str:
    """Empty if the compiler was too old to say."""
    lines = data.decode("latin-1").replace("\r\n", "\n").split("\n")
    if not lines[0].startswith(SIGNATURE):
        raise Damage(f"it does not start with {SIGNATURE}")
    if lines[0] != SIGNATURE or len(lines) < 4:
        return ""
    if lines[2] != str(CONTAINER_FORMAT):
        raise Damage(f"it is in format {lines[2][:9]}, and this release reads {CONTAINER_FORMAT}")
    return lines[3]


def write_text_index(scripts: Iterable[ScriptSymbol]) -> bytes:
    lines: list[object] = []
    for script in scripts:
        defaults = [default or 0 for default in script.defaults or ()]
        name = "<-".join(fold(each.spelling) for each in script.lineage)
        lines += [name, script.id, len(defaults), *defaults]
    return encode_text("".join(f"{line}\r\n" for line in lines))


def read_text_index(data: bytes) -> Iterator[Listing]:
    """The defaults are skipped, as they are by the editor: old compilers wrote garbage."""
    lines = [line.decode("latin-1") for line in data.splitlines()]
    at = 0
    while at + 2 < len(lines):
        name, id, count = lines[at : at + 3]
        if not all(each.strip().isdecimal() and len(each) < 9 for each in (id, count)):
            return
        yield Listing(int(id), name.rpartition("<-")[2])
        at += 3 + int(count)


def write_index(scripts: Iterable[ScriptSymbol]) -> bytes:
    records = [_PAIR.pack(_PAIR.size, _RECORD.size)]
    for script in scripts:
        name, parent = indexed_name(script), script.parent.id if script.parent else 0
        records.append(_RECORD.pack(script.id, script.trigger, len(name), name, parent))
    return b"".join(records)


def read_index(data: bytes) -> Iterator[Listing]:
    start, size = _PAIR.unpack_from(data.ljust(_PAIR.size))
    if start != _PAIR.size or size < _OLD_RECORD.size or (len(data) - start) % size:
        raise Damage("its index of scripts is not a whole number of records")
    for at in range(start, len(data), size):
        record = data[at : at + size].ljust(_RECORD.size, b"\0")
        id, trigger, length, name, parent = _RECORD.unpack_from(record)
        yield Listing(id, name[:length].decode("latin-1"), trigger, parent)


def read_earlier_ids(data: bytes) -> EarlierIds:
    listings = (each for each in read_index(data) if each.id > 0)
    by_id = {each.id: (each.parent, encode_text(each.name)) for each in listings}
    return {key: id for id, key in by_id.items()}


def write_commands(commands: Sequence[Command]) -> bytes:
    """Of the names that share an id, the one that sorts first is kept."""
    named = [each for each in commands if 0 <= each.id < MAX_NAMED_COMMANDS]
    by_id = {each.id: each for each in sorted(named, key=lambda it: fold(it.spelling))[::-1]}
    offsets = [0] * (max(by_id, default=-1) + 1)
    start, records = _COMMANDS_HEADER.size + 2 * len(offsets), bytearray()
    for id, command in sorted(by_id.items()):
        name = encode_text(fold(command.spelling))
        # A name past the reach of a 16-bit offset is left out. Only error messages use them.
        if start + len(records) + len(name) < 1 << 15:
            offsets[id] = start + len(records)
            count = -1 if command.defaults is None else len(command.defaults)
            records += _PAIR.pack(count, len(name)) + name
    header = _COMMANDS_HEADER.pack(_COMMANDS_HEADER.size, 0, len(offsets))
    return header + struct.pack(f"<{len(offsets)}h", *offsets) + records


def read_command_name(data: bytes, id: int) -> str | None:
    with suppress(struct.error):
        start, _, count = _COMMANDS_HEADER.unpack_from(data)
        if 0 <= id < count and (at := struct.unpack_from("<H", data, start + 2 * id)[0]):
            length = _PAIR.unpack_from(data, at)[1]
            return data[at + _PAIR.size :][:length].decode("latin-1")
    return None
