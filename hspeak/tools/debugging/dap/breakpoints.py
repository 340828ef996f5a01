"""An editor's breakpoints, which it sends a whole file's worth at a time."""

from collections.abc import Callable
from functools import partial

from hspeak.language.syntax.source import Source
from hspeak.tools.debugging.dap.arguments import Arguments
from hspeak.tools.debugging.dap.sources import EditorSources
from hspeak.tools.debugging.dap.wire import Json
from hspeak.tools.debugging.debugger import Debugger
from hspeak.tools.debugging.refusal import Refusal


class Breakpoints:
    def __init__(self, debugger: Debugger, sources: EditorSources) -> None:
        self._debugger = debugger
        self._sources = sources
        #: Those that name scripts are under None.
        self._numbers: dict[Source | None, list[int]] = {}

    def set_on_lines(self, arguments: Arguments) -> Json:
        wanted = arguments.parts("breakpoints")
        try:
            source = self._sources.find(arguments.part("source"))
        except Refusal as refusal:
            return {"breakpoints": [_unverified(refusal) for _ in wanted]}
        return self._replace(source, wanted, partial(self._on_line, source))

    def set_on_scripts(self, arguments: Arguments) -> Json:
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
