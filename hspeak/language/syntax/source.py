"""Source text, and places in it."""

import re
from bisect import bisect_right
from functools import cached_property

_INDENT = re.compile(r"[ \t\xa0]{0,200}")


class Source:
    """One file's text, with every line ended by LF."""

    def __init__(self, name: str, text: str, *, library: bool = False) -> None:
        self.name = name
        self.text = text
        self.library = library

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def line_start(self, line: int) -> int:
        return self._line_starts[line - 1]

    def line_text(self, line: int) -> str:
        start = self.line_start(line)
        return self.text[start : self.text.find("\n", start)]


class Span:
    """A stretch of one line. Lines and columns count from 1."""

    __slots__ = ("end", "source", "start")

    def __init__(self, source: Source, start: int, end: int) -> None:
        self.source = source
        self.start = start
        self.end = end

    @property
    def spelling(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.line_at(self.start)

    @property
    def column(self) -> int:
        return self.start - self.source.line_start(self.line) + 1

    @property
    def line_text(self) -> str:
        return self.source.line_text(self.line)

    @property
    def indent(self) -> int:
        """How far its line is indented."""
        blanks = _INDENT.match(self.source.text, self.source.line_start(self.line))
        return len(blanks[0].expandtabs(8)) if blanks else 0

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}"
