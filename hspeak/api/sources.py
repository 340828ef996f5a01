"""The sources that a machine has loaded. Each file is read once, until it is seen to change."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from compat.base.text import FileError, decode
from hspeak.language.syntax.files import Files, LocalFiles, is_inside, is_url
from hspeak.language.syntax.source import Source


class _Confined(LocalFiles):
    """Includes must lie inside certain folders, wherever links or `..` lead.

    Relative names keep their meaning when the host changes its current directory.
    """

    def __init__(self, main: Path, folders: Sequence[Path]) -> None:
        super().__init__(main)
        self._here = Path.cwd()
        self._is_relative = not main.is_absolute()
        self._folders = list(dict.fromkeys(self._here / each for each in folders))

    def find(self, name: str) -> str:
        # One message for both, so that a script cannot learn what there is outside.
        with suppress(FileError):
            location = super().find(name)
            if is_inside(Path(location), self._folders):
                here = f"{self._here}{os.sep}"
                return location.removeprefix(here) if self._is_relative else location
        if not self._folders:
            raise FileError(f"cannot include {name}: a string needs an `include_folder` for that")
        raise FileError(
            f"cannot find {name} inside the folder of the file that was loaded, or `include_folder`"
        )

    def path_to(self, location: str) -> str:
        return str(self._here / location)

    def identity(self, location: str) -> str:
        return super().identity(self.path_to(location))

    def read(self, location: str) -> str:
        return super().read(self.path_to(location))


class Loaded:
    """One source and its includes. It is never changed: `refreshed` gives another."""

    def __init__(self, name: str, files: Files, text: str | None = None) -> None:
        self.name = name
        #: Whether it has a change that could not be compiled.
        self.is_stale = False
        self._files = files
        self._given = text
        self._texts: dict[str, str] = {}
        self._stamps: dict[str, object] = {}
        self._missing: set[str] = set()

    def source(self) -> Source:
        return Source(self.name, self.read(self.name) if self._given is None else self._given)

    def has_changed(self) -> bool:
        edited = any(_stamp(path) != stamp for path, stamp in self._stamps.items())
        return edited or any(map(self._has_appeared, self._missing))

    def _has_appeared(self, name: str) -> bool:
        try:
            return bool(self._files.find(name))
        except FileError:
            return False

    def refreshed(self, text: str | None = None) -> "Loaded":
        return Loaded(
            self.name, self._files, self._given if text is None else tidy(text, self.name)
        )

    def overlook(self, failed: "Loaded") -> None:
        """Count what a failed reload read as seen, so that it is not tried in every frame."""
        self.is_stale, self._missing = True, failed._missing
        self._stamps = {path: _stamp(path) for path in self._stamps} | failed._stamps

    def find(self, name: str) -> str:
        try:
            return self._files.find(name)
        except FileError:
            self._missing.add(name)
            raise

    def identity(self, location: str) -> str:
        return self._files.identity(location)

    def read(self, location: str) -> str:
        if location not in self._texts:
            if isinstance(self._files, _Confined):
                path = self._files.path_to(location)
                self._stamps[path] = _stamp(path)
            self._texts[location] = self._files.read(location)
        return self._texts[location]


def open_source(name: str, text: str | None, folders: Sequence[Path]) -> Loaded:
    """With no `text`, `name` is a path or a URL. A file can include those beside it too."""
    files: Files
    if text is None and is_url(name):
        from hspeak.language.syntax.web import WebFiles

        files = WebFiles(name)
    elif text is None:
        files = _Confined(Path(name), [Path(name).parent, *folders])
    else:
        files = _Confined(Path.cwd(), folders)
    return Loaded(name, files, None if text is None else tidy(text, name))


def tidy(text: str, name: str) -> str:
    return decode(text.encode(errors="replace"), name)


def _stamp(path: str) -> object:
    try:
        status = os.stat(path)  # noqa: PTH116 (this may be polled in every frame)
    except (OSError, ValueError):
        return None
    # A copy or an archive can put another file there with the same time and size.
    return status.st_mtime_ns, status.st_size, status.st_ctime_ns, status.st_ino
