"""A picture in the master palette's numbers, and the engine's shapes.

A script can make a shape of any size, so the work is kept to the part that can be seen.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import ceil, floor, sqrt
from typing import NamedTuple

from PIL import Image, ImageChops

from compat.base.arithmetic import clamp
from compat.world.slices.geometry import Area

NORMAL, ADD, MULTIPLY = range(3)
#: For each fuzziness up to a half, how far one row of the engine's pattern is on from the last.
_ROW_SHIFTS = bytes.fromhex(
    "322e2a26262829271a261e242a1f2726291a1b1c2823231f2732291e1d1c2d25182b172a151c0b10141612111320"
    "11100f0e32"
)


class Sprite(NamedTuple):
    image: Image.Image
    #: Where it is solid; None if it all is.
    mask: Image.Image | None


class Blend(NamedTuple):
    #: In percent.
    opacity: int
    mode: int = NORMAL


def mask_of(image: Image.Image) -> Image.Image:
    """Colour 0 is the transparent one."""
    return image.point([0] + [255] * 255)


def overlap(one: Area, other: Area) -> Area:
    x, y = max(one.x, other.x), max(one.y, other.y)
    right = min(one.x + one.width, other.x + other.width)
    bottom = min(one.y + one.height, other.y + other.height)
    return Area(x, y, max(right - x, 0), max(bottom - y, 0))


def upright(area: Area) -> Area:
    """A negative size reaches left or up, from and including the same pixel."""
    x, y, width, height = area
    return Area(x + min(width + 1, 0), y + min(height + 1, 0), abs(width), abs(height))


def with_colours(image: Image.Image, colours: Sequence[int]) -> Image.Image:
    coloured = image.copy()
    coloured.putpalette(_levels(tuple(colours)))
    return coloured


@lru_cache(16)
def _levels(colours: tuple[int, ...]) -> bytes:
    return b"".join(colour.to_bytes(3) for colour in colours)


class Canvas:
    def __init__(self, width: int, height: int, colours: Sequence[int]) -> None:
        self.image = Image.new("L", (width, height))
        self.whole = self.clip = Area(0, 0, width, height)
        self._colours = colours

    def fill(self, area: Area, colour: int) -> None:
        if all((seen := overlap(upright(area), self.clip))[2:]):
            self.image.paste(colour, _box(seen))

    def outline(self, area: Area, colour: int) -> None:
        x, y, width, height = upright(area)
        if width and height:
            for edge in (y, y + height - 1):
                self.fill(Area(x, edge, width, 1), colour)
            for edge in (x, x + width - 1):
                self.fill(Area(edge, y, 1, height), colour)

    def stamp(self, mask: Image.Image, x: int, y: int, colour: int) -> None:
        if all((seen := overlap(Area(x, y, *mask.size), self.clip))[2:]):
            self.image.paste(colour, _box(seen), _part(mask, seen, x, y))

    def paste(self, sprite: Sprite, x: int, y: int, blend: Blend | None = None) -> None:
        if all((seen := overlap(Area(x, y, *sprite.image.size), self.clip))[2:]):
            image = _part(sprite.image, seen, x, y)
            image = self._blended(image, seen, blend) if blend else image
            self.image.paste(image, _box(seen), sprite.mask and _part(sprite.mask, seen, x, y))

    def tint(self, area: Area, colour: int, opacity: int) -> None:
        if all((seen := overlap(upright(area), self.clip))[2:]):
            self.paste(Sprite(Image.new("L", seen[2:], colour), None), *seen[:2], Blend(opacity))

    def _blended(self, image: Image.Image, area: Area, blend: Blend) -> Image.Image:
        under = with_colours(self.image.crop(_box(area)), self._colours)
        below, above = under.convert("RGB"), with_colours(image, self._colours).convert("RGB")
        if blend.mode in (ADD, MULTIPLY):
            above = (ImageChops.add if blend.mode == ADD else ImageChops.multiply)(below, above)
        mixed = Image.blend(below, above, clamp(blend.opacity, 0, 100) / 100)
        nearest = mixed.quantize(palette=under, dither=Image.Dither.NONE)
        return Image.frombytes("L", image.size, nearest.tobytes())

    def fuzz(self, area: Area, colour: int, percent: int, zoom: int, is_stationary: bool) -> None:
        """Colour so many of its pixels, in a pattern that moves with it or else with the screen."""
        area = upright(area)
        if all((seen := overlap(area, self.clip))[2:]):
            x, y = seen[:2] if is_stationary else (seen.x - area.x, seen.y - area.y)
            part = Area(x, y, seen.width, seen.height)
            self.stamp(_fuzz(part, clamp(percent, 1, 99), max(zoom, 1)), seen.x, seen.y, colour)

    def line(self, x: int, y: int, across: int, down: int, colour: int) -> None:
        if is_steep := abs(down) > abs(across):
            x, y, across, down = y, x, down, across
        if across < 0:
            x, y, across, down = x + across, y + down, -across, -down
        first, length = self.clip[is_steep::2]
        for along in range(max(x, first), min(x + across + 1, first + length)):
            aside = y + floor(down * (along - x) / (across or 1) + 0.5)
            self.fill(Area(aside, along, 1, 1) if is_steep else Area(along, aside, 1, 1), colour)

    def ellipse(self, area: Area, edge: int, inside: int) -> None:
        """It has each pixel whose centre is within it. A colour of 0 is left out."""
        width, height = abs(area.width), abs(area.height)
        x, y = min(area.x, area.x + area.width), min(area.y, area.y + area.height)

        def span(row: int) -> tuple[int, int]:
            squared = 1 - ((2 * row + 1) / height - 1) ** 2
            half = width / 2 * sqrt(squared) if squared > 0 else -1
            return ceil(width / 2 - half - 0.5), floor(width / 2 + half - 0.5) + 1

        for row in range(max(self.clip.y - y, 0), min(self.clip.y + self.clip.height - y, height)):
            above, (start, end), below = span(row - 1), span(row), span(row + 1)
            left = min(max(start + 1, above[0], below[0]), end)
            right = max(min(end - 1, above[1], below[1]), left)
            for low, high, colour in (start, left, edge), (left, right, inside), (right, end, edge):
                if colour and low < high:
                    self.fill(Area(x + low, y + row, high - low, 1), colour)


def _box(area: Area) -> tuple[int, int, int, int]:
    return area.x, area.y, area.x + area.width, area.y + area.height


def _part(image: Image.Image, seen: Area, x: int, y: int) -> Image.Image:
    """What is `seen` of an image at x and y."""
    if seen[2:] == image.size:
        return image
    return image.crop(_box(Area(seen.x - x, seen.y - y, seen.width, seen.height)))


@lru_cache(32)
def _fuzz(part: Area, percent: int, zoom: int) -> Image.Image:
    shift = _ROW_SHIFTS[min(percent, 100 - percent)]
    cells = [x // zoom % 100 for x in range(part.x, part.x + part.width)]

    @cache
    def row(start: int) -> bytes:
        return bytes(cells).translate(_fuzzy_row(percent, start))

    rows = (row((y // zoom + 1) * shift % 100) for y in range(part.y, part.y + part.height))
    return Image.frombytes("L", part[2:], b"".join(rows))


@cache
def _fuzzy_row(percent: int, start: int) -> bytes:
    return bytes(255 * (((cell + 1) * percent + start) % 100 < percent) for cell in range(256))
