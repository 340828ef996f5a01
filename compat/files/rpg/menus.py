"""Menus."""

from compat.data.game import GameData
from compat.files.rpg.file import RpgFile


def read_menus(file: RpgFile, data: GameData) -> None:
    """Fill in `data`."""
