"""The `[menus.N]` tables."""

from compat.data import menus
from compat.data.menus import MenuData, MenuItemData
from compat.data.words import General
from compat.files.toml.party import listed
from compat.files.toml.references import References
from compat.files.toml.table import Table

_MOST_ITEMS = 1000


def read_menus(root: Table, references: References) -> None:
    data = references.data
    data.menus = listed(root, references, "menu", "menus", _menu, MenuData)
    data.general[General.LAST_MENU] = max(len(data.menus) - 1, 0)


def _menu(name: str, table: Table, references: References) -> MenuData:
    bits = menus.ALLOWS_GAMEPLAY * table.flag("allow-gameplay")
    bits |= menus.SUSPENDS_PLAYER * table.flag("suspend-player")
    bits |= menus.NO_CLOSE * table.flag("no-close")
    menu = MenuData(name, {menus.BITS: bits, menus.ON_CLOSE: references.script(table, "on-close")})
    for value in table.items("items", _MOST_ITEMS):
        with table.within("items", value) as item:
            menu.items.append(_item(item, references))
    return menu


def _item(table: Table, references: References) -> MenuItemData:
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
