"""Tests that are scripts. Each has a game to itself, and passes if it ends with no error."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from compat.base.text import FileError, fold
from compat.core.scripts import ScriptThread
from compat.core.state import Core, Listener
from hspeak.api.game import Game
from hspeak.language.compiler.expressions import OWN_ASSERTIONS
from hspeak.language.compiler.program import Program, compile_program
from hspeak.language.compiler.symbols import Constant, Script
from hspeak.language.syntax.diagnostics import counted
from hspeak.reports.account import fault_lines, tally_lines, unfinished_lines
from hspeak.reports.console import error_lines
from hspeak.tools.suites.cases import MODES, AuthorsTest, SuiteOptions, Verdict, compile_errors
from hspeak.tools.suites.coverage import image_for
from scheduler.observer import Ending
from scheduler.thread import Thread

#: The name of the test that stands for a file which cannot be compiled.
COMPILING = "(compiling)"


def script_cases(path: Path, options: SuiteOptions) -> list[AuthorsTest]:
    try:
        file = _File(path, options)
        errors = compile_errors(file.program)
    except FileError as error:
        errors = error_lines(error)
    if errors:
        return [AuthorsTest(path, 1, COMPILING, partial(Verdict, errors))]
    return [
        AuthorsTest(
            path,
            script.span.line,
            f"{script.spelling} [{mode}]" if mode else script.spelling,
            partial(file.run, script, MODES.get(mode)),
        )
        for script in file.program.scripts
        if script.span and script.span.source.name == str(path) and _is_test(script)
        for mode in options.modes or [""]
    ]


def _is_test(script: Script) -> bool:
    return not script.parent and fold(script.spelling).startswith("test")


class _File:
    def __init__(self, path: Path, options: SuiteOptions) -> None:
        self._path = path
        self._options = options
        project = replace(options.shared, target=str(path), game=options.game_for(path)).open()
        library = project.library()
        library = replace(library, symbols=[*library.symbols, Constant(OWN_ASSERTIONS, 1)])
        self.program: Program = compile_program(project.sources, library)
        self._data = project.data
        self._image = image_for(self.program, options.coverage)

    def run(self, script: Script, multitasking: bool | None) -> Verdict:
        path, options, limit = self._path, self._options, self._options.shared.ticks
        setup = options.shared.set_up(self._data, self.program)
        defaults = [default or 0 for default in script.defaults or ()]
        scene = replace(setup.scene, script=script.id, arguments=defaults)
        setup = replace(setup, scene=scene, multitasking=multitasking, image=self._image)
        player = options.player_for(*_own_inputs(path, script), path.with_suffix(".input"))
        watcher = _TestObserver(script)
        game = Game.from_setup(setup, player, watcher)
        core, ending = game.run.core, None
        while not (watcher.ending or ending or core.faults.has_errors) and game.ticks != limit:
            ending = game.advance()
        warnings = [each for each in core.faults.all if not each.is_error]
        notes = [line for each in warnings for line in fault_lines(each)] + tally_lines(core)
        return Verdict(_failure(core, watcher, ending), watcher.traces + notes)


def _own_inputs(path: Path, script: Script) -> list[Path]:
    wanted = fold(f"{path.stem}.{script.spelling}.input")
    return sorted(each for each in path.parent.iterdir() if fold(each.name) == wanted)


class _TestObserver(Listener):
    def __init__(self, script: Script) -> None:
        self._id = script.id
        self._thread: Thread | None = None
        self.ending: Ending | None = None
        #: What ended it, if it did not end by itself.
        self.cause = ""
        self.traces: list[str] = []

    def attached(self, core: Core) -> None:
        self._core = core

    def started(self, thread: Thread) -> None:
        if isinstance(thread, ScriptThread) and thread.origin.id == self._id:
            self._thread = self._thread or thread

    def ended(self, thread: Thread, how: Ending) -> None:
        if thread is self._thread:
            self.ending = how
            ender = self._core.scheduler.current
            if ender is not thread:
                self.cause = f"{ender} killed it" if ender else "the game ended or began again"

    def traced(self, text: str) -> None:
        self.traces += text.split("\n")


def _failure(game: Core, watcher: _TestObserver, ending: str | None) -> list[str]:
    if game.faults.has_errors:
        return [line for each in game.faults.all if each.is_error for line in fault_lines(each)]
    if watcher.ending and not watcher.cause:
        return []
    reason = watcher.cause or ending or "that is the limit, which --ticks can raise"
    gist = f"the test had not finished after {counted(game.ticks, 'tick')}: {reason}"
    return [gist, *unfinished_lines(game)]
