"""The game that the editor starts with, in which scripts run when they are given no other."""

from compat.data import menus
from compat.data.boxes import BoxData
from compat.data.game import GameData
from compat.data.maps import NpcType, empty_map
from compat.data.menus import MenuData, MenuItemData
from compat.data.words import General, Setting

#: The built-in items of its main menu, and those of them that hide when they are disabled.
_MAIN_MENU, _HIDING = (0, 1, 2, 3, 6, 7, 8, 16, 17, 18, 19, 10), (7, 8, 16, 17)
_HEROES_AND_NPCS_TOGETHER = 2


def blank_game() -> GameData:
    map = empty_map()
    map.npc_types.append(NpcType(speed=0))
    map.settings[Setting.WALKER_ORDER] = _HEROES_AND_NPCS_TOGETHER
    main_menu = MenuData(items=[_item(kind) for kind in _MAIN_MENU])
    data = GameData(maps=[map], boxes=[BoxData(), BoxData()], menus=[main_menu])
    data.general[General.LAST_BOX] = 1
    return data


def _item(kind: int) -> MenuItemData:
    bits = menus.HIDES * (kind in _HIDING)
    return MenuItemData("", {menus.TYPE: menus.SPECIAL, menus.SUBTYPE: kind, menus.ITEM_BITS: bits})
