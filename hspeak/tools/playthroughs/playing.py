"""One play of a game, under whatever judges it."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from math import inf
from typing import Protocol

from compat.core.state import Listener
from compat.data.player import Player
from compat.data.words import Suspend
from compat.engine import Engine
from compat.files.inputs import parse_input
from compat.player.prompts import Prompt, can_walk
from hspeak.api.machine import Machine
from hspeak.play.setup import Setup
from hspeak.tools.playthroughs.failure import Failure, Identity
from hspeak.tools.playthroughs.playthrough import Playthrough
from hspeak.tools.playthroughs.ways_out import WaysOut

#: A scene that goes on for this many ticks with no new box is taken to go on for ever.
LONGEST_SCENE, _MOST_BOXES = 10_000, 1000
#: The player has control only after two ticks of it.
_TICKS_TO_SETTLE = 3


class Play:
    """A subclass says what counts as a failure."""

    def __init__(self, games: Sequence[Machine], ways_out: WaysOut) -> None:
        """All of the games are given the same input, and the first is the one that is looked at."""
        self.games, self._ways_out = games, ways_out
        self.failures: dict[Identity, Failure] = {}
        #: No step is waited for beyond this tick.
        self.latest_tick = inf

    @property
    def engine(self) -> Engine | None:
        return self.games[0].run.engine

    @property
    def ticks(self) -> int:
        return self.games[0].ticks

    @property
    def is_over(self) -> bool:
        return bool(self.games[0].run.core.ending)

    def advance(self) -> bool:
        """Run a tick, and say whether anything more could happen with no more input."""
        raise NotImplementedError

    def conclude(self, stuck_since: int | None) -> None:
        """The play has stopped; at a dead end, if a tick is given."""

    def save(self) -> tuple[str, ...]:
        """It leaves out the steps that have yet to begin."""
        saves = []
        for game in self.games:
            assert game.run.engine is not None
            player = game.run.engine.player
            left, player.steps = player.steps, deque()
            player.steps_given -= len(left)
            saves.append(game.save())
            player.steps, player.steps_given = left, player.steps_given + len(left)
        return tuple(saves)

    def restore(self, saves: Iterable[str]) -> None:
        for game, save in zip(self.games, saves, strict=False):
            game.restore(save)

    def give(self, text: str) -> None:
        """Add the steps of an input file to those that the player has."""
        steps = parse_input(text, "the play-through").steps
        for engine in filter(None, (game.run.engine for game in self.games)):
            for each in steps:
                engine.player.add_step(each.step)

    def play_out(
        self,
        ticks: int,
        until: Identity | None = None,
        between: Callable[[], object] = tuple,
        settles: bool = True,
    ) -> None:
        """Take all the steps, and go on for `ticks` after the last that waits for the game."""
        engine, end = self.engine, self.ticks + ticks
        steps = engine.player.steps if engine else ()
        last = max((each.number for each in steps if not each.step.at_once), default=0)
        while (steps or self.ticks < end) and until not in self.failures and self.advance():
            if steps and steps[0].number <= last:
                end = self.ticks + ticks
            if steps and self.ticks > self.latest_tick:
                return
            between()
        if until not in self.failures:
            self.conclude(self.settle(0, until) if engine and settles else None)

    def settle(self, ticks: int, until: Identity | None = None) -> int | None:
        """Play on until the player can act; or for `ticks`, if scripts are reading the keys.

        If that is never, give the tick since which it has been so.
        """
        engine, since, rests, boxes = self.engine, self.ticks, 0, set[object]()
        assert engine is not None
        player, world, end = engine.player, engine.world, self.ticks + ticks
        if not player.takes_steps:
            # Nobody is there to read a box, so only a game that has come to rest can be judged.
            can_act = can_walk(world) or (world.box and not world.suspended(Suspend.BOX_ADVANCE))
            is_stuck = engine.is_at_rest() and not (
                self.is_over or can_act or engine.stepper.prompt()
            )
            return since if is_stuck and not self._ways_out.reads_keys(engine) else None
        while player.steps or self.ticks < player.keys_free_from:
            if self.is_over or until in self.failures:
                return None
            self.advance()
        while not self.is_over and until not in self.failures:
            if engine.stepper.prompt() not in (None, Prompt.BOX):
                break
            if (box := world.box) and len(boxes) < _MOST_BOXES and (box.id, box.text) not in boxes:
                boxes.add((box.id, box.text))
                since = self.ticks
            is_long = rests >= _TICKS_TO_SETTLE or self.ticks - since >= LONGEST_SCENE
            if (is_long or self.ticks >= end) and self._ways_out.reads_keys(engine):
                break
            if is_long:
                return since
            rests = 0 if self.advance() else rests + 1
        return None


class Judge(Protocol):
    setup: Setup
    #: How long a play-through lasts.
    ticks: int
    ways_out: WaysOut

    def begin(self, player: Player | None, *listeners: Listener) -> Play: ...


def begin_with(judge: Judge, playthrough: Playthrough, saves: Sequence[str] = ()) -> Play:
    """With `saves`, it must be only what is left of one."""
    if not saves:
        return judge.begin(playthrough.player())
    play = judge.begin(None)
    play.restore(saves)
    play.give(str(playthrough))
    return play
