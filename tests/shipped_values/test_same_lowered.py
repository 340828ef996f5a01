"""Text, lists and records do the same lowered as in a run."""

import re
from pathlib import Path

import pytest

from benchmarks.lowering import nodes_with_values
from compat.files.lumps import open_lumps
from hspeak.targets.lowering.run_time_part import run_time_part
from hspeak.targets.values.layout import RUN_TIME_FOLDER
from tests.lowering.support import MEANT, Both, main
from tests.shipped_values.support import LoweredGame, collect_at_every_chance

RECORD = 'define record(enemy, name = "", hp = 10)\n'


def agreed(body, rest="", *, legacy=True, errors=0, **options):
    both = Both(main(body, rest), legacy=legacy, **options)
    assert both.lowered.ok, both.lowered.diagnostics
    collect_at_every_chance(both.lowered)
    runs = both.play(faults=True)
    assert runs[0].timed == runs[1].timed
    assert [sum(each.count for each in run.faults) for run in runs] == [errors] * 2
    return runs[1].traces


def test_sorting_shuffling_and_searching():
    body = r"""
    variable(numbers, words, i)
    for (i, 1, 40) do (append(numbers, random(-50, 50)))
    sort(numbers), trace value(numbers)
    shuffle(numbers), trace value(numbers)
    words := ["pear", "", "\xe9clair", "pea", "pears", "Zoo", "pear\x00", "apple pie", "apple"]
    sort(words), trace value(words)
    trace value(find(words, "pe" + "a"), find("banana", "nan"), find("banana", ""), find("", "a"))
    """
    assert re.findall(r"= (-?\d)", agreed(body)[-1]) == ["4", "2", "0", "-1"]


def test_commands_take_text_and_no_numbered_string_is_seen_to_change():
    body = """
    variable(i, sl)
    for (i, 250, 300 -- 45) do ($i = ("kept " + i))
    sl := create text
    set slice text(sl, "HP " + 5), get slice text(1, sl), trace(1)
    trace value(string length("four"), search string("banana", "nan"))
    trace value(string equal("kept 255", i -- 1))
    string sprintf(2, "%s and %s, %d", "this", i -- 1, 7), trace(2)
    copy string(i -- 2, "copied"), concatenate strings(i -- 1, " more")
    string to globals("Hi", 10, 2), trace value(read global(10), read global(11))
    for (i, 250, 300 -- 45) do (trace(i))
    """
    traces = agreed(body, full=True)
    assert traces[3] == "this and kept 255, 7"
    assert traces[-3:] == ["kept 253", "copied", "kept 255 more"]


def test_assertions_compare_contents():
    agreed('assert([1] == [1]), assert("a" + 1 <> "a1"), assert(["a"] == ["b"])', errors=2)


def test_a_game_s_own_assertions_show_both_sides():
    rest = "define constant(255, assert expression string)\nscript, assert failure (trace(255))"
    (told,) = agreed('$255="old", assert(["a"] == ["b"]), assert("a" == "a")', rest)
    assert told.endswith('[actual values were ["a"] == ["b"]]')


def test_a_script_has_one_id_whatever_it_is_given():
    body = 'trace value(script id(new script(hold("a"))) == script id(new script(hold(1))))'
    assert agreed(body, "script, hold, it (wait)", legacy=False)[0].endswith("= 1")


def test_threads_in_one_block_keep_their_places_in_a_list():
    body = """
    variable(i, word)
    for (i, 1, 2) do (new script(for each(word, ["a" + i, "b" + i]) do (trace(word + slowly("!")))))
    """
    traces = agreed(body, "script, slowly, it (wait, return(it))", legacy=False)
    assert traces == ["a1!", "a2!", "b1!", "b2!"]


def test_a_paused_script_keeps_its_arguments_until_it_is_killed():
    body = """
    variable(i, last)
    for (i, 1, 3) do (kill script(last), last := new paused script(show(["a" + i], enemy("b" + i))))
    i := length("c" + i + list of(3, "d")[0]), wait
    resume script(last)
    """
    both = Both(main(body, RECORD + "script, show, a, b (trace value(a, b))"))
    collect_at_every_chance(both.lowered)
    game = LoweredGame(both)
    game.game.play(5)
    assert game.played.traces == ['a = ["a3"], b = enemy(name = "b3", hp = 10)']
    assert game.values_in_use() == 1


def test_a_long_literal_list():
    words = ", ".join(f'"word {number}"' for number in range(150))
    both = Both(main(f"variable(a), a := [{words}], trace(a[0] + a[70] + a[-1])"), legacy=True)
    assert both.agreed() == [(0, "word 0word 70word 149")]


def test_computed_ids_do_not_reach_the_globals_that_hold_values():
    body = 'variable(i), name := "Ann", for (i, 0, 9) do (write global(i, 7)), trace(name)'
    assert agreed(body, "global variable(1, name)") == ["Ann"]


def test_nor_can_they_spoil_the_heap():
    body = """
    variable(i)
    names := ["Ann"]
    for (i, 16382, 16450) do (write global(i, 7))
    for (i, 49990, 50000) do (write global(i, 8))
    trace value(names, read global(16383), read global(50000))
    """
    traces = agreed(body, "global variable(1, names)", errors=67 + 10)
    assert traces == ['names = ["Ann"], read global(16383) = 7, read global(50000) = 8']


def test_importing_and_exporting_globals_leaves_values_alone():
    body = """
    variable(mine, last)
    name := "Ann", n := 1, write global(50000, 5), save in slot(1)
    name := "Bob" + 1, mine := [name + 2], n := 2, write global(50000, 6)
    export globals(1, 2, 20000)
    n := 3, import globals(1), trace value(name, mine, n, read global(50000), import globals(1, 2))
    n := 4, import globals(1, 0, last := 30000), trace value(name, n)
    load from slot(1)
    """
    rest = "global variable(1, name, 2, n)\nplotscript, loaded (trace value(name, n))"
    traces = agreed(body, rest, toml='[triggers]\nnew-game = "main"\nload-game = "loaded"')
    assert traces[-1] == 'name = "Ann", n = 2'


def test_the_commonest_things_are_cheap():
    """A literal may cost ten nodes more than with `$1="Hello"`, where these two take 4 and 6."""
    most = {
        "n := items[i]": 25,
        "items[i] := n": 25,
        "n := items[-1]": 25,
        "items[-1] := n": 25,
        'trace("Hello")': 4 + 10,
        'n := string length("Hello")': 6 + 10,
    }
    for (work, limit), nodes in zip(most.items(), nodes_with_values([*most], 1), strict=True):
        assert 10 < nodes <= limit, work


def scripts_written(body):
    return set(
        re.findall(r"^script, mt:([a-z ]+)", Both(main(body), legacy=True).text, re.MULTILINE)
    )


def test_only_what_is_used_is_written():
    assert "collect garbage" not in scripts_written('trace("Gold: " + party money)')
    with_list = scripts_written("trace value(length([1]))")
    assert "collect garbage" in with_list
    assert not with_list & {"append text", "sort list", "grow list", "update records", "join all"}


def test_a_game_with_no_values_gains_nothing(hspeak):
    run_time_part().add(RUN_TIME_FOLDER)
    hspeak("-k", "game.hss", game_hss=main("new script(wait)", MEANT))
    lumps = open_lumps(Path("game.hs"))
    everything = b"".join(lumps[name] for name in lumps)
    assert b"mt:dispatcher" in everything
    assert b"garbage" not in everything


def test_both_commands_ship_a_legacy_game_with_no_dispatcher(hspeak):
    rest = RECORD + "script, describe, e (return(e.name + e.hp))"
    source = main('blocking script, trace(describe(enemy("Bat")))', rest)
    assert hspeak("lower", "--legacy", "game.hss", "-o", "out.hss", game_hss=source).status == 0
    assert hspeak("-k", "--legacy", "game.hss").status == 0
    assert [hspeak("run", output).out for output in ("out.hss", "game.hs")] == ["Bat10\n"] * 2
    assert not re.search("join all|bug 430", Path("out.hss").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("body", "rest", "code", "lines"),
    [
        (
            "variable(x)\nx := 0.5\ntrace value(x)\nx := square root(2)",
            "",
            "fraction-in-engine",
            [3, 5],
        ),
        ("noop", "define record(ball,\nspeed = [0.5])", "fraction-in-engine", [5]),
        ("roll(1)", "script, roll, speed = 1.5 ()", "fraction-in-engine", [4]),
        (
            'trace("a")\nwrite global(16384, 1)',
            "global variable(49999, g)",
            "value-globals",
            [3, 5],
        ),
        ('trace("a")', "define constant(49900, first value global)", "value-globals", [4]),
        ('trace("a")', "define constant(49999, multitasking global)", "value-globals", [4]),
    ],
)
def test_what_the_engine_cannot_hold_is_refused_at_its_line(body, rest, code, lines):
    assert Both(main(body, rest)).warnings == [(code, line) for line in lines]


@pytest.mark.parametrize("command", [("check",), ("-k",), ("lower", "-o", "out.hss")])
def test_every_command_refuses_what_legacy_mode_lacks(hspeak, command):
    for body, message in (
        ("trace value(0.5)", "multdiv"),
        ('new script(trace("a"))', "multitasking"),
    ):
        outcome = hspeak(*command, "--legacy", "game.hss", game_hss=main(body))
        assert outcome.status == 1
        assert message in outcome.out + outcome.err
