"""What the two kinds of test have in common."""

import os
from collections.abc import Callable, Container, Sequence
from pathlib import Path
from typing import NamedTuple

from compat.base.text import FileError
from compat.data.player import Player
from compat.files.inputs import read_input
from hspeak.api.errors import LoadError
from hspeak.language.compiler.program import Program
from hspeak.play.project import GAME_FILE
from hspeak.play.setup import OptionError, Options
from hspeak.reports.console import error_lines
from hspeak.reports.diagnostics import as_lines, errors_in
from hspeak.tools.suites.coverage import Coverage

#: By the names that options and files give them.
MODES = {"legacy": False, "threads": True}


class SuiteOptions(NamedTuple):
    shared: Options
    #: With none, each game is left in its own mode.
    modes: Sequence[str]
    update: bool
    coverage: Coverage | None

    def game_for(self, test: Path) -> Path | None:
        beside = test.with_name(GAME_FILE)
        return self.shared.game or (beside if beside.is_file() and not self.shared.host else None)

    def player_for(self, *files: Path) -> Player | None:
        """Replay the first of these that exists, or else `input`."""
        path = next((each for each in files if each.is_file()), self.shared.input)
        return read_input(path) if path else None


class Verdict(NamedTuple):
    #: Why it failed, with the gist first. Empty if it passed.
    failure: Sequence[str] = ()
    #: What it traced, and anything else that may help to explain a failure.
    output: Sequence[str] = ()
    #: Whether its stored account, or a picture, has been rewritten.
    updated: bool = False


class AuthorsTest(NamedTuple):
    #: The file that it is run from, and the one that it stands in, which that may include.
    path: Path
    home: Path
    line: int
    name: str
    attempt: Callable[[], Verdict]

    def is_run_elsewhere(self, files: Container[str]) -> bool:
        """Whether it is included from one of `files`, the real paths of all that are being run."""
        home = os.path.realpath(self.home)
        return home in files and home != os.path.realpath(self.path)

    def run(self) -> Verdict:
        try:
            return self.attempt()
        except (FileError, LoadError, OptionError) as error:
            return Verdict(error_lines(error))


def compile_errors(program: Program) -> list[str]:
    return [line for each in errors_in(program) for line in as_lines(each)]
