"""Where source text comes from: a folder, or a web server."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from compat.text import FileError, read_text


class Files(Protocol):
    def find(self, name: str) -> str:
        """Return the location of an included file, or raise FileError."""

    def identity(self, location: str) -> str:
        """Return something that every way of naming one file has in common."""

    def read(self, location: str) -> str:
        """Return a file's text, or raise FileError."""


class LocalFiles:
    """Looks beside the main source, in `others`, and in the current directory, as HSpeak does."""

    def __init__(self, main: Path, others: Sequence[Path] = ()) -> None:
        self._folders = list(dict.fromkeys([main.parent, *others, Path()]))

    def find(self, name: str) -> str:
        # Most games are written on Windows, where slashes lean either way and case is ignored.
        relative = Path(name.replace("\\", "/"))
        for folder in self._folders:
            if found := _ignoring_case(folder, relative):
                return str(found)
        places = " or ".join(dict.fromkeys(str(folder.resolve()) for folder in self._folders))
        raise FileError(f"cannot find {name} in {places}")

    def identity(self, location: str) -> str:
        return os.path.normcase(os.path.realpath(location))

    def read(self, location: str) -> str:
        return read_text(Path(location))


def _ignoring_case(path: Path, relative: Path) -> Path | None:
    try:
        for part in relative.parts:
            if (path / part).exists():
                path /= part
            else:
                path = min(entry for entry in path.iterdir() if entry.name.lower() == part.lower())
        return path if path.is_file() else None
    except (OSError, ValueError):
        return None
