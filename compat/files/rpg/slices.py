"""Sprite sets and slice collections."""

from compat.data.game import GameData
from compat.files.rpg.file import RpgFile


def read_slices(file: RpgFile, data: GameData) -> None:
    """Fill in `data`."""
