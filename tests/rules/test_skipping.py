"""`skippable`, and what a skip stops."""

import pytest

from tests.rules.support import by_tick, happened, play

TOWN = """
[maps.0]
npcs.0 = { at = [0, 5] }
npcs.1 = { at = [0, 7] }
[boxes]
1 = { after = 2, set-tags = [5] }
2 = { after = 3, set-tags = [6] }
3 = {}
4 = { after = 5 }
5 = { choices = ["Yes", "No"], choice-tags = [7, 8] }
6 = { after = 6 }
"""


def skipped(body, at=3, **options):
    return play(body, TOWN, keys=f"{at} tap esc", ticks=at + 30, **options)


def test_it_gives_whether_it_was_skipped():
    body = 'say(skippable(wait(5), "played"))'
    assert by_tick(skipped(body).timed) == "3: 1"
    assert by_tick(play(body).timed) == "5: played 0"


@pytest.mark.parametrize("at", [3, 5])
def test_12_4_the_key_opens_no_menu_even_in_the_last_tick(at):
    assert happened(skipped("skippable(wait(5))", at), "menu", "menu") == ""


def test_the_key_skips_only_the_innermost_scene():
    body = "say(skippable(say(skippable(wait(9))), wait(2)))"
    assert by_tick(skipped(body).timed) == "3: 1 | 5: 0"


def test_12_1_its_chain_of_boxes_is_advanced_and_its_queued_ones_are_dropped():
    scene = "new script(show text box(1), wait for text box), show text box(4), wait for text box"
    run = skipped(f"skippable({scene}), say(check tag(6)), wait, say(current text box)")
    assert run.traces == ["1", "-1"]
    assert happened(run, "box", "box") == "0: 1 | 3: 2 3"


@pytest.mark.parametrize(("box", "left"), [(4, "5"), (6, "6")])
def test_12_3_a_choice_is_never_answered_and_a_circle_is_left_up(box, left):
    scene = f"skippable(show text box({box}), wait for text box)"
    run = skipped(f"{scene}, say(current text box), say(check tag(7))")
    assert run.traces == [left, "0"]


def test_another_script_s_box_stays():
    run = skipped("show text box(1), skippable(wait(9)), say(current text box)")
    assert run.traces == ["1"]


@pytest.mark.parametrize("walk", ["walk NPC(0, east, 9)", "pathfind NPC to(0, 9, 5)"])
def test_12_2_only_its_own_walks_are_stopped_on_a_whole_tile(walk):
    scene = f"new script({walk}), walk hero(0, east, 9), pan camera(east, 9), wait(99)"
    places = "NPC pixel x(0)", "hero pixel x(0)", "camera pixel x", "NPC x(1)"
    body = f"walk NPC(1, east, 4), skippable({scene}), wait(20), say({'), say('.join(places)})"
    assert skipped(body, at=8).traces == ["40", "40", "16", "4"]
