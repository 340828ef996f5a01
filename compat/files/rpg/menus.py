"""Menus."""

from compat.data.game import GameData
from compat.data.menus import ITEM_WORDS, MENU_WORDS, MenuData, MenuItemData
from compat.files.rpg.file import RpgFile, Size

_OWNER, _PLACE = 0, 21


def read_menus(file: RpgFile, data: GameData) -> None:
    # Scripts count a menu's words from 1, and an item's from 0.
    data.menus = [
        MenuData(record.text(0, 20), {word: record[word - 1] for word in MENU_WORDS})
        for record in file.records("menus.bin", Size.MENU)
    ]
    for record in sorted(file.records("menuitem.bin", Size.MENU_ITEM), key=lambda it: it[_PLACE]):
        if 0 < record[_OWNER] <= len(data.menus):
            item = MenuItemData(record.text(1, 38), {word: record[word] for word in ITEM_WORDS})
            data.menus[record[_OWNER] - 1].items.append(item)
