"""Follows `include` lines."""

import re
from collections.abc import Callable, Collection, Iterable

from compat.base.text import FileError
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.files import Dispensable, Files
from hspeak.language.syntax.source import Source
from hspeak.language.syntax.tokens import Token

MAX_INCLUDE_DEPTH = 64

LIBRARY_FILES = ("plotscr.hsd", "scancode.hsi")


class Includer:
    def __init__(
        self, read: Callable[[Source], Iterable[Token]], report: Report, provided: Collection[str]
    ) -> None:
        """`read` pauses at each `include` to yield its name. Those `provided` are passed over."""
        self._read = read
        self._report = report
        self._provided = provided
        self._loaded: set[str] = set()
        self._open: list[str] = []

    def follow(self, source: Source, files: Files) -> None:
        """Read `source` and all that it includes, less any file read before."""
        identity = files.identity(source.name)
        if identity in self._loaded:
            return
        self._loaded.add(identity)
        self._report.opened(source)
        self._open.append(identity)
        for name in self._read(source):
            if re.split(r"[\\/]", name.text)[-1].lower() not in self._provided:
                self._include(name, files)
        self._open.pop()

    def _include(self, name: Token, files: Files) -> None:
        report = self._report
        if len(self._open) > MAX_INCLUDE_DEPTH:
            report.tell("missing-include.too-deep", name, most=MAX_INCLUDE_DEPTH)
            report.miss_file()
            return
        try:
            location = files.find(name.text)
            identity = files.identity(location)
            if identity in self._open:
                report.tell("include-cycle", name, name=name.text)
            if identity not in self._loaded:
                text = files.read(location)
                self.follow(Source(location, text, library=name.source.library), files)
        except Dispensable as error:
            report.tell("missing-include.dispensable", name, reason=error)
        except FileError as error:
            report.tell("missing-include.unreadable", name, reason=error)
            report.miss_file()
