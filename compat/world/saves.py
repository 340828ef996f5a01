"""The game's own save slots. They last as long as the run, and hold no scripts or timers."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass, field
from itertools import compress, count
from typing import TYPE_CHECKING, Final

from compat.core.core import GLOBALS
from compat.data.slices import SlicePlan
from compat.data.words import Bit, General
from compat.world import heroes, party
from compat.world.slices import contents, layers

if TYPE_CHECKING:
    from compat.engine import Engine
    from compat.world.state import World

SLOTS: Final = 1000

_SAVED_WORDS = (
    *range(General.CAMERA_MODE, General.SECONDS + 1),
    General.DAMAGE_CAP,
    *range(General.STAT_CAP, General.STAT_CAP + 12),
    General.LAST_INVENTORY_SLOT,
    General.LEVEL_CAP,
)
_SCRIPT_WORDS = (General.GAME_OVER_SCRIPT, General.LOAD_GAME_SCRIPT)
_SAVED_SUSPENSIONS = (1 << 10) - 1
# What a box can give in place of a slot.
_LAST_SLOT, _QUIT = -1, -3
# Most globals are never touched, and comparing a stretch of them is quicker than searching it.
_UNUSED = [0] * 500


@dataclass(slots=True)
class SavedGame:
    #: None if the slot holds only exported globals.
    world: World | None = None
    #: Those that are not 0.
    globals: dict[int, int] = field(default_factory=dict)
    strings: list[str] = field(default_factory=list)
    #: Each child of the script layer, if the game saves those.
    slices: list[list[SlicePlan]] = field(default_factory=list)


def is_used(game: Engine, slot: int) -> bool:
    return slot in game.saves and game.saves[slot].world is not None


def globals_in_use(game: Engine, first: int = 0, last: int = GLOBALS - 1) -> dict[int, int]:
    found: dict[int, int] = {}
    for start in range(first, last + 1, len(_UNUSED)):
        values = game.globals[start : min(start + len(_UNUSED), last + 1)]
        if values != _UNUSED:
            found.update(zip(compress(count(start), values), filter(None, values), strict=True))
    return found


def save(game: Engine, slot: int) -> None:
    world = game.world
    world.last_save_slot = slot
    kept = type(world)(list(world.general), [], world.map_id, money=world.money)
    kept.battle_countdown, kept.camera_x, kept.camera_y = (
        world.battle_countdown,
        world.camera_x,
        world.camera_y,
    )
    kept.heroes, kept.party = deepcopy(world.heroes), deepcopy(world.party)
    kept.tags, kept.onetime_flags = set(world.tags), set(world.onetime_flags)
    strings = list(game.strings) if game.data.saves_keep_strings else []
    game.saves[slot] = SavedGame(kept, globals_in_use(game), strings)
    kept.media.strings = deepcopy(world.media.strings) if strings else {}
    if game.data.saves_keep_slices:
        game.saves[slot].slices = list(map(contents.describe, layers.script_layer(game).children()))
    game.note("saved", "the game is saved in slot {slot}", slot=slot)


def restore(game: Engine, slot: int) -> None:
    """Fill a world that has just been reset."""
    saved, world = game.saves[slot], game.world
    kept = saved.world
    assert kept is not None
    for word in _SAVED_WORDS + (() if world.bit(Bit.SAVES_OMIT_SCRIPTS) else _SCRIPT_WORDS):
        world.general[word] = kept.general[word]
    world.general[General.SUSPENDED] = kept.general[General.SUSPENDED] & _SAVED_SUSPENSIONS
    world.map_id, world.money, world.last_save_slot = kept.map_id, kept.money, slot
    world.battle_countdown, world.camera_x, world.camera_y = (
        kept.battle_countdown,
        kept.camera_x,
        kept.camera_y,
    )
    world.tags, world.onetime_flags = set(kept.tags), set(kept.onetime_flags)
    world.heroes.ranks = [
        heroes.Hero(each.x, each.y, 0, each.direction) for each in kept.heroes.ranks
    ]
    world.heroes.smooth(heroes.spacing(world))
    for id, value in saved.globals.items():
        game.globals[id] = value
    game.strings[: len(saved.strings)] = saved.strings
    world.media.strings = deepcopy(kept.media.strings)
    for plans in saved.slices:
        contents.build(game.data.slices, world.slices, plans, layers.script_layer(game))
    party.restore(game, deepcopy(kept.party))


def act_for_box(game: Engine, delete: int, save_in: int, load: int) -> None:
    game.saves.pop(_chosen(game, delete), None)
    if slot := _chosen(game, save_in):
        save(game, slot)
    if load == _QUIT:
        game.quit("a text box ended the game")
    elif is_used(game, slot := _chosen(game, load)):
        game.wants.ask_to_load(slot)


def _chosen(game: Engine, slot: int) -> int:
    """0 for none. Nobody is there to answer a save or load menu, so it is cancelled."""
    return game.world.last_save_slot if slot == _LAST_SLOT else max(slot, 0)
