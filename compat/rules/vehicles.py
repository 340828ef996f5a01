"""Getting on and off vehicles."""

from compat.base.arithmetic import clamp, sign
from compat.core.state import Core
from compat.data.keys import USE
from compat.data.maps import DISMOUNTS, OPENS_MENU, VehicleData, tile_fits
from compat.data.words import MapSetting, Suspend
from compat.rules import boxes
from compat.rules.triggers import Trigger, Triggers
from compat.world import walkabouts
from compat.world.keys import Keys
from compat.world.state import Ride, World
from compat.world.walkers import TILE, Npc

_SCRAMBLING_SPEED = 10


def mount(core: Core, world: World, id: int, npc: Npc, forced: bool = False) -> None:
    vehicles = world.data.vehicles
    vehicle = vehicles[id] if 0 <= id < len(vehicles) else VehicleData()
    leader = world.heroes.leader
    # Even a failed try ends the ride that was going on, with none of a dismount's effects.
    world.ride = None
    if forced or tile_fits(vehicle.mount_from, world.map.walls_at(*leader.tile), True):
        world.ride = Ride(id, vehicle, npc.slot, leader.speed)
        world.heroes.set_speed(world.general, 0, _SCRAMBLING_SPEED)
        world.set_tag(vehicle.riding_tag, True)
        walkabouts.add_shadow(world, npc)
        core.note("vehicle", "the party mounts vehicle {vehicle}", vehicle=id)


def start_to_dismount(world: World) -> None:
    world.heroes.leader.stop()
    if world.ride:
        world.ride.start_to_dismount()


def stay_aboard(world: World) -> None:
    """The map has been loaded again under a party that may be riding."""
    if ride := world.ride:
        for walker in filter(None, (*world.heroes.ranks, world.map.npcs.get(ride.slot))):
            walker.z = ride.vehicle.elevation
        _take_its_speed(world, ride)


def _take_its_speed(world: World, ride: Ride) -> None:
    world.heroes.set_speed(world.general, 0, 10 if ride.vehicle.speed == 3 else ride.vehicle.speed)


def dismount(core: Core, world: World, triggers: Triggers) -> None:
    ride = world.ride
    if ride is None:
        return
    world.ride, vehicle, leader = None, ride.vehicle, world.heroes.leader
    core.note("vehicle", "the party leaves vehicle {vehicle}", vehicle=ride.id)
    _announce(core, world, triggers, vehicle.on_dismount)
    world.set_tag(vehicle.riding_tag, False)
    if vehicle.dismounts_ahead and not vehicle.dismounts_through_walls:
        leader.walk(leader.direction, 1)
    world.heroes.set_speed(world.general, 0, ride.speed_on_foot)
    world.heroes.gather()
    world.restart_battle_countdown(core.random)


def step(core: Core, world: World, keys: Keys, triggers: Triggers, ride: Ride) -> None:
    """Part of step 9 of the tick."""
    if not world.suspended(Suspend.WALKABOUTS):
        _get_on_or_off(core, world, triggers, ride)
    is_busy = world.box or world.fade_delay is not None or world.heroes.leader.moving
    if ride.stage == Ride.RIDING and not (is_busy or world.suspended(Suspend.PLAYER)):
        _take_input(core, world, keys, triggers, ride.vehicle)


def _get_on_or_off(core: Core, world: World, triggers: Triggers, ride: Ride) -> None:
    vehicle, npc = ride.vehicle, world.map.npcs.get(ride.slot)
    if ride.stage == Ride.MOUNTING and not (npc and npc.moving):
        target = npc or world.heroes.leader
        if _scramble(core, world, triggers, ride, target.x, target.y):
            ride.stage = Ride.RISING if vehicle.elevation > 0 else Ride.RIDING
    if ride.stage in (Ride.RISING, Ride.FALLING) and _change_height(world, ride):
        ride.stage = Ride.RIDING if ride.stage == Ride.RISING else Ride.LANDING
    if ride.stage == Ride.LANDING:
        _land(world, ride)
    if ride.stage == Ride.LEAVING:
        if npc:
            npc.dx = npc.dy = npc.z = 0
        walkabouts.remove_shadow(world, ride)
        dismount(core, world, triggers)
    elif ride.stage == Ride.STEPPING_OFF and _scramble(core, world, triggers, ride, *ride.shore):
        ride.stage = Ride.LEAVING
    if npc and world.ride:
        npc.z = world.heroes.leader.z


def carry(world: World, ride: Ride, npc: Npc) -> None:
    """Keep the vehicle's NPC under the leader."""
    if ride.is_aboard:
        leader = world.heroes.leader
        npc.x, npc.y, npc.z, npc.direction = leader.x, leader.y, leader.z, leader.direction
        npc.stride = leader.stride


def _take_input(
    core: Core, world: World, keys: Keys, triggers: Triggers, vehicle: VehicleData
) -> None:
    is_used = keys.pressed(world.general, USE) and not world.suspended(Suspend.WALKABOUTS)
    actions = [vehicle.use_button] * is_used
    actions += [vehicle.menu_button] * keys.asks_for_menu(world.general, world.data.clicks)
    for action in actions:
        if action == DISMOUNTS:
            start_to_dismount(world)
        elif action != OPENS_MENU:
            triggers.fire(Trigger.VEHICLE, action)
        elif world.map.settings[MapSetting.NO_MENU] <= 0:
            boxes.open_menu(core, world, 0)


def _announce(core: Core, world: World, triggers: Triggers, box_or_script: int) -> None:
    if box_or_script > 0:
        boxes.open_box(core, world, triggers, box_or_script)
    else:
        triggers.fire(Trigger.VEHICLE, -box_or_script)


def _scramble(core: Core, world: World, triggers: Triggers, ride: Ride, x: int, y: int) -> bool:
    """Hurry the heroes towards a spot, and return whether they are all there."""
    map = world.map
    party = world.heroes.ranks[: len(world.party.active)]
    for hero in party:
        near = max(hero.speed, 4)
        if abs(hero.x - x) < near or abs(hero.y - y) < near:
            hero.stop()
        hero.x, hero.y = (
            to if abs(at - to) < near else at for at, to in ((hero.x, x), (hero.y, y))
        )
        hero.dx, hero.dy = hero.dx or TILE * sign(x - hero.x), hero.dy or TILE * sign(y - hero.y)
        if map.wraps:
            hero.dx *= -1 if abs(x - hero.x) > map.width * TILE / 2 else 1
            hero.dy *= -1 if abs(y - hero.y) > map.height * TILE / 2 else 1
    if any((hero.x, hero.y) != (x, y) for hero in party):
        return False
    _announce(core, world, triggers, ride.vehicle.on_mount)
    _take_its_speed(world, ride)
    for hero in world.heroes.ranks:
        hero.stop()
    return True


def _change_height(world: World, ride: Ride) -> bool:
    """Return whether everyone was there already."""
    height, rising = ride.vehicle.elevation, ride.stage == Ride.RISING
    going = [hero for hero in world.heroes.ranks if (hero.z < height if rising else hero.z > 0)]
    for hero in going:
        pace = clamp((height - hero.z + 1) // 2, 1, 4)
        hero.z += pace if rising else -pace
    # A fall can end below the ground, for one tick.
    for hero in () if rising or going else world.heroes.ranks:
        hero.z = 0
    return not going


def _land(world: World, ride: Ride) -> None:
    vehicle, leader, map = ride.vehicle, world.heroes.leader, world.map
    x, y = leader.tile
    if vehicle.dismounts_ahead and vehicle.dismounts_through_walls:
        x, y = map.confine(*map.beside((x, y), leader.direction))
    if tile_fits(vehicle.dismount_to, map.walls_at(x, y), True):
        world.heroes.gather()
        ride.stage, ride.shore = (
            Ride.STEPPING_OFF if vehicle.dismounts_ahead else Ride.LEAVING,
            (x * TILE, y * TILE),
        )
    else:
        ride.stage = Ride.RISING if vehicle.elevation > 0 else Ride.RIDING
