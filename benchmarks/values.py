"""Lists, records, text and fractions, beside a Python loop that does the same."""

import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import hspeak
from benchmarks.measuring import best, expect, milliseconds, row

_LENGTH, _ROUNDS = 1000, 300
_SCRIPT = """define record(foe, hp)
script, main, begin
  variable(a, e, f, i, n, r, t)
  a := list of({length}, 1), e := foe, t := "", f := 0.0
  for (r, 1, {rounds}) do ({loop})
  return({result})
end"""
_EACH_INDEX = f"for (i, 0, {_LENGTH - 1}) do ({{}})"


@dataclass(slots=True)
class _Foe:
    hp: int = 0


def _items(a: list[int]) -> object:
    for _ in range(_ROUNDS):
        for i in range(_LENGTH):
            a[i] = a[i] + 1
    return a[-1]


def _each_item(a: list[int]) -> object:
    n = 0
    for _ in range(_ROUNDS):
        for i in a:
            n += i
    return n


def _appending(a: list[int]) -> object:
    for _ in range(_ROUNDS):
        a = []
        for i in range(_LENGTH):
            a.append(i)
    return len(a)


def _fields(_: list[int]) -> object:
    e = _Foe()
    for _round in range(_ROUNDS):
        for _i in range(_LENGTH):
            e.hp += 1
    return e.hp


def _records(_: list[int]) -> object:
    for _round in range(_ROUNDS):
        for i in range(_LENGTH):
            e = _Foe(i)
    return e.hp


def _joining(_: list[int]) -> object:
    for _round in range(_ROUNDS):
        for i in range(_LENGTH):
            t = "HP " + str(i)
    return t


def _fractions(_: list[int]) -> object:
    f = 0.0
    for _round in range(_ROUNDS):
        for i in range(_LENGTH):
            f += i * 0.5
    return f


#: A script's loop and result, the same in Python, and the target if there is one.
_WORK: dict[str, tuple[str, str, Callable[[list[int]], object], float | None]] = {
    "Reading and writing an item": (_EACH_INDEX.format("a[i] := a[i] + 1"), "a[-1]", _items, 2.5),
    "A pass of `for each`": ("for each(i, a) do (n += i)", "n", _each_item, None),
    "Appending": ("a := [], " + _EACH_INDEX.format("append(a, i)"), "length(a)", _appending, None),
    "Adding to a field": (_EACH_INDEX.format("e.hp += 1"), "e.hp", _fields, None),
    "Making a record": (_EACH_INDEX.format("e := foe(i)"), "e.hp", _records, None),
    "Joining text and a number": (_EACH_INDEX.format('t := "HP " + i'), "t", _joining, None),
    "A sum of fractions": (_EACH_INDEX.format("f += i * 0.5"), "f", _fractions, None),
}
_DOUBLING = {
    "text": 't := "x", while (true) do (t += t)',
    "a list": "a := [1], while (true) do (for each(i, copy of(a)) do (append(a, i)))",
}


def _machine(loop: str, result: str = "0", rounds: int = _ROUNDS) -> hspeak.Machine:
    machine = hspeak.Machine(on_problem=lambda _: None)
    machine.command(_thousand, "thousand")
    machine.load_string(_SCRIPT.format(length=_LENGTH, rounds=rounds, loop=loop, result=result))
    return machine


def _thousand() -> list[int]:
    return list(range(1000))


def _play(machine: hspeak.Machine) -> object:
    script = machine.start("main")
    while script.alive:
        machine.tick()
    return script.result


def _processor_time(job: Callable[[], object], result: object) -> float:
    start = time.process_time()
    given = job()
    elapsed = time.process_time() - start
    expect(given == result, f"{given} in place of {result}")
    return elapsed


def _peak(rounds: int) -> float:
    machine = _machine("a := thousand, wait", "length(a)", rounds)
    tracemalloc.start()
    expect(_play(machine) == 1000, machine.problems)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1000


def values() -> None:
    for name, (loop, result, python, most) in _WORK.items():
        expected = python([1] * _LENGTH)
        jobs = partial(_play, _machine(loop, result)), lambda it=python: it([1] * _LENGTH)
        times = best(*(partial(_processor_time, job, expected) for job in jobs), rounds=9)
        ours, bare = (each * 1e9 / (_ROUNDS * _LENGTH) for each in times)
        row(name, f"{ours:.0f} ns", f"Python, {bare:.0f} ns", ours / bare, most)
    _peak(1)
    more, fewer = _peak(3000), _peak(300)
    row(
        "Ten times the lists from a command",
        f"{more:.0f} kB",
        f"{fewer:.0f} kB",
        more / fewer,
        1.25,
    )
    for name, loop in _DOUBLING.items():
        machine = _machine(loop)
        elapsed = _processor_time(partial(_play, machine), None)
        expect([it.code for it in machine.problems] == ["runaway"], machine.problems)
        row(f"Stopping a loop that doubles {name}: seconds", milliseconds(elapsed), "", elapsed, 2)
