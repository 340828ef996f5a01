"""Save slots, which scripts number from 1."""

from dataclasses import replace

from compat.base.errors import ScriptError, in_range
from compat.commands.declare import command
from compat.core.state import GLOBALS, Core
from compat.rules.saves import SaveSlots
from compat.rules.wants import Wants
from compat.world.state import SAVE_SLOTS, SavedGame, World
from scheduler.thread import AlreadyEnded
from scheduler.waits import Wait


def _slot(slot: int) -> int:
    return in_range(slot, 1, SAVE_SLOTS, "save slot")


@command(166)
def save_in_slot(saves: SaveSlots, slot: int) -> None:
    saves.save(_slot(slot))


@command(174, waits=True, cost=20)
def load_from_slot(wants: Wants, saves: SaveSlots, *slot_and_arguments: int) -> Wait | int:
    if not slot_and_arguments:
        raise ScriptError("`load from slot` needs a slot")
    used = saves.is_used(_slot(slot_and_arguments[0]))
    return wants.ask_to_load(*slot_and_arguments) if used else 0


@command(170, noted=True, cost=20)
def save_menu(saves: SaveSlots, really_save: int = -1) -> int:
    return saves.save_menu(bool(really_save))


@command(234, noted=True, cost=20)
def load_menu(core: Core, saves: SaveSlots, really_load: int = 1, offers_new_game: int = 1) -> int:
    """With no step to answer it, it is as if there were no saved games."""
    if (slot := saves.load_menu(bool(really_load))) and really_load:
        # The load would end them all anyway, and this one must not go on until then.
        core.scheduler.clear()
        raise AlreadyEnded
    return slot


@command(171)
def save_slot_used(saves: SaveSlots, slot: int = 1) -> bool:
    return saves.is_used(_slot(slot))


@command(175)
def delete_save(saves: SaveSlots, slot: int = 1) -> None:
    saves.by_slot.pop(_slot(slot), None)


@command(167)
def last_save_slot(world: World) -> int:
    return world.last_save_slot


@command(674)
def set_last_save_slot(world: World, slot: int = -1) -> None:
    world.last_save_slot = slot and _slot(slot)


@command(172)
def import_globals(
    core: Core, saves: SaveSlots, slot: int = 1, first: int = -1, last: int = -1
) -> int:
    saved = saves.by_slot.get(_slot(slot), SavedGame()).globals
    if first == -1:
        first, last = 0, GLOBALS - 1
    if last == -1:
        return saved.get(first, 0)
    if 0 <= first <= last < GLOBALS:
        core.meter.pay(last - first)
        core.globals[first : last + 1] = [saved.get(id, 0) for id in range(first, last + 1)]
    return 0


@command(173)
def export_globals(
    core: Core, saves: SaveSlots, slot: int = 1, first: int = 0, last: int = GLOBALS - 1
) -> None:
    _slot(slot)
    if 0 <= first <= last < GLOBALS:
        saved = saves.by_slot.get(slot, SavedGame())
        core.meter.pay(len(saved.globals))
        others = {id: value for id, value in saved.globals.items() if not first <= id <= last}
        saves.keep(slot, replace(saved, globals=others | saves.globals_in_use(first, last)))
