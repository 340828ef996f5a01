"""Vehicles."""

from dataclasses import dataclass
from typing import Final

#: Rules about the two vehicle bits of a tile, A and B. What the default means depends on the use.
TILE_RULES: Final = (
    "default",
    "A",
    "B",
    "A and B",
    "A or B",
    "not A",
    "not B",
    "neither A nor B",
    "everywhere",
)
#: What a button can do. A positive number is a script.
DOES_NOTHING, OPENS_MENU, DISMOUNTS = -2, -1, 0
NO_BATTLES: Final = -1


@dataclass(slots=True)
class VehicleData:
    name: str = ""
    speed: int = 4
    elevation: int = 0
    #: A formation set to use in place of the map's, or `NO_BATTLES`, or 0 for no change.
    formation_set: int = 0
    use_button: int = DISMOUNTS
    menu_button: int = OPENS_MENU
    riding_tag: int = 0
    #: For these two, a positive number is a text box and a negative one a script.
    on_mount: int = 0
    on_dismount: int = 0
    #: These four are indexes into `TILE_RULES`.
    passes_walls_on: int = 0
    blocked_by: int = 0
    mount_from: int = 0
    dismount_to: int = 0
    passes_walls: bool = False
    activates_npcs: bool = False
    uses_doors: bool = False
    dismounts_ahead: bool = False
    dismounts_through_walls: bool = False
    ignores_harm: bool = False
