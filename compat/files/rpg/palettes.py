"""Master palettes with the interface colours and box styles of each."""

from functools import cache

from compat.base.arithmetic import clamp
from compat.data.game import GameData
from compat.data.palettes import COLOURS, completed, from_six_bits, pack, plain_palette
from compat.data.slices import BOX_STYLES, BoxStyle
from compat.data.words import General
from compat.files.reload import ABSENT, ReloadNode
from compat.files.rpg.file import BSAVE_BYTES, RpgFile, Size
from compat.files.rpg.records import Record

_HEADER_BYTES, _PARTS = 4, 3 * COLOURS
_STYLE_KEYS = ("bgcol", "edgecol", "border")
#: The interface colours of a game from before they could be chosen.
_OLDEST_INTERFACE = (0, 7, 8, 14, 15, 6, 7, 1, 2, 18, 21, 35, 37, 15, 240, 10, 14, 240)


def read_palettes(file: RpgFile, data: GameData) -> None:
    general, size = data.general, len(file.read("palettes.bin")) - _HEADER_BYTES
    general[General.LAST_PALETTE] = last = max(-(-size // _PARTS) - 1, 0)
    general[General.PALETTE] = clamp(general[General.PALETTE], 0, last)
    data.palette = cache(lambda number: completed(_colours(file, number), _interface(file, number)))


def _colours(file: RpgFile, number: int) -> list[int]:
    if data := file.read("palettes.bin"):
        header = Record(data)
        parts = list(data[header[0] + number * header[1] :][:_PARTS].ljust(_PARTS, b"\0"))
    elif data := file.read(".mas"):
        parts = list(map(from_six_bits, Record(data[BSAVE_BYTES:]).words(0, _PARTS)))
    else:
        return list(plain_palette().colours)
    return list(map(pack, parts[::3], parts[1::3], parts[2::3]))


def _interface(file: RpgFile, number: int) -> dict[int, int]:
    if node := _node(file, number):
        return {each.integer(): each["col"].integer() for each in node.each("uilook")}
    record = file.record("uicolors.bin", Size.UI_COLOURS, number)
    count = len(_OLDEST_INTERFACE)
    return dict(enumerate(record.words(0, count) if record.data else _OLDEST_INTERFACE))


def read_box_styles(file: RpgFile, number: int) -> list[BoxStyle]:
    if node := _node(file, number):
        looks = {each.integer(): each for each in node.each("boxlook")}
        return [
            BoxStyle(*(looks.get(style, ABSENT)[key].integer() for key in _STYLE_KEYS))
            for style in range(BOX_STYLES)
        ]
    record = file.record("uicolors.bin", Size.UI_COLOURS, number)
    if not record.data:
        # Each took a dark and a light shade from its own row of the palette.
        return [BoxStyle(18 + 16 * style, 28 + 16 * style) for style in range(BOX_STYLES)]
    pairs = record.words(len(_OLDEST_INTERFACE), 2 * BOX_STYLES)
    return list(map(BoxStyle, pairs[::2], pairs[1::2], record.words(48, BOX_STYLES)))


def _node(file: RpgFile, number: int) -> ReloadNode:
    """Where a newer game keeps a palette's interface colours and box styles."""
    nodes = file.document("general.reld")["uicolors"].each("forpalette")
    return next((each for each in nodes if each.integer() == number), ABSENT)
