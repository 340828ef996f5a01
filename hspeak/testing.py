"""Property tests for your own game, in pytest. This needs Hypothesis: install `hspeak[races]`.

game = load("my game")

@settings(deadline=None)
@given(game.playthroughs())
def test_the_purse_is_never_overdrawn(playthrough):
    outcome = game.play(playthrough)
    assert not outcome.failures
    assert outcome.globals["gold"] >= 0
"""

from os import PathLike, fspath
from pathlib import Path
from typing import Any, NamedTuple

from hypothesis.strategies import SearchStrategy

import hspeak.namesakes  # noqa: F401

# isort: split
from compat.base.text import FileError
from compat.core.state import Core, Listener
from hspeak.api.errors import CompileError, LoadError, UsageError, from_diagnostic
from hspeak.play.setup import Options, Setup
from hspeak.tools.assertions import compile_for_checking
from hspeak.tools.playthroughs.playthrough import Move, Playthrough
from hspeak.tools.races import strategies
from hspeak.tools.races.failure import Failure
from hspeak.tools.races.finder import FailureFinder

__all__ = ["Failure", "GameUnderTest", "Move", "Outcome", "Playthrough", "load"]


class Outcome(NamedTuple):
    #: What `hspeak races` would report.
    failures: list[Failure]
    traces: list[str]
    #: Each named global's last value, by its name as it is declared.
    globals: dict[str, Any]
    ticks: int


class _Notes(Listener):
    def attached(self, core: Core) -> None:
        self.core = core
        self.traces: list[str] = []

    def traced(self, text: str) -> None:
        self.traces.append(text)


class GameUnderTest:
    def __init__(self, setup: Setup, ticks: int) -> None:
        self._finder = FailureFinder(setup, ticks)
        self._variations = strategies.variations_of(setup)

    def playthroughs(self, *, change_order: bool = False) -> SearchStrategy[Playthrough]:
        """With `change_order`, they also reorder free scripts and make triggers late."""
        if change_order:
            return strategies.against_the_rules(self._variations, self._finder.ticks)
        return strategies.by_the_rules(self._variations.controls, self._finder.ticks)

    def play(self, playthrough: Playthrough) -> Outcome:
        failures = self._finder.play(playthrough.player(), notes := _Notes())
        game = self._finder.latest_game
        values = {name: game.globals[name] for name in self._finder.global_names.values()}
        return Outcome([*failures.values()], notes.traces, values, notes.core.ticks)


def load(
    target: str | PathLike[str],
    *,
    game: str | PathLike[str] | None = None,
    ticks: int = 600,
    multitasking: bool | None = None,
) -> GameUnderTest:
    """`target` and `game` are as for `hspeak run`. No play-through lasts longer than `ticks`."""
    if ticks < 1:
        raise UsageError("bad-value", "`ticks` must be at least 1, or nothing would be run")
    options = Options(
        fspath(target), None if game is None else Path(game), multitasking=multitasking
    )
    try:
        project = options.open()
        program = compile_for_checking(project)
    except FileError as error:
        raise LoadError("unreadable", str(error)) from None
    if not program.ok:
        raise CompileError([from_diagnostic(each) for each in program.diagnostics])
    return GameUnderTest(options.set_up(project.data, program), ticks)
