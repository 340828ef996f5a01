"""Works out which main source a file belongs to, and which game."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from typing import NamedTuple, Self

from compat.base.text import FileError
from compat.commands.releases import Release
from hspeak.language.library import is_in_prelude, is_usable
from hspeak.language.syntax.diagnostics import Report, TooManyErrors
from hspeak.language.syntax.files import is_test
from hspeak.language.syntax.includes import LIBRARY_FILES, Includer
from hspeak.language.syntax.lexer import Lexer
from hspeak.language.syntax.source import Section, Source
from hspeak.language.syntax.tokens import Token
from hspeak.play.project import GAME_FILE, MAIN, main_source_of
from hspeak.play.setup import OptionError
from hspeak.tools.editor.disk import Disk, EditedFiles
from hspeak.tools.editor.documents import identity

#: How many folders above a file its game or its main source may be.
_LEVELS = 2
_INCLUDE = re.compile(r"\n[ \t]*include\b.*", re.IGNORECASE)


class Preferences(NamedTuple):
    """The editor's `hspeak` settings. A relative path starts from the folder that it has open."""

    main: Path | None = None
    game: Path | None = None
    plotscr: Path | None = None
    folders: tuple[Path, ...] = ()
    engine: Release | None = None
    host: tuple[str, Path] | None = None

    @classmethod
    def read(cls, given: Mapping[str, object], root: Path) -> Self:
        def path(key: str, value: object) -> Path:
            if not isinstance(value, str) or "\0" in value:
                raise OptionError(f"the setting hspeak.{key} must name a file or a folder")
            return root / value

        main, game, plotscr = (
            path(key, given[key]) if given.get(key) else None for key in ("main", "game", "plotscr")
        )
        folders = given.get("incdir") or []
        folders = folders if isinstance(folders, list) else [folders]
        engine = str(given.get("engine") or "").upper()
        if engine and engine not in Release.__members__:
            names = ", ".join(each.name.lower() for each in Release)
            raise OptionError(f"the setting hspeak.engine must be one of {names}")
        included = tuple(path("incdir", each) for each in folders)
        if not isinstance(named := given.get("host") or "", str):
            raise OptionError("the setting hspeak.host must name a Python file or a module")
        host = (named, root) if named else None
        return cls(main, game, plotscr, included, Release.__members__.get(engine), host)


class Layout(NamedTuple):
    """What `hspeak check` would be given. A file of the library has no `main`."""

    main: Path | None
    game: Path | None = None
    plotscr: Path | None = None
    folders: tuple[Path, ...] = ()
    engine: Release | None = None
    #: As `--host` takes it, and the folder that it is named from.
    host: tuple[str, Path] | None = None

    @property
    def is_for_tests(self) -> bool:
        return bool(self.main and is_test(self.main))


class LayoutFinder:
    def __init__(self, disk: Disk, preferences: Preferences, notices: list[str]) -> None:
        """What the author should be told of a guess is added to `notices`."""
        self._disk = disk
        self._preferences = preferences
        self._notices = notices

    def layout_of(self, file: Path) -> Layout:
        if file.name.lower() == LIBRARY_FILES[0]:
            return Layout(None, plotscr=file)
        if is_in_prelude(file):
            return Layout(None)
        games, folders = self._surroundings(file)
        if host := self._preferences.host:
            stated = self._preferences.main
            is_in_folder = stated and stated.is_dir() and file.is_relative_to(stated)
            main = (
                stated
                if stated and is_in_folder and not is_test(file)
                else self._main(file, [], folders)
            )
            return Layout(main, folders=(*self._preferences.folders, host[1]), host=host)
        main = self._main(file, games, folders)
        game = self._preferences.game or self._game(main, games)
        beside = (each.parent / LIBRARY_FILES[0] for each in (game, main) if each)
        plotscr = self._preferences.plotscr or next(filter(_is_library, beside), None)
        return Layout(main, game, plotscr, self._include_folders(main), self._preferences.engine)

    def tests_of(self, layout: Layout, file: str) -> list[Layout]:
        """The files of tests, in or just below the game's folders, that include this one."""
        folders = self._surroundings(layout.main)[1] if layout.main else []
        below = [it for folder in folders for it in self._listed(folder) if it.is_dir()]
        paths = (it for folder in {*folders, *below} for it in self._listed(folder))
        tests = sorted(it for it in paths if is_test(it) and it.suffix.lower() == ".hss")
        return [self.layout_of(each) for each in tests if identity(file) in self._reach(each)]

    def _surroundings(self, file: Path) -> tuple[list[Path], list[Path]]:
        """The nearest games, and the folders from the file's up to theirs."""
        folders = list(file.parents)[: _LEVELS + 1]
        for count, folder in enumerate(folders, 1):
            listed = self._listed(folder)
            games = [each for each in listed if each.name == GAME_FILE]
            if games := games or [it for it in listed if it.suffix.lower() in (".rpg", ".rpgdir")]:
                return games, folders[:count]
        return [], folders

    def _include_folders(self, main: Path) -> tuple[Path, ...]:
        """The compiler also looks in the folder that it is run from, which would be the game's."""
        games, folders = self._surroundings(main)
        here = folders[-1:] if games else folders[1:2] if is_test(main) else []
        return *self._preferences.folders, *here

    def _main(self, file: Path, games: list[Path], folders: list[Path]) -> Path:
        wanted, stated = identity(file), self._preferences.main
        if stated and not (stated.is_file() or (self._preferences.host and stated.is_dir())):
            self._notices.append(f"hspeak.main is set to {stated}, and there is no such file.")
        if not stated and games and games[0].name == GAME_FILE:
            with suppress(FileError):
                stated = main_source_of(games[0])
        if stated and wanted in self._reach(stated):
            return stated
        reach = {each: self._reach(each) for each in self._sources_in(folders)}
        includers = {path: found for path, found in reach.items() if wanted in found}
        # Tests include the game's scripts, and it is the game that their author is writing.
        includers = {it: found for it, found in includers.items() if not is_test(it)} or includers
        roots = [
            path
            for path, found in includers.items()
            if not any(found < others for others in includers.values())
        ]
        names = {MAIN, *(each.stem.lower() for each in games)}
        roots = [each for each in roots if each.stem.lower() in names] or roots or [file]
        main = max(roots, key=lambda root: len(reach.get(root, ())))
        if len(roots) > 1 and not (is_test(main) or self._preferences.host):
            self._notices.append(
                f"{_names(roots)} could each be the main source, so {main.name} is taken to be. "
                "To choose another, set hspeak.main."
            )
        return main

    def _game(self, main: Path, games: list[Path]) -> Path | None:
        if len(games) > 1:
            names = {main.stem.lower()}
            with suppress(FileError):
                included = includes_in(Source("", self._disk.read(main)))
                names |= {PureWindowsPath(each.text).stem.lower() for each in included}
            games = [each for each in games if each.stem.lower() in names] or games
        if len(games) > 1:
            self._notices.append(
                f"{_names(games)} could each be the game, so none is used. "
                "To choose one, set hspeak.game."
            )
        return games[0] if len(games) == 1 else None

    def _sources_in(self, folders: list[Path]) -> Iterator[Path]:
        """Old games' sources end in .txt."""
        for folder in folders:
            yield from (it for it in self._listed(folder) if it.suffix.lower() in (".hss", ".txt"))

    def _reach(self, main: Path) -> set[str]:
        """The identities of a source and of all that it includes."""
        report, files = Report(), EditedFiles(self._disk, main, self._include_folders(main), None)
        with suppress(FileError, TooManyErrors):
            source = Source(str(main), files.read(str(main)))
            Includer(includes_in, report, LIBRARY_FILES).follow(source, files)
        return {identity(each.name) for each in report.sources}

    def _listed(self, folder: Path) -> list[Path]:
        if folder.suffix.lower() == ".rpgdir" or folder.name.startswith("."):
            return []
        self._disk.watch(folder)
        try:
            return sorted(folder.iterdir())
        except (OSError, ValueError):
            return []


def includes_in(source: Source) -> Iterator[Token]:
    """The name in each `include`, without lexing any other line."""
    for start, line in _include_lines(source.text):
        lexer = Lexer(Section(source, start, line), Report())
        yield from (lexer.tokens[at] for at in lexer.includes)


@lru_cache(64)
def _include_lines(text: str) -> list[tuple[int, str]]:
    return [(match.start(), match[0][1:]) for match in _INCLUDE.finditer("\n" + text)]


def _is_library(path: Path) -> bool:
    with suppress(FileError):
        return is_usable(path)
    return False


def _names(paths: Sequence[Path]) -> str:
    return f"{', '.join(each.name for each in paths[:-1])} and {paths[-1].name}"
