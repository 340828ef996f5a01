"""Compiling and starting, as whole processes."""

import re
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.measuring import HSPEAK, best, expect, milliseconds, process_time, row, unit_time

#: HSpeak 3W's time for Sword of Jade, in units.
_HSPEAK_JADE = 8.6


def many_scripts(count: int, lines: int) -> str:
    body = "".join(f"  if (x > {at}) then (x := x * 3 -- {at})\n" for at in range(lines - 3))
    scripts = "".join(f"script, s{at}, x, begin\n{body}  return(x)\nend\n" for at in range(count))
    calls = ", ".join(f"s{at}(0)" for at in range(count))
    return f"{scripts}plotscript, main ({calls}, trace value(1))\n"


def start_up() -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, fifty = Path(folder, "small.hss"), Path(folder, "fifty.hss")
        small.write_text("plotscript, main, begin\n  trace value(1)\nend\n")
        fifty.write_text(many_scripts(50, 40))
        bare, warm, cold, longer = best(
            partial(process_time, [sys.executable, "-c", "pass"], ""),
            partial(process_time, [*HSPEAK, "run", small], "1 = 1", folder),
            partial(process_time, [*HSPEAK, "run", small], "1 = 1"),
            partial(process_time, [*HSPEAK, "run", fifty], "1 = 1"),
            rounds=9,
        )
    beside = f"`python -c pass`, {milliseconds(bare)}"
    row("Running three lines: ms more", milliseconds(warm), beside, 1000 * (warm - bare), 100)
    row("The same with no cache: ms more", milliseconds(cold), beside, 1000 * (cold - bare))
    row("Running 50 scripts of 40 lines, no cache: seconds", milliseconds(longer), "", longer, 1)


def _after_an_edit(command: list[object], file: Path, cache: str) -> float:
    """A line is added to a script in the middle of the file."""
    text = file.read_bytes()
    at = re.compile(rb"(?m)^[ \t]*wait\b").search(text, len(text) // 2)
    expect(at, f"there is no line to edit in {file}")
    file.write_bytes(text[: at.start()] + b"wait(1)\n" + text[at.start() :])  # type: ignore[union-attr]
    return process_time(command, None, cache)


def sword_of_jade(source: Path) -> None:
    with tempfile.TemporaryDirectory() as cache:
        copy = shutil.copytree(source.parent, Path(cache, "game")) / source.name
        commands: dict[str, list[object]] = {
            "writing its `.hs`": [*HSPEAK, "-yk", copy, Path(cache, "jade.hs")],
            "`run`": [*HSPEAK, "run", copy, "--ticks", "0"],
            "`check`": [*HSPEAK, "check", copy],
        }
        writing, running, _ = commands.values()
        process_time(writing, None, cache)
        unit, cold, *edited, again = best(
            unit_time,
            partial(process_time, writing, None),
            *(partial(_after_an_edit, each, copy, cache) for each in list(commands.values())[::-1]),
            lambda: process_time(running, "", cache) and process_time(running, "", cache),
            rounds=2,
        )
    theirs = _HSPEAK_JADE * unit
    beside = f"HSpeak 3W, {milliseconds(theirs)}"
    row("Compiling Sword of Jade", milliseconds(cold), beside, cold / theirs, 3.5)
    for name, time in zip(commands, edited[::-1], strict=True):
        row(f"After an edit: {name}", milliseconds(time), beside, time / theirs, 0.75)
    row("Starting it again", milliseconds(again), beside, again / theirs, 0.5)


def lowering(source: Path, game: Path) -> None:
    with tempfile.TemporaryDirectory() as cache:
        copy = shutil.copytree(source.parent, Path(cache, "game")) / source.name
        # Migrating sets a bit in the game.
        duplicate = shutil.copytree if game.is_dir() else shutil.copy
        game = Path(duplicate(game, Path(cache, game.name)))
        process_time([*HSPEAK, "migrate", copy, "--game", game, "--write"], None)
        command = [*HSPEAK, "-yk", copy, Path(cache, "lowered.hs"), "--game", game]
        cold, edited = process_time(command, None, cache), _after_an_edit(command, copy, cache)
    row(f"Lowering {game.stem}: seconds", milliseconds(cold), "", cold, 4)
    row("The same after an edit: seconds", milliseconds(edited), "", edited, 1)


def migrating() -> None:
    script = "plotscript, s{}, begin\n  gold += 1\n  wait(2)\n  gold += 1\nend\n"
    with tempfile.TemporaryDirectory() as folder:
        times, path = [], Path(folder, "main.hss")
        for count in (200, 2000):
            path.write_text(
                "global variable(1, gold)\n" + "".join(map(script.format, range(count)))
            )
            times.append(process_time([*HSPEAK, "migrate", path], None))
    few, many = times
    row("Migrating 2,000 scripts", milliseconds(many), f"200, {milliseconds(few)}", many / few, 10)
