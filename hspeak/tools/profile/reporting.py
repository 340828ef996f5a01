"""A profile as tables, and as a file for speedscope."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from compat.base.text import printable
from hspeak.language.syntax.diagnostics import counted
from hspeak.language.syntax.files import short_names
from hspeak.tools.profile.figures import Figures, Spot

#: Every file for speedscope begins so.
SPEEDSCOPE_MARK = rb'\A{"\$schema": "https://www\.speedscope\.app/'
_LONGEST_LINE = 50


def as_table(figures: Figures, rows: int) -> Iterator[str]:
    own, whole, commands = Counter[str](), Counter[str](), Counter[str]()
    lines = Counter[Spot]()
    for (scripts, spot, command), time in figures.times.items():
        own.update(dict.fromkeys(scripts[-1:], time))
        whole.update(dict.fromkeys(scripts, time))
        lines.update({spot: time} if spot else {})
        commands.update({command: time} if command else {})
    yield f"Scripts took {_ms(figures.times.total())} ms in {counted(figures.ticks, 'tick')}."
    yield from table(
        ["Own ms", "With calls", "Calls", "Script"],
        (
            [_ms(time), _ms(whole[it]), figures.script_calls[it], it]
            for it, time in own.most_common(rows)
        ),
    )
    yield from table(
        ["ms", "Runs", "Line"],
        ([_ms(time), figures.line_runs[it], describe(it)] for it, time in lines.most_common(rows)),
    )
    yield from table(
        ["ms", "Calls", "Command"],
        ([_ms(time), figures.command_calls[it], it] for it, time in commands.most_common(rows)),
    )
    worst = sorted(figures.worst, reverse=True)
    yield from table(
        ["ms", "Tick", "Its slowest line"],
        (
            [_ms(time), tick, describe(it.spot) if it.spot else it.scripts[-1]]
            for time, tick, it in worst
        ),
    )


def describe(spot: Spot) -> str:
    text = spot.text.strip()
    text = text if len(text) <= _LONGEST_LINE else f"{text[: _LONGEST_LINE - 3]}..."
    return f"{spot.file}:{spot.line}  {text}".rstrip()


def table(headings: Sequence[str], rows: Iterable[Sequence[str | int]]) -> Iterator[str]:
    """All but the last column are figures. With no rows, there is nothing."""
    cells = [[f"{it:,}" if isinstance(it, int) else it for it in row] for row in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for number, (*figures, name) in enumerate(cells if cells[1:] else ()):
        yield from [""] * (number == 0)
        yield printable("  ".join([*map(str.rjust, figures, widths), name]))


def _ms(nanoseconds: int) -> str:
    return f"{nanoseconds / 1e6:,.2f}"


def as_speedscope(figures: Figures) -> bytes:
    """One sample for each stack, weighed by its time. It may be shared, so it names no folder."""
    files = short_names({it.spot.file for it in figures.times if it.spot})
    frames: dict[tuple[tuple[str, object], ...], int] = {}
    samples = []
    for scripts, spot, command in figures.times:
        stack: list[dict[str, object]] = [{"name": each} for each in scripts]
        if spot:
            file = files[spot.file]
            stack.append({"name": f"{file}:{spot.line}", "file": file, "line": spot.line})
        stack += [{"name": command}] if command else []
        samples.append([frames.setdefault(tuple(each.items()), len(frames)) for each in stack])
    profile = {"type": "sampled", "name": "scripts", "unit": "nanoseconds", "samples": samples}
    weights = {
        "startValue": 0,
        "endValue": figures.times.total(),
        "weights": [*figures.times.values()],
    }
    whole = {
        "$schema": "https://www.speedscope.app/file-format-schema.json",
        "exporter": "hspeak",
        "shared": {"frames": [*map(dict, frames)]},
        "profiles": [profile | weights],
    }
    return json.dumps(whole).encode()
