"""`hspeak compare`."""

import shlex
from pathlib import Path

import pytest

from hspeak.tools.playthroughs.playthrough import Move, Playthrough, shrink

GAME = """global variable(1, gold)
plotscript, main, begin
  blocking script
  set timer(0, 1, 1, @other)
  wait(4)
  {}
end
plotscript, other (blocking script, wait(3))
plotscript, unused (blocking script)
"""
WAVING = {
    "main_hss": """plotscript, main (blocking script, wait(50), trace($0="done"))
        plotscript, wave (blocking script, if (new keypress(key:W)) then (wait(3)))""",
    "game_toml": 'triggers.on-keypress = "wave"',
}


def test_runs_that_agree_exit_with_0(hspeak):
    outcome = hspeak("compare", "main.hss", main_hss=GAME.format("gold := 1"))
    assert outcome == (0, "The two modes agree over 8 ticks, which ran 2 of its 3 scripts.\n", "")


def test_the_first_tick_that_differs_is_shown_with_each_sides_scripts_and_lines(hspeak):
    source = GAME.format('trace($0="hello"), wait')
    status, out, _ = hspeak("compare", "main.hss", "--free", "Other", main_hss=source)
    assert status == 1
    assert out.splitlines() == [
        "The two modes part in tick 4.",
        "",
        "In legacy mode:",
        "    nothing happens",
        "    then other #2, at main.hss:8: waiting 1 more tick",
        "    then main #1, at main.hss:5: waiting 3 more ticks, and buried under other #2",
        "",
        "In multitasking mode:",
        "    main #1 (main.hss:5) runs",
        "  > main #1 (main.hss:6) traces: hello",
        "    then other #2, at main.hss:8: waiting 1 more tick",
        "    then main #1, at main.hss:6: waiting 1 more tick",
        "",
        "Afterwards string 0 is '' in legacy mode, and 'hello' in multitasking mode.",
    ]
    assert Path("main.hss").read_text() == source


@pytest.mark.parametrize(
    ("deed", "told"),
    [
        ("gold := 5", "global `gold` is 0 in legacy mode, and 5"),
        ("write global(77, 5)", "global 77 is 0"),
        ("suspend player", "suspend flags is 0 in legacy mode, and 2"),
        ("put hero(0, 5, 6)", "hero 0 is (0, 0, 2) in legacy mode, and (5, 6, 2)"),
        ("create container", "is absent in legacy mode"),
        ("read global(-1)", "> main #1 (main.hss:6) error: "),
    ],
)
def test_a_difference_that_makes_no_event_is_found_too(hspeak, deed, told):
    status, out, _ = hspeak("compare", "main.hss", "--free", "main", main_hss=GAME.format(deed))
    assert (status, out.splitlines()[0]) == (1, "The two modes part in tick 4.")
    assert told in out


def test_it_owns_up_when_the_freed_script_never_ran(hspeak):
    status, out, _ = hspeak("compare", "main.hss", "--free", "unused", main_hss=GAME.format(""))
    assert (status, out.splitlines()[1].partition(",")[0]) == (1, "But `unused` never ran")


def test_both_sides_get_the_same_input_and_seed(hspeak):
    source = GAME.format("trace value(wait for key, random(0, 99999), fight formation(0))")
    files = {"main_hss": source, "a_input": "20 press a\nbattle flee"}
    outcome = hspeak("compare", "main.hss", "--input", "a.input", "--seed", 9, **files)
    assert outcome.out.startswith("The two modes agree over 23 ticks")


def test_exploring_finds_the_key_that_matters_and_leaves_a_file_that_replays_it(hspeak):
    assert hspeak("compare", ".", "--explore", 5, "--ticks", 60, **WAVING).status == 0
    assert hspeak("compare", ".", "--free", "wave").out.startswith("The two modes agree")
    status, out, err = hspeak("compare", ".", "--free", "wave", "--explore", 40, "--ticks", 60)
    assert (status, Path("difference.input").read_text()) == (1, "0 press key:w\n")
    assert "Tried 1 of 40 play-throughs" in err
    replayed = hspeak(*shlex.split(out.rpartition("Replay it with: hspeak")[2]))
    assert (replayed.status, out.startswith(replayed.out)) == (1, True)


def test_anywhere_begins_in_each_script_on_its_own_map(hspeak):
    source = """plotscript, main (blocking script, suspend player)
        plotscript, ring (blocking script, wait(3))
        plotscript, far away, n, who, begin
          blocking script
          if (current map == 1 && n == 7) then (set timer(0, 0, 1, @ring), wait(2), trace(0))
        end"""
    toml = 'maps.1.npcs.0 = { at = [4, 4], script = "far away", argument = 7 }'
    options = ("compare", ".", "--explore", 3, "--ticks", 20)
    assert "ran 1 of its 3" in hspeak(*options, main_hss=source, game_toml=toml).out
    assert "ran 3 of its 3" in hspeak(*options, "--anywhere").out
    status, out, _ = hspeak(*options, "--anywhere", "--free", "far away")
    replay = out.rpartition("Replay it with: hspeak")[2]
    assert '--start "far away,7,-1" --map 1 --at 4,5' in replay
    assert hspeak(*shlex.split(replay)).status == status == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--free", "mian"], "did you mean `main`?"),
        (["--free", "wait for menu"], "does not begin with `blocking script`"),
        (["--legacy"], "runs both modes"),
        (["--explore", 0], "needs 1 or more"),
        (["--explore", 1, "--input", "a"], "in place of --input"),
        (["--anywhere"], "goes with --explore"),
        (["--real-clock"], "cannot be repeated"),
        (["--out", "lost"], "there is no folder called lost"),
    ],
)
def test_a_wrong_call_exits_with_2(hspeak, options, message):
    status, _, err = hspeak("compare", "main.hss", *options, main_hss=GAME.format(""))
    assert (status, message in err) == (2, True)


def test_shrinking_keeps_only_what_is_needed():
    moves = [Move(10 * at + 5, "hold", "up" if at % 50 else "use", 9) for at in range(1, 200)]
    long = Playthrough(tuple(moves), ("lose",), 5, "oldest first", (("a", 4), ("b", 4)))

    def fails(each):
        uses = [move.tick for move in each.moves if move.what == "use"]
        return len(uses) > 1 and uses[1] - uses[0] > 6 and dict(each.delays).get("b", 0) > 1

    assert str(shrink(long, fails)) == "delay b by 2\n0 press use\n7 press use\n"


def test_exploring_reads_a_long_opening_and_then_finds_its_way_to_a_far_npc(hspeak):
    source = """plotscript, main, begin
          blocking script
          variable(page)
          for (page, 1, 50) do (show text box(1), wait for text box)
        end
        plotscript, hermit (blocking script)"""
    toml = """boxes.1.text = "Long ago"
        maps.0.doors.0 = { at = [20, 0], to = { map = 1, door = 0 } }
        maps.1 = { doors.0.at = [0, 0], npcs.0 = { at = [9, 12], script = "hermit" } }"""
    options = ("compare", ".", "--explore", 4, "--ticks", 800)
    assert "ran 2 of its 2" in hspeak(*options, main_hss=source, game_toml=toml).out


def test_anywhere_is_suggested_and_passes_over_scripts_that_have_run(hspeak):
    source = "plotscript, main (blocking script)\n" + "".join(
        f"plotscript, {one}{n}, called (blocking script, if (called == 0) then ({other}{n}(1)))\n"
        for n in range(6)
        for one, other in ("ab", "ba")
    )
    options = ("compare", "main.hss", "--explore", 7, "--ticks", 5)
    assert "add --anywhere" in hspeak(*options, main_hss=source).out
    assert "ran 13 of its 13" in hspeak(*options, "--anywhere").out
