"""Sprite slices, and the slices of heroes and NPCs."""

from compat.base.arithmetic import clamp
from compat.base.errors import ScriptError, in_range
from compat.commands.declare import command
from compat.commands.npcs import existing
from compat.commands.slices.family import create
from compat.commands.slices.traits import getter
from compat.core.state import Core
from compat.core.waits import awaiting
from compat.data.slices import BACKDROP, LAST_SET_WORDS, MAP_LAYER, SPRITE, SPRITE_TYPES
from compat.rules.references import References
from compat.world import layers
from compat.world.slices import contents
from compat.world.slices.slice import Slice
from compat.world.slices.tree import SliceTree
from compat.world.state import ACTIVE_SLOTS, SLOTS, Member, World
from scheduler.waits import Wait

_DEFAULT_PALETTE = -1

getter(346, "get sprite frame", SPRITE, "frame")
getter(413, "get sprite set number", SPRITE, "set")
getter(574, "sprite is dissolving", SPRITE, "dissolving")


def _sprite(tree: SliceTree, handle: int) -> Slice:
    return tree.find(handle, SPRITE)


def _last_set(world: World, type: int) -> int:
    return world.general[LAST_SET_WORDS[type]] - (type == BACKDROP)


def _show(world: World, sprite: Slice, type: int, number: int, palette: int) -> None:
    contents.show(world.data.slices, world.slices, sprite, type, number, palette)


def _repaint(world: World, handle: int, type: int, number: int, palette: int) -> None:
    """It is the old picture that must have a palette, even if there is a new one."""
    sprite = _sprite(world.slices, handle)
    had_none = not _is_paletted(sprite)
    _show(world, sprite, type, number, palette)
    if had_none and palette > contents.SAME:
        raise ScriptError(f"this sprite had no palette, so it cannot be given palette {palette}")


def _is_paletted(sprite: Slice) -> bool:
    return 0 <= sprite["type"] < BACKDROP


def _family(type: int, load_id: int, replace_id: int) -> None:
    name = SPRITE_TYPES[type][0]

    def check(world: World, number: int) -> None:
        in_range(number, 0, _last_set(world, type), f"{name} sprite set")

    def load(world: World, number: int, palette: int = _DEFAULT_PALETTE) -> int:
        check(world, number)
        _show(world, sprite := create(world, SPRITE), type, number, palette)
        return sprite.handle

    def load_backdrop(world: World, number: int) -> int:
        return load(world, number)

    def replace(world: World, handle: int, number: int, palette: int = _DEFAULT_PALETTE) -> None:
        check(world, number)
        _repaint(world, handle, type, number, palette)

    def replace_backdrop(world: World, handle: int, number: int = -1) -> None:
        replace(world, handle, number, contents.SAME)

    command(load_id, f"load {name} sprite")(load_backdrop if type == BACKDROP else load)
    command(replace_id, f"replace {name} sprite")(replace_backdrop if type == BACKDROP else replace)


_family(0, 322, 327)
_family(1, 333, 334)
_family(2, 335, 336)
_family(3, 337, 338)
_family(4, 329, 330)
_family(5, 331, 332)
_family(6, 339, 340)
_family(7, 341, 342)
_family(8, 343, 344)
_family(BACKDROP, 493, 494)


@command(345)
def clone_sprite(world: World, handle: int, _ignored: int) -> int:
    original, twin = _sprite(world.slices, handle), create(world, SPRITE)
    for trait in ("frame", "flipped_x", "flipped_y", "transparent"):
        twin[trait] = original[trait]
    _show(world, twin, original["type"], original["set"], original["palette"])
    # In the engine the copy has no size until its picture is first needed.
    twin.width = twin.height = 0
    world.slices.measure_when_drawn(twin)
    return twin.handle


@command(347)
def sprite_frame_count(world: World, handle: int) -> int:
    sprite = _sprite(world.slices, handle)
    if not sprite.width:
        contents.fit_sprite(world.data.slices, world.slices, sprite)
    return sprite["frames"]


@command(414)
def get_sprite_palette(core: Core, tree: SliceTree, handle: int) -> int:
    if _is_paletted(sprite := _sprite(tree, handle)):
        return sprite["palette"]
    core.warn("this sprite has no palette")
    return _DEFAULT_PALETTE


@command(326)
def set_sprite_palette(world: World, handle: int, palette: int) -> None:
    sprite = _sprite(world.slices, handle)
    _repaint(world, handle, sprite["type"], sprite["set"], palette)


@command(328)
def set_sprite_frame(tree: SliceTree, handle: int, frame: int) -> None:
    sprite = _sprite(tree, handle)
    if frame >= 0:
        sprite["frame"] = frame
        if frame >= sprite["frames"]:
            tree.measure_when_drawn(sprite)


@command(558)
def set_sprite_set_number(world: World, handle: int, number: int) -> None:
    sprite = _sprite(world.slices, handle)
    if number >= 0 and 0 <= (type := sprite["type"]) < len(SPRITE_TYPES):
        _show(world, sprite, type, min(number, _last_set(world, type)), sprite["palette"])


@command(412)
def get_sprite_type(tree: SliceTree, handle: int) -> int:
    slice = tree.find(handle)
    return slice["type"] if slice.kind == SPRITE else -1


@command(559)
def get_sprite_default_pal(world: World, handle: int) -> int:
    sprite = _sprite(world.slices, handle)
    if not _is_paletted(sprite):
        return _DEFAULT_PALETTE
    return world.data.slices.sprite_set(sprite["type"], sprite["set"]).palette


# Dissolving and blending


@command(572)
def dissolve_sprite(
    tree: SliceTree,
    handle: int,
    style: int,
    ticks: int = -1,
    start: int = 0,
    backwards: int = False,
    automatic: int = True,
) -> None:
    sprite = _sprite(tree, handle)
    sprite["dissolving"], sprite["dissolves_itself"] = True, automatic != 0
    sprite["dissolve_ticks"], sprite["dissolve_tick"] = ticks, clamp(start, -1, max(ticks + 1, 0))
    tree.review(sprite)


@command(573)
def cancel_dissolve(tree: SliceTree, handle: int) -> None:
    sprite = _sprite(tree, handle)
    sprite["dissolving"] = sprite["dissolves_itself"] = False
    tree.review(sprite)


@awaiting("slice {} to dissolve")
def has_dissolved(core: Core, tree: SliceTree, handle: int) -> bool:
    sprite = tree.by_handle.get(handle)
    if sprite is None:
        core.warn("the slice was deleted while this script was waiting for it")
    return sprite is None or not (sprite["dissolving"] and sprite["dissolves_itself"])


@command(575, waits=True)
def wait_for_dissolve(core: Core, tree: SliceTree, handle: int) -> Wait:
    _sprite(tree, handle)
    return has_dissolved(core, handle)


def _blendable(tree: SliceTree, handle: int) -> Slice:
    slice = tree.find(handle)
    if slice.kind not in (SPRITE, MAP_LAYER):
        raise ScriptError("only sprites and map layers can be blended")
    return slice


getter(697, "get blending enabled", 0, "blends")


@command(698)
def set_blending_enabled(tree: SliceTree, handle: int, on: int = True) -> None:
    _blendable(tree, handle)["blends"] = on != 0


@command(695)
def get_opacity(tree: SliceTree, handle: int) -> int:
    slice = tree.find(handle)
    return slice["opacity"] if slice["blends"] else 100


@command(696)
def set_opacity(tree: SliceTree, handle: int, percent: int = 100) -> None:
    slice = _blendable(tree, handle)
    slice["opacity"], slice["blends"] = clamp(percent, 0, 100), slice["blends"] or percent < 100


@command(699)
def get_blend_mode(tree: SliceTree, handle: int) -> int:
    slice = tree.find(handle)
    return slice["blend_mode"] if slice["blends"] else 0


@command(700)
def set_blend_mode(tree: SliceTree, handle: int, mode: int) -> None:
    slice = _blendable(tree, handle)
    slice["blend_mode"], slice["blends"] = in_range(mode, 0, 2, "blend mode"), True


# Heroes and NPCs


def _walkabout(world: World, key: int) -> int:
    layers.root(world)
    return world.slices.handle_of(world.slices.walkabouts.get(key))


@command(519, cost=5)
def get_hero_slice(world: World, rank: int) -> int:
    members = world.party.active[in_range(rank, 0, ACTIVE_SLOTS - 1, "hero at rank") :]
    return _walkabout(world, members[0].serial) if members else 0


@command(693, cost=5)
def get_hero_slice_by_slot(world: World, slot: int) -> int:
    member = world.party.slots[in_range(slot, 0, SLOTS - 1, "party slot")]
    return _walkabout(world, member.serial) if member else 0


@command(520, cost=5)
def get_npc_slice(world: World, who: int) -> int:
    npc = existing(world, who)
    return _walkabout(world, npc.reference) if npc.visible else 0


def _owner(world: World, handle: int) -> int:
    tree = world.slices
    slice = tree.find(handle)
    world.meter.pay(len(tree.walkabouts))
    return next((key for key, each in tree.walkabouts.items() if each is slice), 0)


def _place_among(members: list[Member] | list[Member | None], serial: int) -> int:
    return next((at for at, each in enumerate(members) if each and each.serial == serial), -1)


@command(656)
def npc_reference_from_slice(world: World, references: References, handle: int) -> int:
    return references.give(min(_owner(world, handle), 0))


@command(657)
def hero_rank_from_slice(world: World, handle: int) -> int:
    """In the reserve too, it is the number of heroes in earlier slots."""
    return _place_among(world.party.members, _owner(world, handle))


@command(694)
def hero_slot_from_slice(world: World, handle: int) -> int:
    return _place_among(world.party.slots, _owner(world, handle))
