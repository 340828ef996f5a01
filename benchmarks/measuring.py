"""Timing, and the table that the results go into."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from compat.core.state import Listener
from compat.files.inputs import parse_input
from hspeak.api.game import Game
from hspeak.play.project import open_project
from hspeak.play.setup import Options, Setup

ROOT = Path(__file__).parent.parent
WORKLOADS = Path(__file__).with_name("workloads")
HSPEAK = (sys.executable, "-m", "hspeak")


def unit() -> int:
    """The real engine's and HSpeak's times are known as multiples of this one's."""
    n = 0
    for i in range(1, 20001):
        k = i
        while k != 1:
            k = 3 * k + 1 if k % 2 else k // 2
            n += 1
    return n


def timed(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def best(*trials: Callable[[], float], rounds: int = 5) -> list[float]:
    """The least that each gives. They take turns, so that a busy moment slows them alike."""
    results = [[trial() for trial in trials] for _ in range(rounds)]
    return [min(column) for column in zip(*results, strict=True)]


def unit_time() -> float:
    return timed(unit)


def process_time(command: Sequence[object], prints: str | None, cache: str = "") -> float:
    environment = {**os.environ, "HSPEAK_CACHE": cache, "PYTHONPATH": str(ROOT)}
    # An installed package has its bytecode.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True)
    elapsed = time.perf_counter() - start
    expect(done.returncode in (0, 2) and prints in (None, done.stdout.strip()), done)
    return elapsed


class Traces(Listener):
    def __init__(self) -> None:
        self.lines: list[str] = []

    def traced(self, text: str) -> None:
        self.lines.append(text)


def set_up(target: Path) -> Setup:
    project = open_project(str(target))
    program = project.compile()
    expect(program.ok, f"{target} does not compile")
    # A source with no game is measured in multitasking mode, whatever it uses.
    return Options(multitasking=project.data.is_stand_in or None).set_up(project.data, program)


def start(setup: Setup, keys: str | None = None) -> tuple[Game, list[str]]:
    traces = Traces()
    game = Game.from_setup(setup, None if keys is None else parse_input(keys, "keys"), traces)
    expect(game.busy, "there is nothing to run")
    return game, traces.lines


def expect(holds: object, otherwise: object) -> None:
    if not holds:
        sys.exit(f"Wrong result: {otherwise}")


def row(work: str, ours: str, beside: str, ratio: float, most: float | None = None) -> None:
    verdict = "" if most is None else f"at most {most:g}: {'met' if ratio <= most else 'MISSED'}"
    print(f"| {work} | {ours} | {beside} | {ratio:.3g} | {verdict} |", flush=True)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{0 if seconds > 0.01 else 2}f} ms"
