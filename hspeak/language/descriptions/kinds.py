"""What a parameter's number stands for, and which constants name such things."""

from enum import StrEnum
from functools import cache

from compat.base.text import fold


class Kind(StrEnum):
    """Those that name things in a game have the words of `compat.data.things.KINDS`."""

    NUMBER = "number"
    FLAG = "flag"
    TEXT = "text"
    FRACTION = "fraction"
    LIST = "list"
    RECORD = "record"
    ANYTHING = "anything"
    #: One of a Python game's.
    OBJECT = "object"
    STRING = "string"
    GLOBAL = "global"
    SCRIPT = "script"
    RUNNING_SCRIPT = "running script"
    TAG = "tag"
    BOX = "box"
    MAP = "map"
    DOOR = "door"
    TILESET = "tileset"
    ZONE = "zone"
    #: An NPC's id on the current map, or a reference to one copy.
    NPC = "NPC"
    GLOBAL_NPC = "global NPC"
    VEHICLE = "vehicle"
    HERO = "hero"
    #: A place in the line of walking heroes.
    RANK = "rank"
    PARTY_SLOT = "party slot"
    ITEM = "item"
    EQUIP_SLOT = "equip slot"
    STAT = "stat"
    ELEMENT = "element"
    #: As `atk:` constants count, from 1.
    ATTACK = "attack"
    ENEMY = "enemy"
    FORMATION = "formation"
    FORMATION_SET = "formation set"
    SHOP = "shop"
    MENU = "menu"
    OPEN_MENU = "open menu"
    MENU_ITEM = "menu item"
    SONG = "song"
    SOUND = "sound"
    BACKDROP = "backdrop"
    TIMER = "timer"
    SAVE_SLOT = "save slot"
    DIRECTION = "direction"
    KEY = "key"
    MOUSE_BUTTON = "mouse button"
    COLOR = "color"
    SLICE = "slice"
    COLLECTION = "slice collection"
    LOOKUP_CODE = "lookup code"
    EDGE = "edge"
    SLICE_TYPE = "slice type"
    SPRITE_TYPE = "sprite type"
    DISSOLVE = "dissolve"
    NPC_SETTING = "NPC setting"
    MAP_STATE = "map state"
    STAT_VERSION = "stat version"
    PICTURE_KIND = "picture kind"
    WALLS = "walls"


#: The constants of each kind, with the usual name of a value first. A colon ends a prefix.
CONSTANTS: dict[Kind, tuple[str, ...]] = {
    Kind.FLAG: ("true", "false", "on", "off"),
    Kind.TAG: ("tag:",),
    Kind.BOX: ("box:", "textbox:"),
    Kind.MAP: ("map:",),
    Kind.DOOR: ("door:",),
    Kind.ZONE: ("zone:",),
    Kind.NPC: ("npc:",),
    Kind.HERO: ("hero:",),
    Kind.RANK: ("me",),
    Kind.ITEM: ("item:",),
    Kind.EQUIP_SLOT: ("slot:",),
    Kind.STAT: ("stat:",),
    Kind.ELEMENT: ("element:",),
    Kind.ATTACK: ("atk:",),
    Kind.ENEMY: ("enemy:",),
    Kind.FORMATION: ("formation:",),
    Kind.SHOP: ("shop:",),
    Kind.MENU: ("menu:",),
    Kind.SONG: ("song:",),
    Kind.SOUND: ("sfx:",),
    Kind.DIRECTION: ("up", "right", "down", "left", "north", "east", "south", "west"),
    Kind.KEY: (
        *(f"{each} key" for each in ("any", "up", "down", "left", "right", "use", "menu")),
        *("cancel key", "run key", "flee key", "key:", "joy:"),
    ),
    Kind.MOUSE_BUTTON: ("left button", "right button", "middle button"),
    Kind.COLOR: ("ui:",),
    Kind.LOOKUP_CODE: ("sli:", "sl:"),
    Kind.EDGE: ("edge:",),
    Kind.SLICE_TYPE: ("slicetype:",),
    Kind.SPRITE_TYPE: ("spritetype:",),
    Kind.DISSOLVE: ("dissolve:",),
    Kind.NPC_SETTING: ("npcstat:",),
    Kind.MAP_STATE: ("mapstate:",),
    Kind.STAT_VERSION: ("current stat", "maximum stat", "base stat"),
    Kind.PICTURE_KIND: ("inside battle", "outside battle", "hero portrait"),
    Kind.WALLS: (
        *("north wall", "east wall", "south wall", "west wall"),
        *("vehicle a", "vehicle b", "harm tile", "overhead tile"),
    ),
}

_WORDS = {
    Kind.FLAG: "true or false",
    Kind.BOX: "a text box",
    Kind.RANK: "a place in the walking line",
    Kind.PARTY_SLOT: "a slot in the party",
    Kind.OPEN_MENU: "an open menu's handle",
    Kind.WALLS: "a wall",
}


def kind_of_constant(name: str) -> Kind | None:
    """What its name says that it stands for."""
    prefix, colon, _ = fold(name).partition(":")
    return _by_constant().get(prefix + colon)


@cache
def _by_constant() -> dict[str, Kind]:
    return {fold(name): kind for kind, names in CONSTANTS.items() for name in names}


def in_words(kind: Kind) -> str:
    return _WORDS.get(kind) or f"{'an' if kind[0] in 'aeiouN' else 'a'} {kind}"
