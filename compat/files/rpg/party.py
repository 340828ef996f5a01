"""Heroes, items, shops, enemies and formations."""

from functools import partial

from compat.base.arithmetic import clamp, single
from compat.data.game import GameData
from compat.data.party import (
    ENEMY_WORDS,
    EQUIPMENT_SLOTS,
    FORMATION_WORDS,
    LIST_LENGTH,
    MOST_ELEMENTS,
    NO_RESISTANCES,
    SPELL_LISTS,
    STATS,
    EnemyData,
    HeroData,
    ItemData,
    PartyData,
    ShopData,
    Spell,
    Ware,
)
from compat.data.words import General
from compat.files.reload import ReloadNode
from compat.files.rpg.attacks import FIRST_PART_BYTES, read_attack
from compat.files.rpg.file import Fix, RpgFile, Size
from compat.files.rpg.records import Lazy, Record

_HERO_TAGS = ("have_hero", "is_alive", "is_leader", "is_active")
_INN_BIT, _MOST_WARES = 3, 50
#: A ware's words for each item that it is traded for, and for how many.
_TRADES = ((25, 30), (31, 32), (33, 34), (35, 36))
_LEVEL_MP_LIST = 1
#: The global text that names each stat, and its name if there is none.
_STATS = {0: "HP", 1: "MP", 2: "Atk", 3: "Aim", 5: "Def", 6: "Dodge", 29: "Magic", 30: "Will"}
_STATS |= {8: "Speed", 7: "Ctr", 31: "MP~", 4: "Hits"}


def read_party(file: RpgFile, data: GameData) -> None:
    new = {node.integer(): node for node in file.document("heroes.reld").each("hero")}
    enemies, formations = file.records(".dt1", Size.ENEMY), file.records(".for", 80)
    attacks = data.general[General.LAST_ATTACK] + 1
    data.party = PartyData(
        heroes=[
            _hero(new[id]) if id in new else _old_hero(file, file.record(".dt0", Size.HERO, id))
            for id in range(data.general[General.LAST_HERO] + 1)
        ],
        items=[_item(file, record) for record in file.records(".itm", Size.ITEM)],
        shops=Lazy(len(file.records(".sho", 40)), partial(_shop, file)),
        enemies=Lazy(len(enemies), lambda id: _enemy(file, enemies[id])),
        stat_names=[file.global_text(index, name) for index, name in _STATS.items()],
        attacks=Lazy(attacks, partial(read_attack, file)),
        attack_names=Lazy(
            attacks, lambda id: file.record(".dt6", FIRST_PART_BYTES, id).wide_text(24, 10, gap=1)
        ),
        formations=Lazy(len(formations), lambda id: formations[id].words(0, FORMATION_WORDS)),
    )
    data.party.gather_tags()


def _hero(node: ReloadNode) -> HeroData:
    looks = [node["appearance"][each] for each in ("battle", "walkabout", "portrait")]
    shares = {it.integer(): single(it["damage"].real(1)) for it in node["elements"].each("element")}
    offered = {it["kind"]["spells"].integer(-1) for it in node["battle_menus"].each("menu")}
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
        resistances=[shares.get(element, 1) for element in range(MOST_ELEMENTS)],
        hand=[looks[0][frame][axis].integer() for frame in ("hand_a", "hand_b") for axis in "xy"],
        fights_by_itself=node["default_auto_battle"].flag(),
        uses_level_mp=any(
            "use_lmp" in list and list["name"].text() and list.integer() in offered
            for list in node["spell_lists"].each("list")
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
        resistances=_resistances(file, record, Fix.HERO_ELEMENTS, 301, old_bits=240),
        hand=record.words(297, 4) if _heroes_have_hands(file) else (24, 0, -20, 0),
        uses_level_mp=any(
            record[243 + 11 * list] > 0 and record[288 + list] == _LEVEL_MP_LIST
            for list in range(SPELL_LISTS)
        ),
    )


def _heroes_have_hands(file: RpgFile) -> bool:
    records = file.records(".dt0", Size.HERO)
    return file.fixed(Fix.HANDS) or any(any(each.words(297, 4)) for each in records)


def _resistances(
    file: RpgFile, record: Record, fix: Fix, word: int, old_bits: int
) -> tuple[float, ...]:
    """Before the upgrade, eight elements each had a bit for weak, for strong and for absorbs."""
    if file.fixed(fix):
        return record.reals(word, MOST_ELEMENTS)
    shares = list(NO_RESISTANCES)
    for bit in range(24) if record[old_bits] or record[old_bits + 1] else ():
        shares[bit % 8] *= (2, single(0.12), -1)[bit // 8] if record.bit(old_bits, bit) else 1
    return tuple(shares)


def _item(file: RpgFile, record: Record) -> ItemData:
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
        resistances=_resistances(file, record, Fix.ITEM_ELEMENTS, 82, old_bits=70),
        value=record[46],
        lasting=record[73],
        teaches=max(record[50], 0),
        attack=max(record[51], 0),
        box=max(-record[51], 0),
        battle_attack=record[47],
        weapon_attack=record[48],
        weapon_picture=record[52],
        weapon_palette=record[53],
    )


def _shop(file: RpgFile, id: int) -> ShopData:
    record = file.record(".sho", 40, id)
    slots = range(_MOST_WARES * id, _MOST_WARES * id + clamp(record[16] + 1, 0, _MOST_WARES))
    wares = [_ware(file.record(".stf", Size.SHOP_STOCK, slot)) for slot in slots]
    price = record[18] if record.bit(17, _INN_BIT) else None
    return ShopData(record.wide_text(0, 15), price, record[19], wares)


def _ware(record: Record) -> Ware:
    trades = ((record[item] - 1, record[count] + 1) for item, count in _TRADES if record[item] > 0)
    return Ware(
        record[17] == 1,
        record[18],
        *(record[20], record[21], record[22], record[23]),
        stock=record[19] if record[19] >= -1 else 0,
        name=record.wide_text(0, 16),
        price=record[24],
        trades=tuple(trades),
        level=record[26],
    )


def _enemy(file: RpgFile, record: Record) -> EnemyData:
    shares = list(_resistances(file, record, Fix.ENEMY_ELEMENTS, 239, old_bits=74))
    if not file.fixed(Fix.ENEMY_ELEMENTS):
        # What were types of enemy became the next eight elements.
        shares[8:16] = [single(1.8) if record.bit(74, bit) else 1 for bit in range(24, 32)]
    return EnemyData(record.wide_text(0, 16), record.words(0, ENEMY_WORDS), shares)
