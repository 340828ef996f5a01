"""Text boxes."""

from dataclasses import dataclass
from typing import Final, NamedTuple

LINES, LINE_LENGTH = 8, 38
ALWAYS: Final = -1


class Conditional(NamedTuple):
    """Something that a box does if a tag is on, or for a negative `tag` off. 0 is never."""

    tag: int = 0
    values: tuple[int, ...] = (0, 0, 0)


NEVER: Final = Conditional()


@dataclass(slots=True)
class BoxData:
    lines: tuple[str, ...] = ()
    #: The two choices, each with the tag that it sets; empty if there are none.
    choices: tuple[tuple[str, int], ...] = ()

    # On opening. For `instead` and `after`, a negative value is a script's trigger.
    instead: Conditional = NEVER
    set_tags: Conditional = NEVER
    menu: Conditional = NEVER

    # On advancing, in this order.
    money: Conditional = NEVER
    battle: Conditional = NEVER
    #: An item plus one to give it, or the negative to take it.
    item: Conditional = NEVER
    #: A shop plus one; negative for an inn at that price, and 0 for a free rest.
    shop: Conditional = NEVER
    #: Heroes plus one to add, swap in and unlock; negative to remove, swap out and lock.
    heroes: Conditional = NEVER
    #: Slots to delete, save and load.
    saves: Conditional = NEVER
    door: Conditional = NEVER
    after: Conditional = NEVER
