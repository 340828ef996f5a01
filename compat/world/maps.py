"""The map that the party is on, walking among its walls, and what is remembered of others."""

from copy import copy
from dataclasses import dataclass, field, replace

from compat.base.arithmetic import clamp, divide
from compat.base.extra import extra_data
from compat.core.meter import BYTES_IN_A_PASS, WORD, Meter
from compat.data.maps import DOWN, LEFT, ONE_WAY_ZONE, RIGHT, UP, WRAP, MapData, NpcType, Zone
from compat.data.words import MAP_WORDS, MapSetting
from compat.world.walkers import STEPS, TILE, Npc, Walker, placed, starts_a_step

ALL_WALLS = 15
_COPY_COST = 50
#: The parts of a map, in the order of their bits in a mask.
_PARTS = ("settings", "npcs", "npc_types", "layers", "walls", "zones")
SETTINGS, PLACEMENTS, NPC_TYPES = 1, 2, 4
TILE_PARTS = LAYERS, WALLS, ZONES = 8, 16, 32
NPCS, TILES = PLACEMENTS | NPC_TYPES, LAYERS | WALLS | ZONES


@dataclass(slots=True, repr=False)
class LoadedMap:
    """A map, with what scripts have done to it."""

    #: None until the first is loaded.
    id: int | None = None
    width: int = 1
    height: int = 1
    settings: list[int] = field(default_factory=lambda: [0] * MAP_WORDS)
    walls: bytearray = field(default_factory=lambda: bytearray(1))
    layers: list[bytearray] = field(default_factory=list)
    npc_types: list[NpcType] = field(default_factory=list)
    #: By slot, in order.
    npcs: dict[int, Npc] = field(default_factory=dict)
    zones: dict[int, Zone] = field(default_factory=dict)

    @property
    def wraps(self) -> bool:
        return self.settings[MapSetting.EDGE_MODE] == WRAP

    def confine(self, x: int, y: int, unit: int = 1) -> tuple[int, int]:
        """Bring a position onto the map. `unit` is 1 for tiles, and `TILE` for pixels."""
        if self.wraps:
            return x % (self.width * unit), y % (self.height * unit)
        return clamp(x, 0, (self.width - 1) * unit), clamp(y, 0, (self.height - 1) * unit)

    def offset(self, x: int, y: int) -> int:
        """Where the nearest tile is kept in `walls` and the layers."""
        if 0 <= x < self.width and 0 <= y < self.height:
            return y * self.width + x
        return clamp(y, 0, self.height - 1) * self.width + clamp(x, 0, self.width - 1)

    def beside(self, tile: tuple[int, int], direction: int) -> tuple[int, int]:
        """The next tile, which may be off the edge of a map that does not wrap."""
        x, y = tile[0] + STEPS[direction][0], tile[1] + STEPS[direction][1]
        return self.confine(x, y) if self.wraps else (x, y)

    def is_walled(self, tile: tuple[int, int], direction: int, edges_only: bool = False) -> bool:
        if self.walls_at(*tile, edges_only) >> direction & 1 and not self.in_zone(
            ONE_WAY_ZONE, tile
        ):
            return True
        return bool(self.walls_at(*self.beside(tile, direction), edges_only) >> (direction ^ 2) & 1)

    def walls_at(self, x: int, y: int, edges_only: bool = False) -> int:
        if self.wraps:
            x, y = x % self.width, y % self.height
        elif not (0 <= x < self.width and 0 <= y < self.height):
            return ALL_WALLS
        return 0 if edges_only else self.walls[y * self.width + x]

    def zone(self, id: int) -> Zone:
        return self.zones.get(id) or self.zones.setdefault(id, Zone())

    def in_zone(self, id: int, tile: tuple[int, int]) -> bool:
        return id in self.zones and tile in self.zones[id].tiles

    def zones_forbid(self, keep_to: int, avoid: int, tile: tuple[int, int]) -> bool:
        return (keep_to > 0 and not self.in_zone(keep_to, tile)) or self.in_zone(avoid, tile)


def keep_on(map: LoadedMap, walker: Walker) -> bool:
    """Return whether it had to be stopped at the map's edge."""
    if 0 <= walker.x <= (map.width - 1) * TILE and 0 <= walker.y <= (map.height - 1) * TILE:
        return False
    x, y = map.confine(walker.x, walker.y, TILE)
    stopped_x, stopped_y = (not map.wraps and each for each in (x != walker.x, y != walker.y))
    walker.x, walker.dx = x, 0 if stopped_x else walker.dx
    walker.y, walker.dy = y, 0 if stopped_y else walker.dy
    return stopped_x or stopped_y


def past_walls(
    map: LoadedMap, tile: tuple[int, int], dx: int, dy: int, edges_only: bool = False
) -> tuple[int, int]:
    """What is left of a walk from `tile` once walls have had their say, an axis at a time."""
    if starts_a_step(dx) and map.is_walled(tile, RIGHT if dx > 0 else LEFT, edges_only):
        dx = 0
    if starts_a_step(dy) and map.is_walled(tile, DOWN if dy > 0 else UP, edges_only):
        dy = 0
    return dx, dy


def heading_for(map: LoadedMap, walker: Walker) -> tuple[int, int]:
    """Two walkers collide if this is the same for both."""
    x = walker.x + clamp(walker.dx, -TILE, TILE) if walker.dx else walker.x
    y = walker.y + clamp(walker.dy, -TILE, TILE) if walker.dy else walker.y
    x, y = (x // TILE, y // TILE) if x >= 0 <= y else (divide(x, TILE), divide(y, TILE))
    return (x % map.width, y % map.height) if map.wraps else (x, y)


def end_of(map: LoadedMap, tile: tuple[int, int], walk: Walker) -> tuple[int, int]:
    """Zones are tested where the whole of a walk from `tile` would end, not at its next step."""
    x, y = tile[0] * TILE + walk.dx, tile[1] * TILE + walk.dy
    x, y = map.confine(x, y, TILE) if map.wraps else (x, y)
    return divide(x, TILE), divide(y, TILE)


def touching(map: LoadedMap, one: Walker, other: Walker) -> bool:
    across, down = abs(one.x - other.x), abs(one.y - other.y)
    if map.wraps:
        across %= max(map.width - 1, 1) * TILE
        down %= max(map.height - 1, 1) * TILE
    return across <= TILE and down <= TILE


@dataclass(slots=True, repr=False)
class MapMemory:
    """What is kept of a map that the party has left, in place of what the game's files say."""

    settings: list[int] | None = None
    npcs: dict[int, Npc] | None = None
    npc_types: list[NpcType] | None = None
    layers: list[bytearray] | None = None
    walls: bytearray | None = None
    zones: dict[int, Zone] | None = None
    #: For each of `TILE_PARTS` that a script saved, the width and height of its map.
    sizes: dict[int, tuple[int, int]] = field(default_factory=dict)


def bytes_in_extras(meter: Meter, map: MapMemory | LoadedMap, mask: int = NPCS | TILES) -> int:
    extras = [npc.extra for npc in (map.npcs or {}).values() if mask & 2]
    extras += [zone.extra for zone in (map.zones or {}).values() if mask & 32]
    meter.charge(len(map.npcs or ()) + len(map.zones or ()))
    return WORD * sum(len(each) for each in extras)


def as_made(meter: Meter, data: MapData) -> MapMemory:
    tiles = len(data.walls) * (1 + len(data.layers))
    meter.charge(_COPY_COST * (1 + len(data.npcs)) + tiles // BYTES_IN_A_PASS)
    npcs = {each.slot: placed(each) for each in sorted(data.npcs)}
    layers, walls = [bytearray(layer) for layer in data.layers], bytearray(data.walls)
    return MapMemory(data.settings, npcs, data.npc_types, layers, walls, data.zones)


def transfer(
    meter: Meter, source: MapMemory | LoadedMap, target: MapMemory | LoadedMap, mask: int
) -> None:
    """Copy the parts that `mask` names, of those that `source` has."""
    if mask & 1 and source.settings is not None:
        meter.charge(len(source.settings) // 16)
        target.settings = list(source.settings)
    if mask & 2 and source.npcs is not None:
        meter.charge(_COPY_COST * len(source.npcs))
        target.npcs = {slot: npc.duplicate() for slot, npc in source.npcs.items()}
    if mask & 4 and source.npc_types is not None:
        meter.charge(_COPY_COST * len(source.npc_types))
        target.npc_types = [copy(each) for each in source.npc_types]
    if mask & 8 and source.layers is not None:
        meter.charge(sum(map(len, source.layers)) // BYTES_IN_A_PASS)
        target.layers = [bytearray(layer) for layer in source.layers]
    if mask & 16 and source.walls is not None:
        meter.charge(len(source.walls) // BYTES_IN_A_PASS)
        target.walls = bytearray(source.walls)
    if mask & 32 and source.zones is not None:
        changed = (zone.tiles for zone in source.zones.values() if isinstance(zone.tiles, set))
        meter.charge(_COPY_COST * len(source.zones) + sum(map(len, changed)))
        target.zones = {
            id: replace(zone, tiles=frozenset(zone.tiles), extra=extra_data(zone.extra))
            for id, zone in source.zones.items()
        }


def parts_in(memory: MapMemory) -> int:
    return sum(1 << bit for bit, part in enumerate(_PARTS) if getattr(memory, part) is not None)


def misfits(memory: MapMemory, map: LoadedMap) -> int:
    """The parts that are of a map of another size."""
    found = {part for part, size in memory.sizes.items() if size != (map.width, map.height)}
    # A version 1 save has no sizes.
    for part, planes in ((LAYERS, memory.layers or ()), (WALLS, [memory.walls or map.walls])):
        if any(len(each) != len(map.walls) for each in planes):
            found.add(part)
    return sum(found)


def forget(memory: MapMemory, mask: int) -> None:
    for bit, part in enumerate(_PARTS):
        if mask >> bit & 1:
            setattr(memory, part, None)
