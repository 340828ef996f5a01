"""Section 3: starting scripts."""

import gc

import pytest

from scheduler.limits import Limits
from tests.rules.support import by_tick, messages, play, story


def test_3_1_the_parent_gets_the_handle_only_when_it_goes_on():
    body = "h := new script(say(h), g := current script, wait, say(h == g)), say(h == g)"
    assert story(body) == "0: 0 1 | 1: 1"


def test_3_1_a_block_holds_any_statements_and_can_stand_in_an_expression():
    block = "new script(for (g, 1, 2) do (switch (g) do (case (2) new script(say(g)))), wait)"
    assert story(f"say(10 + script is running({block}))") == "0: 2 11"


def test_3_2_a_block_shares_the_variables_of_its_own_call_even_after_that_ends():
    rest = """script, count, n, begin
        new script(wait, n += 1, variable(late), late := 5)
        new script(wait(2), show)
        n := n * 10
        subscript, show (say(n + late))
    end"""
    assert story("count(1), count(2)", rest=rest) == "2: 16 26"


@pytest.mark.parametrize(
    ("block", "kept"),
    [("nap(secret)", False), ("nap(secret += 0)", False), ("wait, nap(secret)", True)],
)
def test_3_3_a_block_of_one_call_does_not_keep_its_parents_variables_alive(block, kept):
    body = f"""
        variable(secret), secret := 987654, new script(secret += 1), new script({block})
    """
    run = play(body, rest="script, nap, n (n := 0, wait(99))", ticks=3)
    [child] = run.game.scheduler
    saved = gc.get_referents(child.frame, *child.callers)
    assert any(isinstance(each, list) and 987655 in each for each in saved) == kept


@pytest.mark.parametrize("leave", ["exit script", "exit returning(9)", "break", "break(3)"])
def test_3_4_leaving_a_block_ends_only_the_child(leave):
    rest = f"""script, parent, begin
        return(1)
        for (g, 1, 2) do (new script(return(8), {leave}, "never"), say(g))
    end"""
    assert story("say(parent)", rest=rest) == "0: 1 2 1"


def test_3_5_a_paused_script_is_unstarted_but_has_its_place():
    body = """
        h := new paused script(say(g), "first")
        new script(wait(2), "second")
        g := 7, wait, resume script(h)
    """
    assert story(body) == "2: 7 first second"


def test_3_5_the_parent_evaluates_the_arguments_of_a_single_call():
    body = "h := new paused script(say(g += 1)), say(g), g := 7, resume script(h)"
    assert story(body) == "0: 1 | 1: 1"


def test_3_6_new_script_by_id_runs_a_script_by_id():
    body = "g := @late, h := new script by id(g, 4), say(script id(h) == @late)"
    assert story(body, rest="script, late, a, b = 9 (wait, say(a + b))") == "0: 1 | 1: 4"


def test_3_7_handles_are_positive_and_loading_never_reuses_one():
    body = "save in slot(1), say(current script), say(new script(g := 1)), load from slot(1)"
    rest = "plotscript, loaded (say(current script))"
    assert story(body, 'triggers.load-game = "loaded"', rest=rest) == "0: 1 2 | 1: 3"


@pytest.mark.parametrize("handle", ["0", "-1", "99", "new script(g := 1)"])
def test_3_7_commands_silently_ignore_a_number_that_names_no_live_script(handle):
    names = ["pause script", "resume script", "kill script", "parent script"]
    names += ["script is running", "script is paused", "script id", "next script"]
    calls = [f"{name}(h)" for name in names] + [
        "move script before(h, 1)",
        "move script after(1, h)",
    ]
    assert story(f"h := {handle}, wait for script(h), say({', or, '.join(calls)})") == "0: 0"


def test_3_7_an_ended_scripts_descendants_can_still_be_killed():
    body = 'h := new script(new script(wait, "one", wait, "two")), kill script(h), wait\n'
    assert story(body + "kill script(h, true)") == "1: one"


DIVE = "script, dive, n (g := n, wait(n == 100), return(dive(n + 1) + 1))"


def test_3_8_each_script_may_be_128_calls_deep():
    run = play("new script(dive(2)), h := dive(2), say(g), say(h)", rest=DIVE, faults=True)
    assert by_tick(run.timed) == "1: 128 127"
    assert "at most 128 scripts" in messages(run)[0]


def test_3_8_scripts_may_start_one_another_128_deep():
    rest = "script, nest, n (g := n, if (not(new script(nest(n + 1)))) then (say(n)))"
    run = play("nest(1)", rest=rest, faults=True)
    assert run.traces == ["128"]
    assert messages(run) == [
        "this script was not started: 128 scripts have started one another without waiting"
    ]


def test_3_8_a_start_past_the_limit_on_live_scripts_gives_0():
    run = play("for (g, 1, 3) do (say(new script(wait)))", limits=Limits(threads=3), faults=True)
    assert run.traces == ["2", "3", "0"]
    assert messages(run) == ["this script was not started: 3 scripts are already running"]
