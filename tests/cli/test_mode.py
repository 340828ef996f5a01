"""Rule 1.2: every command finds the mode in the same way."""

from pathlib import Path

import pytest

from hspeak import Game
from tests.cli.fixture import hspeak as hspeak

RACE = """
plotscript, main (set timer(0, 0, 1, @slow), wait(2), trace($0="main"))
plotscript, slow (wait(3), trace($0="slow"))
"""
THREADS, LEGACY = "main\nslow\n", "slow\nmain\n"
ON, OFF = (f"define constant({value}, multitasking)" for value in ("true", "false"))
GAMES = {"on_toml": "", "off_toml": "bits.multitasking = false"}
USES = ["blocking script", "new script(wait)", "new paused script(wait)", "current script"]


@pytest.mark.parametrize(
    ("line", "options", "trace"),
    [
        ("", "", LEGACY),
        ("", "--threads", THREADS),
        ("", "--game on.toml", THREADS),
        ("", "--game off.toml", LEGACY),
        ("", "--game on.toml --legacy", LEGACY),
        (ON, "--game off.toml", THREADS),
        (OFF, "--game on.toml", LEGACY),
        ("script, own (blocking script)", "--game off.toml", LEGACY),
        ("script, current script ()\nscript, own (current script)", "", LEGACY),
    ],
)
def test_what_is_shipped_plays_as_the_source_does(hspeak, line, options, trace):
    options = options.split()
    assert hspeak("run", "a.hss", "--quiet", *options, a_hss=line + RACE, **GAMES).out == trace
    assert hspeak("-k", "a.hss", *options).status != 1
    assert hspeak("run", "a.hs", "--quiet").out == trace
    lowered = hspeak("lower", "a.hss", "-o", "b.hss", *options)
    if trace == THREADS:
        assert hspeak("run", "b.hss", "--quiet").out == trace
    else:
        assert (lowered.status, "runs in legacy mode" in lowered.err) == (1, True)
        assert not Path("b.hss").exists()


@pytest.mark.parametrize("use", USES)
def test_a_use_of_multitasking_is_enough_to_run_but_not_to_compile(hspeak, use):
    source = f"{RACE}script, own ({use})"
    assert hspeak("run", "a.hss", "--quiet", a_hss=source).out == THREADS
    assert Game("a.hss").multitasking
    compiled = hspeak("-k", "a.hss")
    assert (compiled.status, ON in compiled.out, Path("a.hs").exists()) == (1, True, False)


@pytest.mark.parametrize("use", ["exit thread", "pause script triggers"])
def test_what_works_in_legacy_mode_is_no_sign_of_the_other(hspeak, use):
    assert hspeak("run", "a.hss", "--quiet", a_hss=f"{RACE}script, own ({use})").out == LEGACY


def test_authors_tests_of_a_bare_source_run_in_legacy_mode(hspeak):
    test = "script, test mode (assert(read preference bit(111) == 0))"
    assert hspeak("test", "test_a.hss", test_a_hss=test).status == 0
    assert hspeak("test", "test_a.hss", "--threads").status == 1


def test_a_blank_game_is_a_new_game_and_a_bare_source_is_not(hspeak):
    Path("a.hss").write_text(RACE)
    blank = Game()
    blank.load("a.hss")
    assert (blank.multitasking, Game("a.hss").multitasking) == (True, False)


def test_a_save_keeps_the_mode_that_it_was_made_in(hspeak):
    Path("a.hss").write_text(RACE)
    before, traces = Game("a.hss", multitasking=True), []
    before.tick()
    after = Game("a.hss", on_trace=traces.append)
    after.restore(before.save())
    for _ in range(6):
        after.tick()
    assert traces == THREADS.split()


def test_check_tells_what_legacy_mode_would_refuse(hspeak):
    told = hspeak("check", "a.hss", "--game", "off.toml", a_hss="script, a (first script)", **GAMES)
    assert (told.status, ON in told.err) == (1, True)
