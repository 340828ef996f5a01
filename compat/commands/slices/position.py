"""Where slices are, how big, and how they move."""

from collections.abc import Iterator
from itertools import islice

from compat.base.arithmetic import clamp, wrap
from compat.base.errors import ScriptError, in_range
from compat.commands.declare import Inline, command
from compat.core.until import awaiting
from compat.data.slices import GRID, MAP_LAYER, SPRITE, TEXT
from compat.engine import Engine
from compat.world import camera
from compat.world.slices import geometry, motion
from compat.world.slices.geometry import Area, area_of
from compat.world.slices.slice import Slice
from compat.world.sliding import slide
from scheduler.waits import Wait

_FOR_EVER = -1


@command(348, inline=Inline("H[{0}].x"))
def slice_x(game: Engine, handle: int) -> int:
    return game.world.slices.find(handle).x


@command(349, inline=Inline("H[{0}].y"))
def slice_y(game: Engine, handle: int) -> int:
    return game.world.slices.find(handle).y


@command(350, inline=Inline(does="H[{0}].x = {1}"))
def set_slice_x(game: Engine, handle: int, x: int) -> None:
    game.world.slices.find(handle).x = x


@command(351, inline=Inline(does="H[{0}].y = {1}"))
def set_slice_y(game: Engine, handle: int, y: int) -> None:
    game.world.slices.find(handle).y = y


@command(324, inline=Inline(does="u = H[{0}]; u.x = {1}; u.y = {2}"))
def put_slice(game: Engine, handle: int, x: int, y: int) -> None:
    slice = game.world.slices.find(handle)
    slice.x, slice.y = x, y


@command(444, "put sprite", "place sprite")
def put_sprite(game: Engine, handle: int, x: int, y: int) -> None:
    sprite = game.world.slices.find(handle, SPRITE)
    sprite.x, sprite.y = x, y


@command(352)
def slice_width(game: Engine, handle: int) -> int:
    return wrap(game.world.slices.find(handle).width)


@command(353)
def slice_height(game: Engine, handle: int) -> int:
    return wrap(game.world.slices.find(handle).height)


def _resizable(game: Engine, handle: int) -> Slice:
    slice = game.world.slices.find(handle)
    if slice.kind == TEXT and not slice["wraps"]:
        raise ScriptError("a text slice cannot be resized unless it wraps")
    if slice.kind == MAP_LAYER or (slice.kind == SPRITE and not slice["scaled"]):
        raise ScriptError("a sprite or a map layer cannot be resized")
    game.world.slices.disturbed = True
    return slice


def _is_free(game: Engine, slice: Slice, axis: int) -> bool:
    bound = slice["cover"] >> axis & 1 or geometry.fills(slice, axis)
    if bound:
        game.warn("a slice cannot be resized while it fills its parent or covers its children")
    return not bound


@command(372)
def set_slice_width(game: Engine, handle: int, width: int) -> None:
    if _is_free(game, slice := _resizable(game, handle), 0):
        slice.width = width
        if slice.kind == TEXT:
            game.world.slices.unmeasured[slice] = None


@command(373)
def set_slice_height(game: Engine, handle: int, height: int) -> None:
    if _is_free(game, slice := _resizable(game, handle), 1):
        slice.height = height
        if slice.kind == TEXT:
            game.world.slices.unmeasured[slice] = None


@command(400)
def fill_parent(game: Engine, handle: int, on: int = True) -> None:
    slice = _resizable(game, handle)
    slice["fills"] = bool(on)
    game.world.slices.review(slice)


def _axis(axis: int, name: str, screen_id: int, edge_id: int, set_edge_id: int) -> None:
    def from_anchor(slice: Slice, edge: int) -> int:
        size = slice.height if axis else slice.width
        return geometry.edge(size, in_range(edge, 0, 2, "edge")) - geometry.anchor(slice, axis)

    @command(screen_id, f"slice screen {name}")
    def on_screen(game: Engine, handle: int) -> int:
        slice = game.world.slices.find(handle)
        return wrap(area_of(slice)[axis] + geometry.anchor(slice, axis))

    @command(edge_id, f"slice edge {name}")
    def get_edge(game: Engine, handle: int, edge: int) -> int:
        slice = game.world.slices.find(handle)
        return wrap(getattr(slice, name) + from_anchor(slice, edge))

    @command(set_edge_id, f"set slice edge {name}")
    def set_edge(game: Engine, handle: int, edge: int, position: int) -> None:
        slice = game.world.slices.find(handle)
        setattr(slice, name, wrap(position - from_anchor(slice, edge)))

    @command(500 + axis, f"set slice velocity {name}")
    def set_velocity(game: Engine, handle: int, speed: int, ticks: int = _FOR_EVER) -> None:
        _set_motion(game, handle, **{f"velocity_{name}": speed, f"ticks_{name}": ticks})

    @command(502 + axis, f"get slice velocity {name}")
    def get_velocity(game: Engine, handle: int) -> int:
        return game.world.slices.find(handle)[f"velocity_{name}"]


_axis(0, "x", 367, 419, 462)
_axis(1, "y", 368, 420, 463)


# Moving


def _set_motion(game: Engine, handle: int, /, **traits: int) -> None:
    slice = game.world.slices.find(handle)
    slice.traits.update({"target_ticks": 0, **traits})
    game.world.slices.review(slice)


@command(504)
def set_slice_velocity(game: Engine, handle: int, x: int, y: int, ticks: int = _FOR_EVER) -> None:
    _set_motion(game, handle, velocity_x=x, velocity_y=y, ticks_x=ticks, ticks_y=ticks)


@command(505)
def stop_slice(game: Engine, handle: int) -> None:
    set_slice_velocity(game, handle, 0, 0, 0)


@command(506)
def move_slice_to(game: Engine, handle: int, x: int, y: int, ticks: int) -> None:
    game.world.slices.find(handle)
    if ticks < 1:
        raise ScriptError(f"a move must take at least one tick, not {ticks}")
    stop_slice(game, handle)
    _set_motion(game, handle, target_x=x, target_y=y, target_ticks=ticks, residue_x=0, residue_y=0)


@command(507)
def move_slice_by(game: Engine, handle: int, x: int, y: int, ticks: int) -> None:
    slice = game.world.slices.find(handle)
    move_slice_to(game, handle, wrap(slice.x + x), wrap(slice.y + y), ticks)


@command(509)
def slice_is_moving(game: Engine, handle: int) -> bool:
    return motion.is_moving(game.world.slices.find(handle))


@awaiting("slice {} to stop moving")
def slice_has_stopped(game: Engine, handle: int) -> bool:
    slice = game.world.slices.by_handle.get(handle)
    if slice is None:
        game.warn("the slice was deleted while this script was waiting for it")
    return slice is None or not motion.is_moving(slice)


@command(508, waits=True)
def wait_for_slice(game: Engine, handle: int) -> Wait:
    game.world.slices.find(handle)
    return slice_has_stopped(game, handle)


@command(569)
def camera_follows_slice(game: Engine, handle: int) -> None:
    game.world.slices.find(handle)
    camera.set_mode(game.world, camera.SLICE, handle)


@command(625)
def move_slice_with_wallchecking(
    game: Engine, handle: int, x: int, y: int, friction: int = 100
) -> int:
    world = game.world
    slice = world.slices.find(handle)
    area = area_of(slice)
    start = [area.x + world.camera_x, area.y + world.camera_y]
    end, met = slide(world.map, start, list(area[2:]), [x, y], clamp(friction, 0, 100))
    slice.x, slice.y = wrap(slice.x + end[0] - start[0]), wrap(slice.y + end[1] - start[1])
    return met


# Overlapping


def _area(game: Engine, handle: int) -> Area:
    return area_of(game.world.slices.find(handle))


@command(384)
def slice_collide_point(game: Engine, handle: int, x: int, y: int) -> bool:
    return _area(game, handle).holds(x, y)


@command(385)
def slice_collide(game: Engine, one: int, other: int) -> bool:
    return _area(game, one).meets(_area(game, other))


@command(386)
def slice_contains(game: Engine, outer: int, inner: int) -> bool:
    around, (x, y, width, height) = _area(game, outer), _area(game, inner)
    return around.holds(x, y) and around.holds(x + width - 1, y + height - 1)


def _shift_into(area: Area, bounds: Area, axis: int) -> int:
    before = bounds[axis] - area[axis]
    return before if before > 0 else min(before + bounds[axis + 2] - area[axis + 2], 0)


@command(387)
def clamp_slice(game: Engine, handle: int, within: int) -> None:
    slice, around = game.world.slices.find(handle), game.world.slices.find(within)
    if slice["fills"]:
        raise ScriptError("a slice that fills its parent cannot be moved")
    area, bounds = area_of(slice), area_of(around)
    slice.x = wrap(slice.x + _shift_into(area, bounds, 0))
    slice.y = wrap(slice.y + _shift_into(area, bounds, 1))


@command(594, "scroll to child", "scroll to slice")
def scroll_to_child(game: Engine, handle: int, descendant: int, within_padding: int) -> None:
    parent, sought = game.world.slices.find(handle), game.world.slices.find(descendant)
    if parent not in sought.ancestors():
        raise ScriptError("a slice can scroll only to one that is inside it")
    area, bounds = area_of(sought), area_of(parent)
    if parent.kind == GRID:
        raise ScriptError("a grid cannot be scrolled")
    bounds = geometry.inside_padding(parent, bounds) if within_padding else bounds
    for child in parent.children():
        if not geometry.fills(child, 0):
            child.x = wrap(child.x + _shift_into(area, bounds, 0))
        if not geometry.fills(child, 1):
            child.y = wrap(child.y + _shift_into(area, bounds, 1))


def _pick(game: Engine, found: Iterator[Slice], number: int) -> int:
    """A negative number asks how many there are."""
    if number < 0:
        return sum(1 for _ in found)
    return game.world.slices.handle_of(next(islice(found, number, None), None))


@command(433)
def slice_at_pixel(
    game: Engine,
    parent: int,
    x: int,
    y: int,
    number: int,
    descend: int = True,
    visible_only: int = 0,
) -> int:
    root, flags = game.world.slices.find(parent), (bool(descend), bool(visible_only))
    return _pick(game, geometry.search(root, lambda area: area.holds(x, y), *flags, None), number)


@command(434)
def find_colliding_slice(
    game: Engine, parent: int, handle: int, number: int, descend: int = True, visible_only: int = 0
) -> int:
    root, slice = game.world.slices.find(parent), game.world.slices.find(handle)
    found = geometry.search(root, area_of(slice).meets, bool(descend), bool(visible_only), slice)
    return _pick(game, found, number)
