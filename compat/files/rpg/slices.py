"""Slice collections."""

from functools import cache, partial

from compat.base.arithmetic import wrap
from compat.data import slices as kinds
from compat.data.art import Art
from compat.data.game import GameData
from compat.data.slices import SliceData, SlicePlan
from compat.files.reload import ReloadNode
from compat.files.rpg.art import LumpArt
from compat.files.rpg.file import RpgFile
from compat.files.rpg.palettes import read_box_styles
from compat.files.rpg.records import read_extra

_KINDS = {name: kind for kind, name in enumerate(kinds.KIND_NAMES)} | {"rectangle": kinds.RECT}


def _names(text: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in text.split())


#: The file's name for each setting, and ours.
_COMMON = _names("""
    lookup:lookup x:x y:y w:width h:height template:template paused:paused clip:clips
    vx:velocity_x vy:velocity_y vtickx:ticks_x vticky:ticks_y tx:target_x ty:target_y
    ttick:target_ticks alignh:align_x alignv:align_y anchorh:anchor_x anchorv:anchor_y
    clamph:clamp_x clampv:clamp_y clamptoscreen:clamps_to_screen padt:padding_top
    padl:padding_left padr:padding_right padb:padding_bottom cover:cover fill:fills
    fillmode:fill_mode sort:sort_order autosort:autosort
""")
_OF_KIND = {
    kinds.SPRITE: _names("""
        sprtype:type rec:set pal:palette frame:frame fliph:flipped_x flipv:flipped_y
        trans:transparent scaled:scaled dissolving:dissolving d_time:dissolve_ticks
        d_tick:dissolve_tick d_auto:dissolves_itself blend:blends blend_mode:blend_mode
    """),
    kinds.RECT: _names("""
        trans:translucency fuzzfactor:fuzziness fz_stationary:stationary fz_zoom:fuzzy_zoom
        style:style fg:foreground bg:background border:border raw_box_border:raw_border
    """),
    kinds.TEXT: _names("col:foreground bgcol:background outline:outline wrap:wraps"),
    kinds.ELLIPSE: _names("bordercol:foreground fillcol:background"),
    kinds.LINE: _names("col:foreground"),
    kinds.GRID: _names("cols:columns rows:rows show:shows_grid"),
    kinds.PANEL: _names("vertical:vertical primary:primary pixels:pixels padding:gap"),
    kinds.LAYOUT: _names("""
        dir0:row_direction dir1:next_row_direction padding0:gap padding1:row_gap
        skip_hidden:skips_hidden justified:justified last_row_justified:justifies_last_row
        min_breadth:least_breadth cell_align:cell_align row_align:row_align
    """),
    kinds.SELECT: _names("index:index"),
    kinds.SCROLL: _names("style:bar_style check_depth:check_depth"),
}
_FLAGS = frozenset(
    {"template", "paused", "clips", "clamps_to_screen", "fills", "flipped_x", "flipped_y", "wraps"}
    | {"transparent", "dissolving", "blends", "stationary", "outline", "shows_grid", "vertical"}
)


def read_slices(file: RpgFile, data: GameData) -> None:
    art = LumpArt(file)
    data.art = Art(art.frame, art.sprite_palette, art.tileset, art.font)
    data.slices = SliceData(
        sprite_set=cache(art.sprite_set),
        collection=cache(partial(_collection, file)),
        lookup_names=file.read("slicelookup.txt").decode("latin-1").replace("\r", "").split("\n"),
        box_styles=cache(partial(read_box_styles, file)),
    )


def _collection(file: RpgFile, number: int) -> list[SlicePlan]:
    return plans_of(file.document(f"slicetree_0_{number}.reld"), with_handles=False)


def plans_of(root: ReloadNode, with_handles: bool = True) -> list[SlicePlan]:
    plans = list[SlicePlan]()
    pending = [(root, -1)] if root else []
    while pending:
        node, parent = pending.pop()
        pending += [(child, len(plans)) for child in reversed(node["children"].children)]
        plans.append(_plan(node, parent, with_handles))
    return plans


def _plan(node: ReloadNode, parent: int, with_handle: bool) -> SlicePlan:
    kind = _KINDS.get(node["type"].text().lower()) or kinds.CONTAINER
    names = _COMMON | _OF_KIND.get(kind, {})
    numbers: dict[str, float] = {"visible": node["vis"].flag()}
    for child in node:
        if name := names.get(child.name):
            numbers[name] = child.flag() if name in _FLAGS else child.integer()
    if with_handle:
        numbers["handle"] = node["tableslot_handle"].integer()
    if kind == kinds.PANEL:
        numbers["fraction"] = min(max(node["percent"].real(), 0), 1)
    if "opacity" in node:
        numbers["opacity"] = round(100 * min(max(node["opacity"].real(), 0), 1))
    old = [wrap(node[f"extra{index}"].integer()) for index in range(3)]
    extra = read_extra(node["extra"]) if "extra" in node else old
    return SlicePlan(parent, kind, numbers, node["s"].text(), extra)
