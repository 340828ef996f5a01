"""Slices that take their size or looks from the game: sprites, text, rects and collections."""

import re
from collections.abc import Iterator
from typing import Final

from compat.base.arithmetic import clamp
from compat.base.extra import extra_data
from compat.data.slices import (
    BACKDROP,
    RECT,
    SPRITE,
    SPRITE_TYPES,
    TEXT,
    BoxStyle,
    Lookup,
    SliceData,
    SlicePlan,
)
from compat.world.slices import geometry
from compat.world.slices.slice import Slice
from compat.world.slices.tree import SliceTree

#: For a picture or a palette that is not to be changed.
SAME: Final = -2

LETTER_WIDTH, LINE_HEIGHT = 8, 10
_MARKUP = re.compile(r"\$\{(?:F|K|KB|KP|LM|RM)-?[0-9]{1,9}\}", re.IGNORECASE)
_FIELDS = frozenset({"lookup", "x", "y", "width", "height", "visible", "handle"})


def show(
    data: SliceData, tree: SliceTree, sprite: Slice, type: int, number: int, palette: int = SAME
) -> None:
    """Give a sprite another picture."""
    # It is the old type that decides whether a palette is taken.
    if palette > SAME and BACKDROP not in (type, sprite["type"]):
        sprite["palette"] = palette
    sprite["type"], sprite["set"] = type, number
    fit_sprite(data, tree, sprite)


def fit_sprite(data: SliceData, tree: SliceTree, sprite: Slice) -> None:
    found = data.sprite_set(clamp(sprite["type"], 0, len(SPRITE_TYPES) - 1), sprite["set"])
    sprite["frames"], sprite["frame"] = found.frames, min(sprite["frame"], found.frames - 1)
    if not sprite["scaled"]:
        sprite.width, sprite.height = found.width, found.height
    tree.disturbed |= sprite.first is not None


def cost_of_fitting(slice: Slice, text: str, width: int | None = None) -> int:
    """`width` is what it wraps at, if it does or is about to."""
    cost = 20 + len(text) // 16 + 5 * (text.count("\n") + text.count("${"))
    if width is None and not slice["wraps"]:
        return cost
    columns = (slice.width if width is None else width) // LETTER_WIDTH
    return cost + 5 * len(text) // max(columns, 1) + geometry.cost_of_placing(slice) * (columns < 1)


def fit_text(slice: Slice, tree: SliceTree) -> None:
    lines = slice.text.split("\n")
    if not slice["wraps"]:
        slice.width = LETTER_WIDTH * max(len(_MARKUP.sub("", line)) for line in lines)
    slice.height = text_height(slice, tree)
    tree.disturbed |= slice.first is not None or slice in tree.fitted


def text_height(slice: Slice, tree: SliceTree) -> int:
    lines, most = slice.text.count("\n") + 1, slice["most_lines"]
    if slice["wraps"]:
        room = slice.width
        if room < LETTER_WIDTH:
            # With no width of its own, it has as far as the edge of the screen.
            room = tree.special[Lookup.ROOT].width - geometry.area_of(slice).x
        lines = sum(1 for _ in wrapped(slice.text, room))
    return LINE_HEIGHT * (lines if most < 0 else min(lines, most))


def wrapped(text: str, width: int) -> Iterator[str]:
    """A line is broken at a space only if there is one in its second half."""
    columns = max(width // LETTER_WIDTH, 1)
    for line in text.split("\n"):
        start = 0
        while len(line) - start > columns:
            space = line.rfind(" ", start + max(columns // 2 - 1, 0), start + columns + 1)
            yield line[start : space if space >= 0 else start + columns]
            start = space + 1 if space >= 0 else start + columns
        yield line[start:]


def apply_style(styles: list[BoxStyle], rect: Slice) -> None:
    if 0 <= (style := rect["style"]) < len(styles):
        rect["background"], rect["foreground"], _ = styles[style]
        rect["border"] = style
    rect["raw_border"] = -1


def describe(root: Slice) -> list[SlicePlan]:
    """What `build` needs in order to make the same slices again, with the same handles."""
    places: dict[Slice | None, int] = {root.parent: -1}
    plans: list[SlicePlan] = []
    for each in root.walk():
        places[each] = len(plans)
        numbers = each.traits | {name: getattr(each, name) for name in _FIELDS}
        extra = extra_data(each.extra)
        plans.append(SlicePlan(places[each.parent], each.kind, numbers, each.text, extra))
    return plans


def build(
    data: SliceData, styles: list[BoxStyle], tree: SliceTree, plans: list[SlicePlan], parent: Slice
) -> Slice:
    made: list[Slice] = []
    for plan in plans:
        slice = Slice(plan.kind, text=plan.text, extra=extra_data(plan.extra))
        for name, number in plan.numbers.items():
            if name in _FIELDS:
                setattr(slice, name, number)
            else:
                slice[name] = number
        if plan.kind == SPRITE and slice["type"] >= 0:
            fit_sprite(data, tree, slice)
        elif plan.kind == RECT and slice["style"] >= 0:
            apply_style(styles, slice)
        made.append(tree.add(slice, made[plan.parent] if made else parent))
        if plan.kind == TEXT:
            fit_text(slice, tree)
        if slice.handle:
            tree.by_handle[slice.handle] = slice
            tree.last_handle = max(tree.last_handle, slice.handle)
    return made[0]
