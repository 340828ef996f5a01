"""Maps, their tiles and their doors."""

from compat.arithmetic import clamp
from compat.commands.declare import command
from compat.commands.strings import set_string
from compat.data.maps import MAX_DOORS, DoorLink, MapData
from compat.errors import ScriptError, in_range
from compat.game import Game
from compat.rules.wants import DOOR, TELEPORT
from compat.world import maps
from scheduler.waits import Wait

_THIS_MAP = -1
_OPEN_SETTINGS = frozenset({*range(20), 32, 33, 378, 379, 380, 381})


def map_number(game: Game, id: int) -> int:
    return in_range(id, 0, len(game.data.maps) - 1, "map")


def _data(game: Game, id: int) -> MapData:
    return game.data.maps[game.world.map_id if id == _THIS_MAP else map_number(game, id)]


@command(61, waits=True, stops=True)
def teleport_to_map(game: Game, id: int, x: int, y: int) -> Wait | int:
    return game.wants.ask(TELEPORT, map_number(game, id), x, y)


@command(15, waits=True, stops=True)
def use_door(game: Game, door: int, fade: int = 1) -> Wait | int:
    return game.wants.ask(DOOR, door, fade, game.world.map_id)


@command(80)
def current_map(game: Game) -> int:
    return game.world.map_id


@command(707)
def max_map_id(game: Game) -> int:
    return len(game.data.maps) - 1


@command(207)
def get_map_name(game: Game, string: int, id: int) -> bool:
    set_string(game, string, game.data.maps[map_number(game, id)].name)
    return True


@command(180)
def map_width(game: Game, id: int = _THIS_MAP) -> int:
    return _data(game, id).width


@command(181)
def map_height(game: Game, id: int = _THIS_MAP) -> int:
    return _data(game, id).height


@command(178)
def read_gmap(game: Game, word: int) -> int:
    return game.world.map.settings[word] if word in _OPEN_SETTINGS else 0


@command(179)
def write_gmap(game: Game, word: int, value: int) -> None:
    if word in _OPEN_SETTINGS:
        game.world.map.settings[word] = value


@command(97)
def read_map_block(game: Game, x: int, y: int, layer: int) -> int:
    map = game.world.map
    return map.layers[layer][map.offset(x, y)] if 0 <= layer < len(map.layers) else 0


@command(98)
def write_map_block(game: Game, x: int, y: int, tile: int, layer: int) -> None:
    map = game.world.map
    if 0 <= layer < len(map.layers) and 0 <= tile <= 255:
        map.layers[layer][map.offset(x, y)] = tile


@command(99)
def read_pass_block(game: Game, x: int, y: int) -> int:
    return game.world.map.walls[game.world.map.offset(x, y)]


@command(100)
def write_pass_block(game: Game, x: int, y: int, walls: int) -> None:
    game.world.map.walls[game.world.map.offset(x, y)] = clamp(walls, 0, 255)


@command(711)
def read_foe_map(game: Game, x: int, y: int) -> int:
    return maps.data_of(game).formation_sets[game.world.map.offset(x, y)]


@command(525)
def door_exists(game: Game, door: int, map: int = _THIS_MAP) -> bool:
    return in_range(door, 0, MAX_DOORS - 1, "door") in _data(game, map).doors


@command(550)
def door_at_spot(game: Game, x: int, y: int) -> int:
    door = maps.door_at(game, (x, y))
    return -1 if door is None else door


def _spot(game: Game, door: int, map: int) -> tuple[int, int]:
    if not -1 <= map < len(game.data.maps) or door not in _data(game, map).doors:
        raise ScriptError(f"there is no door {door} on that map", result=-1)
    return _data(game, map).doors[door]


@command(521)
def get_door_x(game: Game, door: int, map: int = _THIS_MAP) -> int:
    return _spot(game, door, map)[0]


@command(522)
def get_door_y(game: Game, door: int, map: int = _THIS_MAP) -> int:
    return _spot(game, door, map)[1]


def _link(game: Game, door: int, map: int) -> DoorLink:
    if not -1 <= map < len(game.data.maps):
        raise ScriptError(f"there is no map {map}", result=-1)
    return maps.find_link(game, door, None if map == _THIS_MAP else map) or DoorLink(door, -1, -1)


@command(523)
def get_door_destination_id(game: Game, door: int, map: int = _THIS_MAP) -> int:
    return _link(game, door, map).to_door


@command(524)
def get_door_destination_map(game: Game, door: int, map: int = _THIS_MAP) -> int:
    return _link(game, door, map).to_map
