"""The camera. Its mode and that mode's four arguments are general words, which scripts can read."""

from typing import Final

from compat.base.arithmetic import clamp, wrap
from compat.data.slices import Lookup
from compat.data.words import General, MapSetting
from compat.world import layers, walkabouts
from compat.world.slices import geometry
from compat.world.slices.slice import Slice
from compat.world.state import World
from compat.world.walkers import RANKS, STEPS, TILE, Walker

STILL, HERO, NPC, PAN, FOCUS, SLICE = range(-1, 5)

_MODE: Final = General.CAMERA_MODE
_FIRST: Final = General.CAMERA_ARGUMENT
_EDGES, _WIDTH, _HEIGHT = MapSetting.EDGE_MODE, General.SCREEN_WIDTH, General.SCREEN_HEIGHT
_CROP: Final = 0
_FOCUS: Final = General.CAMERA_FOCUS
#: The focus that is on a walker's sprite, wherever that would be if it stood on the ground.
_ON_THE_GROUND: Final = 2


def set_mode(world: World, mode: int, *arguments: int) -> None:
    world.last_view = ()
    world.general[_MODE : _FIRST + len(arguments)] = mode, *map(wrap, arguments)


def is_travelling(world: World) -> bool:
    return world.general[_MODE] in (PAN, FOCUS)


def focus(world: World, x: int, y: int, speed: int) -> None:
    """Head for the view that has this pixel in its middle."""
    width, height = world.screen_size
    set_mode(
        world,
        FOCUS,
        *limited(world, round(x - width / 2), round(y - height / 2)),
        *[abs(speed)] * 2,
    )


def limited(world: World, x: int, y: int) -> tuple[int, int]:
    map, (width, height) = world.map, world.screen_size
    across, down = map.width * TILE, map.height * TILE
    if map.settings[MapSetting.EDGE_MODE] == _CROP:
        return _crop(x, across - width), _crop(y, down - height)
    if map.wraps:
        return (x + width // 2) % across - width // 2, (y + height // 2) % down - height // 2
    return wrap(x), wrap(y)


def _crop(position: int, spare: int) -> int:
    """A map smaller than the screen is centred."""
    return clamp(position, 0, spare) if spare >= 0 else -(-spare // 2)


def forget_old_map(world: World) -> None:
    mode, subject = world.general[_MODE : _FIRST + 1]
    if mode == NPC or (mode == SLICE and subject not in world.slices.by_handle):
        set_mode(world, HERO, 0)


def move(world: World) -> None:
    """Part of step 15 of the tick."""
    general = world.general
    mode = general[_MODE]
    if mode == HERO and not (general[_FIRST] or general[_FOCUS] or world.slices.disturbed):
        # Mostly it is on the leader, and nothing has changed since the last tick.
        hero, map = world.heroes.ranks[0], world.map
        view = hero.x, hero.y, map.id, map.settings[_EDGES], general[_WIDTH], general[_HEIGHT]
        if view == world.last_view:
            return
        world.last_view = view
    else:
        world.last_view = ()
    x, y = world.camera_x, world.camera_y
    if mode == PAN:
        x, y = _pan(general, x, y)
    elif mode == FOCUS:
        x, y = _approach(general, 0, x), _approach(general, 1, y)
        if not general[_FIRST + 2] and not general[_FIRST + 3]:
            general[_MODE] = STILL
    elif mode in (HERO, NPC, SLICE):
        if centre := _subject(world, mode, general[_FIRST]):
            width, height = world.screen_size
            x, y = round(centre[0] - width // 2), round(centre[1] - height // 2)
        elif mode != HERO:
            general[_MODE] = STILL
    world.camera_x, world.camera_y = spot = limited(world, x, y)
    if mode == PAN and spot != (x, y) and not world.map.wraps:
        general[_MODE] = STILL


def _subject(world: World, mode: int, subject: int) -> tuple[float, float] | None:
    """The map pixel that is to be in the middle of the screen."""
    if mode == SLICE:
        slice = world.slices.by_handle.get(subject)
        return _centre(world, slice) if slice else None
    if mode == HERO:
        rank, active = subject % RANKS, world.party.active
        if rank < len(active):
            return _centre_of_walker(world, world.heroes.ranks[rank], active[rank].serial)
        # It must look again once a hero has joined.
        world.last_view = ()
        return None
    npc = world.map.npcs.get(subject)
    return _centre_of_walker(world, npc, npc.reference) if npc and npc.visible else None


def _centre_of_walker(world: World, walker: Walker, key: int) -> tuple[float, float]:
    if focus := world.general[_FOCUS]:
        layers.root(world)
    if (holder := world.slices.walkabouts.get(key)) is None:
        return walker.x + TILE // 2, walker.y + TILE // 2
    sprite = walkabouts.sprite_in(holder)
    x, y = _centre(world, sprite if focus else holder)
    return x, y - sprite.y * (focus == _ON_THE_GROUND)


def _centre(world: World, slice: Slice) -> tuple[float, float]:
    layers.root(world)
    area, map = geometry.area_of(slice), geometry.area_of(world.slices.special[Lookup.MAP_ROOT])
    return area.x + area.width / 2 - map.x, area.y + area.height / 2 - map.y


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
