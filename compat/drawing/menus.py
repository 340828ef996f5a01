"""The menus that are open."""

from compat.base.arithmetic import clamp
from compat.core.state import Core
from compat.data import menus as data
from compat.drawing import painter as inks
from compat.drawing.painter import Painter
from compat.rules.boxes import caption_of
from compat.world.menus import Item, Menu
from compat.world.slices.contents import LETTER_WIDTH, LINE_HEIGHT
from compat.world.slices.geometry import Area, edge

_STYLE, _COLOUR, _OFFSET_X, _ANCHOR_X, _DISABLED_COLOUR = 12, 13, 16, 18, 28
_ITEM_COLOUR, _ITEM_DISABLED_COLOUR = 32, 33
_NO_SCROLL_BAR, _NO_BOX, _HIGHLIGHTS = 2, 16, 512
_WIDEST_METER = 80


def draw_menu(painter: Painter, core: Core, menu: Menu) -> None:
    world, canvas, words = painter.world, painter.canvas, _Words(menu.words)
    bits, margin, step = words[data.BITS], 8 + words[data.BORDER], LINE_HEIGHT + words[data.SPACING]
    items = [item for item in menu.items if item.visible]
    captions = [caption_of(core, world, menu, item) for item in items]
    rows = min(len(items), menu.rows_in_view(canvas.whole.height))
    letters = max([words[data.FEWEST_CHARACTERS], *map(len, captions)])
    height = min(rows * step - words[data.SPACING] * bool(rows) + 2 * margin, canvas.whole.height)
    area = _place(words, LETTER_WIDTH * letters + 2 * margin, height, canvas.whole)
    style = painter.style(words[_STYLE])
    cursor = items.index(menu.selected) if menu.selected in items else -1
    top = clamp(cursor - rows + 1, 0, len(items) - rows)
    if not bits & _NO_BOX:
        painter.box(area, style, inks.FUZZY if bits & data.TRANSLUCENT else inks.OPAQUE)
    if bits & _HIGHLIGHTS and cursor >= 0:
        y = area.y + margin + (cursor - top) * step - words[data.SPACING] // 2
        canvas.fill(Area(area.x + 4, y, area.width - 8, step), painter.colour(inks.HIGHLIGHT))
    if rows < len(items) and not bits & _NO_SCROLL_BAR:
        bar, share = (
            Area(area.x + area.width - 6, area.y + 2, 4, height - 4),
            (height - 4) / len(items),
        )
        canvas.fill(bar, painter.colour(style.background))
        thumb = bar._replace(y=bar.y + round(share * top), height=round(share * rows))
        canvas.fill(thumb, painter.colour(style.edge))
    for row, (item, caption) in enumerate(
        zip(items[top : top + rows], captions[top:], strict=False)
    ):
        spare = area.width - 2 * margin - LETTER_WIDTH * len(caption)
        x, y = (
            area.x + margin + edge(spare, words[data.TEXT_ALIGN] + 1),
            area.y + margin + row * step,
        )
        longest = min(area.width - 2 * margin, _WIDEST_METER)
        if length := round(longest * _volume(painter, item) / 255):
            meter = Area(area.x + (area.width - longest) // 2, y, length, LINE_HEIGHT)
            painter.box(meter, style._replace(border=0), inks.OPAQUE)
        painter.write([caption], x, y, _colour(painter, menu, item))


class _Words(dict[int, int]):
    """A copy, since to read a missing word of a menu's own would add it."""

    def __missing__(self, word: int) -> int:
        return 0


def _place(words: _Words, width: int, height: int, screen: Area) -> Area:
    x = screen.width // 2 - edge(width, words[_ANCHOR_X] + 1) + words[_OFFSET_X]
    y = screen.height // 2 - edge(height, words[data.ANCHOR_Y] + 1) + words[data.OFFSET_Y]
    if words[data.BITS] & data.STAYS_ON_SCREEN:
        x, y = max(min(x, screen.width - width - 1), 1), max(min(y, screen.height - height - 1), 1)
    return Area(x, y, width, height)


def _volume(painter: Painter, item: Item) -> int:
    media, words = painter.world.media, _Words(item.words)
    volumes = dict.fromkeys((data.VOLUME_MENU, data.MUSIC_VOLUME), media.music_volume)
    volumes[data.SOUND_VOLUME] = media.sound_volume
    return volumes.get(words[data.SUBTYPE], 0) if words[data.TYPE] == data.SPECIAL else 0


def _colour(painter: Painter, menu: Menu, item: Item) -> int:
    if item is menu.selected and menu is painter.world.menus.stack[-1]:
        return (inks.SELECTED_DISABLED if item.disabled else inks.SELECTED) - painter.flash
    if item.disabled:
        return (
            item.words.get(_ITEM_DISABLED_COLOUR)
            or menu.words.get(_DISABLED_COLOUR)
            or inks.DISABLED
        )
    return item.words.get(_ITEM_COLOUR) or menu.words.get(_COLOUR) or inks.MENU_ITEM
