"""Section 8: faults."""

import pytest

from compat.rules import map_changes
from scheduler.limits import Limits
from tests.rules.support import by_tick, play

SMALL = {"limits": Limits(budget=10_000), "faults": True}


def test_8_an_error_has_its_place_and_calls_and_the_script_goes_on():
    run = play("wait\nsay(half(0))", rest="script, half, n (wait\nreturn(8 / n))", faults=True)
    [fault] = run.faults
    assert [(call.script, call.line) for call in fault.calls] == [("half", 6), ("main", 3)]
    assert (fault.tick, fault.calls[0].file[-8:], run.traces) == (2, "main.hss", ["0"])


def test_8_repeats_from_one_place_are_counted():
    run = play("for (g, 1, 5) do (read global(0 -- g))\nread global(-1)", faults=True)
    assert [(fault.calls[0].line, fault.count) for fault in run.faults] == [(2, 5), (3, 1)]


def test_8_a_script_whose_command_raises_is_killed_as_if_it_had_ended(monkeypatch):
    monkeypatch.setattr(map_changes, "door_at", lambda *_: {}["broken"])
    body = 'h := new script(wait\ndoor at spot(1, 1), "child"), wait for script(h), "main"'
    run = play(body, faults=True)
    [fault] = run.faults
    assert (fault.code, fault.calls[0].line, type(fault.cause)) == ("command-raised", 3, KeyError)
    assert by_tick(run.timed) == "1: main"


@pytest.mark.parametrize(
    "runaway",
    [
        "while (true) do ()",
        "do (continue)",
        "for (g, 0, 1, 0) do ()",
        "while (true) do (wait(0))",
        "fork(40)",
    ],
)
def test_8_a_runaway_is_killed_and_the_others_go_on(runaway):
    rest = "script, fork, n (if (n) then (fork(n -- 1), fork(n -- 1)))"
    run = play(f'wait for script(new script(wait, {runaway})), "main"', rest=rest, **SMALL)
    assert ([fault.code for fault in run.faults], by_tick(run.timed)) == (["runaway"], "1: main")


def test_8_each_turn_has_a_budget_of_its_own():
    work = "for (g, 1, 8000) do ()"
    run = play(f'new script(wait, {work}), {work}, wait, {work}, "done"', **SMALL)
    assert (run.faults, run.traces) == ([], ["done"])


def test_8_a_childs_first_run_is_charged_to_its_starter_and_an_overrun_kills_the_nest():
    body = """
        new script(wait, "bystander")
        for (g, 1, 8000) do ()
        new script(for (g, 1, 8000) do (), "child"), "main"
    """
    assert play(body, **SMALL).traces == ["bystander"]
