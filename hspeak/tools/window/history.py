"""A game that is played by hand, with all that was done in it, so that it can go back."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import NamedTuple

from compat.core.state import Listener
from compat.data.player import Action, Player
from hspeak.api.errors import UsageError
from hspeak.api.hosts import launch
from hspeak.play.setup import Setup
from hspeak.tools.pictures import screen_of
from hspeak.tools.window.views import Hands

_TICKS_BETWEEN_SAVES, _MOST_SAVES = 25, 200


class _Save(NamedTuple):
    tick: int
    text: str
    #: How much there was of the player's history.
    deeds: int


def hand_over(player: Player) -> None:
    """Once an input file's steps are taken, boxes are left for whoever is at the keys."""
    if not (player.steps or player.automatic or player.advances_boxes):
        player.takes_steps = False


class History:
    def __init__(self, setup: Setup, player: Player, listeners: Sequence[Listener]) -> None:
        """The listeners hear nothing of the ticks that are played again."""
        self._listeners = list(listeners)
        self.ask_about_battle: Callable[[int], str] = lambda formation: "win"
        self._actions: dict[int, list[Action]] = {}
        self._outcomes = defaultdict[int, list[str]](list)
        self._worked, self._saves = set[int](), list[_Save]()
        self._begin(setup, player)
        self.game.add_listeners(*listeners)

    def listen(self, listener: Listener) -> None:
        self._listeners.append(listener)
        self.game.add_listeners(listener)

    def tick(self, hands: Hands) -> None:
        now = self.game.ticks
        self._outcomes.pop(now, None)
        self._actions.pop(now, None)
        if actions := hands.actions(self.engine, self._worked):
            self._actions[now] = actions

        def fight(formation: int) -> str:
            self._outcomes[now].append(self.ask_about_battle(formation))
            return self._outcomes[now][-1]

        self._advance(fight)

    def go_back(self, tick: int) -> None:
        tick = max(tick, 0)
        for listener in self._listeners:
            self.engine.stop_listening(listener)
        # One tick at least is played again, since a save does not hold all that was on the screen.
        self._saves = [each for each in self._saves if each.tick < tick]
        if self._saves:
            since, text, deeds = self._saves[-1]
            self.game.restore(text)
            self.engine.faults.forget(since)
            del (self.engine.player.history or [])[deeds:]
        else:
            self._begin(self.setup, self.player)
        self._replay(tick)

    def play_again(self, setup: Setup, player: Player, *listeners: Listener) -> None:
        """From the beginning to the same tick, perhaps with other scripts."""
        tick = self.game.ticks
        self._begin(setup, player, *listeners)
        self._replay(tick)

    def _begin(self, setup: Setup, player: Player, *listeners: Listener) -> None:
        game = launch(setup, deepcopy(player), *listeners)
        self.screen = screen_of(game)
        self.setup, self.player, self.game, self.engine = setup, player, game, self.screen.engine
        self.engine.player.keep_history(setup.seed)
        self._saves = []

    def _replay(self, tick: int) -> None:
        def fight(_formation: int) -> str:
            return next(outcomes, "win")

        while self.game.ticks < tick and not self.engine.ending:
            outcomes = iter(self._outcomes.get(self.game.ticks, ()))
            self._advance(fight)
        self.game.add_listeners(*self._listeners)

    def _advance(self, fight: Callable[[int], str]) -> None:
        game, player = self.game, self.engine.player
        if actions := self._actions.get(game.ticks):
            player.add_actions(actions)
        player.fights = fight
        hand_over(player)
        game.advance()
        if game.ticks % _TICKS_BETWEEN_SAVES == 0 and not self.engine.ending:
            # A host's objects cannot be saved, and such a game goes back by beginning again.
            with suppress(UsageError):
                self._saves.append(_Save(game.ticks, game.save(), len(player.history or ())))
            if len(self._saves) > _MOST_SAVES:
                del self._saves[1 : _MOST_SAVES // 2 : 2]
