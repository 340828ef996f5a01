"""Zones: named sets of tiles."""

from compat.base.errors import ScriptError
from compat.commands.declare import command
from compat.commands.extras import FIRST_ZONE_HANDLE, get_extra, set_extra, zone_number
from compat.commands.strings import set_string
from compat.core.state import Core
from compat.data.maps import Zone
from compat.world.state import World

_MOST_AT_A_TILE = 15
_COUNT = -1


def _zone(world: World, id: int) -> Zone:
    return world.map.zone(zone_number(id))


def _tile(world: World, x: int, y: int) -> tuple[int, int]:
    map = world.map
    if not (0 <= x < map.width and 0 <= y < map.height):
        raise ScriptError(f"{x},{y} is off the map, which is {map.width} by {map.height}")
    return x, y


def _zones_at(world: World, tile: tuple[int, int]) -> list[int]:
    world.meter.pay(len(world.map.zones))
    return sorted(id for id, zone in world.map.zones.items() if tile in zone.tiles)


@command(480)
def read_zone(world: World, id: int, x: int, y: int) -> bool:
    return _tile(world, x, y) in _zone(world, id).tiles


@command(481)
def write_zone(world: World, id: int, x: int, y: int, on: int = True) -> bool:
    zone, tile = _zone(world, id), _tile(world, x, y)
    crowded = on and len(world.map.zones) > _MOST_AT_A_TILE
    if crowded and tile not in zone.tiles and len(_zones_at(world, tile)) >= _MOST_AT_A_TILE:
        raise ScriptError(f"{_MOST_AT_A_TILE} zones overlap at {x},{y} already, which is the limit")
    if not isinstance(zone.tiles, set):
        world.meter.pay(len(zone.tiles))
        zone.tiles = set(zone.tiles)
    (zone.tiles.add if on else zone.tiles.discard)(tile)
    return True


@command(482)
def zone_at_spot(world: World, x: int, y: int, number: int) -> int:
    found = _zones_at(world, _tile(world, x, y))
    if number < _COUNT:
        raise ScriptError(f"there is no zone number {number}: count from 0, or give `get count`")
    return len(found) if number == _COUNT else found[number] if number < len(found) else 0


@command(483)
def zone_number_of_tiles(world: World, id: int) -> int:
    return len(_zone(world, id).tiles)


@command(487)
def get_zone_name(core: Core, world: World, string: int, id: int) -> None:
    set_string(core, string, _zone(world, id).name)


@command(742)
def get_zone(id: int) -> int:
    return FIRST_ZONE_HANDLE + zone_number(id)


@command(488)
def get_zone_extra(world: World, id: int, index: int) -> int:
    return get_extra(world, get_zone(id), index)


@command(489)
def set_zone_extra(world: World, id: int, index: int, value: int) -> None:
    set_extra(world, get_zone(id), index, value)
