"""Menus, and the main menu of a game that is too old to have any."""

from compat.data import menus as words
from compat.data.game import GameData
from compat.data.menus import ITEM_WORDS, MENU_WORDS, SPECIAL_CAPTIONS, MenuData, MenuItemData
from compat.data.words import General
from compat.files.rpg.file import RpgFile, Size
from compat.files.rpg.records import Record

_OWNER, _PLACE = 0, 21
#: The global text string that names each built-in item, and those of them that can be long.
_CAPTION_TEXTS = (*range(60, 66), 64, 68, 66, 322, 67, 69, 68, 66, 308, 313, 314, 316, 318, 320)
_FIRST_LONG_TEXT = 314
#: The built-in items that an old game's menu starts with: Items, Spells, Status, Equip and Order.
_ALWAYS_SHOWN = (0, 1, 2, 3, words.ORDER_OR_TEAM)
#: Then Map, Save, Windowed and Fullscreen.
_SOMETIMES_SHOWN = (7, 8, 16, 17)
_QUIT = 10


def read_menus(file: RpgFile, data: GameData) -> None:
    # The editor can leave the lump empty, although the first menu has items.
    data.menus = [_menu(record) for record in file.records("menus.bin", Size.MENU) or [Record()]]
    data.lists_built_in_items = True
    data.special_captions = [
        file.global_text(index, usual, 20 if index >= _FIRST_LONG_TEXT else 10)
        for index, usual in zip(_CAPTION_TEXTS, SPECIAL_CAPTIONS, strict=True)
    ]
    records = file.records("menuitem.bin", Size.MENU_ITEM)
    # Of two items that claim one place, the later wins.
    placed = {(record[_OWNER], record[_PLACE]): record for record in records}
    for (owner, _), record in sorted(placed.items()):
        if 0 < owner <= len(data.menus):
            item = MenuItemData(record.text(1, 38), {word: record[word] for word in ITEM_WORDS})
            data.menus[owner - 1].items.append(item)
    if "menuitem.bin" not in file:
        data.menus[0] = _oldest_menu(file, data)
    data.general[General.LAST_MENU] = len(data.menus) - 1
    data.general[General.LAST_MENU_ITEM] = max(len(records or data.menus[0].items) - 1, 0)


def _menu(record: Record) -> MenuData:
    # Scripts count a menu's words from 1, and an item's from 0.
    return MenuData(record.text(0, 20), {word: record[word - 1] for word in MENU_WORDS})


def _oldest_menu(file: RpgFile, data: GameData) -> MenuData:
    def item(subtype: int, bits: int = 0, caption: str = "") -> MenuItemData:
        settings = {words.TYPE: words.SPECIAL, words.SUBTYPE: subtype, words.ITEM_BITS: bits}
        return MenuItemData(caption, settings)

    items = [*map(item, _ALWAYS_SHOWN), *(item(each, words.HIDES) for each in _SOMETIMES_SHOWN)]
    if "sfxdata.bin" in file:
        items += item(words.MUSIC_VOLUME), item(words.SOUND_VOLUME)
    else:
        items.append(item(words.MUSIC_VOLUME, caption=data.special_captions[words.VOLUME_MENU]))
    settings = {words.BITS: words.TRANSLUCENT, words.FEWEST_CHARACTERS: 14}
    return MenuData("", settings, [*items, item(_QUIT)])
