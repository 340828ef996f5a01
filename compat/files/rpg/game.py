"""A game as a whole."""

from compat.data.game import GameData
from compat.files.rpg.boxes import read_boxes
from compat.files.rpg.constants import read_constants
from compat.files.rpg.file import RpgFile
from compat.files.rpg.general import read_general
from compat.files.rpg.maps import read_maps
from compat.files.rpg.menus import read_menus
from compat.files.rpg.party import read_party
from compat.files.rpg.slices import read_slices
from compat.files.rpg.vehicles import read_vehicles

#: The general words come first, since the others may need them.
_AREAS = (read_general, read_maps, read_boxes, read_party, read_menus, read_slices, read_vehicles)


def read_game(file: RpgFile) -> GameData:
    data = GameData()
    for read in _AREAS:
        read(file, data)
    data.constants = read_constants(file, data)
    return data
