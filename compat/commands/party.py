"""Who is in the party."""

from compat.commands.declare import command
from compat.data.words import General
from compat.errors import in_range
from compat.game import Game
from compat.world import party


@command(66, stops=True)
def add_hero(game: Game, id: int) -> int:
    return party.add_hero(game, in_range(id, 0, game.world.general[General.LAST_HERO], "hero"))
