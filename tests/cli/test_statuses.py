"""No command reports success when something went wrong, or when nothing was checked."""

import pytest

from hspeak import UsageError
from hspeak.testing import Playthrough, load

QUICKLY = {"races": ["--runs", 3], "compare": [], "run": [], "timeline": []}


@pytest.mark.parametrize("command", ["run", "timeline", "races"])
@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("wait for script(new script(wait for script(1)))", "one another"),
        ("wait for script(new paused script(noop))", "never resumed"),
        ("new script(while (true) do (wait)), wait for child scripts", "a loop that never ends"),
        ("together(while (true) do (wait), wait(3)), show text box(0)", "never gets past"),
        ("new paused script(noop), wait for child scripts", "never resumed"),
        ("assert(hero x == 3)", "the sides were"),
    ],
)
def test_a_deadlock_or_an_error_is_a_failure(hspeak, command, body, message):
    source = f"plotscript, main ({body})"
    # A game with a loop in it never comes to rest.
    limit = ["--ticks", 50] * ("while" in body)
    status, out, err = hspeak(command, "main.hss", *QUICKLY[command], *limit, main_hss=source)
    assert (status, (out + err).count(message)) == (1, 1)


@pytest.mark.parametrize(
    "body",
    [
        "together(spin, spin)",
        "first of(do(together(spin, spin), noop), wait(99)), noop",
        "while (true) do (together(wait(7), wait(9)), noop)",
    ],
)
def test_branches_may_loop_for_ever_if_nothing_is_kept_waiting(hspeak, body):
    source = f"plotscript, main ({body})\nscript, spin (while (true) do (wait))"
    status, _, err = hspeak("run", "main.hss", "--ticks", 20, main_hss=source)
    assert (status, "never ends" in err) == (0, False)


def test_a_wait_for_a_script_that_may_yet_be_resumed_is_no_deadlock(hspeak):
    source = "plotscript, main (wait for script(new paused script(noop)))"
    source += "plotscript, on key (resume all scripts)"
    assert hspeak("run", "main.hss", main_hss=source).status == 0


@pytest.mark.parametrize("command", ["races", "compare", "timeline", "test"])
def test_no_ticks_is_a_wrong_call(hspeak, command):
    assert hspeak(command, "main.hss", "--ticks", 0, main_hss="script, main ()").status == 2
    with pytest.raises(UsageError, match="at least 1"):
        load("main.hss", ticks=0)


@pytest.mark.parametrize("call", ["races --runs 3", "races --input a.input", "compare"])
def test_a_search_in_which_no_script_ran_has_failed(hspeak, call):
    files = {"game_toml": "", "main_hss": "plotscript, unused (wait)", "a_input": ""}
    status, out, _ = hspeak(*call.split(), ".", **files)
    assert (status, "nothing was checked" in out) == (1, True)


def test_races_cannot_ignore_everything(hspeak):
    kinds = ["assertion", "error", "deadlock", "suspended", "dead-end", "lost-update"]
    words = [f"--ignore={kind}" for kind in kinds]
    assert hspeak("races", "main.hss", *words, main_hss="script, main ()").status == 2


def test_a_search_that_an_ignored_runaway_ends_has_failed(hspeak, monkeypatch):
    monkeypatch.setattr("hspeak.tools.races.finder._BUDGET", 1000)
    source = "plotscript, main (while (true) do ())"
    status, out, _ = hspeak("races", "main.hss", "--runs", 5, "--ignore", "error", main_hss=source)
    assert (status, "which ended the search" in out) == (1, True)


def test_a_game_s_own_set_up_for_assert_hides_nothing_from_races(hspeak):
    source = """define constant(1, assert expression string)
        script, assert failure (noop)
        plotscript, main (assert(hero x == 3))"""
    status, out, _ = hspeak("races", "main.hss", "--runs", 3, main_hss=source)
    assert (status, "assertion failed" in out) == (1, True)


def test_an_unmodelled_command_fails_a_test_and_a_search_counts_it_once(hspeak):
    source = """define function(9999, oracle, 0)
        plotscript, main (ask, wait, ask, trace($0="after"))
        script, ask (oracle)
        script, test it (main)"""
    for call, status in [("test", 1), ("races --runs 5", 1), ("compare --explore 3", 0)]:
        outcome = hspeak(*call.split(), "main.hss", main_hss=source)
        assert (outcome.status, outcome.out.count("`oracle` is not modelled")) == (status, 1)
    assert hspeak("compare", "main.hss", "--strict").status == 1
    played = load("main.hss").play(Playthrough())
    assert ([each.kind for each in played.failures], played.traces) == (["error"], ["after"])
