"""`hspeak check` finds the classic mistakes, and says nothing of what only looks like one."""

import json
import re
from pathlib import Path

import pytest

from hspeak.language.compiler.program import Compiler
from hspeak.tools.checking.mistakes import Checker
from hspeak.tools.checking.starting import KnownGame
from tests.cli.fixture import hspeak as hspeak
from tests.support import project_of

GAME = """
tags.2 = "met the king"
tags.3 = "gate open"
heroes.0.name = "Bob"
items.0.name = "Key"
menus.0.name = "Main"
boxes.1 = { name = "offer", text = "Well?" }
boxes.2 = { text = "Go.", after-script = "after box" }
boxes.3 = { text = "Off we go.", door = 0 }
[maps.0]
name = "Mill"
npcs.0 = { at = [1, 1], script = "at the mill" }
npcs.1 = { at = [2, 1], box = 2 }
npcs.2 = { at = [3, 1] }
doors.0 = { at = [4, 4], to = { map = 1, door = 1 } }
[maps.1]
autorun = "arrive"
npcs.3 = { at = [1, 1] }
npcs.4 = { at = [2, 1], movement = "wander" }
doors.1 = { at = [0, 0] }
"""
RPG = (Path(__file__).parents[1] / "embedding/saves/compiled.rpg").read_bytes()
TRIGGERED = ("at the mill", "after box", "arrive")


def mistakes(body, rest="", game=GAME, name="scene", multitasking=False):
    source = f"plotscript, {name}, begin\nvariable(x, y)\n{body}\nend\n{rest}\n"
    source += "".join(f"plotscript, {it} ()\n" for it in TRIGGERED if f", {it}" not in source)
    project = project_of(source, game)
    program = project.compile()
    assert not program.diagnostics
    return Checker(program, game and KnownGame(project.data), multitasking).everything()


def codes(*arguments, **options):
    return [each.code for each in mistakes(*arguments, **options)]


@pytest.mark.parametrize(
    ("wrong", "code", "mended"),
    [
        ("walk hero(me, 2, up)", "swapped-arguments", "walk hero(me, up, 2)"),
        ("walk npc(1,x , left)", "swapped-arguments", "walk npc(1,left , x)"),
        ("walk hero(me, x + 1, up)", "swapped-arguments", None),
        ("set tag(on, tag:gate open)", "swapped-arguments", "set tag(tag:gate open, on)"),
        ("get item(3, item:Key)", "swapped-arguments", "get item(item:Key, 3)"),
        ("set tag(box:offer, on)", "wrong-argument", None),
        ("walk hero(up, 3)", "wrong-argument", None),
        ("walk hero(me, key:up)", "wrong-argument", None),
        ("swap out hero(find hero(0))", "wrong-argument", None),
        ("hero x(hero:Bob)", "wrong-argument", "hero x(rank in caterpillar(hero:Bob))"),
        ("hero x(leader)", "wrong-argument", None),
        ("set hero direction(me, 7)", "out-of-range", None),
        ("walk npc(1, -1)", "out-of-range", None),
        ('$500="x"', "out-of-range", None),
        ("show string(256)", "out-of-range", None),
        ("set hero picture(378)", "out-of-range", None),
        ("show text box(4)", "not-in-game", None),
        ("teleport to map(2, 0, 0)", "not-in-game", None),
        ("use door(2)", "not-in-game", None),
        ("get door x(0, 1)", "not-in-game", None),
        ("walk npc to x(5, 0)", "not-in-game", None),
        ("create npc(0, 0, 0, down, pool:global)", "not-in-game", None),
        ("get item(1000)", "not-in-game", None),
        ("add hero(1000)", "not-in-game", None),
        ("fight formation(1000)", "not-in-game", None),
        ("open menu(1)", "not-in-game", None),
        ("load slice collection(3)", "not-in-game", None),
        ("new script(show text box(4))", "not-in-game", None),
        ("subscript, inner (show text box(4))", "not-in-game", None),
        ("suspend player", "never-resumed", "suspend player, finally(resume player)"),
        ("suspend player()", "never-resumed", None),
        ("walk npc(1), wait for npc(2)", "wrong-walker", "walk npc(1), wait for npc(1)"),
        ("walk npc(x), wait for hero(me)", "wrong-walker", "walk npc(x), wait for npc(x)"),
        ("walk hero(me), wait for npc(0)", "wrong-walker", "walk hero(me), wait for hero(me)"),
        ("walk hero(1), wait for hero", "wrong-walker", None),
    ],
)
def test_a_mistake_and_its_fix(wrong, code, mended):
    (found,) = mistakes(wrong)
    assert (found.code, found.is_error, found.span.line) == (code, False, 3)
    assert found.hint
    before, after = wrong[: found.span.column - 1], wrong[found.span.column - 1 :]
    assert (found.fix and before + after.replace(found.span.spelling, found.fix, 1)) == mended
    assert not (mended and mistakes(mended))


@pytest.mark.parametrize(
    "body",
    [
        "walk hero(me, 3, 2), walk hero(x, y, x), walk npc(-7, up), show string(255)",
        "get hero stat(me, 0), set hero stat(find hero(hero:Bob), 0, x), wait for key(up)",
        "set npc extra(x, 0, up), set slice extra(x, 0, create rect), write global(9, item:Key)",
        "set tag(tag:gate open, find hero(0)), set tag(900, off), lookup slice(sl:root, false)",
        "show text box(3), show text box(x), map width(-1), write spell(0, 0, 0, 0)",
        "door exists(9), npc copy count(9), get door x(1, 1), get door x(9, x), read npc(9, 0, x)",
    ],
)
def test_arguments_that_are_right(body):
    assert codes(body) == []


def test_only_a_given_game_can_lack_something():
    assert codes("show text box(4), use door(9), walk npc(9)", game=None) == []
    assert codes("show text box(4)", game="") == []


def test_a_script_that_takes_a_commands_name_is_not_that_command():
    assert codes("hero is locked(500)", "script, hero is locked, a (return(a))") == []


@pytest.mark.parametrize("name", ["at the mill", "after box", "main"])
def test_an_npc_is_looked_for_where_the_script_runs(name):
    (found,) = mistakes("walk npc(3)", name=name)
    assert found.message == 'there is no NPC 3 on map 0 "Mill"'
    assert codes("helper", "script, helper (use door(1))", name=name) == ["not-in-game"]


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        ("teleport to map(1)", ""),
        ("teleport to map(x)", ""),
        ("use door(0)", ""),
        ("show text box(3), wait for text box", ""),
        ("leave", "script, leave (use door(0))"),
        ("while (x) do (wait)", ""),
        ("if (current map == 0) then (exit script)", ""),
        ("", "plotscript, arrive (at the mill)"),
        ("", "plotscript, arrive (set timer(0, 1, 1, @at the mill))"),
    ],
)
def test_a_script_that_may_be_on_another_map(first, rest):
    assert codes(f"{first}\nwalk npc(3)", rest, name="at the mill") == []


def test_a_trigger_whose_script_is_gone():
    game = 'maps.0.each-step = "open gate"\nmaps.0.autorun = "open gate"\nmaps.1.autorun = "zzz"'
    gone, renamed = mistakes("", "script, open the gate ()", game, "main")
    assert renamed.message == (
        "there is no script `open gate`, but map 0 starts it as its autorun script,"
        " as well as 1 other trigger"
    )
    assert (renamed.span.spelling, gone.span.line) == ("open the gate", 1)


RESUMES = "(resume player)"
LEAVES = "if (x) then (exit script), resume player"


@pytest.mark.parametrize(
    ("body", "rest"),
    [
        ("if (x) then (exit script), resume player", ""),
        ("if (x) then (resume player)", ""),
        ("if (x) then (resume player, exit script), if (y) then (exit script), resume player", ""),
        (
            "while (true) do (if (x) then (exit returning(1)), break), resume player",
            "",
        ),
        ("switch (x) do (case (1) exit script), resume player", ""),
        (
            f"show text box(1), {LEAVES}",
            f"plotscript, other {RESUMES}",
        ),
        (
            f"teleport to map(0), {LEAVES}",
            f"plotscript, arrive {RESUMES}",
        ),
        ("if (x) then (exit script), resume player", "plotscript, caller (scene)"),
    ],
)
def test_a_way_out_that_leaves_the_player_suspended(body, rest):
    assert codes(f"suspend player\n{body}", rest) == ["never-resumed"]


def test_an_earlier_call_that_resumed_the_player_is_no_help():
    assert codes("other, suspend player", f"script, other {RESUMES}") == ["never-resumed"]


@pytest.mark.parametrize(
    ("body", "rest"),
    [
        ("suspend player, if (x) then (resume player, exit script), resume player", ""),
        ("suspend player, finally(resume player), if (x) then (exit script)", ""),
        ("finally(resume player), suspend player", ""),
        ("suspend player, new script(wait(9), resume player)", ""),
        ("suspend player, together(wait(9), resume player)", ""),
        ("if (x) then (suspend player), wait, if (x) then (resume player)", ""),
        ("if (x) then (suspend player), if (x == 0) then (exit script), resume player", ""),
        ("suspend player, if (x) then (resume player), if (x == 0) then (resume player)", ""),
        ("suspend player, switch (x) do (case (0) resume player, case (1) resume player)", ""),
        ("suspend player, while (x) do (if (y) then (x := 0, resume player))", ""),
        ("suspend player, while (true) do (wait)", ""),
        ("suspend player, do (if (x) then (break)), resume player", ""),
        ("suspend player, game over", ""),
        ("suspend player, other", f"script, other {RESUMES}"),
        ("suspend player, set timer(0, 1, 1, @other)", f"script, other {RESUMES}"),
        ("suspend player, show text box(2)", f"plotscript, after box {RESUMES}"),
        ("suspend player, show text box(x)", f"plotscript, after box {RESUMES}"),
        ("suspend player, teleport to map(1)", f"plotscript, arrive {RESUMES}"),
        ("suspend player, show text box(3)", f"plotscript, arrive {RESUMES}"),
        ("suspend player", "script, caller (scene)"),
        ("suspend player, if (x) then (resume player)", "script, caller (scene, resume player)"),
        ("set on keypress script(@steer), suspend player", "script, steer (wait)"),
    ],
)
def test_a_suspension_that_is_in_good_hands(body, rest):
    assert codes(body, rest) == []


def test_a_wait_that_was_copied_from_the_line_above():
    body = "walk npc(1), wait for npc(1)\nwalk npc(2), wait for npc(1)"
    other = "plotscript, other (walk npc(1))"
    assert [each.span.line for each in mistakes(body, other)] == [4]
    assert codes(body, other, multitasking=True) == []


@pytest.mark.parametrize(
    ("body", "rest"),
    [
        ("walk npc(2), walk npc(1), wait for npc(2)", ""),
        ("if (x) then (walk npc(2)), walk npc(1), wait for npc(2)", ""),
        ("while (x) do (walk npc(1), wait for npc(2), walk npc(2))", ""),
        ("walk npc(x), wait for npc(2), walk npc(1), wait for npc(y)", ""),
        ("walk npc(1), wait for npc(2), wait for npc(1)", ""),
        ("walk npc(1), wait for npc(4)", ""),
        ("together(walk npc(2), do (walk npc(1), wait for npc(2)))", ""),
        ("other, walk npc(1), wait for npc(2)", "script, other (walk npc(2))"),
        ("walk npc(1), wait for npc(2)", "script, other (walk npc(2), scene, wait for npc(2))"),
        ("walk npc(1), wait for npc(2)", "plotscript, other (walk npc(2))"),
    ],
)
def test_a_wait_for_one_who_may_be_walking(body, rest):
    assert codes(body, rest) == []


def test_checking_one_script_builds_no_other():
    source = "script, a (suspend player, walk npc(1), wait for npc(1), resume player)\nscript, b ()"
    project = project_of(source, GAME)
    (compiler := Compiler(project.library())).compile(project.sources)
    program = compiler.compile(project.sources)
    assert Checker(program, KnownGame(project.data)).script(program.scope.find("a")) == []
    assert program.scope.find("b").built is None


def test_only_check_gives_them(hspeak):
    status, _, said = hspeak("check", "a.hss", a_hss="plotscript, a (walk hero(me, 2, up))")
    assert status == 0
    assert "wrong way round" in said
    assert said.endswith("`# ignore: swapped-arguments`.\na.hss: no errors, 1 warning\n")
    status, *said = hspeak("a.hss")
    assert (status, "warning:" in "".join(said)) == (0, False)


def checked(hspeak, source, *options):
    return json.loads(hspeak("check", "a.hss", "--json", *options, a_hss=source).out)


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("walk hero(me, 7) # ignore: out-of-range", []),
        ("walk hero(me, 7), 1 + 1 # on purpose; Ignore: no-effect, out-of-range.", []),
        ("walk hero(me, 7), suspend player # ignore: out-of-range", ["never-resumed"]),
        ("# ignore: out-of-range\nwalk hero(me, 7)", ["out-of-range"]),
        ('$500="# ignore: out-of-range "', ["out-of-range"]),
        ("nonsense # ignore: unknown-name", ["unknown-name"]),
    ],
)
def test_a_comment_silences_one_warning_on_one_line(hspeak, line, left):
    assert [it["code"] for it in checked(hspeak, f"plotscript, a, begin\n{line}\nend")] == left


def test_they_are_found_beside_an_error(hspeak):
    found = checked(hspeak, "script, a (\nsuspend player\nresume playr\nwalk hero(me, 7)\n)")
    assert [each["code"] for each in found] == ["unknown-name", "out-of-range"]


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("tag:met teh king", "did you mean `tag:met the king`?"),
        ("tag:king", "its nearest is `tag:met the king`"),
        ("box:bid", "its nearest is `box:offer`"),
        ("shop:inn", "has no names that start with `shop:`"),
    ],
)
def test_a_misspelt_name_gets_the_games_nearest(hspeak, tmp_path, name, hint):
    (tmp_path / "game.toml").write_text(GAME)
    (found,) = checked(hspeak, f"script, a (wait({name}))", "--game", "game.toml")
    assert hint in found["hint"]


def test_one_unknown_name_is_one_error(hspeak):
    (found,) = checked(hspeak, "".join(f"script, s{at} (zzz)\n" for at in range(9)))
    assert found["hint"].endswith("the same goes for 8 more places")


def test_a_missing_hsi_is_one_error(hspeak):
    source = "include, names.hsi\n" + "".join(f"script, s{at} (qq{at})\n" for at in range(102))
    Path("game.rpg").write_bytes(RPG)
    (found,) = checked(hspeak, source, "--game", "game.rpg")
    assert (found["severity"], found["line"]) == ("error", 1)
    assert re.search("names.hsi.*`qq0`, `qq1` or 100 other names", found["message"])
