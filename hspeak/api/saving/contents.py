"""The names that the format gives to what a save holds. docs/saving.md says how to change it."""

from functools import cache
from typing import Any

from compat.core.scripts import Origin
from hspeak.api.clock import Countdown
from hspeak.api.instances import Alarm, InstanceRole, Placed
from hspeak.api.saving.graph import SavedClass
from hspeak.api.waiting import HostWait
from hspeak.play.run import Run
from scheduler.branches import Branching, BranchState
from scheduler.joins import BranchGroup, Join, JoinChildren
from scheduler.snapshot import Snapshot, Standing
from scheduler.tidying import Armed, Tidying, Victims

_KINDS: dict[str, type] = {
    "Alarm": Alarm,
    "Armed": Armed,
    "Branch": BranchState,
    "BranchGroup": BranchGroup,
    "Branching": Branching,
    "Countdown": Countdown,
    "Errand": InstanceRole,
    "HostWait": HostWait,
    "Join": Join,
    "JoinChildren": JoinChildren,
    "Origin": Origin,
    "Placed": Placed,
    "Snapshot": Snapshot,
    "Standing": Standing,
    "Tidying": Tidying,
    "Victims": Victims,
}

# The fields of each in the format. `field=attribute` is for an attribute that has another name.
_FIELDS = {
    "Action": "tick verb numbers",
    "Alarm": "due serial handle id period",
    "Armed": "call owner",
    "Begun": "scenes walker",
    "Branch": "number endless started sweep_at",
    "BranchGroup": "live races winner reported",
    "Branching": "groups states blockers",
    "Caterpillar": "ranks trail displaced",
    "Claimants": "live ended",
    "Countdown": "left",
    "Disorder": "order shuffle delays delays_by_id=_delays_by_id",
    "Errand": "placed sender alarm",
    "Floor": "taken_in holder queue queued=_queued",
    "Hero": "x y z direction dx dy stride route speed",
    "HostWait": "waiter arguments data",
    "Item": "handle caption words extra hidden disabled",
    "Join": "target reported",
    "JoinChildren": "descendants reported",
    "Keys": "down struck mouse_x mouse_y mouse_region values held_for released",
    "LoadedMap": "id width height settings walls layers npc_types npcs zones",
    "MapMemory": "settings npcs npc_types layers walls zones sizes",
    "Media": """song music_volume sound_volume strings takes_text animation_offsets sound_ends
        paused_sounds tilesets animation_steps corner faded_to shown_colours""",
    "Member": """id serial name locked pictures palettes level levels_gained experience current
        maximum base level_mp default_weapon equipment spells just_learnt resistances hand
        fights_by_itself""",
    "Menu": "handle id words items cursor",
    "Menus": "stack next_handle next_item_handle cursors",
    "Npc": """x y z direction dx dy stride route slot type pool visible obstructs usable moves
        ignores_walls held_up retry_in extra""",
    "NpcType": """picture palette movement speed box facing_rule item pushability activation
        first_tag second_tag onetime_flag script argument vehicle movement_zone avoidance_zone
        ignores_walls pathfinding_rule name""",
    "OpenBox": "id text lines_revealed choice acts_as scenes lines",
    "Origin": "name id blocking",
    "Party": "slots joined inventory",
    "Placed": "script variables handle alarms threads settings",
    "Player": """automatic actions outcomes seed disorder advances_boxes waits_at_choices
        takes_steps steps steps_given timed_steps free_from keys_free_from held_in""",
    "Progress": "step number begun waited waited_in_control tries most_tries route stride goals",
    "Raised": "trigger script arguments map",
    "References": "latest by_script may_be_stale",
    "Ride": "id vehicle slot speed_on_foot stage shore still_for",
    "Route": "tile quarry stops_on_reaching patience still_for",
    "SavedGame": "world globals strings slices values",
    "Served": "want",
    "Scenes": "live last moves",
    "ShownString": "x y bits colour background",
    "Slice": """kind lookup x y width height visible protected text extra traits handle parent
        previous next first last count""",
    "SlicePlan": "parent kind numbers text extra",
    "SliceTree": """special by_handle last_handle size walkabouts moving lively fitted disturbed
        unmeasured""",
    "Snapshot": """live ancestors blocking last_handle last_in_order blocking_calls branching
        tidying""",
    "Standing": "thread parent paused turns wait result",
    "Step": "verb what numbers actions place at_once optional",
    "Tidying": "armed running scripts newest",
    "Timer": "count speed ticks trigger arguments string flags",
    "Timers": "allocated by_id",
    "Trigger": """NEW_GAME LOAD_GAME GAME_OVER MENU_KEY AUTORUN AFTER_BATTLE INSTEAD_OF_BATTLE
        EACH_STEP KEYPRESS NPC TEXT_BOX TIMER MENU_ITEM MENU_CLOSE VEHICLE INN ADD_HERO REMOVE_HERO
        MOVE_HERO""",
    "Triggers": "suspended queue delayed causes running=_running interrupted=_interrupted",
    "Until": "test numbers",
    "VehicleData": """name speed elevation formation_set use_button menu_button riding_tag on_mount
        on_dismount passes_walls_on blocked_by mount_from dismount_to passes_walls activates_npcs
        uses_doors dismounts_ahead dismounts_through_walls ignores_harm shows_leader shows_party
        has_shadow""",
    "Victims": "stopped blocking starters",
    "Want": "kind arguments owner asker pending result serial scenes",
    "Wants": "slots floor",
    "WantSlots": "by_owner last_serial=_last_serial",
    "World": """general global_npc_types map_id map remembered_maps heroes party ride media
        formations loaded_palette colours interface_colours tick_override sound_slots checks_death
        enemy_words enemy_names money tags onetime_flags timers menus slices camera_x
        camera_y last_view box speaker speaker_faced battle_countdown last_formation won_battle
        dying fade_delay fade_is_optional mouse_enabled last_save_slot unshown_box
        song_before_box claims scenes map_scripts references bought""",
    "Zone": "name tiles extra",
}
# The attributes that point back at a part of the machine, and so are not saved.
_LINKS = {
    "Countdown": {"clock": "clock"},
    "Served": {"game": "core"},
    "Until": {"game": "core"},
}


@cache
def classes(has_world: bool) -> dict[str, SavedClass]:
    """A `Machine` never loads the OHRRPGCE's world."""
    kinds = _KINDS
    if has_world:
        from compat.saved import CLASSES

        kinds = kinds | CLASSES
    return {name: _saved_class(name, kind) for name, kind in kinds.items()}


def _saved_class(name: str, kind: type) -> SavedClass:
    pairs = (each.split("=") for each in _FIELDS[name].split())
    return SavedClass(kind, {pair[0]: pair[-1] for pair in pairs}, _LINKS.get(name, {}))


def world_of(run: Run) -> dict[str, Any]:
    if run.engine is None:
        return {}
    from compat.saved import take

    return take(run.engine)
