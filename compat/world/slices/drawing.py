"""What being drawn does to slices: it sizes, shows, dissolves and sorts them."""

from collections.abc import Callable
from itertools import count
from math import inf
from operator import attrgetter
from typing import NamedTuple

from compat.data.slices import GRID, LAYOUT, PANEL, SELECT, SPRITE, TEXT, Lookup, SliceData
from compat.world.slices import contents, geometry
from compat.world.slices.geometry import Area
from compat.world.slices.slice import Slice
from compat.world.slices.tree import SliceTree

BY_SORT_ORDER, BY_Y, _BY_TOP = 1, 2, 3


def draw(data: SliceData, tree: SliceTree) -> None:
    """Only the slices that could change are looked at, with their ancestors."""
    changing = [slice for slice in tree.lively if _would_change(slice)]
    if not (changing or tree.disturbed):
        return
    drawing = _Drawing(data, tree)
    for slice in changing:
        drawing.reach(slice)
    if tree.disturbed:
        for slice in [*tree.fitted, *tree.unmeasured]:
            drawing.reach(slice)
        # Any move could bring what was clipped into view.
        tree.disturbed = drawing.has_clipped


def _would_change(slice: Slice) -> bool:
    traits = slice.traits
    if traits.get("cover") or traits.get("dissolves_itself"):
        return True
    return slice.count > 1 and not _is_sorted(slice)


class _Drawn(NamedTuple):
    area: Area
    #: The part of the screen that its ancestors have not clipped away.
    window: Area


class _Drawing:
    """One drawing of the screen. Each slice is drawn at most once, and after its parent."""

    def __init__(self, data: SliceData, tree: SliceTree) -> None:
        self._data, self._tree = data, tree
        root = tree.special[Lookup.ROOT]
        self._screen = screen = Area(0, 0, root.width, root.height)
        self._indexes: dict[Slice, int] = {}
        self._drawn: dict[Slice | None, _Drawn | None] = {None: None}
        self._drawn[root] = self._draw(root, screen, screen) if root.visible else None
        self.has_clipped = False

    def reach(self, slice: Slice | None) -> None:
        path = []
        while slice and slice not in self._drawn:
            path.append(slice)
            slice = slice.parent
        for each in reversed(path):
            parent = each.parent
            above = self._drawn[parent]
            self._drawn[each] = self._draw_child(each, parent, above) if parent and above else None

    def _draw_child(self, slice: Slice, parent: Slice, above: _Drawn) -> _Drawn | None:
        index, window = self._indexes.get(slice, 0), above.window
        if slice["template"] or not slice.visible or (parent.kind == PANEL and index > 1):
            return None
        if parent["clips"]:
            window = _clip(window, geometry.support(parent, above.area, slice, index))
            has_no_cell = parent.kind == GRID and index >= parent["rows"] * parent["columns"]
            if has_no_cell or window.width < 1 or window.height < 1:
                self.has_clipped = True
                return None
        return self._draw(slice, geometry.place(slice, above.area, self._screen, index), window)

    def _draw(self, slice: Slice, area: Area, window: Area) -> _Drawn:
        tree = self._tree
        if slice["cover"]:
            geometry.cover_children(slice)
        if slice.kind in (TEXT, SPRITE):
            self._measure(slice)
        if slice["dissolves_itself"] and not _dissolve(slice):
            tree.review(slice)
        if slice["autosort"] and not _is_sorted(slice):
            sort(slice, slice["autosort"])
            tree.disturbed |= slice.kind in geometry.BY_INDEX
        if slice.kind == LAYOUT:
            geometry.lay_out(slice)
        if slice.kind in geometry.BY_INDEX:
            placed = [child for child in slice.children() if not child["template"]]
            self._indexes.update(zip(placed, count()))
            for index, child in enumerate(placed if slice.kind == SELECT else ()):
                child.visible = index == slice["index"]
        tree.disturbed |= area[2:] != (slice.width, slice.height)
        return _Drawn(Area(area.x, area.y, slice.width, slice.height), window)

    def _measure(self, slice: Slice) -> None:
        tree = self._tree
        if slice in tree.unmeasured or slice["fills"] or slice["cover"]:
            tree.unmeasured.pop(slice, None)
            if slice.kind == TEXT:
                slice.height = contents.text_height(slice, tree)
            elif not slice["fills"]:
                if slice["frame"] >= slice["frames"]:
                    slice["frame"] = 0
                contents.fit_sprite(self._data, tree, slice)


def _clip(window: Area, area: Area) -> Area:
    """As in the engine, what is wholly above or left of the screen keeps a line of it."""
    x, y = max(window.x, area.x), max(window.y, area.y)
    right = max(min(window.x + window.width, area.x + area.width), 1)
    bottom = max(min(window.y + window.height, area.y + area.height), 1)
    return Area(x, y, right - x, bottom - y)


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
    parent.reorder(sorted(parent.children(), key=_ranking(by)))


def sort_once(parent: Slice) -> None:
    """By their sort orders, which are then forgotten."""
    sort(parent, BY_SORT_ORDER)
    for child in parent.children():
        child.traits.pop("sort_order", None)


def _is_sorted(parent: Slice) -> bool:
    """The map's NPCs are asked about in every tick."""
    by, child, last = parent["autosort"], parent.first, -inf
    rank_of = _ranking(by)
    while child:
        rank = child.traits.get("sort_order", 0) if by == BY_SORT_ORDER else rank_of(child)
        if rank < last:
            return False
        child, last = child.next, rank
    return True


def _ranking(by: int) -> Callable[[Slice], float]:
    if by == BY_Y:
        return attrgetter("y")
    if by == BY_SORT_ORDER:
        return lambda slice: slice.traits.get("sort_order", 0)
    edge = by - _BY_TOP
    return lambda slice: slice.y - geometry.anchor(slice, 1) + geometry.edge(slice.height, edge)
