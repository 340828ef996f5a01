"""What every part of the screen is drawn with: the game's colours, its text and its boxes."""

import re
from collections.abc import Iterable

from compat.base.arithmetic import clamp
from compat.data.palettes import INTERFACE_COLOURS
from compat.data.slices import BORDER, BoxStyle
from compat.drawing.canvas import Canvas, overlap, upright
from compat.drawing.placeholders import BOX_COLOURS, TEXT_COLOURS
from compat.drawing.sprites import Sprites
from compat.world.slices.contents import LETTER_WIDTH, LINE_HEIGHT
from compat.world.slices.geometry import Area
from compat.world.state import World

#: The interface colours, as scripts number them.
MENU_ITEM, DISABLED, SELECTED, SELECTED_DISABLED, HIGHLIGHT = -2, -3, -4, -6, -8
TEXT, OUTLINE, SHADOW = -14, -15, -18

OPAQUE, FUZZY, HOLLOW, BLENDED = range(4)
PLAIN_LINE = -1
_PIECE = 16
_COLOUR_CODE = re.compile(r"\$\{K(-?[0-9]{1,3})\}", re.IGNORECASE)


class Painter:
    def __init__(self, world: World, sprites: Sprites, tick: int) -> None:
        self.world, self.sprites = world, sprites
        width, height = (clamp(each, 10, 4096) for each in world.screen_size)
        self.canvas = Canvas(width, height, world.colours or world.palette.colours)
        #: Whatever is selected has two colours in turn. Take this from the first.
        self.flash = tick % 2

    def colour(self, number: int) -> int:
        if number < 0:
            which = min(-number, INTERFACE_COLOURS) - 1
            usual = self.world.palette.interface[which]
            if which in TEXT_COLOURS and not self.sprites.has_font:
                usual = self.sprites.placeholders.colour(TEXT_COLOURS[which])
            number = self.world.interface_colours.get(which, usual)
        return number & 255

    def style(self, number: int) -> BoxStyle:
        styles = self.world.box_styles
        style = styles[clamp(number, 0, len(styles) - 1)]
        if any(style) or self.sprites.has_font:
            return style
        return BoxStyle(*map(self.sprites.placeholders.colour, BOX_COLOURS))

    def write(
        self, lines: Iterable[str], x: int, y: int, colour: int, background: int | None = None
    ) -> None:
        """With no `background` it is outlined, and with 0 it has neither."""
        canvas = self.canvas
        first = max((canvas.clip.x - x) // LETTER_WIDTH - 1, 0)
        end = max((canvas.clip.x + canvas.clip.width - x) // LETTER_WIDTH + 1, 0)
        x += first * LETTER_WIDTH
        for top, line in zip(range(y, canvas.whole.height, LINE_HEIGHT), lines, strict=False):
            if top < -LINE_HEIGHT or not (line := line[first:end]):
                continue
            ink, outline = self.sprites.words(line)
            if background is None:
                canvas.stamp(outline, x, top, self.colour(OUTLINE))
                canvas.stamp(ink, x, top, self.colour(colour))
                continue
            if behind := self.colour(background):
                canvas.fill(Area(x, top, LETTER_WIDTH * len(line), LETTER_WIDTH), behind)
            canvas.stamp(ink, x - 1, top - 1, self.colour(colour))

    def write_with_codes(self, line: str, x: int, y: int, colour: int) -> int:
        """`${K5}` changes the colour, and `${K-1}` puts it back. Return the one that it ends in."""
        for at, part in enumerate(_COLOUR_CODE.split(line)):
            if at % 2:
                colour = int(part) if int(part) >= 0 else TEXT
            else:
                self.write([part], x, y, colour)
                x += LETTER_WIDTH * len(part)
        return colour

    def box(self, area: Area, style: BoxStyle, filling: int) -> None:
        if filling == FUZZY:
            self.canvas.fuzz(area, self.colour(style.background), 50, 1, is_stationary=False)
        else:
            self.canvas.fill(area, self.colour(style.background))
        self.border(area, style.border - 1, style.edge, filling)

    def border(self, area: Area, border: int, colour: int, filling: int) -> None:
        """`border` is a sprite set, or else a plain line or nothing."""
        area = upright(area)
        if border == PLAIN_LINE or (border >= 0 and filling != HOLLOW):
            self.canvas.outline(area, self.colour(colour))
        if border < 0:
            return
        canvas, clip = self.canvas, self.canvas.clip
        for frame, x, y, within in _pieces(area, clip):
            if piece := self.sprites.frame(BORDER, border, frame):
                canvas.clip = overlap(clip, within)
                canvas.paste(piece, x, y)
        canvas.clip = clip


def _pieces(area: Area, clip: Area) -> list[tuple[int, int, int, Area]]:
    """The frame and place of each, and its bounds. None may poke out of a small box's far side."""
    x, y, width, height = area
    left, top, right, bottom = x - 8, y - 8, x + width - 8, y + height - 8

    def bounds(across: tuple[int, int], down: tuple[int, int]) -> Area:
        return Area(across[0], down[0], across[1] - across[0], down[1] - down[0])

    columns = {left: (left, x + width), right: (x, right + _PIECE)}
    rows = {top: (top, y + height), bottom: (y, bottom + _PIECE)}
    pieces = []
    for frames, row in ((1, 2, 3), top), ((12, 13, 14), bottom):
        for part, at, reach in _side(x, width, clip.x, clip.width):
            pieces.append((frames[part], at, row, bounds(reach, rows[row])))
    for frames, column in ((5, 7, 9), left), ((6, 8, 10), right):
        for part, at, reach in _side(y, height, clip.y, clip.height):
            pieces.append((frames[part], column, at, bounds(columns[column], reach)))
    corners = (0, left, top), (4, right, top), (11, left, bottom), (15, right, bottom)
    return pieces + [(it, i, j, bounds(columns[i], rows[j])) for it, i, j in corners]


def _side(start: int, size: int, low: int, room: int) -> list[tuple[int, int, tuple[int, int]]]:
    """Its middle pieces (1) go under its first (0) and last (2). Each has a place and a reach."""
    first, last, anywhere = start + 8, start + size - 24, (low, low + room)
    if size <= 26:
        return [(1, first, (first, start + size - 8))] if size > _PIECE else []
    seen_from = first + max(low - first, 0) // _PIECE * _PIECE
    middles = [(1, at, anywhere) for at in range(seen_from, min(last, low + room) + 1, _PIECE)]
    return [*middles, (2, last, anywhere), (0, first, anywhere)]
