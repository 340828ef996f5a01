"""Heroes, and what they can own, buy and fight."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final, NamedTuple

STATS, EQUIPMENT_SLOTS, SPELL_LISTS, LIST_LENGTH, ENEMY_WORDS = 12, 5, 4, 24, 107
HP, MP = 0, 1
#: Which of a hero's pictures is the one that walks about, and which is in text boxes.
ON_THE_MAP, AS_A_PORTRAIT = 1, 2
_NO_STATS: Final = (0,) * STATS


class Spell(NamedTuple):
    #: An attack plus one.
    attack: int
    #: The level at which it is learnt, plus one; 0 if it has to be taught.
    level: int


@dataclass(slots=True, repr=False)
class HeroData:
    """A hero, as its author made it."""

    name: str = ""
    #: In battle, on the map and as a portrait.
    pictures: tuple[int, ...] = (0, 0, 0)
    palettes: tuple[int, ...] = (-1, -1, -1)
    #: -1 for the party's average.
    level: int = -1
    weapon: int = 0
    experience_curve: float = 0.2
    #: At level 0 and at level 99.
    first_stats: tuple[int, ...] = (10, *_NO_STATS[1:])
    last_stats: tuple[int, ...] = (100, *_NO_STATS[1:])
    #: By place: a list's number times `LIST_LENGTH`, plus the place in that list.
    spells: dict[int, Spell] = field(default_factory=dict)
    #: On while it is in the party, alive, the leader, and in the active party.
    tags: tuple[int, ...] = (0, 0, 0, 0)
    #: Tags, each with the levels between which it is on.
    level_tags: tuple[tuple[int, int, int], ...] = ()


@dataclass(slots=True, repr=False)
class ItemData:
    """An item, as its author made it."""

    name: str = ""
    description: str = ""
    #: 0 for the game's usual size.
    stack_size: int = 0
    bonuses: tuple[int, ...] = _NO_STATS
    #: A bit for each equipment slot that it fits, and for each hero who can wear it.
    slots: int = 0
    wearers: int = 0
    #: On while it is owned, in the inventory, equipped, and equipped by an active hero.
    tags: tuple[int, ...] = (0, 0, 0, 0)


class ShopData(NamedTuple):
    name: str = ""
    #: None if it has no inn.
    inn_price: int | None = None
    inn_script: int = 0


class EnemyData(NamedTuple):
    name: str = ""
    words: Sequence[int] = (0,) * ENEMY_WORDS


@dataclass(slots=True, repr=False)
class PartyData:
    """Whatever is past the end of one of these lists is blank."""

    heroes: Sequence[HeroData] = ()
    items: Sequence[ItemData] = ()
    shops: Sequence[ShopData] = ()
    enemies: Sequence[EnemyData] = ()
    stat_names: Sequence[str] = ()
    attack_names: Sequence[str] = ()
    #: Every tag that a hero looks after, and every one that an item does.
    hero_tags: frozenset[int] = frozenset()
    item_tags: frozenset[int] = frozenset()

    def hero(self, id: int) -> HeroData:
        return self.heroes[id] if 0 <= id < len(self.heroes) else HeroData()

    def item(self, id: int) -> ItemData:
        return self.items[id] if 0 <= id < len(self.items) else ItemData()

    def enemy(self, id: int) -> EnemyData:
        return self.enemies[id] if 0 <= id < len(self.enemies) else EnemyData()

    def gather_tags(self) -> None:
        """Call this once the heroes and items have been read."""
        tags = {tag for hero in self.heroes for tag in hero.tags}
        tags |= {tag for hero in self.heroes for tag, _, _ in hero.level_tags}
        self.hero_tags = frozenset(tag for tag in tags if tag > 1)
        self.item_tags = frozenset(tag for item in self.items for tag in item.tags if tag > 1)
