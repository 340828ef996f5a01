"""Tests that play the game, with the `player:` commands."""

from pathlib import Path

import pytest

WORLD = """
tags.2 = "agreed"
boxes.1 = { text = "Will you help?", choices = ["Never", "Gladly"], choice-tags = [-2, 2] }
boxes.2.text = "Good for you."
maps.0 = { size = [6, 6], npcs.0 = { name = "Keeper", at = [4, 4], script = "keeper" } }
"""
GAME = """global variable(1, won)
plotscript, keeper, begin
  suspend player
  show text box(1), wait for text box
  if (check tag(2)) then (show text box(2), wait for text box, won := fight formation(0))
  resume player
end"""


def run(hspeak, body):
    test = f"include, main.hss\nscript, test it, begin\n{body}\nend"
    return hspeak("test", "--both", main_hss=GAME, game_toml=WORLD, test_a_hss=test)


@pytest.mark.parametrize(
    "body",
    [
        "player:walk to(2, 3), assert(hero x == 2 && hero y == 3)",
        "player:talk to(0), wait(50), assert(current text box == 1), player:choose(1)",
        """player:talk to("Keeper"), assert(player:saw box(2) == false), player:choose("Gladly")
        player:wait, assert(player:saw box(2) && player:saw text("for YOU") && won)
        player:forget boxes, assert(player:saw text("help") == false)""",
        """won := true, player:next battle(flee), player:talk to(npc reference(0))
        player:choose(2), player:wait, assert(won == false)""",
    ],
)
def test_a_test_plays_in_both_modes(hspeak, body):
    status, out, _ = run(hspeak, body)
    assert (status, out.endswith("2 passed, 0 failed\n")) == (0, True), out


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("player:walk to(4, 4)", "test_a.hss:3: cannot reach 4,4"),
        ('player:talk to(0)\nplayer:choose("No")', 'test_a.hss:4: cannot choose "No": the choices'),
        ("player:talk to(0)\nplayer:walk to(0, 0)", 'a choice comes first: "Never" and "Gladly"'),
        ('player:press("fier")', "there is no key called `fier`"),
        ("player:type(3)", "test_a.hss:3:"),
    ],
)
def test_a_step_that_cannot_be_done_fails_the_test(hspeak, body, reason):
    status, out, _ = run(hspeak, body)
    assert (status, reason in out, "0 passed" in out) == (1, True, True), out


def test_only_a_file_of_tests_has_the_commands(hspeak):
    source = "script, main (player:walk to(1, 1))"
    assert hspeak("check", "main.hss", main_hss=source).status == 1
    assert hspeak("check", "test_a.hss", test_a_hss=source).status == 0
    assert hspeak("run", "test_a.hss").status == 0


def test_a_test_in_another_folder_finds_what_its_source_includes(hspeak):
    for folder in ("game", "tests"):
        Path(folder).mkdir()
    Path("game/game.hsi").write_text("define constant(7, tag:lit)")
    Path("game/game.hss").write_text("include, game.hsi\nscript, light (set tag(tag:lit, on))")
    test = 'include, "../game/game.hss"\nscript, test it (light, assert(check tag(7)))'
    Path("tests/test_a.hss").write_text(test)
    assert hspeak("test", "tests").out.endswith("1 passed, 0 failed\n")


CHANGES = """plotscript, main, begin
  set npc direction(create npc(0, 1, 1), left), destroy npc(0)
  get money(5), get item(1, 2), delete item(1), add hero(1), swap by position(0, 1), delete hero(0)
  show text box(2)
end"""
TOLD = [
    *("Keeper is created at 1,1", "Keeper turns left", "Keeper is removed"),
    *("the party gets 5 money, and has 5", "the party gets 2 of item 1"),
    *("the party loses 1 of item 1", "hero 1 joins the party", "hero 1 moves to slot 0"),
    *("hero 0 moves to slot 1", "hero 0 leaves the party", "asks for text box 2"),
]


def test_the_account_tells_of_changes_but_an_older_one_need_not(hspeak):
    files = {"main_hss": f"{GAME}\n{CHANGES}", "game_toml": f"bits.34 = false\n{WORLD}"}
    assert hspeak("test", ".", "--threads", "--update", **files).status == 0
    lines = (path := Path("play.threads.expected")).read_text().splitlines(keepends=True)
    assert [line[31:].strip() for line in lines[3:14]] == TOLD
    path.write_text("".join(lines[:3] + lines[14:]))
    assert hspeak("test").status == 1
    for heading in ("", "# hspeak account, version 2\n"):
        path.write_text(heading + "".join(lines[1:3] + lines[14:]))
        assert hspeak("test").status == 0
