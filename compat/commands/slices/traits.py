"""The settings of slices that commands only store and read back."""

from compat.base.arithmetic import HIGHEST, LOWEST
from compat.base.errors import in_range
from compat.commands.declare import command
from compat.data.slices import ELLIPSE, GRID, LINE, PANEL, RECT, SCROLL, SELECT, SPRITE, TEXT
from compat.world.slices import contents
from compat.world.slices.tree import SliceTree
from compat.world.state import World

ANY_KIND = 0
#: Negative colours are the game's interface colours.
COLOUR = (-54, 255)
_ANYTHING, _EDGE, _FLAG = (LOWEST, HIGHEST), (0, 2), None


def getter(id: int, name: str, kind: int, key: str) -> None:
    @command(id, name)
    def get(tree: SliceTree, handle: int) -> int:
        return tree.find(handle, kind)[key]


def _setter(
    id: int, name: str, kind: int, key: str, allowed: tuple[int, int] | None, default: int
) -> None:
    @command(id, name, cost=15)
    def set(world: World, handle: int, value: int = default) -> None:
        tree = world.slices
        slice = tree.find(handle, kind)
        if kind == TEXT:
            world.meter.pay(contents.cost_of_fitting(slice, slice.text))
        slice[key] = in_range(value, *allowed, "setting") if allowed else value != 0
        tree.review(slice)
        if kind == TEXT:
            contents.fit_text(slice, tree)


def _trait(
    ids: tuple[int, int],
    name: str,
    key: str,
    kind: int = ANY_KIND,
    allowed: tuple[int, int] | None = _ANYTHING,
    default: int = 0,
) -> None:
    """Declare `get NAME` and `set NAME`, in that order."""
    getter(ids[0], f"get {name}", kind, key)
    _setter(ids[1], f"set {name}", kind, key, allowed, default if allowed else True)


def _amount(ids: tuple[int, int], name: str, key: str, kind: int, least: int) -> None:
    """Like `_trait`, but a value that is too low is passed over without an error."""
    getter(ids[0], f"get {name}", kind, key)

    @command(ids[1], f"set {name}")
    def set(tree: SliceTree, handle: int, value: int = least) -> None:
        slice = tree.find(handle, kind)
        if value >= least:
            slice[key], tree.disturbed = value, True


def _flag(ids: tuple[int, int], names: tuple[str, str], key: str, kind: int) -> None:
    getter(ids[0], names[0], kind, key)
    _setter(ids[1], names[1], kind, key, _FLAG, True)


_trait((580, 354), "horiz align", "align_x", allowed=_EDGE)
_trait((579, 355), "vert align", "align_y", allowed=_EDGE)
_trait((582, 356), "horiz anchor", "anchor_x", allowed=_EDGE)
_trait((581, 357), "vert anchor", "anchor_y", allowed=_EDGE)
_trait((393, 392), "top padding", "padding_top")
_trait((395, 394), "left padding", "padding_left")
_trait((397, 396), "bottom padding", "padding_bottom")
_trait((399, 398), "right padding", "padding_right")
_trait((409, 406), "sort order", "sort_order")
_trait((452, 451), "slice clipping", "clips", allowed=_FLAG)
_trait((721, 722), "child autosort", "autosort", allowed=(0, 5))
getter(401, "is filling parent", ANY_KIND, "fills")

_trait((382, 383), "rect trans", "translucency", RECT, (0, 3))
_trait((743, 744), "rect fuzzy zoom", "fuzzy_zoom", RECT, (1, HIGHEST), 1)
_trait((745, 746), "rect stationary pattern", "stationary", RECT, _FLAG)
_trait((423, 424), "text color", "foreground", TEXT, COLOUR)
_trait((428, 429), "text bg", "background", TEXT, COLOUR)
_trait((430, 431), "outline", "outline", TEXT, _FLAG)
_trait((514, 512), "ellipse border col", "foreground", ELLIPSE, COLOUR)
_trait((515, 513), "ellipse fill col", "background", ELLIPSE, COLOUR)
_trait((663, 664), "line color", "foreground", LINE, COLOUR)
_amount((456, 455), "grid columns", "columns", GRID, 1)
_amount((458, 457), "grid rows", "rows", GRID, 1)
_flag((460, 459), ("grid is shown", "show grid"), "shows_grid", GRID)
_trait((584, 583), "select slice index", "index", SELECT)
_trait((591, 590), "scroll bar style", "bar_style", SCROLL, (0, 14))
_amount((593, 592), "scroll check depth", "check_depth", SCROLL, 0)
_trait((608, 609), "panel is vertical", "vertical", PANEL, _FLAG)
_trait((610, 611), "panel primary index", "primary", PANEL, (0, 1))
_amount((614, 615), "panel pixels", "pixels", PANEL, 0)
_amount((616, 617), "panel padding", "gap", PANEL, 0)
_trait((495, 496), "sprite trans", "transparent", SPRITE, _FLAG)
_flag((390, 388), ("sprite is horiz flipped", "horiz flip sprite"), "flipped_x", SPRITE)
_flag((391, 389), ("sprite is vert flipped", "vert flip sprite"), "flipped_y", SPRITE)


@command(417)
def set_slice_visible(tree: SliceTree, handle: int, on: int) -> None:
    tree.set_visible(tree.find(handle), on != 0)


command(325, "set sprite visible")(set_slice_visible)


@command(418)
def get_slice_visible(tree: SliceTree, handle: int) -> bool:
    return tree.find(handle).visible
