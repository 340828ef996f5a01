"""Suspensions belong to who made them."""

from hspeak.reports.account import suspension_lines
from tests.rules.support import play, stories, story

LONG = "new script(suspend player, wait(4), resume player)"
WATCH = "for (g, 0, 5) do (say(player is suspended), wait)"


def suspended(body, rest=""):
    """In each of six ticks."""
    return "".join(play(f"{body}, {WATCH}", rest=rest).traces)


MADE = [
    (f"{LONG}, new script(suspend player, wait(2), resume player)", "111100"),
    ("new script(suspend player, suspend player, wait, resume player)", "100000"),
]
RESUMED = [
    (f"{LONG}, new script(wait(2), resume player)", "110000"),
    (f"{LONG}, new script(suspend player, new script(wait, resume player), wait(9))", "111100"),
    (f"{LONG}, new script(suspend player, new script(wait, resume player))", "111100"),
]
LEFT = [
    ("new script(suspend player)", "111111"),
    (f"new script(suspend player), {LONG}", "111100"),
    (f"{LONG}, new script(together(suspend player), wait, resume player)", "111100"),
    ("h := new script(suspend player, wait(9)), new script(wait(2), kill script(h))", "110000"),
    ("new script(suspend player, wait, exit thread)", "111111"),
    ("new script(first of(do(suspend player, wait(9)), wait(2)))", "110000"),
]
TIDIED = [
    (
        f"{LONG}, h := new script(suspend player, finally(resume player), wait(9)), kill script(h)",
        "111100",
    ),
    (
        f"{LONG}, new script(suspend player, finally(resume player), wait, exit thread)",
        "111100",
    ),
]
WRITTEN = [
    (
        "write general(44, 2), h := new script(suspend player, wait(9)), kill script(h)",
        "111111",
    ),
    (
        f"{LONG}, write general(44, 0), h := new script(suspend player, wait(9)), kill script(h)",
        "000000",
    ),
]
CLAIMS = MADE + RESUMED + LEFT + TIDIED + WRITTEN


@stories(MADE)
def test_11_1_the_player_is_suspended_while_any_claim_stands(body, expected):
    assert suspended(body) == expected


@stories(RESUMED)
def test_11_2_resuming_drops_the_nearest_claim(body, expected):
    assert suspended(body) == expected


@stories(LEFT)
def test_11_3_a_claim_outlives_a_script_unless_that_is_killed(body, expected):
    assert suspended(body) == expected


@stories(TIDIED)
def test_10_4_a_finally_resumes_for_the_script_that_armed_it(body, expected):
    assert suspended(body) == expected


@stories(WRITTEN)
def test_11_4_a_flag_that_is_written_is_the_claim_of_an_ended_script(body, expected):
    assert suspended(body) == expected


def test_blocking_scripts_are_one_caller_whose_claim_outlives_a_kill():
    first = "h := new script(blocking script, suspend player, wait(9))"
    second = "new script(blocking script, suspend player, wait(2), resume player)"
    assert suspended(f"{first}, {second}") == "110000"
    assert suspended(f"{first}, kill script(h)") == "111111"


def test_a_killed_script_keeps_its_claim_until_it_has_tidied_up():
    victim = "h := new script(suspend NPCs, finally(say(NPCs are suspended)), wait(9))"
    assert story(f"{victim}, kill script(h), say(NPCs are suspended)") == "0: 1 0"


def test_triggers_are_claimed_too():
    body = "h := new script(pause script triggers, wait(9)), kill script(h), soon(@other)"
    assert story(body, rest='plotscript, other ("other")') == "1: other"


def test_a_run_says_whose_claim_is_left():
    run = play(
        "suspend player, scene",
        rest="script, scene (new script(suspend player, wait(99)))",
        ticks=3,
    )
    [line] = suspension_lines(run.game)
    assert line.startswith("The player is still suspended, by ")
    assert line.endswith("#2 and by main #1, which has ended.")
    assert suspension_lines(play("suspend player, resume player").game) == []
