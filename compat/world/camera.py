"""The camera. Its mode and that mode's four arguments are general words, which scripts can read."""

from typing import Final

from compat.base.arithmetic import clamp, wrap
from compat.core.state import Core
from compat.data.words import General, MapSetting
from compat.world import layers
from compat.world.state import World
from compat.world.walkers import RANKS, STEPS, TILE

STILL, HERO, NPC, PAN, FOCUS, SLICE = range(-1, 5)

_MODE: Final = General.CAMERA_MODE
_FIRST: Final = General.CAMERA_ARGUMENT
_EDGES, _WIDTH, _HEIGHT = MapSetting.EDGE_MODE, General.SCREEN_WIDTH, General.SCREEN_HEIGHT
_CROP: Final = 0


def set_mode(world: World, mode: int, *arguments: int) -> None:
    world.last_view = ()
    world.general[_MODE : _FIRST + len(arguments)] = mode, *map(wrap, arguments)


def is_travelling(world: World) -> bool:
    return world.general[_MODE] in (PAN, FOCUS)


def screen_size(world: World) -> tuple[int, int]:
    return world.general[General.SCREEN_WIDTH], world.general[General.SCREEN_HEIGHT]


def focus(world: World, x: int, y: int, speed: int) -> None:
    """Head for the view that has this pixel in its middle."""
    width, height = screen_size(world)
    set_mode(
        world,
        FOCUS,
        *limited(world, round(x - width / 2), round(y - height / 2)),
        *[abs(speed)] * 2,
    )


def limited(world: World, x: int, y: int) -> tuple[int, int]:
    map, (width, height) = world.map, screen_size(world)
    across, down = map.width * TILE, map.height * TILE
    if map.settings[MapSetting.EDGE_MODE] == _CROP:
        return _crop(x, across - width), _crop(y, down - height)
    if map.wraps:
        return (x + width // 2) % across - width // 2, (y + height // 2) % down - height // 2
    return wrap(x), wrap(y)


def _crop(position: int, spare: int) -> int:
    """A map smaller than the screen is centred."""
    return clamp(position, 0, spare) if spare >= 0 else -(-spare // 2)


def forget_old_map(core: Core, world: World) -> None:
    mode, subject = world.general[_MODE : _FIRST + 1]
    if mode == NPC or (mode == SLICE and layers.centre_on_map(core, world, subject) is None):
        set_mode(world, HERO, 0)


def move(core: Core, world: World) -> None:
    """Part of step 15 of the tick."""
    general = world.general
    mode, x, y = general[_MODE], world.camera_x, world.camera_y
    if mode == HERO:
        # Mostly nothing has changed since the last tick.
        hero, map = world.heroes.ranks[general[_FIRST] % RANKS], world.map
        view = hero.x, hero.y, map.id, map.settings[_EDGES], general[_WIDTH], general[_HEIGHT]
        if view == world.last_view:
            return
        world.last_view = view
    else:
        world.last_view = ()
    if mode == PAN:
        x, y = _pan(general, x, y)
    elif mode == FOCUS:
        x, y = _approach(general, 0, x), _approach(general, 1, y)
        if not general[_FIRST + 2] and not general[_FIRST + 3]:
            general[_MODE] = STILL
    elif mode in (HERO, NPC, SLICE):
        if centre := _subject(core, world, mode, general[_FIRST]):
            width, height = screen_size(world)
            x, y = centre[0] - width // 2, centre[1] - height // 2
        elif mode != HERO:
            general[_MODE] = STILL
    world.camera_x, world.camera_y = spot = limited(world, x, y)
    if mode == PAN and spot != (x, y) and not world.map.wraps:
        general[_MODE] = STILL


def _subject(core: Core, world: World, mode: int, subject: int) -> tuple[int, int] | None:
    if mode == SLICE:
        return layers.centre_on_map(core, world, subject)
    if mode == HERO:
        hero = world.heroes.ranks[rank := subject % RANKS]
        is_there = not rank or rank < len(world.party.active)
        return (hero.x + TILE // 2, hero.y + TILE // 2) if is_there else None
    npc = world.map.npcs.get(subject)
    return (npc.x + TILE // 2, npc.y + TILE // 2) if npc and npc.visible else None


def _pan(general: list[int], x: int, y: int) -> tuple[int, int]:
    direction, ticks, speed = general[_FIRST : _FIRST + 3]
    if ticks > 0:
        step_x, step_y = STEPS[direction % 4]
        x, y = x + step_x * speed, y + step_y * speed
        general[_FIRST + 1] -= 1
    if ticks <= 1:
        general[_MODE] = STILL
    return x, y


def _approach(general: list[int], axis: int, position: int) -> int:
    target, speed = general[_FIRST + axis], general[_FIRST + 2 + axis]
    if abs(target - position) > speed:
        return position + (speed if target > position else -speed)
    general[_FIRST + 2 + axis] = 0
    return target
