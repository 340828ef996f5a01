"""Finds everything that a target stands for: its scripts, its library and its world."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from compat.base.text import FileError, read_text
from compat.core.scripts import FIRST_NAMED_TRIGGER
from compat.data.blank import blank_game
from compat.data.game import GameData
from compat.data.words import General
from hspeak.language.compiler.program import Library, Program, Sources, compile_program
from hspeak.language.compiler.symbols import GAME_IS_GIVEN, Constant, Symbol
from hspeak.language.library import is_usable, standard_library
from hspeak.language.syntax.files import (
    Files,
    LocalFiles,
    WithGameConstants,
    is_inside,
    is_test,
    is_url,
)
from hspeak.language.syntax.source import Source
from hspeak.play.cache import cached, compile_edited

if TYPE_CHECKING:
    from hspeak.targets.python.image import Image

GAME_FILE = "game.toml"
#: The new-game script of a game that names none.
MAIN = "main"
# A game starts with the name of a lump. No text has such a run before a zero byte.
_GAME_LUMP = re.compile(rb"[\w -]+\.\w+\0")


class Compiled(NamedTuple):
    """Scripts that come as a `.hs`."""

    data: bytes
    name: str


class Host(Protocol):
    """A Python game, whose commands take the place of the OHRRPGCE's."""

    @property
    def has_world(self) -> bool:
        """Whether its machine is a `Game`, and so has those too."""

    @property
    def data(self) -> GameData: ...

    @property
    def moves(self) -> list[str]: ...

    def compile(self, project: "Project", symbols: Sequence[Symbol]) -> Program:
        """Its sources, with any that the host loads for itself."""

    def image(self, program: Program) -> "Image": ...


@dataclass(slots=True, repr=False)
class Project:
    """A world, and the scripts to run in it."""

    data: GameData
    scripts: Sources | Compiled
    plotscr: Path | None = None
    host: Host | None = None
    #: What the host is to load, in place of `scripts`: each a name, and its text if it is no file.
    for_host: Sequence[tuple[str, str | None]] = ()

    @property
    def sources(self) -> Sources:
        if isinstance(self.scripts, Compiled):
            raise FileError(f"{self.scripts.name} is compiled already: this needs a source file")
        return self.scripts

    def library(self, symbols: Sequence[Symbol] = ()) -> Library:
        """The standard library, and the game's own constants."""
        library = standard_library(self.plotscr)
        spelt, constants = self.data.spellings, self.data.constants.items()
        own = [Constant(spelt.get(name, name), value, soft=True) for name, value in constants]
        own += [] if self.data.is_stand_in else [Constant(GAME_IS_GIVEN, 1)]
        if isinstance(self.scripts, Sources) and any(is_test(it.name) for it in self.scripts.texts):
            from hspeak.play import player_commands

            symbols = [*player_commands.symbols(), *symbols]
        return replace(library, symbols=[*library.symbols, *own, *symbols])

    def compile(self, symbols: Sequence[Symbol] = ()) -> Program:
        if self.host:
            return self.host.compile(self, symbols)
        if isinstance(self.scripts, Sources):
            return compile_program(self.scripts, self.library(symbols))
        from hspeak.targets.hs.reader import read_program

        if not (self.scripts.data or _has_had_scripts(self.data)):
            return compile_program(Sources([], LocalFiles(Path())), self.library())
        if not self.scripts.data:
            raise FileError(f"{self.scripts.name} is missing or empty: give a source, with --game")
        return read_program(*self.scripts)

    def compile_with_cache(self) -> Program:
        # A real library includes files of its own, which are not watched.
        if self.host or not isinstance(self.scripts, Sources):
            return self.compile()
        if self.plotscr:
            return compile_edited(self.scripts, self.library())
        facts = self.data.constants, self.data.is_stand_in
        return cached(self.scripts, facts, lambda it: compile_edited(it, self.library()))


def open_project(
    target: str,
    *,
    game: Path | None = None,
    plotscr: Path | None = None,
    includes: Sequence[Path] = (),
    folders: Sequence[Path] = (),
    confined: bool = False,
) -> Project:
    """`game` supplies the world for a target that is only scripts. `folders` may hold includes.

    If `confined`, a game's main source must lie inside the game's folder or one of those.
    """
    if plotscr is None and is_usable(Path("plotscr.hsd")):
        plotscr = Path("plotscr.hsd")
    opened = partial(_scripts, [_source(path) for path in includes], folders, plotscr)
    if not is_url(target) and is_game(Path(target)):
        if game:
            raise FileError(f"{target} is a game already, so it cannot be given another")
        if is_rpg(Path(target)):
            project = _open_rpg(Path(target), plotscr)
            project.data.runs_own_scripts = True
            return project
        data, scripts = _open_game(Path(target))
        main = _main_source(Path(target), scripts)
        if confined:
            _check_inside(main, [_folder_of(Path(target)), *folders])
        return Project(data, opened(str(main)), plotscr)
    if game and is_rpg(game):
        given, data = opened(target), open_game(game)
        if isinstance(given, Sources):
            given = replace(given, files=WithGameConstants(given.files, game, data.constants))
        return Project(data, given, plotscr)
    data = _open_game(game)[0] if game else stand_in_game()
    return Project(data, opened(target), plotscr)


def blank_project() -> Project:
    """The editor's blank game, with no scripts yet."""
    data = _with_main(blank_game())
    data.new_game_is_optional = True
    return without_scripts(data)


def stand_in_game() -> GameData:
    """The world for scripts that come with none."""
    return _with_main(replace(blank_game(), is_stand_in=True))


def without_scripts(data: GameData) -> Project:
    return Project(data, Sources([], LocalFiles(Path())))


def open_game(path: Path) -> GameData:
    """A game's world, without its scripts."""
    return _open_rpg(path, None).data if is_rpg(path) else _open_game(path)[0]


def main_source_of(game: Path) -> Path:
    """That of a game.toml."""
    return _main_source(game, _open_game(game)[1])


def is_game(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".toml" or is_rpg(path)


def is_rpg(path: Path) -> bool:
    """A backup has another ending, so the contents count too."""
    if path.suffix.lower() in (".rpg", ".rpgdir"):
        return True
    is_unlumped = _beginning(path / "archinym.lmp") and not (path / GAME_FILE).exists()
    return bool(is_unlumped or _GAME_LUMP.match(_beginning(path)))


def is_compiled(path: Path) -> bool:
    return path.suffix.lower() in (".hs", ".hsp") or _beginning(path)[:3].upper() == b"HS\0"


def _beginning(path: Path) -> bytes:
    """Nothing for a pipe, which can be read only once, or for what its reader will refuse."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(64)
    return b""


def _open_rpg(path: Path, plotscr: Path | None) -> Project:
    from compat.files.lumps import open_lumps
    from compat.files.rpg.file import RpgFile
    from compat.files.rpg.game import read_game

    file = RpgFile(open_lumps(path))
    return Project(read_game(file), Compiled(file.read(".hsp"), file.describe(".hsp")), plotscr)


def _open_game(path: Path) -> tuple[GameData, Path | None]:
    """Return its world, and its main source if it names one."""
    from compat.files.toml.game import read_game

    if is_compiled(path) or path.suffix.lower() in (".hss", ".txt"):
        raise FileError(f"{path} holds scripts, but a game is an .rpg, an .rpgdir or a {GAME_FILE}")
    if path.is_dir() and not (path / GAME_FILE).is_file():
        raise FileError(f"{path} is a folder with no {GAME_FILE} in it")
    data, scripts = read_game(path / GAME_FILE if path.is_dir() else path)
    data.new_game_is_optional = True
    return _with_main(data), scripts


def _has_had_scripts(data: GameData) -> bool:
    is_by_id = 0 < data.general[General.NEW_GAME_SCRIPT] < FIRST_NAMED_TRIGGER
    return is_by_id or any(name.id for name in data.script_names)


def _with_main(data: GameData) -> GameData:
    if not data.general[General.NEW_GAME_SCRIPT]:
        data.general[General.NEW_GAME_SCRIPT] = data.trigger_for(MAIN)
    return data


def _folder_of(game: Path) -> Path:
    return game if game.is_dir() else game.parent


def _check_inside(main: Path, folders: Sequence[Path]) -> None:
    # What lies beside it can be included, so the folder that it is named in counts too.
    if not (is_inside(main, folders) and is_inside(main.parent, folders)):
        raise FileError(f"cannot load {main}: it is outside the game's folder and `include_folder`")


def _main_source(game: Path, named: Path | None) -> Path:
    folder = _folder_of(game)
    found = [named] if named else sorted(path for path in folder.iterdir() if _may_be_main(path))
    if len(found) > 1:
        found = [path for path in found if path.stem.lower() == MAIN]
    if len(found) != 1:
        raise FileError(f'{folder / GAME_FILE} must name the main source: scripts = "my game.hss"')
    return found[0]


def _may_be_main(path: Path) -> bool:
    return path.suffix.lower() == ".hss" and not is_test(path)


def _scripts(
    first: list[Source], folders: Sequence[Path], plotscr: Path | None, target: str
) -> Sources | Compiled:
    files: Files
    if is_url(target):
        from hspeak.language.syntax.web import WebFiles

        files = WebFiles(target)
    elif is_compiled(Path(target)):
        from compat.files.lumps import open_lumps, pack_lumps

        return Compiled(pack_lumps(open_lumps(Path(target)).items()), target)
    else:
        files = LocalFiles(Path(target), folders, plotscr)
    return Sources([*first, Source(target, files.read(target))], files)


def _source(path: Path) -> Source:
    return Source(str(path), read_text(path))
