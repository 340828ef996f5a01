"""Tests that are scripts. Each has a game to itself, and lasts as long as its descendants."""

from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from io import StringIO
from pathlib import Path

from compat.base.text import FileError, fold
from compat.core.faults import calls_of
from compat.core.scripts import ScriptThread, authors_place
from compat.core.state import Core, Listener
from compat.engine import Engine
from hspeak.api.errors import LoadError
from hspeak.api.hosts import launch
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.scripts import can_play, own_scripts, place_of
from hspeak.language.syntax.diagnostics import counted
from hspeak.play.mode import ModesOfTests, is_for_tests
from hspeak.play.setup import OptionError
from hspeak.reports.account import fault_lines, tally_lines, unfinished_lines
from hspeak.reports.console import error_lines
from hspeak.targets.python.image import Image, announcing_image
from hspeak.tools.assertions import compile_for_checking
from hspeak.tools.suites.cases import MODES, AuthorsTest, SuiteOptions, Verdict, compile_errors
from hspeak.tools.suites.descendants import Descendants
from hspeak.tools.suites.loops import Loops, can_assert
from scheduler.observer import Ending
from scheduler.thread import Thread

#: The names of the tests that stand for a file which cannot be compiled, or has no tests.
COMPILING, FINDING = FILE_FAILURES = "(compiling)", "(finding tests)"


def script_cases(path: Path, options: SuiteOptions) -> list[AuthorsTest]:
    """Those in the files that it includes count too."""
    try:
        file = _File(path, options)
        errors = compile_errors(file.program)
    except (FileError, LoadError, OptionError) as error:
        errors = error_lines(error)
    if errors:
        return [AuthorsTest(path, path, 1, COMPILING, partial(Verdict, errors))]
    tests = [it for it in own_scripts(file.program) if fold(it.spelling).startswith("test")]
    if not tests:
        errors = [f"{path} has no script called `test ...`: add one, or give the file another name"]
        return [AuthorsTest(path, path, 1, FINDING, partial(Verdict, errors))]
    return [
        AuthorsTest(
            path,
            _home(script),
            place_of(script).line,
            f"{script.spelling} [{mode}]" if mode else script.spelling,
            partial(file.run, script, MODES.get(mode)),
        )
        for script in tests
        for mode in options.modes or [""]
    ]


def _home(script: ScriptSymbol) -> Path:
    return Path(place_of(script).source.name)


class _File:
    def __init__(self, path: Path, options: SuiteOptions) -> None:
        self._path = path
        self._options = options
        project = replace(options.shared, target=str(path), game=options.game_for(path)).open()
        self.program = compile_for_checking(project)
        self._data = project.data
        if self.program.ok:
            self._modes = ModesOfTests(self.program, project.data, path)
            self._loops = Loops(self.program, every_line=bool(options.coverage))
            self._image = self._announcing_image()
            # Only a file that may look at the screen pays for drawing it.
            self._checks_screen = can_play(self.program) and any(
                "player:checkscreen" in fold(it.text) for it in self.program.sources
            )
            self._checks = {
                it.id: it
                for it in own_scripts(self.program)
                if is_for_tests(it, path) and can_assert(self.program, it.body)
            }

    def _announcing_image(self) -> Image:
        coverage, loops = self._options.coverage, self._loops
        count = coverage.measure(self.program, loops.lines) if coverage else None

        def reach(line: int) -> None:
            loops.reach(line)
            if count:
                count(line)

        return announcing_image(self._options.shared.image(self.program), loops.lines, reach)

    def run(self, script: ScriptSymbol, forced: bool | None) -> Verdict:
        has_host = self._options.shared.host is not None
        multitasking = forced if has_host else self._modes.is_multitasking(script, forced)
        self._loops.come_round.clear()
        options, limit = self._options, self._options.shared.ticks
        setup = options.shared.set_up(self._data, self.program)
        defaults = [default or 0 for default in script.defaults or ()]
        scene = replace(setup.scene, script=script.id, arguments=defaults)
        setup = replace(setup, scene=scene, multitasking=multitasking, image=self._image)
        files = dict.fromkeys([_home(script), self._path])
        player = options.player_for(*(it for file in files for it in _inputs(file, script)))
        watcher = _TestObserver(script, self._loops, self._checks)
        game = launch(setup, player, watcher)
        core, ending = game.run.core, None
        pictures = None
        if game.run.engine and self._checks_screen:
            from hspeak.tools.suites.pictures import StoredPictures

            pictures = StoredPictures(game.run.engine, _home(script).parent, options.update)
        # A host's commands may print.
        with redirect_stdout(printed := StringIO()):
            while not (watcher.is_over or ending or core.faults.has_errors) and game.ticks != limit:
                ending = game.advance()
        warnings = [each for each in core.faults.all if not each.is_error]
        notes = [line for each in warnings for line in fault_lines(each)] + tally_lines(core)
        return Verdict(
            _failure(core, watcher, ending),
            [*watcher.traces, *printed.getvalue().splitlines(), *notes],
            bool(pictures and pictures.updated),
        )


def _inputs(path: Path, script: ScriptSymbol) -> list[Path]:
    wanted = fold(f"{path.stem}.{script.spelling}.input")
    own = sorted(each for each in path.parent.iterdir() if fold(each.name) == wanted)
    return [*own, path.with_suffix(".input")]


class _TestObserver(Listener):
    descendants: Descendants

    def __init__(self, script: ScriptSymbol, loops: Loops, checks: dict[int, ScriptSymbol]) -> None:
        """`checks` are the test files' scripts that can assert, by id."""
        self._id, self._loops, self._checks = script.id, loops, checks
        self._triggered: set[ScriptSymbol] = set()
        self._thread: Thread | None = None
        #: Whether the test's own script has come to its end.
        self.has_returned = False
        #: What cut the test short, if anything did.
        self.cause = ""
        self.traces: list[str] = []

    @property
    def is_over(self) -> bool:
        is_done = self.has_returned and not self.descendants and not self._checks_to_come()
        return bool(self.cause) or is_done

    def untried_check(self) -> ScriptSymbol | None:
        return next((it for it in self._checks_to_come() if it not in self._triggered), None)

    def _checks_to_come(self) -> list[ScriptSymbol]:
        """Those that a timer is counting down to, or that have just been triggered."""
        if not isinstance(core := self._core, Engine):
            return []
        due = [it.trigger for it in core.world.timers.by_id.values() if it.speed > 0]
        due += [it.script for it in core.triggers.queue]
        return [self._checks[id] for id in map(core.decode_trigger, due) if id in self._checks]

    def attached(self, core: Core) -> None:
        self._core = core

    def started(self, thread: Thread) -> None:
        if not isinstance(thread, ScriptThread):
            return
        if self._thread:
            check, core = self._checks.get(thread.origin.id), self._core
            if check and isinstance(core, Engine) and thread in core.triggers.causes:
                self._triggered.add(check)
                self.descendants.adopt(thread)
            else:
                self.descendants.add(thread, self._core.scheduler.current)
        elif thread.origin.id == self._id:
            self._thread, self.descendants = thread, Descendants(thread, self._loops)

    def ended(self, thread: Thread, how: Ending) -> None:
        if thread is self._thread:
            self.has_returned = how is Ending.FINISHED
            self.cause = self.cause if self.has_returned else self._why_ended(thread)
        elif self._thread and thread in self.descendants:
            if how is Ending.CLEARED and not self.descendants.is_background(thread):
                self.cause = self.cause or f"the game ended or began again before {thread} had"
            self.descendants.remove(thread, how)

    def _why_ended(self, thread: Thread) -> str:
        if (ender := self._core.scheduler.current) and ender.script is thread.script:
            return f"it ended itself, at {authors_place(calls_of(ender))}"
        return f"{ender} killed it" if ender else "the game ended or began again"

    def traced(self, text: str) -> None:
        self.traces += text.split("\n")


def _failure(game: Core, watcher: _TestObserver, ending: str | None) -> list[str]:
    if game.faults.has_errors:
        return [line for each in game.faults.all if each.is_error for line in fault_lines(each)]
    reason = watcher.cause or ending or "that is the limit, which --ticks can raise"
    if watcher.has_returned and not watcher.cause:
        if check := watcher.untried_check():
            reason += f", and `{check.spelling}` was still to be triggered"
        elif not watcher.descendants:
            return []
        elif not ending:
            if (late := watcher.descendants.unfinished()) is None:
                return []
            reason += f", and {late} is no background loop"
    gist = f"the test had not finished after {counted(game.ticks, 'tick')}: {reason}"
    return [gist, *unfinished_lines(game)]
