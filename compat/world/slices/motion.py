"""What time does to slices: moving them, and all that drawing changes."""

from collections.abc import Callable

from compat.base.arithmetic import wrap
from compat.data.slices import SELECT, TEXT, SliceData
from compat.world.slices import contents, geometry
from compat.world.slices.slice import Slice
from compat.world.slices.tree import SliceTree

BY_SORT_ORDER, BY_Y, _BY_TOP = 1, 2, 3


class _AllTheWayUp(dict[Slice | None, bool]):
    """Whether a slice and all its ancestors pass a test, which each is put to only once."""

    def __init__(self, test: Callable[[Slice], bool]) -> None:
        self._test = test

    def __call__(self, slice: Slice | None) -> bool:
        untested = []
        while slice and slice not in self:
            untested.append(slice)
            slice = slice.parent
        passes = self.get(slice, True)
        for each in reversed(untested):
            passes = self[each] = passes and self._test(each)
        return passes


def move(tree: SliceTree) -> None:
    """Step 12 of the tick."""
    is_free = _AllTheWayUp(lambda each: not (each["paused"] or each["template"]))
    for slice in list(tree.moving):
        if is_free(slice):
            slice.x, slice.y = _advance(slice, "x", slice.x), _advance(slice, "y", slice.y)
            slice["target_ticks"] = max(slice["target_ticks"] - 1, 0)
            if not (slice["target_ticks"] or slice["ticks_x"] or slice["ticks_y"]):
                del tree.moving[slice]


def _advance(slice: Slice, axis: str, position: int) -> int:
    if (ticks := slice["target_ticks"]) > 0:
        target = slice[f"target_{axis}"]
        exact = slice.real(f"residue_{axis}") + (target - position) / ticks
        slice[f"residue_{axis}"] = exact - round(exact)
        position = target if ticks == 1 else position + round(exact)
    if ticks := slice[f"ticks_{axis}"]:
        position += slice[f"velocity_{axis}"]
        slice[f"ticks_{axis}"] = ticks - (ticks > 0)
        if ticks == 1:
            slice[f"velocity_{axis}"] = 0
    return wrap(position)


def is_moving(slice: Slice) -> bool:
    return bool(slice["velocity_x"] or slice["velocity_y"] or slice["target_ticks"] > 0)


def _is_visible(slice: Slice) -> bool:
    return slice.visible and not slice["template"]


def draw(data: SliceData, tree: SliceTree) -> None:
    """Part of step 15 of the tick."""
    if not (tree.disturbed or tree.lively):
        return
    is_shown = _AllTheWayUp(_is_visible)
    if tree.disturbed:
        tree.disturbed = False
        placements = geometry.Placements(is_shown.clear)
        for slice in filter(is_shown, tree.fitted):
            placements.place(slice)
            if slice.kind == TEXT:
                tree.unmeasured[slice] = None
            elif slice.kind == SELECT:
                choices = (child for child in slice.children() if not child["template"])
                for index, child in enumerate(choices):
                    if child.visible != (index == slice["index"]):
                        child.visible = not child.visible
                        is_shown.clear()
        for slice in list(filter(is_shown, tree.unmeasured)):
            if slice.kind == TEXT:
                slice.height = contents.text_height(slice, tree)
            else:
                contents.fit_sprite(data, slice)
            del tree.unmeasured[slice]
    for slice in list(filter(is_shown, tree.lively)):
        if slice["cover"]:
            before = slice.width, slice.height
            geometry.cover_children(slice)
            tree.disturbed |= before != (slice.width, slice.height)
        if slice["dissolves_itself"] and not _dissolve(slice):
            tree.review(slice)
        if slice["autosort"]:
            sort(slice, slice["autosort"])


def _dissolve(sprite: Slice) -> bool:
    """Return whether there is more to come."""
    ticks = sprite["dissolve_ticks"]
    ticks = round((sprite.width + sprite.height) / 10) if ticks == -1 else ticks
    if ticks > 0 and sprite["dissolving"]:
        sprite["dissolve_tick"] += 1
        if sprite["dissolve_tick"] > ticks:
            sprite["dissolving"] = sprite["dissolves_itself"] = 0
    return bool(sprite["dissolves_itself"])


def sort(parent: Slice, by: int) -> None:
    parent.reorder(sorted(parent.children(), key=lambda child: _rank(child, by)))


def _rank(slice: Slice, by: int) -> int:
    if by <= BY_Y:
        return slice.y if by == BY_Y else slice["sort_order"]
    return slice.y - geometry.anchor(slice, 1) + geometry.edge(slice.height, by - _BY_TOP)
