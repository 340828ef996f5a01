"""What the two kinds of test have in common."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from compat.base.text import FileError
from compat.data.game import GameData
from compat.files.inputs import read_input
from compat.input.player import Player
from hspeak.language.compiler.program import Program
from hspeak.play.project import GAME_FILE
from hspeak.play.session import Setup
from hspeak.reports.console import OptionError, error_lines
from hspeak.reports.diagnostics import as_lines
from hspeak.tools.suites.coverage import Coverage

#: By the names that options and files give them.
MODES = {"legacy": False, "threads": True}


class Options(NamedTuple):
    #: Chooses the scene, the seed and the like.
    set_up: Callable[[GameData, Program], Setup]
    game: Path | None
    plotscr: Path | None
    includes: Sequence[Path]
    input: Path | None
    #: With none, each game is left in its own mode.
    modes: Sequence[str]
    ticks: int
    update: bool
    coverage: Coverage | None

    def game_for(self, test: Path) -> Path | None:
        beside = test.with_name(GAME_FILE)
        return self.game or (beside if beside.is_file() else None)

    def player_for(self, *files: Path) -> Player | None:
        """Replay the first of these that exists, or else `input`."""
        path = next((each for each in files if each.is_file()), self.input)
        return read_input(path) if path else None


class Verdict(NamedTuple):
    #: Why it failed, with the gist first. Empty if it passed.
    failure: Sequence[str] = ()
    #: What it traced, and anything else that may help to explain a failure.
    output: Sequence[str] = ()
    #: Whether its stored account has been rewritten.
    updated: bool = False


class AuthorsTest(NamedTuple):
    path: Path
    line: int
    name: str
    attempt: Callable[[], Verdict]

    def run(self) -> Verdict:
        try:
            return self.attempt()
        except (FileError, OptionError) as error:
            return Verdict(error_lines(error))


def compile_errors(program: Program) -> list[str]:
    return [line for each in program.diagnostics if each.is_error for line in as_lines(each)]
