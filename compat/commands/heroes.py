"""The heroes as they walk the map. A rank is a place in the line, from 0."""

from compat.base.arithmetic import clamp
from compat.base.errors import in_range
from compat.commands.declare import Inline, command
from compat.core.state import Core
from compat.core.waits import awaiting
from compat.data.maps import DIRECTIONS, DOWN
from compat.data.words import Suspend
from compat.rules.skipping import Skipping
from compat.world import camera
from compat.world.state import World
from compat.world.walkers import (
    RANKS,
    STEPS,
    TILE,
    USUAL_SPEED,
    WALK_FRAMES,
    Hero,
    Walker,
    frame_of,
    ticks_per_frame,
)
from scheduler.waits import Wait


def hero_at(world: World, rank: int) -> Hero:
    return world.heroes.ranks[in_range(rank, 0, RANKS - 1, "hero at rank")]


def _tile_along(axis: str) -> Inline:
    return Inline(f"w // {TILE}", when=f"(w := W.heroes.ranks[{{0:index}}].{axis}) >= 0")


def walk(core: Core, who: str, walker: Walker, direction: int, tiles: int) -> bool:
    """Return whether that is a direction."""
    if is_valid := 0 <= direction < len(DIRECTIONS):
        walker.walk(direction, tiles)
        details = {"who": who, "direction": DIRECTIONS[direction], "tiles": tiles}
        core.note("walk", "{who} walks {direction} {tiles}", **details)
    return is_valid


def set_frame(world: World, walker: Walker, frame: int) -> None:
    walker.stride = clamp(frame, 0, WALK_FRAMES - 1) * ticks_per_frame(world.general)


def nobody_can_move(world: World) -> bool:
    return world.suspended(Suspend.WALKABOUTS)


@command(10)
def walk_hero(
    core: Core, world: World, skipping: Skipping, rank: int, direction: int = DOWN, tiles: int = 1
) -> None:
    if walk(core, f"hero {rank}", hero := hero_at(world, rank), direction, tiles):
        skipping.note_walk(rank, hero)


@awaiting("hero {} to stop walking", stalled=nobody_can_move)
def hero_has_stopped(world: World, rank: int) -> bool:
    hero = world.heroes.ranks[rank]
    if hero.dx or hero.dy:
        return False
    # One that is following in line pays no heed to a route.
    return not hero.route or (rank > 0 and not world.suspended(Suspend.CATERPILLAR))


@command(3, waits=True)
def wait_for_hero(core: Core, world: World, rank: int) -> Wait:
    hero_at(world, rank)
    return hero_has_stopped(core, rank)


@awaiting("everyone, and the camera, to stop moving")
def all_have_stopped(world: World) -> bool:
    if camera.is_travelling(world) or any(hero.is_on_its_way for hero in world.heroes.ranks):
        return False
    scripted = world.suspended(Suspend.NPCS)
    npcs = (npc for npc in world.map.npcs.values() if npc.visible)
    return not any(npc.route or (scripted and npc.moving) for npc in npcs)


@command(2, waits=True)
def wait_for_all(core: Core) -> Wait:
    return all_have_stopped(core)


@command(116)
def hero_is_walking(world: World, rank: int) -> bool:
    hero = hero_at(world, rank)
    if world.suspended(Suspend.CATERPILLAR):
        return hero.is_on_its_way
    return hero.moving or world.heroes.leader.is_on_its_way


@command(43, inline=_tile_along("x"))
def hero_x(world: World, rank: int) -> int:
    return hero_at(world, rank).tile[0]


@command(44, inline=_tile_along("y"))
def hero_y(world: World, rank: int) -> int:
    return hero_at(world, rank).tile[1]


@command(138)
def hero_pixel_x(world: World, rank: int) -> int:
    return hero_at(world, rank).x


@command(139)
def hero_pixel_y(world: World, rank: int) -> int:
    return hero_at(world, rank).y


@command(544)
def hero_z(world: World, rank: int) -> int:
    return hero_at(world, rank).z


@command(96)
def set_hero_z(world: World, rank: int, z: int) -> None:
    hero_at(world, clamp(rank, 0, RANKS - 1)).z = z


@command(87, cost=15)
def set_hero_position(world: World, rank: int, x: int, y: int) -> None:
    hero_at(world, rank)
    x, y = world.map.confine(x, y)
    world.heroes.place(rank, x * TILE, y * TILE, world.heroes.spacing(world.general))


@command(135)
def put_hero(world: World, rank: int, x: int, y: int) -> None:
    hero = hero_at(world, rank)
    hero.x, hero.y = world.map.confine(x, y, TILE)


@command(102)
def hero_direction(world: World, rank: int) -> int:
    return hero_at(world, rank).direction


@command(53)
def set_hero_direction(world: World, rank: int, direction: int = DOWN) -> None:
    hero_at(world, rank).direction = abs(direction) % 4


@command(321)
def get_hero_speed(world: World, rank: int) -> int:
    return hero_at(world, rank).speed


@command(81, cost=120)
def set_hero_speed(world: World, rank: int, speed: int = USUAL_SPEED) -> None:
    hero_at(world, rank)
    world.heroes.set_speed(world.general, rank, clamp(speed, 0, TILE))


@command(191)
def hero_frame(world: World, rank: int) -> int:
    return frame_of(world.general, hero_at(world, rank))


@command(25)
def set_hero_frame(world: World, rank: int, frame: int) -> None:
    set_frame(world, hero_at(world, rank), frame)


@command(258, cost=12)
def check_hero_wall(world: World, rank: int, direction: int) -> bool:
    tile = hero_at(world, rank).tile
    return 0 <= direction < len(STEPS) and world.map.is_walled(tile, direction)


def _forward(world: World, rank: int) -> tuple[int, int]:
    hero, map = hero_at(world, rank), world.map
    return map.beside(hero.tile, hero.direction)


@command(753)
def forward_x(world: World, rank: int) -> int:
    return _forward(world, rank)[0]


@command(754)
def forward_y(world: World, rank: int) -> int:
    return _forward(world, rank)[1]
