"""Where slices are on the screen, and how big their parents make them."""

from collections.abc import Callable, Iterator
from math import floor
from typing import Final, NamedTuple

from compat.base.arithmetic import divide
from compat.core.meter import Meter
from compat.data.maps import DOWN, LEFT, RIGHT, UP
from compat.data.slices import GRID, LAYOUT, PANEL, SELECT, SPECIAL
from compat.world.slices.slice import Slice

START, MIDDLE, END, NEITHER, BOTH = range(5)
#: The values of `fill_mode`, and the bits of `cover`, that leave out one axis.
ONLY_ACROSS, ONLY_DOWN = 1, 2

#: The kinds that place a child by its index.
BY_INDEX: Final = frozenset({GRID, PANEL, SELECT})
_PLACING_COST: Final = 50
_ALIGN: Final = ("align_x", "align_y")
_ANCHOR: Final = ("anchor_x", "anchor_y")
#: Where a layout has put its child, from the corner inside its padding.
_CELL: Final = ("cell_x", "cell_y")
_CLAMP: Final = ("clamp_x", "clamp_y")
_PADDING: Final = (("padding_left", "padding_right"), ("padding_top", "padding_bottom"))


class Area(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def holds(self, x: int, y: int) -> bool:
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height

    def meets(self, other: "Area") -> bool:
        across = abs(2 * (self.x - other.x) + self.width - other.width)
        down = abs(2 * (self.y - other.y) + self.height - other.height)
        return across < self.width + other.width and down < self.height + other.height


def edge(size: int, which: int) -> int:
    return divide(size, 2) if which == MIDDLE else size if which == END else 0


def _size(slice: Slice, axis: int) -> int:
    return slice.height if axis else slice.width


def anchor(slice: Slice, axis: int) -> int:
    return edge(_size(slice, axis), slice[_ANCHOR[axis]])


def fills(slice: Slice, axis: int) -> bool:
    return bool(slice["fills"]) and slice["fill_mode"] != (ONLY_ACROSS if axis else ONLY_DOWN)


def area_of(slice: Slice) -> Area:
    """This also resizes whichever of it and its ancestors fill their parents."""
    root, *rest = *reversed(list(slice.ancestors())), slice
    x, y = (0, 0) if root["fills"] else (root.x, root.y)
    area = screen = Area(x, y, root.width, root.height)
    for parent, each in zip((root, *rest), rest, strict=False):
        if parent.kind == LAYOUT:
            lay_out(parent)
        area = place(each, area, screen, index_of(each) if parent.kind in BY_INDEX else 0)
    return area


def paid_area_of(meter: Meter, slice: Slice) -> Area:
    meter.pay(cost_of_placing(slice))
    return area_of(slice)


def cost_of_placing(slice: Slice) -> int:
    cost, above = _PLACING_COST, slice.parent
    while above:
        cost += _PLACING_COST + (above.count if above.kind in BY_INDEX else 0)
        cost += _cost_of_laying_out(above)
        above = above.parent
    return cost


def _cost_of_laying_out(slice: Slice) -> int:
    return 2 * _PLACING_COST * slice.count if slice.kind == LAYOUT else 0


def search(
    meter: Meter,
    root: Slice,
    hits: Callable[[Area], bool],
    descend: bool,
    visible_only: bool,
    skip: Slice | None,
) -> Iterator[Slice]:
    """The slices under `root` whose areas are hit, in the order in which they are drawn."""

    def placed_in(parent: Slice) -> Iterator[tuple[int, Slice]]:
        if parent.kind == LAYOUT:
            meter.pay(_cost_of_laying_out(parent))
            lay_out(parent)
        children = meter.each(parent.children(), _PLACING_COST)
        return enumerate(child for child in children if not child["template"])

    pending = [(placed_in(root), paid_area_of(meter, root))]
    screen = area_of([root, *root.ancestors()][-1])
    while pending:
        children, around = pending[-1]
        index, child = next(children, (0, None))
        if child is None:
            pending.pop()
        elif child is not skip:
            area = place(child, around, screen, index)
            if child.visible or not visible_only:
                if (hit := hits(area)) and child.kind != SPECIAL:
                    yield child
                if descend and child.first and (hit or not child["clips"]):
                    pending.append((placed_in(child), area))


def index_of(slice: Slice) -> int:
    index, sibling = 0, slice.previous
    while sibling:
        index += not sibling.traits.get("template")
        sibling = sibling.previous
    return index


def inside_padding(slice: Slice, area: Area) -> Area:
    (left, right), (top, bottom) = ([slice[side] for side in sides] for sides in _PADDING)
    return Area(area.x + left, area.y + top, area.width - left - right, area.height - top - bottom)


def place(slice: Slice, parent_area: Area, screen: Area, index: int) -> Area:
    parent = slice.parent
    assert parent is not None
    if parent.kind == PANEL and index > 1:
        # The engine places only two. Any more stay where they were last, which is not kept here.
        return Area(0, 0, slice.width, slice.height)
    room = support(parent, parent_area, slice, index)
    if parent.kind == LAYOUT:
        x, y = (room[axis] + slice[_CELL[axis]] for axis in (0, 1))
        return Area(x + slice.x, y + slice.y, slice.width, slice.height)
    if not slice.traits:
        return Area(room.x + slice.x, room.y + slice.y, slice.width, slice.height)
    bounds = screen if slice["clamps_to_screen"] else room
    x, slice.width = _along(slice, 0, slice.x, slice.width, room, bounds)
    y, slice.height = _along(slice, 1, slice.y, slice.height, room, bounds)
    return Area(x, y, slice.width, slice.height)


def _along(
    slice: Slice, axis: int, offset: int, size: int, within: Area, bounds: Area
) -> tuple[int, int]:
    start, room = within[axis::2]
    if fills(slice, axis):
        return start, room
    position = start + offset + edge(room, slice[_ALIGN[axis]]) - anchor(slice, axis)
    low, spare = bounds[axis], bounds[axis + 2] - size
    clamp = slice[_CLAMP[axis]]
    if clamp == BOTH and spare < 0:
        return low + edge(spare, slice[_ANCHOR[axis]]), size
    position = max(position, low) if clamp in (START, BOTH) else position
    return min(position, low + spare) if clamp in (END, BOTH) else position, size


def support(parent: Slice, area: Area, child: Slice, index: int) -> Area:
    """The part of `parent` that `child` is placed in."""
    if parent.kind == GRID:
        columns = max(parent["columns"], 1)
        row, column = divmod(index, columns)
        width, height = divide(area.width, columns), divide(area.height, max(parent["rows"], 1))
        area = Area(area.x + column * width, area.y + row * height, width, height)
    elif parent.kind == SELECT and not child["template"]:
        child.visible = index == parent["index"]
    area = inside_padding(parent, area) if parent.traits else area
    return _panel_side(parent, area, index) if parent.kind == PANEL else area


def _panel_side(panel: Slice, area: Area, index: int) -> Area:
    axis, gap, numbers = panel["vertical"], panel["gap"], list(area)
    room = area[axis + 2] - gap
    primary = int(room * panel.real("fraction") // 1) + panel["pixels"]
    first = room - primary if panel["primary"] else primary
    numbers[axis] += first + gap if index else 0
    numbers[axis + 2] = room - first if index else first
    return Area(*numbers)


def lay_out(layout: Slice) -> None:
    """Give each child a cell, in rows like words on a page. Call this before placing any."""
    way, next_way, gap = layout["row_direction"], layout["next_row_direction"], layout["gap"]
    along, across = (0, 1) if way in (LEFT, RIGHT) else (1, 0)
    # If the two directions are not at right angles, the next row is above or to the right.
    rows_go_back = next_way != DOWN if across else next_way == LEFT
    room = inside_padding(layout, Area(0, 0, layout.width, layout.height))[2:]
    rows, done, spacing = list(_rows(layout, along, room)), 0, 0.0
    for row in rows:
        spare = room[along] - sum(_size(child, along) + gap for child in row) + gap
        shift, stretch, length = edge(spare, layout["row_align"]), 0.0, room[along] - spare
        if layout["justified"] and len(row) > 1:
            widest = spare / (len(row) - 1)
            is_short = row is rows[-1] and not layout["justifies_last_row"]
            stretch = spacing = min(widest, spacing) if is_short else widest
            shift, length = 0, room[along]
        breadth = max(layout["least_breadth"], *(_size(child, across) for child in row))
        side, offset = room[across] - done - breadth if rows_go_back else done, 0
        for index, child in enumerate(row):
            start, size = offset + floor(index * stretch), _size(child, along)
            child[_CELL[along]] = shift + (length - start - size if way in (UP, LEFT) else start)
            child[_CELL[across]] = side + edge(breadth - _size(child, across), layout["cell_align"])
            offset += size + gap
        done += breadth + layout["row_gap"]


def _rows(layout: Slice, along: int, room: tuple[int, ...]) -> Iterator[list[Slice]]:
    """Each has at least one child, whether or not that fits."""
    row, used = list[Slice](), 0
    for child in layout.children():
        if child["template"] or (layout["skips_hidden"] and not child.visible):
            continue
        if child.visible:
            child.width = room[0] if fills(child, 0) else child.width
            child.height = room[1] if fills(child, 1) else child.height
        if row and used + _size(child, along) > room[along]:
            yield row
            row, used = [], 0
        row.append(child)
        used += _size(child, along) + layout["gap"]
    if row:
        yield row


def cover_children(parent: Slice) -> None:
    if parent.kind in (PANEL, GRID, LAYOUT):
        return
    shown = [child for child in parent.children() if child.visible and not child["template"]]
    sizes = [parent.width, parent.height]
    for axis in (0, 1):
        if parent["cover"] >> axis & 1:
            extents = [_extent(child, axis) for child in shown if not fills(child, axis)]
            sizes[axis] = max(0, max([0, *extents]) + sum(parent[side] for side in _PADDING[axis]))
    parent.width, parent.height = sizes


def _extent(child: Slice, axis: int) -> int:
    start = (child.y if axis else child.x) - anchor(child, axis)
    end = start + _size(child, axis)
    return {START: end, END: -start}.get(child[_ALIGN[axis]], 2 * max(-start, end))
