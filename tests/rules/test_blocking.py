"""Section 5: blocking scripts."""

import pytest

from hspeak import Machine
from tests.rules.support import VILLAGE, both_modes, by_tick, happened, messages, play, story

SLOW = 'plotscript, slow (blocking script, wait(3), "slow")'


def test_5_1_only_the_top_gets_turns_and_a_child_starts_free():
    body = 'blocking script, new script(wait(2), "free"), soon(@slow), wait(2), "main"'
    assert story(body, rest=SLOW) == "2: free | 4: slow | 5: main"


def test_5_1_an_uncovered_script_that_the_walk_has_passed_waits_for_the_next_tick():
    body = 'new script(blocking script, wait, "child"), blocking script, wait(2), "main"'
    assert story(body) == "2: main | 3: child"


@both_modes
def test_5_2_scripts_triggered_together_finish_in_legacy_order(legacy):
    rest = "plotscript, ring, timer (blocking script, say(timer), wait, say(timer))"
    body = "soon(@ring, 1), soon(@ring, 2)"
    assert story(body, rest=rest, legacy=legacy) == "1: 2 | 2: 2 1 | 3: 1"


def test_5_3_anywhere_else_it_puts_the_whole_script_on_top():
    body = 'soon(@slow), wait(2), block, "main"'
    rest = f"{SLOW}\nscript, block (wait(0), blocking script, wait(2))"
    assert story(body, rest=rest) == "4: main | 6: slow"


@pytest.mark.parametrize(
    ("called", "expected"),
    [
        ("blocking script", "4: main | 9: loop"),
        ("blocking script, wait(2)", "6: main | 11: loop"),
        ("blocking script, wait(2), exit returning(1)", "6: main | 11: loop"),
        ("inner, wait(2)", "5: main | 12: loop"),
        ("blocking script, inner, wait(2)", "7: main | 12: loop"),
        ("subscript, part (blocking script, wait), part, wait(2)", "5: main | 12: loop"),
    ],
)
@pytest.mark.parametrize("call", ["called", "run script by id(@called)"])
def test_5_4_blocking_ends_with_the_outermost_call_that_began_it(call, called, expected):
    body = f'blocking script, new script(wait, {call}, wait(8), "loop"), wait(4), "main"'
    rest = f"script, called ({called})\nscript, inner (blocking script, wait)"
    assert story(body, rest=rest) == expected


def test_5_4_a_free_loop_that_calls_a_blocking_script_does_not_hold_the_scene_for_ever():
    body = 'blocking script, new script(while (true) do (wait(3), chime)), wait(8), "end"'
    assert story(body, rest="plotscript, chime (blocking script)", ticks=20) == "8: end"


def test_5_4_a_script_that_is_free_again_has_its_own_128_frames():
    rest = """script, sink, n (if (n) then (sink(n -- 1)) else (new script(chime, dive)))
        script, chime (blocking script)
        script, dive (g += 1, dive)"""
    assert play("blocking script, sink(99), say(g)", rest=rest, faults=True).traces == ["127"]


def test_5_4_resuming_does_not_release_a_held_script():
    body = """
        h := new script(blocking script, wait(2), "held"), soon(@slow)
        wait, pause script(h), resume script(h)
    """
    assert story(body, rest=SLOW) == "4: slow | 5: held"


def test_5_4_a_paused_script_stays_paused_when_uncovered_and_holds_those_below():
    body = """
        new script(blocking script, wait, "bottom")
        h := new script(blocking script, wait, "middle"), pause script(h), soon(@slow)
        wait(6), resume script(h)
    """
    assert story(body, rest=SLOW) == "4: slow | 7: middle | 8: bottom"


@both_modes
def test_5_5_blocking_scripts_share_one_set_of_wants(legacy):
    body = "soon(@box, 1), soon(@box, 2)"
    rest = "plotscript, box, timer (blocking script, show text box(timer))"
    run = play(body, "bits.34 = false" + VILLAGE, rest=rest, legacy=legacy)
    assert happened(run, "box", "box") == "1: 1"


def test_5_5_they_keep_implicit_waits_but_not_bug_430():
    toml = "bits = { 110 = true, 33 = true }" + VILLAGE
    rest = 'plotscript, door, timer (blocking script, if (timer) then (exit), use door(0), "on")'
    assert story("soon(@door, 0), soon(@door, 1)", toml, rest=rest) == "2: on"


@both_modes
def test_5_5_they_share_128_frames(legacy):
    rest = """script, sink, n (if (n) then (sink(n -- 1)) else (soon(@dive), wait(2)))
        plotscript, dive (blocking script, g += 1, dive)"""
    run = play("blocking script, sink(99), say(g)", rest=rest, legacy=legacy, faults=True)
    assert run.traces == ["27"]
    assert "`sink` is 100 of them" in messages(run)[0]


@pytest.mark.parametrize(
    ("caller", "triggered", "result"),
    [
        ("blocking script", "blocking script", 0),
        ("noop", "blocking script", 1),
        ("blocking script", "noop", 1),
    ],
)
def test_5_5_a_result_is_lost_only_between_two_blocking_scripts(caller, triggered, result):
    rest, toml = f"plotscript, joins ({triggered})", 'triggers.add-hero = "joins"'
    assert story(f"{caller}, say(add hero(1))", toml, rest=rest) == f"0: {result}"


KEYS = {"toml": 'triggers.on-keypress = "key"', "keys": "1 hold a for 3"}


@both_modes
@pytest.mark.parametrize(
    ("wait", "expected"),
    [("wait(5)", "1: key"), ("nap", "1: key | 2: key | 3: key")],
    ids=["itself", "a call"],
)
def test_5_6_a_blocking_script_is_dropped_only_if_it_is_the_innermost_call(wait, expected, legacy):
    rest = f'plotscript, key (blocking script, "key", {wait})\nscript, nap (wait(5))'
    assert story("", **KEYS, rest=rest, legacy=legacy) == expected


def test_5_6_a_trigger_that_has_just_joined_counts():
    toml = 'triggers = { autorun = "twice", each-step = "twice" }'
    assert story("", toml, rest='plotscript, twice (blocking script, "once")') == "0: once"


@pytest.mark.parametrize(
    ("bit", "expected"), [("false", "1: key"), ("true", "1: key | 2: key | 3: key")]
)
def test_5_6_a_held_key_does_not_pile_up_free_scripts_unless_bit_10_is_set(bit, expected):
    rest = 'plotscript, key ("key", nap)\nscript, nap (wait(5))'
    assert story("", f"bits.10 = {bit}\n{KEYS['toml']}", keys=KEYS["keys"], rest=rest) == expected


def test_5_6_two_npcs_or_two_maps_can_share_a_free_script():
    toml = """triggers.autorun = "map"
        maps.0.npcs.0 = { at = [[3, 3], [4, 4]], script = "npc" }
        maps.1 = {}"""
    rest = (
        "plotscript, npc, n, who (say(who), wait(9))\nplotscript, map (say(current map), wait(9))"
    )
    body = "use npc(-1), use npc(-2), use npc(-1), teleport to map(1), teleport to map(0)"
    assert story(body, toml, rest=rest) == "0: 0 | 1: -1 | 2: -2 | 4: 1"


@pytest.mark.parametrize(
    ("waiter", "expected"),
    [
        ("blocking script, wait for key", "2: main"),
        ("blocking script, wait for scancode(key:a)", "2: key main"),
        ("wait for key", "2: key main"),
    ],
)
def test_5_7_only_a_blocking_wait_for_key_holds_back_on_keypress(waiter, expected):
    run = play(f'{waiter}, "main"', KEYS["toml"], rest='plotscript, key ("key")', keys="2 press a")
    assert by_tick(run.timed) == expected


def test_5_4_a_save_knows_with_which_call_blocking_ends():
    lines = []
    machine = Machine(on_trace=lines.append)
    machine.load_string("""
        script, scene (blocking script, new script(chime, wait(99)), trace("scene"))
        script, chime (blocking script, wait(2))""")
    machine.start("scene")
    machine.tick()
    assert machine.restore(machine.save()) == []
    machine.play(4)
    assert lines == ["scene"]
