"""Save slots, which scripts number from 1."""

from compat.base.errors import ScriptError, in_range
from compat.commands.declare import command
from compat.core.core import GLOBALS
from compat.engine import Engine
from compat.world import saves
from compat.world.saves import SavedGame
from scheduler.waits import Wait


def _slot(slot: int) -> int:
    return in_range(slot, 1, saves.SLOTS, "save slot")


@command(166)
def save_in_slot(game: Engine, slot: int) -> None:
    saves.save(game, _slot(slot))


@command(174, waits=True)
def load_from_slot(game: Engine, *slot_and_arguments: int) -> Wait | int:
    if not slot_and_arguments:
        raise ScriptError("`load from slot` needs a slot")
    used = saves.is_used(game, _slot(slot_and_arguments[0]))
    return game.wants.ask_to_load(*slot_and_arguments) if used else 0


@command(171)
def save_slot_used(game: Engine, slot: int = 1) -> bool:
    return saves.is_used(game, _slot(slot))


@command(175)
def delete_save(game: Engine, slot: int = 1) -> None:
    game.saves.pop(_slot(slot), None)


@command(167)
def last_save_slot(game: Engine) -> int:
    return game.world.last_save_slot


@command(674)
def set_last_save_slot(game: Engine, slot: int = -1) -> None:
    game.world.last_save_slot = slot and _slot(slot)


@command(172)
def import_globals(game: Engine, slot: int = 1, first: int = -1, last: int = -1) -> int:
    saved = game.saves.get(_slot(slot), SavedGame()).globals
    if first == -1:
        first, last = 0, GLOBALS - 1
    if last == -1:
        return saved.get(first, 0)
    if 0 <= first <= last < GLOBALS:
        game.globals[first : last + 1] = [saved.get(id, 0) for id in range(first, last + 1)]
    return 0


@command(173)
def export_globals(game: Engine, slot: int = 1, first: int = 0, last: int = GLOBALS - 1) -> None:
    _slot(slot)
    if 0 <= first <= last < GLOBALS:
        saved = game.saves.setdefault(slot, SavedGame())
        others = {id: value for id, value in saved.globals.items() if not first <= id <= last}
        saved.globals = others | saves.globals_in_use(game, first, last)
