"""Master palettes, and the colours that the engine's own screens take from them."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Final, NamedTuple

from compat.base.arithmetic import clamp, wrap

COLOURS, INTERFACE_COLOURS, SHADOW = 256, 54, 17

#: A new game's first interface colours.
_USUAL_INTERFACE: Final = (0, 144, 80, 110, 240, 102, 144, 244, 215, 242, 67, 212, 215, 240, 0, 220)
#: Of the interface colours that an older game lacks, some start as copies of others.
_COPIES: Final = dict(enumerate((5, 3, 4, 13, 1, 16, 1, 2, 18, 4, 4, 6, 6, 19, 19, 8, 8, 7, 8), 18))
_COPIES.update(dict.fromkeys((38, 39, 41, 42), 13))
#: The rest start as the nearest to these, or to black.
_IDEALS: Final = {37: 0x8C8C8C, 40: 0xFF5757, 45: 0xFF0000, 48: 0x50, 49: 0xF0F0F0}
_IDEALS.update({52: 0xE0E0, 53: 0x80FFFF})
_TOO_FAR = 1_000_000


class Palette(NamedTuple):
    #: A byte each for red, green and blue.
    colours: Sequence[int]
    #: Each is the number of one of those.
    interface: Sequence[int]


def pack(red: int, green: int, blue: int) -> int:
    return clamp(red, 0, 255) << 16 | clamp(green, 0, 255) << 8 | clamp(blue, 0, 255)


def unpack(colour: int) -> tuple[int, int, int]:
    return colour >> 16 & 255, colour >> 8 & 255, colour & 255


def from_six_bits(level: int) -> int:
    """The oldest commands and files count each part of a colour from 0 to 63."""
    return 4 * min(level, 63) + 3 if level > 0 else 0


def nearest_colour(colours: Sequence[int], red: int, green: int, blue: int, first: int = 0) -> int:
    """The eye heeds green most, and red more than blue in redder colours."""
    best, least, redness = 0, _TOO_FAR, clamp(red, 0, 255)
    for index in range(max(first, 0), len(colours)):
        r, g, b = unpack(colours[index])
        mean = (redness + r) >> 1
        ends = (512 + mean) * (red - r) ** 2, (767 - mean) * (blue - b) ** 2
        distance = wrap((wrap(ends[0]) >> 8) + 4 * (green - g) ** 2 + (wrap(ends[1]) >> 8))
        if distance < least:
            best, least = index, distance
    return best


def completed(colours: Sequence[int], known: dict[int, int]) -> Palette:
    """Fill in the interface colours that are not `known`, as the engine does."""
    interface: list[int] = []
    for each in range(INTERFACE_COLOURS):
        if each in known:
            interface.append(known[each])
        elif each in _COPIES:
            interface.append(interface[_COPIES[each]])
        else:
            interface.append(nearest_colour(colours, *unpack(_IDEALS.get(each, 0))))
    # Colour 0 is transparent, and would cast no shadow.
    interface[SHADOW] = interface[SHADOW] or nearest_colour(colours, *unpack(colours[0]), 1)
    return Palette(colours, interface)


@cache
def plain_palette() -> Palette:
    """For a game that has none: every mix of six levels, and then greys from white to black."""
    mixes = [pack(*mix) for mix in product(range(0, 256, 51), repeat=3)]
    greys = [pack(*[255 * level // 39] * 3) for level in range(39, -1, -1)]
    return completed(mixes + greys, dict(enumerate((*_USUAL_INTERFACE, 110, 241))))
