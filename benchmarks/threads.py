"""Switching among threads, and what those that are not running cost."""

import asyncio
import gc
import shutil
import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.measuring import (
    WORKLOADS,
    best,
    expect,
    milliseconds,
    process_time,
    row,
    set_up,
    start,
    timed,
)
from benchmarks.scripts import workload
from hspeak.api.game import Game
from hspeak.play.setup import Setup

_THREADS, _TURNS = 20_000, 200
_LUA_BYTES = 1080


def switching() -> None:
    peers: dict[str, Callable[[], float]] = {"bare generators": lambda: timed(_generators)}
    if lua := shutil.which("lua5.4"):
        peers["Lua 5.4"] = partial(process_time, [lua, WORKLOADS / "switching.lua"], "n = 4000000")
    else:
        print("| Lua 5.4 is not installed, so it is left out | | | | |")
    ours, *others = best(workload("switching", _THREADS * _TURNS), *peers.values())
    # A tenth of the work is enough to time asyncio.
    times = dict(zip(peers, others, strict=True), asyncio=10 * timed(lambda: asyncio.run(_tasks())))
    for name, theirs in times.items():
        most = 1 if name.startswith("Lua") else None
        row(
            "20,000 threads, 200 switches each",
            milliseconds(ours),
            f"{name}, {milliseconds(theirs)}",
            ours / theirs,
            most,
        )


def _generators() -> None:
    total = 0

    def count() -> Iterator[None]:
        nonlocal total
        for _ in range(_TURNS):
            total += 1
            yield

    threads = [count() for _ in range(_THREADS)]
    for _ in range(_TURNS + 1):
        for thread in threads:
            next(thread, None)
    expect(total == _THREADS * _TURNS, total)


async def _tasks() -> None:
    async def count() -> None:
        for _ in range(_TURNS // 10):
            await asyncio.sleep(0)

    await asyncio.gather(*(count() for _ in range(_THREADS)))


def from_text(text: str) -> Setup:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "main.hss")
        path.write_text(text, encoding="utf-8")
        return set_up(path)


def _idlers(count: int) -> Setup:
    """A third asleep, a third paused and a third joining, beside one that runs every tick."""
    return from_text(f"""
        plotscript, main, begin
          variable(i, last)
          for (i, 1, {count // 3}) do (
            last := new script(sleep), new script(follow(last)), new paused script(sleep)
          )
          while (true) do (wait)
        end
        script, sleep (wait(1000000000))
        script, follow, other (wait for script(other))""")


def _populated(count: int) -> Game:
    game, _ = start(_idlers(count))
    game.tick()
    expect(len(game.engine.scheduler.scripts) == count // 3 * 3 + 1, "some threads are missing")
    return game


def memory() -> None:
    game, _ = start(set_up(WORKLOADS / "switching.hss"))
    tracemalloc.start()
    game.play(3)
    each = tracemalloc.get_traced_memory()[0] / _THREADS
    tracemalloc.stop()
    row("A waiting thread, in bytes", f"{each:.0f}", f"Lua 5.4, about {_LUA_BYTES:,}", each, 400)


def sleepers() -> None:
    def ticks(game: Game) -> float:
        return timed(lambda: game.play(game.ticks + 20_000))

    many, none = best(partial(ticks, _populated(100_002)), partial(ticks, _populated(0)))
    row(
        "20,000 ticks beside 100,000 idle threads",
        milliseconds(many),
        f"none, {milliseconds(none)}",
        many / none,
        1.2,
    )


def operations() -> None:
    large, small = _populated(1_000_002), _populated(1_002)
    gc.freeze()
    results = [[_operations(game) for game in (large, small)] for _ in range(9)]
    gc.unfreeze()
    for name in results[0][0]:
        many, few = (min(each[side][name] for each in results) for side in (0, 1))
        row(
            f"{name} 300 among 1,000,000 threads",
            milliseconds(many),
            f"among 1,000, {milliseconds(few)}",
            many / few,
            2,
        )


def _operations(game: Game) -> dict[str, float]:
    """They act on threads from all through the list, and leave as many as they found."""
    scheduler, origin = game.engine.scheduler, game.engine.scripts.named("sleep")
    assert origin is not None
    handles = Random(game.ticks).sample(range(2, len(scheduler.scripts)), 600)
    chosen = [each for each in map(scheduler.scripts.get, handles) if each][:300]
    fresh = [game.engine.scripts.thread(origin.id, ()) for _ in range(300)]
    times = {
        "Pause": timed(lambda: list(map(scheduler.pause, chosen))),
        "Resume": timed(lambda: list(map(scheduler.resume, chosen))),
        "Start": timed(lambda: list(map(scheduler.start, fresh))),
        "Kill": timed(lambda: list(map(scheduler.kill, [each.handle for each in fresh]))),
    }
    game.tick()
    return times
