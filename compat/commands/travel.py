"""Pathfinding and vehicles."""

from compat.base.arithmetic import modulus
from compat.base.extra import extra_data
from compat.commands.declare import command
from compat.commands.extras import extra_of, make_room
from compat.commands.heroes import hero_at
from compat.commands.npcs import existing
from compat.core.state import Core
from compat.rules import vehicles
from compat.rules.references import References
from compat.rules.skipping import Skipping
from compat.rules.triggers import Triggers
from compat.world import npcs, routes
from compat.world.state import World
from compat.world.walkers import TILE, Npc, Route, Tile, Walker

_STEP_COST, _NPC_COST = 150, 15


def _chase(world: World, who: int, stops: int, patience: int) -> Route:
    return Route((0, 0), existing(world, who).slot, bool(stops), patience)


def _send_npc(skipping: Skipping, npc: Npc, route: Route) -> None:
    npc.route, npc.retry_in = route, 0
    skipping.note_walk(npc.reference, npc)


def _send_hero(world: World, skipping: Skipping, rank: int, route: Route) -> None:
    hero = hero_at(world, rank)
    hero.route = route
    if world.ride and route.patience and not rank:
        world.ride.still_for = 0
    skipping.note_walk(rank, hero)


def _cancel(walker: Walker) -> None:
    """It still finishes the step that it is taking."""
    walker.route, walker.dx, walker.dy = None, modulus(walker.dx, TILE), modulus(walker.dy, TILE)


def _quarry(route: Route | None) -> int:
    return 0 if route is None or route.quarry is None else -1 - route.quarry


@command(628)
def pathfind_npc_to(
    world: World, skipping: Skipping, who: int, x: int, y: int, patience: int
) -> None:
    _send_npc(skipping, existing(world, who), Route((x, y), patience=patience))


@command(629)
def npc_chases_npc(
    world: World, skipping: Skipping, who: int, whom: int, stops_on_reaching: int, patience: int
) -> None:
    _send_npc(skipping, existing(world, who), _chase(world, whom, stops_on_reaching, patience))


@command(630)
def cancel_npc_walk(world: World, who: int) -> None:
    _cancel(npc := existing(world, who))
    npc.drop_route()


@command(706)
def npc_is_chasing(world: World, references: References, who: int) -> int:
    return references.give(_quarry(existing(world, who).route))


@command(668)
def pathfind_hero_to(
    world: World, skipping: Skipping, rank: int, x: int, y: int, patience: int
) -> None:
    _send_hero(world, skipping, rank, Route((x, y), patience=patience))


@command(669)
def hero_chases_npc(
    world: World, skipping: Skipping, rank: int, whom: int, stops_on_reaching: int, patience: int
) -> None:
    route = _chase(world, whom, stops_on_reaching, patience)
    _send_hero(world, skipping, rank, route)


@command(670)
def cancel_hero_walk(world: World, rank: int) -> None:
    _cancel(hero_at(world, rank))


@command(705)
def hero_is_chasing(world: World, references: References, rank: int) -> int:
    hero_at(world, rank)
    return references.give(_quarry(routes.route_of_hero(world, rank)))


def _write_path(world: World, handle: int, blocked: routes.Obstacles, *numbers: int) -> bool:
    x, y, goal_x, goal_y, most, appends, skips_start = numbers
    map, extra = world.map, extra_of(world, handle)

    def paid_for(tile: Tile, direction: int) -> bool:
        world.meter.pay(_STEP_COST)
        return blocked(tile, direction)

    world.meter.pay(_STEP_COST)
    path = routes.find_path(map, map.confine(x, y), (goal_x, goal_y), paid_for, most)
    words = [each for tile in path[bool(skips_start) :] for each in tile]
    make_room(world, extra, len(words))
    extra[len(extra) if appends else 0 :] = extra_data(words)
    return path[-1] == (goal_x, goal_y)


@command(756)
def pathfind_into_extra_as_npc(
    world: World,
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
    world.meter.pay(_NPC_COST * len(world.map.npcs))
    blocked = routes.npc_obstacles(world, existing(world, who), avoids_leader=True)
    return _write_path(world, handle, blocked, x, y, to_x, to_y, most, appends, skips_start)


@command(757)
def pathfind_into_extra_as_hero(
    world: World,
    handle: int,
    x: int,
    y: int,
    to_x: int,
    to_y: int,
    most: int,
    appends: int,
    skips_start: int,
) -> bool:
    world.meter.pay(_NPC_COST * len(world.map.npcs))
    blocked = routes.hero_obstacles(world)
    return _write_path(world, handle, blocked, x, y, to_x, to_y, most, appends, skips_start)


@command(665, stops=True)
def force_mount_vehicle(core: Core, world: World, triggers: Triggers, who: int) -> None:
    npc = existing(world, who)
    if npc.visible and (vehicle := npcs.type_of(world, npc).vehicle) > 0:
        vehicles.dismount(core, world, triggers)
        vehicles.mount(core, world, vehicle - 1, npc, forced=True)


@command(34, stops=True)
def dismount_vehicle(core: Core, world: World, triggers: Triggers) -> None:
    vehicles.dismount(core, world, triggers)


@command(710)
def gracefully_dismount_vehicle(world: World) -> None:
    vehicles.start_to_dismount(world)


@command(666)
def current_vehicle_id(world: World) -> int:
    return world.ride.id if world.ride else -1


@command(667)
def current_vehicle_npc(world: World, references: References) -> int:
    return references.give(-1 - world.ride.slot) if world.ride else 0
