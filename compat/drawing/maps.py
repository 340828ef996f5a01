"""The map's layers of tiles."""

from functools import lru_cache

from compat.data.slices import Lookup
from compat.data.words import Bit, MapSetting, Suspend
from compat.drawing.canvas import Blend
from compat.drawing.painter import Painter
from compat.drawing.placeholders import DOOR
from compat.drawing.sprites import NO_TILE, TILES
from compat.world import tilesets
from compat.world.maps import ALL_WALLS
from compat.world.state import World
from compat.world.walkers import TILE

#: The bit, among a tile's walls, that puts its first layer over the walkers.
_OVERHEAD = 128
_CROP = 0
#: The tiles from this on follow the second animation, and those from `TILES` on the first.
_SECOND_ANIMATION = 208


def draw_layer(painter: Painter, lookup: int, x: int, y: int, blend: Blend | None) -> None:
    """The map's corner is at x and y."""
    world, clip = painter.world, painter.canvas.clip
    is_overhead = lookup == Lookup.OVERHEAD
    layer = 0 if is_overhead else Lookup.FIRST_MAP_LAYER - lookup
    if not (0 <= layer < len(world.map.layers) and clip.width and clip.height):
        return
    across = range((clip.x - x) // TILE, (clip.x + clip.width - 1 - x) // TILE + 1)
    down = range((clip.y - y) // TILE, (clip.y + clip.height - 1 - y) // TILE + 1)
    places = _places(across, down, world.map.width, world.map.height, _repeats(world))
    tileset: int | None = tilesets.in_use(world, layer)
    if painter.sprites.tiles(tileset):
        columns = _columns(world, layer, places, is_overhead)
    elif layer or is_overhead:
        return
    else:
        tileset, columns = None, _placeholder_columns(world, places)
    if any(column.strip(bytes([NO_TILE])) for column in columns):
        sprite = painter.sprites.layer(tileset, columns, not layer)
        painter.canvas.paste(sprite, x + across.start * TILE, y + down.start * TILE, blend)


def _repeats(world: World) -> bool:
    is_cropped = world.map.settings[MapSetting.EDGE_MODE] == _CROP
    return world.map.wraps or (is_cropped and world.bit(Bit.CROPPED_MAPS_REPEAT))


@lru_cache(8)
def _places(across: range, down: range, width: int, height: int, repeats: bool) -> list[list[int]]:
    """Column by column, where each tile is kept; -1 for one that is off the map."""
    return [
        [
            y % height * width + x % width
            if repeats or (0 <= x < width and 0 <= y < height)
            else -1
            for y in down
        ]
        for x in across
    ]


def _columns(
    world: World, layer: int, places: list[list[int]], is_overhead: bool
) -> tuple[bytes, ...]:
    shown, tiles = (
        _animated(*(_shift(world, layer, it) for it in tilesets.PATTERNS)),
        world.map.layers[layer],
    )
    if layer:
        shown = bytes([NO_TILE]) + shown[1:]
        return tuple(
            bytes([tiles[at] if at >= 0 else 0 for at in it]).translate(shown) for it in places
        )
    walls, wanted = world.map.walls, _OVERHEAD * is_overhead
    bit = 0 if world.suspended(Suspend.OVERLAY) else _OVERHEAD
    edge = NO_TILE if is_overhead else shown[world.map.settings[MapSetting.EDGE_TILE] & 255]
    return tuple(
        bytes(
            [
                edge if at < 0 else shown[tiles[at]] if walls[at] & bit == wanted else NO_TILE
                for at in it
            ]
        )
        for it in places
    )


def _shift(world: World, layer: int, pattern: int) -> int:
    offset = world.drawn_offsets.get((layer, pattern), 0)
    return (tilesets.animation(world, layer, pattern).start + offset) % TILES


@lru_cache(256)
def _animated(first: int, second: int) -> bytes:
    """For each tile of a map, the one in its tileset that is shown now."""
    return bytes(
        [
            *range(TILES),
            *((first + tile) % TILES for tile in range(_SECOND_ANIMATION - TILES)),
            *((second + tile) % TILES for tile in range(256 - _SECOND_ANIMATION)),
        ]
    )


def _placeholder_columns(world: World, places: list[list[int]]) -> tuple[bytes, ...]:
    map = world.map
    others = {map.offset(*door): DOOR for door in world.map_data.doors.values()} | {-1: NO_TILE}
    return tuple(bytes([others.get(at) or map.walls[at] & ALL_WALLS for at in it]) for it in places)
