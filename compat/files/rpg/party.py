"""Heroes, items, shops and enemies."""

from compat.data.game import GameData
from compat.data.party import (
    ENEMY_WORDS,
    EQUIPMENT_SLOTS,
    LIST_LENGTH,
    SPELL_LISTS,
    STATS,
    EnemyData,
    HeroData,
    ItemData,
    PartyData,
    ShopData,
    Spell,
)
from compat.data.words import General
from compat.files.reload import ReloadNode
from compat.files.rpg.file import Fix, RpgFile, Size
from compat.files.rpg.records import Lazy, Record

_HERO_TAGS = ("have_hero", "is_alive", "is_leader", "is_active")
_INN_BIT = 3
#: The global text that names each stat, and its name if there is none.
_STATS = {0: "HP", 1: "MP", 2: "Atk", 3: "Aim", 5: "Def", 6: "Dodge", 29: "Magic", 30: "Will"}
_STATS |= {8: "Speed", 7: "Ctr", 31: "MP~", 4: "Hits"}


def read_party(file: RpgFile, data: GameData) -> None:
    new = {node.integer(): node for node in file.document("heroes.reld").each("hero")}
    enemies, attacks = file.records(".dt1", Size.ENEMY), file.records(".dt6", 80)
    data.party = PartyData(
        heroes=[
            _hero(new[id]) if id in new else _old_hero(file, file.record(".dt0", Size.HERO, id))
            for id in range(data.general[General.LAST_HERO] + 1)
        ],
        items=[_item(record) for record in file.records(".itm", Size.ITEM)],
        shops=[_shop(record) for record in file.records(".sho", 40)],
        enemies=Lazy(len(enemies), lambda id: _enemy(enemies[id])),
        stat_names=[file.global_text(index, name) for index, name in _STATS.items()],
        attack_names=Lazy(len(attacks), lambda id: attacks[id].wide_text(24, 10, gap=1)),
    )
    data.party.gather_tags()


def _hero(node: ReloadNode) -> HeroData:
    looks = [node["appearance"][each] for each in ("battle", "walkabout", "portrait")]
    return HeroData(
        name=node["name"].text(),
        pictures=tuple(look["pic"].integer() for look in looks),
        palettes=tuple(look["pal"].integer(-1) for look in looks),
        level=node["default_level"].integer(-1),
        weapon=node["default_weapon"].integer(),
        experience_curve=min(max(node["exp_mult"].real(0.2), 0), 100),
        first_stats=_stats(node["stats_at_zero"]),
        last_stats=_stats(node["stats_at_max"]),
        spells={
            list.integer() * LIST_LENGTH + spell.integer(): Spell(
                spell["attack"].integer() + 1,
                0 if "itemlearn" in spell else spell["learnlev"].integer() + 1,
            )
            for list in node["spell_lists"].each("list")
            for spell in list["spells"].each("spell")
        },
        tags=tuple(node["tags"][name].integer() for name in _HERO_TAGS),
        level_tags=tuple(
            (check["tag"].integer(), check["min"].integer(), check["max"].integer())
            for check in node["tags"]["checks"].each("range")
        ),
    )


def _stats(node: ReloadNode) -> tuple[int, ...]:
    values = {stat.integer(): stat["value"].integer() for stat in node.each("stat")}
    return tuple(values.get(stat, 0) for stat in range(STATS))


def _old_hero(file: RpgFile, record: Record) -> HeroData:
    stats, spells = record.words(23, 2 * STATS), record.words(47, 2 * SPELL_LISTS * LIST_LENGTH)
    pairs = enumerate(map(Spell, spells[::2], spells[1::2]))
    portrait = (record[239], record[287]) if file.fixed(Fix.HERO_PORTRAITS) else (-1, -1)
    return HeroData(
        name=record.wide_text(0, 16),
        pictures=(record[17], record[19], portrait[0]),
        palettes=(record[18], record[20], portrait[1]),
        level=record[21],
        weapon=record[22],
        first_stats=tuple(stats[::2]),
        last_stats=tuple(stats[1::2]),
        spells={place: spell for place, spell in pairs if spell.attack > 0},
        tags=tuple(record.words(292, 4)),
    )


def _item(record: Record) -> ItemData:
    # An older item fits one slot, which is counted from 1.
    slots = record[239] if record.bit(239, 15) else 1 << min(max(record[49], 0), 6) >> 1
    return ItemData(
        name=record.wide_text(0, 8),
        description=record.wide_text(9, 36),
        stack_size=record[210],
        bonuses=tuple(record.words(54, STATS)),
        slots=slots & (1 << EQUIPMENT_SLOTS) - 1,
        wearers=int.from_bytes(record.data[132:140] + record.data[422:478], "little"),
        tags=tuple(record.words(74, 4)),
    )


def _shop(record: Record) -> ShopData:
    price = record[18] if record.bit(17, _INN_BIT) else None
    return ShopData(record.wide_text(0, 15), price, record[19])


def _enemy(record: Record) -> EnemyData:
    return EnemyData(record.wide_text(0, 16), record.words(0, ENEMY_WORDS))
