"""Rects, text, and the other slices that are not sprites."""

from compat.base.arithmetic import clamp
from compat.base.errors import in_range
from compat.commands.boxes import check_slot_to_expand
from compat.commands.declare import command
from compat.commands.slices.family import create
from compat.commands.slices.traits import COLOUR, getter
from compat.commands.strings import get_string, set_string
from compat.core.meter import size_of
from compat.core.state import Core
from compat.data.slices import (
    BORDER,
    ELLIPSE,
    GRID,
    LAST_SET_WORDS,
    LINE,
    PANEL,
    RECT,
    TEXT,
    BoxStyle,
)
from compat.rules.saves import SaveSlots
from compat.world.slices import contents
from compat.world.slices.slice import Slice
from compat.world.slices.tree import SliceTree
from compat.world.state import World

_OPAQUE, _FUZZY, _HOLLOW, _BLENDED = range(4)
_RAW_BORDER, _NO_STYLE = -99, -1

getter(374, "get rect style", RECT, "style")
getter(376, "get rect fgcol", RECT, "foreground")
getter(378, "get rect bgcol", RECT, "background")
getter(425, "get wrap", TEXT, "wraps")


@command(370)
def create_rect(core: Core, world: World, width: int, height: int, style: int) -> int:
    handle = create(world, RECT, width, height).handle
    if _NO_STYLE <= style < len(world.box_styles):
        set_rect_style(world, handle, style)
    else:
        core.complain(f"there is no box style {style}")
    return handle


@command(375)
def set_rect_style(world: World, handle: int, style: int) -> None:
    rect = world.slices.find(handle, RECT)
    rect["style"] = in_range(style, _NO_STYLE, 14, "box style")
    contents.apply_style(world.box_styles, rect)


def _style(world: World, style: int) -> BoxStyle:
    styles = world.box_styles
    return styles[in_range(style, 0, len(styles) - 1, "box style")]


@command(718)
def get_box_style_color(world: World, style: int) -> int:
    return _style(world, style).background


@command(719)
def get_box_style_edge_color(world: World, style: int) -> int:
    return _style(world, style).edge


@command(720)
def get_box_style_border(world: World, style: int) -> int:
    return _style(world, style).border - 1


def _depart_from_style(tree: SliceTree, handle: int, /, **traits: int) -> None:
    tree.find(handle, RECT).traits.update(traits, style=_NO_STYLE)


@command(377)
def set_rect_fgcol(tree: SliceTree, handle: int, colour: int) -> None:
    _depart_from_style(tree, handle, foreground=in_range(colour, *COLOUR, "colour"))


@command(379)
def set_rect_bgcol(tree: SliceTree, handle: int, colour: int) -> None:
    _depart_from_style(tree, handle, background=in_range(colour, *COLOUR, "colour"))


@command(380)
def get_rect_border(tree: SliceTree, handle: int) -> int:
    rect = tree.find(handle, RECT)
    return _RAW_BORDER if rect["raw_border"] >= 0 else rect["border"]


@command(381)
def set_rect_border(tree: SliceTree, handle: int, border: int) -> None:
    _depart_from_style(tree, handle, border=in_range(border, -2, 14, "border"), raw_border=-1)


@command(651)
def get_rect_raw_border(world: World, handle: int) -> int:
    rect, styles = world.slices.find(handle, RECT), world.box_styles
    if rect["raw_border"] >= 0:
        return rect["raw_border"]
    return (
        styles[rect["border"]].border - 1 if 0 <= rect["border"] < len(styles) else rect["border"]
    )


@command(650)
def set_rect_raw_border(world: World, handle: int, border: int = -1) -> None:
    world.slices.find(handle, RECT)
    if in_range(border, -2, world.general[LAST_SET_WORDS[BORDER]], "raw border") < 0:
        set_rect_border(world.slices, handle, border)
    else:
        _depart_from_style(world.slices, handle, raw_border=border)


def _opacity(get_id: int, set_id: int, name: str, partly: int) -> None:
    @command(get_id, f"get rect {name}")
    def get(tree: SliceTree, handle: int) -> int:
        rect = tree.find(handle, RECT)
        return {_OPAQUE: 100, _HOLLOW: 0}.get(rect["translucency"], rect["fuzziness"])

    @command(set_id, f"set rect {name}")
    def set(tree: SliceTree, handle: int, percent: int = 50) -> None:
        rect = tree.find(handle, RECT)
        rect["translucency"] = _HOLLOW if percent <= 0 else _OPAQUE if percent >= 100 else partly
        rect["fuzziness"] = percent if 0 < percent < 100 else 50


_opacity(527, 528, "fuzziness", _FUZZY)
_opacity(701, 702, "opacity", _BLENDED)


@command(421)
def create_text(world: World) -> int:
    slice = create(world, TEXT)
    world.slices.measure_when_drawn(slice)
    return slice.handle


def _set_text(core: Core, tree: SliceTree, slice: Slice, text: str) -> None:
    core.meter.pay(contents.cost_of_fitting(slice, text))
    core.meter.claim(size_of(text) - size_of(slice.text))
    slice.text = text
    contents.fit_text(slice, tree)


@command(422)
def set_slice_text(core: Core, tree: SliceTree, handle: int, string: int) -> None:
    slice = tree.find(handle, TEXT)
    _set_text(core, tree, slice, get_string(core, string))


@command(530)
def get_slice_text(core: Core, tree: SliceTree, string: int, handle: int) -> None:
    set_string(core, string, tree.find(handle, TEXT).text)


@command(426)
def set_wrap(core: Core, tree: SliceTree, handle: int, on: int = True) -> None:
    slice = tree.find(handle, TEXT)
    core.meter.pay(contents.cost_of_fitting(slice, slice.text, slice.width if on else None))
    slice["wraps"] = on != 0
    contents.fit_text(slice, tree)


@command(704)
def expand_strings_in_slices(
    core: Core, tree: SliceTree, saves: SaveSlots, handle: int, save_slot: int
) -> int:
    root = tree.find(handle)
    check_slot_to_expand(save_slot, handle)
    for slice in core.meter.each(root.walk(), 3):
        if slice.kind == TEXT:
            _set_text(core, tree, slice, saves.expand(slice.text, save_slot))
    return handle


@command(510)
def create_ellipse(
    core: Core, world: World, width: int, height: int, border: int = -1, fill: int = -1
) -> int:
    ellipse = create(world, ELLIPSE, width, height)
    for trait, colour in (("foreground", border), ("background", fill)):
        if 0 <= colour <= 255:
            ellipse[trait] = colour
        elif colour != -1:
            core.complain(f"there is no colour {colour}: they go from 0 to 255")
    return ellipse.handle


@command(662)
def create_line(world: World, width: int, height: int, colour: int) -> int:
    in_range(colour, *COLOUR, "colour")
    line = create(world, LINE, width, height)
    line["foreground"] = colour
    return line.handle


@command(453)
def create_grid(world: World, width: int, height: int, rows: int = 1, columns: int = 1) -> int:
    grid = create(world, GRID, width, height)
    grid["rows"], grid["columns"] = max(rows, 1), max(columns, 1)
    return grid.handle


@command(612)
def get_panel_percent_as_int(tree: SliceTree, handle: int) -> int:
    return round(tree.find(handle, PANEL).real("fraction") * 100)


@command(613)
def set_panel_percent(tree: SliceTree, handle: int, percent: int) -> None:
    tree.find(handle, PANEL)["fraction"], tree.disturbed = clamp(percent, 0, 100) * 0.01, True
