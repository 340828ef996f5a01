"""Looks into a lowered game's heap, and makes its collector show up any missing root."""

from compat.base.text import fold
from compat.data.player import Player
from hspeak.api.game import Game
from tests.support import Played, setup_of


def collect_at_every_chance(lowered):
    """A value that nothing roots is then freed, and its place taken, by the very next one."""
    if making := lowered.scope.find(fold("mt:make room")):
        del making.body[0]
    if growing := lowered.scope.find(fold("mt:grow list")):
        growing.body[2:3] = growing.body[2].then


class LoweredGame:
    def __init__(self, both):
        self._scope, self.played = both.lowered.scope, Played()
        setup = setup_of(both.data, both.lowered)
        self.game = Game.from_setup(setup, Player(automatic=True), self.played)

    def run(self, script):
        self.game.start(script)
        self.game.play(200)

    def values_in_use(self):
        """How many texts, lists and records outlast a collection."""
        self.run("mt:collect garbage")
        globals = self.game.engine.globals
        table = globals[self._scope.find(fold("mt:H:table")).id]
        end = self._scope.find(fold("mt:last value global")).value - 1
        return sum(address > 0 for address in globals[table:end:2])
