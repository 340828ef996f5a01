"""A game's pictures. A pixel is a byte, and they go row by row."""

from collections.abc import Callable
from typing import NamedTuple


class Art(NamedTuple):
    """Whatever a game lacks is empty."""

    #: Takes a sprite type, a set and a frame. All but backdrops are in a palette of their own.
    frame: Callable[[int, int, int], bytes] = lambda type, number, frame: b""
    #: The master palette's number for each of a sprite's colours.
    sprite_palette: Callable[[int], bytes] = lambda number: b""
    #: A sheet of 320 by 200.
    tileset: Callable[[int], bytes] = lambda number: b""
    #: Eight columns for each of 256 characters. A column is a byte, with its top pixel lowest.
    font: Callable[[], bytes] = lambda: b""
