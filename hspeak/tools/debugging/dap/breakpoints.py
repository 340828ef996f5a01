"""The sources as an editor names them, and its breakpoints, which come a file at a time."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

from compat.base.text import FileError, read_text
from hspeak.language.syntax.source import Source
from hspeak.tools.debugging.dap.wire import Arguments, Json
from hspeak.tools.debugging.debugger import Debugger
from hspeak.tools.debugging.locations import Locations
from hspeak.tools.debugging.refusal import Refusal


class EditorSources:
    """One that is not on the disk, as when it came in a game or from the web, has a number."""

    def __init__(self, locations: Locations, client: Arguments) -> None:
        self.follow(locations)
        self._uses_uris = client.optional("pathFormat", str) == "uri"
        #: What the editor's numbers are less than ours by.
        self.line_shift = int(client.optional("linesStartAt1", bool) is False)
        self._column_shift = int(client.optional("columnsStartAt1", bool) is False)

    def follow(self, locations: Locations) -> None:
        self._all = list(locations.sources.values())
        self._paths = {each: path for each in self._all if (path := _on_disk(each))}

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


class Breakpoints:
    def __init__(self, debugger: Debugger, sources: EditorSources) -> None:
        self._debugger = debugger
        self._sources = sources
        #: Those that name scripts are under None.
        self._numbers: dict[Source | None, list[int]] = {}
        #: The latest request for each file, and under None that for scripts.
        self._asked: dict[object, Callable[[], Json]] = {}

    def set_again(self) -> None:
        """In a program that has been reloaded."""
        self._numbers.clear()
        for ask in list(self._asked.values()):
            ask()

    def set_on_lines(self, arguments: Arguments) -> Json:
        wanted, file = arguments.parts("breakpoints"), arguments.part("source")
        key = file.optional("path", str), file.optional("sourceReference", int)
        self._asked[key] = partial(self.set_on_lines, arguments)
        try:
            source = self._sources.find(file)
        except Refusal as refusal:
            return {"breakpoints": [_unverified(refusal) for _ in wanted]}
        return self._replace(source, wanted, partial(self._on_line, source))

    def set_on_scripts(self, arguments: Arguments) -> Json:
        self._asked[None] = partial(self.set_on_scripts, arguments)
        return self._replace(None, arguments.parts("breakpoints"), self._on_script)

    def _on_line(self, source: Source, wanted: Arguments) -> list[int]:
        line = wanted.required("line", int) + self._sources.line_shift
        return self._debugger.locations.at_line(source, line)

    def _on_script(self, wanted: Arguments) -> list[int]:
        return self._debugger.locations.at_script(wanted.required("name", str))

    def _replace(
        self, key: Source | None, wanted: list[Arguments], find: Callable[[Arguments], list[int]]
    ) -> Json:
        traps, results = self._debugger.traps, []
        traps.remove(*self._numbers.get(key, ()))
        self._numbers[key] = []
        for each in wanted:
            try:
                added = traps.add_breakpoint(find(each), each.optional("condition", str) or None)
            except Refusal as refusal:
                results.append(_unverified(refusal))
                continue
            self._numbers[key].append(added.number)
            span = self._debugger.lines.all[added.location[0]].span
            position = self._sources.position(span.source.name, span.line, span.column)
            # With a column, editors would mark a second breakpoint inside the line.
            del position["column"]
            results.append({"id": added.number, "verified": True} | position)
        return {"breakpoints": results}


def _unverified(refusal: Refusal) -> Json:
    return {"verified": False, "message": str(refusal), "reason": "failed"}
