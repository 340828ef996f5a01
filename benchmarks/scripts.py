"""Scripts and ticks, beside the real engine's interpreter."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from statistics import geometric_mean

from benchmarks.measuring import (
    WORKLOADS,
    best,
    expect,
    milliseconds,
    row,
    set_up,
    start,
    timed,
    unit_time,
)
from hspeak.play.setup import Setup

#: Each workload's result, and the real engine's time for it in units.
ENGINE = {
    "arithmetic": (1834634, 1.77),
    "calls": (832040, 2.17),
    "globals": (84060, 0.99),
    "strings": (57516918, 0.65),
    "slices": (4275, 1.10),
}
#: The engine's times for these are not known.
OUR_OWN = {"branches": 804164292, "crowd": 400000}
_ENGINE_TICKS = 27


def workload(name: str, result: int) -> Callable[[], float]:
    setup = set_up(WORKLOADS / f"{name}.hss")

    def trial() -> float:
        game, lines = start(setup)
        elapsed = timed(lambda: game.play())
        expect(lines == [f"n = {result}"], f"{name} gave {lines}")
        return elapsed

    return trial


def scripts() -> None:
    ratios = []
    for name, (result, units) in ENGINE.items():
        ours, unit = best(workload(name, result), unit_time)
        ratios.append(ours / (units * unit))
        row(name, milliseconds(ours), f"the engine, {milliseconds(units * unit)}", ratios[-1], 2)
    row("Geometric mean of those five", "", "the engine", geometric_mean(ratios), 0.85)
    for name, result in OUR_OWN.items():
        ours, unit = best(workload(name, result), unit_time)
        row(name, milliseconds(ours), f"one unit, {milliseconds(unit)}", ours / unit)


def _ticks(setup: Setup, count: int, keys: str | None = None) -> float:
    """A game that ends is started again."""
    elapsed = 0.0
    while count:
        game, _ = start(setup, keys)
        elapsed += timed(partial(game.play, count))
        expect(not any(fault.cause for fault in game.engine.faults.all), "a command raised")
        count -= game.ticks
    return elapsed


def ticks() -> None:
    setup = set_up(WORKLOADS / "idle.hss")
    ours, unit = best(lambda: _ticks(setup, 100_000), unit_time)
    engine = _ENGINE_TICKS * unit
    row(
        "100,000 idle ticks",
        milliseconds(ours),
        f"the engine, {milliseconds(engine)}",
        ours / engine,
        0.25,
    )


def real_game(path: Path) -> None:
    setup, keys = set_up(path), walking_and_talking(2000)
    (ours,) = best(lambda: _ticks(setup, 2000, keys), rounds=3)
    row(f"2,000 ticks of {path.stem}", milliseconds(ours), "real time, 110 s", ours / 110, 1 / 200)


def walking_and_talking(ticks: int) -> str:
    random, tick, lines = Random(1), 2, []
    while tick < ticks:
        for _ in range(random.randint(1, 4)):
            lines.append(f"{tick} press use")
            tick += 9
        length = random.randint(5, 25)
        lines.append(f"{tick} hold {random.choice(['up', 'down', 'left', 'right'])} for {length}")
        tick += length + 2
    return "\n".join(lines)
