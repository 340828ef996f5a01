"""What an author is told about scripts that never finish, and triggers and wants that are lost."""

import re

import pytest

from hspeak.reports.account import unfinished_lines
from tests.rules.support import VILLAGE, both_modes, messages, play

STALL = "plotscript, stall (blocking script, wait for key)"


def unfinished(body, **options):
    run = play(body, VILLAGE, rest=STALL, keys="", ticks=3, **options)
    return [
        re.sub(r"at \S*main.hss", "at ", line.strip()) for line in unfinished_lines(run.game)[1:]
    ]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("wait(10)", "8 more ticks"),
        ("wait(3)", "1 more tick"),
        ("wait for key(use key)", "for a key press (key -6)"),
        ("show text box(1), wait for text box", "for the text box to be closed"),
        ("walk npc(0, right, 9), wait for npc(0)", "for NPC 0 to stop walking"),
        ("wait(2), use door(0)", "for door 0"),
    ],
)
def test_a_script_says_where_it_waits_and_for_what(body, reason):
    assert unfinished(f"\n{body}") == [f"main #1, at :3: waiting {reason}"]


def test_a_wait_inside_the_library_is_placed_at_the_authors_line():
    body = "h := create menu, set menu bit(h, 2)\nwait for menu(h)"
    assert unfinished(body)[0].startswith("main #1, at :3: waiting")


def test_waiting_for_scripts_names_them():
    body = "h := new script(wait(9))\nnew script(wait for script(h))\nwait for child scripts"
    assert unfinished(body)[1:] == [
        "main:3 #3, at :3: waiting for main:2 #2 to end",
        "main #1, at :4: waiting for its child scripts (main:3 #3, main:2 #2)",
    ]


@pytest.mark.parametrize(
    ("legacy", "how"), [(True, "buried under"), (False, "held by the blocking script")]
)
def test_it_says_which_script_buries_or_holds_another(legacy, how):
    lines = unfinished("blocking script, soon(@stall), wait(5)", legacy=legacy)
    assert lines[1] == f"main #1, at :2: waiting 5 more ticks, and {how} stall #2"


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("pause script(new script(wait(5)))", "waiting 5 more ticks, and paused by main #1"),
        ("new paused script(wait(5))", "ready to run, and paused by main #1"),
        ("new script(pause script(current script))", "ready to run, and paused by itself"),
    ],
)
def test_it_says_who_paused_a_script(body, reason):
    assert unfinished(body) == [f"main:2 #2, at :2: {reason}"]


@pytest.mark.parametrize(
    "body", ["wait for key", "show text box(1), wait for text box", "pause script(current script)"]
)
def test_a_run_stops_once_nothing_could_wake_a_script(body):
    run = play(body, VILLAGE, keys="")
    assert (run.ending, run.game.ticks) == ("nothing is left that could run a script", 1)


@both_modes
def test_the_frame_limit_names_the_script_that_piled_up(legacy):
    rest = "plotscript, key (blocking script, nap)\nscript, nap (wait for scancode(key:b))"
    options = {"rest": rest, "keys": "1 hold a for 70", "legacy": legacy, "faults": True}
    run = play("", 'triggers.on-keypress = "key"', **options)
    assert messages(run) == [
        "the on-keypress script `key` was skipped: at most 128 scripts can be in progress at once, "
        "and `key` is 64 of them"
    ]
    assert run.told("dropped-trigger")[0] == (
        65,
        "the on-keypress script `key` is dropped: too many scripts are in progress",
    )


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            "pause script triggers, soon(@say)",
            "timer script `say` is dropped: script triggers are paused",
        ),
        ("soon(77)", "timer script 77 is dropped: there is no such script"),
        ("soon(@say), game over", "timer script `say` is dropped: game over"),
        ("soon(@say), reset game", "timer script `say` is dropped: the game is reset"),
        (
            "set on keypress script(@nap), wait(9)",
            "on-keypress script `nap` is dropped: it is running already, "
            "and double triggering is off",
        ),
    ],
)
def test_a_dropped_trigger_is_an_event_with_its_reason(body, text):
    run = play(body, rest="plotscript, nap (wait(5))", keys="1 hold a for 2", ticks=3, faults=True)
    assert run.told("dropped-trigger")[0][1] == f"the {text}"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            "show text box(1), show text box(2)",
            "text box 1: a later `show text box` took its place",
        ),
        ("kill script(new script(use door(0)))", "door 0: its script was killed"),
        (
            "new script(teleport to map(1)), use door(0)",
            "door 0: it was meant for map 0, and the map has changed",
        ),
        (
            "new script(blocking script, use door(0)), new script(blocking script, use door(1))",
            "door 0: a later one took its place",
        ),
        (
            "new script(teleport to map(1)), new script(teleport to map(0)), game over",
            "the teleport to map 0: game over",
        ),
        ("new script(show text box(1)), show text box(2), game over", "text box 2: game over"),
    ],
)
def test_a_dropped_want_is_an_event_with_its_reason(body, text):
    run = play(body, "bits.immediate-boxes = false" + VILLAGE, faults=True)
    assert run.told("dropped-want") == [(0, text.replace(": ", " is dropped: ", 1))]
