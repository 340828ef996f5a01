"""The `[vehicles.N]` tables."""

from compat.data.vehicles import OPENS_MENU, VehicleData
from compat.files.toml.party import listed
from compat.files.toml.references import References
from compat.files.toml.table import Table


def read_vehicles(root: Table, references: References) -> None:
    references.data.vehicles = listed(root, references, "vehicle", "vehicles", _read, VehicleData)


def _read(name: str, table: Table, references: References) -> VehicleData:
    return VehicleData(
        name,
        speed=table.number("speed", 4, 0, 20),
        use_button=references.script(table, "use-script"),
        menu_button=references.script(table, "menu-script") or OPENS_MENU,
        riding_tag=references.tag(table, "riding-tag", table.get("riding-tag", 0)),
        on_mount=-references.script(table, "on-mount"),
        on_dismount=-references.script(table, "on-dismount"),
        passes_walls=table.flag("passes-walls"),
    )
