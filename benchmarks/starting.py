"""Compiling and starting, as whole processes."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.measuring import HSPEAK, best, milliseconds, process_time, row, unit_time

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


def sword_of_jade(source: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        compiling, again, unit = best(
            partial(process_time, [*HSPEAK, "-yk", source, Path(folder, "jade.hs")], None),
            partial(process_time, [*HSPEAK, "run", source, "--ticks", "0"], "", folder),
            unit_time,
            rounds=3,
        )
    theirs = _HSPEAK_JADE * unit
    beside = f"HSpeak 3W, {milliseconds(theirs)}"
    row("Compiling Sword of Jade", milliseconds(compiling), beside, compiling / theirs, 5)
    row("Starting it again", milliseconds(again), beside, again / theirs, 0.5)
