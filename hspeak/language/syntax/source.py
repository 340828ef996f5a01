"""Source text, and places in it."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

_INDENT = re.compile(r"[ \t\xa0]{0,200}")


class Source:
    """One file's text, with every line ended by LF."""

    # With `source`, this lets a span lie directly in a file, as it can in a section.
    start = 0

    def __init__(self, name: str, text: str, *, library: bool = False) -> None:
        self.name = name
        self.text = text
        self.library = library

    @property
    def source(self) -> "Source":
        return self

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate([len(line) + 1 for line in self.text.split("\n")[:-1]])]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def line_start(self, line: int) -> int:
        return self._line_starts[line - 1]

    def offset_at(self, line: int, column: int) -> int:
        """That of the nearest place that there is."""
        line = min(line, len(self._line_starts))
        return self.line_start(line) + min(column - 1, len(self.line_text(line)))

    def line_text(self, line: int) -> str:
        start = self.line_start(line)
        return self.text[start : self.text.find("\n", start)]


class Section:
    """Some whole lines of a file. An edit above them moves the section, and no place within it."""

    __slots__ = ("source", "start", "text")

    def __init__(self, source: Source, start: int, text: str) -> None:
        self.source = source
        self.start = start
        self.text = text


class Span:
    """A stretch of one line. Lines and columns count from 1, and `start` from that of the file."""

    __slots__ = ("end_offset", "offset", "within")

    def __init__(self, within: Source | Section, offset: int, end_offset: int) -> None:
        self.within = within
        self.offset = offset
        self.end_offset = end_offset

    @property
    def source(self) -> Source:
        return self.within.source

    @property
    def start(self) -> int:
        return self.within.start + self.offset

    @property
    def end(self) -> int:
        return self.within.start + self.end_offset

    @property
    def place(self) -> "Place":
        return self.within, self.offset

    @property
    def spelling(self) -> str:
        return self.within.text[self.offset : self.end_offset]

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


#: Where a span starts, in a form that stays the same when its section moves.
Place = tuple[Source | Section, int]
