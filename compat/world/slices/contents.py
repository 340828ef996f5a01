"""Slices that take their size or looks from the game: sprites, text, rects and collections."""

import re

from compat.arithmetic import clamp
from compat.data.slices import RECT, SPRITE, SPRITE_TYPES, TEXT, SliceData, SlicePlan
from compat.world.slices.slice import Slice
from compat.world.slices.tree import SliceTree

_CHARACTER_WIDTH, _LINE_HEIGHT = 8, 10
_MARKUP = re.compile(r"\$\{(?:F|K|KB|KP|LM|RM)-?[0-9]{1,9}\}", re.IGNORECASE)
_FIELDS = frozenset({"lookup", "x", "y", "width", "height", "visible", "handle"})


def fit_sprite(data: SliceData, sprite: Slice) -> None:
    """Call this after changing its type or set."""
    found = data.sprite_set(clamp(sprite["type"], 0, len(SPRITE_TYPES) - 1), sprite["set"])
    sprite["frames"], sprite["frame"] = found.frames, min(sprite["frame"], found.frames - 1)
    if not sprite["scaled"]:
        sprite.width, sprite.height = found.width, found.height


def fit_text(slice: Slice) -> None:
    lines = _MARKUP.sub("", slice.text).split("\n")
    if slice["wraps"]:
        from textwrap import wrap  # It is slow to import, and seldom needed.

        columns = max(slice.width // _CHARACTER_WIDTH, 1)
        lines = [part for line in lines for part in wrap(line, columns) or [""]]
    else:
        slice.width = _CHARACTER_WIDTH * max(map(len, lines))
    slice.height = _LINE_HEIGHT * len(lines)


def apply_style(data: SliceData, rect: Slice) -> None:
    if 0 <= (style := rect["style"]) < len(data.box_styles):
        rect["background"], rect["foreground"], _ = data.box_styles[style]
        rect["border"] = style
    rect["raw_border"] = -1


def describe(root: Slice) -> list[SlicePlan]:
    """What `build` needs in order to make the same slices again, with the same handles."""
    places: dict[Slice | None, int] = {root.parent: -1}
    plans: list[SlicePlan] = []
    for each in root.walk():
        places[each] = len(plans)
        numbers = each.traits | {name: getattr(each, name) for name in _FIELDS}
        plans.append(SlicePlan(places[each.parent], each.kind, numbers, each.text, (*each.extra,)))
    return plans


def build(data: SliceData, tree: SliceTree, plans: list[SlicePlan], parent: Slice) -> Slice:
    made: list[Slice] = []
    for plan in plans:
        slice = Slice(plan.kind, text=plan.text, extra=list(plan.extra))
        for name, number in plan.numbers.items():
            if name in _FIELDS:
                setattr(slice, name, number)
            else:
                slice[name] = number
        if plan.kind == SPRITE and slice["type"] >= 0:
            fit_sprite(data, slice)
        elif plan.kind == TEXT:
            fit_text(slice)
        elif plan.kind == RECT and slice["style"] >= 0:
            apply_style(data, slice)
        made.append(tree.add(slice, made[plan.parent] if made else parent))
        if slice.handle:
            tree.by_handle[slice.handle] = slice
            tree.last_handle = max(tree.last_handle, slice.handle)
    return made[0]
