"""Heroes, and what they can own."""

from compat.data.game import GameData
from compat.files.rpg.file import RpgFile


def read_party(file: RpgFile, data: GameData) -> None:
    """Fill in `data`."""
