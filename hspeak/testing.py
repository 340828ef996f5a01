"""Property tests for your own game, in pytest. This needs Hypothesis: install `hspeak[races]`.

game = load("my game")

@settings(deadline=None)
@given(game.playthroughs())
def test_the_purse_is_never_overdrawn(playthrough):
    outcome = game.play(playthrough)
    assert not outcome.failures
    assert outcome.globals["gold"] >= 0
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any, NamedTuple

from hypothesis.strategies import SearchStrategy, integers, lists

import hspeak.namesakes  # noqa: F401

# isort: split
from compat.core.state import Core, Event, Listener
from hspeak.api.builds import sound
from hspeak.api.errors import UsageError, reading
from hspeak.api.hosts import PythonHost
from hspeak.api.machine import Machine
from hspeak.play.setup import OptionError, Options, Setup
from hspeak.tools.assertions import compile_for_checking
from hspeak.tools.playthroughs.exploring import follow_offers
from hspeak.tools.playthroughs.failure import Failure
from hspeak.tools.playthroughs.playthrough import Move, Playthrough
from hspeak.tools.races import strategies
from hspeak.tools.races.finder import FailureFinder

__all__ = ["Failure", "GameUnderTest", "Move", "Outcome", "Playthrough", "load"]


class Outcome(NamedTuple):
    #: What `hspeak races` would report.
    failures: list[Failure]
    traces: list[str]
    #: Each named global's last value, by its name as it is declared.
    globals: dict[str, Any]
    ticks: int
    #: The one that was played, as it was left.
    machine: Machine
    #: The number and the text of each box that was shown.
    boxes: list[tuple[int, str]]


class _Notes(Listener):
    def attached(self, core: Core) -> None:
        self.core = core
        self.traces: list[str] = []
        self.boxes: list[Any] = []

    def happened(self, event: Event) -> None:
        if event.kind == "box":
            self.boxes.append((event.details["box"], event.details["text"]))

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

    def walkthroughs(self, most_steps: int = 12) -> SearchStrategy[Playthrough]:
        """Play-throughs made of steps, each of which the game offers when it comes to be taken."""
        choices = lists(integers(0, 255), max_size=most_steps)
        return choices.map(partial(follow_offers, self._finder))

    def play(self, *moves: Playthrough | str) -> Outcome:
        """Take one `Playthrough`; or steps such as `"talk to Keeper"`, perhaps with one after."""
        steps, rest = [it for it in moves if isinstance(it, str)], Playthrough()
        if moves[len(steps) :]:
            if not isinstance(last := moves[-1], Playthrough) or len(moves) > len(steps) + 1:
                raise UsageError("bad-value", "only the last of the moves can be a `Playthrough`")
            rest = last
        with _public_errors():
            player = rest._replace(steps=(*steps, *rest.steps)).player()
            play = self._finder.begin(player, notes := _Notes())
            play.play_out(self._finder.ticks, settles=player.takes_steps)
        [game] = play.games
        values = {name: game.globals[name] for name in self._finder.global_names.values()}
        return Outcome(
            [*play.failures.values()], notes.traces, values, game.ticks, game, notes.boxes
        )


def load(
    target: str | PathLike[str] | None = None,
    *,
    text: str | None = None,
    game: str | PathLike[str] | None = None,
    host: str | Callable[[], Machine] | None = None,
    moves: Mapping[str, Callable[[Any], object]] = {},
    start: str | None = None,
    map: int | str | None = None,
    at: tuple[int, int] | None = None,
    save: str | PathLike[str] | None = None,
    ticks: int = 600,
    multitasking: bool | None = None,
) -> GameUnderTest:
    """Most of these are as for `hspeak run`. A play lasts `ticks`, after any steps.

    `text` is a source, in place of a `target`. `host` can be a function that gives a new machine.
    Each of `moves` is given the machine, between ticks.
    """
    if ticks < 1:
        raise UsageError("bad-value", "`ticks` must be at least 1, or nothing would be run")
    if (target is None) == (text is None) and (text is not None or host is None):
        raise UsageError("bad-value", "give either a target or some `text`")
    if isinstance(host, Machine):
        problem = "`host` must be a function that makes a machine, since each play needs a new one"
        raise UsageError("bad-value", problem)
    if moves and host is None:
        raise UsageError("bad-value", "`moves` are those of a `host`")
    options = Options(
        fspath(target or "") if text is None else "<text>",
        None if game is None else Path(game),
        multitasking=multitasking,
        start=start,
        map=None if map is None else str(map),
        at=at and "{},{}".format(*at),
        save=None if save is None else Path(save),
        host=PythonHost(host, moves=moves) if host else None,
        text=text,
    )
    with _public_errors():
        project = options.open()
        program = sound(compile_for_checking(project))
        return GameUnderTest(options.set_up(project.data, program), ticks)


@contextmanager
def _public_errors() -> Iterator[None]:
    try:
        with reading():
            yield
    except OptionError as error:
        raise UsageError("bad-value", str(error).removeprefix("--")) from None
