"""The options of `hspeak races`, and `hspeak.testing`."""

from itertools import islice
from pathlib import Path

import pytest
from hypothesis import find, given, settings

from hspeak import CompileError
from hspeak.cli import races
from hspeak.testing import Move, Playthrough, load
from hspeak.tools.races import strategies

GAMES = Path(__file__).parents[2] / "testgames" / "races"
TWO_BUGS = """global variable(1, Gold Coins)
plotscript, main, x, begin
  new script(wait, gold coins += 1), x := gold coins, wait(2), gold coins := x
  assert(random(0, 3))
end"""
BRIEFLY = ("races", "main.hss", "--runs", 50, "--ticks", 20)


def test_every_failure_is_reported_on_one_core_or_several(hspeak):
    alone = hspeak(*BRIEFLY, main_hss=TWO_BUGS)
    assert alone.out.splitlines()[-1].startswith("Found 2 failures in 50 play-throughs")
    assert "Tried 25 of 50 play-throughs" in alone.err
    assert Path("assertion.input").read_text().startswith("seed ")
    assert {path.name for path in Path().iterdir()} == {
        "main.hss",
        "assertion.input",
        "lost-update.input",
    }
    assert hspeak(*BRIEFLY, "--jobs", 2).out.splitlines()[-1] == alone.out.splitlines()[-1]


def test_kinds_and_globals_can_be_ignored(hspeak):
    ignoring = ("--ignore", "assertion", "--ignore", "gold coins")
    assert hspeak(*BRIEFLY, *ignoring, main_hss=TWO_BUGS).status == 0
    status, _, err = hspeak(*BRIEFLY, "--ignore", "dedlock")
    assert (status, "did you mean `deadlock`?" in err) == (2, True)


def test_a_late_trigger_is_a_change_of_order_and_no_file_is_overwritten(hspeak):
    source = """global variable(1, rung)
        plotscript, main (set timer(0, 0, 1, @ring), wait(2), assert(rung))
        script, ring (rung := true)"""
    out = hspeak(*BRIEFLY, "--runs", 150, main_hss=source, assertion_input="mine").out
    assert "only when the order changes" in out
    assert Path("assertion.input").read_text() == "mine"
    assert "delay ring by " in Path("assertion-2.input").read_text()


def test_without_hypothesis_it_says_what_to_install(hspeak, monkeypatch):
    monkeypatch.setattr(races, "find_spec", lambda name: None)
    status, _, err = hspeak(*BRIEFLY, main_hss=TWO_BUGS)
    assert (status, "pip install hypothesis" in err) == (2, True)


def test_a_play_through_gives_its_failures_traces_and_globals():
    outcome = load(GAMES / "last-arrow").play(Playthrough((Move(0, "tap", "use", 9),)))
    assert [failure.kind for failure in outcome.failures] == ["assertion"]
    assert (outcome.globals, outcome.traces) == ({"arrows": -1}, [])


def test_hypothesis_can_find_and_shrink_with_the_strategies():
    game = load(GAMES / "who-goes-first", ticks=20)
    found = find(game.playthroughs(change_order=True), lambda each: game.play(each).failures)
    assert not found.follows_rules
    assert not found.moves


FIXED = load(GAMES / "last-arrow" / "fixed.hss", game=GAMES / "last-arrow", ticks=60)


@settings(max_examples=20)
@given(FIXED.playthroughs())
def test_an_authors_own_property(playthrough):
    assert playthrough.follows_rules
    assert FIXED.play(playthrough).globals["arrows"] in range(4)


def test_a_game_that_does_not_compile_is_refused(tmp_path):
    (tmp_path / "main.hss").write_text("plotscript, main (wiat)")
    with pytest.raises(CompileError, match=r"main\.hss:1:19: .*wiat"):
        load(tmp_path / "main.hss")


def test_a_loop_that_forgets_to_wait_ends_the_search(hspeak, monkeypatch):
    monkeypatch.setattr("hspeak.tools.races.finder._BUDGET", 1000)
    source = "global variable(1, busy)\nplotscript, main (busy := true, while (busy) do ())"
    status, out, _ = hspeak(*BRIEFLY, main_hss=source)
    assert (status, "without waiting" in out, "in 1 play-through," in out) == (1, True, True)


def test_waiting_for_a_script_that_nothing_resumes_is_a_deadlock(hspeak):
    source = "plotscript, main (wait for script(new paused script(wait)))"
    assert "which is paused and is never resumed" in hspeak(*BRIEFLY, main_hss=source).out
    assert hspeak(*BRIEFLY, main_hss=f"{source}\nplotscript, b (resume all scripts)").status == 0


def test_ctrl_c_shows_what_has_been_found(hspeak, monkeypatch):
    def until_ctrl_c(*arguments, variations=strategies.variations):
        yield from islice(variations(*arguments), 25)
        raise KeyboardInterrupt

    monkeypatch.setattr(strategies, "variations", until_ctrl_c)
    status, out, _ = hspeak(*BRIEFLY, main_hss=TWO_BUGS)
    assert (status, "Replay it with" in out) == (130, True)
