"""Values count towards the memory limit and the budget, and cost nothing where there are none."""

import subprocess
import sys
import tracemalloc

import pytest

from hspeak import Limits
from tests.values.support import Host, in_main, said

FULL = "1: this script was stopped: it ran out of room: text, lists and extra data cannot take over"
SMALL = Limits(memory=1 << 20)


@pytest.mark.parametrize(
    "body",
    [
        't := "x", while (true) do (t += t)',
        't := "雪", while (true) do (t := t + t)',
        'while (true) do (t += "a little more, and a little more, and more")',
        'a := [""], while (true) do (a[0] += a[0] + "x")',
        "a := [1], while (true) do (a := list of(2 * length(a), 0))",
        "a := [1], for each(x, a) do (append(a, x))",
        "while (true) do (insert(a, length(a), enemy))",
        'while (true) do (append(a, "" + i))',
        "a := list of(2147483647, 0)",
        "a := list of(1000, list of(1000, 0))",
        "b := list of(1000, 0), while (true) do (append(a, copy of(b)))",
    ],
)
def test_a_script_that_fills_the_memory_is_stopped(body):
    assert said(body, limits=SMALL) == [f"{FULL} 1 MiB in all"]


@pytest.mark.parametrize(
    "keep",
    [
        "append(kept, big)",
        "new script(keeper(big))",
        "together(keeper(big), do(grow(n + 1), wait(99)))",
        "finally(append(kept, big)), grow(n + 1)",
    ],
)
def test_values_count_wherever_they_are_kept(keep):
    rest = f"""global variable(1, kept)
        script, keeper, it (wait(99))
        script, grow, n (variable(big), big := list of(5000, 0), {keep})"""
    lines = said("for (i, 1, 9) do (grow(0))", rest, limits=SMALL)
    assert "ran out of room" in lines[0]


def test_what_nothing_holds_takes_no_room():
    host = Host(limits=SMALL)

    @host.command
    def numbers() -> list[int]:
        return [*range(1000, 2000)]

    host.load_string(in_main('for (i, 1, 300) do (a := numbers, t := "" + i), return(a[0])'))
    tracemalloc.start()
    try:
        assert (host.finish("main"), host.lines) == (1000, [])
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "work",
    [
        *("sort(a)", "shuffle(a)", "x := find(a, 1)", "x := a == b", "b := copy of(a)"),
        *("insert(a, 0, 1), remove at(a, 0)", "trace value(a)", 'x := find(t, "b")'),
        'e := t, t += "a"',
    ],
)
def test_work_on_a_long_value_is_paid_for(work):
    before = 'a := list of(20000, 0), b := copy of(a), t := "a", for (i, 1, 19) do (t += t), wait'
    host = Host(in_main(f"{before}\nfor (i, 1, 20000) do ({work})"), limits=Limits(budget=100_000))
    host.finish("main")
    assert host.problems[0].code == "runaway"
    assert host.problems[0].line == 2


@pytest.mark.parametrize("text", ["t", "g", "a[0]", "e.name"])
def test_adding_to_text_takes_no_longer_as_it_grows(text):
    before = 't := "", g := "", a := [""], e := enemy'
    body = f'{before}, for (i, 1, 20000) do ({text} += "0123456789"), trace value(length({text}))'
    lines = said(body, "global variable(1, g)", limits=Limits(budget=1_000_000))
    assert lines == [f"length({text}) = 200000"]


def test_a_program_with_only_numbers_imports_nothing_that_works_with_values():
    program = """import hspeak, sys
machine = hspeak.Machine()
machine.load_string('script, main (trace("a"), $1 = "b")')
machine.start("main"), machine.tick()
print(*sys.modules)"""
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout
    assert "hspeak.api.machine" in modules
    for name in ("kinds.inference", "python.primitives", "core.fitting"):
        assert name not in modules
