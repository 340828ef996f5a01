"""Who is in the party."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Final

from compat.data.words import General
from compat.rules.triggers import Trigger

if TYPE_CHECKING:
    from compat.game import Game

SLOTS, ACTIVE_SLOTS = 41, 4
_MOST_HEROES: Final = 38


@dataclass(slots=True)
class Member:
    id: int
    #: Positive, and its own for as long as it is in the party.
    serial: int
    name: str = ""
    walkabout: int = 0
    locked: bool = False


@dataclass(slots=True)
class Party:
    slots: list[Member | None] = field(default_factory=lambda: [None] * SLOTS)
    joined: int = 0
    items: dict[int, int] = field(default_factory=dict)

    @property
    def active(self) -> list[Member]:
        return [member for member in self.slots[:ACTIVE_SLOTS] if member]

    def find(self, id: int) -> list[int]:
        return [slot for slot, member in enumerate(self.slots) if member and member.id == id]

    def free_slots(self) -> list[int]:
        return [slot for slot, member in enumerate(self.slots) if member is None]


def add_hero(game: Game, id: int) -> int:
    """Return the hero's slot, or -1 if there is no room."""
    party = game.world.party
    free = party.free_slots()
    if SLOTS - len(free) >= _MOST_HEROES:
        return -1
    party.joined += 1
    party.slots[free[0]] = Member(id, party.joined)
    game.triggers.fire(
        Trigger.ADD_HERO, game.world.general[General.ADD_HERO_SCRIPT], free[0], id, 0
    )
    return free[0]


def restore(game: Game, saved: Party) -> None:
    game.world.party = saved
    for slot, member in enumerate(saved.slots):
        if member:
            script = game.world.general[General.ADD_HERO_SCRIPT]
            game.triggers.fire(Trigger.ADD_HERO, script, slot, member.id, 1)


def change_by_box(game: Game, add: int, swap: int, unlock: int) -> None:
    if add > 0:
        add_hero(game, add - 1)


def give_item(game: Game, item: int, count: int = 1) -> None:
    items = game.world.party.items
    items[item] = items.get(item, 0) + count


def take_item(game: Game, item: int, count: int = 1) -> None:
    items = game.world.party.items
    items[item] = max(items.get(item, 0) - count, 0)


def visit_shop(game: Game, shop: int) -> None:
    game.note("shop", "shop {shop} is visited", shop=shop - 1)


def refresh_tags(game: Game) -> None:
    """Set the tags that follow heroes and items."""


def embedded_name(game: Game, kind: str, number: int) -> str | None:
    """For `${H1}`, `${P1}` and `${C1}`; None leaves the code as it is."""
    return ""
