"""`hspeak test`."""

import json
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


@pytest.mark.parametrize("mode", ["--legacy", "--threads"])
@pytest.mark.parametrize(
    ("count", "handler", "status", "said"),
    [
        (2, "assert(false)", 1, "assertion failed"),
        (0, "wait(3), assert(false)", 1, "assertion failed"),
        (2, "assert(true)", 0, "1 passed"),
        (2, "assert(true), set timer(0, 2)", 0, "1 passed"),
        (99, "assert(true)", 1, "`ring` was still to be triggered"),
        (2, "game over", 0, "1 passed"),
    ],
)
def test_a_test_waits_for_a_timer_s_assertion(hspeak, mode, count, handler, status, said):
    source = one_test(f"set timer(0, {count}, 1, @ring)", f"plotscript, ring ({handler})")
    outcome = hspeak("test", mode, "--ticks", 20, test_a_hss=source)
    assert (outcome.status, said in outcome.out) == (status, True), outcome.out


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


@pytest.mark.parametrize("command", ["exit thread", "kill script"])
def test_a_test_that_cuts_itself_short_fails_in_either_mode(hspeak, command):
    out = hspeak("test", "--both", test_a_hss=one_test("leave", f"script, leave ({command})")).out
    assert out.count("it ended itself, at test_a.hss:4") == 2
    assert out.endswith("0 passed, 2 failed\n")


LOOP = "new script(while (true) do (wait(50)))"
HELPERS = """global variable(1, a, 2, b)
script, again (wait(3), new script(again))
script, rest (wait(99))
script, idle (while (a == 0) do (wait))
script, spin (while (true) do (wait(5), a += 1))
script, fail (assert(false))"""


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("new script(wait(2), assert(1 == 2))", "assertion failed"),
        ("new script(wait, new script(wait(5), assert(1 == 2)))", "assertion failed"),
        ("a := new script(wait, wait for script(b)), b := new script(wait for script(a))", "other"),
        ("new paused script(assert(1 == 2))", "paused"),
        ("new script(wait(99), assert(1 == 2))", "is no background loop"),
        ("for (a, 1, 2) do (new script(rest))", "is no background loop"),
        ("new script(for (a, 1, 2) do (wait), rest)", "is no background loop"),
        (f"a := {LOOP}, pause script(a), new script(wait for script(a))", "paused"),
        ("new script(rest), new script(wait, game over)", "the game ended"),
    ],
)
@pytest.mark.parametrize("background", ["noop", LOOP])
def test_a_test_lasts_as_long_as_its_descendants(hspeak, body, reason, background):
    outcome = hspeak("test", "--ticks", 20, test_a_hss=one_test(f"{background}, {body}", HELPERS))
    assert (outcome.status, reason in outcome.out) == (1, True), outcome.out


@pytest.mark.parametrize(
    "child",
    [
        "new script(while (a == 0) do (wait), b := 1), while (b == 0) do (wait), a := 1",
        "for (a, 1, 2) do (wait(15)), assert(false)",
        "for (a, 1, 2) do (wait(15))",
        "while (true) do (rest, assert(false))",
        "while (true) do (rest, fail)",
        "do (rest, fail, continue)",
        "while (check tag(5) == false) do (wait), assert(false)",
        "idle, b := 1",
        "b := idle",
        "while (true) do (idle, fail)",
        "while (true) do (wait, if (a) then (break)), b := 1",
        "do (wait, if (a == 0) then (continue)), b := 1",
        "while (a < 2) do (a += 1, new script(rest))",
        "while (true) do (new script(rest, fail), wait(4))",
        "new script(rest, fail)",
        "together(spin, do(rest, fail))",
        "together(spin, wait), fail",
        "together(wait, new script(rest, fail))",
        "wait for script(new script(spin)), fail",
        f"{LOOP}, pause script(new script(spin))",
    ],
)
def test_a_loop_does_not_excuse_unfinished_work(hspeak, child):
    outcome = hspeak("test", "--ticks", 20, test_a_hss=one_test(f"new script({child})", HELPERS))
    assert (outcome.status, "is no background loop" in outcome.out) == (1, True), outcome.out


@pytest.mark.parametrize("options", [[], ["--coverage"]])
@pytest.mark.parametrize(
    "other",
    [
        "while (script is running(a)) do (wait)",
        "do (wait(2), if (script is running(a)) then (continue))",
        "while (true) do (wait, if (not(script is running(a))) then (break))",
        "wait for script(a)",
    ],
)
def test_children_that_poll_each_other_for_ever_fail(hspeak, other, options):
    first = "wait, while (script is running(b)) do (wait)"
    body = f"a := new script({first}), b := new script({other})"
    outcome = hspeak("test", "--ticks", 20, *options, test_a_hss=one_test(body, HELPERS))
    assert (outcome.status, "is no background loop" in outcome.out) == (1, True), outcome.out


@pytest.mark.parametrize("options", [[], ["--coverage"]])
@pytest.mark.parametrize(
    "body",
    [
        LOOP,
        f"b := {LOOP}, new script(while (script is running(b)) do (wait))",
        "new script(idle), new script(while (a == 0) do (b += 1, wait))",
        "new script(spin)",
        "new script(together(spin, do(wait, assert(a == 0))))",
        "together(new script(spin), wait)",
        "new script(while (true) do (first of(wait(7), rest)))",
        "new script(while (true) do (together(do(wait, wait(7)), wait(9))))",
        "new script(spin, b := 1)",
        "new script(b := 1, idle)",
        "new script(if (b == 0) then (while (a == 0) do (wait)) else (fail))",
        "new script(while (true) do (wait(3), if (a) then (fail)))",
        "new script(do (wait(3), assert(a == 0), continue))",
        "new script(while (true) do (assert(a == 0), rest))",
        "new script(while (true) do (for (a, 1, 99) do (wait, assert(a))))",
        "new script(while (true) do (wait, switch (a) do (case (0) break)), b := 1)",
        "new script(while (true) do (new script(wait(6), assert(a == 0)), wait(4)))",
        "new script(while (true) do (rest))",
        "new script(do (wait, continue))",
        "new script(while (true) do (new script(rest), wait(4)))",
        f"new script({LOOP}, wait for child scripts)",
        "new script(again)",
        "new script(wait(2), exit thread)",
        "kill script(new script(rest))",
    ],
)
def test_healthy_descendants_are_no_failure(hspeak, body, options):
    outcome = hspeak("test", "--ticks", 20, *options, test_a_hss=one_test(body, HELPERS))
    assert outcome.status == 0, outcome.out


@pytest.mark.parametrize("name", ["test_a", "checks"])
@pytest.mark.parametrize(("extra", "order"), [("", 21), ("script, unused (new script(wait))", 12)])
def test_a_test_does_not_change_the_mode_of_others(hspeak, name, extra, order):
    game = f"""global variable(1, order)
        plotscript, scene (set timer(0, 0, 1, @late), wait(3), order := order * 10 + 1)
        plotscript, late (wait(5), order := order * 10 + 2)
        {extra}"""
    tests = f"""include, game.hss
        script, test order (scene, wait(10), assert(order == {order}))
        script, test itself (new script(wait))
        script, test by a call (helper)
        script, test by name (run script by id(@helper))
        script, helper (new script(wait))"""
    outcome = hspeak("test", f"{name}.hss", game_hss=game, **{f"{name}_hss": tests})
    assert outcome.out.endswith("4 passed, 0 failed\n"), outcome.out


def test_tests_in_included_files_run_once(hspeak):
    files = {
        "test_b_hss": "script, test b (assert(wait for key == key:b))",
        "test_b_input": "5 press b",
    }
    files |= {"test_a_hss": "include, test_b.hss\ninclude, c.hss", "c_hss": one_test("assert(0)")}
    assert verdicts(hspeak("test", **files)) == [
        "FAILED test_a.hss: test it",
        "ok test_b.hss: test b",
    ]
    assert "ok test_a.hss: test b" in verdicts(hspeak("test", "test_a.hss"))


def test_a_file_or_folder_with_no_tests_fails_beside_others(hspeak):
    outcome = hspeak("test", test_a_hss=one_test("noop"), test_b_hss="script, tset it (noop)")
    assert (outcome.status, "test_b.hss has no script called `test" in outcome.out) == (1, True)
    Path("empty").mkdir()
    status, _, err = hspeak("test", "test_a.hss", "empty")
    assert (status, "No tests were found in empty" in err) == (1, True)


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


@pytest.mark.parametrize(
    "source",
    [
        "plotscript, main (assert(1 == 2))",
        "plotscript, main (assert(hero x == 2))\n"
        "define constant(1, assert expression string)\nscript, assert failure (noop)",
        "plotscript, main (wait for script(new script(wait for script(1))))",
    ],
)
def test_a_failed_assertion_or_a_deadlock_is_never_stored(hspeak, source):
    outcome = hspeak("test", "--update", "--threads", game_toml="", main_hss=source)
    assert (outcome.status, "No account can hold that" in outcome.out) == (1, True)
    assert not Path("play.threads.expected").exists()


def test_an_account_has_a_version_and_suits_every_system(hspeak):
    Path("parts").mkdir()
    Path("parts/nap.hss").write_text('script, nap (trace($0="a\\\\b:1"), wait(99))')
    Path("first.hsi").write_text("script, doze (nap)\nplotscript, main (new script(nap), wait(99))")
    options = ("test", "--threads", "--ticks", 5, "--include", "first.hsi")
    hspeak(*options, "--update", game_toml="", main_hss="include, parts/nap.hss")
    version, text = (stored := Path("play.threads.expected")).read_text().split("\n", 1)
    assert version == "# hspeak account, version 3"
    assert ("at parts/nap.hss:1" in text, "at first.hsi:2" in text) == (True, True)

    def status(text):
        stored.write_text(text)
        return hspeak(*options).status

    assert status(text) == 0
    assert status(text.replace("parts/nap", "parts\\nap")) == 0
    assert status(text.replace("first.hsi", str(Path("first.hsi").absolute()))) == 0
    assert status(text.replace("a\\b:1", "a/b:1")) == 1
    assert status(f"# hspeak account, version 4\n{text}") == 1


OLD_ACCOUNT = """\
tick 0                         the party is on map 0, at 0,0
          main #1              starts, as the new-game script
tick 1    main #1              traces: get formation background(0) = 0
          main #1              ends
Stopped after 2 ticks in legacy mode: nothing is left that could run a script.
These commands are not modelled, so each call did nothing and gave 0: \
get formation background (1), ps5 start story (1)
Exit status 0
"""


def test_an_old_account_passes_unless_a_command_that_is_now_modelled_changes_a_result(hspeak):
    (stored := Path("play.legacy.expected")).write_text(OLD_ACCOUNT)
    source = "plotscript, main (wait, ps5 start story, trace value(get formation background(0)))"
    assert hspeak("test", "--legacy", game_toml="", main_hss=source).status == 0
    stored.write_text(OLD_ACCOUNT.replace("= 0", "= 5"))
    assert hspeak("test", "--legacy").status == 1
    hspeak("test", "--legacy", "--update")
    assert "ps5 start story" in stored.read_text()
    assert hspeak("test", "--legacy").status == 0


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
    assert (passed.get("name"), list(passed)) == ("test two", [])
    # All that junit-10.xsd allows, but for `group`.
    assert set(passed.attrib) == {"name", "classname", "time"}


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
        ("--ticks 0", 2, "at least 1"),
        ("--both --threads", 2, "--both cannot be used"),
    ],
)
def test_a_wrong_call_is_explained(hspeak, arguments, status, message):
    outcome = hspeak("test", *arguments.split(), test_a_hss=one_test("noop"), notes_txt="hello")
    assert (outcome.status, message in outcome.out + outcome.err) == (status, True)


def test_an_editor_can_list_tests_and_read_their_results(hspeak):
    files = {"test_a_hss": "include, b.hss\n" + one_test("trace value(7)\nassert(false)")}
    files["b_hss"] = "\nscript, test other ()"
    assert hspeak("test", "--list", **files).out.splitlines() == [
        "test_a.hss: test other",
        "test_a.hss: test it",
    ]
    listing = hspeak("test", "--list", "--json")
    places = [(it["file"], it["line"]) for it in map(json.loads, listing.out.splitlines())]
    assert (listing.status, places) == (
        0,
        [(str(Path.cwd() / "b.hss"), 2), (str(Path.cwd() / "test_a.hss"), 2)],
    )
    outcome = hspeak("test", "--json")
    passed, failed = map(json.loads, outcome.out.splitlines())
    assert (outcome.status, passed["failure"], failed["output"]) == (1, [], ["7 = 7"])
    assert failed["failure"][0].startswith("test_a.hss:4:1: error")
