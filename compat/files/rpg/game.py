"""A game as a whole, and its text boxes and vehicles."""

from compat.base.text import fold
from compat.data.game import LINE_LENGTH, LINES, BoxConditional, BoxData, BoxLook, GameData
from compat.data.maps import NO_BATTLES, VehicleData
from compat.data.words import General
from compat.files.rpg.constants import read_constants
from compat.files.rpg.file import RpgFile, Size
from compat.files.rpg.general import read_general
from compat.files.rpg.maps import read_maps
from compat.files.rpg.menus import read_menus
from compat.files.rpg.palettes import read_palettes
from compat.files.rpg.party import read_party
from compat.files.rpg.records import Lazy, Record
from compat.files.rpg.slices import read_slices
from compat.files.rpg.sounds import read_sounds

_CONDITIONALS_BYTE, _CHOICES_BYTE = 305, 349
_VEHICLE_BITS = 9


def read_game(file: RpgFile) -> GameData:
    data = GameData()
    # The general words come first, since the others may need them.
    areas = read_general, read_palettes, read_maps, _read_boxes, read_party, read_menus
    for read in (*areas, read_slices, _read_vehicles, read_sounds):
        read(file, data)
    for spelling, value in read_constants(file, data).items():
        data.constants[fold(spelling)], data.spellings[fold(spelling)] = value, spelling
    data.global_text = lambda index: file.global_text(index, "", longest=255)
    return data


def _read_boxes(file: RpgFile, data: GameData) -> None:
    records = file.records(".say", Size.BOX)
    boxes = Lazy(len(records), lambda id: _box(_without_junk(file, records[id]), data.general))
    data.boxes = boxes or [BoxData()]


def _without_junk(file: RpgFile, box: Record) -> Record:
    """In the first format its money, door and item were junk, like all after the conditionals."""
    if file.format:
        return box
    money, swap, end = (_CONDITIONALS_BYTE + 2 * word for word in (13, 19, 21))
    return Record(box.data[:money].ljust(swap, b"\0") + box.data[swap:end])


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


def _read_vehicles(file: RpgFile, data: GameData) -> None:
    vehicles = file.records(".veh", 80)
    data.vehicles = list(map(_vehicle, vehicles)) if ".veh" in file else _oldest_vehicles()
    data.general[General.LAST_VEHICLE] = max(len(data.vehicles) - 1, 0)


def _oldest_vehicles() -> list[VehicleData]:
    """A game from before there were vehicles is given those of a new one."""
    boat = VehicleData("Default Boat", mount_from=2, dismount_to=2, dismounts_through_walls=True)
    airship = VehicleData("Default Airship", elevation=30, dismount_to=1, passes_walls=True)
    speeder = VehicleData("Default Speeder", speed=3)
    boat.dismounts_ahead = speeder.dismounts_ahead = True
    airship.formation_set = speeder.formation_set = NO_BATTLES
    return [boat, airship, speeder]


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
