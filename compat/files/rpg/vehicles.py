"""Vehicles."""

from compat.data.game import GameData
from compat.data.vehicles import VehicleData
from compat.files.rpg.file import RpgFile
from compat.files.rpg.records import Record

_BITS = 9


def read_vehicles(file: RpgFile, data: GameData) -> None:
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
        passes_walls=record.bit(_BITS, 0),
        activates_npcs=record.bit(_BITS, 2),
        uses_doors=record.bit(_BITS, 3),
        dismounts_ahead=record.bit(_BITS, 6),
        dismounts_through_walls=record.bit(_BITS, 7),
        ignores_harm=record.bit(_BITS, 9),
    )
