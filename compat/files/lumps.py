"""Lump containers (`.rpg`, `.hs`), and the folders that stand in for them (`.rpgdir`).

A container is a run of records: a name, a zero byte, a size, and that many bytes.
"""

import re
import struct
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from io import SEEK_END, BytesIO
from pathlib import Path
from typing import BinaryIO, NamedTuple

from compat.base.text import FileError

MAX_GAME_BYTES = 1024 * 1024 * 1024
#: The engine has room for 32,768 scripts, and as many maps, songs and sounds.
MAX_LUMPS = 500_000
MAX_NAME_BYTES = 50

# The high half comes first.
_SIZE = struct.Struct("<HH")
_CONTROL = re.compile("[\x00-\x1f]")


class LumpPlace(NamedTuple):
    """Where a lump's bytes are: in a file, or in a container that is held in memory."""

    file: Path | bytes
    offset: int
    size: int


class Lumps(Mapping[str, bytes]):
    """Lumps by name, in any case. Each is read when asked for, and no file is held open."""

    def __init__(self, name: str, places: dict[str, LumpPlace]) -> None:
        #: What to call the container in a message.
        self.name = name
        self._places = places

    def __iter__(self) -> Iterator[str]:
        """The names in lower case, in the container's order."""
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def __contains__(self, lump: object) -> bool:
        return isinstance(lump, str) and lump.lower() in self._places

    def __getitem__(self, lump: str) -> bytes:
        file, offset, size = self._places[lump.lower()]
        if isinstance(file, bytes):
            return file[offset : offset + size]
        _check_size(size, str(file))
        with _reading(file), file.open("rb") as stream:
            stream.seek(offset)
            data = stream.read(size)
        if len(data) < size:
            raise FileError(f"{file} changed while it was being read")
        return data

    def require(self, lump: str) -> bytes:
        """A lump that the container is useless without."""
        self.place(lump)
        return self[lump]

    def place(self, lump: str) -> LumpPlace:
        if lump not in self:
            raise FileError(f"{self.name} is incomplete: it has no lump called {lump}")
        return self._places[lump.lower()]


def open_lumps(path: Path) -> Lumps:
    """Index a container file, or a folder of lumps."""
    with _reading(path):
        # Lumps are read later, by when a host may have changed directory.
        anchored = path.absolute()
        if path.is_dir():
            files = sorted(entry for entry in anchored.iterdir() if entry.is_file())
            places = {file.name.lower(): LumpPlace(file, 0, file.stat().st_size) for file in files}
            return Lumps(str(path), places)
        with path.open("rb") as stream:
            return Lumps(str(path), _index(stream, anchored, str(path)))


def parse_lumps(data: bytes, name: str) -> Lumps:
    """Index a container that is in memory, such as one that is itself a lump."""
    return Lumps(name, _index(BytesIO(data), data, name))


def pack_lumps(lumps: Iterable[tuple[str, bytes]]) -> bytes:
    parts = []
    for lump, data in lumps:
        if fault := _fault_in_name(lump):
            raise ValueError(f"cannot write a lump with {fault}")
        name = lump.encode("latin-1").upper()
        parts += [name, b"\0", _SIZE.pack(*divmod(len(data), 0x10000)), data]
    return b"".join(parts)


def _index(stream: BinaryIO, file: Path | bytes, name: str) -> dict[str, LumpPlace]:
    end = stream.seek(0, SEEK_END)
    _check_size(end, name)
    places: dict[str, LumpPlace] = {}
    at = count = 0
    while at < end:
        stream.seek(at)
        spelling, ended, rest = stream.read(MAX_NAME_BYTES + 1 + _SIZE.size).partition(b"\0")
        lump = spelling.decode("latin-1")
        if fault := _fault_in_name(lump):
            verdict = "is damaged" if at else "is not an OHRRPGCE file"
            raise FileError(f"{name} {verdict}: at byte {at} there is a lump with {fault}")
        if not ended or len(rest) < _SIZE.size:
            raise FileError(f"{name} is cut short: it ends in the heading of the lump {lump}")
        high, low = _SIZE.unpack_from(rest)
        offset, size = at + len(spelling) + 1 + _SIZE.size, high << 16 | low
        if offset + size > end:
            raise FileError(
                f"{name} is cut short or damaged: the lump {lump} gives its size as {size} bytes,"
                f" but only {end - offset} are left"
            )
        places[lump.lower()] = LumpPlace(file, offset, size)
        at, count = offset + size, count + 1
        if count > MAX_LUMPS:
            raise FileError(f"{name} is over the limit of {MAX_LUMPS} lumps")
    return places


def _fault_in_name(lump: str) -> str | None:
    if not lump:
        return "no name"
    if len(lump) > MAX_NAME_BYTES:
        return f"a name over {MAX_NAME_BYTES} characters long"
    if _CONTROL.search(lump):
        return "a control code in its name"
    if "/" in lump or "\\" in lump or lump in (".", ".."):
        return f"a path in its name, {lump}"
    return None


def _check_size(size: int, name: str) -> None:
    if size > MAX_GAME_BYTES:
        raise FileError(f"{name} is over the limit of {MAX_GAME_BYTES >> 30} GiB for a game file")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise FileError(f"there is no file called {path}") from None
    except (OSError, ValueError) as error:
        raise FileError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
