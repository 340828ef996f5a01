"""Each game in testgames/races has one bug, which `hspeak races` finds, and a fixed version."""

from pathlib import Path

import pytest

GAMES = Path(__file__).parents[2] / "testgames" / "races"
#: The kind of failure, and a line that `hspeak run` prints when it replays that.
BUGS = {
    "after-you": ("deadlock", "these scripts are waiting for one another"),
    "last-arrow": ("assertion", "assertion failed: arrows >= 0"),
    "lost-interest": ("lost-update", "Banker is used"),
    "popped-balloon": ("error", "0 is not a slice handle"),
    "two-cutscenes": ("suspended", "Lever is used"),
    "who-goes-first": ("assertion", "assertion failed: gate is open"),
}
QUICKLY = ("--runs", 150, "--ticks", 100, "--quiet")


def test_every_game_is_listed():
    assert sorted(path.name for path in GAMES.iterdir()) == sorted(BUGS)


@pytest.mark.parametrize("name", BUGS)
def test_the_bug_is_found_shrunk_and_replayed_and_the_fix_cures_it(hspeak, name):
    game, (kind, replayed) = GAMES / name, BUGS[name]
    status, out, _ = hspeak("races", game, *QUICKLY)
    report = out.splitlines()
    assert (status, report[0].split()[0], report[-1][:15]) == (1, kind, "Found 1 failure")
    assert ("only when the order changes" in out) == (name == "who-goes-first")

    [file] = Path().iterdir()
    assert len(file.read_text().splitlines()) <= 3
    assert replayed in hspeak("run", game, "--input", file, "--ticks", 120).err
    assert hspeak("races", game, "--input", file).out.splitlines()[0] == report[0]

    fixed = ("races", game / "fixed.hss", "--game", game, *QUICKLY)
    assert hspeak(*fixed, "--input", file) == (0, "Nothing was found.\n", "")
    assert hspeak(*fixed, "--runs", 50).status == 0
