"""Menus."""

from compat.data.game import GameData
from compat.data.menus import ITEM_WORDS, MENU_WORDS, SPECIAL_CAPTIONS, MenuData, MenuItemData
from compat.files.rpg.file import RpgFile, Size

_OWNER, _PLACE = 0, 21
#: The global text string that names each built-in item, and those of them that can be long.
_CAPTION_TEXTS = (*range(60, 66), 64, 68, 66, 322, 67, 69, 68, 66, 308, 313, 314, 316, 318, 320)
_FIRST_LONG_TEXT = 314


def read_menus(file: RpgFile, data: GameData) -> None:
    # Scripts count a menu's words from 1, and an item's from 0.
    data.menus = [
        MenuData(record.text(0, 20), {word: record[word - 1] for word in MENU_WORDS})
        for record in file.records("menus.bin", Size.MENU)
    ]
    data.special_captions = [
        file.global_text(index, usual, 20 if index >= _FIRST_LONG_TEXT else 10)
        for index, usual in zip(_CAPTION_TEXTS, SPECIAL_CAPTIONS, strict=True)
    ]
    for record in sorted(file.records("menuitem.bin", Size.MENU_ITEM), key=lambda it: it[_PLACE]):
        if 0 < record[_OWNER] <= len(data.menus):
            item = MenuItemData(record.text(1, 38), {word: record[word] for word in ITEM_WORDS})
            data.menus[record[_OWNER] - 1].items.append(item)
