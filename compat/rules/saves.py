"""The game's own save slots. They last as long as the run, and hold no scripts or timers."""

from contextlib import suppress
from copy import copy, deepcopy
from itertools import compress, count

from compat.base.errors import ScriptError
from compat.core.meter import BYTES_IN_A_PASS, size_of
from compat.core.state import GLOBALS, Core
from compat.data.words import Bit, General
from compat.rules import heroes, screens
from compat.rules.triggers import Triggers
from compat.rules.wants import Wants
from compat.world import layers
from compat.world.slices import contents
from compat.world.slices.slice import bytes_in
from compat.world.state import SavedGame, World, WorldState
from compat.world.text_codes import expand, expand_saved
from compat.world.walkers import Hero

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
_LAST_SLOT, _MENU, _QUIT = -1, -2, -3
# Most globals are never touched, and comparing a stretch of them is quicker than searching it.
_UNUSED = [0] * 500
# The work of copying a hero, of describing a slice, and of sizing up a slot.
_COPY_COST, _PLAN_COST, _SLOT_COST = 1500, 50, 40
# The bytes that a saved global or tag takes, and a saved slice.
_ENTRY_SIZE, _PLAN_SIZE = 80, 500


class SaveSlots:
    def __init__(self, core: Core, world: World, triggers: Triggers, wants: Wants) -> None:
        self._core, self._world, self._triggers, self._wants = core, world, triggers, wants
        self.by_slot: dict[int, SavedGame] = {}
        core.meter.holders.append(lambda: sum(map(self._bytes_in, self.by_slot.values())))
        core.values.roots.append(lambda: [(*it.values.values(),) for it in self.by_slot.values()])

    def _bytes_in(self, saved: SavedGame) -> int:
        plans = [plan for plans in saved.slices for plan in plans]
        texts, entries = list(saved.strings), len(saved.globals)
        if kept := saved.world:
            texts += [member.name for member in kept.party.members]
            entries += len(kept.tags) + len(kept.onetime_flags)
        self._core.meter.charge(_SLOT_COST + 4 * len(plans) + len(texts))
        held = sum(map(size_of, texts)) + sum(map(bytes_in, plans))
        return held + _ENTRY_SIZE * entries + _PLAN_SIZE * len(plans)

    def keep(self, slot: int, saved: SavedGame) -> None:
        size, meter = self._bytes_in(saved), self._core.meter
        meter.pay(size // BYTES_IN_A_PASS)
        meter.claim(size - self._bytes_in(self.by_slot.get(slot, SavedGame())))
        self.by_slot[slot] = saved

    def is_used(self, slot: int) -> bool:
        return slot in self.by_slot and self.by_slot[slot].world is not None

    def expand(self, text: str, slot: int) -> str:
        """Fill in codes from a slot, or with 0 the game in play."""
        if not slot:
            return expand(self._core, self._world, text)
        return expand_saved(self._core, self._world, text, self.by_slot.get(slot))

    def globals_in_use(self, first: int = 0, last: int = GLOBALS - 1) -> dict[int, int]:
        found: dict[int, int] = {}
        self._core.meter.pay((last - first) // 16)
        for start in range(first, last + 1, len(_UNUSED)):
            values = self._core.globals[start : min(start + len(_UNUSED), last + 1)]
            if values != _UNUSED:
                self._core.meter.pay(len(values))
                found.update(zip(compress(count(start), values), filter(None, values), strict=True))
        return found

    def save(self, slot: int) -> None:
        core, world = self._core, self._world
        party, keeps_slices = world.party, world.data.saves_keep_slices
        copies = 10 + len(party.members) + (len(party.inventory) + len(world.media.strings)) // 8
        core.meter.pay(_COPY_COST * copies + _PLAN_COST * world.slices.size * keeps_slices)
        kept = WorldState(list(world.general), [])
        _copy_progress(world, kept)
        kept.heroes, kept.party = deepcopy(world.heroes), deepcopy(world.party)
        strings = list(core.strings) if world.data.saves_keep_strings else []
        saved = SavedGame(kept, self.globals_in_use(), strings)
        if core.values.globals:
            saved.values = core.values.copied_together(core.values.globals, can_refuse=True)
        kept.media.strings = deepcopy(world.media.strings) if strings else {}
        if keeps_slices:
            saved.slices = list(map(contents.describe, layers.script_layer(world).children()))
        self.keep(slot, saved)
        world.last_save_slot = slot
        core.note("saved", "the game is saved in slot {slot}", slot=slot)

    def restore(self, slot: int) -> None:
        """Fill a world that has just been reset."""
        saved, core, world = self.by_slot[slot], self._core, self._world
        kept = saved.world
        assert kept is not None
        for word in _SAVED_WORDS + (() if world.bit(Bit.SAVES_OMIT_SCRIPTS) else _SCRIPT_WORDS):
            world.general[word] = kept.general[word]
        world.general[General.SUSPENDED] = kept.general[General.SUSPENDED] & _SAVED_SUSPENSIONS
        world.last_save_slot = slot
        _copy_progress(kept, world)
        world.heroes.ranks = [Hero(it.x, it.y, 0, it.direction) for it in kept.heroes.ranks]
        world.heroes.smooth(world.heroes.spacing(world.general))
        core.globals[:] = [0] * GLOBALS
        for id, value in saved.globals.items():
            core.globals[id] = value
        if saved.values:
            self._restore_values(saved)
        core.strings[: len(saved.strings)] = saved.strings
        world.media.strings = deepcopy(kept.media.strings)
        for plans in saved.slices:
            layer = layers.script_layer(world)
            contents.build(world.data.slices, world.box_styles, world.slices, plans, layer)
        heroes.restore(world, self._triggers, deepcopy(kept.party))

    def _restore_values(self, saved: SavedGame) -> None:
        """The scripts may have been edited since."""
        from compat.core.fitting import Fitter, Misfit

        values = self._core.values
        copies, fitter = values.copied_together(saved.values), Fitter(values.records)
        for name in (name for name in values.kinds if name in copies):
            with suppress(Misfit):
                values.globals[name] = fitter.fitted(copies[name], values.kinds[name])

    def act_for_box(self, delete: int, save_in: int, load: int) -> None:
        if self.is_used(slot := self._chosen(delete)):
            del self.by_slot[slot]
        if save_in == _MENU:
            self.save_menu()
        elif slot := self._chosen(save_in):
            self._try_to_save(slot, "a text box")
        if load == _QUIT:
            self._world.quit("a text box ended the game")
        elif load == _MENU:
            self.load_menu()
        elif self.is_used(slot := self._chosen(load)):
            self._wants.ask_to_load(slot)

    def _try_to_save(self, slot: int, by: str) -> None:
        try:
            self.save(slot)
        except ScriptError as error:
            self._core.complain(f"{by} could not save the game: {error}")

    def save_menu(self, saves: bool = True) -> int:
        """Return the slot that is picked, or 0."""
        if (slot := screens.slot_to_save_in(self._core)) and saves:
            self._try_to_save(slot, "the save menu")
        return slot

    def load_menu(self, loads: bool = True) -> int:
        """Return the slot that is picked, or 0."""
        used = {slot: saved for slot, saved in self.by_slot.items() if saved.world}
        if (slot := screens.slot_to_load(self._core, used)) and loads:
            self._wants.ask_to_load(slot)
        return slot

    def _chosen(self, slot: int) -> int:
        """0 for none."""
        return self._world.last_save_slot if slot == _LAST_SLOT else max(slot, 0)


def _copy_progress(source: WorldState, target: WorldState) -> None:
    """What goes into a slot, and comes out of it, just as it is."""
    target.map_id, target.money = source.map_id, source.money
    target.battle_countdown, target.bought = source.battle_countdown, dict(source.bought)
    target.ride = copy(source.ride)
    target.camera_x, target.camera_y = source.camera_x, source.camera_y
    target.tags, target.onetime_flags = set(source.tags), set(source.onetime_flags)
