"""Translates between our sources and lines, and the editor's."""

import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

from compat.base.text import FileError, read_text
from hspeak.language.syntax.source import Source
from hspeak.tools.debugging.dap.arguments import Arguments
from hspeak.tools.debugging.dap.wire import Json
from hspeak.tools.debugging.locations import Locations
from hspeak.tools.debugging.refusal import Refusal


class EditorSources:
    """One that is not on the disk, as when it came in a game or from the web, has a number."""

    def __init__(self, locations: Locations, client: Arguments) -> None:
        self._all = list(locations.sources.values())
        self._paths = {each: path for each in self._all if (path := _on_disk(each))}
        self._uses_uris = client.optional("pathFormat", str) == "uri"
        #: What the editor's numbers are less than ours by.
        self.line_shift = int(client.optional("linesStartAt1", bool) is False)
        self._column_shift = int(client.optional("columnsStartAt1", bool) is False)

    def position(self, file: str, line: int, column: int) -> Json:
        for number, source in enumerate(self._all, 1):
            if source.name == file:
                return {
                    "source": self._describe(source, number),
                    "line": line - self.line_shift,
                    "column": column - self._column_shift,
                }
        return {"line": 0, "column": 0}

    def find(self, described: Arguments) -> Source:
        if number := described.optional("sourceReference", int):
            return self.numbered(number)
        path = described.required("path", str)
        wanted = url2pathname(urlparse(path).path) if self._uses_uris else path
        for source, each in self._paths.items():
            with suppress(OSError, ValueError):
                if each.samefile(wanted):
                    return source
        raise Refusal("this file is not part of the game that is being debugged")

    def numbered(self, number: int) -> Source:
        if not 0 < number <= len(self._all):
            raise Refusal(f"there is no source {number}")
        return self._all[number - 1]

    def _describe(self, source: Source, number: int) -> Json:
        described: Json = {"name": Path(source.name).name}
        if path := self._paths.get(source):
            return described | {"path": path.as_uri() if self._uses_uris else str(path)}
        return described | {"sourceReference": number}


def _on_disk(source: Source) -> Path | None:
    path = Path(os.path.abspath(source.name))  # noqa: PTH100 (editors know a link by its own name)
    with suppress(FileError, OSError):
        if path.is_file() and read_text(path) == source.text:
            return path
    return None
