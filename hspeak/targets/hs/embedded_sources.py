"""The copy of the sources inside a `.hs`, and positions in it.

Characters are numbered through all the files, each file's from one past its offset.
"""

import os
import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, count
from pathlib import Path

from compat.files.lumps import MAX_NAME_BYTES, Lumps, pack_lumps, parse_lumps
from hspeak.language.syntax.includes import LIBRARY_FILES
from hspeak.language.syntax.source import Source, Span
from hspeak.targets.hs.layout import encode_text

_PACKAGE = Path(__file__).resolve().parents[2]
_UNFIT_FOR_A_LUMP = re.compile(r"[^A-Za-z0-9_. -]")
_ENTRY = re.compile(r"^file=(.*?)\r?\nlump=(.*?)\r?\noffset=([0-9]{1,10})\b", re.MULTILINE)
# Files from release 0.1 name these folders without the layer that they are in.
_OUR_LIBRARY = re.compile(r"hspeak[/\\](\w+[/\\])?(prelude|lowering[/\\]runtime)[/\\]")


def offsets_of(sources: Sequence[Source]) -> dict[Source, int]:
    offsets = accumulate((len(source.text) + 1 for source in sources), initial=1)
    return dict(zip(sources, offsets, strict=False))


def write_sources(offsets: dict[Source, int]) -> list[tuple[str, bytes]]:
    copies: dict[str, bytes] = {}
    listing = ""
    for source, offset in offsets.items():
        stem, dot, suffix = _UNFIT_FOR_A_LUMP.sub("_", _base_name(source.name)).partition(".")
        suffix = (dot + suffix)[:10].rstrip(".")
        stem = stem[: MAX_NAME_BYTES - len(suffix) - 7] or "_"
        names = (f"{stem}~{repeat}{suffix}" if repeat else stem + suffix for repeat in count())
        lump = next(name for name in names if name.lower() not in copies)
        copies[lump.lower()] = encode_text(source.text)
        path = _path_of(source)
        listing += f"file={path}\nlump={lump}\noffset={offset}\nlength={len(source.text)}\n"
    return [("source.lumped", pack_lumps(copies.items())), ("srcfiles.txt", encode_text(listing))]


def _path_of(source: Source) -> str:
    """An author's files have their full paths, as with HSpeak. Ours are named from the package."""
    if "://" in source.name:
        return source.name
    path = Path(os.path.realpath(source.name))
    if path.is_relative_to(_PACKAGE):
        return path.relative_to(_PACKAGE.parent).as_posix()
    return str(path)


class EmbeddedSources:
    """Compilers before 3W left no positions, so their copies are of no use here."""

    def __init__(self, lumps: Lumps) -> None:
        found: dict[str, tuple[int, Source]] = {}
        if "srcfiles.txt" in lumps and "source.lumped" in lumps:
            copies = parse_lumps(lumps["source.lumped"], f"the source copy in {lumps.name}")
            for path, lump, offset in _ENTRY.findall(lumps["srcfiles.txt"].decode("latin-1")):
                if lump in copies and lump.lower() not in found:
                    found[lump.lower()] = int(offset), _source(path, copies[lump])
        ordered = sorted(found.values(), key=lambda each: each[0])
        self._offsets = [offset for offset, _ in ordered]
        self.sources = [source for _, source in ordered]

    def span(self, character: int, length: int) -> Span | None:
        index = bisect_right(self._offsets, character) - 1
        if index < 0:
            return None
        source, start = self.sources[index], character - self._offsets[index] - 1
        if not 0 <= start < len(source.text) - length:
            return None
        return Span(source, start, start + length)


def _source(path: str, data: bytes) -> Source:
    # A blank takes each CR's place, since positions count it.
    text = data.decode("latin-1").replace("\r", " ").removesuffix("\n") + "\n"
    name = _base_name(path)
    library = name.lower() in LIBRARY_FILES or _OUR_LIBRARY.search(path) is not None
    return Source(name, text, library=library)


def _base_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]
