"""Maps, their tiles and their doors."""

from compat.base.arithmetic import clamp, modulus
from compat.base.errors import ScriptError, in_range
from compat.commands.declare import Inline, command
from compat.commands.strings import set_string
from compat.data.maps import MAX_DOORS, DoorLink, MapData
from compat.data.words import MapSetting
from compat.engine import Engine
from compat.rules.wants import DOOR, TELEPORT
from compat.world import maps, memory, npcs
from compat.world.slices import layers
from compat.world.sliding import slide
from scheduler.waits import Wait

_THIS_MAP = -1
_ALL_PARTS = _OWN_SLOT = 255
_TILESET_WORDS = (22, 23, 24, *range(26, 31), *range(370, 378))
_OPEN_SETTINGS = frozenset({*range(20), 32, 33, 378})
_IS_LOADED = "{0} == -1 and (u := core.world).map_id == u.map.id"
_IS_ON_MAP = "0 <= {0} < (u := core.world.map).width and 0 <= {1} < u.height"


def map_number(game: Engine, id: int) -> int:
    return in_range(id, 0, len(game.data.maps) - 1, "map")


def _data(game: Engine, id: int) -> MapData:
    return game.data.maps[game.world.map_id if id == _THIS_MAP else map_number(game, id)]


@command(61, waits=True, stops=True)
def teleport_to_map(game: Engine, id: int, x: int, y: int) -> Wait | int:
    return game.wants.ask(TELEPORT, map_number(game, id), x, y)


@command(15, waits=True, stops=True)
def use_door(game: Engine, door: int, fade: int = 1) -> Wait | int:
    return game.wants.ask(DOOR, door, fade, game.world.map_id)


@command(80)
def current_map(game: Engine) -> int:
    return game.world.map_id


@command(707)
def max_map_id(game: Engine) -> int:
    return len(game.data.maps) - 1


@command(207)
def get_map_name(game: Engine, string: int, id: int) -> bool:
    set_string(game, string, game.data.maps[map_number(game, id)].name)
    return True


@command(180, inline=Inline("u.map.width", when=_IS_LOADED))
def map_width(game: Engine, id: int = _THIS_MAP) -> int:
    return _data(game, id).width


@command(181, inline=Inline("u.map.height", when=_IS_LOADED))
def map_height(game: Engine, id: int = _THIS_MAP) -> int:
    return _data(game, id).height


@command(178)
def read_gmap(game: Engine, word: int) -> int:
    return game.world.map.settings[word] if word in _OPEN_SETTINGS else 0


@command(179)
def write_gmap(game: Engine, word: int, value: int) -> None:
    if word in _OPEN_SETTINGS:
        game.world.map.settings[word] = value
    if word == MapSetting.WALKER_ORDER:
        layers.settings_changed(game)


@command(97, inline=Inline("u.layers[{2:index}][{1} * u.width + {0}]", when=_IS_ON_MAP))
def read_map_block(game: Engine, x: int, y: int, layer: int) -> int:
    map = game.world.map
    return map.layers[layer][map.offset(x, y)] if 0 <= layer < len(map.layers) else 0


@command(98)
def write_map_block(game: Engine, x: int, y: int, tile: int, layer: int) -> None:
    map = game.world.map
    if 0 <= layer < len(map.layers) and 0 <= tile <= 255:
        map.layers[layer][map.offset(x, y)] = tile


@command(99, inline=Inline("u.walls[{1} * u.width + {0}]", when=_IS_ON_MAP))
def read_pass_block(game: Engine, x: int, y: int) -> int:
    return game.world.map.walls[game.world.map.offset(x, y)]


@command(100)
def write_pass_block(game: Engine, x: int, y: int, walls: int) -> None:
    game.world.map.walls[game.world.map.offset(x, y)] = clamp(walls, 0, 255)


def _collision(id: int, axis: int) -> None:
    @command(id, f"check wall collision {'xy'[axis]}")
    def check(
        game: Engine,
        x: int,
        y: int,
        width: int,
        height: int,
        dx: int = 20,
        dy: int = 20,
        friction: int = 100,
    ) -> int:
        if width < 0 or height < 0:
            raise ScriptError("the width and height cannot be negative")
        end, _ = slide(game.world.map, [x, y], [width, height], [dx, dy], clamp(friction, 0, 100))
        return end[axis] - (x, y)[axis]


_collision(623, 0)
_collision(624, 1)


@command(711)
def read_foe_map(game: Engine, x: int, y: int) -> int:
    return maps.data_of(game).formation_sets[game.world.map.offset(x, y)]


@command(525)
def door_exists(game: Engine, door: int, map: int = _THIS_MAP) -> bool:
    return in_range(door, 0, MAX_DOORS - 1, "door") in _data(game, map).doors


@command(550)
def door_at_spot(game: Engine, x: int, y: int) -> int:
    door = maps.door_at(game, (x, y))
    return -1 if door is None else door


def _spot(game: Engine, door: int, map: int) -> tuple[int, int]:
    if not -1 <= map < len(game.data.maps) or door not in _data(game, map).doors:
        raise ScriptError(f"there is no door {door} on that map", result=-1)
    return _data(game, map).doors[door]


@command(521)
def get_door_x(game: Engine, door: int, map: int = _THIS_MAP) -> int:
    return _spot(game, door, map)[0]


@command(522)
def get_door_y(game: Engine, door: int, map: int = _THIS_MAP) -> int:
    return _spot(game, door, map)[1]


def _link(game: Engine, door: int, map: int) -> DoorLink:
    if not -1 <= map < len(game.data.maps):
        raise ScriptError(f"there is no map {map}", result=-1)
    return maps.find_link(game, door, None if map == _THIS_MAP else map) or DoorLink(door, -1, -1)


@command(523)
def get_door_destination_id(game: Engine, door: int, map: int = _THIS_MAP) -> int:
    return _link(game, door, map).to_door


@command(524)
def get_door_destination_map(game: Engine, door: int, map: int = _THIS_MAP) -> int:
    return _link(game, door, map).to_map


@command(723)
def last_layer_id(game: Engine) -> int:
    return len(game.world.map.layers) - 1


@command(724)
def layer_id_under_walkabouts(game: Engine) -> int:
    under = game.world.map.settings[MapSetting.LAYERS_UNDER_WALKERS]
    return clamp(under - 1, 0, last_layer_id(game))


def _tileset_word(game: Engine, layer: int) -> int:
    return _TILESET_WORDS[in_range(layer, 0, last_layer_id(game), "map layer")]


@command(305)
def change_tileset(game: Engine, tileset: int = -1, layer: int = -1) -> None:
    settings = game.world.map.settings
    if layer >= 0:
        settings[_tileset_word(game, layer)] = max(tileset + 1, 0)
    elif tileset >= 0:
        settings[MapSetting.TILESET] = tileset


@command(306)
def layer_tileset(game: Engine, layer: int) -> int:
    settings = game.world.map.settings
    own = settings[_tileset_word(game, layer)]
    return own - 1 if own else settings[MapSetting.TILESET]


@command(253)
def set_tile_animation_offset(game: Engine, pattern: int, offset: int, layer: int) -> None:
    if pattern in (0, 1) and _tileset_word(game, layer):
        game.world.media.animation_offsets[layer, pattern] = modulus(offset, 160)


@command(254)
def get_tile_animation_offset(game: Engine, pattern: int, layer: int) -> int:
    return game.world.media.animation_offsets.get((layer, pattern), 0)


@command(255)
def animation_start_tile(game: Engine, tile: int, layer: int) -> int:
    starts = game.data.animation_starts
    tileset = layer_tileset(game, layer)
    first, second = starts[tileset] if 0 <= tileset < len(starts) else (0, 0)
    tile = tile - 208 + second if 208 <= tile < 256 else tile
    return 0 if not 0 <= tile < 256 else tile - 160 + first if tile >= 160 else tile


def _memory_key(game: Engine, slot: int) -> int | None:
    """Custom slots are kept under negative numbers, beside the maps' own."""
    return game.world.map_id if slot == _OWN_SLOT else -1 - slot if 0 <= slot <= 31 else None


@command(245)
def save_map_state(game: Engine, mask: int = _ALL_PARTS, slot: int = _OWN_SLOT) -> None:
    world = game.world
    if (key := _memory_key(game, slot)) is not None:
        memory.transfer(world.map, world.remembered_maps.setdefault(key, memory.MapMemory()), mask)


@command(246)
def load_map_state(game: Engine, mask: int = _ALL_PARTS, slot: int = _OWN_SLOT) -> None:
    world, key = game.world, _memory_key(game, slot)
    if slot == _OWN_SLOT:
        reset_map_state(game, mask)
    if key is not None and (kept := world.remembered_maps.get(key)):
        # Tiles from a map of another size would not fit this one.
        sizes = {len(each) for each in (kept.walls, *(kept.layers or ())) if each is not None}
        memory.transfer(kept, world.map, mask if sizes <= {len(world.map.walls)} else mask & 7)
        npcs.refresh_visibility(game)


@command(247)
def reset_map_state(game: Engine, mask: int = _ALL_PARTS) -> None:
    memory.transfer(memory.as_made(maps.data_of(game)), game.world.map, mask)
    npcs.refresh_visibility(game)


@command(248)
def delete_map_state(game: Engine, mask: int = _ALL_PARTS, slot: int = _OWN_SLOT) -> None:
    if (key := _memory_key(game, slot)) is not None and key in game.world.remembered_maps:
        memory.forget(game.world.remembered_maps[key], mask)
