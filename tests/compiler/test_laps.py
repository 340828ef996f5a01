"""A loop that waits once a tick is compiled a second time, and must do just the same."""

import pytest

import hspeak
from tests.support import run_body

HIGHEST, LOWEST = 2**31 - 1, -(2**31)


def told(body, rest="", ticks=8):
    run = run_body(f"variable(i, n, last)\n{body}", rest=rest, ticks=ticks)
    return [(tick, int(text.split(" = ")[1])) for tick, text in run.timed]


@pytest.mark.parametrize(
    ("first", "last", "step", "values"),
    [
        (1, 3, 1, [1, 2, 3, 4]),
        (3, -1, -2, [3, 1, -1, -3]),
        (HIGHEST - 2, HIGHEST, 1, [HIGHEST - 2, HIGHEST - 1, HIGHEST, LOWEST, LOWEST + 1]),
        (LOWEST + 3, LOWEST, -2, [LOWEST + 3, LOWEST + 1, HIGHEST, HIGHEST - 2, HIGHEST - 4]),
    ],
)
@pytest.mark.parametrize("end", ["last", "{last}"])
def test_a_counter_stops_or_wraps(first, last, step, values, end):
    loop = f"for (i, {first}, {end.format(last=last)}, {step}) do (trace value(i), wait)"
    assert told(f"last := {last}, {loop}, trace value(i)", ticks=5) == list(enumerate(values))


@pytest.mark.parametrize(
    ("inside", "ending"),
    [
        ("n += i, wait", (5, 15)),
        ("wait, if (i == 3) then (break), n += i", (3, 3)),
        ("if (i == 3) then (continue), wait, n += i", (4, 12)),
        ("wait, if (i == 3) then (continue), n += i", (5, 12)),
        ("wait, if (i == 3) then (n := 7), i += 1", (3, 7)),
        ("wait, switch (i * 2) do (case (4) continue(2), wait, case (6) n += 10), n += 1", (5, 14)),
    ],
)
def test_variables_outlast_each_way_round_and_out(inside, ending):
    assert told(f"for (i, 1, 5) do ({inside}), trace value(n)") == [ending]


def test_a_called_script_returns_from_inside_one():
    rest = "script, climb, n (while (true) do (wait, n += 1, if (n == 4) then (exit returning(n))))"
    assert told("i := 10, n := i + climb(0), wait, trace value(n)", rest) == [(5, 14)]


def test_an_error_has_its_own_line():
    body = "variable(i)\nfor (i, 3, 0, -1) do (\nwait\ntrace value(6 / i)\n)"
    [fault] = run_body(body, faults=True).faults
    assert fault.calls[0].text == "trace value(6 / i)"


def test_a_save_holds_its_variables_as_they_are_now():
    def loaded():
        machine = hspeak.Machine()
        machine.load_string("""global variable(1, total)
            script, sum (variable(i, n), for (i, 1, 6) do (n += i, wait), total := n)""")
        return machine

    before, after = loaded(), loaded()
    before.start("sum")
    for _ in range(4):
        before.tick()
    after.restore(before.save())
    for _ in range(3):
        assert after.globals["total"] == 0
        after.tick()
    assert after.globals["total"] == 21


@pytest.mark.parametrize(("passes", "faults"), [(9000, []), (11000, ["runaway"])])
@pytest.mark.parametrize("skip", ["if (i) then (continue), wait", "if (i == 0) then (wait)"])
def test_each_pass_that_does_not_wait_draws_on_the_budget_once(skip, passes, faults):
    body = f"variable(i), for (i, 1, {passes}) do (if (i, mod, 2) then (continue), {skip})"
    run = run_body(body, limits=hspeak.Limits(budget=10_000), faults=True)
    assert [fault.code for fault in run.faults] == faults
