"""`finally` runs once, however its script ends."""

import pytest

from tests.rules.support import VILLAGE, both_modes, messages, play, stories, story


@both_modes
def test_10_1_blocks_run_in_place_last_written_first_and_only_if_passed(legacy):
    rest = """script, job (
        for (g, 1, 3) do (finally("once"))
        finally("second"), wait
        exit returning(7)
        finally("never")
    )"""
    assert story("say(job)", rest=rest, legacy=legacy) == "1: second once 7"


KILLS = [
    ('h := new script(finally("a"), wait(9)), kill script(h), "killer"', "0: a killer"),
    ('new script(finally("a"), wait, exit thread, "no")', "1: a"),
    ('first of(do(finally("loser"), wait(9)), wait), "caller"', "1: loser caller"),
    ('h := new script(finally("outer"), inner), kill script(h)', "0: inner outer"),
    (
        'h := new script(finally("parent"), new script(finally(say(script is running(h))),'
        " wait(9)), wait(9)), kill script(h, true)",
        "0: 0 parent",
    ),
    (
        'h := new script(finally("b"), finally("a", exit thread), wait(9)), kill script(h)',
        "0: a b",
    ),
]
RESET = 'finally("no"), wait, reset game'


@stories(KILLS)
def test_10_3_blocks_run_after_a_kill(body, expected):
    rest = 'script, inner (finally("inner"), wait(9))'
    assert story(body, rest=rest, ticks=4) == expected


def test_10_5_a_reset_runs_none():
    assert story(f'"begun", {RESET}', ticks=2) == "0: begun"


def test_10_2_a_wait_that_the_compiler_cannot_see_is_reported_and_skipped():
    run = play('finally(run script by id(@nap), "on")', rest="script, nap (wait(5))", faults=True)
    assert run.timed == [(0, "on")]
    assert messages(run) == [
        "this wait was skipped, since a `finally` cannot wait: put it in a `new script`"
    ]


WALKER = 'new script(this map only, finally("tidy"), new script(while (true) do ("tick", wait)))'
ROAMER = 'new script(this map only, finally("tidy"), while (true) do ("tick", wait))'
AUTORUN = VILLAGE.replace("[maps.1]", '[maps.1]\nautorun = "arrive"')


@pytest.mark.parametrize("leave", ["teleport to map(1)", "use door(0)"])
def test_13_1_a_map_s_scripts_are_tidied_up_before_the_next_autorun(leave):
    rest = 'plotscript, arrive ("autorun")'
    assert story(f"{ROAMER}, {leave}", AUTORUN, rest=rest) == "0: tick | 1: tidy autorun"
    assert story(f"{WALKER}, {leave}", AUTORUN, rest=rest) == "0: tick tidy | 1: autorun"


def test_a_blocking_teleport_ends_them_at_once():
    body = f'blocking script, {ROAMER}, teleport to map(1), "there"'
    assert story(body, VILLAGE) == "0: tick tidy | 1: there"


def test_coming_to_the_same_map_ends_them_only_if_its_autorun_starts_again():
    body = f"teleport to map(1), {ROAMER}, teleport to map(1)"
    assert story(body, VILLAGE, ticks=3) == "1: tick | 2: tick"
    assert story(body, AUTORUN, rest="plotscript, arrive ()", ticks=3) == "1: tick | 2: tidy"
