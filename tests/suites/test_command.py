"""`hspeak test`."""

from pathlib import Path
from textwrap import indent
from xml.etree import ElementTree

import pytest

GAME = '[maps.0.npcs.1]\nname = "Tom"\nat = [2, 2]\nscript = "greet"\n'
MAIN = """global variable(1, greetings)
plotscript, main, begin
  trace($0="hello")
end
plotscript, greet, begin
  if (greetings > 5) then, begin
    trace($0="enough")
    wait(1)
  end
  greetings += 1
end
"""


def one_test(body, rest=""):
    return f"script, test it, begin\n{body}\nend\n{rest}"


def verdicts(outcome):
    return [" ".join(line.split()) for line in outcome.out.splitlines() if ": test" in line]


def test_each_test_has_a_fresh_game_and_may_wait(hspeak):
    source = """global variable(1, gold)
        script, test one, (gold += 1, wait(30), assert(gold == 1))
        script, Test Two, (gold += 1, assert(gold == 1))
        script, helper, (assert(false))"""
    outcome = hspeak("test", test_a_hss=source, other_hss=one_test("assert(false)"))
    assert (outcome.status, outcome.out.splitlines()) == (
        0,
        ["ok      test_a.hss: test one", "ok      test_a.hss: Test Two", "", "2 passed, 0 failed"],
    )


@pytest.mark.parametrize("operator", ["==", "<>", "<", ">", "<=", ">="])
def test_assert_shows_both_sides_of_a_comparison_that_fails(hspeak, operator):
    for x in (1, 2, 3):
        source = one_test(f"variable(x), x := {x}, assert(x {operator} 2)")
        outcome = hspeak("test", test_a_hss=source)
        fails = not eval(f"{x} {operator.replace('<>', '!=')} 2")
        assert outcome.status == fails
        assert (f"x {operator} 2 (the sides were {x} and 2)" in outcome.out) == fails


def test_a_game_s_own_set_up_for_assert_cannot_hide_a_failure(hspeak):
    set_up = "define constant(1, assert expression string)\nscript, assert failure, (noop)"
    outcome = hspeak("test", test_a_hss=one_test("assert(hero x == 3)", set_up))
    assert (outcome.status, "the sides were 0 and 3" in outcome.out) == (1, True)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("while (true) do (wait(3))", "after 20 ticks: that is the limit"),
        ("pause script(current script)", "paused by itself"),
        ("game over", "the game ended"),
        ("new script(kill script(1))", "#2 killed it"),
        ('trace($0="so far"), new script(wait, script error), wait(9)', "so far"),
        ("wiat(1)", "did you mean `wait`"),
    ],
)
def test_a_failure_is_explained(hspeak, body, reason):
    outcome = hspeak("test", "--ticks", 20, test_a_hss=one_test(body))
    assert (outcome.status, reason in outcome.out) == (1, True), outcome.out
    assert outcome.out.endswith("0 passed, 1 failed\n")


def test_a_test_may_end_itself_in_either_mode(hspeak):
    assert hspeak("test", "--both", test_a_hss=one_test("exit thread, assert(0)")).status == 0


def test_the_manual_s_example_fails_as_it_says(hspeak):
    manual = (Path(__file__).parents[2] / "docs/testing.md").read_text(encoding="utf-8")
    source = manual.partition("```hss\n")[2].partition("```")[0]
    outcome = hspeak("test", test_shop_hss=source, shop_hss="script, buy sword, (lose money(50))")
    assert indent(outcome.out, "    ") in manual


def test_modes_and_names_choose_what_runs(hspeak):
    source = one_test("new script(noop)", "script, test other, (noop)")
    assert verdicts(hspeak("test", "--both", "--only", "IT", test_a_hss=source)) == [
        "FAILED test_a.hss: test it [legacy]",
        "ok test_a.hss: test it [threads]",
    ]
    assert verdicts(hspeak("test", "--legacy"))[1] == "ok test_a.hss: test other [legacy]"


def test_the_author_s_game_is_beside_the_file_or_named(hspeak):
    source = "include, quest.hss\n" + one_test("use npc(npc:Tom), wait, assert(greetings == 1)")
    assert hspeak("test", game_toml=GAME, quest_hss=MAIN, test_a_hss=source).status == 0
    assert hspeak("run", ".").out == "hello\n"
    Path("apart").mkdir()
    Path("test_a.hss").rename("apart/test_a.hss")
    assert hspeak("test", "apart").status == 1
    assert hspeak("test", "apart", "--game", ".").status == 0


def test_the_nearest_input_file_is_replayed(hspeak):
    source = """script, test it, (assert(wait for key == key:a))
        script, test two, (assert(wait for key == key:b))"""
    Path("test_a.test two.input").write_text("5 press b")
    assert hspeak("test", test_a_hss=source).status == 1
    assert hspeak("test", "--input", "all.input", all_input="5 press a").status == 0
    assert hspeak("test", "--input", "all.input", test_a_input="5 press c").status == 1


def test_an_account_is_stored_compared_and_rewritten(hspeak):
    assert hspeak("test", game_toml=GAME, main_hss=MAIN).status == 1
    assert hspeak("test", "--update").out.count("updated") == 2
    stored = Path("play.legacy.expected").read_text()
    assert "main #1              traces: hello\n" in stored
    assert hspeak("test", "--threads").out.endswith("1 passed, 0 failed\n")

    changed = hspeak("test", main_hss=MAIN.replace("hello", "goodbye"))
    assert changed.status == 1
    assert "+          main #1              traces: goodbye" in changed.out
    assert Path("play.legacy.expected").read_text() == stored
    assert hspeak("test", "--update").status == 0
    assert Path("play.legacy.expected").read_text() == stored.replace("hello", "goodbye")


def test_coverage_adds_up_over_tests_and_accounts(hspeak):
    source = "include, main.hss\n" + one_test("greet")

    def row(*arguments, **files):
        lines = hspeak("test", "--coverage", *arguments, **files).out.splitlines()
        return next(line.split() for line in lines if line.startswith("main.hss"))[1:]

    assert row(game_toml=GAME, main_hss=MAIN, test_a_hss=source) == ["5", "2", "40%", "3,", "7-8"]
    assert row("--update") == ["5", "3", "60%", "7-8"]


def test_junit_xml_holds_what_scripts_say_as_text(hspeak):
    source = one_test(r'trace($0="]]><b>\x01"), assert(hero x < 0)', "script, test two, (noop)")
    outcome = hspeak("test", "--junit", "out.xml", test_a_hss=source)
    assert "\x01" not in outcome.out
    suite = ElementTree.parse("out.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    failed, passed = suite
    assert "hero x < 0 (the sides were 0 and 0)" in failed.find("failure").get("message")
    assert failed.find("system-out").text == "]]><b>\ufffd"
    assert (passed.get("name"), passed.get("line"), list(passed)) == ("test two", "4", [])


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("--only nothing", 1, "No tests were found"),
        ("missing", 1, "no file or folder called missing"),
        ("notes.txt", 1, "holds no tests"),
        ("--game missing.rpg", 1, "missing.rpg"),
        ("--input notes.txt", 1, "notes.txt:1"),
        ("--set gold=1", 1, "no global or tag called `gold`"),
        ("--update new.legacy.expected", 1, "name its game with --game"),
        ("--junit test_a.hss", 2, "must end in .xml"),
        ("--both --threads", 2, "--both cannot be used"),
    ],
)
def test_a_wrong_call_is_explained(hspeak, arguments, status, message):
    outcome = hspeak("test", *arguments.split(), test_a_hss=one_test("noop"), notes_txt="hello")
    assert (outcome.status, message in outcome.out + outcome.err) == (status, True)
