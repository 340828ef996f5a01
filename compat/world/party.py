"""Who is in the party."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from compat.data.party import EQUIPMENT_SLOTS, HP, STATS
from compat.data.words import General
from compat.rules.triggers import Trigger
from compat.world import npcs, stats

if TYPE_CHECKING:
    from compat.engine import Engine

SLOTS, ACTIVE_SLOTS = 41, 4


@dataclass(slots=True)
class Member:
    id: int = -1
    #: Positive, and its own for as long as it is in the party.
    serial: int = 0
    name: str = ""
    locked: bool = False
    pictures: list[int] = field(default_factory=lambda: [0, 0, 0])
    palettes: list[int] = field(default_factory=lambda: [0, 0, 0])
    level: int = 0
    levels_gained: int = 0
    #: Since its last level.
    experience: int = 0
    current: list[int] = field(default_factory=lambda: [0] * STATS)
    maximum: list[int] = field(default_factory=lambda: [0] * STATS)
    base: list[int] = field(default_factory=lambda: [0] * STATS)
    level_mp: list[int] = field(default_factory=lambda: [0] * 8)
    default_weapon: int = 0
    equipment: list[int] = field(default_factory=lambda: [-1] * EQUIPMENT_SLOTS)
    #: Attacks plus one, by place, and those of them that its last level brought.
    spells: dict[int, int] = field(default_factory=dict)
    just_learnt: list[int] = field(default_factory=list)


@dataclass(slots=True)
class Party:
    slots: list[Member | None] = field(default_factory=lambda: [None] * SLOTS)
    joined: int = 0
    #: An item and a count, for each slot of the inventory that is in use.
    inventory: dict[int, tuple[int, int]] = field(default_factory=dict)

    @property
    def members(self) -> list[Member]:
        return [member for member in self.slots if member]

    @property
    def active(self) -> list[Member]:
        return [member for member in self.slots[:ACTIVE_SLOTS] if member]

    @property
    def can_spare_one(self) -> bool:
        """The engine's count misses the last slot, where a hero is first swapped out to."""
        return sum(member is not None for member in self.slots[:-1]) > 1

    def find(self, id: int) -> list[int]:
        """-1 finds the empty slots."""
        return [slot for slot, each in enumerate(self.slots) if (each.id if each else -1) == id]


def add_hero(game: Engine, id: int) -> int:
    """Return the hero's slot, or -1 if there is no room."""
    party, data = game.world.party, game.data.party.hero(id)
    if len(party.members) >= SLOTS:
        return -1
    levels = [member.level for member in party.active]
    party.joined += 1
    member = Member(id, party.joined, data.name, False, list(data.pictures), list(data.palettes))
    member.level = data.level if data.level >= 0 else round(sum(levels) / max(len(levels), 1))
    member.equipment[0] = member.default_weapon = data.weapon
    stats.begin(game, member)
    slot = party.find(-1)[0]
    party.slots[slot] = member
    refresh_tags(game)
    game.triggers.fire(Trigger.ADD_HERO, game.world.general[General.ADD_HERO_SCRIPT], slot, id, 0)
    return slot


def remove_hero(game: Engine, slot: int) -> None:
    party = game.world.party
    if member := party.slots[slot]:
        script = game.world.general[General.REMOVE_HERO_SCRIPT]
        game.triggers.fire(Trigger.REMOVE_HERO, script, slot, member.id)
        party.slots[slot] = None
        _keep_someone_active(game)
        refresh_tags(game)


def swap(game: Engine, one: int, other: int) -> None:
    slots, script = game.world.party.slots, game.world.general[General.MOVE_HERO_SCRIPT]
    if one != other:
        slots[one], slots[other] = slots[other], slots[one]
        refresh_tags(game)
        for now, before in ((one, other), (other, one)):
            if slots[now]:
                game.triggers.fire(Trigger.MOVE_HERO, script, now, before)


def swap_in(game: Engine, slot: int) -> None:
    if (free := min(game.world.party.find(-1), default=SLOTS)) < ACTIVE_SLOTS:
        swap(game, slot, free)


def swap_out(game: Engine, slot: int) -> None:
    if (free := max(game.world.party.find(-1), default=0)) >= ACTIVE_SLOTS:
        swap(game, slot, free)
        _keep_someone_active(game)


def _keep_someone_active(game: Engine) -> None:
    party = game.world.party
    if party.members and not party.active:
        swap(game, party.slots.index(party.members[0]), 0)


def restore(game: Engine, saved: Party) -> None:
    game.world.party = saved
    for slot, member in enumerate(saved.slots):
        if member:
            script = game.world.general[General.ADD_HERO_SCRIPT]
            game.triggers.fire(Trigger.ADD_HERO, script, slot, member.id, 1)


def change_by_box(game: Engine, add: int, bring: int, unlock: int) -> None:
    """Each is a hero plus one, or the negative of that to do the opposite."""
    party = game.world.party
    if add > 0:
        add_hero(game, add - 1)
    elif add and party.can_spare_one and (found := party.find(-add - 1)):
        remove_hero(game, found[0])
    if bring and (found := party.find(abs(bring) - 1)):
        swap_in(game, found[-1]) if bring > 0 else swap_out(game, found[0])
    for member in party.members if unlock else ():
        if member.id == abs(unlock) - 1:
            member.locked = unlock < 0
            break


def refresh_tags(game: Engine) -> None:
    """Set the tags that follow heroes and items, and show the NPCs that follow tags."""
    world, data = game.world, game.data.party
    if data.kept_tags:
        on: set[int] = set()
        for item, _ in world.party.inventory.values():
            on.update(data.item(item).tags[:2])
        for slot, member in enumerate(world.party.slots):
            if member:
                on.update(_tags_of(game, member, slot < ACTIVE_SLOTS))
        for tag in data.kept_tags:
            world.set_tag(tag, tag in on)
    npcs.refresh_visibility(game)


def _tags_of(game: Engine, member: Member, active: bool) -> list[int]:
    data, front = game.data.party, game.world.party.active[:1]
    hero = data.hero(member.id)
    facts = True, member.current[HP] > 0, any(each.id == member.id for each in front), active
    tags = [tag for tag, holds in zip(hero.tags, facts, strict=True) if holds]
    tags += [tag for tag, low, high in hero.level_tags if low <= member.level <= high]
    for item in member.equipment:
        owned, _, equipped, by_active = data.item(item).tags
        tags += [owned, equipped, by_active * active]
    return tags
