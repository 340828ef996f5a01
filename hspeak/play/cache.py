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
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple, Self

from compat.base.text import FileError
from hspeak.language.compiler import tree
from hspeak.language.compiler.effects import blocks_of
from hspeak.language.compiler.garbage import collection_paused
from hspeak.language.compiler.program import Compiler, Library, Program, Settings, Sources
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
#: Below this many, compiling it all is as quick as loading what is known of the rest.
LARGE = 50_000
#: The compiler is kept again once more than one script in this many has been edited.
_FOR_EACH_EDITED = 30
_ROOT = Path(__file__).parents[2]
# A change to any of these can change a program, without the version changing too.
_OUR_PARTS = (
    *(
        "hspeak/play",
        "hspeak/targets/hs",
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


class _Whole(NamedTuple):
    #: For each of the sources' texts.
    asked: list[_Asked]
    program: Program
    with_blocks: list[ScriptSymbol]


def cached(sources: Sources, facts: object, compile: Callable[[Sources], Program]) -> Program:
    """`facts` are whatever else `compile` depends on."""
    texts = [(each.name, each.text) for each in sources.texts]
    if (entry := Entry.about(sources, "program", (texts, facts))) is None:
        return compile(sources)
    files = {name: sources.other_files.get(name, sources.files) for name, _ in texts}
    with collection_paused():
        if program := _load(entry, files.values()):
            return program
        watched = {name: _Watched(each) for name, each in files.items()}
        program = compile(Sources(sources.texts, sources.files, watched))
        if program.ok:
            asked = [each.asked for each in watched.values()]
            _store(entry, _Whole(asked, program, list(program.blocks)))
    return program


def compile_edited(
    sources: Sources, library: Library, settings: Settings | None = None, kind: str = "compiler"
) -> Program:
    """As `compile_program`, but in a large game it checks only the scripts that have been edited.

    Those are counted from when the compiler was last kept, which takes time too.
    """
    settings = settings or Settings()
    entry = Entry.about(sources, kind, (settings.folds, library.sound))
    with collection_paused():
        compiler = (entry and entry.load()) or Compiler(library, settings, keeps_trees=False)
        compiler.library, compiler.settings = library, settings
        program: Program = compiler.compile(sources)
        is_stale = compiler.checked_afresh > len(compiler.outlines) // _FOR_EACH_EDITED
        if entry and program.ok and is_stale and size_of(program) > LARGE:
            entry.store(compiler)
    return program


def size_of(program: Program) -> int:
    return sum(len(each.text) for each in program.sources if not each.library)


class Entry(NamedTuple):
    path: Path
    #: All that it depends on.
    inputs: object

    @classmethod
    def about(cls, sources: Sources, kind: str, facts: object) -> Self | None:
        """None if there is no cache."""
        if (folder := _folder()) is None or (stamp := _our_stamp()) is None:
            return None
        place = f"{Path.cwd()} {[each.name for each in sources.texts]} {sys.version_info[:2]}"
        name = f"{zlib.crc32(place.encode(errors='replace')):08x}.{kind}"
        return cls(folder / name, (__version__, sys.version, stamp, place, facts))

    def load(self) -> Any:
        """None if it is missing, stale or damaged."""
        try:
            data = self.path.read_bytes()
            if data[:4] != zlib.crc32(data[4:]).to_bytes(4):
                return None
            stream = BytesIO(data[4:])
            return pickle.load(stream) if pickle.load(stream) == self.inputs else None
        except Exception:  # An entry from other code can fail to load in any way at all.
            return None

    def store(self, contents: object) -> None:
        from compat.files.atomic import write_atomically

        with suppress(OSError, FileError, RecursionError):
            data = b"".join(
                pickle.dumps(it, pickle.HIGHEST_PROTOCOL) for it in (self.inputs, contents)
            )
            self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            write_atomically(self.path, zlib.crc32(data).to_bytes(4) + data)
            entries = sorted(self.path.parent.glob(f"*{self.path.suffix}"), key=os.path.getmtime)
            for old in entries[:-_MOST_ENTRIES]:
                old.unlink()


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


def _load(entry: Entry, files: Iterable[Files]) -> Program | None:
    try:
        if not ((whole := entry.load()) and all(map(_Asked.is_so_of, whole.asked, files))):
            return None
    except FileError:
        return None
    program: Program = whole.program
    program.blocks = {script: blocks_of(script) for script in whole.with_blocks}
    return program


def _find(files: Files, name: str) -> str:
    try:
        return files.find(name)
    except FileError:
        return _MISSING


def _store(entry: Entry, whole: _Whole) -> None:
    program = whole.program
    stored = _in_use(program) if size_of(program) < _SMALL else set()
    blocks, bodies = program.blocks, [script.built for script in program.scripts]
    for script in program.scripts:
        script.built = script.built if script in stored or script.has_kinds else None
    program.blocks = {}
    entry.store(whole)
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
