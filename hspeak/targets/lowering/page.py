"""Collects lines of HamsterSpeak, and remembers where each part came from."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from hspeak.language.syntax.source import Span

# No name can hold a control character, and text and comments have theirs replaced.
_MARK = re.compile("\0([0-9]+)\1")
_DEEPEST_INDENT = 30
_WIDEST_QUOTATION = 100


def unmarked(text: str) -> str:
    return _MARK.sub("", text)


def place_of(span: Span) -> str:
    """A file and line, without the folders of the machine that it was compiled on."""
    file = span.source.name.replace("\\", "/").rpartition("/")[2]
    return f"{file}:{span.line}"


@dataclass(slots=True)
class LoweredText:
    text: str
    _offsets: list[int]
    _origins: list[Span]

    def origin(self, offset: int) -> Span:
        """What the text at `offset` was made from."""
        return self._origins[max(bisect_right(self._offsets, offset) - 1, 0)]


class Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._origins: list[Span] = []
        self._depth = 0
        self._quoted: object = None

    def mark(self, span: Span) -> str:
        """Put this before some code, to say where it came from."""
        self._origins.append(span)
        return f"\0{len(self._origins) - 1}\1"

    def line(self, text: str = "") -> None:
        self.lines.append("  " * min(self._depth, _DEEPEST_INDENT) + text if text else "")

    def comment(self, text: str) -> None:
        text = text.replace("\t", " ")
        self.line(f"# {''.join(each if each.isprintable() else '?' for each in text)}".rstrip())

    def quote(self, span: Span) -> None:
        """Show the source line that the next code is for, unless that has just been done."""
        if self._quoted != (span.source, span.line):
            self._quoted = span.source, span.line
            self.comment(f"{place_of(span)}  {span.line_text.strip()[:_WIDEST_QUOTATION]}")

    def heading(self, title: str) -> None:
        self.line()
        self.comment(f"---- {title} ".ljust(90, "-"))

    @contextmanager
    def indented(self) -> Iterator[None]:
        self._depth += 1
        yield
        self._depth -= 1

    @contextmanager
    def block(self, opening: str, closing: str = ")") -> Iterator[None]:
        self.line(opening)
        with self.indented():
            yield
        self.line(closing)

    @contextmanager
    def separately(self) -> Iterator[list[str]]:
        """Write lines that the caller will put in their place later."""
        outer, self.lines = self.lines, []
        yield self.lines
        self.lines = outer

    def finish(self) -> LoweredText:
        pieces = _MARK.split("\n".join(self.lines) + "\n")
        offsets, length = [], 0
        for text in pieces[:-1:2]:
            length += len(text)
            offsets.append(length)
        origins = [self._origins[int(number)] for number in pieces[1::2]]
        return LoweredText("".join(pieces[::2]), offsets, origins)
