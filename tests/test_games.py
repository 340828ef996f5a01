"""Each game in testgames/ plays as its `play.MODE.expected` files say.

After a change that is meant to alter them, run this with `HSPEAK_UPDATE=1` and read the diff.
"""

import os
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

import pytest

from hspeak.cli.main import main

GAMES = sorted(path.parent for path in Path(__file__).parents[1].glob("testgames/*/game.toml"))


class Terminal(StringIO):
    """On a terminal, traces take their places in the account."""

    def isatty(self):
        return True


@pytest.mark.parametrize("mode", ["threads", "legacy"])
@pytest.mark.parametrize("game", GAMES, ids=lambda path: path.name)
def test_the_account_is_as_expected(game, mode, monkeypatch):
    monkeypatch.chdir(game)
    keys = ["--input", "play.input"] if Path("play.input").exists() else []
    with redirect_stdout(screen := Terminal()), redirect_stderr(screen):
        status = main(["run", ".", f"--{mode}", "--strict", "--ticks", "500", *keys])
    account, expected = f"{screen.getvalue()}Exit status {status}\n", Path(f"play.{mode}.expected")
    if os.environ.get("HSPEAK_UPDATE"):
        expected.write_text(account, encoding="utf-8", newline="\n")
    assert account == expected.read_text(encoding="utf-8")
