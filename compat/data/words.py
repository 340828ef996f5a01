"""The numbering of the engine's general words, map settings and bits.

These are plain classes rather than enums, since the tick reads many and an enum member is slow.
"""

from collections.abc import MutableSequence, Sequence
from typing import Final

GENERAL_WORDS, MAP_WORDS = 500, 400


class General:
    LAST_MAP: Final = 0
    #: A song plus one.
    VICTORY_SONG: Final = 3
    LAST_TILESET: Final = 33
    LAST_ATTACK: Final = 34
    LAST_HERO: Final = 35
    LAST_ENEMY: Final = 36
    LAST_FORMATION: Final = 37
    LAST_BOX: Final = 39
    NEW_GAME_SCRIPT: Final = 41
    GAME_OVER_SCRIPT: Final = 42
    SUSPENDED: Final = 44
    CAMERA_MODE: Final = 45
    #: The first of four.
    CAMERA_ARGUMENT: Final = 46
    BACKDROP: Final = 50
    DAYS: Final = 51
    HOURS: Final = 52
    MINUTES: Final = 53
    SECONDS: Final = 54
    LAST_VEHICLE: Final = 55
    LOAD_GAME_SCRIPT: Final = 57
    BOX_BACKDROP: Final = 58
    DAMAGE_CAP: Final = 63
    #: The first of twelve.
    STAT_CAP: Final = 65
    LAST_SOUND: Final = 77
    PALETTE: Final = 78
    LAST_PALETTE: Final = 79
    LAST_MENU: Final = 80
    LAST_MENU_ITEM: Final = 81
    LAST_ITEM: Final = 82
    LAST_INVENTORY_SLOT: Final = 85
    LEVEL_CAP: Final = 87
    ELEMENT_FORMULA: Final = 88
    ELEMENTS: Final = 89
    #: The percentage for unlocked heroes, and after it for locked ones.
    RESERVE_EXPERIENCE: Final = 90
    START_MONEY: Final = 96
    LAST_SHOP: Final = 97
    BACKDROP_COUNT: Final = 100
    START_X: Final = 102
    START_Y: Final = 103
    START_MAP: Final = 104
    LAST_SONG: Final = 172
    ITEM_ORDER: Final = 190
    LAST_LEVEL: Final = 191
    STACK_SIZE: Final = 193
    SCREEN_WIDTH: Final = 194
    SCREEN_HEIGHT: Final = 195
    MENU_KEY_SCRIPT: Final = 196
    TICK_MILLISECONDS: Final = 198
    START_HERO: Final = 206
    START_BOX: Final = 207
    KEYPRESS_SCRIPT: Final = 215
    EACH_STEP_SCRIPT: Final = 216
    AFTER_BATTLE_SCRIPT: Final = 217
    INSTEAD_OF_BATTLE_SCRIPT: Final = 218
    AUTORUN_SCRIPT: Final = 219
    CAMERA_FOCUS: Final = 228
    TICKS_PER_WALK_FRAME: Final = 229
    ADD_HERO_SCRIPT: Final = 230
    REMOVE_HERO_SCRIPT: Final = 231
    MOVE_HERO_SCRIPT: Final = 232


class MapSetting:
    """A map's words. For a script, 0 means the game's default and a negative number none."""

    TILESET: Final = 0
    #: A song plus one; 0 is silence, and -1 leaves the music as it is.
    MUSIC: Final = 1
    ALLOWS_MINIMAP: Final = 2
    ALLOWS_SAVING: Final = 3
    EDGE_MODE: Final = 5
    EDGE_TILE: Final = 6
    AUTORUN_SCRIPT: Final = 7
    AUTORUN_ARGUMENT: Final = 8
    HARM: Final = 9
    FOOT_OFFSET: Final = 11
    AFTER_BATTLE_SCRIPT: Final = 12
    INSTEAD_OF_BATTLE_SCRIPT: Final = 13
    EACH_STEP_SCRIPT: Final = 14
    KEYPRESS_SCRIPT: Final = 15
    WALKER_ORDER: Final = 16
    NPC_MEMORY: Final = 17
    TILE_MEMORY: Final = 18
    SHOWN_LAYERS: Final = 19
    #: The tiles across, and after it down, by which a position in a saved game is moved.
    SAVE_OFFSET: Final = 20
    #: For each layer, a tileset plus one, or 0 for `TILESET`.
    LAYER_TILESETS: Final = (22, 23, 24, *range(26, 31), *range(370, 378))
    LAYERS_UNDER_WALKERS: Final = 31
    #: These two are the zone to keep to, and after it the zone to keep out of.
    NPC_ZONES: Final = 32
    HERO_ZONES: Final = 380
    PATHFINDING_RULE: Final = 378
    NO_MENU: Final = 379


class Suspend:
    """Masks for `General.SUSPENDED`."""

    NPCS: Final = 1 << 0
    PLAYER: Final = 1 << 1
    OBSTRUCTION: Final = 1 << 2
    HERO_WALLS: Final = 1 << 3
    NPC_WALLS: Final = 1 << 4
    CATERPILLAR: Final = 1 << 5
    RANDOM_ENEMIES: Final = 1 << 6
    BOX_ADVANCE: Final = 1 << 7
    OVERLAY: Final = 1 << 8
    MAP_MUSIC: Final = 1 << 9
    DOORS: Final = 1 << 10
    TIMERS: Final = 1 << 11
    BOX_CONTROLS: Final = 1 << 12
    WALKABOUTS: Final = 1 << 13


class Bit:
    """Preference bits."""

    CATERPILLAR_PARTY: Final = 1
    LEVELS_LEAVE_HP: Final = 2
    LEVELS_LEAVE_MP: Final = 3
    INNS_LEAVE_THE_DEAD: Final = 4
    FULL_HERO_SWAPPING: Final = 5
    LEVELS_ADD_BONUSES: Final = 9
    DOUBLE_TRIGGERING: Final = 10
    BATTLE_MENUS_PAUSE: Final = 13
    OLD_NPC_PUSHING: Final = 16
    SAVES_OMIT_SCRIPTS: Final = 18
    THE_DEAD_GAIN_EXPERIENCE: Final = 19
    DISTINCT_NUMPAD: Final = 24
    FAILURE_IGNORES_SIGN: Final = 25
    IMMUNITY_STOPS_ALL: Final = 26
    NEW_MAP_SLICES: Final = 27
    HARM_REACHES_ALL: Final = 28
    UNDIVIDED_EXPERIENCE: Final = 30
    ATTACKS_LEAVE_MAXIMUMS: Final = 31
    MANY_TAGS: Final = 32
    BUG_430: Final = 33
    IMMEDIATE_BOXES: Final = 34
    CROPPED_MAPS_REPEAT: Final = 37
    BACKDROPS_COVER_SLICES: Final = 39
    MUSIC_OUTLASTS_RESETS: Final = 40
    SPACING_FOLLOWS_SPEED: Final = 41
    HEROES_WALK_IN_PLACE: Final = 42
    NO_NEGATIVE_STATS: Final = 43
    HARM_CURES_TO_MAXIMUM: Final = 46
    PAD_IS_NOT_KEYS: Final = 47
    BATTLES_FILL_THE_SCREEN: Final = 56
    FIXED_DIRECTION_ORDER: Final = 57
    NO_USE_KEY_REPEAT: Final = 58
    NO_IMPLICIT_WAITS: Final = 110
    MULTITASKING: Final = 111


#: The bits that bear on scheduling, by the names that authors use.
SCHEDULING_BITS: Final = {
    "multitasking": Bit.MULTITASKING,
    "no-implicit-waits": Bit.NO_IMPLICIT_WAITS,
    "double-triggering": Bit.DOUBLE_TRIGGERING,
    "bug-430": Bit.BUG_430,
    "immediate-boxes": Bit.IMMEDIATE_BOXES,
}

#: The general words that hold the preference bits, sixteen each.
BIT_WORDS: Final = (101, 177, 178, 222, 223, 224, 225)


def read_bit(general: Sequence[int], bit: int) -> bool:
    return bool(general[BIT_WORDS[bit >> 4]] >> (bit & 15) & 1)


def write_bit(general: MutableSequence[int], bit: int, on: bool) -> None:
    word, mask = BIT_WORDS[bit >> 4], 1 << (bit & 15)
    general[word] = general[word] | mask if on else general[word] & ~mask


#: By their names in a game.toml: the map's own setting, and the game's default for it.
MAP_TRIGGERS = {
    "autorun": (MapSetting.AUTORUN_SCRIPT, General.AUTORUN_SCRIPT),
    "after-battle": (MapSetting.AFTER_BATTLE_SCRIPT, General.AFTER_BATTLE_SCRIPT),
    "instead-of-battle": (MapSetting.INSTEAD_OF_BATTLE_SCRIPT, General.INSTEAD_OF_BATTLE_SCRIPT),
    "each-step": (MapSetting.EACH_STEP_SCRIPT, General.EACH_STEP_SCRIPT),
    "on-keypress": (MapSetting.KEYPRESS_SCRIPT, General.KEYPRESS_SCRIPT),
}
GAME_TRIGGERS = {
    "new-game": General.NEW_GAME_SCRIPT,
    "load-game": General.LOAD_GAME_SCRIPT,
    "game-over": General.GAME_OVER_SCRIPT,
    "menu-key": General.MENU_KEY_SCRIPT,
    "add-hero": General.ADD_HERO_SCRIPT,
    "remove-hero": General.REMOVE_HERO_SCRIPT,
    "move-hero": General.MOVE_HERO_SCRIPT,
}
