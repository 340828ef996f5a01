"""The numbered tables that become lists: heroes, items, shops, menus and vehicles."""

from collections.abc import Callable
from typing import TypeVar

from compat.data import menus
from compat.data.maps import OPENS_MENU, VehicleData
from compat.data.menus import MenuData, MenuItemData
from compat.data.party import STATS, HeroData, ItemData, ShopData
from compat.data.words import General
from compat.files.toml.references import References
from compat.files.toml.table import Table

T = TypeVar("T")

#: Any up to this can be used, whether or not the file describes it.
LAST = 999
_MOST_MENU_ITEMS = 1000


def read_party(root: Table, references: References) -> None:
    party, general = references.data.party, references.data.general
    party.heroes = _listed(root, references, "hero", "heroes", _hero, HeroData)
    party.items = _listed(root, references, "item", "items", _item, ItemData)
    party.shops = _listed(root, references, "shop", "shops", _shop, ShopData)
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
    return HeroData(name, level=level, first_stats=stats, last_stats=stats, tags=tags)


def _item(name: str, table: Table, references: References) -> ItemData:
    return ItemData(name, tags=(*_tags(table, references, "owned-tag"), 0, 0, 0))


def _shop(name: str, table: Table, references: References) -> ShopData:
    price, script = table.number("inn", -1, 0), references.script(table, "inn-script")
    return ShopData(name, max(price, 0) if price >= 0 or script else None, script)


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
