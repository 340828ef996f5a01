"""Getting on and off vehicles."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from compat.base.arithmetic import clamp, sign
from compat.data.vehicles import DISMOUNTS, OPENS_MENU, VehicleData
from compat.data.words import Suspend
from compat.input import keys
from compat.rules.triggers import Trigger
from compat.world import battles, boxes, controls, heroes, menus
from compat.world.walkers import TILE

if TYPE_CHECKING:
    from compat.engine import Engine
    from compat.world.npcs import Npc
    from compat.world.state import World

MOUNTING, RISING, RIDING, FALLING, LANDING, STEPPING_OFF, LEAVING = range(7)
_SCRAMBLING_SPEED = 10
_A, _B = 16, 32


@dataclass(slots=True)
class Ride:
    id: int
    vehicle: VehicleData
    #: The slot of the NPC that is being ridden.
    slot: int
    speed_on_foot: int
    stage: int = MOUNTING
    #: Where the heroes are stepping off to.
    shore: tuple[int, int] = (0, 0)


def tile_fits(rule: int, walls: int, by_default: bool) -> bool:
    """`rule` is an index into `TILE_RULES`."""
    a, b = bool(walls & _A), bool(walls & _B)
    answers = by_default, a, b, a and b, a or b, not a, not b, not (a or b), True
    return answers[rule] if 0 <= rule < len(answers) else by_default


def mount(game: Engine, id: int, npc: Npc, forced: bool = False) -> None:
    world, vehicles = game.world, game.data.vehicles
    vehicle, leader = (
        vehicles[id] if 0 <= id < len(vehicles) else VehicleData(),
        world.heroes.leader,
    )
    # Even a failed try ends the ride that was going on, with none of a dismount's effects.
    world.ride = None
    if forced or tile_fits(vehicle.mount_from, world.map.walls_at(*leader.tile), True):
        world.ride = Ride(id, vehicle, npc.slot, leader.speed)
        heroes.set_speed(world, 0, _SCRAMBLING_SPEED)
        world.set_tag(vehicle.riding_tag, True)
        game.note("vehicle", "the party mounts vehicle {vehicle}", vehicle=id)


def start_to_dismount(world: World) -> None:
    world.heroes.leader.stop()
    if ride := world.ride:
        ride.stage = FALLING if ride.vehicle.elevation > 0 else LANDING


def dismount(game: Engine) -> None:
    world, ride = game.world, game.world.ride
    if ride is None:
        return
    world.ride, vehicle, leader = None, ride.vehicle, world.heroes.leader
    game.note("vehicle", "the party leaves vehicle {vehicle}", vehicle=ride.id)
    _announce(game, vehicle.on_dismount)
    world.set_tag(vehicle.riding_tag, False)
    if vehicle.dismounts_ahead and not vehicle.dismounts_through_walls:
        leader.walk(leader.direction, 1)
    heroes.set_speed(world, 0, ride.speed_on_foot)
    world.heroes.gather()
    battles.restart_countdown(game)


def step(game: Engine, ride: Ride) -> None:
    """Part of step 9 of the tick."""
    world, vehicle, npc = game.world, ride.vehicle, game.world.map.npcs.get(ride.slot)
    if ride.stage == MOUNTING and not (npc and npc.moving):
        target = npc or world.heroes.leader
        if _scramble(game, ride, target.x, target.y):
            ride.stage = RISING if vehicle.elevation > 0 else RIDING
    if ride.stage in (RISING, FALLING) and _change_height(world, ride):
        ride.stage = RIDING if ride.stage == RISING else LANDING
    if ride.stage == LANDING:
        _land(world, ride)
    if ride.stage == LEAVING:
        if npc:
            npc.dx = npc.dy = npc.z = 0
        dismount(game)
    elif ride.stage == STEPPING_OFF and _scramble(game, ride, *ride.shore):
        ride.stage = LEAVING
    elif ride.stage == RIDING and not (world.box or world.suspended(Suspend.PLAYER)):
        _take_input(game, vehicle)
    if npc and world.ride:
        npc.z = world.heroes.leader.z


def carry(world: World, ride: Ride, npc: Npc) -> None:
    """Keep the vehicle's NPC under the leader."""
    if ride.stage not in (MOUNTING, STEPPING_OFF, LEAVING):
        leader = world.heroes.leader
        npc.x, npc.y, npc.z, npc.direction = leader.x, leader.y, leader.z, leader.direction
        npc.stride = leader.stride


def _take_input(game: Engine, vehicle: VehicleData) -> None:
    for control, action in ((keys.USE, vehicle.use_button), (keys.MENU, vehicle.menu_button)):
        if controls.pressed(game, control) and not game.world.heroes.leader.moving:
            if action == DISMOUNTS:
                start_to_dismount(game.world)
            elif action == OPENS_MENU:
                menus.open_main_menu(game)
            else:
                game.triggers.fire(Trigger.VEHICLE, action)


def _announce(game: Engine, box_or_script: int) -> None:
    if box_or_script > 0:
        boxes.open_box(game, box_or_script)
    else:
        game.triggers.fire(Trigger.VEHICLE, -box_or_script)


def _scramble(game: Engine, ride: Ride, x: int, y: int) -> bool:
    """Hurry the heroes towards a spot, and return whether they are all there."""
    world, map = game.world, game.world.map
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
    _announce(game, ride.vehicle.on_mount)
    heroes.set_speed(world, 0, 10 if ride.vehicle.speed == 3 else ride.vehicle.speed)
    for hero in world.heroes.ranks:
        hero.stop()
    return True


def _change_height(world: World, ride: Ride) -> bool:
    """Return whether everyone was there already."""
    height, rising = ride.vehicle.elevation, ride.stage == RISING
    going = [hero for hero in world.heroes.ranks if (hero.z < height if rising else hero.z > 0)]
    for hero in going:
        pace = clamp((height - hero.z + 1) // 2, 1, 4)
        hero.z = hero.z + pace if rising else max(hero.z - pace, 0)
    return not going


def _land(world: World, ride: Ride) -> None:
    vehicle, leader, map = ride.vehicle, world.heroes.leader, world.map
    x, y = leader.tile
    if vehicle.dismounts_ahead and vehicle.dismounts_through_walls:
        x, y = map.confine(*map.beside((x, y), leader.direction))
    if tile_fits(vehicle.dismount_to, map.walls_at(x, y), True):
        world.heroes.gather()
        ride.stage, ride.shore = (
            STEPPING_OFF if vehicle.dismounts_ahead else LEAVING,
            (x * TILE, y * TILE),
        )
    else:
        ride.stage = RISING if vehicle.elevation > 0 else RIDING
