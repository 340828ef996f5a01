"""The files that are open in the editor, and how the editor counts places in a file.

pygls has documents too, but it also ends a line at a form feed or U+0085, as no editor does.
"""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from compat.base.text import FileError, read_text
from hspeak.language.syntax.source import Source, Span

_LINE_END = re.compile(r"\r\n?|\n")


def identity(name: str | Path) -> str:
    """What every way of naming one file has in common."""
    return os.path.normcase(os.path.realpath(name))


@dataclass(frozen=True, eq=False)
class Document:
    """One version of an open file."""

    uri: str
    version: int
    lines: list[str]

    @cached_property
    def path(self) -> Path | None:
        """None for text that has never been saved, or that comes from an old commit."""
        name = to_fs_path(self.uri)
        return Path(name) if name else None

    @cached_property
    def identity(self) -> str:
        return identity(self.path or self.uri)

    @cached_property
    def text(self) -> str:
        """As `decode` would give it, but with every character in its place."""
        text = "\n".join(self.lines)
        kept = text.rstrip("\n\x1a")
        text = kept + text[len(kept) :].replace("\x1a", " ") + "\n"
        return " " + text[1:] if text[0] == "\ufeff" else text


@dataclass(frozen=True, eq=False)
class Documents:
    """All that are open at one moment. An edit makes a new one, so another thread can read this."""

    codec: PositionCodec = field(default_factory=PositionCodec)
    by_uri: Mapping[str, Document] = field(default_factory=dict)

    def opened(self, uri: str, version: int, text: str) -> "Documents":
        return self._with(Document(uri, version, _LINE_END.split(text)))

    def changed(
        self, uri: str, version: int, change: types.TextDocumentContentChangeEvent
    ) -> "Documents":
        if not isinstance(change, types.TextDocumentContentChangePartial):
            return self.opened(uri, version, change.text)
        document = self.by_uri[uri]
        first, start = self.place(document, change.range.start)
        last, end = self.place(document, change.range.end)
        lines = document.lines.copy()
        middle = lines[first][:start] + change.text + lines[last][end:]
        lines[first : last + 1] = _LINE_END.split(middle)
        return self._with(Document(uri, version, lines))

    def closed(self, uri: str) -> "Documents":
        return replace(self, by_uri={key: it for key, it in self.by_uri.items() if key != uri})

    def open_or_saved(self, uri: str) -> Document | None:
        if document := self.by_uri.get(uri):
            return document
        if not (name := to_fs_path(uri)):
            return None
        with suppress(FileError):
            return self.find(name) or Document(uri, 0, read_text(Path(name)).split("\n"))
        return None

    def find(self, name: str | Path) -> Document | None:
        wanted = identity(name)
        return next((each for each in self.by_uri.values() if each.identity == wanted), None)

    def uri_of(self, source: Source) -> str:
        document = self.find(source.name)
        return document.uri if document else Path(identity(source.name)).as_uri()

    def place(self, document: Document, position: types.Position) -> tuple[int, int]:
        """The line and the column, from 0 and in characters, of the nearest place that exists."""
        if position.line >= len(document.lines):
            return len(document.lines) - 1, len(document.lines[-1])
        line, column = document.lines[position.line], position.character
        if not line.isascii():
            given = types.Position(0, column)
            column = self.codec.position_from_client_units([line + "\n"], given).character
        return position.line, min(column, len(line))

    def width(self, text: str) -> int:
        return len(text) if text.isascii() else int(self.codec.client_num_units(text))

    def position(self, source: Source, offset: int) -> types.Position:
        line = source.line_at(offset)
        return types.Position(line - 1, self.width(source.text[source.line_start(line) : offset]))

    def range(self, first: Span, last: Span | None = None) -> types.Range:
        end = (last if last and last.source is first.source else first).end
        source = first.source
        return types.Range(self.position(source, first.start), self.position(source, end))

    def _with(self, document: Document) -> "Documents":
        return replace(self, by_uri={**self.by_uri, document.uri: document})
