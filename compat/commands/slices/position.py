"""Where slices are, how big, and how they move."""

from collections.abc import Iterator
from itertools import islice

from compat.base.arithmetic import clamp, wrap
from compat.base.errors import ScriptError, in_range
from compat.commands.declare import Inline, command
from compat.core.meter import Meter
from compat.core.state import Core
from compat.core.waits import awaiting
from compat.data.slices import GRID, MAP_LAYER, SPRITE, TEXT
from compat.world import camera
from compat.world.slices import contents, geometry, motion
from compat.world.slices.geometry import Area, paid_area_of
from compat.world.slices.slice import Slice
from compat.world.slices.tree import SliceTree
from compat.world.sliding import slide
from compat.world.state import World
from scheduler.waits import Wait

_FOR_EVER = -1

#: What the `fill:` and `cover:` constants stand for.
_FILL_AS_BEFORE, _FILL_MODES = 1, {2: geometry.ONLY_ACROSS, 3: geometry.ONLY_DOWN, 4: 0}
_COVERS = (0, geometry.ONLY_ACROSS | geometry.ONLY_DOWN, geometry.ONLY_ACROSS, geometry.ONLY_DOWN)


@command(348, inline=Inline("H[{0}].x"))
def slice_x(tree: SliceTree, handle: int) -> int:
    return tree.find(handle).x


@command(349, inline=Inline("H[{0}].y"))
def slice_y(tree: SliceTree, handle: int) -> int:
    return tree.find(handle).y


@command(350, inline=Inline(does="H[{0}].x = {1}"))
def set_slice_x(tree: SliceTree, handle: int, x: int) -> None:
    tree.find(handle).x = x


@command(351, inline=Inline(does="H[{0}].y = {1}"))
def set_slice_y(tree: SliceTree, handle: int, y: int) -> None:
    tree.find(handle).y = y


@command(324, inline=Inline(does="u = H[{0}]; u.x = {1}; u.y = {2}"))
def put_slice(tree: SliceTree, handle: int, x: int, y: int) -> None:
    slice = tree.find(handle)
    slice.x, slice.y = x, y


@command(444, "put sprite", "place sprite")
def put_sprite(tree: SliceTree, handle: int, x: int, y: int) -> None:
    sprite = tree.find(handle, SPRITE)
    sprite.x, sprite.y = x, y


@command(352)
def slice_width(tree: SliceTree, handle: int) -> int:
    return wrap(tree.find(handle).width)


@command(353)
def slice_height(tree: SliceTree, handle: int) -> int:
    return wrap(tree.find(handle).height)


def _resizable(tree: SliceTree, handle: int) -> Slice:
    slice = tree.find(handle)
    if slice.kind == TEXT and not slice["wraps"]:
        raise ScriptError("a text slice cannot be resized unless it wraps")
    if slice.kind == MAP_LAYER or (slice.kind == SPRITE and not slice["scaled"]):
        raise ScriptError("a sprite or a map layer cannot be resized")
    tree.disturbed = True
    return slice


def _is_free(core: Core, slice: Slice, axis: int) -> bool:
    bound = slice["cover"] >> axis & 1 or geometry.fills(slice, axis)
    if bound:
        core.warn("a slice cannot be resized while it fills its parent or covers its children")
    return not bound


@command(372)
def set_slice_width(core: Core, tree: SliceTree, handle: int, width: int) -> None:
    if _is_free(core, slice := _resizable(tree, handle), 0):
        if slice.kind == TEXT:
            core.meter.pay(contents.cost_of_fitting(slice, slice.text, width))
            tree.measure_when_drawn(slice)
        slice.width = width


@command(373)
def set_slice_height(core: Core, tree: SliceTree, handle: int, height: int) -> None:
    if _is_free(core, slice := _resizable(tree, handle), 1):
        slice.height = height
        if slice.kind == TEXT:
            tree.measure_when_drawn(slice)


@command(400, cost=15)
def fill_parent(tree: SliceTree, handle: int, on: int = True) -> None:
    slice = _resizable(tree, handle)
    slice["fills"] = bool(on)
    tree.review(slice)


@command(812, cost=15)
def set_fill_parent(tree: SliceTree, handle: int, fill: int = _FILL_AS_BEFORE) -> None:
    """Choose, with a `fill:` constant, in which directions a slice fills its parent."""
    if in_range(fill, 0, 4, "way of filling") in _FILL_MODES:
        _resizable(tree, handle)["fill_mode"] = _FILL_MODES[fill]
    fill_parent(tree, handle, fill)


@command(811)
def get_fill_parent(tree: SliceTree, handle: int) -> int:
    """Give the `fill:` constant for the directions in which a slice fills its parent."""
    slice = tree.find(handle)
    fills = (fill for fill, mode in _FILL_MODES.items() if mode == slice["fill_mode"])
    return next(fills, 0) if slice["fills"] else 0


@command(810, cost=15)
def set_cover_children(tree: SliceTree, handle: int, cover: int = 3) -> None:
    """Choose, with a `cover:` constant, in which directions a slice grows to hold its children."""
    slice = _resizable(tree, handle)
    slice["cover"] = _COVERS[in_range(cover, 0, 3, "way of covering")]
    tree.review(slice)


@command(809)
def get_cover_children(tree: SliceTree, handle: int) -> int:
    """Give the `cover:` constant for the directions in which a slice holds its children."""
    return _COVERS.index(tree.find(handle)["cover"] & 3)


def _axis(axis: int, name: str, screen_id: int, edge_id: int, set_edge_id: int) -> None:
    def from_anchor(slice: Slice, edge: int) -> int:
        size = slice.height if axis else slice.width
        return geometry.edge(size, in_range(edge, 0, 2, "edge")) - geometry.anchor(slice, axis)

    @command(screen_id, f"slice screen {name}")
    def on_screen(meter: Meter, tree: SliceTree, handle: int) -> int:
        slice = tree.find(handle)
        return wrap(paid_area_of(meter, slice)[axis] + geometry.anchor(slice, axis))

    @command(edge_id, f"slice edge {name}")
    def get_edge(tree: SliceTree, handle: int, edge: int) -> int:
        slice = tree.find(handle)
        return wrap(getattr(slice, name) + from_anchor(slice, edge))

    @command(set_edge_id, f"set slice edge {name}")
    def set_edge(tree: SliceTree, handle: int, edge: int, position: int) -> None:
        slice = tree.find(handle)
        setattr(slice, name, wrap(position - from_anchor(slice, edge)))

    @command(500 + axis, f"set slice velocity {name}", cost=20)
    def set_velocity(tree: SliceTree, handle: int, speed: int, ticks: int = _FOR_EVER) -> None:
        _set_motion(tree, handle, **{f"velocity_{name}": speed, f"ticks_{name}": ticks})

    @command(502 + axis, f"get slice velocity {name}")
    def get_velocity(tree: SliceTree, handle: int) -> int:
        return tree.find(handle)[f"velocity_{name}"]


_axis(0, "x", 367, 419, 462)
_axis(1, "y", 368, 420, 463)


# Moving


def _set_motion(tree: SliceTree, handle: int, /, **traits: int) -> None:
    slice = tree.find(handle)
    slice.traits.update({"target_ticks": 0, **traits})
    tree.review(slice)


@command(504, cost=20)
def set_slice_velocity(
    tree: SliceTree, handle: int, x: int, y: int, ticks: int = _FOR_EVER
) -> None:
    _set_motion(tree, handle, velocity_x=x, velocity_y=y, ticks_x=ticks, ticks_y=ticks)


@command(505, cost=20)
def stop_slice(tree: SliceTree, handle: int) -> None:
    set_slice_velocity(tree, handle, 0, 0, 0)


@command(506, cost=40)
def move_slice_to(tree: SliceTree, handle: int, x: int, y: int, ticks: int) -> None:
    tree.find(handle)
    if ticks < 1:
        raise ScriptError(f"a move must take at least one tick, not {ticks}")
    stop_slice(tree, handle)
    _set_motion(tree, handle, target_x=x, target_y=y, target_ticks=ticks, residue_x=0, residue_y=0)


@command(507, cost=40)
def move_slice_by(tree: SliceTree, handle: int, x: int, y: int, ticks: int) -> None:
    slice = tree.find(handle)
    move_slice_to(tree, handle, wrap(slice.x + x), wrap(slice.y + y), ticks)


@command(509)
def slice_is_moving(tree: SliceTree, handle: int) -> bool:
    return motion.is_moving(tree.find(handle))


@awaiting("slice {} to stop moving")
def slice_has_stopped(core: Core, tree: SliceTree, handle: int) -> bool:
    slice = tree.by_handle.get(handle)
    if slice is None:
        core.warn("the slice was deleted while this script was waiting for it")
    return slice is None or not motion.is_moving(slice)


@command(508, waits=True)
def wait_for_slice(core: Core, tree: SliceTree, handle: int) -> Wait:
    tree.find(handle)
    return slice_has_stopped(core, handle)


@command(569)
def camera_follows_slice(world: World, handle: int) -> None:
    world.slices.find(handle)
    camera.set_mode(world, camera.SLICE, handle)


@command(625)
def move_slice_with_wallchecking(
    world: World, handle: int, x: int, y: int, friction: int = 100
) -> int:
    slice = world.slices.find(handle)
    area = paid_area_of(world.meter, slice)
    start = [area.x + world.camera_x, area.y + world.camera_y]
    end, met = slide(world, start, list(area[2:]), [x, y], clamp(friction, 0, 100))
    slice.x, slice.y = wrap(slice.x + end[0] - start[0]), wrap(slice.y + end[1] - start[1])
    return met


# Overlapping


def _area(meter: Meter, tree: SliceTree, handle: int) -> Area:
    return paid_area_of(meter, tree.find(handle))


@command(384)
def slice_collide_point(meter: Meter, tree: SliceTree, handle: int, x: int, y: int) -> bool:
    return _area(meter, tree, handle).holds(x, y)


@command(385)
def slice_collide(meter: Meter, tree: SliceTree, one: int, other: int) -> bool:
    return _area(meter, tree, one).meets(_area(meter, tree, other))


@command(386)
def slice_contains(meter: Meter, tree: SliceTree, outer: int, inner: int) -> bool:
    around, (x, y, width, height) = _area(meter, tree, outer), _area(meter, tree, inner)
    return around.holds(x, y) and around.holds(x + width - 1, y + height - 1)


def _shift_into(area: Area, bounds: Area, axis: int) -> int:
    before = bounds[axis] - area[axis]
    return before if before > 0 else min(before + bounds[axis + 2] - area[axis + 2], 0)


@command(387)
def clamp_slice(meter: Meter, tree: SliceTree, handle: int, within: int) -> None:
    slice, around = tree.find(handle), tree.find(within)
    if slice["fills"]:
        raise ScriptError("a slice that fills its parent cannot be moved")
    area, bounds = paid_area_of(meter, slice), paid_area_of(meter, around)
    slice.x = wrap(slice.x + _shift_into(area, bounds, 0))
    slice.y = wrap(slice.y + _shift_into(area, bounds, 1))


@command(594, "scroll to child", "scroll to slice")
def scroll_to_child(
    meter: Meter, tree: SliceTree, handle: int, descendant: int, within_padding: int
) -> None:
    parent, sought = tree.find(handle), tree.find(descendant)
    if parent not in meter.each(sought.ancestors()):
        raise ScriptError("a slice can scroll only to one that is inside it")
    area, bounds = paid_area_of(meter, sought), paid_area_of(meter, parent)
    if parent.kind == GRID:
        raise ScriptError("a grid cannot be scrolled")
    bounds = geometry.inside_padding(parent, bounds) if within_padding else bounds
    meter.pay(20 * parent.count)
    for child in parent.children():
        if not geometry.fills(child, 0):
            child.x = wrap(child.x + _shift_into(area, bounds, 0))
        if not geometry.fills(child, 1):
            child.y = wrap(child.y + _shift_into(area, bounds, 1))


def _pick(tree: SliceTree, found: Iterator[Slice], number: int) -> int:
    """A negative number asks how many there are."""
    if number < 0:
        return sum(1 for _ in found)
    return tree.handle_of(next(islice(found, number, None), None))


@command(433)
def slice_at_pixel(
    meter: Meter,
    tree: SliceTree,
    parent: int,
    x: int,
    y: int,
    number: int,
    descend: int = True,
    visible_only: int = 0,
) -> int:
    root, flags = tree.find(parent), (bool(descend), bool(visible_only))
    return _pick(
        tree, geometry.search(meter, root, lambda area: area.holds(x, y), *flags, None), number
    )


@command(434)
def find_colliding_slice(
    meter: Meter,
    tree: SliceTree,
    parent: int,
    handle: int,
    number: int,
    descend: int = True,
    visible_only: int = 0,
) -> int:
    root, slice = tree.find(parent), tree.find(handle)
    found = geometry.search(
        meter, root, paid_area_of(meter, slice).meets, bool(descend), bool(visible_only), slice
    )
    return _pick(tree, found, number)
