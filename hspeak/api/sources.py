"""The sources that a machine has loaded. Each file is read once, until it is seen to change."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from compat.base.text import FileError, decode
from hspeak.language.syntax.files import TEST_PREFIX, Files, LocalFiles, is_inside, is_url
from hspeak.language.syntax.source import Source

#: How the name of a file of precompiled scripts ends.
PRECOMPILED = ".hsc"


class _Confined(LocalFiles):
    """Includes must lie inside certain folders, wherever links or `..` lead.

    Relative names keep their meaning when the host changes its current directory.
    """

    def __init__(self, main: Path, folders: Sequence[Path], here: Path) -> None:
        super().__init__(main)
        self._here = here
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

    @property
    def is_file(self) -> bool:
        return self._given is None and isinstance(self._files, _Confined)

    @property
    def is_precompiled(self) -> bool:
        return self.is_file and self.name.lower().endswith(PRECOMPILED)

    @cached_property
    def data(self) -> bytes:
        """That of a precompiled file."""
        path = self._watched(self.name)
        try:
            return Path(path).read_bytes()
        except (OSError, ValueError) as error:
            raise FileError(
                f"cannot read {self.name}: {getattr(error, 'strerror', error)}"
            ) from None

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
            self._watched(location)
            self._texts[location] = self._files.read(location)
        return self._texts[location]

    def _watched(self, location: str) -> str:
        """Note how a file stands just before it is read, and give its full path."""
        if isinstance(self._files, _Confined):
            location = self._files.path_to(location)
            self._stamps[location] = _stamp(location)
        return location


class Folder:
    """The sources in a folder and in those inside it, but for tests and hidden files."""

    def __init__(self, name: str, here: Path) -> None:
        self._name, self._here, path = name, here, here / name
        self.names: list[str] = []
        self._stamps = {str(path): _stamp(str(path))}
        for folder, folders, files in os.walk(path, onerror=_refuse):
            folders[:] = sorted(each for each in folders if not each.startswith("."))
            self._stamps |= {(it := str(Path(folder, each))): _stamp(it) for each in folders}
            inside = Path(name, Path(folder).relative_to(path))
            self.names += [str(inside / each) for each in sorted(files) if _is_source(each)]

    def refreshed(self) -> "Folder":
        """Itself, unless a file may have come or gone."""
        is_same = all(_stamp(path) == stamp for path, stamp in self._stamps.items())
        return self if is_same else Folder(self._name, self._here)

    def open(self, name: str, folders: Sequence[Path]) -> Loaded:
        return open_source(name, None, [Path(self._name), *folders], self._here)


def _is_source(name: str) -> bool:
    return name.lower().endswith(".hss") and not name.lower().startswith((".", TEST_PREFIX))


def _refuse(error: OSError) -> None:
    raise FileError(f"cannot read {error.filename}: {error.strerror}")


def open_source(
    name: str, text: str | None, folders: Sequence[Path], here: Path | None = None
) -> Loaded:
    """With no `text`, `name` is a path or a URL. A file can include those beside it too."""
    files: Files
    here = here or Path.cwd()
    if text is None and is_url(name):
        from hspeak.language.syntax.web import WebFiles

        files = WebFiles(name)
    elif text is None:
        files = _Confined(Path(name), [Path(name).parent, *folders], here)
    else:
        files = _Confined(here, folders, here)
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
