"""Reads files as the author now has them: from the editor if they are open, or else from disk."""

import os
from collections.abc import Sequence
from pathlib import Path

from compat.base.text import FileError, read_text
from hspeak.language.syntax.files import LocalFiles
from hspeak.tools.editor.documents import Documents


def stamp(path: Path) -> object:
    """Something that changes when a file does, a lump of an .rpgdir, or what a folder lists."""
    try:
        if not path.is_dir():
            return (status := path.stat()).st_mtime_ns, status.st_size
        with os.scandir(path) as entries:
            if path.suffix.lower() != ".rpgdir":
                # Editors keep hidden files and backups beside the one that is being edited.
                return {it.name for it in entries if it.name[0] not in ".#" and it.name[-1] != "~"}
            return {(it.name, it.stat().st_mtime_ns, it.stat().st_size) for it in entries}
    except (OSError, ValueError):
        return None


class Disk:
    def __init__(self) -> None:
        self.documents = Documents()
        self._stamps: dict[Path, object] = {}
        self._texts: dict[Path, str] = {}

    def read(self, path: Path) -> str:
        if document := self.documents.find(path):
            return document.text
        if path not in self._texts:
            self.watch(path)
            self._texts[path] = read_text(path)
        return self._texts[path]

    def watch(self, path: Path) -> None:
        if path not in self._stamps:
            self._stamps[path] = stamp(path)

    def changes(self) -> set[Path]:
        """Those watched or read that have changed since. They are forgotten."""
        changed = {path for path, known in self._stamps.items() if stamp(path) != known}
        for path in changed:
            del self._stamps[path]
            self._texts.pop(path, None)
        return changed


class EditedFiles(LocalFiles):
    def __init__(self, disk: Disk, main: Path, folders: Sequence[Path], library: Path | None):
        super().__init__(main, folders, library)
        self._disk = disk

    def find(self, name: str) -> str:
        try:
            return str(Path(super().find(name)).absolute())
        except FileError:
            for folder in self._folders:
                self._disk.watch(folder / name)
            raise

    def read(self, location: str) -> str:
        return self._disk.read(Path(location))
