"""Tests that play a whole game, and compare its account with the one in `NAME.MODE.expected`."""

import os
import re
from collections.abc import Collection
from contextlib import chdir, suppress
from dataclasses import replace
from difflib import unified_diff
from functools import partial
from io import StringIO
from pathlib import Path

from compat.base.text import FileError, printable, read_text
from compat.core.faults import Fault
from compat.core.state import Event
from compat.files.atomic import write_atomically
from compat.rules.screens import STEP_FAILED
from hspeak.api.game import Game
from hspeak.language.syntax.source import Source
from hspeak.play.project import GAME_FILE, is_rpg, open_project
from hspeak.reports.account import (
    Account,
    fault_lines,
    renaming_files,
    stopped_line,
    tally_lines,
    unfinished_lines,
)
from hspeak.reports.console import FAILED, SUCCEEDED
from hspeak.tools.assertions import compile_for_checking
from hspeak.tools.deadlocks import EndlessWaits
from hspeak.tools.overwriting import make_way
from hspeak.tools.suites.cases import MODES, AuthorsTest, SuiteOptions, Verdict, compile_errors
from hspeak.tools.suites.coverage import image_for

_SUFFIXES = tuple(f".{mode}.expected" for mode in MODES)
_USUAL_NAME = "play"
_VERSION = 3
#: The kinds of event that versions before this one left out.
_NEW_KINDS = frozenset({"npc", "money", "item", "party", "asked-box"})
_VERSION_LINE = re.compile(r"# hspeak account, version ([0-9]{1,9})[ \t]*\n")
#: What version 1 said of the commands that it passed over, many of which are now modelled.
_PASSED_OVER = re.compile(r"(?m)^These commands are not modelled, .*? gave 0: (.*)\n")
#: The last line of an account of any version.
_MARK = rb"(?m)^Exit status [01]\s*$"
#: Other errors can be the very thing that an account is kept to show.
_NEVER_RIGHT = ("assertion", "deadlock", STEP_FAILED)


def is_account(path: Path) -> bool:
    return path.name.endswith(_SUFFIXES)


def account_cases(path: Path, options: SuiteOptions) -> list[AuthorsTest]:
    name, mode, _ = path.name.rsplit(".", 2)
    if options.modes and mode not in options.modes:
        return []
    return [AuthorsTest(path, path, 1, f"{name} [{mode}]", partial(_compare, path, options))]


def missing_accounts(folder: Path, options: SuiteOptions) -> list[Path]:
    """What to store for a game that has no account yet."""
    if any(map(is_account, folder.iterdir())):
        return []
    return [folder / f"{_USUAL_NAME}.{mode}.expected" for mode in options.modes or MODES]


class _Transcript(Account):
    """What `hspeak run` shows on a terminal."""

    def __init__(self, version: int = _VERSION, untold: Collection[str] = ()) -> None:
        """Calls to the `untold` commands are left out."""
        self.text = StringIO()
        self._untold, self._untold_kinds = untold, _NEW_KINDS if version < _VERSION else ()
        super().__init__(self.add, self._begin_line)

    def add(self, *lines: str) -> None:
        self.text.writelines(f"{printable(line)}\n" for line in lines)

    def _begin_line(self, text: str) -> None:
        self.text.write(printable(text))

    def traced(self, text: str) -> None:
        super().traced(text)
        self.add(*text.split("\n"))

    def happened(self, event: Event) -> None:
        is_untold = event.kind == "recorded" and event.details["name"] in self._untold
        if not is_untold and event.kind not in self._untold_kinds:
            super().happened(event)

    def faulted(self, fault: Fault) -> None:
        self.add(*fault_lines(fault))


def _compare(path: Path, options: SuiteOptions) -> Verdict:
    name, mode, _ = path.name.rsplit(".", 2)
    game, shared = options.game_for(path), options.shared
    if shared.host:
        raise FileError(f"{path} is the account of an OHRRPGCE game, so it cannot go with --host")
    if game is None:
        raise FileError(f"there is no {GAME_FILE} beside {path}: name its game with --game")
    game = game / GAME_FILE if (game / GAME_FILE).is_file() else game
    plotscr = shared.plotscr and shared.plotscr.absolute()
    includes = [each.absolute() for each in shared.include]
    if not game.exists():
        raise FileError(f"there is no game called {game}")
    # A real game's parts are read as they are needed, by which time the folder has changed back.
    target = game.absolute() if is_rpg(game) else game.name
    # An account names files as seen from the game's folder, wherever the tests are run from.
    with chdir(game.parent):
        project = open_project(str(target), plotscr=plotscr, includes=includes)
        program = compile_for_checking(project)
        if not program.ok:
            return Verdict(compile_errors(program))
        image = image_for(program, options.coverage)
        portable = renaming_files({each.name: _portable_name(each) for each in program.sources})
    setup = replace(shared.set_up(project.data, program), multitasking=MODES[mode], image=image)
    stored, version, passed_over = _stored(path)
    # One to store, and one to compare if the account was stored when less was told.
    transcripts = [_Transcript(), *[_Transcript(version, passed_over)] * (version < _VERSION)]
    keys = path.with_name(f"{name}.input")
    played = Game.from_setup(setup, options.player_for(keys), *transcripts)
    ending = played.play(shared.ticks)
    core = played.run.core
    for transcript in transcripts:
        transcript.flush()
    EndlessWaits(program).report(core)
    never_right = _NEVER_RIGHT + ("unmodelled",) * shared.strict
    if broken := [each for each in core.faults.all if each.code in never_right]:
        lines = [line for each in broken for line in fault_lines(each)]
        return Verdict([*lines, "No account can hold that as the right answer."])
    for transcript in transcripts:
        transcript.add(stopped_line(core, ending), *unfinished_lines(core), *tally_lines(core))
        transcript.add(f"Exit status {FAILED if core.faults.has_errors else SUCCEEDED}")
    account, stored = portable(transcripts[-1].text.getvalue()), portable(stored)
    if account == stored:
        return Verdict()
    if options.update:
        sources = (str(game.parent / each.name) for each in program.sources)
        make_way(path, _MARK, shared, (str(game), str(keys), *sources))
        text = f"# hspeak account, version {_VERSION}\n{portable(transcripts[0].text.getvalue())}"
        write_atomically(path, text.encode(errors="backslashreplace"))
        return Verdict(updated=True)
    changes = unified_diff(stored.splitlines(), account.splitlines(), "stored", "now", lineterm="")
    return Verdict([f"the game no longer plays as {path} says; --update accepts that", *changes])


def _portable_name(source: Source) -> str:
    """The same on every system, and wherever hspeak and the game are kept."""
    path = Path(source.name)
    if not source.library:
        # On Windows, no relative path leads to another drive.
        with suppress(ValueError):
            return Path(os.path.relpath(path) if path.is_absolute() else path).as_posix()
    return path.name


def _stored(path: Path) -> tuple[str, int, list[str]]:
    """Its text, its version and the commands that it passed over. Version 1 had no version line."""
    text = read_text(path) if path.exists() else ""
    if not (line := _VERSION_LINE.match(text)):
        listed = ", ".join(_PASSED_OVER.findall(text))
        return _PASSED_OVER.sub("", text), 1, re.findall(r"\b([^,(]+) \([0-9,]+\)", listed)
    if int(line[1]) > _VERSION:
        raise FileError(f"{path} is an account of version {line[1]}: it needs a newer hspeak")
    return text[line.end() :], int(line[1]), []
