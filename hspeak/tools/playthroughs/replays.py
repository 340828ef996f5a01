"""What a search reports: how much of the game it reached, and a file that replays a run."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from compat.base.text import fold
from compat.data.things import Thing, Things
from compat.files.atomic import write_atomically
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.descriptions.lookup import standard_scope
from hspeak.language.scripts import own_scripts
from hspeak.play.scenes import homes
from hspeak.play.setup import Options, Setup
from hspeak.tools.playthroughs.cutting import SLACK_TICKS
from hspeak.tools.playthroughs.exploring import Fact, Finding
from hspeak.tools.playthroughs.playthrough import Playthrough

_SCENE_OPTIONS = ("host", "game", "plotscr", "include", "start", "map", "at", "set", "save")
_LINES_SHOWN, _NAMES_SHOWN = 12, 20
NOTHING_RAN = (
    "But no script ran, so nothing was checked. Get to one with --start, --map or --input."
)


class ScriptsReached(NamedTuple):
    """How many of the author's scripts have run."""

    ran: int
    total: int

    def __str__(self) -> str:
        return f"{self.ran} of its {self.total} scripts"


def games_own_scripts(program: Program) -> list[ScriptSymbol]:
    """A compiled game has a copy of the library, which is known only by its names."""
    if program.sources:
        return own_scripts(program)
    keys = ((fold(it.spelling), it) for it in own_scripts(program))
    return [it for key, it in keys if not (key.startswith("hsd:") or standard_scope().find(key))]


def scripts_reached(program: Program, reached: Set[Fact]) -> ScriptsReached:
    scripts = games_own_scripts(program)
    return ScriptsReached(sum(("script", script.id) in reached for script in scripts), len(scripts))


def replay_lines(
    finding: Finding, path: Path, command: str, options: Options, freed: Sequence[str] = ()
) -> list[str]:
    """Save the input file at or beside `path`, and say what is in it and how to replay it."""
    playthrough, ticks = finding.playthrough, finding.failure.tick + SLACK_TICKS
    if playthrough.steps or finding.failure.tick >= (options.ticks or 0):
        options = replace(options, ticks=max(ticks, options.ticks or 0))
    path, lines = _save(playthrough, path), str(playthrough).splitlines()
    if len(lines) > _LINES_SHOWN:
        left_out = len(lines) - _LINES_SHOWN + 1
        # It is the last steps that bring the failure on.
        first = 0 if playthrough.steps else _LINES_SHOWN - 1
        lines[first : first + left_out] = [f"({left_out} more lines)"]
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


def unreached_lines(setup: Setup, reached: Set[Fact]) -> Iterator[str]:
    """The maps that were never entered and the scripts that never ran, by map."""
    program, data = setup.program, setup.data
    missed = [it for it in games_own_scripts(program) if ("script", it.id) not in reached]
    has_maps = not data.is_stand_in and (setup.host is None or setup.host.has_world)
    found, things = homes(program, data) if missed and has_maps else {}, Things(data)
    by_map = defaultdict[int | None, list[str]](list)
    for script in missed:
        by_map[found[script].map if script in found else None].append(script.spelling)
    lines = []
    for map in range(len(data.maps)) if has_maps else ():
        is_unseen = ("map", map) not in reached and bool(data.maps[map].doors or by_map[map])
        if is_unseen or by_map[map]:
            heading = things.describe(Thing("map", map)) + ", which was not entered" * is_unseen
            lines.append(f"  {heading}{_listed(by_map[map])}")
    if by_map[None]:
        lines.append(
            f"  {'no map in particular' if has_maps else 'scripts'}{_listed(by_map[None])}"
        )
    yield from ["Never reached:", *lines] if lines else ()


def _listed(names: list[str]) -> str:
    more = f", and {len(names) - _NAMES_SHOWN} more" * (len(names) > _NAMES_SHOWN)
    return f": {', '.join(names[:_NAMES_SHOWN])}{more}" if names else ""
