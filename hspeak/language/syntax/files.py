"""Where source text comes from: a folder, or a web server."""

import os
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Protocol

from compat.base.text import FileError, fold, read_text

#: How the name of a file of tests begins.
TEST_PREFIX = "test_"

_EXPORT_HEADING = "# HamsterSpeak constant definitions"
_CONSTANT = re.compile(r"^\d+,(.*)$", re.MULTILINE)


class Files(Protocol):
    def find(self, name: str) -> str:
        """Return the location of an included file, or raise FileError."""

    def identity(self, location: str) -> str:
        """Return something that every way of naming one file has in common."""

    def read(self, location: str) -> str:
        """Return a file's text, or raise FileError."""


class LocalFiles:
    """Looks beside the main source, in `folders`, here, and beside the library, as HSpeak does."""

    def __init__(
        self, main: Path, folders: Sequence[Path] = (), library: Path | None = None
    ) -> None:
        last = [library.parent] if library else []
        self._folders = list(dict.fromkeys([main.parent, *folders, Path(), *last]))
        self._is_test = is_test(main)

    def find(self, name: str) -> str:
        if found := _search(self._folders, name):
            # The source that a test includes would be the main one, so its folder counts too.
            if self._is_test and Path(found).parent not in self._folders:
                self._folders.insert(1, Path(found).parent)
            return found
        places = " or ".join(dict.fromkeys(str(folder.resolve()) for folder in self._folders))
        raise FileError(f"cannot find {name} in {places}")

    def identity(self, location: str) -> str:
        return os.path.normcase(os.path.realpath(location))

    def read(self, location: str) -> str:
        return read_text(Path(location))


class Dispensable(FileError):
    """An include is missing, but there may be no need of it."""


class WithGameConstants:
    """Lets the game speak for the `.hsi` that the editor would export before each compile."""

    def __init__(self, files: Files, game: Path, constants: Container[str]) -> None:
        self._files = files
        self._exported = re.sub(r"\.rpg[^.]*(\.\w+)?$|\.\w+$", "", game.name.lower()) + ".hsi"
        self._constants = constants

    def find(self, name: str) -> str:
        try:
            return self._files.find(name)
        except FileError as error:
            if name.lower() == self._exported:
                return self._exported
            if name.lower().endswith(".hsi"):
                raise Dispensable(str(error)) from None
            raise

    def identity(self, location: str) -> str:
        return self._files.identity(location)

    def read(self, location: str) -> str:
        if location == self._exported and not Path(location).exists():
            return "\n"
        text = self._files.read(location)
        if not text.startswith(_EXPORT_HEADING):
            return text
        return _CONSTANT.sub(lambda it: "" if fold(it[1]) in self._constants else it[0], text)


def is_test(file: str | Path) -> bool:
    return Path(file).name.lower().startswith(TEST_PREFIX)


def is_url(target: str) -> bool:
    return target.lower().startswith(("http://", "https://"))


def is_inside(path: Path, folders: Sequence[Path]) -> bool:
    """Whether it is in any of them, wherever links or `..` lead."""
    return any(path.resolve().is_relative_to(each.resolve()) for each in folders)


def short_names(names: Iterable[str]) -> dict[str, str]:
    """The last part of each path, with only as many folders as will tell it from the others."""
    endings = {name: list(_endings(name)) for name in names}
    uses = Counter(ending for each in endings.values() for ending in each)
    return {
        name: next((it for it in each if uses[it] == 1), each[-1]) for name, each in endings.items()
    }


def _endings(name: str) -> Iterator[str]:
    parts = re.split(r"[/\\]", name.partition("?")[0] if "://" in name else name)
    return ("/".join(parts[at:]) for at in reversed(range(len(parts))))


def _search(folders: Sequence[Path], name: str) -> str | None:
    # Most games are written on Windows, where slashes lean either way and case is ignored.
    relative = Path(name.replace("\\", "/"))
    return next((str(path) for each in folders if (path := _ignoring_case(each, relative))), None)


def _ignoring_case(path: Path, relative: Path) -> Path | None:
    try:
        for part in relative.parts:
            path /= _as_on_disk(path, part)
        return path if path.is_file() else None
    except (OSError, ValueError):
        return None


def _as_on_disk(folder: Path, name: str) -> str:
    """Even where any capitals would open it, so that every system names the file alike."""
    try:
        alike = [each.name for each in folder.iterdir() if each.name.lower() == name.lower()]
    except PermissionError:
        return name
    return name if name in alike else min(alike, default=name)
