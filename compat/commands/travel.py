"""Pathfinding and vehicles."""

from compat.base.arithmetic import modulus
from compat.commands.declare import command
from compat.commands.extras import extra_of, make_room
from compat.commands.heroes import hero_at
from compat.commands.npcs import existing
from compat.engine import Engine
from compat.world import npcs, routes, vehicles
from compat.world.routes import Route
from compat.world.walkers import TILE, Walker


def _chase(game: Engine, who: int, stops: int, patience: int) -> Route:
    return Route((0, 0), existing(game, who).slot, bool(stops), patience)


def _cancel(walker: Walker) -> None:
    """It still finishes the step that it is taking."""
    walker.route, walker.dx, walker.dy = None, modulus(walker.dx, TILE), modulus(walker.dy, TILE)


def _quarry(walker: Walker) -> int:
    return 0 if walker.route is None or walker.route.quarry is None else -1 - walker.route.quarry


@command(628)
def pathfind_npc_to(game: Engine, who: int, x: int, y: int, patience: int) -> None:
    npc = existing(game, who)
    npc.route, npc.retry_in = Route((x, y), patience=patience), 0


@command(629)
def npc_chases_npc(
    game: Engine, who: int, whom: int, stops_on_reaching: int, patience: int
) -> None:
    npc = existing(game, who)
    npc.route, npc.retry_in = _chase(game, whom, stops_on_reaching, patience), 0


@command(630)
def cancel_npc_walk(game: Engine, who: int) -> None:
    _cancel(npc := existing(game, who))
    npc.drop_route()


@command(706)
def npc_is_chasing(game: Engine, who: int) -> int:
    return _quarry(existing(game, who))


@command(668)
def pathfind_hero_to(game: Engine, rank: int, x: int, y: int, patience: int) -> None:
    hero_at(game, rank).route = Route((x, y), patience=patience)


@command(669)
def hero_chases_npc(
    game: Engine, rank: int, whom: int, stops_on_reaching: int, patience: int
) -> None:
    hero_at(game, rank).route = _chase(game, whom, stops_on_reaching, patience)


@command(670)
def cancel_hero_walk(game: Engine, rank: int) -> None:
    _cancel(hero_at(game, rank))


@command(705)
def hero_is_chasing(game: Engine, rank: int) -> int:
    return _quarry(hero_at(game, rank))


def _write_path(game: Engine, handle: int, blocked: routes.Obstacles, *numbers: int) -> bool:
    x, y, goal_x, goal_y, most, appends, skips_start = numbers
    map, extra = game.world.map, extra_of(game, handle)
    path = routes.find_path(map, map.confine(x, y), (goal_x, goal_y), blocked, most)
    words = [each for tile in path[bool(skips_start) :] for each in tile]
    make_room(game, extra, len(words))
    extra[len(extra) if appends else 0 :] = words
    return path[-1] == (goal_x, goal_y)


@command(756)
def pathfind_into_extra_as_npc(
    game: Engine,
    handle: int,
    who: int,
    x: int,
    y: int,
    to_x: int,
    to_y: int,
    most: int,
    appends: int,
    skips_start: int,
) -> bool:
    blocked = routes.npc_obstacles(game.world, existing(game, who), avoids_leader=True)
    return _write_path(game, handle, blocked, x, y, to_x, to_y, most, appends, skips_start)


@command(757)
def pathfind_into_extra_as_hero(
    game: Engine,
    handle: int,
    x: int,
    y: int,
    to_x: int,
    to_y: int,
    most: int,
    appends: int,
    skips_start: int,
) -> bool:
    blocked = routes.hero_obstacles(game.world)
    return _write_path(game, handle, blocked, x, y, to_x, to_y, most, appends, skips_start)


@command(665, stops=True)
def force_mount_vehicle(game: Engine, who: int) -> None:
    npc = existing(game, who)
    if npc.visible and (vehicle := npcs.type_of(game.world, npc).vehicle) > 0:
        vehicles.dismount(game)
        vehicles.mount(game, vehicle - 1, npc, forced=True)


@command(34, stops=True)
def dismount_vehicle(game: Engine) -> None:
    vehicles.dismount(game)


@command(710)
def gracefully_dismount_vehicle(game: Engine) -> None:
    vehicles.start_to_dismount(game.world)


@command(666)
def current_vehicle_id(game: Engine) -> int:
    return game.world.ride.id if game.world.ride else -1


@command(667)
def current_vehicle_npc(game: Engine) -> int:
    return -1 - game.world.ride.slot if game.world.ride else 0
