"""What `compare` and `races` share: progress, coverage, and leaving a file that replays a run."""

import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from compat.files.atomic import write_atomically
from hspeak.language.compiler.program import Program
from hspeak.language.scripts import own_scripts
from hspeak.reports.console import OptionError
from hspeak.tools.playthroughs.playthrough import Playthrough

_SCENE_OPTIONS = ("game", "plotscr", "include", "start", "map", "at", "set", "free")
_LINES_SHOWN = 12


def show_progress(text: str) -> None:
    """On a terminal each replaces the last, and "" clears it. A log gets them all."""
    if sys.stderr.isatty():
        print(f"\r{text:<79}\r", end="", file=sys.stderr, flush=True)
    elif text:
        print(text, file=sys.stderr, flush=True)


class ScriptsReached(NamedTuple):
    """How many of the author's scripts have run."""

    ran: int
    total: int

    def __str__(self) -> str:
        return f"{self.ran} of its {self.total} scripts"


def coverage(program: Program, reached: set[int]) -> ScriptsReached:
    scripts = own_scripts(program)
    return ScriptsReached(sum(script.id in reached for script in scripts), len(scripts))


def replay_lines(
    playthrough: Playthrough, name: str, command: str, options: Namespace
) -> list[str]:
    """Save the input file, and say what is in it and how to replay it."""
    path, lines = _save(playthrough, options.out, name), str(playthrough).splitlines()
    if len(lines) > _LINES_SHOWN:
        lines[_LINES_SHOWN:] = [f"and {len(lines) - _LINES_SHOWN} more lines"]
    words = ["hspeak", command, options.target, *_scene(options), "--input", str(path)]
    return [
        f"  The input, in {path}:",
        *(f"      {line}" for line in lines or ["(nothing is pressed)"]),
        f"  Replay it with: {' '.join(map(_quoted, words))}",
    ]


def _save(playthrough: Playthrough, folder: Path, name: str) -> Path:
    """It never replaces a file that holds something else."""
    data = str(playthrough).encode()
    paths = (folder / f"{name}{f'-{number}' * (number > 1)}.input" for number in count(1))
    path = next(it for it in paths if not it.exists() or (it.is_file() and it.read_bytes() == data))
    write_atomically(path, data)
    return path


def _scene(options: Namespace) -> Iterator[str]:
    for name in _SCENE_OPTIONS:
        given = getattr(options, name, None)
        for value in given if isinstance(given, list) else [] if given is None else [given]:
            yield from (f"--{name}", str(value))
    if options.multitasking is not None:
        yield "--threads" if options.multitasking else "--legacy"
    yield from ["--strict"] * options.strict + ["--seed", str(options.seed)] * (options.seed != 1)
    yield from ("--ticks", str(options.ticks))


def _quoted(word: str) -> str:
    """Double quotes mean the same on Windows as elsewhere."""
    return word if re.fullmatch(r"[\w./\\:,=-]+", word) else f'"{word}"'


def check_options(options: Namespace) -> None:
    if options.real_clock:
        raise OptionError("runs on the real clock cannot be repeated: leave out --real-clock")
    if not options.out.is_dir():
        raise OptionError(f"--out: there is no folder called {options.out}")
