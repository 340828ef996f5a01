"""Sprite slices, and the slices of heroes and NPCs."""

from compat.base.arithmetic import clamp
from compat.base.errors import ScriptError, in_range
from compat.commands.declare import command
from compat.commands.npcs import existing
from compat.commands.slices.family import create
from compat.commands.slices.traits import getter
from compat.core.until import awaiting
from compat.data.slices import BACKDROP, LAST_SET_WORDS, MAP_LAYER, SPRITE, SPRITE_TYPES
from compat.engine import Engine
from compat.world.party import ACTIVE_SLOTS, SLOTS, Member
from compat.world.slices import contents, layers
from compat.world.slices.slice import Slice
from scheduler.waits import Wait

_DEFAULT_PALETTE = -1

getter(346, "get sprite frame", SPRITE, "frame")
getter(413, "get sprite set number", SPRITE, "set")
getter(574, "sprite is dissolving", SPRITE, "dissolving")


def _sprite(game: Engine, handle: int) -> Slice:
    return game.world.slices.find(handle, SPRITE)


def _last_set(game: Engine, type: int) -> int:
    return game.world.general[LAST_SET_WORDS[type]] - (type == BACKDROP)


def _show(game: Engine, sprite: Slice, type: int, number: int, palette: int) -> None:
    # It is the old type that decides whether a palette is taken.
    if palette >= _DEFAULT_PALETTE and BACKDROP not in (type, sprite["type"]):
        sprite["palette"] = palette
    sprite["type"], sprite["set"] = type, number
    contents.fit_sprite(game.data.slices, sprite)


def _family(type: int, load_id: int, replace_id: int) -> None:
    name = SPRITE_TYPES[type][0]

    def check(game: Engine, number: int) -> None:
        in_range(number, 0, _last_set(game, type), f"{name} sprite set")

    def load(game: Engine, number: int, palette: int = _DEFAULT_PALETTE) -> int:
        check(game, number)
        _show(game, sprite := create(game, SPRITE), type, number, palette)
        return sprite.handle

    def load_backdrop(game: Engine, number: int) -> int:
        return load(game, number)

    def replace(game: Engine, handle: int, number: int, palette: int = _DEFAULT_PALETTE) -> None:
        check(game, number)
        _show(game, _sprite(game, handle), type, number, palette)

    def replace_backdrop(game: Engine, handle: int, number: int = -1) -> None:
        replace(game, handle, number)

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
def clone_sprite(game: Engine, handle: int, _ignored: int) -> int:
    original, twin = _sprite(game, handle), create(game, SPRITE)
    for trait in ("frame", "flipped_x", "flipped_y", "transparent"):
        twin[trait] = original[trait]
    _show(game, twin, original["type"], original["set"], original["palette"])
    # In the engine the copy has no size until its picture is first needed.
    twin.width = twin.height = 0
    game.world.slices.unmeasured[twin] = None
    return twin.handle


@command(347)
def sprite_frame_count(game: Engine, handle: int) -> int:
    sprite = _sprite(game, handle)
    if sprite in game.world.slices.unmeasured:
        contents.fit_sprite(game.data.slices, sprite)
    return sprite["frames"]


@command(414)
def get_sprite_palette(game: Engine, handle: int) -> int:
    sprite = _sprite(game, handle)
    return _DEFAULT_PALETTE if sprite["type"] == BACKDROP else sprite["palette"]


@command(326)
def set_sprite_palette(game: Engine, handle: int, palette: int) -> None:
    sprite = _sprite(game, handle)
    _show(game, sprite, sprite["type"], sprite["set"], palette)


@command(328)
def set_sprite_frame(game: Engine, handle: int, frame: int) -> None:
    sprite = _sprite(game, handle)
    if frame >= 0:
        sprite["frame"] = frame
        if sprite.protected:
            game.world.slices.poses.clear()


@command(558)
def set_sprite_set_number(game: Engine, handle: int, number: int) -> None:
    sprite = _sprite(game, handle)
    if number >= 0 and 0 <= (type := sprite["type"]) < len(SPRITE_TYPES):
        _show(game, sprite, type, min(number, _last_set(game, type)), sprite["palette"])


@command(412)
def get_sprite_type(game: Engine, handle: int) -> int:
    slice = game.world.slices.find(handle)
    return slice["type"] if slice.kind == SPRITE else -1


@command(559)
def get_sprite_default_pal(game: Engine, handle: int) -> int:
    sprite = _sprite(game, handle)
    paletted = 0 <= sprite["type"] < BACKDROP
    return game.data.slices.sprite_set(sprite["type"], sprite["set"]).palette if paletted else -1


# Dissolving and blending


@command(572)
def dissolve_sprite(
    game: Engine,
    handle: int,
    style: int,
    ticks: int = -1,
    start: int = 0,
    backwards: int = False,
    automatic: int = True,
) -> None:
    sprite = _sprite(game, handle)
    sprite["dissolving"], sprite["dissolves_itself"] = True, automatic != 0
    sprite["dissolve_ticks"], sprite["dissolve_tick"] = ticks, clamp(start, -1, max(ticks + 1, 0))
    game.world.slices.review(sprite)


@command(573)
def cancel_dissolve(game: Engine, handle: int) -> None:
    sprite = _sprite(game, handle)
    sprite["dissolving"] = sprite["dissolves_itself"] = False
    game.world.slices.review(sprite)


@awaiting("slice {} to dissolve")
def has_dissolved(game: Engine, handle: int) -> bool:
    sprite = game.world.slices.by_handle.get(handle)
    if sprite is None:
        game.warn("the slice was deleted while this script was waiting for it")
    return sprite is None or not (sprite["dissolving"] and sprite["dissolves_itself"])


@command(575, waits=True)
def wait_for_dissolve(game: Engine, handle: int) -> Wait:
    _sprite(game, handle)
    return has_dissolved(game, handle)


def _blendable(game: Engine, handle: int) -> Slice:
    slice = game.world.slices.find(handle)
    if slice.kind not in (SPRITE, MAP_LAYER):
        raise ScriptError("only sprites and map layers can be blended")
    return slice


getter(697, "get blending enabled", 0, "blends")


@command(698)
def set_blending_enabled(game: Engine, handle: int, on: int = True) -> None:
    _blendable(game, handle)["blends"] = on != 0


@command(695)
def get_opacity(game: Engine, handle: int) -> int:
    slice = game.world.slices.find(handle)
    return slice["opacity"] if slice["blends"] else 100


@command(696)
def set_opacity(game: Engine, handle: int, percent: int = 100) -> None:
    slice = _blendable(game, handle)
    slice["opacity"], slice["blends"] = clamp(percent, 0, 100), slice["blends"] or percent < 100


@command(699)
def get_blend_mode(game: Engine, handle: int) -> int:
    slice = game.world.slices.find(handle)
    return slice["blend_mode"] if slice["blends"] else 0


@command(700)
def set_blend_mode(game: Engine, handle: int, mode: int) -> None:
    slice = _blendable(game, handle)
    slice["blend_mode"], slice["blends"] = in_range(mode, 0, 2, "blend mode"), True


# Heroes and NPCs


def _walkabout(game: Engine, key: int) -> int:
    tree = game.world.slices
    if key not in tree.walkabouts:
        layers.up_to_date(game)
    return tree.handle_of(tree.walkabouts.get(key))


@command(519)
def get_hero_slice(game: Engine, rank: int) -> int:
    members = game.world.party.active[in_range(rank, 0, ACTIVE_SLOTS - 1, "hero at rank") :]
    return _walkabout(game, members[0].serial) if members else 0


@command(693)
def get_hero_slice_by_slot(game: Engine, slot: int) -> int:
    member = game.world.party.slots[in_range(slot, 0, SLOTS - 1, "party slot")]
    return _walkabout(game, member.serial) if member else 0


@command(520)
def get_npc_slice(game: Engine, who: int) -> int:
    npc = existing(game, who)
    return _walkabout(game, npc.reference) if npc.visible else 0


def _owner(game: Engine, handle: int) -> int:
    tree = game.world.slices
    slice = tree.find(handle)
    return next((key for key, each in tree.walkabouts.items() if each is slice), 0)


def _place_among(members: list[Member] | list[Member | None], serial: int) -> int:
    return next((at for at, each in enumerate(members) if each and each.serial == serial), -1)


@command(656)
def npc_reference_from_slice(game: Engine, handle: int) -> int:
    return min(_owner(game, handle), 0)


@command(657)
def hero_rank_from_slice(game: Engine, handle: int) -> int:
    return _place_among(game.world.party.active, _owner(game, handle))


@command(694)
def hero_slot_from_slice(game: Engine, handle: int) -> int:
    return _place_among(game.world.party.slots, _owner(game, handle))
