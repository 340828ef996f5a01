"""The heroes as they walk the map. A rank is a place in the line, from 0."""

from compat.base.arithmetic import clamp
from compat.base.errors import in_range
from compat.commands.declare import Inline, command
from compat.core.until import awaiting
from compat.data.maps import DIRECTIONS, DOWN
from compat.data.words import Suspend
from compat.engine import Engine
from compat.world import camera, heroes
from compat.world.heroes import USUAL_SPEED, Hero
from compat.world.walkers import RANKS, STEPS, TILE, WALK_FRAMES, Walker, frame_of, ticks_per_frame
from scheduler.waits import Wait


def hero_at(game: Engine, rank: int) -> Hero:
    return game.world.heroes.ranks[in_range(rank, 0, RANKS - 1, "hero at rank")]


def _tile_along(axis: str) -> Inline:
    return Inline(f"w // {TILE}", when=f"(w := core.world.heroes.ranks[{{0:index}}].{axis}) >= 0")


def walk(game: Engine, who: str, walker: Walker, direction: int, tiles: int) -> None:
    if 0 <= direction < len(DIRECTIONS):
        walker.walk(direction, tiles)
        details = {"who": who, "direction": DIRECTIONS[direction], "tiles": tiles}
        game.note("walk", "{who} walks {direction} {tiles}", **details)


def set_frame(game: Engine, walker: Walker, frame: int) -> None:
    walker.stride = clamp(frame, 0, WALK_FRAMES - 1) * ticks_per_frame(game.world)


def nobody_can_move(game: Engine) -> bool:
    return game.world.suspended(Suspend.WALKABOUTS)


@command(10)
def walk_hero(game: Engine, rank: int, direction: int = DOWN, tiles: int = 1) -> None:
    walk(game, f"hero {rank}", hero_at(game, rank), direction, tiles)


@awaiting("hero {} to stop walking", stalled=nobody_can_move)
def hero_has_stopped(game: Engine, rank: int) -> bool:
    hero = game.world.heroes.ranks[rank]
    if hero.dx or hero.dy:
        return False
    # One that is following in line pays no heed to a route.
    return not hero.route or (rank > 0 and not game.world.suspended(Suspend.CATERPILLAR))


@command(3, waits=True)
def wait_for_hero(game: Engine, rank: int) -> Wait:
    hero_at(game, rank)
    return hero_has_stopped(game, rank)


@awaiting("everyone, and the camera, to stop moving")
def all_have_stopped(game: Engine) -> bool:
    world = game.world
    if camera.is_travelling(world) or any(hero.is_on_its_way for hero in world.heroes.ranks):
        return False
    scripted = world.suspended(Suspend.NPCS)
    npcs = (npc for npc in world.map.npcs.values() if npc.visible)
    return not any(npc.route or (scripted and npc.moving) for npc in npcs)


@command(2, waits=True)
def wait_for_all(game: Engine) -> Wait:
    return all_have_stopped(game)


@command(116)
def hero_is_walking(game: Engine, rank: int) -> bool:
    hero = hero_at(game, rank)
    if game.world.suspended(Suspend.CATERPILLAR):
        return hero.is_on_its_way
    return hero.moving or game.world.heroes.leader.is_on_its_way


@command(43, inline=_tile_along("x"))
def hero_x(game: Engine, rank: int) -> int:
    return hero_at(game, rank).tile[0]


@command(44, inline=_tile_along("y"))
def hero_y(game: Engine, rank: int) -> int:
    return hero_at(game, rank).tile[1]


@command(138)
def hero_pixel_x(game: Engine, rank: int) -> int:
    return hero_at(game, rank).x


@command(139)
def hero_pixel_y(game: Engine, rank: int) -> int:
    return hero_at(game, rank).y


@command(544)
def hero_z(game: Engine, rank: int) -> int:
    return hero_at(game, rank).z


@command(96)
def set_hero_z(game: Engine, rank: int, z: int) -> None:
    hero_at(game, clamp(rank, 0, RANKS - 1)).z = z


@command(87)
def set_hero_position(game: Engine, rank: int, x: int, y: int) -> None:
    world = game.world
    hero_at(game, rank)
    x, y = world.map.confine(x, y)
    world.heroes.place(rank, x * TILE, y * TILE, heroes.spacing(world))


@command(135)
def put_hero(game: Engine, rank: int, x: int, y: int) -> None:
    hero = hero_at(game, rank)
    hero.x, hero.y = game.world.map.confine(x, y, TILE)


@command(102)
def hero_direction(game: Engine, rank: int) -> int:
    return hero_at(game, rank).direction


@command(53)
def set_hero_direction(game: Engine, rank: int, direction: int = DOWN) -> None:
    hero_at(game, rank).direction = abs(direction) % 4


@command(321)
def get_hero_speed(game: Engine, rank: int) -> int:
    return hero_at(game, rank).speed


@command(81)
def set_hero_speed(game: Engine, rank: int, speed: int = USUAL_SPEED) -> None:
    hero_at(game, rank)
    heroes.set_speed(game.world, rank, clamp(speed, 0, TILE))


@command(191)
def hero_frame(game: Engine, rank: int) -> int:
    return frame_of(game.world, hero_at(game, rank))


@command(25)
def set_hero_frame(game: Engine, rank: int, frame: int) -> None:
    set_frame(game, hero_at(game, rank), frame)


@command(258)
def check_hero_wall(game: Engine, rank: int, direction: int) -> bool:
    tile = hero_at(game, rank).tile
    return 0 <= direction < len(STEPS) and game.world.map.is_walled(tile, direction)


def _forward(game: Engine, rank: int) -> tuple[int, int]:
    hero, map = hero_at(game, rank), game.world.map
    return map.beside(hero.tile, hero.direction)


@command(753)
def forward_x(game: Engine, rank: int) -> int:
    return _forward(game, rank)[0]


@command(754)
def forward_y(game: Engine, rank: int) -> int:
    return _forward(game, rank)[1]
