"""The map that the party is on, and going from one map to another."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from compat.base.arithmetic import clamp, wrap
from compat.data.maps import ONE_WAY_ZONE, WRAP, DoorLink, MapData, NpcType, Zone
from compat.data.words import MAP_WORDS, General, MapSetting, Suspend
from compat.rules.triggers import Trigger
from compat.world import battles, camera, memory, npcs, vehicles
from compat.world.memory import MapMemory
from compat.world.slices import layers
from compat.world.walkers import STEPS, TILE

if TYPE_CHECKING:
    from compat.engine import Engine
    from compat.world.npcs import Npc

_ALL_WALLS = 15
# Values of the two memory settings.
_REMEMBER, _NEVER_RECALL = 1, 2


@dataclass(slots=True)
class LoadedMap:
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
            return _ALL_WALLS
        return 0 if edges_only else self.walls[y * self.width + x]

    def zone(self, id: int) -> Zone:
        return self.zones.get(id) or self.zones.setdefault(id, Zone())

    def in_zone(self, id: int, tile: tuple[int, int]) -> bool:
        return id in self.zones and tile in self.zones[id].tiles

    def zones_forbid(self, keep_to: int, avoid: int, tile: tuple[int, int]) -> bool:
        return (keep_to > 0 and not self.in_zone(keep_to, tile)) or self.in_zone(avoid, tile)


def data_of(game: Engine) -> MapData:
    return game.data.maps[game.world.map.id or 0]


def put_leader(game: Engine, map_id: int, x: int, y: int) -> None:
    """The first half of a map change. `enter` is the second."""
    game.world.map_id = map_id
    leader, game.world.heroes.displaced = game.world.heroes.leader, True
    leader.x, leader.y = wrap(x * TILE), wrap(y * TILE)


def enter(game: Engine, *, after_load: bool = False) -> None:
    world, before = game.world, game.world.map.id
    _load(game, memory.TILES | memory.NPCS)
    npcs.refresh_visibility(game)
    layers.map_changed(game)
    if not after_load:
        world.heroes.gather()
    if before != world.map_id:
        vehicles.dismount(game)
        for hero in world.heroes.ranks:
            hero.route = None
    camera.forget_old_map(game)
    name, (x, y) = data_of(game).name, world.heroes.leader.tile
    template = (
        "the party is on map {map} ({name}), at {x},{y}"
        if name
        else "the party is on map {map}, at {x},{y}"
    )
    game.note("map", template, map=world.map_id, name=name, x=x, y=y)
    script = world.map_script(MapSetting.AUTORUN_SCRIPT, General.AUTORUN_SCRIPT)
    game.triggers.fire(Trigger.AUTORUN, script, world.map.settings[MapSetting.AUTORUN_ARGUMENT])


def return_from_battle(game: Engine) -> None:
    """NPCs stay put, but tiles, walls and settings are reloaded."""
    world = game.world
    _load(game, memory.TILES)
    script = world.map_script(MapSetting.AFTER_BATTLE_SCRIPT, General.AFTER_BATTLE_SCRIPT)
    game.triggers.fire(Trigger.AFTER_BATTLE, script, int(world.won_battle))


def _load(game: Engine, parts: int) -> None:
    world, map, data = game.world, game.world.map, game.data.maps[game.world.map_id]
    if map.id is not None and (kept := _parts_with(map, lambda rule: rule == _REMEMBER)):
        memory.transfer(map, world.remembered_maps.setdefault(map.id, MapMemory()), kept)
    map.id, map.width, map.height = world.map_id, data.width, data.height
    memory.transfer(memory.as_made(data), map, parts | memory.SETTINGS)
    if remembered := world.remembered_maps.get(world.map_id):
        recalled = parts & _parts_with(map, lambda rule: rule < _NEVER_RECALL)
        memory.transfer(remembered, map, recalled | memory.SETTINGS)
    world.speaker = None
    if not world.suspended(Suspend.MAP_MUSIC) and map.settings[MapSetting.MUSIC] >= 0:
        world.media.song = map.settings[MapSetting.MUSIC] - 1


def _parts_with(map: LoadedMap, test: Callable[[int], bool]) -> int:
    """The parts whose memory setting passes a test."""
    of_npcs, of_tiles = (
        test(map.settings[each]) for each in (MapSetting.NPC_MEMORY, MapSetting.TILE_MEMORY)
    )
    return memory.NPCS * of_npcs | memory.TILES * of_tiles


def door_at(game: Engine, tile: tuple[int, int]) -> int | None:
    return next((door for door, spot in data_of(game).doors.items() if spot == tile), None)


def find_link(game: Engine, door: int, map_id: int | None = None) -> DoorLink | None:
    world = game.world
    data = game.data.maps[world.map_id if map_id is None else map_id]
    for link in data.links if door in data.doors else ():
        if (
            link.door == door
            and world.holds(link.first_tag, True)
            and world.holds(link.second_tag, True)
        ):
            return link
    return None


def use_door(game: Engine, door: int, fade: bool = True) -> bool:
    """Return whether it led anywhere."""
    link = find_link(game, door)
    if link is None:
        return False
    if not 0 <= link.to_map < len(game.data.maps):
        game.complain(f"door {door} leads to map {link.to_map}, which does not exist")
        return False
    data = game.data.maps[link.to_map]
    spot = data.doors.get(link.to_door) or data.unused_doors.get(link.to_door, (0, -1))
    put_leader(game, link.to_map, *spot)
    if fade:
        game.world.fade_in_after(1)
    enter(game)
    battles.restart_countdown(game)
    return True
