"""What a Python game pays to begin, to load its scripts, and to save them."""

import os
import sys
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path
from unittest.mock import patch

import hspeak
from benchmarks.measuring import best, expect, milliseconds, process_time, row, timed

SCRIPT = """script, s{file}x{at}, a, begin
  variable(n)
  n := a + {number}
  if (n > 3) then (g{file} += double(n), wait(2))
  say("line {at}")
  {last}
end
"""
FIRST_SCRIPT = """import hspeak
machine = hspeak.Machine()
machine.load_string("script, main (trace value(1))")
machine.start("main"), machine.tick()"""
FIRST_IN_LUA = """from lupa.lua54 import LuaRuntime
print(LuaRuntime().eval("'1 = ' .. 1"))"""
WAITING = """script, sleeper, who (while (true) do (wait seconds(5)))
script, glider, who (glide(who))
script, lamp, who (subscript, on startup (while (true) do (wait seconds(5))))"""


class Actor:
    pass


def new_machine() -> hspeak.Machine:
    machine = hspeak.Machine()
    machine.command(lambda number: number * 2, "double")
    machine.command(lambda text="": None, "say")
    return machine


def write_file(folder: Path, file: int, edit: int = 0) -> Path:
    scripts = (
        SCRIPT.format(file=file, at=at, number=at + edit, last=f"s{file - 1}x{at}(n)" * bool(file))
        for at in range(20)
    )
    text = f"global variable({file + 1}, g{file})\n{''.join(scripts)}"
    (path := folder / f"{file:03}.hss").write_text(text)
    return path


def loading() -> None:
    with tempfile.TemporaryDirectory() as name, patch.dict(os.environ, HSPEAK_CACHE=""):
        files = [write_file(folder := Path(name), at) for at in range(200)]
        (machine := new_machine()).load(*files[:50])
        machine.write_precompiled(shipped := folder / "all.hsc")
        edits = iter(range(1, 99))

        def one_by_one(count: int) -> float:
            return timed(lambda: [*map(new_machine().load, files[:count])])

        def reload() -> float:
            write_file(folder, 20, next(edits))
            return timed(lambda: expect(machine.reload(), "nothing was reloaded"))

        def together(cache: str = "") -> float:
            with patch.dict(os.environ, HSPEAK_CACHE=cache):
                return timed(lambda: new_machine().load(*files[:50]))

        whole, fifty, many, again, cached, unpacked = best(
            together,
            partial(one_by_one, 50),
            partial(one_by_one, 200),
            partial(lambda: min(reload(), reload())),
            partial(lambda: min(together(f"{name}/cache"), together(f"{name}/cache"))),
            partial(timed, lambda: new_machine().load(shipped)),
            rounds=3,
        )
    beside = f"all at once, {milliseconds(whole)}"
    row("Loading 50 files of 20 scripts, one by one", milliseconds(fifty), beside, fifty / whole)
    row("Four times as many", milliseconds(many), milliseconds(fifty), many / fifty)
    row("Reloading one of the 50", milliseconds(again), beside, again / whole, 0.1)
    row("Loading the 50 from the cache", milliseconds(cached), beside, cached / whole)
    row("Loading them precompiled", milliseconds(unpacked), beside, unpacked / whole)


def saving() -> None:
    for script, what in ("sleeper", "asleep"), ("glider", "in a wait command"), ("lamp", "placed"):
        machine = hspeak.Machine()
        machine.wait_command(lambda who, *, state: state.update(left=1.5), "glide")
        machine.load_string(WAITING)
        for _ in range(1000):
            machine.place(script, who=Actor()) if script == "lamp" else machine.start(
                script, Actor()
            )
        machine.update(0.1), machine.update(0.1)
        (seconds,) = best(partial(timed, partial(machine.save, key_of=id)), rounds=9)
        row(f"Saving 1,000 scripts {what}: ms", milliseconds(seconds), "", 1000 * seconds, 16)


def beginning() -> None:
    ours, theirs, bare = best(
        partial(process_time, [sys.executable, "-c", FIRST_SCRIPT], "1 = 1"),
        partial(process_time, [sys.executable, "-c", FIRST_IN_LUA], "1 = 1"),
        partial(process_time, [sys.executable, "-c", "pass"], ""),
        rounds=9,
    )
    beside = f"lupa, {milliseconds(theirs - bare)}"
    ratio = (ours - bare) / (theirs - bare)
    row("Importing, and a first script", milliseconds(ours - bare), beside, ratio)

    def mods() -> list[hspeak.Machine]:
        machines = [new_machine() for _ in range(100)]
        for machine in machines:
            machine.load_string("script, main (while (true) do (double(1), wait))")
            machine.start("main"), machine.tick()
        return machines

    (seconds,) = best(partial(timed, mods), rounds=3)
    tracemalloc.start()
    kept, size = mods(), tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    row("A machine for a mod, with a script: ms", milliseconds(seconds / 100), "", 10 * seconds)
    row("Its memory: kB", f"{size // len(kept) // 1000} kB", "", size / len(kept) / 1000)


def embedding() -> None:
    beginning()
    loading()
    saving()
