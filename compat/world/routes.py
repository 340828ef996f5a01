"""Pathfinding: walkers that find their own way, a step at a time."""

from __future__ import annotations

from collections.abc import Callable
from heapq import heappop, heappush
from typing import TYPE_CHECKING

from compat.data.maps import STEP_ON
from compat.data.words import Setting, Suspend
from compat.records import record
from compat.world import heroes, npcs
from compat.world.walkers import STEPS, TILE, Walker, heading_for

if TYPE_CHECKING:
    from compat.world.maps import LoadedMap
    from compat.world.npcs import Npc
    from compat.world.state import World

Tile = tuple[int, int]
#: Whether a step from a tile in a direction is blocked.
Obstacles = Callable[[Tile, int], bool]

_MOST_TILES_SEARCHED = 1000
_TICKS_BEFORE_RETRY = 10
_NPCS_IGNORED = 2


@record()
class Route:
    """Where a script has sent a walker: to a tile, or after the NPC in a slot."""

    tile: Tile = (0, 0)
    quarry: int | None = None
    stops_on_reaching: bool = False
    #: How many ticks it will stand still before it gives up; 0 for any number.
    patience: int = 0
    still_for: int = 0


def steer_heroes(world: World) -> None:
    """Part of step 8 of the tick."""
    for rank, hero in enumerate(world.heroes.ranks):
        if hero.route and not hero.moving and not world.suspended(Suspend.WALKABOUTS):
            follows = rank > 0 and not world.suspended(Suspend.CATERPILLAR)
            if follows:
                hero.route = None
            elif goal := _goal(world, hero):
                _set_off(world.map, hero, goal, hero_obstacles(world))


def steer_npc(world: World, npc: Npc) -> None:
    """With no route of its own, it heads for the leader."""
    goal = _goal(world, npc) if npc.route else world.heroes.leader.tile
    if goal is None:
        return
    if npc.retry_in > 0:
        npc.retry_in -= 1
    elif not _set_off(world.map, npc, goal, npc_obstacles(world, npc, npc.route is not None)):
        npc.retry_in = 0 if npc.route and npc.route.patience else _TICKS_BEFORE_RETRY


def _goal(world: World, walker: Walker) -> Tile | None:
    """None if its route is over, which this takes away."""
    route = walker.route
    assert route is not None
    goal: Tile | None = None if walker.tile == route.tile else route.tile
    if route.quarry is not None:
        npc = world.map.npcs.get(route.quarry)
        goal = npc.tile if npc and npc.visible else None
        if goal and route.stops_on_reaching and sum(_gaps(world.map, walker.tile, goal)) <= 1:
            goal = None
    if goal is None or 0 < route.patience <= route.still_for:
        walker.route = None
        return None
    return goal


def hero_obstacles(world: World) -> Obstacles:
    solid = (npc for npc in _solid(world) if npcs.type_of(world, npc).activation != STEP_ON)
    taken = {heading_for(world.map, npc) for npc in solid}
    return lambda tile, direction: (
        world.map.beside(tile, direction) in taken or heroes.is_barred(world, tile, direction)
    )


def npc_obstacles(world: World, npc: Npc, avoids_leader: bool) -> Obstacles:
    map = world.map
    rule = npcs.type_of(world, npc).pathfinding_rule or map.settings[Setting.PATHFINDING_RULE]
    if rule == _NPCS_IGNORED:
        return map.is_walled
    others: list[Walker] = [each for each in _solid(world) if each is not npc]
    others += (
        [world.heroes.leader] if avoids_leader and not world.suspended(Suspend.OBSTRUCTION) else []
    )
    taken = {heading_for(map, each) for each in others if npc.obstructs}

    def blocked(tile: Tile, direction: int) -> bool:
        step = Walker(tile[0] * TILE, tile[1] * TILE)
        step.walk(direction, 1)
        return map.beside(tile, direction) in taken or npcs.is_fenced(world, npc, step)

    return blocked


def _solid(world: World) -> list[Npc]:
    all = () if world.suspended(Suspend.OBSTRUCTION) else world.map.npcs.values()
    return [npc for npc in all if npc.visible and npc.obstructs]


def _set_off(map: LoadedMap, walker: Walker, goal: Tile, blocked: Obstacles) -> bool:
    start, *way = find_path(map, walker.tile, goal, blocked, _MOST_TILES_SEARCHED)
    if way:
        walker.walk([map.beside(start, each) for each in range(len(STEPS))].index(way[0]), 1)
    return bool(way)


def find_path(map: LoadedMap, start: Tile, goal: Tile, blocked: Obstacles, most: int) -> list[Tile]:
    """From `start` to as near `goal` as can be found among `most` tiles, by the engine's A*."""
    came_from = {start: start}
    frontier, nearest = [(0, _crow_flies(map, start, goal), 0, 0, start)], (1 << 70, start)
    while frontier:
        _, remoteness, _, steps, tile = heappop(frontier)
        nearest = (remoteness, tile) if remoteness < nearest[0] else nearest
        if tile == goal:
            break
        for direction in range(len(STEPS)):
            there = map.beside(tile, direction)
            fresh = there not in came_from and not 0 < most < len(came_from) + (tile != start)
            if fresh and map.confine(*there) == there and not blocked(tile, direction):
                came_from[there] = tile
                cost = steps + 1 + sum(_gaps(map, there, goal))
                rank = cost, _crow_flies(map, there, goal), len(came_from)
                heappush(frontier, (*rank, steps + 1, there))
    path = [nearest[1]]
    while path[-1] != start:
        path.append(came_from[path[-1]])
    return path[::-1]


def _gaps(map: LoadedMap, one: Tile, other: Tile) -> Tile:
    across, down = abs(one[0] - other[0]), abs(one[1] - other[1])
    if map.wraps:
        return min(across, abs(map.width - across)), min(down, abs(map.height - down))
    return across, down


def _crow_flies(map: LoadedMap, one: Tile, other: Tile) -> int:
    across, down = _gaps(map, one, other)
    return across * across + down * down
