"""A game as a whole, and its text boxes, menus and vehicles."""

from compat.data.game import LINE_LENGTH, LINES, BoxConditional, BoxData, BoxLook, GameData
from compat.data.maps import VehicleData
from compat.data.menus import ITEM_WORDS, MENU_WORDS, SPECIAL_CAPTIONS, MenuData, MenuItemData
from compat.data.words import General
from compat.files.rpg.constants import read_constants
from compat.files.rpg.file import RpgFile, Size
from compat.files.rpg.general import read_general
from compat.files.rpg.maps import read_maps
from compat.files.rpg.party import read_party
from compat.files.rpg.records import Lazy, Record
from compat.files.rpg.slices import read_slices
from compat.files.rpg.sounds import read_sounds

_CONDITIONALS_BYTE, _CHOICES_BYTE = 305, 349
_OWNER, _PLACE = 0, 21
#: The global text string that names each built-in item, and those of them that can be long.
_CAPTION_TEXTS = (*range(60, 66), 64, 68, 66, 322, 67, 69, 68, 66, 308, 313, 314, 316, 318, 320)
_FIRST_LONG_TEXT = 314
_VEHICLE_BITS = 9


def read_game(file: RpgFile) -> GameData:
    data = GameData()
    # The general words come first, since the others may need them.
    areas = read_general, read_maps, _read_boxes, read_party, _read_menus, read_slices
    for read in (*areas, _read_vehicles, read_sounds):
        read(file, data)
    data.constants = read_constants(file, data)
    return data


def _read_boxes(file: RpgFile, data: GameData) -> None:
    records = file.records(".say", Size.BOX)
    boxes = Lazy(len(records), lambda id: _box(records[id], data.general))
    data.boxes = boxes or [BoxData()]


def _box(record: Record, general: list[int]) -> BoxData:
    words = Record(record.data[_CONDITIONALS_BYTE:])

    def conditional(source: Record, tag: int, *values: int, last: int = 32767) -> BoxConditional:
        """One that names something past the last, since deleted, gets the last."""
        return BoxConditional(source[tag], tuple(min(source[each], last) for each in values))

    choices = (
        (record.characters(_CHOICES_BYTE + 18 * which, 15), record[182 + 9 * which])
        for which in (0, 1)
    )
    return BoxData(
        lines=tuple(record.characters(line * LINE_LENGTH, LINE_LENGTH) for line in range(LINES)),
        choices=tuple(choices) if record.bit(174, 0) else (),
        sound=record[205],
        stops_sound=record.bit(174, 5),
        music=record[198],
        restores_music=record.bit(174, 3),
        backdrop=record[197],
        look=_look(record),
        instead=conditional(words, 0, 1, last=general[General.LAST_BOX]),
        set_tags=conditional(words, 2, 3, 4),
        battle=conditional(words, 5, 6, last=general[General.LAST_FORMATION]),
        shop=conditional(words, 7, 8, last=general[General.LAST_SHOP] + 1),
        heroes=conditional(words, 9, 10, 19, 20, last=general[General.LAST_HERO] + 1),
        after=conditional(words, 11, 12, last=general[General.LAST_BOX]),
        money=conditional(words, 13, 14),
        door=conditional(words, 15, 16),
        item=conditional(words, 17, 18, last=general[General.LAST_ITEM] + 1),
        menu=conditional(record, 192, 199, last=general[General.LAST_MENU]),
        saves=conditional(record, 207, 208, 209, 210),
    )


def _look(record: Record) -> BoxLook:
    return BoxLook(
        position=record[193],
        shrink=record[194],
        colour=record[195],
        style=record[196],
        is_bare=record.bit(174, 1),
        is_opaque=record.bit(174, 2),
        backdrop_is_transparent=record.bit(174, 6),
        portrait_kind=record[200],
        portrait=record[201],
        portrait_palette=record[202],
        portrait_x=record[203],
        portrait_y=record[204],
        frames_portrait=record.bit(174, 4),
    )


def _read_menus(file: RpgFile, data: GameData) -> None:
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


def _read_vehicles(file: RpgFile, data: GameData) -> None:
    data.vehicles = [_vehicle(record) for record in file.records(".veh", 80)]


def _vehicle(record: Record) -> VehicleData:
    return VehicleData(
        name=record.short_text(15),
        speed=record[8],
        formation_set=record[11],
        use_button=record[12],
        menu_button=record[13],
        riding_tag=record[14],
        on_mount=record[15],
        on_dismount=record[16],
        passes_walls_on=record[17],
        blocked_by=record[18],
        mount_from=record[19],
        dismount_to=record[20],
        elevation=record[21],
        passes_walls=record.bit(_VEHICLE_BITS, 0),
        activates_npcs=record.bit(_VEHICLE_BITS, 2),
        uses_doors=record.bit(_VEHICLE_BITS, 3),
        dismounts_ahead=record.bit(_VEHICLE_BITS, 6),
        dismounts_through_walls=record.bit(_VEHICLE_BITS, 7),
        ignores_harm=record.bit(_VEHICLE_BITS, 9),
        shows_leader=record.bit(_VEHICLE_BITS, 4),
        shows_party=record.bit(_VEHICLE_BITS, 5),
        has_shadow=not record.bit(_VEHICLE_BITS, 8),
    )
