"""Input in the player's own words."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compat.base.text import FileError
from compat.files.inputs import parse_input
from hspeak import Game

LIGHTHOUSE = Path(__file__).parents[2] / "testgames" / "lighthouse"
WORLD = '''
start = { at = [0, 0], money = 10 }
tags = { 2 = "agreed", 3 = "never" }
items.1 = { name = "Potion", value = 4, box = 4, consumed = true }
heroes.1.name = "Squire"
shops.0.stock = [{ item = "Potion", count = 2 }, { hero = "Squire", price = 1 }]
boxes.1 = { text = "Help?", choices = ["Never", "Gladly"], choice-tags = [-2, 2] }
boxes.2 = { text = "Buy?", shop = 0 }
boxes.3.text = "Hello, ${S1}."
boxes.4.text = "Glug."
menus.1.items = [{ caption = "Stay" }, { caption = "Rest", script = "note", closes = true }]
maps.1 = { name = "Cave", doors.0.at = [2, 2] }
[maps.0]
walls = """
.......#.
.#####.##
.........
"""
npcs.0 = { name = "Keeper", at = [8, 2], box = 1 }
npcs.1 = { name = "Trader", at = [6, 0], box = 2 }
npcs.2 = { name = "Sage", at = [0, 2], script = "sage" }
doors.0 = { at = [3, 0], to = { map = 1, door = 0 } }
doors.1 = { at = [4, 0], to = { map = 1, door = 0, if = "never" } }
'''
NOTE = "plotscript, note (trace value(hero x, hero y))\n"


def play(hspeak, steps, sage="", world=WORLD, options=()):
    source = f"{NOTE}plotscript, sage, begin\n{sage}\nend"
    files = {"main_hss": source, "game_toml": world, "a_input": steps}
    return hspeak("run", ".", "--input", "a.input", *options, **files)


def without_sage(world=WORLD):
    return world.replace("at = [0, 2], ", "")


def test_a_walk_goes_round_walls_and_doors_and_every_step_triggers(hspeak):
    world = without_sage().replace("[maps.0]", '[maps.0]\neach-step = "note"')
    status, out, err = play(hspeak, "walk to 7,2", world=world)
    tiles = [tuple(map(int, re.findall("[0-9]+", line))) for line in out.splitlines()]
    assert tiles == [(0, 0), (0, 1), *((x, 2) for x in range(8))]
    assert (status, "map 1" in err) == (0, False)


def test_a_walk_goes_over_the_edge_of_a_map_that_wraps(hspeak):
    world = 'maps.0 = { size = [30, 30], edges = "wrap", each-step = "note" }'
    assert len(play(hspeak, "walk to 29,28", world=world).out.splitlines()) == 1 + 3


def test_it_keeps_off_an_npc_that_is_stepped_on_unless_there_is_no_other_way(hspeak):
    world = 'maps.0 = {{ size = [3, {}], npcs.0 = {{ at = [1, 0], activation = "step on" }} }}'
    assert "is used" not in play(hspeak, "walk to 2,0", world=world.format(2)).err
    assert "is used" in play(hspeak, "walk to 2,0", world=world.format(1)).err


@pytest.mark.parametrize("activation", ["use", "touch", "step on"])
@pytest.mark.parametrize("movement", ["stand still", "wander", "pace"])
def test_any_npc_can_be_talked_to_again_and_again(hspeak, activation, movement):
    npc = f'at = [5, 5], activation = "{activation}", movement = "{movement}", speed = 2'
    world = f"maps.0 = {{ size = [8, 8], npcs.0 = {{ {npc} }} }}"
    status, _, err = play(hspeak, "talk to 0\ntalk to NPC 0", world=world, options=["--ticks", 900])
    assert (status, err.count("NPC 0 is used") >= 2) == (0, True)


@pytest.mark.parametrize(
    ("steps", "told"),
    [
        ('talk to Keeper\nchoose "Gladly"', 'the choice is "Gladly"'),
        ("TALK  TO keeper # hello\nchoose 2", 'the choice is "Gladly"'),
        ("talk to Keeper\nchoose \u201cGladly\u201d", 'the choice is "Gladly"'),
        ("auto advance\ntalk to Keeper\nchoose Gladly", 'the choice is "Gladly"'),
        ("talk to Keeper\nwait 1", 'the choice is "Never"'),
        ("enter door 0", "the party is on map 1 (Cave), at 2,2"),
        ("enter door to Cave", "the party is on map 1 (Cave), at 2,2"),
        ("walk to 3,0\nwalk to 0,0", "the party is on map 1 (Cave), at 2,2"),
        ("talk to Trader\nbuy Potion\nbuy 1", "loses 4 money, and has 2"),
        ("talk to Trader\nbuy Squire", "hero 1 (Squire) joins the party"),
        ("talk to Trader\nbuy Potion\nuse item Potion", 'text box 4: "Glug."'),
        ("try talk to Nobody\nenter door 0", "map 1"),
    ],
)
def test_a_step_is_done(hspeak, steps, told):
    status, _, err = play(hspeak, steps, world=without_sage())
    assert (status, told in err) == (0, True), err


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ("walk to 8,0", "1: cannot reach 8,0"),
        ("walk to 2,1", "1: cannot reach 2,1"),
        ("walk to 90,1", "1: cannot reach 90,1: map 0 is only 9 by 3"),
        ("\ntalk to Keper", "2: there is no Keper on map 0 just now: there are Keeper, Trader"),
        ("talk to Keeper\nchoose Maybe", '2: cannot choose "Maybe": the choices are "Never" and'),
        ("choose Gladly", '1: cannot choose "Gladly": no choice comes up'),
        ("enter door 1", "1: door 1 leads nowhere just now"),
        ("enter door 7", "1: there is no door 7 on map 0"),
        ("pick Rest", '1: cannot pick "Rest": no menu opens'),
        ("use item Potion", "1: cannot use Potion: the party has nothing"),
        ("talk to Trader\nbuy Sword", '2: cannot buy Sword: the shop has "Potion" and "Squire"'),
        ("talk to Trader" + "\nbuy Potion" * 3, '4: cannot buy Potion: the shop has "Squire"'),
        ("type Kitt", '1: cannot type "Kitt": nothing asks for text'),
        ("load slot 3", "1: there is no saved game in slot 3"),
    ],
)
def test_a_step_that_cannot_be_done_ends_the_run(hspeak, steps, reason):
    world = re.sub(r"menus.1.*", "", without_sage())
    status, _, err = play(hspeak, f"{steps}\nenter door 0", world=world)
    assert (status, f"a.input:{reason}" in err, "map 1" in err) == (1, True, False), err


@pytest.mark.parametrize(
    ("sage", "reason"),
    [
        ("suspend player", "the player never gets control"),
        ("suspend player, wait for key", "a script is waiting for a key"),
        ("game over", "the game has ended before this step"),
    ],
)
def test_a_step_that_never_gets_its_turn_says_why(hspeak, sage, reason):
    status, _, err = play(hspeak, "talk to Sage\nwalk to 0,0", sage)
    assert (status, "a.input:2: " in err, reason in err) == (1, True, True), err


def test_a_guard_who_sends_the_leader_back_is_given_up_on(hspeak):
    world = 'maps.0 = { size = [5, 1], npcs.0 = { at = [3, 0], activation = "step on", '
    world += 'script = "sage" } }'
    assert (
        "cannot reach 4,0" in play(hspeak, "walk to 4,0", "set hero position(0, 0, 0)", world).err
    )


def test_a_choice_on_the_way_is_answered_by_the_next_line(hspeak):
    world = without_sage().replace("at = [8, 2],", 'at = [0, 1], activation = "step on",')
    _, _, err = play(hspeak, "walk to 0,2\nchoose Gladly\ntalk to Sage", world=world)
    assert ('"Gladly"' in err, "a.input:3: there is no Sage" in err) == (True, True)


@pytest.mark.parametrize("mode", ["--legacy", "--threads"])
def test_menus_text_and_keys(hspeak, mode):
    sage = """suspend player, wait for key(key:q), input string(1), resume player
        show text box(3), wait for text box, open menu(1)"""
    steps = 'talk to Sage\npress q\ntype "Kitt #2!"\npick Rest'
    status, out, err = play(hspeak, steps, sage, options=[mode])
    assert (status, "Hello, Kitt #2!." in err, out) == (0, True, "hero x = 0, hero y = 1\n"), err


def test_the_save_and_load_menus_are_answered(hspeak):
    sage = "trace value(save menu), get money(5), trace value(load menu), trace value(party money)"
    steps = "talk to Sage\nsave in slot 2\nload slot 2\ntalk to Sage"
    status, out, err = play(hspeak, steps, sage)
    assert (status, "the game in slot 2 is loaded" in err) == (0, True)
    assert out == "save menu = 2\nsave menu = 0\nload menu = 0\nparty money = 15\n"


def test_a_key_can_be_timed_from_the_end_of_a_step(hspeak):
    sage = """variable(n), suspend player
        while (key is pressed(key:q) == false) do (n += 1, wait), trace value(n)"""
    assert play(hspeak, "talk to Sage\n+7 press q", sage).out == "n = 7\n"
    assert play(hspeak, "talk to Sage\nnow wait 4\n+1 press a\n+2 press q", sage).out == "n = 7\n"


@pytest.mark.parametrize(
    ("line", "traced"),
    [("", ""), ("auto advance boxes", "1 = 1\n"), ("Auto-Advance", "1 = 1\n2 = 2\n")],
)
def test_auto_advance_works_in_a_file_with_no_steps(hspeak, line, traced):
    source = "script, main (show text box(3), wait for text box, trace value(1), "
    source += "wait for key, trace value(2))"
    files = {
        "main_hss": source,
        "game_toml": "boxes.3.text = 'a'",
        "a_input": f"{line}\nbattle flee",
    }
    assert hspeak("run", ".", "--input", "a.input", **files).out == traced


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("walk to the door", "`walk to` is written like `walk to 12,7`"),
        ("tlak to Keeper", "did you mean `talk to`?"),
        ("10 talk to Keeper", "so it takes no tick"),
        ("wait 1\n+3 talk to Keeper", "after a step, `+` goes with a key"),
        ("press fier", "there is no key called `fier`"),
    ],
)
def test_a_mistake_in_a_step_is_placed(line, message):
    with pytest.raises(FileError, match=rf"^a:{line.count(chr(10)) + 1}: .*{re.escape(message)}"):
        parse_input(line, "a")


@pytest.mark.parametrize("heading", ["", "auto advance\nseed 5\norder shuffled 2\n"])
def test_a_run_written_out_as_keys_plays_the_same(hspeak, heading):
    steps = heading + (LIGHTHOUSE / "play.input").read_text()
    worded = hspeak("run", LIGHTHOUSE, "--input", "a.input", "--record", "b.input", a_input=steps)
    assert (worded.status, "shines out" in worded.err) == (0, True)
    assert not parse_input(Path("b.input").read_text(), "b").steps
    assert hspeak("run", LIGHTHOUSE, "--input", "b.input") == worded
    assert hspeak("run", LIGHTHOUSE, "--input", "a.input", "--record", "a.input").status == 1


@settings(max_examples=8)
@given(st.integers(0, 420))
def test_a_save_in_the_middle_of_a_step_carries_on(tick):
    whole, first, second = (Game(LIGHTHOUSE, input=LIGHTHOUSE / "play.input") for _ in range(3))
    first.play(tick)
    second.restore(first.save())
    whole.play()
    second.play()
    assert (second.ticks, second.hero_tile, second.check_tag("lit")) == (whole.ticks, (2, 2), True)
