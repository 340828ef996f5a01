"""Section 6: wants."""

import pytest

from tests.rules.support import VILLAGE, by_tick, happened, messages, play, story

DELAYED = "bits.immediate-boxes = false" + VILLAGE
NO_WAITS = "bits.no-implicit-waits = true" + VILLAGE
TALK = "script, talk, box (show text box(box), wait for text box)"


def boxes(body, toml=VILLAGE, **options):
    return happened(play(body, toml, rest=TALK, **options), "box", "box")


def test_6_1_each_free_script_has_its_own_slots():
    run = play("new script(fight formation(1)), fight formation(2)", VILLAGE)
    assert happened(run, "battle", "formation") == "0: 1 2"


def test_6_2_scripts_are_served_by_their_oldest_want_and_each_in_the_engines_order():
    body = "show text box(1), new script(fight formation(1)), fight formation(2)"
    events = play(body, DELAYED).told("box", "battle")
    assert [text.partition(":")[0] for _, text in events] == [
        "text box 1",
        "a battle with formation 2",
        "a battle with formation 1",
    ]


def test_6_2_a_pending_want_holds_back_its_owners_later_ones():
    body = """
        new script(teleport to map(0, 1, 1))
        new script(blocking script, use door(0))
        new script(blocking script, fight formation(1))
    """
    run = play(body, VILLAGE)
    assert happened(run, "battle", "formation") == "1: 1"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("new script(show text box(1))", "0: 1"),
        ("new script(show text box(1), exit thread)", "0: 1"),
        ("pause script(new script(talk(1)))", "0: 1"),
        ("kill script(new script(talk(1)))", ""),
    ],
)
def test_6_2_a_want_outlives_its_script_unless_another_kills_that(body, expected):
    assert boxes(body, DELAYED) == expected


def test_6_3_an_implicit_wait_stops_only_the_caller_which_gets_its_own_result():
    body = 'new script(say(fight formation(1))), new script(say(fight formation(2))), "main"'
    assert story(body, VILLAGE, keys="battle flee") == "0: main | 1: 0 1"


def test_6_3_after_a_lost_battle_the_other_wants_wait_a_tick():
    body = 'new script(fight formation(1)), fight formation(2), "main"'
    run = play(body, 'triggers.game-over = "say"', keys="battle lose")
    assert happened(run, "battle", "formation") == "0: 1 | 1: 2"
    assert by_tick(run.timed) == "1: 0 | 2: main"


def test_6_4_one_map_change_a_tick_and_a_free_teleport_changes_nothing_until_then():
    body = """
        new script(teleport to map(1, 1, 1), "one"), new script(teleport to map(0, 2, 2), "two")
        new script(use door(7), "nowhere"), say(hero x), wait, say(hero x), wait, say(hero x)
    """
    assert story(body, VILLAGE, faults=True) == "0: 0 | 1: one nowhere 1 | 2: two 2"


@pytest.mark.parametrize("command", ["use door(0)", "use npc(0)"])
def test_6_4_a_want_from_another_map_is_dropped_with_a_warning(command):
    run = play(f"new script(teleport to map(1)), {command}, say(current map)", VILLAGE, faults=True)
    assert by_tick(run.timed) == "1: 1"
    assert [(fault.code, fault.is_error) for fault in run.faults] == [("stale-want", False)]
    assert "it was meant for map 0" in messages(run)[0]


def test_6_4_a_blocking_teleport_has_half_happened_so_it_is_served_first_and_never_dropped():
    body = """
        new script(teleport to map(0, 2, 2))
        h := new script(blocking script, teleport to map(1)), say(current map), kill script(h)
    """
    run = play(body, VILLAGE)
    assert (run.traces, happened(run, "map", "map")) == (["1"], "0: 0 1 | 1: 0")


@pytest.mark.parametrize("toml", [VILLAGE, DELAYED], ids=["immediate", "delayed"])
def test_6_5_conversations_are_not_interleaved(toml):
    body = "new script(talk(1), talk(2)), new script(talk(3)), talk(4)"
    assert boxes(body, toml) == "0: 1 | 9: 2 | 18: 3 | 27: 4"


def test_6_5_a_box_that_nobody_awaits_is_replaced_after_its_tick_but_not_by_a_queued_one():
    assert boxes("new script(show text box(1)), wait(2), talk(2)") == "0: 1 | 2: 2"
    assert boxes("new script(show text box(1)), talk(2)") == "0: 1 | 9: 2"


@pytest.mark.parametrize("command", ["pause script", "kill script"])
def test_6_5_a_paused_or_killed_script_loses_the_floor(command):
    assert boxes(f"{command}(new script(talk(1))), wait(2), talk(2)") == "0: 1 | 2: 2"


def test_6_5_use_npc_stays_pending_while_another_has_the_floor():
    run = play('new script(talk(1)), use npc(1), "used"', VILLAGE, rest=TALK)
    assert (happened(run, "box", "box"), by_tick(run.timed)) == ("0: 1 | 9: 4", "10: used")


def test_6_5_wait_for_text_box_waits_for_the_callers_queued_boxes():
    body = 'new script(talk(1)), show text box(2), talk(3), "read"'
    assert story(body, VILLAGE, rest=TALK) == "27: read"


@pytest.mark.parametrize("toml", [VILLAGE, DELAYED], ids=["immediate", "delayed"])
def test_6_5_a_script_that_turns_blocking_keeps_the_floor(toml):
    assert boxes("talk(1), blocking script, talk(2)", toml) == "0: 1 | 9: 2"


def test_6_5_unless_box_advance_is_suspended():
    body = 'new script(talk(1)), new script(wait(3), suspend box advance), talk(2), "on"'
    assert story(body, VILLAGE, rest=TALK) == "3: on"


def test_6_6_with_bit_110_wants_take_effect_inside_the_command():
    body = """
        use npc(1), say(current text box), use door(0), say(hero x)
        teleport to map(0, 2, 2), say(hero x), say(fight formation(1))
    """
    toml = 'triggers.after-battle = "after"\n' + NO_WAITS
    assert story(body, toml, rest='plotscript, after ("after")') == "0: 4 8 2 after 1"


def test_6_6_a_use_npc_still_waits_for_the_floor():
    assert story('new script(talk(1)), use npc(1), "used"', NO_WAITS, rest=TALK) == "10: used"


def test_6_6_a_later_victory_does_not_undo_a_defeat():
    run = play("fight formation(1), fight formation(2), wait", NO_WAITS, keys="battle lose")
    assert run.ending == "the heroes were defeated"


@pytest.mark.parametrize("command", ["game over", "reset game", "load from slot(1)"])
def test_6_7_the_tick_goes_on_and_then_every_script_is_dropped(command):
    body = f'save in slot(1), new script({command}, "caller"), "main", wait, "late"'
    run = play(body, ticks=1)
    assert (run.traces, run.game.scheduler.scripts) == (["main"], {})


def test_6_7_the_first_load_wins():
    body = "save in slot(1), save in slot(2), new script(load from slot(2)), load from slot(1)"
    assert story(body, 'triggers.load-game = "say"') == "1: 1"
