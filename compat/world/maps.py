"""The map that the party is on, and going from one map to another."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from compat.arithmetic import clamp, wrap
from compat.data.maps import WRAP, DoorLink, MapData, NpcType
from compat.data.words import MAP_WORDS, General, Setting
from compat.rules.triggers import Trigger
from compat.world import battles, camera, npcs
from compat.world.slices import layers
from compat.world.walkers import STEPS, TILE

if TYPE_CHECKING:
    from compat.game import Game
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

    @property
    def wraps(self) -> bool:
        return self.settings[Setting.EDGE_MODE] == WRAP

    def confine(self, x: int, y: int, unit: int = 1) -> tuple[int, int]:
        """Bring a position onto the map. `unit` is 1 for tiles, and `TILE` for pixels."""
        if self.wraps:
            return x % (self.width * unit), y % (self.height * unit)
        return clamp(x, 0, (self.width - 1) * unit), clamp(y, 0, (self.height - 1) * unit)

    def offset(self, x: int, y: int) -> int:
        """Where the nearest tile is kept in `walls` and the layers."""
        return clamp(y, 0, self.height - 1) * self.width + clamp(x, 0, self.width - 1)

    def is_walled(self, tile: tuple[int, int], direction: int, edges_only: bool = False) -> bool:
        (x, y), (step_x, step_y) = tile, STEPS[direction]
        here, there = (
            self._walls_at(x, y, edges_only),
            self._walls_at(x + step_x, y + step_y, edges_only),
        )
        return bool(here >> direction & 1 or there >> (direction ^ 2) & 1)

    def _walls_at(self, x: int, y: int, edges_only: bool) -> int:
        if self.wraps:
            x, y = x % self.width, y % self.height
        elif not (0 <= x < self.width and 0 <= y < self.height):
            return _ALL_WALLS
        return 0 if edges_only else self.walls[y * self.width + x]


@dataclass(slots=True)
class MapMemory:
    """What is kept of a map that the party has left, in place of what the game's files say."""

    npc_types: list[NpcType] | None = None
    npcs: dict[int, Npc] | None = None
    walls: bytearray | None = None
    layers: list[bytearray] | None = None


def data_of(game: Game) -> MapData:
    return game.data.maps[game.world.map.id or 0]


def put_leader(game: Game, map_id: int, x: int, y: int) -> None:
    """The first half of a map change. `enter` is the second."""
    game.world.map_id = map_id
    leader = game.world.heroes.leader
    leader.x, leader.y = wrap(x * TILE), wrap(y * TILE)


def enter(game: Game, *, after_load: bool = False) -> None:
    world = game.world
    _load_tiles(game)
    _load_npcs(game)
    layers.map_changed(game)
    if not after_load:
        world.heroes.gather()
    camera.forget_old_map(game)
    name, (x, y) = data_of(game).name, world.heroes.leader.tile
    template = (
        "the party is on map {map} ({name}), at {x},{y}"
        if name
        else "the party is on map {map}, at {x},{y}"
    )
    game.note("map", template, map=world.map_id, name=name, x=x, y=y)
    script = world.map_script(Setting.AUTORUN_SCRIPT, General.AUTORUN_SCRIPT)
    game.triggers.fire(Trigger.AUTORUN, script, world.map.settings[Setting.AUTORUN_ARGUMENT])


def return_from_battle(game: Game) -> None:
    """NPCs stay put, but tiles, walls and settings are reloaded."""
    world = game.world
    _load_tiles(game)
    script = world.map_script(Setting.AFTER_BATTLE_SCRIPT, General.AFTER_BATTLE_SCRIPT)
    game.triggers.fire(Trigger.AFTER_BATTLE, script, int(world.won_battle))


def _load_tiles(game: Game) -> None:
    world, map = game.world, game.world.map
    if map.id is not None:
        _remember(map, world.remembered_maps.setdefault(map.id, MapMemory()))
    data = game.data.maps[world.map_id]
    map.id, map.width, map.height = world.map_id, data.width, data.height
    map.settings = list(data.settings)
    memory = _recall(game, Setting.TILE_MEMORY)
    map.walls = bytearray(memory.walls or data.walls)
    map.layers = [bytearray(layer) for layer in memory.layers or data.layers]
    world.speaker = None


def _load_npcs(game: Game) -> None:
    map, data, memory = game.world.map, data_of(game), _recall(game, Setting.NPC_MEMORY)
    map.npc_types = [copy(each) for each in memory.npc_types or data.npc_types]
    if memory.npcs is None:
        map.npcs = {each.slot: npcs.placed(each) for each in sorted(data.npcs)}
    else:
        map.npcs = {slot: npc.duplicate() for slot, npc in memory.npcs.items()}
    npcs.refresh_visibility(game)


def _remember(map: LoadedMap, memory: MapMemory) -> None:
    if map.settings[Setting.NPC_MEMORY] == _REMEMBER:
        memory.npc_types = [copy(each) for each in map.npc_types]
        memory.npcs = {slot: npc.duplicate() for slot, npc in map.npcs.items()}
    if map.settings[Setting.TILE_MEMORY] == _REMEMBER:
        memory.walls, memory.layers = map.walls, map.layers


def _recall(game: Game, setting: int) -> MapMemory:
    world = game.world
    recalls = world.map.settings[setting] < _NEVER_RECALL
    return world.remembered_maps.get(world.map_id, MapMemory()) if recalls else MapMemory()


def door_at(game: Game, tile: tuple[int, int]) -> int | None:
    return next((door for door, spot in data_of(game).doors.items() if spot == tile), None)


def find_link(game: Game, door: int, map_id: int | None = None) -> DoorLink | None:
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


def use_door(game: Game, door: int, fade: bool = True) -> bool:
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
