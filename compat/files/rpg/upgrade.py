"""What the engine does to the general words of an older game, each time that it loads one.

The readers of the other lumps upgrade their own records.
"""

from compat.base.arithmetic import HIGHEST
from compat.data.slices import BACKDROP, LAST_SET_WORDS, SPRITE_TYPES
from compat.data.words import Bit, General, write_bit
from compat.files.rpg.file import BSAVE_BYTES, GRAPHICS, Fix, RpgFile, Size, map_lump

_FORMAT, _CURRENT_FORMAT = 95, 22
_FIRST_WIPED = 199
_LAST_SPRITE_PALETTE, _ERROR_LEVEL = 38, 86
_BATTLE_MODE, _LAST_ENEMY_PICTURE = 192, 220
_ACCEPT_SOUND, _CANCEL_SOUND = 173, 174
_SCREEN_BYTES, _PALETTE_BYTES = 320 * 200, 16
_PASSWORD_FORMAT, _CURRENT_PASSWORD_FORMAT = 5, 257
#: The first revision of the editor in which layers stop at the edge of a cropped map.
_FIRST_TO_CROP = 6473
_NO_TITLE_SCREEN, _LAYERS_WRAP = 11, 37

#: The words that an upgrade fills in, and the bits that it turns on.
_NEW_WORDS = {
    Fix.DISSOLVES: {59: 0},
    Fix.ELEMENT_COUNT: {General.ELEMENTS: 16},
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
#: The sounds of shops and items, and those that they start as.
_NEW_SOUNDS = dict.fromkeys((179, 181, 182, 183), _ACCEPT_SOUND)
_NEW_SOUNDS |= dict.fromkeys((180, 184, 185), _CANCEL_SOUND)
#: Bits that are the same in every game up to a format. The first two hide meters in battle.
_BITS_OF_OLD_FORMATS = {
    6: (3, False),
    7: (3, False),
    Bit.HARM_REACHES_ALL: (4, True),
    Bit.BACKDROPS_COVER_SLICES: (17, True),
}
#: What these are if they are 0: the health at which heroes and enemies are weak, the length of a
#: tick, and when attacks provoke others.
_DEFAULTS = {188: 20, 189: 20, General.TICK_MILLISECONDS: 55, 226: 1}
#: Words that have a least and a greatest value, and what they become outside those.
_RANGES = {
    General.ELEMENTS: (1, 64, 64),
    General.STACK_SIZE: (1, 99, 99),
    General.SCREEN_WIDTH: (10, HIGHEST, 320),
    General.SCREEN_HEIGHT: (10, HIGHEST, 200),
    208: (1, HIGHEST, 8),  # The size of the window, and of the editor's preview.
    209: (1, HIGHEST, 5),
}
#: The engine trusts a lump's size over the word that gives its last record.
_COUNTED: dict[int, tuple[str, int | Size]] = {
    General.LAST_ENEMY: (".dt1", Size.ENEMY),
    General.LAST_FORMATION: (".for", 80),
    General.LAST_BOX: (".say", Size.BOX),
    56: (".tmn", 42),
    General.LAST_ITEM: (".itm", Size.ITEM),
    General.LAST_SONG: ("songdata.bin", Size.SONG),
}


def upgraded_words(file: RpgFile) -> list[int]:
    general = list(file.general)
    general[_FORMAT], general[_ERROR_LEVEL] = max(file.format, _CURRENT_FORMAT), 0
    if file.is_from_1997:
        for word in range(1, min(general[General.LAST_MAP] + 2, len(general))):
            general[word] = 0
    if not file.fixed(Fix.WIPED_GENERAL):
        general[_FIRST_WIPED:] = [0] * (len(general) - _FIRST_WIPED)
    _count_records(file, general)
    _count_pictures(file, general)
    _fill_in(file, general)
    _set_bits(file, general)
    return general


def _last(file: RpgFile, lump: str, size: int, header: int = 0) -> int:
    return max(-(-(file.length(lump) - header) // size) - 1, 0)


def _count_records(file: RpgFile, general: list[int]) -> None:
    for word, (lump, size) in _COUNTED.items():
        general[word] = max(len(file.records(lump, size)) - 1, 0)
    if "heroes.reld" not in file:
        general[General.LAST_HERO] = max(len(file.records(".dt0", Size.HERO)) - 1, 0)
    general[General.LAST_ATTACK] = max(general[General.LAST_ATTACK], _last(file, ".dt6", 80))
    maps = 0
    while any(map_lump(kind, maps) in file for kind in "tpelnd"):
        maps += 1
    general[General.LAST_MAP] = maps - 1
    if "songdata.bin" not in file:
        names = dict(enumerate(line.strip(b'"') for line in file.read(".sng").splitlines()))
        songs = range(1, 100)
        used = (id for id in songs if names.get(id) or f".{id}" in file or f"song{id}.mid" in file)
        general[General.LAST_SONG] = max(used, default=99)


def _count_pictures(file: RpgFile, general: list[int]) -> None:
    """The editor keeps the counts of the newer lumps right, and those can be very large to read."""
    for type, (_, usual) in enumerate(SPRITE_TYPES[:BACKDROP]):
        if f"{GRAPHICS[type]}.rgfx" not in file:
            size = usual.width * usual.height * usual.frames // 2
            general[LAST_SET_WORDS[type]] = _last(file, f".pt{type}", size)
    if "enemies.rgfx" not in file:
        general[_LAST_ENEMY_PICTURE] = 0
    if "backdrops.rgfx" not in file:
        general[General.BACKDROP_COUNT] = _last(file, ".mxs", _SCREEN_BYTES) + 1
    general[General.LAST_TILESET] = _last(file, ".til", _SCREEN_BYTES)
    if file.format >= 5:
        general[_LAST_SPRITE_PALETTE] = _last(file, ".pal", _PALETTE_BYTES, header=_PALETTE_BYTES)
    else:
        used = len(file.read(".pal")[BSAVE_BYTES:][: 100 * _PALETTE_BYTES].rstrip(b"\0"))
        general[_LAST_SPRITE_PALETTE] = (used - 1) // _PALETTE_BYTES if used else 99


def _fill_in(file: RpgFile, general: list[int]) -> None:
    for fix, words in _NEW_WORDS.items():
        for word, value in () if file.fixed(fix) else words.items():
            general[word] = value
    for word, source in () if file.fixed(Fix.SHOP_SOUNDS) else _NEW_SOUNDS.items():
        general[word] = general[source]
    if file.fixed(Fix.ABANDONED):
        general[_BATTLE_MODE] = 0
    if file.format <= 2 or general[_PASSWORD_FORMAT] < _CURRENT_PASSWORD_FORMAT:
        # Here no game has a password.
        general[_PASSWORD_FORMAT], general[6], general[92] = _CURRENT_PASSWORD_FORMAT, 0, 0
        general[7:16] = [0] * 8 + [general[15] & ~255]
    for word, default in _DEFAULTS.items():
        general[word] = general[word] or default
    ranges = _RANGES | {
        General.START_HERO: (0, general[General.LAST_HERO], 0),
        General.START_BOX: (0, general[General.LAST_BOX], 0),
    }
    for word, (least, greatest, default) in ranges.items():
        if not least <= general[word] <= greatest:
            general[word] = default


def _set_bits(file: RpgFile, general: list[int]) -> None:
    bits = {bit: on for bit, (last, on) in _BITS_OF_OLD_FORMATS.items() if file.format <= last}
    bits |= {bit: True for fix, bit in _NEW_BITS.items() if not file.fixed(fix)}
    if file.is_from_1997:
        bits[_NO_TITLE_SCREEN] = True
    editor = file.document("general.reld")["editor_version"]
    if not file.fixed(Fix.CROPPED_MAPS) and editor["branch_revision"].integer() < _FIRST_TO_CROP:
        bits[_LAYERS_WRAP] = True
    if not file.fixed(Fix.DIRECTION_ORDER) and b"tryingtomovedirection" in file.read("plotscr.lst"):
        bits[Bit.FIXED_DIRECTION_ORDER] = True
    for bit, on in bits.items():
        write_bit(general, bit, on)
