"""Ten times as long a job should need hardly any more memory."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import HSPEAK, ROOT, expect, row

#: Each game that is played has its own copy of this map, of some megabytes.
_LARGE_MAP = "[maps.0]\nsize = [1000, 1000]\n"
#: A process's peak starts at its parent's size, and ours may be large by now.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def _races(folder: Path, scale: int) -> tuple[str, str]:
    return f"races . --runs {200 * scale}", ""


def _compare(folder: Path, scale: int) -> tuple[str, str]:
    return f"compare . --explore {50 * scale} --ticks 20", ""


def _test(folder: Path, scale: int) -> tuple[str, str]:
    tests = (f"script, test {number} (wait)\n" for number in range(100 * scale))
    (folder / "test_many.hss").write_text("".join(tests))
    return "test", ""


def _debug(folder: Path, scale: int) -> tuple[str, str]:
    return "debug .", "tick 2\nback 0\n" * 30 * scale


#: Each gives the command line, and what is typed at it.
_TOOLS: dict[str, Callable[[Path, int], tuple[str, str]]] = {
    "play-throughs in `races`": _races,
    "play-throughs in `compare`": _compare,
    "tests in `test`": _test,
    "steps back in `debug`": _debug,
}


def _peak_megabytes(folder: Path, words: str, typed: str) -> float:
    environment = {**os.environ, "HSPEAK_CACHE": "", "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-c", _MEASURE, *HSPEAK, *words.split()]
    done = subprocess.run(
        command, cwd=folder, env=environment, input=typed, capture_output=True, text=True
    )
    expect(done.returncode == 0, f"`hspeak {words}` failed")
    # This is in kibibytes on Linux.
    return int(done.stdout) * 1024 / 1e6


def tools() -> None:
    for name, job in _TOOLS.items():
        with TemporaryDirectory() as temporary:
            folder = Path(temporary)
            (folder / "game.toml").write_text(_LARGE_MAP)
            (folder / "main.hss").write_text("plotscript, main (wait)")
            most, least = (_peak_megabytes(folder, *job(folder, scale)) for scale in (10, 1))
        row(f"Ten times the {name}", f"{most:.0f} MB", f"{least:.0f} MB", most / least, 1.25)
