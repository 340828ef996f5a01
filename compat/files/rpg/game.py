"""A game as a whole."""

from compat.data.game import GameData
from compat.files.rpg.file import RpgFile
from compat.files.rpg.general import read_general
from compat.files.rpg.menus import read_menus
from compat.files.rpg.party import read_party
from compat.files.rpg.slices import read_slices
from compat.files.rpg.vehicles import read_vehicles

#: The general words come first, since the others may need them.
_AREAS = (read_general, read_party, read_menus, read_slices, read_vehicles)


def read_game(file: RpgFile) -> GameData:
    data = GameData()
    for read in _AREAS:
        read(file, data)
    return data
