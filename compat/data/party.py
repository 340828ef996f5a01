"""Heroes, and what they can own, buy and fight."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from compat.data.attacks import AttackData

STATS, EQUIPMENT_SLOTS, SPELL_LISTS, LIST_LENGTH, ENEMY_WORDS = 12, 5, 4, 24, 107
HP, MP, ATTACK, DEFENCE, MAGIC, WILL = 0, 1, 2, 4, 6, 7
MOST_ELEMENTS, FORMATION_SLOTS, FORMATION_WORDS = 64, 8, 40
#: How long an item lasts.
ENDLESS, CONSUMED, NEVER_PARTED_WITH = range(3)
#: Which of a hero's pictures is the one that walks about, and which is in text boxes.
ON_THE_MAP, AS_A_PORTRAIT = 1, 2
_NO_STATS: Final = (0,) * STATS
#: For each element, the share of its damage that is taken.
NO_RESISTANCES: Final = (1.0,) * MOST_ELEMENTS


class FormationWord:
    """A formation starts with its slots: for each an enemy plus one, and its corner's x and y."""

    PER_SLOT: Final = 4
    BACKDROP: Final = 32
    #: A song plus one.
    SONG: Final = 33
    VICTORY_TAG: Final = 36
    #: 0 if losing it ends the game.
    ON_DEFEAT: Final = 37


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
    resistances: Sequence[float] = NO_RESISTANCES
    #: Where it holds its weapon: x and y in the first frame of an attack, and then in the second.
    hand: Sequence[int] = (0, 0, 0, 0)
    fights_by_itself: bool = False
    uses_level_mp: bool = False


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
    resistances: Sequence[float] = NO_RESISTANCES
    value: int = 0
    lasting: int = ENDLESS
    #: What using it does outside a battle: only the first of these three that is not 0.
    teaches: int = 0
    attack: int = 0
    box: int = 0
    battle_attack: int = 0
    weapon_attack: int = 0
    weapon_picture: int = 0
    weapon_palette: int = 0


_BLANK_HERO, _BLANK_ITEM = HeroData(), ItemData()


class Ware(NamedTuple):
    """An item or a hero that a shop deals in."""

    is_hero: bool
    number: int = 0
    #: The tags that the player needs to buy and to sell it, and those that doing so sets.
    tag: int = 0
    tag_to_sell: int = 0
    set_on_buying: int = 0
    set_on_selling: int = 0
    #: How many it has at first; negative for an endless supply.
    stock: int = -1
    #: What the shop calls it, if that is not its own name.
    name: str = ""
    price: int = 0
    #: The items that it also costs, each with a count.
    trades: tuple[tuple[int, int], ...] = ()
    #: A hero's; negative for its usual one.
    level: int = -1


class ShopData(NamedTuple):
    name: str = ""
    #: None if it has no inn.
    inn_price: int | None = None
    inn_script: int = 0
    wares: Sequence[Ware] = ()


class EnemyData(NamedTuple):
    name: str = ""
    words: Sequence[int] = (0,) * ENEMY_WORDS
    resistances: Sequence[float] = NO_RESISTANCES


@dataclass(slots=True, repr=False)
class PartyData:
    """Whatever is past the end of one of these lists is blank."""

    heroes: Sequence[HeroData] = ()
    items: Sequence[ItemData] = ()
    shops: Sequence[ShopData] = ()
    enemies: Sequence[EnemyData] = ()
    stat_names: Sequence[str] = ()
    #: As many of one as of the other. The names are apart since every game needs them all.
    attacks: Sequence[AttackData] = ()
    attack_names: Sequence[str] = ()
    formations: Sequence[Sequence[int]] = ()
    #: Every tag that a hero looks after, and every one that an item does.
    hero_tags: frozenset[int] = frozenset()
    item_tags: frozenset[int] = frozenset()

    def hero(self, id: int) -> HeroData:
        return self.heroes[id] if 0 <= id < len(self.heroes) else _BLANK_HERO

    def item(self, id: int) -> ItemData:
        return self.items[id] if 0 <= id < len(self.items) else _BLANK_ITEM

    def enemy(self, id: int) -> EnemyData:
        return self.enemies[id] if 0 <= id < len(self.enemies) else EnemyData()

    def shop(self, id: int) -> ShopData:
        return self.shops[id] if 0 <= id < len(self.shops) else ShopData()

    def formation(self, id: int) -> Sequence[int]:
        return self.formations[id] if 0 <= id < len(self.formations) else (0,) * FORMATION_WORDS

    def gather_tags(self) -> None:
        """Call this once the heroes and items have been read."""
        tags = {tag for hero in self.heroes for tag in hero.tags}
        tags |= {tag for hero in self.heroes for tag, _, _ in hero.level_tags}
        self.hero_tags = frozenset(tag for tag in tags if tag > 1)
        self.item_tags = frozenset(tag for item in self.items for tag in item.tags if tag > 1)
