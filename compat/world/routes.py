"""Pathfinding: walkers that find their own way, a step at a time."""

from collections.abc import Callable
from dataclasses import dataclass

from compat.base.arithmetic import divide
from compat.data.maps import DOWN, LEFT, RIGHT, STEP_ON, UP
from compat.data.words import MapSetting, Suspend
from compat.world import npcs
from compat.world.maps import LoadedMap, heading_for
from compat.world.state import Ride, World
from compat.world.walkers import STEPS, TILE, Npc, Route, Tile, Walker

#: Whether a step from a tile in a direction is blocked.
Obstacles = Callable[[Tile, int], bool]

_MOST_TILES_SEARCHED = 1000
_TICKS_BEFORE_RETRY, _TICKS_BEFORE_DISMOUNTING = 10, 5
_NPCS_IGNORED = 2


@dataclass(slots=True, repr=False)
class _Candidate:
    """A tile from which a search could go on."""

    #: The fewest steps that a path through it could take, and its distance from the goal squared.
    rank: tuple[int, int]
    steps: int
    tile: Tile


def steer_heroes(world: World) -> None:
    """Part of step 8 of the tick."""
    for rank, hero in enumerate(world.heroes.ranks):
        if hero.route and not hero.moving and not world.suspended(Suspend.WALKABOUTS):
            if not rank and world.ride:
                _step_ashore_if_stuck(world, world.ride, hero.route)
            if (
                not route_of_hero(world, rank)
                or hero.route.is_given_up
                or not (goal := _hero_goal(world, hero.route, hero))
            ):
                hero.route = None
            else:
                _set_off(world.map, hero, hero.tile, goal, hero_obstacles(world))


def route_of_hero(world: World, rank: int) -> Route | None:
    """A hero that follows the leader has none, whatever it was given."""
    follows = rank > 0 and not world.suspended(Suspend.CATERPILLAR)
    return None if follows else world.heroes.ranks[rank].route


def _step_ashore_if_stuck(world: World, ride: Ride, route: Route) -> None:
    is_stuck = ride.stage == Ride.RIDING and ride.still_for >= _TICKS_BEFORE_DISMOUNTING
    if is_stuck and ride.vehicle.dismounts_ahead:
        leader, map = world.heroes.leader, world.map
        across, down = (to - at for to, at in zip(route.tile, leader.tile, strict=True))
        if abs(across) > abs(down):
            is_shorter_round = map.wraps and 2 * abs(across) > map.width
            leader.direction = LEFT if (across < 0) != is_shorter_round else RIGHT
        elif abs(down) > abs(across):
            is_shorter_round = map.wraps and 2 * abs(down) > map.height
            leader.direction = UP if (down < 0) != is_shorter_round else DOWN
        ride.start_to_dismount()


def _hero_goal(world: World, route: Route, hero: Walker) -> Tile | None:
    """None if its route is over."""
    if route.quarry is None:
        return None if hero.tile == route.tile else route.tile
    npc = world.map.npcs.get(route.quarry)
    if npc is None or not npc.visible:
        return None
    stops = route.stops_on_reaching and npcs.type_of(world, npc).activation != STEP_ON
    return None if stops and sum(_gaps(world.map, hero.tile, npc.tile)) <= 1 else npc.tile


def steer_npc(world: World, npc: Npc) -> None:
    """With no route of its own, it heads for the leader."""
    route, start = npc.route, _nearest_tile(npc)
    if route and route.is_given_up:
        npc.drop_route()
    elif npc.retry_in > 0:
        npc.retry_in -= 1
    elif not (goal := _npc_goal(world, route, start) if route else world.heroes.leader.tile):
        npc.drop_route()
    elif not _set_off(world.map, npc, start, goal, npc_obstacles(world, npc, route is not None)):
        npc.retry_in = 0 if route and route.patience else _TICKS_BEFORE_RETRY


def _npc_goal(world: World, route: Route, start: Tile) -> Tile | None:
    """None if its route is over."""
    if route.quarry is None:
        return None if start == route.tile else route.tile
    quarry = world.map.npcs.get(route.quarry)
    if quarry is None or not quarry.visible:
        return None
    goal = _nearest_tile(quarry)
    return None if route.stops_on_reaching and sum(_gaps(world.map, start, goal)) <= 1 else goal


def _nearest_tile(npc: Npc) -> Tile:
    return round(npc.x / TILE), round(npc.y / TILE)


def _blocked_tile(map: LoadedMap, npc: Npc) -> Tile:
    """The engine takes what an NPC has left to go from its position, where it should add it."""
    x, y = divide(npc.x + TILE // 2 - npc.dx, TILE), divide(npc.y + TILE // 2 - npc.dy, TILE)
    return x if x < map.width else 0, y if y < map.height else 0


def hero_obstacles(world: World) -> Obstacles:
    solid = (npc for npc in _solid(world) if npcs.type_of(world, npc).activation != STEP_ON)
    taken = {_blocked_tile(world.map, npc) for npc in solid}

    def blocked(tile: Tile, direction: int) -> bool:
        if _is_barred(world, tile, direction):
            return True
        # Where a vehicle passes over a wall, the engine looks for NPCs on the near side of it.
        near = world.ride and not world.suspended(Suspend.HERO_WALLS)
        near = near and world.map.is_walled(tile, direction)
        return (tile if near else world.map.beside(tile, direction)) in taken

    return blocked


def _is_barred(world: World, tile: tuple[int, int], direction: int) -> bool:
    """Whether a hero's pathfinding sees a wall or a zone in the way."""
    map, ride = world.map, world.ride
    if world.suspended(Suspend.HERO_WALLS):
        return False
    if map.is_walled(tile, direction) and not (
        ride and ride.passes_walls(world.map.walls_at(*tile))
    ):
        return True
    keep_to, avoid = map.settings[MapSetting.HERO_ZONES : MapSetting.HERO_ZONES + 2]
    return map.zones_forbid(keep_to, avoid, map.beside(tile, direction))


def npc_obstacles(world: World, npc: Npc, avoids_leader: bool) -> Obstacles:
    map = world.map
    rule = npcs.type_of(world, npc).pathfinding_rule or map.settings[MapSetting.PATHFINDING_RULE]
    if rule == _NPCS_IGNORED:
        return map.is_walled
    taken = {
        _blocked_tile(map, each) for each in _solid(world) if npc.obstructs and each is not npc
    }
    meets_leader = npc.obstructs and npcs.type_of(world, npc).activation != STEP_ON
    if avoids_leader and meets_leader and not world.suspended(Suspend.OBSTRUCTION):
        taken.add(heading_for(map, world.heroes.leader))

    def blocked(tile: Tile, direction: int) -> bool:
        step = Walker(tile[0] * TILE, tile[1] * TILE)
        step.walk(direction, 1)
        return map.beside(tile, direction) in taken or npcs.is_fenced(world, npc, step)

    return blocked


def _solid(world: World) -> list[Npc]:
    all = () if world.suspended(Suspend.OBSTRUCTION) else world.map.npcs.values()
    return [npc for npc in all if npc.visible and npc.obstructs]


def _set_off(map: LoadedMap, walker: Walker, start: Tile, goal: Tile, blocked: Obstacles) -> bool:
    way = find_path(map, start, goal, blocked, _MOST_TILES_SEARCHED)[1:2]
    if way:
        walker.walk([map.beside(start, each) for each in range(len(STEPS))].index(way[0]), 1)
    return bool(way)


def find_path(map: LoadedMap, start: Tile, goal: Tile, blocked: Obstacles, most: int) -> list[Tile]:
    """From `start` to as near `goal` as can be found among `most` tiles, by the engine's A*."""
    came_from = {start: start}
    frontier = [_Candidate((0, _crow_flies(map, start, goal)), 0, start)]
    nearest = frontier[0]
    while frontier:
        candidate = _take_best(frontier)
        nearest = candidate if candidate.rank[1] < nearest.rank[1] else nearest
        if candidate.tile == goal:
            break
        for direction in range(len(STEPS)):
            there = map.beside(candidate.tile, direction)
            fresh = there not in came_from and not 0 < most < len(came_from)
            if fresh and map.confine(*there) == there and not blocked(candidate.tile, direction):
                came_from[there], steps = candidate.tile, candidate.steps + 1
                rank = steps + sum(_gaps(map, there, goal)), _crow_flies(map, there, goal)
                _add_candidate(frontier, _Candidate(rank, steps, there))
    path = [nearest.tile]
    while path[-1] != start:
        path.append(came_from[path[-1]])
    return path[::-1]


# `heapq` would break ties differently from the engine's heap, and so choose another equal path.


def _add_candidate(heap: list[_Candidate], candidate: _Candidate) -> None:
    at = len(heap)
    heap.append(candidate)
    while at and candidate.rank < heap[above := (at - 1) // 2].rank:
        heap[at], heap[above], at = heap[above], candidate, above


def _take_best(heap: list[_Candidate]) -> _Candidate:
    best, heap[0], at = heap[0], heap[-1], 0
    last = heap.pop()
    while (below := 2 * at + 1) < len(heap):
        below += below + 1 < len(heap) and heap[below + 1].rank <= heap[below].rank
        if last.rank <= heap[below].rank:
            break
        heap[at], heap[below], at = heap[below], last, below
    return best


def _gaps(map: LoadedMap, one: Tile, other: Tile) -> Tile:
    across, down = abs(one[0] - other[0]), abs(one[1] - other[1])
    if map.wraps:
        return min(across, abs(map.width - across)), min(down, abs(map.height - down))
    return across, down


def _crow_flies(map: LoadedMap, one: Tile, other: Tile) -> int:
    across, down = _gaps(map, one, other)
    return across * across + down * down
