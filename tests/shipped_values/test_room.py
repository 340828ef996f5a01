"""What fits in a lowered game's globals, and what a run says of that."""

from bisect import bisect

import pytest

from hspeak.language.compiler.program import compile_program
from tests.compiler.support import LIBRARY
from tests.lowering.support import Both, main
from tests.support import project_of, run_body, run_compiled

#: Room for 1,000 words, so that filling it is quick.
SMALL = "define constant(49000, first value global)\n"
FULL = "there is no more room for text, lists and records: they must fit in 1000 globals"


def lowered_run(body, rest="", toml=None, legacy=True):
    both = Both(main(body, SMALL + rest), toml, legacy=legacy)
    return run_compiled(both.data, both.lowered, faults=True)


def test_short_lived_values_are_freed_within_a_turn():
    body = 'variable(i, t, a), for (i, 1, 3000) do (t := "number " + i, a := [t, t]), trace(a[1])'
    run = lowered_run(body)
    assert (run.traces, run.faults) == (["number 3000"], [])


def test_so_are_those_of_killed_scripts():
    body = 'variable(i), for (i, 1, 200) do (kill script(new script(hoard(i)))), trace("done")'
    hoard = "script, hoard, n (variable(a), a := list of(100, n), new script(n := a[0]), wait)"
    run = lowered_run(body, hoard, legacy=False)
    assert (run.traces, run.faults) == (["done"], [])


def test_so_are_those_of_scripts_that_a_load_cuts_off():
    body = "save in slot(1), loaded"
    rest = """
    global variable(1, loads)
    plotscript, loaded, begin
      variable(a)
      a := list of(600, loads += 1), save in slot(1), trace value(a[-1])
      if (loads < 3) then (load from slot(1))
    end"""
    toml = '[triggers]\nnew-game = "main"\nload-game = "loaded"'
    run = lowered_run(body, rest, toml)
    assert (run.traces, run.faults) == ([f"a[-1] = {n}" for n in (1, 2, 3)], [])


def test_lists_that_grow_in_turn_can_fill_it_and_then_get_a_clear_error():
    body = """
    variable(a, b)
    while (append(a, 1) && append(b, 2)) do ()
    trace value(length(a) + length(b) > 900, find(a, 2), find(b, 1))
    a := b, trace value(append(b, 2) > 0, [3])
    """
    run = lowered_run(body)
    assert [(each.message, each.count) for each in run.faults] == [(FULL, 1)]
    assert [each.rpartition("> ")[2] for each in run.traces] == [
        "900 = 1, find(a, 2) = -1, find(b, 1) = -1",
        "0 = 1, [3] = [3]",
    ]


def test_what_does_not_fit_is_blank_and_harms_nothing():
    body = """
    variable(kept, a, t, i)
    kept := ["safe"], a := list of(2147483647, [1]), append(a, [2])
    t := "ab", for (i, 1, 11) do (t += t)
    trace value(kept, a, length(t) < 4096)
    """
    run = lowered_run(body)
    assert {each.message for each in run.faults} == {FULL}
    assert run.traces == ['kept = ["safe"], a = [], length(t) < 4096 = 1']


def test_a_150_by_150_grid_fits():
    body = (
        "variable(g), g := list of(150, list of(150, 1)), g[149][149] += 1, trace value(g[-1][-1])"
    )
    assert Both(main(body), legacy=True).agreed() == [(0, "g[-1][-1] = 2")]


@pytest.mark.parametrize(
    "body",
    [
        "a := list of(200, list of(200, 0))",
        "a := list of(40000, 0)",
        "for (i, 1, 40000) do (append(a, i))",
        'for (i, 1, 18) do (a += a + "a")',
        'for (i, 1, 7000) do (append(a, "n" + i))',
    ],
)
def test_a_run_reports_a_peak_that_would_not_fit(body):
    (fault,) = run_body(f"variable(a, i)\n{body}", faults=True).faults
    assert (fault.code, fault.calls[0].line) == ("too-big-for-engine", 3)
    assert fault.message.endswith("globals here, and have 33,616")


def test_garbage_and_shared_variables_do_not_count_towards_it():
    body = "variable(a, i), for (i, 1, 2000) do (a := [i, i], share(i)), a := list of(30000, 0)"
    assert not run_body(body, rest="script, share, n (new script(wait, n += 1))").faults


def test_the_most_that_a_run_passes_fits():
    """The run makes many small values first, and so leaves the table at its longest."""
    body = """
    variable(small, last, big, i)
    for (i, 1, 300) do (append(small, [i]))
    for (i, 1, 2000) do (last := "n" + i)
    small := []
    for (i, 1, {}) do (append(big, i))
    trace value(length(big))
    """
    rest = "define constant(47000, first value global)"

    def is_reported(count):
        project = project_of(main(body.format(count), rest))
        program = compile_program(project.sources, LIBRARY)
        return bool(run_compiled(project.data, program, faults=True).faults)

    most = bisect(range(3000), False, 1000, key=is_reported) - 1
    assert 1000 < most < 2000
    both = Both(main(body.format(most), rest), legacy=True)
    assert both.agreed() == [(0, f"length(big) = {most}")]
