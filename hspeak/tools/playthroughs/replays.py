"""What a search reports: how much of the game it reached, and a file that replays a run."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from compat.files.atomic import write_atomically
from hspeak.language.compiler.program import Program
from hspeak.language.scripts import own_scripts
from hspeak.play.setup import Options
from hspeak.tools.playthroughs.playthrough import Playthrough

_SCENE_OPTIONS = ("host", "game", "plotscr", "include", "start", "map", "at", "set")
_LINES_SHOWN = 12
NOTHING_RAN = (
    "But no script ran, so nothing was checked. Get to one with --start, --map or --input."
)


class ScriptsReached(NamedTuple):
    """How many of the author's scripts have run."""

    ran: int
    total: int

    def __str__(self) -> str:
        return f"{self.ran} of its {self.total} scripts"


def scripts_reached(program: Program, reached: set[int]) -> ScriptsReached:
    scripts = own_scripts(program)
    return ScriptsReached(sum(script.id in reached for script in scripts), len(scripts))


def replay_lines(
    playthrough: Playthrough, path: Path, command: str, options: Options, freed: Sequence[str] = ()
) -> list[str]:
    """Save the input file at or beside `path`, and say what is in it and how to replay it."""
    path, lines = _save(playthrough, path), str(playthrough).splitlines()
    if len(lines) > _LINES_SHOWN:
        lines[_LINES_SHOWN:] = [f"and {len(lines) - _LINES_SHOWN} more lines"]
    words = ["hspeak", command, options.target, *_scene(options, freed), "--input", str(path)]
    return [
        f"  The input, in {path}:",
        *(f"      {line}" for line in lines or ["(nothing is pressed)"]),
        f"  Replay it with: {' '.join(map(_quoted, words))}",
    ]


def _save(playthrough: Playthrough, wanted: Path) -> Path:
    """It never replaces a file that holds something else."""
    data = str(playthrough).encode()
    paths = (wanted.with_stem(wanted.stem + f"-{at}" * (at > 1)) for at in count(1))
    path = next(it for it in paths if not it.exists() or (it.is_file() and it.read_bytes() == data))
    write_atomically(path, data)
    return path


def _scene(options: Options, freed: Sequence[str]) -> Iterator[str]:
    for name in _SCENE_OPTIONS:
        given = getattr(options, name)
        for value in given if isinstance(given, list | tuple) else [] if given is None else [given]:
            yield from (f"--{name}", str(value))
    yield from (word for name in freed for word in ("--free", name))
    if options.multitasking is not None:
        yield "--threads" if options.multitasking else "--legacy"
    yield from ["--strict"] * options.strict + ["--seed", str(options.seed)] * (options.seed != 1)
    yield from ("--ticks", str(options.ticks))


def _quoted(word: str) -> str:
    """Double quotes mean the same on Windows as elsewhere."""
    return word if re.fullmatch(r"[\w./\\:,=-]+", word) else f'"{word}"'
