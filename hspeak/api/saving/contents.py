"""What a save holds. Its classes' and fields' names are part of the format: see docs/saving.md."""

from compat.core.scripts import Origin
from compat.core.until import Until
from compat.data.maps import NpcType, Zone
from compat.data.slices import SlicePlan
from compat.data.vehicles import VehicleData
from compat.input.disorder import Disorder
from compat.input.keys import Keys
from compat.input.player import Action, Player
from compat.rules.floor import Floor
from compat.rules.triggers import Raised, Trigger, Triggers
from compat.rules.wants import Served, Wants
from compat.world import menus
from compat.world.boxes import OpenBox
from compat.world.heroes import Caterpillar, Hero
from compat.world.maps import LoadedMap
from compat.world.media import Media, ShownString
from compat.world.memory import MapMemory
from compat.world.npcs import Npc
from compat.world.party import Member, Party
from compat.world.routes import Route
from compat.world.saves import SavedGame
from compat.world.slices.slice import Slice
from compat.world.slices.tree import SliceTree
from compat.world.state import World
from compat.world.timers import Timer, Timers
from compat.world.vehicles import Ride
from hspeak.api.clock import Countdown
from hspeak.api.instances import Alarm, Errand, Placed
from hspeak.api.waiting import HostWait
from scheduler.joins import Join, JoinChildren
from scheduler.snapshot import Snapshot, Standing
from scheduler.wants import Want, WantSlots

CLASSES: tuple[type, ...] = (
    *(Snapshot, Standing, Origin, Join, JoinChildren, Countdown, HostWait, Placed, Alarm, Errand),
    *(Triggers, Trigger, Raised, Wants, WantSlots, Want, Floor, Served, Until),
    *(
        Keys,
        Player,
        Disorder,
        Action,
        SavedGame,
        SlicePlan,
        World,
        LoadedMap,
        MapMemory,
        Zone,
        OpenBox,
    ),
    *(Caterpillar, Hero, Npc, NpcType, Route, Ride, VehicleData, Party, Member, Timers, Timer),
    *(menus.Menus, menus.Menu, menus.Item, Slice, SliceTree, Media, ShownString),
)

#: The attributes of a game that are put back as they are.
GAME_FIELDS = (
    *("multitasking", "no_implicit_waits", "milliseconds", "formation_cursor", "ending"),
    *("keys", "saves", "forced_mode", "has_begun"),
)
