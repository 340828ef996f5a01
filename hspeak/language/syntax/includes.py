"""Follows `include` lines."""

import re
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from compat.base.text import FileError
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.files import Dispensable, Files
from hspeak.language.syntax.source import Source
from hspeak.language.syntax.tokens import Token

MAX_INCLUDE_DEPTH = 64

LIBRARY_FILES = ("plotscr.hsd", "scancode.hsi")


class Part(NamedTuple):
    """One of the files that a program is compiled from, with all that it includes."""

    #: Those that nothing had read before, by their identities.
    sources: dict[str, Source]
    #: The identities of them all.
    wanted: set[str]
    #: Every name in those sources, folded.
    names: set[str]


class Includer:
    def __init__(
        self,
        read: Callable[[Source], Iterable[Token]],
        report: Report,
        provided: Collection[str],
        earlier: Iterable[Part] = (),
    ) -> None:
        """`read` pauses at each `include` to yield its name. Those `provided` are passed over."""
        self._read = read
        self._report = report
        self._provided = provided
        self._loaded = {identity for part in earlier for identity in part.sources}
        self._open: list[str] = []

    def follow(self, source: Source, files: Files) -> Part:
        """Read `source` and all that it includes, less any file read before. It adds no names."""
        identity = files.identity(source.name)
        self._part = Part({}, {identity}, set())
        if identity not in self._loaded:
            self._follow(source, identity, files)
        return self._part

    def _follow(self, source: Source, identity: str, files: Files) -> None:
        self._loaded.add(identity)
        self._part.sources[identity] = source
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
            self._part.wanted.add(identity := files.identity(location))
            if identity in self._open:
                report.tell("include-cycle", name, name=name.text)
            if identity not in self._loaded:
                text = files.read(location)
                self._follow(Source(location, text, library=name.source.library), identity, files)
        except Dispensable as error:
            report.tell("missing-include.dispensable", name, reason=error)
        except FileError as error:
            report.tell("missing-include.unreadable", name, reason=error)
            report.miss_file()
