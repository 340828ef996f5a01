"""What a save holds of the engine.

The names of these classes in the format must stay as they are, and so must the wording of each
`awaiting` test, which is how a save names it. docs/saving.md says how to change their fields.
"""

from collections import Counter, OrderedDict, deque
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from compat.core.waits import Until
from compat.data.maps import NpcType, VehicleData, Zone
from compat.data.player import Action, OrderChanges, Progress, Step
from compat.data.slices import SlicePlan
from compat.engine import Engine
from compat.rules.triggers import Raised, Trigger
from compat.rules.wants import Served
from compat.world.keys import Keys
from compat.world.maps import LoadedMap, MapMemory
from compat.world.menus import Item, Menu, Menus
from compat.world.slices.slice import Slice
from compat.world.slices.tree import SliceTree
from compat.world.state import (
    Begun,
    Claimants,
    GivenReferences,
    Media,
    Member,
    OpenBox,
    Party,
    Ride,
    SavedGame,
    ShownString,
    SkippableScenes,
    Timer,
    Timers,
    WorldState,
    copy_fields,
)
from compat.world.walkers import Caterpillar, Hero, Npc, Route
from scheduler.thread import Thread
from scheduler.wants import Want, WantSlots

# The rules hold on to other parts of the engine, so each is saved as a copy of its own state.


@dataclass(eq=False, repr=False)
class _SavedTriggers:
    suspended: bool
    queue: list[Raised]
    delayed: list[tuple[int, Raised]]
    causes: dict[Thread, Raised]
    _running: Counter[object]
    _interrupted: dict[Thread, Thread]


@dataclass(eq=False, repr=False)
class _SavedTurns:
    taken_in: int | None
    holder: Thread | None
    queue: OrderedDict[Want, None]
    _queued: Counter[Thread | None]


@dataclass(eq=False, repr=False)
class _SavedWants:
    slots: WantSlots
    floor: _SavedTurns


@dataclass(eq=False, repr=False)
class _SavedPlayer:
    automatic: bool
    actions: deque[Action]
    outcomes: deque[str]
    seed: int | None
    disorder: OrderChanges | None
    advances_boxes: bool = False
    waits_at_choices: bool = False
    takes_steps: bool = False
    steps: deque[Progress] = field(default_factory=deque)
    steps_given: int = 0
    timed_steps: deque[tuple[int, Step]] = field(default_factory=deque)
    free_from: int = 0
    keys_free_from: int = 0
    held_in: int = -2


#: By their names in the format. In a `Served` and an `Until`, `game` is the engine itself.
CLASSES: dict[str, type] = {
    "World": WorldState, "LoadedMap": LoadedMap, "MapMemory": MapMemory, "Zone": Zone,
    "Caterpillar": Caterpillar, "Hero": Hero, "Npc": Npc, "NpcType": NpcType,
    "Route": Route, "Ride": Ride, "VehicleData": VehicleData, "Party": Party, "Member": Member,
    "OpenBox": OpenBox, "Menus": Menus, "Menu": Menu, "Item": Item, "Media": Media,
    "ShownString": ShownString, "Slice": Slice, "SliceTree": SliceTree, "SlicePlan": SlicePlan,
    "Timers": Timers, "Timer": Timer, "SavedGame": SavedGame, "Keys": Keys,
    "Player": _SavedPlayer, "Action": Action, "Disorder": OrderChanges,
    "Triggers": _SavedTriggers, "Trigger": Trigger, "Raised": Raised, "Until": Until,
    "Wants": _SavedWants, "WantSlots": WantSlots, "Want": Want, "Served": Served,
    "Floor": _SavedTurns, "Claimants": Claimants, "Scenes": SkippableScenes, "Begun": Begun,
    "References": GivenReferences, "Step": Step, "Progress": Progress,
}  # fmt: skip


def take(engine: Engine) -> dict[str, Any]:
    """All but what any `Core` has. It shares what it holds with the engine, so write it at once."""
    wants, player = engine.wants, engine.player
    turns = _copy_as(_SavedTurns, wants.box_turns)
    return {
        "multitasking": engine.multitasking,
        "no_implicit_waits": wants.no_implicit_waits,
        "milliseconds": engine.clock.milliseconds,
        "formation_cursor": engine.battles.cursor,
        "ending": engine.ending,
        "keys": engine.keys,
        "saves": engine.saves.by_slot,
        "forced_mode": engine.forced_mode,
        "has_begun": engine.has_begun,
        "world": _copy_as(WorldState, engine.world),
        "player": _copy_as(_SavedPlayer, player, disorder=player.order_changes),
        "triggers": _copy_as(_SavedTriggers, engine.triggers),
        "wants": _copy_as(_SavedWants, wants, floor=turns),
    }


def put_back(engine: Engine, state: Mapping[str, Any]) -> None:
    """Take up what `take` gave, once it has been written and read. The parts change in place."""
    wants, player = engine.wants, engine.player
    engine.multitasking = state["multitasking"]
    wants.no_implicit_waits = state["no_implicit_waits"]
    engine.clock.milliseconds = state["milliseconds"]
    engine.battles.cursor = state["formation_cursor"]
    engine.ending = state["ending"]
    copy_fields(state["keys"], engine.keys)
    engine.saves.by_slot = state["saves"]
    engine.forced_mode, engine.has_begun = state["forced_mode"], state["has_begun"]
    engine.world.take_up(state["world"])
    engine.world.quitting = engine.world.restarting = None
    copy_fields(state["player"], player, but="disorder")
    player.order_changes = state["player"].disorder
    copy_fields(state["triggers"], engine.triggers)
    vars(wants.slots).update(vars(state["wants"].slots))
    copy_fields(state["wants"].floor, wants.box_turns)
    for observer in engine.late_observers:
        engine.scheduler.observe(observer)


def _copy_as(kind: Any, source: object, **given: object) -> object:
    names = (each.name for each in fields(kind) if each.name not in given)
    return kind(**{name: getattr(source, name) for name in names}, **given)
