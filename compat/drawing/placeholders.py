"""What is drawn in place of whatever art a game lacks."""

from colorsys import hsv_to_rgb
from functools import cache
from itertools import product

from PIL import Image, ImageDraw, ImageFont

from compat.data.maps import DOWN, LEFT, UP
from compat.data.palettes import nearest_colour, unpack
from compat.world.maps import ALL_WALLS
from compat.world.walkers import TILE, WALK_FRAMES

#: A placeholder tile's number is its walls, or this.
DOOR = 16
BOX_COLOURS = 0x000066, 0xCCCCFF
#: By interface colour: a menu's items, disabled and selected ones, its highlight, and text.
TEXT_COLOURS = {1: 0xCCCCCC, 2: 0x808080, 3: 0xFFFF66, 4: 0xFFFFFF, 5: 0x999966, 6: 0x999999}
TEXT_COLOURS |= {7: 0x3333CC, 13: 0xFFFFFF}
_GRASS, _TUFT, _STONE, _MORTAR, _WOOD = 0x339933, 0x66CC66, 0x8F8F8F, 0x555555, 0x996633
_DARK, _SKIN = 0x202020, 0xFFCC99
_BODIES = {
    DOWN: "..####.. .#hhhh#. #hhhhhh# #s#ss#s# .#ssss#. .#cccc#. #sccccs# .#cccc#.",
    UP: "..####.. .#hhhh#. #hhhhhh# #hhhhhh# .#hhhh#. .#cccc#. #sccccs# .#cccc#.",
    LEFT: "..####.. .#hhhh#. #hhhhhh# #s#shhh# .#sssh#. .#cccc#. .#cscc#. .#cccc#.",
}
_LEGS = (".##..##. .##..##.", "..####.. ..####..")


class Placeholders:
    """In the nearest colours of one master palette."""

    def __init__(self, colours: tuple[int, ...]) -> None:
        self.colour = cache(lambda rgb: nearest_colour(colours, *unpack(rgb), first=1))

    def tile(self, number: int) -> bytes:
        tile = Image.new("L", (TILE, TILE), self.colour(_GRASS))
        pen, last = ImageDraw.Draw(tile), TILE - 1
        pen.point([(4, 5), (5, 4), (6, 5), (13, 14), (14, 13), (15, 14)], self.colour(_TUFT))
        if number == DOOR:
            pen.rectangle((3, 1, 16, last), self.colour(_WOOD), self.colour(_DARK))
            pen.rectangle((12, 10, 13, 11), self.colour(_SKIN))
        elif number == ALL_WALLS:
            for row, column in product(range(4), range(-1, 2)):
                x, y = 10 * column + 5 * (row % 2), 5 * row
                pen.rectangle((x, y, x + 10, y + 5), self.colour(_STONE), self.colour(_MORTAR))
        else:
            sides = (0, 0, last, 1), (18, 0, last, last), (0, 18, last, last), (0, 0, 1, last)
            for direction, side in enumerate(sides):
                if number >> direction & 1:
                    pen.rectangle(side, self.colour(_MORTAR))
        return tile.tobytes()

    def walker(self, number: int, frame: int) -> Image.Image:
        """Each number has clothes of its own."""
        direction, stride = divmod(frame % (4 * WALK_FRAMES), WALK_FRAMES)
        rows = f"{_BODIES.get(direction, _BODIES[LEFT])} {_LEGS[stride]}".split()
        inks = {"#": _DARK, "s": _SKIN, "h": _hue(number + 2, 0.5), "c": _hue(number, 1)}
        marks = "".join(f".{row if direction in _BODIES else row[::-1]}." for row in rows)
        pixels = bytes(self.colour(inks[mark]) if mark in inks else 0 for mark in marks)
        return Image.frombytes("L", (10, 10), pixels).resize((TILE, TILE), Image.Resampling.NEAREST)

    def sprite(self, number: int, width: int, height: int) -> Image.Image:
        """A crossed box with the set's number."""
        image = Image.new("L", (width, height), self.colour(_hue(number, 0.5)))
        pen, right, bottom, ink = ImageDraw.Draw(image), width - 1, height - 1, _hue(number, 1)
        pen.line([0, 0, right, bottom, 0, bottom, right, 0], self.colour(ink))
        pen.rectangle((0, 0, right, bottom), outline=self.colour(ink))
        pen.text((2, 0), str(number), self.colour(0xFFFFFF), ImageFont.load_default_imagefont())
        return image


def _hue(number: int, brightness: float) -> int:
    """Neighbouring numbers are far apart."""
    levels = hsv_to_rgb((0.6 + 0.382 * number) % 1, 0.8, brightness)
    return int.from_bytes(bytes(round(255 * each) for each in levels))


@cache
def letter(code: int) -> Image.Image:
    """From Pillow's own bitmap font."""
    image, font = Image.new("L", (8, 10)), ImageFont.load_default_imagefont()
    ImageDraw.Draw(image).text((1, -1), chr(code) if code >= 32 else " ", 255, font)
    return image
