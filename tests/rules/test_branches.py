"""`together`, `first of` and `wait until`."""

import pytest

from compat.data.words import Bit, write_bit
from tests.rules.support import VILLAGE, both_modes, happened, messages, play, stories, story

STARTS = [
    ('together("a", "b"), "after"', "0: a b after"),
    ("together(g := 3, do(wait, h := g + 1)), say(h)", "1: 4"),
]
JOINS = [('together(do(wait(2), "a"), do(wait, "b")), "after"', "1: b | 2: a after")]
RACES = [
    ('say(first of(do(wait(3), "a"), wait(2), do(wait(2), "c"))), wait(3)', "2: 2"),
    ('say(first of("a", "b"))', "0: a 1"),
    ('first of(do(new script(wait(3), "lost"), wait(9)), wait), wait(5), "end"', "6: end"),
    ('first of(wait(9), new script(wait(3), "kept"))', "3: kept"),
    ('first of(do(new script(new script(wait(3), "lost")), wait(9)), wait), "end"', "1: end"),
]
PARTS = [
    ("together(say(current script), say(first script), say(next script(1)))", "0: 1 1 0"),
    (
        'new script(together(do(wait(2), "a"), do(wait, exit thread)), "b"), wait(3), "c"',
        "3: c",
    ),
    ('together(new script(wait(2), "child")), wait for child scripts, "end"', "2: child end"),
    ('together(pause all scripts, do(wait, "spared"))', "1: spared"),
]
CONDITIONS = [
    ('new script(wait(4), g := 1), wait until(g), "now", wait until(g), "again"', "4: now again")
]
STORIES = STARTS + JOINS + RACES + PARTS + CONDITIONS


@stories(STARTS)
def test_9_1_branches_start_at_once_and_share_variables(body, expected):
    assert story(body) == expected


@stories(JOINS)
def test_9_2_together_waits_for_every_branch(body, expected):
    assert story(body) == expected


@stories(RACES)
def test_9_3_first_of_stops_the_losers_and_what_they_started(body, expected):
    assert story(body) == expected


@stories(PARTS)
def test_9_4_a_branch_is_part_of_its_script(body, expected):
    assert story(body) == expected


@stories(CONDITIONS)
def test_9_7_wait_until_tests_now_and_in_each_turn(body, expected):
    assert story(body) == expected


def test_9_5_pausing_a_script_pauses_its_branches_and_on_request_its_descendants():
    start = 'h := new script(new script(wait(2), "child"), together(do(wait(2), "branch")))'
    assert story(f"{start}, pause script(h), wait(3), resume script(h)") == "2: child | 5: branch"
    both = f"{start}, pause script(h, true), wait(3), resume script(h, true)"
    assert story(both) == "5: child branch"
    ended = 'h := new script(new script(wait(2), "child")), pause script(h, true), wait(3)'
    assert story(f"{ended}, resume script(h, true)") == "5: child"


@both_modes
def test_wait_until_needs_no_multitasking(legacy):
    rest = "plotscript, raise (g := 1)"
    assert story('soon(@raise), wait until(g), "on"', rest=rest, legacy=legacy) == "1: on"


@pytest.mark.parametrize("blocking", ["", "blocking script"])
@pytest.mark.parametrize("at_once", [False, True])
def test_9_6_boxes_of_branches_take_turns_and_their_caller_waits_for_them_all(blocking, at_once):
    body = f'{blocking}\ntogether(show text box(1), show text box(2)), wait for text box, "read"'
    run = play(
        body, VILLAGE, data=lambda data: write_bit(data.general, Bit.IMMEDIATE_BOXES, at_once)
    )
    assert [it.details["box"] for it in run.events if it.kind == "box-closed"] == [1, 2]
    last_closed = max(it.tick for it in run.events if it.kind == "box-closed")
    assert run.timed == [(last_closed + 1, "read")]


def test_a_branch_waits_for_its_caller_s_queued_box():
    talker = "new script(show text box(1), wait for text box)"
    run = play(f"{talker}, show text box(2), say(first of(wait for text box, wait(60)))", VILLAGE)
    assert happened(run, "box-closed", "box") == "8: 1 | 17: 2"
    assert run.timed == [(18, "1")]


LATE_BOXES = f"bits.immediate-boxes = false\n{VILLAGE}"
LEFT_BOX = (
    "new script(wait(2), use NPC(1)), show text box(1), wait for text box,"
    " together(show text box(2), wait(3))"
)


def test_a_box_that_a_branch_leaves_to_its_caller_carries_on_the_conversation():
    run = play(LEFT_BOX, LATE_BOXES)
    assert [it.details["box"] for it in run.events if it.kind == "box"] == [1, 2, 4]


def test_a_loser_s_wants_are_dropped():
    def late(data):
        write_bit(data.general, Bit.IMMEDIATE_BOXES, False)

    body = "first of(do(together(show text box(1)), teleport to map(1)), noop), wait(3)"
    run = play(f"{body}, say(current map), say(current text box)", VILLAGE, data=late)
    assert run.traces == ["0", "-1"]


@pytest.mark.parametrize(
    ("rival", "winner"),
    [("wait(30)", "30: 2"), ("wait for key", "1: 1"), ("while (true) do (wait)", "1: 1")],
)
def test_9_8_with_no_input_a_key_wait_lets_any_other_branch_end_first(rival, winner):
    assert story(f"say(first of(wait for key, {rival}))") == winner


def test_13_2_a_reference_from_another_map_is_an_error():
    start = "g := NPC reference(0), new script(wait(3), {}), teleport to map(1)"
    for use in ("walk NPC(g, east)", "h := NPC x(g)"):
        [message] = messages(play(start.format(use), VILLAGE, faults=True))
        assert "reference is from map 0, and the party is now on map 1" in message
    for fine in ("walk NPC(0, east)", "walk NPC(NPC reference(0), east), h := NPC x(g)"):
        assert messages(play(start.format(fine), VILLAGE, faults=True)) == []
