"""Splices included files into one list of tokens."""

from collections.abc import Collection

from compat.base.text import FileError
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.files import Dispensable, Files
from hspeak.language.syntax.lexer import lex
from hspeak.language.syntax.source import Source
from hspeak.language.syntax.tokens import Kind, Token

MAX_INCLUDE_DEPTH = 64

LIBRARY_FILES = ("plotscr.hsd", "scancode.hsi")


class Includer:
    def __init__(self, files: Files, report: Report, provided: Collection[str] = ()) -> None:
        """Including a file whose name is among those `provided` has nothing left to do."""
        self._provided = provided
        self.files = files
        self._report = report
        self._loaded: set[str] = set()
        self._open: list[str] = []

    def tokens(self, source: Source) -> list[Token]:
        """The tokens of `source` and all that it includes, less any file read before."""
        identity = self.files.identity(source.name)
        if identity in self._loaded:
            return []
        self._loaded.add(identity)
        self._report.opened(source)
        self._open.append(identity)
        tokens: list[Token] = []
        for line in lex(source, self._report):
            tokens += self._include(line[0]) if line[0].kind is Kind.INCLUDE else line
        self._open.pop()
        return tokens

    def _include(self, name: Token) -> list[Token]:
        library = name.source.library
        if name.text.replace("\\", "/").split("/")[-1].lower() in self._provided:
            return []
        if len(self._open) > MAX_INCLUDE_DEPTH:
            self._report.tell("missing-include.too-deep", name, most=MAX_INCLUDE_DEPTH)
            self._report.incomplete = True
            return []
        try:
            location = self.files.find(name.text)
            identity = self.files.identity(location)
            if identity in self._open:
                self._report.tell("include-cycle", name, name=name.text)
            if identity in self._loaded:
                return []
            return self.tokens(Source(location, self.files.read(location), library=library))
        except Dispensable as error:
            self._report.tell("missing-include.dispensable", name, reason=error)
            return []
        except FileError as error:
            self._report.tell("missing-include.unreadable", name, reason=error)
            self._report.incomplete = True
            return []
