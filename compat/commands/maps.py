"""Maps, their tiles and their doors."""

from compat.base.arithmetic import clamp, modulus
from compat.base.errors import ScriptError, in_range
from compat.commands.declare import Inline, command
from compat.commands.strings import set_string
from compat.core.meter import BYTES_IN_A_PASS
from compat.core.state import Core
from compat.data.maps import MAX_DOORS, DoorLink, MapData
from compat.data.words import MapSetting
from compat.rules import map_changes
from compat.rules.wants import DOOR, TELEPORT, Wants
from compat.world import layers, maps, npcs, tilesets
from compat.world.sliding import slide
from compat.world.state import World
from scheduler.waits import Wait

_THIS_MAP = -1
_ALL_PARTS = _OWN_SLOT = 255
_OPEN_SETTINGS = frozenset({*range(20), 32, 33, 378})
_IS_LOADED = "{0} == -1 and W.map_id == (u := W.map).id"
_IS_ON_MAP = "0 <= {0} < (u := W.map).width and 0 <= {1} < u.height"


def map_number(world: World, id: int) -> int:
    return in_range(id, 0, len(world.data.maps) - 1, "map")


def _data(world: World, id: int) -> MapData:
    return world.data.maps[world.map_id if id == _THIS_MAP else map_number(world, id)]


@command(61, waits=True, stops=True, cost=20)
def teleport_to_map(world: World, wants: Wants, id: int, x: int, y: int) -> Wait | int:
    return wants.ask(TELEPORT, map_number(world, id), x, y)


@command(15, waits=True, stops=True, cost=20)
def use_door(world: World, wants: Wants, door: int, fade: int = 1) -> Wait | int:
    return wants.ask(DOOR, door, fade, world.map_id)


@command(80)
def current_map(world: World) -> int:
    return world.map_id


@command(707)
def max_map_id(world: World) -> int:
    return len(world.data.maps) - 1


@command(207)
def get_map_name(core: Core, world: World, string: int, id: int) -> bool:
    set_string(core, string, world.data.maps[map_number(world, id)].name)
    return True


@command(180, inline=Inline("u.width", when=_IS_LOADED))
def map_width(world: World, id: int = _THIS_MAP) -> int:
    return _data(world, id).width


@command(181, inline=Inline("u.height", when=_IS_LOADED))
def map_height(world: World, id: int = _THIS_MAP) -> int:
    return _data(world, id).height


@command(178)
def read_gmap(world: World, word: int) -> int:
    return world.map.settings[word] if word in _OPEN_SETTINGS else 0


@command(179)
def write_gmap(world: World, word: int, value: int) -> None:
    if word in _OPEN_SETTINGS:
        world.map.settings[word] = value
    if word == MapSetting.WALKER_ORDER:
        layers.arrange_walkers(world)
    elif word == MapSetting.SHOWN_LAYERS:
        layers.arrange_map(world)
    elif word in (MapSetting.ALLOWS_MINIMAP, MapSetting.ALLOWS_SAVING):
        world.menus.review(world)


@command(97, inline=Inline("u.layers[{2:index}][{1} * u.width + {0}]", when=_IS_ON_MAP))
def read_map_block(world: World, x: int, y: int, layer: int) -> int:
    map = world.map
    return map.layers[layer][map.offset(x, y)] if 0 <= layer < len(map.layers) else 0


@command(98)
def write_map_block(world: World, x: int, y: int, tile: int, layer: int) -> None:
    map = world.map
    if 0 <= layer < len(map.layers) and 0 <= tile <= 255:
        map.layers[layer][map.offset(x, y)] = tile


@command(99, inline=Inline("u.walls[{1} * u.width + {0}]", when=_IS_ON_MAP))
def read_pass_block(world: World, x: int, y: int) -> int:
    return world.map.walls[world.map.offset(x, y)]


@command(100)
def write_pass_block(world: World, x: int, y: int, walls: int) -> None:
    world.map.walls[world.map.offset(x, y)] = clamp(walls, 0, 255)


def _collision(id: int, axis: int) -> None:
    @command(id, f"check wall collision {'xy'[axis]}")
    def check(
        world: World,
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
        end, _ = slide(world, [x, y], [width, height], [dx, dy], clamp(friction, 0, 100))
        return end[axis] - (x, y)[axis]


_collision(623, 0)
_collision(624, 1)


@command(711)
def read_foe_map(world: World, x: int, y: int) -> int:
    return world.map_data.formation_sets[world.map.offset(x, y)]


@command(525)
def door_exists(world: World, door: int, map: int = _THIS_MAP) -> bool:
    return door in _data(world, map).doors


@command(550)
def door_at_spot(world: World, x: int, y: int) -> int:
    door = map_changes.door_at(world, (x, y))
    return -1 if door is None else door


def _spot(world: World, door: int, map: int) -> tuple[int, int]:
    map_exists = -1 <= map < len(world.data.maps)
    if map_exists and door in (doors := _data(world, map).doors):
        return doors[door]
    if map_exists and not 0 <= door < MAX_DOORS:
        # The engine complains only of a door that there could have been.
        return -1, -1
    raise ScriptError(f"there is no door {door} on that map", result=-1)


@command(521)
def get_door_x(world: World, door: int, map: int = _THIS_MAP) -> int:
    return _spot(world, door, map)[0]


@command(522)
def get_door_y(world: World, door: int, map: int = _THIS_MAP) -> int:
    return _spot(world, door, map)[1]


def _link(world: World, door: int, map: int) -> DoorLink:
    if not -1 <= map < len(world.data.maps):
        raise ScriptError(f"there is no map {map}", result=-1)
    return map_changes.find_link(world, door, None if map == _THIS_MAP else map) or DoorLink(
        door, -1, -1
    )


@command(523)
def get_door_destination_id(world: World, door: int, map: int = _THIS_MAP) -> int:
    return _link(world, door, map).to_door


@command(524)
def get_door_destination_map(world: World, door: int, map: int = _THIS_MAP) -> int:
    return _link(world, door, map).to_map


@command(723)
def last_layer_id(world: World) -> int:
    return len(world.map.layers) - 1


@command(724)
def layer_id_under_walkabouts(world: World) -> int:
    under = world.map.settings[MapSetting.LAYERS_UNDER_WALKERS]
    return clamp(under - 1, 0, last_layer_id(world))


def _layer(world: World, layer: int) -> int:
    return in_range(layer, 0, last_layer_id(world), "map layer")


def _has_layer(core: Core, world: World, layer: int) -> bool:
    if layer > (last := last_layer_id(world)):
        core.warn(f"there is no map layer {layer}: they go from 0 to {last}")
    return layer <= last


@command(144, noted=True)
def load_tileset(core: Core, world: World, tileset: int = -1, layer: int = -1) -> None:
    """Unlike `change tileset`, it leaves the map's settings alone."""
    if tileset > world.data.last_tileset:
        return
    if layer >= 0:
        if _has_layer(core, world, layer) and tileset >= 0:
            tilesets.load(world, layer, tileset)
    elif tileset < 0:
        tilesets.load_as_set(world)
    else:
        for each, word in enumerate(MapSetting.LAYER_TILESETS):
            if not world.map.settings[word]:
                tilesets.load(world, each, tileset)


@command(305)
def change_tileset(core: Core, world: World, tileset: int = -1, layer: int = -1) -> None:
    if tileset > world.data.last_tileset:
        return
    settings = world.map.settings
    if layer >= 0 and _has_layer(core, world, layer):
        settings[MapSetting.LAYER_TILESETS[layer]] = max(tileset + 1, 0)
    elif layer < 0 <= tileset:
        settings[MapSetting.TILESET] = tileset
    tilesets.load_as_set(world)


@command(306)
def layer_tileset(world: World, layer: int) -> int:
    return tilesets.in_use(world, _layer(world, layer))


@command(253)
def set_tile_animation_offset(world: World, pattern: int, offset: int, layer: int) -> None:
    key = _layer(world, layer), pattern
    if pattern in tilesets.PATTERNS:
        world.media.animation_offsets[key] = modulus(offset, 160)


@command(254)
def get_tile_animation_offset(world: World, pattern: int, layer: int) -> int:
    return world.media.animation_offsets.get((_layer(world, layer), pattern), 0)


@command(255, cost=5)
def animation_start_tile(world: World, tile: int, layer: int) -> int:
    first, second = (
        tilesets.animation(world, _layer(world, layer), each).start for each in tilesets.PATTERNS
    )
    tile = tile - 208 + second if 208 <= tile < 256 else tile
    return 0 if not 0 <= tile < 256 else tile - 160 + first if tile >= 160 else tile


def _memory_key(world: World, slot: int) -> int | None:
    """Custom slots are kept under negative numbers, beside the maps' own."""
    return world.map_id if slot == _OWN_SLOT else -1 - slot if 0 <= slot <= 31 else None


def _copy(
    world: World,
    source: maps.MapMemory | maps.LoadedMap,
    target: maps.MapMemory | maps.LoadedMap,
    mask: int,
) -> None:
    meter = world.meter
    size = maps.bytes_in_extras(meter, source, mask)
    meter.pay(size // BYTES_IN_A_PASS)
    meter.claim(size - maps.bytes_in_extras(meter, target, mask))
    maps.transfer(meter, source, target, mask)


@command(245)
def save_map_state(world: World, mask: int = _ALL_PARTS, slot: int = _OWN_SLOT) -> None:
    if (key := _memory_key(world, slot)) is not None:
        kept = world.remembered_maps.setdefault(key, maps.MapMemory())
        _copy(world, world.map, kept, mask)
        size = world.map.width, world.map.height
        kept.sizes |= {part: size for part in maps.TILE_PARTS if mask & part}


@command(246)
def load_map_state(core: Core, world: World, mask: int = _ALL_PARTS, slot: int = _OWN_SLOT) -> None:
    key = _memory_key(world, slot)
    kept = maps.MapMemory() if key is None else world.remembered_maps.get(key, maps.MapMemory())
    recalled = mask & maps.parts_in(kept)
    if misfits := recalled & maps.misfits(kept, world.map):
        core.complain("the saved tiles, walls or zones are of a map of another size")
        recalled &= ~misfits
        if misfits & maps.ZONES:
            world.map.zones = {}
    _copy(world, kept, world.map, recalled)
    if slot == _OWN_SLOT:
        _reset(world, mask & ~recalled)
    _follow_loading(world, mask if slot == _OWN_SLOT else recalled)


@command(247)
def reset_map_state(world: World, mask: int = _ALL_PARTS) -> None:
    _reset(world, mask)
    _follow_loading(world, mask)


def _reset(world: World, mask: int) -> None:
    maps.transfer(world.meter, maps.as_made(world.meter, world.map_data), world.map, mask)


def _follow_loading(world: World, mask: int) -> None:
    layers.parts_loaded(world, mask)
    if mask & maps.SETTINGS:
        tilesets.restart(world)
    if mask & maps.NPCS:
        npcs.refresh_visibility(world)


@command(248)
def delete_map_state(world: World, mask: int = _ALL_PARTS, slot: int = _OWN_SLOT) -> None:
    if (key := _memory_key(world, slot)) is not None and key in world.remembered_maps:
        maps.forget(world.remembered_maps[key], mask)
