"""Counts which of the author's lines have run, over any number of programs and games."""

import os
from collections import defaultdict
from collections.abc import Callable
from itertools import groupby
from pathlib import Path

from compat.commands.table import commands
from hspeak.language.compiler.program import Program
from hspeak.targets.python.image import Image, announcing_image
from hspeak.targets.resumable.lines import Line, Lines


class Coverage:
    def __init__(self) -> None:
        #: For each, the file and line of every line event, and the events that have happened.
        self._programs: list[tuple[list[tuple[str, int] | None], set[int]]] = []

    def measure(self, program: Program, lines: Lines) -> Callable[[int], None]:
        """Give what is to be told of each line that is reached."""
        reached = set[int]()
        files = {each: os.path.realpath(each.name) for each in program.sources}

        def locate(line: Line) -> tuple[str, int] | None:
            file = files.get(line.span.source)
            return (file, line.span.line) if file else None

        self._programs.append((list(map(locate, lines.all)), reached))
        return reached.add

    def report(self) -> list[str]:
        files: defaultdict[str, dict[int, bool]] = defaultdict(dict)
        here = f"{Path.cwd().resolve()}{os.sep}"
        for places, reached in self._programs:
            for number, place in enumerate(places):
                if place:
                    file, line = place[0].removeprefix(here), place[1]
                    files[file][line] = files[file].get(line) or number in reached
        if not files:
            return ["There is no coverage to report, since no source file was run."]
        width = max(map(len, [*files, "In all"]))
        rows = [f"{'File':<{width}}  Lines    Run        Never run"]
        for file, lines in sorted(files.items()):
            rows.append(f"{file:<{width}}  {_tally(list(lines.values()))}  {_gaps(lines)}".rstrip())
        everything = [ran for lines in files.values() for ran in lines.values()]
        return [*rows, f"{'In all':<{width}}  {_tally(everything)}"]


def image_for(program: Program, coverage: Coverage | None) -> Image:
    image = Image(program, commands())
    if not coverage:
        return image
    lines = Lines(program)
    return announcing_image(image, lines, coverage.measure(program, lines))


def _tally(ran: list[bool]) -> str:
    """It rounds down, so that 100% means every line."""
    return f"{len(ran):5}  {sum(ran):5}  {100 * sum(ran) // len(ran):3}%"


def _gaps(lines: dict[int, bool]) -> str:
    runs = [list(run) for ran, run in groupby(sorted(lines), lines.get) if not ran]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
