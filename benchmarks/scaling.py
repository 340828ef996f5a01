"""Ten times the work should take no more than about ten times the time and memory."""

import tracemalloc
from collections.abc import Callable
from functools import partial

from benchmarks.measuring import best, expect, milliseconds, row, start, timed
from benchmarks.starting import many_scripts
from benchmarks.threads import from_text


def _repeating(statement: str, count: int) -> str:
    loop = f"for (i, 1, {count}) do ({statement})"
    return f"plotscript, main (variable(i), {loop}, wait for child scripts, trace value(1))"


_SOURCES: dict[str, Callable[[int], str]] = {
    "lines": lambda scale: many_scripts(1, 500 * scale),
    "scripts": lambda scale: many_scripts(100 * scale, 5),
    "threads": lambda scale: _repeating("new script(wait(5))", 10_000 * scale),
    "slices": lambda scale: _repeating("move slice by(create container, 5, 5, 3)", 10_000 * scale),
}


def _compile_and_run(text: str) -> None:
    game, lines = start(from_text(text))
    game.play()
    expect(lines == ["1 = 1"], lines)


def _peak(text: str) -> int:
    tracemalloc.start()
    _compile_and_run(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def scaling() -> None:
    for name, source in _SOURCES.items():
        texts = source(10), source(1)
        large, small = best(
            *(partial(timed, partial(_compile_and_run, it)) for it in texts), rounds=3
        )
        row(f"Ten times the {name}", milliseconds(large), milliseconds(small), large / small, 12)
        most, least = (_peak(each) / 1e6 for each in texts)
        row("Its memory", f"{most:.1f} MB", f"{least:.1f} MB", most / least, 12)
