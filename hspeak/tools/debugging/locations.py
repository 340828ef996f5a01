"""Finds the line events that a file and line, or a script's name, stand for."""

import os
import re
from collections import defaultdict
from pathlib import PurePosixPath

from compat.base.text import fold, nearest
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.syntax.source import Source
from hspeak.targets.resumable.lines import Lines
from hspeak.tools.debugging.refusal import Refusal

NO_SOURCE = "compiled without its source"
_LINE = re.compile(r"(?:(.+):)?\s*([0-9]{1,9})")


class Locations:
    """A location is a list of indexes into `Lines.all`, all on one line."""

    def __init__(self, program: Program, lines: Lines) -> None:
        self.sources = {each.name: each for each in program.sources}
        self._lines = lines
        self._events: defaultdict[Source, dict[int, list[int]]] = defaultdict(dict)
        self._beginnings: dict[ScriptSymbol, int] = {}
        for number, (script, span, begins_script, _) in enumerate(lines.all):
            self._events[span.source].setdefault(span.line, []).append(number)
            if begins_script:
                self._beginnings[script] = number

    def find(self, text: str, file: str | None) -> list[int]:
        """`text` is `12`, `file:12` or a script's name. A bare line is taken to be in `file`."""
        line = self._numbered(text, file)
        return self.at_line(*line) if line else self.at_script(text)

    def line_of(self, text: str, file: str | None) -> tuple[str, int]:
        """Like `find`, but gives a file's name and a line, which need hold no statement.

        A file's name alone stands for its first line.
        """
        if line := self._numbered(text, file):
            return line[0].name, line[1]
        if "." in text and not self._scripts_called(text):
            return self.source(text).name, 1
        span = self._lines.all[self.at_script(text)[0]].span
        if span.source.name not in self.sources:
            raise Refusal(f"`{text}` was {NO_SOURCE}")
        return span.source.name, span.line

    def at_line(self, source: Source, line: int) -> list[int]:
        """That line, or else the next that holds a statement."""
        events = self._events[source]
        if (found := min((each for each in events if each >= line), default=None)) is None:
            raise Refusal(f"there is no statement on or after line {line} of {source.name}")
        return events[found]

    def at_script(self, name: str) -> list[int]:
        if scripts := self._scripts_called(name):
            outermost = min(scripts, key=lambda each: len(each.lineage))
            return [self._beginnings[each] for each in scripts if each.span is outermost.span]
        names = {fold(each.spelling): each.spelling for each in self._beginnings}
        meant = nearest(fold(name), names)
        hint = f": did you mean `{names[meant]}`?" if meant else ""
        raise Refusal(f"none of your scripts is called `{name.strip()}`{hint}")

    def source(self, name: str | None) -> Source:
        """By its path, the end of its path, or a script that is in it. None is the main one."""
        own = [each for each in self.sources.values() if not each.library]
        if not own:
            raise Refusal(
                f"this game was {NO_SOURCE}: name a script, or debug the source with --game"
            )
        if name is None:
            return own[0]
        path = _real(name)
        found = [each for each in own if _real(each.name) == path]
        parts = _parts(name)
        found = found or [each for each in own if _parts(each.name)[-len(parts) :] == parts]
        found = found or [
            each.span.source
            for each in self._scripts_called(name)
            if each.span and not each.is_variant
        ]
        if len(found) > 1:
            raise Refusal(f"`{name}` could be {' or '.join(each.name for each in found)}")
        if not found:
            raise Refusal(f"{name} is not one of this game's source files")
        return found[0]

    def describe(self, location: list[int]) -> str:
        script, span, *_ = self._lines.all[location[0]]
        known = span.source.name in self.sources
        return f"{span}, in {script.spelling}" if known else f"the start of {script.spelling}"

    def _numbered(self, text: str, file: str | None) -> tuple[Source, int] | None:
        match = _LINE.fullmatch(text.strip())
        if match is None or self._scripts_called(text):
            return None
        return self.source(match[1] or file), int(match[2])

    def _scripts_called(self, name: str) -> list[ScriptSymbol]:
        return [each for each in self._beginnings if fold(each.spelling) == fold(name)]


def _real(name: str) -> str:
    return name if "\0" in name else os.path.normcase(os.path.realpath(name))


def _parts(name: str) -> tuple[str, ...]:
    return PurePosixPath(name.strip().lower().replace("\\", "/")).parts
