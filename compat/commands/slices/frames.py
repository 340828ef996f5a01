"""A sprite's frames by their ids: 100 times the number of a group, plus a place in that group."""

from collections.abc import Sequence

from compat.base.arithmetic import clamp
from compat.commands.declare import command
from compat.commands.slices.sprites import set_sprite_frame
from compat.data.slices import SPRITE, SPRITE_TYPES
from compat.world.state import World

_GROUP = 100


def _ids(world: World, handle: int) -> Sequence[int]:
    sprite = world.slices.find(handle, SPRITE)
    type = clamp(sprite["type"], 0, len(SPRITE_TYPES) - 1)
    found = world.data.slices.sprite_set(type, sprite["set"])
    world.meter.pay(15 + found.frames)
    return found.frame_ids or range(max(found.frames, 1))


@command(776)
def get_sprite_frame_id(world: World, handle: int) -> int:
    """Give the id of the frame that a sprite shows."""
    ids = _ids(world, handle)
    return ids[clamp(world.slices.find(handle)["frame"], 0, len(ids) - 1)]


@command(778)
def find_sprite_frame_id(world: World, handle: int, frame_id: int) -> int:
    """Give the number of a sprite's frame that has an id, or -1."""
    ids = _ids(world, handle)
    return ids.index(frame_id) if frame_id in ids else -1


@command(777)
def set_sprite_frame_id(world: World, handle: int, frame_id: int, exactly: int) -> None:
    """Show the frame that has an id or else, unless `exactly`, the nearest one before it."""
    ids = _ids(world, handle)
    if frame_id in ids or not exactly:
        set_sprite_frame(world.slices, handle, max(sum(id <= frame_id for id in ids) - 1, 0))


@command(779)
def sprite_frame_group_size(world: World, handle: int, group: int = -1) -> int:
    """Give how many frames a sprite has in a group, or with -1 in that of the frame it shows."""
    group = get_sprite_frame_id(world, handle) // _GROUP if group == -1 else group
    return sum(id // _GROUP == group for id in _ids(world, handle))
