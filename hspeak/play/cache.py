"""Keeps compiled programs in the user's cache folder, so that an unchanged game starts at once.

An entry holds the program's names and its text; a script of a large program is parsed and built
again only when it is first called. An entry that is stale or damaged is ignored, and then replaced.
"""

import os
import pickle
import sys
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from compat.base.text import FileError
from hspeak.language.compiler import tree
from hspeak.language.compiler.effects import blocks_of
from hspeak.language.compiler.garbage import collection_paused
from hspeak.language.compiler.program import Program, Sources
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.scripts import is_authors, nodes_of
from hspeak.language.syntax.files import Files
from hspeak.version import __version__

#: Names another folder for the cache. If it is set but empty, there is no cache.
FOLDER_VARIABLE = "HSPEAK_CACHE"

_MOST_ENTRIES = 50
_MISSING = ""
#: Below this many characters, loading every tree is quicker than starting up the parser.
_SMALL = 10_000
_ROOT = Path(__file__).parents[2]
# A change to any of these can change a program, without the version changing too.
_OUR_PARTS = (
    *(
        "hspeak/play",
        "hspeak/language",
        "hspeak/language/compiler",
        "hspeak/language/compiler/kinds",
        "hspeak/language/syntax",
        "hspeak/language/prelude",
    ),
    *("compat/base", "compat/commands", "compat/commands/slices"),
)


class _Watched:
    """Notes what a compile asks of its files."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self.asked = _Asked({}, {})

    def find(self, name: str) -> str:
        self.asked.found[name] = _MISSING
        location = self.asked.found[name] = self._files.find(name)
        return location

    def identity(self, location: str) -> str:
        return self._files.identity(location)

    def read(self, location: str) -> str:
        text = self.asked.texts[location] = self._files.read(location)
        return text


class _Asked(NamedTuple):
    #: Where each include was found, and the text of each file that was read.
    found: dict[str, str]
    texts: dict[str, str]

    def is_so_of(self, files: Files) -> bool:
        is_found = all(_find(files, name) == at for name, at in self.found.items())
        return is_found and all(files.read(at) == text for at, text in self.texts.items())


class _Entry(NamedTuple):
    #: All that was known to matter before compiling.
    inputs: object
    #: For each of the sources' texts.
    asked: list[_Asked]
    program: Program
    with_blocks: list[ScriptSymbol]


def cached(sources: Sources, facts: object, compile: Callable[[Sources], Program]) -> Program:
    """`facts` are whatever else `compile` depends on."""
    if (folder := _folder()) is None or (stamp := _our_stamp()) is None:
        return compile(sources)
    place = f"{Path.cwd()} {[each.name for each in sources.texts]} {sys.version_info[:2]}"
    path = folder / f"{zlib.crc32(place.encode(errors='replace')):08x}.program"
    texts = [(each.name, each.text) for each in sources.texts]
    inputs = __version__, sys.version, stamp, place, texts, facts
    files = {name: sources.other_files.get(name, sources.files) for name, _ in texts}
    with collection_paused():
        if program := _load(path, inputs, files.values()):
            return program
        watched = {name: _Watched(each) for name, each in files.items()}
        program = compile(Sources(sources.texts, sources.files, watched))
        if program.ok:
            asked = [each.asked for each in watched.values()]
            _store(path, _Entry(inputs, asked, program, list(program.blocks)))
    return program


def _folder() -> Path | None:
    if FOLDER_VARIABLE in os.environ:
        return Path(name) if (name := os.environ[FOLDER_VARIABLE]) else None
    from platformdirs import user_cache_path

    return user_cache_path("hspeak", appauthor=False)


def _our_stamp() -> list[tuple[str, int, int]] | None:
    """None in a zip or a frozen game, whose players have no use for a cache."""
    files = (each for part in _OUR_PARTS for each in os.scandir(_ROOT / part) if each.is_file())
    try:
        return sorted((each.name, each.stat().st_mtime_ns, each.stat().st_size) for each in files)
    except OSError:
        return None


def _load(path: Path, inputs: object, files: Iterable[Files]) -> Program | None:
    try:
        data = path.read_bytes()
        if data[:4] != zlib.crc32(data[4:]).to_bytes(4):
            return None
        entry = pickle.loads(data[4:])
        if entry.inputs != inputs or not all(map(_Asked.is_so_of, entry.asked, files)):
            return None
    except Exception:  # An entry from other code can fail to load in any way at all.
        return None
    program: Program = entry.program
    program.blocks = {script: blocks_of(script) for script in entry.with_blocks}
    return program


def _find(files: Files, name: str) -> str:
    try:
        return files.find(name)
    except FileError:
        return _MISSING


def _store(path: Path, entry: _Entry) -> None:
    from compat.files.atomic import write_atomically

    program = entry.program
    is_small = sum(len(each.text) for each in program.sources if not each.library) < _SMALL
    stored = _in_use(program) if is_small else set()
    blocks, bodies = program.blocks, [script.built for script in program.scripts]
    for script in program.scripts:
        script.built = script.built if script in stored or script.has_kinds else None
    program.blocks = {}
    with suppress(OSError, FileError, RecursionError):
        data = pickle.dumps(entry, pickle.HIGHEST_PROTOCOL)
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        write_atomically(path, zlib.crc32(data).to_bytes(4) + data)
        entries = sorted(path.parent.glob("*.program"), key=os.path.getmtime)
        for old in entries[:-_MOST_ENTRIES]:
            old.unlink()
    program.blocks = blocks
    for script, body in zip(program.scripts, bodies, strict=True):
        script.built = body


def _in_use(program: Program) -> set[ScriptSymbol]:
    """The author's scripts, and those of the library that they call, now built."""
    pending = list(filter(is_authors, program.scripts))
    found = set(pending)
    while pending:
        calls = (node for node in nodes_of(pending.pop().body) if isinstance(node, tree.Call))
        called = {call.target for call in calls if isinstance(call.target, ScriptSymbol)} - found
        found |= called
        pending += called
    return found
