"""How much of each element's damage a hero takes: 1 is all of it, and below 0 it heals."""

import math
from collections.abc import Sequence

from compat.base.arithmetic import clamp, single
from compat.data.party import MOST_ELEMENTS
from compat.data.words import General
from compat.world.state import Member, World

_MULTIPLYING, _ADDING = 1, 2
#: What the oldest games' bits stood for: strong, and both strong and weak.
_STRONG, _BOTH = 0.12, 0.24
_MERGING_COST = 100


def count(world: World) -> int:
    return clamp(world.general[General.ELEMENTS], 0, MOST_ELEMENTS)


def base_share(world: World, member: Member, element: int) -> float:
    if element in member.resistances:
        return single(0.01 * member.resistances[element])
    return world.data.party.hero(member.id).resistances[element]


def total_share(world: World, member: Member, element: int) -> float:
    """With its equipment, merged by the game's own choice of formula."""
    world.meter.charge(_MERGING_COST)
    worn = [world.data.party.item(id).resistances[element] for id in member.equipment if id >= 0]
    shares = list(filter(math.isfinite, [base_share(world, member, element), *worn]))
    formula = world.general[General.ELEMENT_FORMULA]
    if formula == _ADDING:
        return single(1 + math.fsum(share - 1 for share in shares))
    sizes = list(map(abs, shares))
    size = math.prod(sizes) if formula == _MULTIPLYING else _merge_as_bits(sizes)
    return single(-size if min(shares, default=0) < 0 else size)


def _merge_as_bits(sizes: Sequence[float]) -> float:
    """Weakness and strength were once bits, so that each counts only once however often it is worn.

    Sizes between those that the bits gave count as part of a bit.
    """
    strong = max((_progress(size, 1, _BOTH) for size in sizes), default=0)
    weak = max(map(_weakness, sizes), default=0)
    exposed = math.prod(_progress(size, 0, _STRONG) for size in sizes)
    return (strong * _STRONG + 1 - strong) * (1 + weak) * exposed


def _weakness(size: float) -> float:
    if size > 1:
        return size - 1
    return _progress(size, _STRONG, _BOTH) if size <= _BOTH else _progress(size, 1, _BOTH)


def _progress(value: float, start: float, end: float) -> float:
    """From 0 at `start` to 1 at `end`."""
    return min(max((value - start) / (end - start), 0), 1)
