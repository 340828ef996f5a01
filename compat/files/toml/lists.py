"""The numbered tables that become lists: heroes, what they own and fight, menus and vehicles."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from compat.data import attacks, menus
from compat.data.attacks import AttackData
from compat.data.maps import OPENS_MENU, VehicleData
from compat.data.menus import MenuData, MenuItemData
from compat.data.party import (
    CONSUMED,
    FORMATION_SLOTS,
    FORMATION_WORDS,
    LIST_LENGTH,
    SPELL_LISTS,
    STATS,
    FormationWord,
    HeroData,
    ItemData,
    ShopData,
    Spell,
    Ware,
)
from compat.data.words import General
from compat.files.toml.references import References
from compat.files.toml.table import Table

T = TypeVar("T")

#: Any up to this can be used, whether or not the file describes it.
LAST = 999
_MOST_MENU_ITEMS, _MOST_WARES, _MOST_POINTS = 1000, 50, 32767


def read_party(root: Table, references: References) -> None:
    party, general = references.data.party, references.data.general
    party.heroes = _listed(root, references, "hero", "heroes", _hero, HeroData)
    party.items = _listed(root, references, "item", "items", _item, ItemData)
    party.shops = _listed(root, references, "shop", "shops", _shop, ShopData)
    _read_attacks(root, references)
    formations = {
        id: _formation(table, references) for id, table in root.numbered("formations", 0, LAST)
    }
    party.formations = [
        formations.get(id, party.formation(id)) for id in range(max(formations, default=-1) + 1)
    ]
    general[General.LAST_HERO] = general[General.LAST_SHOP] = general[General.LAST_ENEMY] = LAST
    party.gather_tags()


def _listed(
    root: Table,
    references: References,
    kind: str,
    key: str,
    read: Callable[[str, Table, References], T],
    blank: Callable[[], T],
) -> list[T]:
    """Numbered tables as a list, with blanks in the gaps."""
    things: list[T] = []
    for number, table in root.numbered(key, 0, LAST):
        things += [blank() for _ in range(number - len(things))]
        things.append(read(references.name(kind, number, table), table, references))
    return things


def _tags(table: Table, references: References, *keys: str) -> tuple[int, ...]:
    return tuple(references.tag(table, key, table.get(key, 0)) for key in keys)


def _hero(name: str, table: Table, references: References) -> HeroData:
    stats = (table.number("hp", 10, 0), table.number("mp", 0, 0), *[0] * (STATS - 2))
    tags = _tags(table, references, "in-party-tag", "alive-tag", "leader-tag", "active-tag")
    level = table.number("level", 0, 0, 99)
    hero = HeroData(name, level=level, first_stats=stats, last_stats=stats, tags=tags)
    for place, value in enumerate(table.items("spells", SPELL_LISTS * LIST_LENGTH)):
        with table.within("spells", value) as spell:
            spell.require("attack")
            attack = references.one("attack", spell, "attack")
            hero.spells[place] = Spell(attack, spell.number("level", -1, 0, 99) + 1)
    return hero


def _item(name: str, table: Table, references: References) -> ItemData:
    item = ItemData(
        name,
        tags=(*_tags(table, references, "owned-tag"), 0, 0, 0),
        value=table.number("value", 0, 0),
        lasting=CONSUMED * table.flag("consumed"),
        teaches=references.one("attack", table, "teaches"),
        attack=references.one("attack", table, "attack"),
        box=references.one("box", table, "box"),
    )
    if sum(map(bool, (item.teaches, item.attack, item.box))) > 1:
        raise table.error(
            "attack", "`teaches` and `box` are alternatives: an item can have only one"
        )
    return item


def _shop(name: str, table: Table, references: References) -> ShopData:
    price, script = table.number("inn", -1, 0), references.script(table, "inn-script")
    wares = []
    for value in table.items("stock", _MOST_WARES):
        with table.within("stock", value) as ware:
            item, hero = (references.any_one(kind, ware, kind, -1) for kind in ("item", "hero"))
            if (item < 0) == (hero < 0):
                raise ware.error("item", "and `hero` are alternatives: give one of them")
            usual = references.data.party.item(item).value
            [tag], cost = _tags(ware, references, "if"), ware.number("price", usual, 0)
            stock = ware.number("count", -1, 0)
            wares.append(Ware(hero >= 0, max(item, hero), tag, stock=stock, price=cost))
    return ShopData(name, max(price, 0) if price >= 0 or script else None, script, wares)


def _read_attacks(root: Table, references: References) -> None:
    """They are numbered from 1, as in scripts."""
    found, names = {}, {}
    for number, table in root.numbered("attacks", 1, LAST):
        names[number], found[number] = references.name("atk", number, table), _attack(table)
    party, numbers = references.data.party, range(1, max(found, default=0) + 1)
    party.attacks = [found.get(each, _attack_of(0)) for each in numbers]
    party.attack_names = [names.get(each, "") for each in numbers]


def _attack(table: Table) -> AttackData:
    extra = [table.as_number("extra", each) for each in table.items("extra", 3)]
    return _attack_of(table.number("change", 0, -_MOST_POINTS, _MOST_POINTS))._replace(
        description=table.text("description"),
        extra=[*extra, 0, 0, 0][:3],
        stat=table.choice("stat", ("hp", "mp")),
        targets=attacks.ALLY_ALIVE_OR_DEAD * table.flag("reaches-the-dead"),
        spreads=table.flag("whole-party"),
    )


def _attack_of(change: int) -> AttackData:
    """One that always changes its stat by just so much."""
    return AttackData(
        formula=attacks.PURE,
        source=attacks.HUNDRED,
        extra_damage=abs(change) - 100,
        randomness=0,
        cures=change > 0,
        can_do_nothing=True,
    )


def _formation(table: Table, references: References) -> Sequence[int]:
    words = [0] * FORMATION_WORDS
    for slot, enemy in enumerate(table.items("enemies", FORMATION_SLOTS)):
        words[slot * FormationWord.PER_SLOT] = table.as_number("enemies", enemy, 0, LAST) + 1
    (words[FormationWord.VICTORY_TAG],) = _tags(table, references, "victory-tag")
    words[FormationWord.ON_DEFEAT] = -table.flag("can-be-lost")
    return words


def read_menus(root: Table, references: References) -> None:
    data = references.data
    data.menus = _listed(root, references, "menu", "menus", _menu, MenuData)
    data.general[General.LAST_MENU] = max(len(data.menus) - 1, 0)


def _menu(name: str, table: Table, references: References) -> MenuData:
    bits = menus.ALLOWS_GAMEPLAY * table.flag("allow-gameplay")
    bits |= menus.SUSPENDS_PLAYER * table.flag("suspend-player")
    bits |= menus.NO_CLOSE * table.flag("no-close")
    menu = MenuData(name, {menus.BITS: bits, menus.ON_CLOSE: references.script(table, "on-close")})
    for value in table.items("items", _MOST_MENU_ITEMS):
        with table.within("items", value) as item:
            menu.items.append(_menu_item(item, references))
    return menu


def _menu_item(table: Table, references: References) -> MenuItemData:
    actions = {
        menus.SCRIPT: references.script(table, "script") or -1,
        menus.BOX: references.one("box", table, "box", -1),
        menus.MENU: references.one("menu", table, "menu", -1),
    }
    chosen = [pair for pair in actions.items() if pair[1] >= 0] or [(menus.LABEL, 0)]
    if len(chosen) > 1:
        raise table.error("script", "`box` and `menu` are alternatives: an item can have only one")
    words = dict(zip((menus.TYPE, menus.SUBTYPE), chosen[0], strict=True))
    words[menus.FIRST_TAG], words[menus.SECOND_TAG] = references.two_tags(table, "if")
    words[menus.SET_TAG] = references.tag(table, "set-tag", table.get("set-tag", 0))
    words[menus.ITEM_BITS] = menus.CLOSES_MENU * table.flag("closes")
    for word, value in enumerate(table.items("extra", 3), menus.FIRST_EXTRA):
        words[word] = table.as_number("extra", value)
    return MenuItemData(table.text("caption"), words)


def read_vehicles(root: Table, references: References) -> None:
    references.data.vehicles = _listed(
        root, references, "vehicle", "vehicles", _vehicle, VehicleData
    )


def _vehicle(name: str, table: Table, references: References) -> VehicleData:
    return VehicleData(
        name,
        speed=table.number("speed", 4, 0, 20),
        use_button=references.script(table, "use-script"),
        menu_button=references.script(table, "menu-script") or OPENS_MENU,
        riding_tag=references.tag(table, "riding-tag", table.get("riding-tag", 0)),
        on_mount=-references.script(table, "on-mount"),
        on_dismount=-references.script(table, "on-dismount"),
        passes_walls=table.flag("passes-walls"),
    )
