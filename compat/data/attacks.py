"""Attacks, as far as they bear on a hero outside a battle."""

from collections.abc import Sequence
from typing import Final, NamedTuple

#: Kinds of target. Any other is, outside a battle, a living hero.
SELF, ALLY_ALIVE_OR_DEAD, OTHER_ALLY = 2, 4, 5
ONLY_THE_DEAD: Final = (10, 15)
THE_DEAD_TOO: Final = (ALLY_ALIVE_OR_DEAD, 14, 16)

#: Ways of working out damage.
NORMAL, BLUNT, SHARP, PURE, NO_DAMAGE, PERCENT_OF_MAXIMUM, PERCENT_OF_CURRENT, CUSTOM = range(8)
#: The source of power that is always 100.
HUNDRED: Final = 5

#: How a `Failure` compares, and the flags that can be added to that.
BELOW, AT_MOST, ABOVE, AT_LEAST = range(3, 7)
COMPARISON, IGNORES_SIGN, BY_CHANCE = 15, 16, 64


class Failure(NamedTuple):
    """An attack does nothing to a target who takes so much of an element's damage."""

    test: int
    share: float


class AttackData(NamedTuple):
    description: str = ""
    extra: Sequence[int] = (0, 0, 0)
    #: Each tag that it can set, with the tag that it needs in order to.
    tags: Sequence[tuple[int, int]] = ()
    #: A sound plus one.
    sound: int = 0
    targets: int = 0
    #: Whether an item that has it is used on the whole active party.
    spreads: bool = False
    #: What it changes. The numbers after the last stat are for poison and the like.
    stat: int = 0

    formula: int = NORMAL
    #: Where its power comes from, and the stat that defends against it plus one; 0 for the usual.
    source: int = 0
    defence: int = 0
    #: What the `CUSTOM` formula multiplies those two by.
    weights: tuple[float, float] = (1, 1)
    #: Both are percentages.
    extra_damage: int = 0
    randomness: int = 20
    elements: frozenset[int] = frozenset()
    #: By element.
    failures: Sequence[Failure] = ()

    cures: bool = False
    divides_damage: bool = False
    can_do_nothing: bool = False
    only_shows_damage: bool = False
    refills_first: bool = False
    can_overfill: bool = False
    stops_at_limits: bool = False
    ignores_cap: bool = False
    #: Whether a percentage is the damage, and not what the stat becomes.
    percentage_is_damage: bool = False
