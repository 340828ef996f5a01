"""The tools, on programs that have values."""

import gzip
import re
from base64 import b64decode

import pytest

from hspeak.testing import load
from hspeak.tools.playthroughs.playthrough import Playthrough
from tests.debugging.test_dap import editor
from tests.debugging.test_terminal import debug
from tests.races.test_failures import kinds

__all__ = ["debug", "editor"]

SOURCE = """define record(enemy, name = "", hp = 10)
global variable(1, foes, 2, title)
plotscript, main, begin
  variable(ratio)
  foes := [enemy("Bat", 3), enemy("Ogre")], ratio := 0.5, title := "a"
  show(7)
  show("seven")
  foes[0].hp -= 1
  trace value(foes[0], title, ratio)
end
script, show, it, begin
  trace value(it)
end
"""
FOES = '[enemy(name = "Bat", hp = 3), enemy(name = "Ogre", hp = 10)]'


def test_the_debugger_prints_sets_and_watches_them(debug):
    answers = debug(
        'break 6;c;variables;p foes[1].name + 1;set title = "b" + ratio;set ratio = 2;'
        'set foes[0].name = "Rat";set title = 5;watch foes[0];watch append(foes, none);c;c',
        SOURCE,
    )
    assert answers[2:7] == [
        f'ratio = 0.5\nfoes = {FOES} (global)\ntitle = "a" (global)',
        '"Ogre1"',
        'title = "b0.5"',
        "ratio = 2.0",
        'foes[0].name = "Rat"',
    ]
    assert "`title` already holds text" in answers[7]
    assert "would change" in answers[9]
    assert 'from enemy(name = "Rat", hp = 3) to enemy(name = "Rat", hp = 2)' in answers[10]
    assert 'title = "b0.5", ratio = 2.0' in answers[11]


def test_the_debugger_shows_one_script_whatever_it_is_called_with(debug):
    answers = debug('break show;c;backtrace;c;backtrace;p it + "!";break 9 if title', SOURCE)
    assert [it.partition(",")[0] for it in answers[2:5:2]] == [
        "> show(it = 7)",
        '> show(it = "seven")',
    ]
    assert answers[5] == '"seven!"'
    assert "compare it" in answers[6]


def test_the_debugger_has_them_in_a_program_that_has_none(debug):
    assert debug('p ["a" + 1]', "plotscript, main ()")[0] == '["a1"]'


def test_an_editor_unfolds_and_sets_them(editor):
    editor.launch(SOURCE)
    editor.break_at({"line": 6})
    editor.ask("configurationDone")
    thread = editor.event("stopped")["threadId"]
    frame = editor.ask("stackTrace", threadId=thread)["stackFrames"][0]["id"]

    def inside(parent, **paging):
        reference = parent["variablesReference"]
        found = editor.ask("variables", variablesReference=reference, **paging)["variables"]
        return {each["name"]: each for each in found}

    foes = inside(editor.ask("scopes", frameId=frame)["scopes"][1])["foes"]
    assert (foes["value"], foes["indexedVariables"], list(inside(foes))) == (
        FOES,
        2,
        ["[0]", "[1]"],
    )
    [ogre] = inside(foes, filter="indexed", start=1, count=1).values()
    assert [(it["value"], it["evaluateName"]) for it in inside(ogre).values()] == [
        ('"Ogre"', "foes[1].name"),
        ("10", "foes[1].hp"),
    ]
    editor.ask("setVariable", variablesReference=ogre["variablesReference"], name="hp", value="4")
    hover = editor.ask("evaluate", expression="foes[1]", frameId=frame, context="hover")
    assert inside(hover)["hp"]["value"] == "4"
    assert editor.refusal("evaluate", expression="remove at(foes, 0)", context="hover")


def test_the_timeline_shows_them_and_the_source_of_each_variant(hspeak, tmp_path):
    source = SOURCE.replace("show(7)", 'if (title == "") then (show(7))')
    assert hspeak("timeline", "main.hss", "-o", "out.html", main_hss=source).status == 0
    [packed] = re.findall(r"H4sI[\w+/=]+", (tmp_path / "out.html").read_text())
    data = gzip.decompress(b64decode(packed)).decode()
    assert r"it = \"seven\"" in data
    assert "trace value(it)" in data


@pytest.mark.parametrize(
    ("mine", "other", "is_lost"),
    [
        ('x := t, wait(2), t := x + "a"', 't += "b"', True),
        ("x := a[0], wait(2), a[-2] := x + 1", "a[0] += 1", True),
        ("x := a[0], wait(2), a[0] := x + 1", "a[1] += 1", False),
        ("x := e.hp, wait(2), e.hp := x + 1", "e.hp -= 1", True),
        ("x := e.hp, wait(2), e.hp += 1", "e.hp -= 1", False),
        ("append(a, 1), wait(2), append(a, 2)", "append(a, 3)", False),
    ],
)
def test_races_finds_lost_updates(mine, other, is_lost):
    rest = f"""global variable(2, t, 3, a, 4, e), define record(enemy, hp)
        script, mine (variable(x), {mine})"""
    body = f't := "", a := [0, 0], e := enemy, new script(wait, {other}), mine'
    assert kinds(body, rest) == ["lost-update"] * is_lost


def test_compare_shows_a_value_that_differs(hspeak):
    source = """global variable(1, Log)
        plotscript, main (blocking script, set timer(0, 1, 1, @other), wait(4), append(Log, "a"))
        plotscript, other (blocking script, wait(3))"""
    status, out, _ = hspeak("compare", "main.hss", "--free", "other", main_hss=source)
    assert status == 1
    assert '`Log` is [] in legacy mode, and ["a"]' in out


def test_migrate_marks_a_script_once_and_knows_what_is_shared(hspeak, tmp_path):
    source = """global variable(1, log)
        plotscript, mine (variable(t), for each(t, log) do (say(t), say(1), wait))
        plotscript, other (append(log, "b"), say("b"), wait)
        script, say, it (trace("" + it))"""
    advice = hspeak("migrate", "main.hss", "--explain", "mine", main_hss=source).err
    assert "string" not in advice
    assert hspeak("migrate", "main.hss", "--write").status == 0
    assert (tmp_path / "main.hss").read_text().count("blocking script") == 2


def test_a_scene_can_set_text_and_fractions(hspeak):
    source = """global variable(1, title, 2, speed, 3, bag)
        script, scene, n = 1.5, who = "you" (trace(title + speed + n + who + length(bag)))
        script, other (title := "", speed := 0.5)"""
    scene = "run", "main.hss", "--quiet", "--start", "scene"
    outcome = hspeak(*scene, "--set", "title=a=b", "--set", "speed=2", main_hss=source)
    assert outcome.out == "a=b2.01.5you0\n"
    assert "`bag` holds a list of numbers" in hspeak(*scene, "--set", "bag=1").err
    assert "`who` holds text" in hspeak(*scene[:-1], "scene,1,2").err


def test_a_playthrough_s_outcome_has_them(tmp_path):
    (path := tmp_path / "main.hss").write_text(SOURCE)
    globals = load(path).play(Playthrough()).globals
    assert (globals["title"], globals["foes"][0].hp) == ("a", 2)
