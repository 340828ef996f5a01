"""Commands on extra data. A negative index counts from the end."""

from compat.base.errors import ScriptError, in_range
from compat.base.extra import Extra, zeros
from compat.commands.declare import Inline, command
from compat.core.meter import BYTES_IN_A_PASS, WORD
from compat.data.maps import LAST_ZONE, MAX_NPCS
from compat.world import menus, npcs
from compat.world.slices.tree import SliceTree
from compat.world.state import World

MAX_LENGTH = 5_000_000
#: How many numbers can be compared in one pass of a loop.
_COMPARED = 5
FIRST_ZONE_HANDLE = -2 << 27


def zone_number(id_or_handle: int) -> int:
    is_handle = id_or_handle >> 27 == FIRST_ZONE_HANDLE >> 27
    return in_range(id_or_handle - FIRST_ZONE_HANDLE * is_handle, 1, LAST_ZONE, "zone")


def extra_of(world: World, handle: int) -> Extra:
    if -MAX_NPCS <= handle < 0 and (npc := npcs.find_or_vacant(world, handle)):
        return npc.extra
    if FIRST_ZONE_HANDLE < handle <= FIRST_ZONE_HANDLE + LAST_ZONE:
        return world.map.zone(zone_number(handle)).extra
    if menus.FIRST_ITEM_HANDLE <= handle < world.menus.next_item_handle:
        if found := world.menus.find_item(world.meter, handle):
            return found[1].extra
        raise ScriptError(f"the menu item with the handle {handle} has gone")
    return world.slices.find(handle).extra


def _index(extra: Extra, index: int) -> int:
    if not -len(extra) <= index < len(extra):
        raise ScriptError(f"there is no extra {index}: the array's length is {len(extra)}")
    return index % len(extra)


def make_room(world: World, extra: Extra, more: int) -> None:
    in_range(len(extra) + more, 0, MAX_LENGTH, "length of extra data")
    world.meter.claim(WORD * more)


def _pay_to_shift(world: World, extra: Extra, start: int) -> None:
    world.meter.pay(WORD * (len(extra) - start) // (2 * BYTES_IN_A_PASS))


@command(410, inline=Inline("H[{0}].extra[{1}]"))
def get_slice_extra(tree: SliceTree, handle: int, index: int) -> int:
    extra = tree.find(handle).extra
    return extra[_index(extra, index)]


@command(411, inline=Inline(does="H[{0}].extra[{1}] = {2}"))
def set_slice_extra(tree: SliceTree, handle: int, index: int, value: int) -> None:
    extra = tree.find(handle).extra
    extra[_index(extra, index)] = value


@command(193, inline=Inline("W.map.npcs[~{0}].extra[{1}]", when="{0} < 0"))
def npc_extra(world: World, who: int, index: int = 1) -> int:
    npc = npcs.find_or_vacant(world, who)
    return npc.extra[_index(npc.extra, index)] if npc else 0


@command(194, inline=Inline(does="W.map.npcs[~{0}].extra[{1}] = {2}", when="{0} < 0"))
def set_npc_extra(world: World, who: int, index: int = 1, value: int = 0) -> None:
    if npc := npcs.find_or_vacant(world, who):
        npc.extra[_index(npc.extra, index)] = value


@command(739, "get extra", "get menu item extra")
def get_extra(world: World, handle: int, index: int) -> int:
    extra = extra_of(world, handle)
    return extra[_index(extra, index)]


@command(740, "set extra", "set menu item extra")
def set_extra(world: World, handle: int, index: int, value: int) -> None:
    extra = extra_of(world, handle)
    extra[_index(extra, index)] = value


@command(731)
def extra_length(world: World, handle: int) -> int:
    return len(extra_of(world, handle))


@command(730)
def resize_extra(world: World, handle: int, length: int = 3) -> None:
    extra = extra_of(world, handle)
    make_room(world, extra, length - len(extra))
    _pay_to_shift(world, extra, length)
    extra[length:] = zeros(length - len(extra))


@command(732)
def append_extra(world: World, handle: int, value: int) -> int:
    extra = extra_of(world, handle)
    make_room(world, extra, 1)
    extra.append(value)
    return len(extra)


@command(758)
def insert_extra(world: World, handle: int, index: int, value: int) -> None:
    extra = extra_of(world, handle)
    make_room(world, extra, 1)
    _pay_to_shift(world, extra, index := _index(extra, index))
    extra.insert(index, value)


@command(759)
def delete_extra(world: World, handle: int, index: int) -> int:
    extra = extra_of(world, handle)
    _pay_to_shift(world, extra, index := _index(extra, index))
    return extra.pop(index)


@command(760)
def delete_extra_range(world: World, handle: int, first: int, end: int) -> int:
    """Gives the first value deleted."""
    extra = extra_of(world, handle)
    first, end = (index + len(extra) if index < 0 else index for index in (first, end))
    if first == end:
        return 0
    if not 0 <= first < end <= len(extra):
        raise ScriptError(
            f"cannot delete from {first} to {end}: the array's length is {len(extra)}"
        )
    _pay_to_shift(world, extra, first)
    value = extra[first]
    del extra[first:end]
    return value


@command(769)
def find_extra(world: World, handle: int, value: int, start: int) -> int:
    try:
        extra = extra_of(world, handle)
    except ScriptError as error:
        raise ScriptError(str(error), -1) from None
    try:
        found = end = extra.index(value, start)
    except ValueError:
        found, end = -1, len(extra)
    # Afterwards, since it may end early; the longest search takes a tenth of a second.
    world.meter.pay((end - (start if start >= 0 else max(len(extra) + start, 0))) // _COMPARED)
    return found
