"""Where the leader can walk, and by what way.

A set of tiles is the bits of one number, row by row, so that a whole ring of a search takes a few
shifts. The engine's own A* is for scripts: it gives up after 1,000 tiles, and walks into doors.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from compat.data.maps import (
    DOWN,
    HARMFUL,
    LEFT,
    ONE_WAY_ZONE,
    RIGHT,
    STEP_ON,
    UP,
    DoorLink,
    tile_fits,
)
from compat.data.words import MapSetting, Suspend
from compat.world import npcs, wandering
from compat.world.maps import heading_for
from compat.world.state import World
from compat.world.walkers import Npc, Tile

WAYS = (UP, RIGHT, DOWN, LEFT)
_EVERYWHERE = 8


class _Grid:
    def __init__(self, width: int, height: int, wraps: bool) -> None:
        self.width, self.height, self._wraps = width, height, wraps
        self.all = (1 << width * height) - 1
        top, left = (1 << width) - 1, int(("0" * (width - 1) + "1") * height, 2)
        across = width * (height - 1)
        #: For each way: the tiles on that edge, how far a step moves a bit, and how far round.
        self._steps = (
            (top, -width, across),
            (left << width - 1, 1, 1 - width),
            (top << across, width, -across),
            (left, -1, width - 1),
        )

    def of(self, tiles: Iterable[Tile]) -> int:
        bits = bytearray(self.width * self.height // 8 + 1)
        for x, y in tiles:
            if 0 <= x < self.width and 0 <= y < self.height:
                byte, bit = divmod(y * self.width + x, 8)
                bits[byte] |= 1 << bit
        return int.from_bytes(bits, "little")

    def moved(self, tiles: int, way: int) -> int:
        edge, step, wrap = self._steps[way]
        leaving = tiles & edge
        tiles ^= leaving
        tiles = tiles << step if step > 0 else tiles >> -step
        if leaving and self._wraps:
            return tiles | (leaving << wrap if wrap > 0 else leaving >> -wrap)
        return tiles

    def beside(self, tiles: int) -> int:
        up, right, down, left = (self.moved(tiles, way) for way in WAYS)
        return up | right | down | left


class _Terrain(NamedTuple):
    """All that decides where there are walls."""

    width: int
    height: int
    wraps: bool
    walls: bytes
    one_way: frozenset[Tile]
    #: None for anywhere.
    keep_to: frozenset[Tile] | None
    avoid: frozenset[Tile]
    #: These two are a vehicle's, and are indexes into `TILE_RULES`.
    passes_walls_on: int
    blocked_by: int


@lru_cache(16)
def _survey(terrain: _Terrain) -> tuple[_Grid, list[int], int]:
    """The tiles that can be left by each way, and those that do harm."""
    grid = _Grid(*terrain[:3])

    def where(test: Callable[[int], object]) -> int:
        digits = bytes(b"01"[bool(test(walls))] for walls in range(256))
        return int(terrain.walls.translate(digits)[::-1], 2)

    walled = [where((1 << way).__and__) for way in WAYS]
    passing = where(lambda walls: tile_fits(terrain.passes_walls_on, walls, False))
    allowed = grid.all if terrain.keep_to is None else grid.of(terrain.keep_to)
    allowed &= ~grid.of(terrain.avoid)
    allowed &= ~where(lambda walls: tile_fits(terrain.blocked_by, walls, False))
    one_way = grid.of(terrain.one_way)
    exits = [
        (~walled[way] | one_way) & grid.moved(allowed & ~walled[way ^ 2], way ^ 2) | passing
        for way in WAYS
    ]
    return grid, exits, where(HARMFUL.__and__)


def _terrain(world: World) -> _Terrain:
    map, vehicle = world.map, world.ride and world.ride.vehicle

    def zone(id: int) -> frozenset[Tile]:
        return frozenset(map.zones[id].tiles if id in map.zones else ())

    keep_to, avoid = map.settings[MapSetting.HERO_ZONES : MapSetting.HERO_ZONES + 2]
    ignores_walls = world.suspended(Suspend.HERO_WALLS)
    passes, blocked_by = (vehicle.passes_walls_on, vehicle.blocked_by) if vehicle else (0, 0)
    return _Terrain(
        *(map.width, map.height, map.wraps),
        bytes(len(map.walls) if ignores_walls else map.walls),
        *(zone(ONE_WAY_ZONE), zone(keep_to) if keep_to > 0 else None, zone(avoid)),
        _EVERYWHERE if vehicle and vehicle.passes_walls else passes,
        0 if ignores_walls else blocked_by,
    )


def open_doors(world: World) -> dict[int, DoorLink]:
    """Each that would lead somewhere if the leader stepped on it now."""
    data, found = world.map_data, dict[int, DoorLink]()
    if world.suspended(Suspend.DOORS) or (world.ride and not world.ride.vehicle.uses_doors):
        return found
    for link in data.links:
        tags = link.first_tag, link.second_tag
        if link.door in data.doors and all(world.holds(tag, True) for tag in tags):
            found.setdefault(link.door, link)
    return found


def is_wandering(world: World, npc: Npc) -> bool:
    kind = npcs.type_of(world, npc)
    is_restless = kind.movement not in (wandering.STAND_STILL, wandering.WALK_IN_PLACE)
    wanders = is_restless and npc.moves and kind.speed > 0 and not world.suspended(Suspend.NPCS)
    return wanders or npc.is_on_its_way


class Reach:
    """Spreads out from the leader, until it is `onto` or `beside` one of the given tiles.

    It goes through no door and no NPC that stands still. It goes over as few as it can of those
    that are stepped on or may move aside, and of harmful tiles.
    """

    def __init__(
        self, world: World, onto: Iterable[Tile] = (), beside: Iterable[Tile] = ()
    ) -> None:
        self._grid, exits, harmful = grid, _, _ = _survey(_terrain(world))
        self._start = start = grid.of([world.heroes.leader.tile])
        closed, awkward = self._obstacles(world)
        awkward |= harmful
        wanted, stands = grid.of(onto), grid.beside(grid.of(beside))
        #: The tiles that were first entered by each way.
        self._entered_by = entered_by = [0, 0, 0, 0]
        #: Those that can be stepped onto, or bumped into; and those that can be stood on.
        self._entered = self._stood_on = ring = start
        put_off = 0
        self._found = ring & stands
        while ring and not self._found:
            fresh = 0
            for way in WAYS:
                if new := grid.moved(ring & exits[way], way) & ~self._entered:
                    self._entered |= new
                    entered_by[way] |= new
                    fresh |= new
            self._found = fresh & wanted
            fresh &= ~closed
            put_off |= fresh & awkward
            if not (ring := fresh & ~awkward):
                ring, put_off = put_off, 0
            self._stood_on |= ring
            self._found = self._found or ring & stands

    def _obstacles(self, world: World) -> tuple[int, int]:
        closed, awkward = [world.map_data.doors[door] for door in open_doors(world)], []
        ridden = world.ride and world.ride.slot
        for npc in () if world.suspended(Suspend.OBSTRUCTION) else world.map.npcs.values():
            if npc.visible and npc.slot != ridden:
                is_underfoot = npcs.type_of(world, npc).activation == STEP_ON
                if is_underfoot or (npc.obstructs and is_wandering(world, npc)):
                    awkward.append(heading_for(world.map, npc))
                elif npc.obstructs:
                    closed.append(npc.tile)
        return self._grid.of(closed), self._grid.of(awkward)

    def route(self) -> list[int] | None:
        """The way of each step to the nearest of the tiles, last first."""
        if not self._found:
            return None
        tile, ways = self._found & -self._found, []
        while tile != self._start:
            ways.append(next(way for way in WAYS if self._entered_by[way] & tile))
            tile = self._grid.moved(tile, ways[-1] ^ 2)
        return ways

    def enters(self, tile: Tile) -> bool:
        return bool(self._entered & self._grid.of([tile]))

    def comes_beside(self, tile: Tile) -> bool:
        return bool(self._stood_on & self._grid.beside(self._grid.of([tile])))

    @property
    def size(self) -> int:
        """How many tiles can be stood on."""
        return self._stood_on.bit_count()

    def tile_at(self, share: float) -> Tile:
        """The first that can be stood on, from this far through the rows that have any."""
        first = (self._stood_on & -self._stood_on).bit_length() - 1
        skipped = first + int(share * (self._stood_on.bit_length() - 1 - first))
        rest = self._stood_on >> skipped
        y, x = divmod(skipped + (rest & -rest).bit_length() - 1, self._grid.width)
        return x, y
