"""Rects, text, and the other slices that are not sprites."""

from compat.base.arithmetic import clamp
from compat.base.errors import in_range
from compat.commands.declare import command
from compat.commands.slices.family import create
from compat.commands.slices.traits import COLOUR, getter
from compat.commands.strings import get_string, set_string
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
from compat.engine import Engine
from compat.world.embedding import expand
from compat.world.slices import contents

_OPAQUE, _FUZZY, _HOLLOW, _BLENDED = range(4)
_RAW_BORDER, _NO_STYLE = -99, -1

getter(374, "get rect style", RECT, "style")
getter(376, "get rect fgcol", RECT, "foreground")
getter(378, "get rect bgcol", RECT, "background")
getter(425, "get wrap", TEXT, "wraps")


@command(370)
def create_rect(game: Engine, width: int, height: int, style: int) -> int:
    handle = create(game, RECT, width, height).handle
    if _NO_STYLE <= style < len(game.data.slices.box_styles):
        set_rect_style(game, handle, style)
    else:
        game.complain(f"there is no box style {style}")
    return handle


@command(375)
def set_rect_style(game: Engine, handle: int, style: int) -> None:
    rect = game.world.slices.find(handle, RECT)
    rect["style"] = in_range(style, _NO_STYLE, 14, "box style")
    contents.apply_style(game.data.slices, rect)


def _style(game: Engine, style: int) -> BoxStyle:
    styles = game.data.slices.box_styles
    return styles[in_range(style, 0, len(styles) - 1, "box style")]


@command(718)
def get_box_style_color(game: Engine, style: int) -> int:
    return _style(game, style).background


@command(719)
def get_box_style_edge_color(game: Engine, style: int) -> int:
    return _style(game, style).edge


@command(720)
def get_box_style_border(game: Engine, style: int) -> int:
    return _style(game, style).border - 1


def _depart_from_style(game: Engine, handle: int, /, **traits: int) -> None:
    game.world.slices.find(handle, RECT).traits.update(traits, style=_NO_STYLE)


@command(377)
def set_rect_fgcol(game: Engine, handle: int, colour: int) -> None:
    _depart_from_style(game, handle, foreground=in_range(colour, *COLOUR, "colour"))


@command(379)
def set_rect_bgcol(game: Engine, handle: int, colour: int) -> None:
    _depart_from_style(game, handle, background=in_range(colour, *COLOUR, "colour"))


@command(380)
def get_rect_border(game: Engine, handle: int) -> int:
    rect = game.world.slices.find(handle, RECT)
    return _RAW_BORDER if rect["raw_border"] >= 0 else rect["border"]


@command(381)
def set_rect_border(game: Engine, handle: int, border: int) -> None:
    _depart_from_style(game, handle, border=in_range(border, -2, 14, "border"), raw_border=-1)


@command(651)
def get_rect_raw_border(game: Engine, handle: int) -> int:
    rect, styles = game.world.slices.find(handle, RECT), game.data.slices.box_styles
    if rect["raw_border"] >= 0:
        return rect["raw_border"]
    return (
        styles[rect["border"]].border - 1 if 0 <= rect["border"] < len(styles) else rect["border"]
    )


@command(650)
def set_rect_raw_border(game: Engine, handle: int, border: int = -1) -> None:
    game.world.slices.find(handle, RECT)
    if in_range(border, -2, game.world.general[LAST_SET_WORDS[BORDER]], "raw border") < 0:
        set_rect_border(game, handle, border)
    else:
        _depart_from_style(game, handle, raw_border=border)


def _opacity(get_id: int, set_id: int, name: str, partly: int) -> None:
    @command(get_id, f"get rect {name}")
    def get(game: Engine, handle: int) -> int:
        rect = game.world.slices.find(handle, RECT)
        return {_OPAQUE: 100, _HOLLOW: 0}.get(rect["translucency"], rect["fuzziness"])

    @command(set_id, f"set rect {name}")
    def set(game: Engine, handle: int, percent: int = 50) -> None:
        rect = game.world.slices.find(handle, RECT)
        rect["translucency"] = _HOLLOW if percent <= 0 else _OPAQUE if percent >= 100 else partly
        rect["fuzziness"] = percent if 0 < percent < 100 else 50


_opacity(527, 528, "fuzziness", _FUZZY)
_opacity(701, 702, "opacity", _BLENDED)


@command(421)
def create_text(game: Engine) -> int:
    slice = create(game, TEXT)
    game.world.slices.unmeasured[slice] = None
    return slice.handle


@command(422)
def set_slice_text(game: Engine, handle: int, string: int) -> None:
    slice = game.world.slices.find(handle, TEXT)
    slice.text = get_string(game, string)
    contents.fit_text(slice, game.world.slices)


@command(530)
def get_slice_text(game: Engine, string: int, handle: int) -> None:
    set_string(game, string, game.world.slices.find(handle, TEXT).text)


@command(426)
def set_wrap(game: Engine, handle: int, on: int = True) -> None:
    slice = game.world.slices.find(handle, TEXT)
    slice["wraps"] = on != 0
    contents.fit_text(slice, game.world.slices)


@command(704)
def expand_strings_in_slices(game: Engine, handle: int, save_slot: int) -> int:
    for slice in game.world.slices.find(handle).walk():
        if slice.kind == TEXT:
            slice.text = expand(game, slice.text, save_slot)
            contents.fit_text(slice, game.world.slices)
    return handle


@command(510)
def create_ellipse(game: Engine, width: int, height: int, border: int = -1, fill: int = -1) -> int:
    ellipse = create(game, ELLIPSE, width, height)
    for trait, colour in (("foreground", border), ("background", fill)):
        if 0 <= colour <= 255:
            ellipse[trait] = colour
        elif colour != -1:
            game.complain(f"there is no colour {colour}: they go from 0 to 255")
    return ellipse.handle


@command(662)
def create_line(game: Engine, width: int, height: int, colour: int) -> int:
    in_range(colour, *COLOUR, "colour")
    line = create(game, LINE, width, height)
    line["foreground"] = colour
    return line.handle


@command(453)
def create_grid(game: Engine, width: int, height: int, rows: int = 1, columns: int = 1) -> int:
    grid = create(game, GRID, width, height)
    grid["rows"], grid["columns"] = max(rows, 1), max(columns, 1)
    return grid.handle


@command(612)
def get_panel_percent_as_int(game: Engine, handle: int) -> int:
    return round(game.world.slices.find(handle, PANEL).real("fraction") * 100)


@command(613)
def set_panel_percent(game: Engine, handle: int, percent: int) -> None:
    tree = game.world.slices
    tree.find(handle, PANEL)["fraction"], tree.disturbed = clamp(percent, 0, 100) * 0.01, True
