"""The game-wide words and bits, brought up to date as the engine does on loading an older game."""

from compat.data.game import GameData, ScriptName
from compat.data.words import Bit, General, write_bit
from compat.files.rpg.file import Fix, RpgFile, Size

ELEMENTS = 89

_FORMAT, _CURRENT_FORMAT = 95, 22
_FIRST_WIPED = 199
_TILESET_BYTES = 320 * 200
#: The words that an upgrade fills in, and the bits that it turns on.
_NEW_WORDS = {
    Fix.ELEMENT_COUNT: {ELEMENTS: 16},
    Fix.DAMAGE_DISPLAY: {186: 7, 187: 14},
    Fix.LEVEL_CAP: {General.LEVEL_CAP: 99},
    Fix.MAX_LEVEL: {General.LAST_LEVEL: 99},
    Fix.VOLUMES: {211: 50, 212: 75},
}
_NEW_BITS = {
    Fix.NPC_PUSHING: Bit.OLD_NPC_PUSHING,
    Fix.ELEMENT_FAILURE: 25,
    Fix.ATTACK_POSITIONS: 36,
}
#: Bits that are on in every game up to a format: harm tiles hurt all, backdrops cover slices.
_BITS_OF_OLD_FORMATS = {28: 4, 39: 17}
#: Words that have a least value, and what they become if they are below it.
_FLOORS = {
    ELEMENTS: (1, 64),
    188: (1, 20),  # The health at which heroes, and then enemies, are weak.
    189: (1, 20),
    General.STACK_SIZE: (1, 99),
    General.SCREEN_WIDTH: (10, 320),
    General.SCREEN_HEIGHT: (10, 200),
    General.TICK_MILLISECONDS: (1, 55),
}
#: The engine trusts a lump's size over the word that gives its last record.
_COUNTED: dict[int, tuple[str, int | Size]] = {
    General.LAST_ENEMY: (".dt1", Size.ENEMY),
    General.LAST_FORMATION: (".for", 80),
    General.LAST_BOX: (".say", Size.BOX),
    55: (".veh", 80),
    56: (".tmn", 42),
    General.LAST_MENU: ("menus.bin", Size.MENU),
    81: ("menuitem.bin", Size.MENU_ITEM),
    General.LAST_ITEM: (".itm", Size.ITEM),
    172: ("songdata.bin", Size.SONG),
}


def read_general(file: RpgFile, data: GameData) -> None:
    data.general = general = list(file.general)
    data.script_names = _script_names(file)
    saved = file.document("general.reld")["saved_games"]
    data.saves_keep_strings, data.saves_keep_slices = "strings" in saved, "sprite_layer" in saved
    for word, (lump, size) in _COUNTED.items():
        general[word] = max(len(file.records(lump, size)) - 1, 0)
    if "heroes.reld" not in file:
        general[General.LAST_HERO] = max(len(file.records(".dt0", Size.HERO)) - 1, 0)
    if ".til" in file:
        data.last_tileset = max(
            file.lumps.place(file.full_name(".til")).size // _TILESET_BYTES - 1, 0
        )
    _upgrade(file, general)
    if not file.fixed(Fix.DIRECTION_ORDER) and b"tryingtomovedirection" in file.read("plotscr.lst"):
        write_bit(general, Bit.FIXED_DIRECTION_ORDER, True)


def _script_names(file: RpgFile) -> list[ScriptName]:
    # Since format 23 a record has room for a longer name, and a word after it.
    longest = 36 if file.size(Size.SCRIPT_NAME) == 40 else 64
    records = file.records("lookup1.bin", Size.SCRIPT_NAME)
    return [ScriptName(record.text(1, longest), record[0]) for record in records]


def _upgrade(file: RpgFile, general: list[int]) -> None:
    general[_FORMAT] = max(file.format, _CURRENT_FORMAT)
    if not file.fixed(Fix.WIPED_GENERAL):
        general[_FIRST_WIPED:] = [0] * (len(general) - _FIRST_WIPED)
    for fix, words in _NEW_WORDS.items():
        if not file.fixed(fix):
            for word, value in words.items():
                general[word] = value
    bits = [bit for fix, bit in _NEW_BITS.items() if not file.fixed(fix)]
    for bit in bits + [bit for bit, last in _BITS_OF_OLD_FORMATS.items() if file.format <= last]:
        write_bit(general, bit, True)
    for word, (least, default) in _FLOORS.items():
        if general[word] < least:
            general[word] = default
    for word, last in (
        (General.START_HERO, General.LAST_HERO),
        (General.START_BOX, General.LAST_BOX),
    ):
        if not 0 <= general[word] <= general[last]:
            general[word] = 0
