"""The public `Game`, which is apart so that a `Machine` need not load the OHRRPGCE's world."""

from hspeak.api import game
from hspeak.machines import Machine


class Game(Machine, game.Game):
    """A machine with the OHRRPGCE's world. Its new-game script starts with the first tick."""
