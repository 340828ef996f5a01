"""What a Python game asks of its scripts, beside Lua 5.4 through lupa, in one process."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

import hspeak
from benchmarks.measuring import WORKLOADS, best, expect, milliseconds, row, set_up, start


class Actor:
    x = 0.0


def mix(a: int, b: int) -> int:
    return a + b & 255


def nudge(who: Actor, by: float) -> None:
    who.x += by


class Work(NamedTuple):
    """Each is a body, which is given `who`. The script has `i`, `j`, `n` and `a` too."""

    script: str
    lua: str
    target: float | None
    copies: int = 1
    ticks: int = 1


_LUA_ARRAY = """local a = {} for i = 1, 1000 do a[i] = 0 end
    for j = 1, 100 do for i = 1, 1000 do a[i] = a[i] + j end end return a[8]"""
WORK = {
    "Host calls": Work(
        "for (i, 1, 200000) do (n := mix(n, i)), return(n)",
        "local n = 0 for i = 1, 200000 do n = mix(n, i) end return n",
        0.7,
    ),
    "Objects and floats": Work(
        "for (i, 1, 200000) do (nudge(who, 0.5))", "for i = 1, 200000 do nudge(who, 0.5) end", 1
    ),
    "A crowd: 1,000 scripts, two calls each a tick": Work(
        "while (true) do (n := mix(n, 1), nudge(who, 0.5), wait)",
        "local n = 0 while true do n = mix(n, 1) nudge(who, 0.5) coroutine.yield() end",
        *(1, 1000, 100),
    ),
    "Arithmetic": Work(
        "for (i, 1, 2000000) do (n := (n * 31 + i), mod, 65521), return(n)",
        "local n = 0 for i = 1, 2000000 do n = (n * 31 + i) % 65521 end return n",
        None,
    ),
    "Arrays": Work(
        """a := create array(1000)
        for (j, 1, 100) do (for (i, 0, 999) do (write array(a, i, read array(a, i) + j)))
        return(read array(a, 7))""",
        _LUA_ARRAY,
        10,
    ),
    "Lists": Work(
        """a := list of(1000, 0)
        for (j, 1, 100) do (for (i, 0, 999) do (a[i] := a[i] + j)), return(a[7])""",
        _LUA_ARRAY,
        10,
    ),
}
_LUA_TICKS = """function(work, who, copies, ticks)
  local all, result = {}, nil
  for i = 1, copies do all[i] = coroutine.wrap(work) end
  for _ = 1, ticks do for i = 1, copies do result = all[i](who) end end
  return result or 0
end"""


def _processor_time(job: Callable[[], object], results: set[object]) -> Callable[[], float]:
    def trial() -> float:
        began = time.process_time()
        results.add(job())
        return time.process_time() - began

    return trial


def _compare(name: str, source: str, function: str, work: Work) -> None:
    from lupa.lua54 import LuaRuntime

    machine, lua = hspeak.Machine(), LuaRuntime()
    machine.command(mix)
    machine.command(nudge)
    machine.load_string(source)
    lua.globals().mix, lua.globals().nudge = mix, nudge
    run, theirs = lua.eval(_LUA_TICKS), lua.execute(function)

    def in_hspeak() -> Any:
        who = Actor()
        started = [machine.start("work", who) for _ in range(work.copies)]
        for _ in range(work.ticks):
            machine.tick()
        for each in started:
            each.kill()
        return started[0].result or 0, who.x

    def in_lua() -> Any:
        return run(theirs, who := Actor(), work.copies, work.ticks), who.x

    results = set[object]()
    ours, lupa = best(*(_processor_time(job, results) for job in (in_hspeak, in_lua)), rounds=7)
    expect(len(results) == 1 and not machine.problems, f"{name} gave {results} {machine.problems}")
    row(name, milliseconds(ours), f"lupa, {milliseconds(lupa)}", ours / lupa, work.target)


def hosts() -> None:
    for name, work in WORK.items():
        source = f"script, work, who, begin\nvariable(i, j, n, a)\n{work.script}\nend"
        _compare(name, source, f"return function(who) {work.lua} end", work)
    for name, stem in ("A path-finder", "paths"), ("A cave generator", "caves"):
        source, function = ((WORKLOADS / f"{stem}.{it}").read_text() for it in ("hss", "lua"))
        _compare(name, source, function, Work("", "", None))
    _calls()


def _calls() -> None:
    machine, setup = hspeak.Machine(), set_up(WORKLOADS / "calls.hss")
    machine.load_string(
        "script, " + (WORKLOADS / "calls.hss").read_text().rpartition("script, ")[2]
    )

    def in_a_machine() -> Any:
        script = machine.start("fib", 30)
        machine.tick()
        return script.result

    def in_a_run() -> int:
        game, lines = start(setup)
        game.play()
        return int(lines[0].removeprefix("n = "))

    results = set[object]()
    ours, run = best(*(_processor_time(job, results) for job in (in_a_machine, in_a_run)), rounds=3)
    expect(results == {832040}, results)
    row(
        "Script calls in a `Machine`",
        milliseconds(ours),
        f"`run`, {milliseconds(run)}",
        ours / run,
        1.1,
    )
