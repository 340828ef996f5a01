"""The camera and the screen."""

from compat.base.arithmetic import clamp
from compat.commands.declare import command
from compat.core.until import awaiting
from compat.engine import Engine
from compat.world import camera, npcs
from compat.world.walkers import RANKS, TILE
from scheduler.waits import Wait


@command(38)
def camera_follows_hero(game: Engine, rank: int) -> None:
    camera.set_mode(game.world, camera.HERO, clamp(rank, 0, RANKS - 1))


@command(39)
def camera_follows_npc(game: Engine, who: int) -> None:
    if npc := npcs.find_or_vacant(game.world, who):
        camera.set_mode(game.world, camera.NPC, npc.slot)


@command(40)
def pan_camera(game: Engine, direction: int, tiles: int = 1, speed: int = 2) -> None:
    speed = max(speed, 1)
    ticks = round(max(tiles, 0) * (TILE / speed))
    camera.set_mode(game.world, camera.PAN, clamp(direction, 0, 3), ticks, speed)


@command(41)
def focus_camera(game: Engine, x: int, y: int, speed: int = 2) -> None:
    camera.focus(game.world, x * TILE + TILE // 2, y * TILE + TILE // 2, speed)


@command(603)
def pixel_focus_camera(game: Engine, x: int, y: int, speed: int = 2) -> None:
    camera.focus(game.world, x, y, speed)


@command(137)
def put_camera(game: Engine, x: int, y: int) -> None:
    world = game.world
    camera.set_mode(world, camera.STILL)
    world.camera_x, world.camera_y = camera.limited(world, x, y)


@awaiting("the camera to stop")
def camera_has_stopped(game: Engine) -> bool:
    return not camera.is_travelling(game.world)


@command(42, waits=True)
def wait_for_camera(game: Engine) -> Wait:
    return camera_has_stopped(game)


@command(142)
def camera_pixel_x(game: Engine) -> int:
    return game.world.camera_x


@command(143)
def camera_pixel_y(game: Engine) -> int:
    return game.world.camera_y


@command(643)
def get_screen_width(game: Engine) -> int:
    return camera.screen_size(game.world)[0]


@command(644)
def get_screen_height(game: Engine) -> int:
    return camera.screen_size(game.world)[1]
