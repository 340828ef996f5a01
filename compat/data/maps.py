"""Maps, and the NPCs and vehicles that stand on them. Positions are in tiles."""

from dataclasses import dataclass, field
from typing import Final, NamedTuple

from compat.base.extra import Extra, extra_data
from compat.data.words import MAP_WORDS

UP, RIGHT, DOWN, LEFT = range(4)
DIRECTIONS: Final = ("up", "right", "down", "left")
MAX_NPCS, MAX_DOORS, MAX_LAYERS = 300, 100, 16
#: The last zone marks the tiles whose walls can be walked through from inside.
LAST_ZONE = ONE_WAY_ZONE = 10_000

#: The bit, among a tile's walls, that makes it do harm.
HARMFUL: Final = 64

EDGE_MODES: Final = ("crop", "wrap", "default tile")
WRAP: Final = 1

ACTIVATIONS: Final = ("use", "touch", "step on")
USE, TOUCH, STEP_ON = range(3)

MOVEMENTS: Final = (
    "stand still",
    "wander",
    "pace",
    "right turns",
    "left turns",
    "random turns",
    "chase",
    "avoid",
    "walk in place",
    "chase directly",
    "avoid directly",
    "follow walls right",
    "follow walls left",
    "follow walls right and stop for others",
    "follow walls left and stop for others",
    "chase by pathfinding",
)


@dataclass(slots=True, repr=False)
class NpcType:
    """The stats are in the order of the `NPCstat:` constants."""

    picture: int = 0
    palette: int = -1
    movement: int = 0
    speed: int = 4
    box: int = 0
    #: 0 turns to the hero, 1 turns and afterwards turns back, 2 does not turn.
    facing_rule: int = 0
    #: The item that it gives, plus one.
    item: int = 0
    pushability: int = 0
    activation: int = USE
    first_tag: int = 0
    second_tag: int = 0
    onetime_flag: int = 0
    script: int = 0
    argument: int = 0
    #: Its vehicle, plus one.
    vehicle: int = 0
    movement_zone: int = 0
    avoidance_zone: int = 0
    ignores_walls: int = 0
    pathfinding_rule: int = 0
    #: What the account calls it. This is not a stat.
    name: str = ""


class NpcPlacement(NamedTuple):
    #: Its reference is -1 - slot.
    slot: int
    type: int
    x: int
    y: int
    direction: int = DOWN
    #: 0 for the map's own types, 1 for the game's.
    pool: int = 0


class TileAnimation(NamedTuple):
    #: The tile that it starts from.
    start: int = 0
    #: A tag condition, or 0 for none.
    stopped_by: int = 0
    #: Each is an action and an amount.
    steps: tuple[tuple[int, int], ...] = ()


class DoorLink(NamedTuple):
    door: int
    to_map: int
    to_door: int
    first_tag: int = 0
    second_tag: int = 0


@dataclass(slots=True, repr=False)
class Zone:
    """A named set of tiles."""

    name: str = ""
    #: Shared with the game's own data, until a script first changes it.
    tiles: frozenset[tuple[int, int]] | set[tuple[int, int]] = frozenset()
    extra: Extra = field(default_factory=extra_data)


@dataclass(slots=True, repr=False)
class MapData:
    """A map, as its author made it."""

    width: int
    height: int
    #: These have a byte for each tile, row by row. A wall is bit `1 << direction`.
    walls: bytes
    formation_sets: bytes
    layers: list[bytes]
    name: str = ""
    settings: list[int] = field(default_factory=lambda: [0] * MAP_WORDS)
    npc_types: list[NpcType] = field(default_factory=list)
    npcs: list[NpcPlacement] = field(default_factory=list)
    #: The doors that exist, in order.
    doors: dict[int, tuple[int, int]] = field(default_factory=dict)
    #: Where the others would be: a link can lead to one.
    unused_doors: dict[int, tuple[int, int]] = field(default_factory=dict)
    links: list[DoorLink] = field(default_factory=list)
    zones: dict[int, Zone] = field(default_factory=dict)


def empty_map(width: int = 64, height: int = 64) -> MapData:
    nothing = bytes(width * height)
    return MapData(width, height, nothing, nothing, [nothing])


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
_VEHICLE_A, _VEHICLE_B = 16, 32


@dataclass(slots=True, repr=False)
class VehicleData:
    """A vehicle, as its author made it."""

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
    shows_leader: bool = False
    shows_party: bool = False
    has_shadow: bool = True


def tile_fits(rule: int, walls: int, by_default: bool) -> bool:
    """`rule` is an index into `TILE_RULES`."""
    a, b = bool(walls & _VEHICLE_A), bool(walls & _VEHICLE_B)
    answers = by_default, a, b, a and b, a or b, not a, not b, not (a or b), True
    return answers[rule] if 0 <= rule < len(answers) else by_default
