"""The camera and the screen."""

from compat.base.arithmetic import clamp
from compat.commands.declare import command
from compat.core.state import Core
from compat.core.waits import awaiting
from compat.rules.skipping import Skipping
from compat.world import camera, npcs
from compat.world.state import World
from compat.world.walkers import RANKS, TILE
from scheduler.waits import Wait


@command(38)
def camera_follows_hero(world: World, rank: int) -> None:
    camera.set_mode(world, camera.HERO, clamp(rank, 0, RANKS - 1))


@command(39)
def camera_follows_npc(world: World, who: int) -> None:
    if npc := npcs.find_or_vacant(world, who):
        camera.set_mode(world, camera.NPC, npc.slot)


@command(40)
def pan_camera(
    world: World, skipping: Skipping, direction: int, tiles: int = 1, speed: int = 2
) -> None:
    speed = max(speed, 1)
    ticks = round(max(tiles, 0) * (TILE / speed))
    camera.set_mode(world, camera.PAN, clamp(direction, 0, 3), ticks, speed)
    skipping.note_camera()


@command(41, cost=15)
def focus_camera(world: World, skipping: Skipping, x: int, y: int, speed: int = 2) -> None:
    pixel_focus_camera(world, skipping, x * TILE + TILE // 2, y * TILE + TILE // 2, speed)


@command(603, cost=15)
def pixel_focus_camera(world: World, skipping: Skipping, x: int, y: int, speed: int = 2) -> None:
    camera.focus(world, x, y, speed)
    skipping.note_camera()


@command(137)
def put_camera(world: World, x: int, y: int) -> None:
    camera.set_mode(world, camera.STILL)
    world.camera_x, world.camera_y = camera.limited(world, x, y)


@awaiting("the camera to stop")
def camera_has_stopped(world: World) -> bool:
    return not camera.is_travelling(world)


@command(42, waits=True)
def wait_for_camera(core: Core) -> Wait:
    return camera_has_stopped(core)


@command(142)
def camera_pixel_x(world: World) -> int:
    return world.camera_x


@command(143)
def camera_pixel_y(world: World) -> int:
    return world.camera_y


@command(643)
def get_screen_width(world: World) -> int:
    return world.screen_size[0]


@command(644)
def get_screen_height(world: World) -> int:
    return world.screen_size[1]
