"""Extra data: the array of numbers that each slice, NPC, zone and menu item carries."""

from array import array
from collections.abc import Iterable, MutableSequence

Extra = MutableSequence[int]


def extra_data(numbers: Iterable[int] = (0, 0, 0)) -> Extra:
    """Packed, since a number in a list can take 40 bytes, five times what it is counted as."""
    return array("i", numbers)


def zeros(count: int) -> Extra:
    return array("i", [0]) * count
