"""The game that the editor starts with, in which scripts run when they are given no other."""

from compat.data import menus
from compat.data.attacks import AttackData
from compat.data.game import BoxData, GameData
from compat.data.maps import NO_BATTLES, NpcType, VehicleData, empty_map
from compat.data.menus import MenuData, MenuItemData
from compat.data.party import ENEMY_WORDS, EnemyData, HeroData, ShopData, Ware
from compat.data.slices import SPRITE_TYPES, WALKABOUT, BoxStyle, SpriteSet
from compat.data.words import General, MapSetting

#: The built-in items of its main menu, and those of them that hide when they are disabled.
_MAIN_MENU, _HIDING = (0, 1, 2, 3, 6, 7, 8, 16, 17, 18, 19, 10), (7, 8, 16, 17)
_HEROES_AND_NPCS_TOGETHER = 2
_ENEMY_PALETTE = 54
#: The general words that the editor sets and that only a script would read.
_WORDS = {
    5: 257,
    16: 231,
    17: 162,
    18: 196,
    19: 231,
    20: 231,
    21: 232,
    22: 193,
    38: 5,
    55: 2,
    56: 4,
    61: 161,
    62: 159,
    64: 163,
    81: 11,
    93: 179,
    94: -1,
    95: 22,
    98: 130,
    99: 18,
    172: 0,
    186: 7,
    187: 14,
    188: 20,
    189: 20,
    197: 4,
    202: 32,
    208: 8,
    209: 5,
    211: 75,
    212: 75,
    220: 2,
    226: 1,
}
_STAT_NAMES = (
    *("HP", "MP", "Atk", "Aim", "Def", "Dodge"),
    *("Magic", "Will", "Speed", "Ctr", "MP~", "Hits"),
)
#: The colours of its box styles.
_FILLS = (242, 211, 83, 182, 100, 115, 132, 98, 195, 70, 217, 87, 108, 54, 48)
_EDGES = (40, 221, 90, 173, 159, 60, 156, 105, 204, 66, 210, 82, 232, 116, 160)


def blank_game() -> GameData:
    map = empty_map()
    map.npc_types.append(NpcType(speed=0))
    map.settings[MapSetting.WALKER_ORDER] = _HEROES_AND_NPCS_TOGETHER
    map.settings[MapSetting.LAYERS_UNDER_WALKERS] = 2
    main_menu = MenuData(items=[_item(kind) for kind in _MAIN_MENU])
    data = GameData(maps=[map], boxes=[BoxData(), BoxData()], menus=[main_menu])
    data.general[General.LAST_BOX], data.general[General.LAST_SOUND] = 1, 0
    for word, value in _WORDS.items():
        data.general[word] = value
    data.global_npc_types.append(NpcType())
    data.party.stat_names, data.party.attack_names = _STAT_NAMES, [""]
    data.party.attacks, data.party.shops = [AttackData()], [ShopData(wares=[Ware(is_hero=False)])]
    data.party.heroes = [HeroData(pictures=(0, 0, -1))]
    data.party.enemies = [EnemyData("", [-(word == _ENEMY_PALETTE) for word in range(ENEMY_WORDS)])]
    data.vehicles = _vehicles()
    data.slices.sprite_set = _sprite_set
    styles = [BoxStyle(*colours, 1) for colours in zip(_FILLS, _EDGES, strict=True)]
    data.slices.box_styles = lambda palette: styles
    return data


def _vehicles() -> list[VehicleData]:
    return [
        VehicleData(
            "Default Boat",
            mount_from=2,
            dismount_to=2,
            dismounts_ahead=True,
            dismounts_through_walls=True,
        ),
        VehicleData("Default Airship", 4, 30, NO_BATTLES, dismount_to=1, passes_walls=True),
        VehicleData("Default Speeder", 3, 0, NO_BATTLES, dismounts_ahead=True),
    ]


def _sprite_set(type: int, number: int) -> SpriteSet:
    return SPRITE_TYPES[type][1]._replace(palette=int((type, number) == (WALKABOUT, 0)))


def _item(kind: int) -> MenuItemData:
    bits = menus.HIDES * (kind in _HIDING)
    return MenuItemData("", {menus.TYPE: menus.SPECIAL, menus.SUBTYPE: kind, menus.ITEM_BITS: bits})
