"""Every wait and implicit wait of docs/engine.md: the tick in which it ends, and what it gives."""

import pytest

from compat.commands.table import commands
from tests.rules.support import VILLAGE, both_modes, by_tick, play, story

SLICE, SPRITE = "h := create container", "h := load hero sprite(0)"
KEYS = "0 press a\n3 press b\n5 press a\n7 press use\n12 press use"
#: What comes first, the wait, and the tick in which it ends with what result.
WAITS = [
    ("", "wait", "1: 0"),
    ("", "wait(4)", "4: 0"),
    ("", "wait(0)", "0: 0"),
    ("", "wait(-3)", "0: 0"),
    ("", "wait for all", "1: 0"),
    ("walk hero(me, right, 2)", "wait for all", "10: 0"),
    ("pan camera(right, 1, 2)", "wait for all", "10: 0"),
    ("walk npc(0, right, 2)", "wait for all", "1: 0"),
    ("walk npc(0, right, 2), suspend npcs", "wait for all", "10: 0"),
    ("pathfind npc to(0, 2, 5)", "wait for all", "11: 0"),
    ("", "wait for hero(me)", "1: 0"),
    ("walk hero(me, right, 1)", "wait for hero(me)", "5: 0"),
    ("suspend player, pathfind hero to(me, 2, 0)", "wait for hero(me)", "11: 0"),
    ("", "wait for npc(0)", "1: 0"),
    ("walk npc(0, right, 3)", "wait for npc(0)", "15: 0"),
    ("walk npc(0, right, 3)", "wait for npc(-1)", "15: 0"),
    ("pathfind npc to(0, 2, 5)", "wait for npc(0)", "11: 0"),
    ("destroy npc(0)", "wait for npc(0)", "1: 0"),
    ("", "wait for npc(-300)", "1: 0"),
    ("", "wait for npc(-301)", "0: 0"),
    ("", "wait for npc(2)", "0: 0"),
    ("", "wait for key", "3: 48"),
    ("", "wait for key(use key)", "7: 0"),
    ("", "wait for scancode(key:a)", "5: 0"),
    ("", "wait for camera", "1: 0"),
    ("pan camera(down, 2, 4)", "wait for camera", "10: 0"),
    ("", "wait for text box", "1: 0"),
    ("show text box(1)", "wait for text box", "13: 0"),
    ("show text box(1), suspend box advance", "wait for text box", "0: 0"),
    (SLICE, "wait for slice(h)", "1: 0"),
    (f"{SLICE}, move slice to(h, 9, 9, 6)", "wait for slice(h)", "6: 0"),
    (SPRITE, "wait for dissolve(h)", "1: 0"),
    (f"{SPRITE}, dissolve sprite(h, 0, 6)", "wait for dissolve(h)", "7: 0"),
    ("", "use door(0)", "1: 0"),
    ("", "use door(50)", "1: 0"),
    ("", "fight formation(0)", "1: 1"),
    ("", "fight formation(1000)", "0: -1"),
    ("", "use npc(0)", "1: 0"),
    ("", "use npc(9)", "0: 0"),
    ("", "teleport to map(1)", "1: 0"),
    ("", "game over", ""),
    ("", "load from slot(1)", "0: 0"),
    ("save in slot(1)", "load from slot(1)", ""),
    ("", "show text box(1)", "0: 0"),
    ("", "fade screen in", "0: 0"),
]
REFUSED = [
    "wait for hero(4)",
    "wait for key(999)",
    "wait for scancode(999)",
    "wait for slice(77)",
    "wait for dissolve(create container)",
    "teleport to map(2)",
]


@both_modes
@pytest.mark.parametrize(("before", "wait", "expected"), WAITS)
def test_wait(before, wait, expected, legacy):
    assert story(f"{before}\nsay({wait})", VILLAGE, keys=KEYS, legacy=legacy) == expected


def test_every_command_of_the_engines_that_waits_is_covered():
    waiting = {each.names[0] for id, each in commands().items() if each.waits and id < 10_000}
    covered = {wait.partition("(")[0] for _, wait, _ in WAITS}
    assert waiting - covered == {"reset game", "run script by id"}


@both_modes
def test_reset_game_never_returns(legacy):
    assert story('"main", reset game, "after"', ticks=2, legacy=legacy) == "0: main | 1: main"


@pytest.mark.parametrize("wait", REFUSED)
def test_a_bad_argument_is_reported_and_skips_the_wait(wait):
    run = play(f"say({wait})", VILLAGE, faults=True)
    assert (by_tick(run.timed), len(run.faults)) == ("0: 0", 1)


@pytest.mark.parametrize(
    ("wait", "meddling"),
    [
        ("walk npc(0, right, 9), wait for npc(0)", "destroy npc(0)"),
        ("walk npc(0, right, 9), wait for npc(0)", "blocking script, teleport to map(1)"),
        ("show text box(1), wait for text box", "suspend box advance"),
        (f"{SLICE}, move slice to(h, 9, 9, 60), wait for slice(h)", "free slice(h)"),
        (f"{SPRITE}, dissolve sprite(h, 0, 60), wait for dissolve(h)", "free slice(h)"),
    ],
)
def test_a_wait_ends_when_what_it_awaits_is_taken_away(wait, meddling):
    run = play(f'new script(wait(2), {meddling}), {wait}, "on"', VILLAGE, faults=True)
    assert by_tick(run.timed) == "2: on"
    assert not any(fault.is_error for fault in run.faults)


def test_a_key_repeat_ends_a_wait():
    assert story('wait for key, "again"', keys="0 hold a for 20") == "10: again"


def test_with_no_input_boxes_and_key_waits_advance_by_themselves():
    body = 'wait for key, "key", show text box(1), wait for text box, "box"'
    assert story(body, VILLAGE) == "1: key | 10: box"


def test_in_legacy_mode_an_implicit_wait_lasts_until_the_scripts_that_it_triggers_have_ended():
    toml, rest = 'triggers.after-battle = "after"', 'plotscript, after (wait(3), "after")'
    body = 'fight formation(0), "main"'
    assert story(body, toml, rest=rest, legacy=True) == "4: after main"
    assert story(body, toml, rest=rest) == "1: main | 4: after"


def test_in_legacy_mode_a_battle_gives_the_latest_battles_result():
    rest = "plotscript, after, won (if (won) then (fight formation(0)))"
    options = {"rest": rest, "keys": "battle win\nbattle flee", "legacy": True}
    assert story("say(fight formation(0))", 'triggers.after-battle = "after"', **options) == "2: 0"
