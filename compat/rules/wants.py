"""The six wants: what scripts ask of the engine, and when it obliges (section 6)."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from compat.core.faults import calls_of
from compat.rules.floor import Floor
from compat.world import battles, maps, npcs
from scheduler.observer import Ending, Observer
from scheduler.thread import Thread
from scheduler.waits import Condition, Wait
from scheduler.wants import Owner, Want, WantSlots

if TYPE_CHECKING:
    from compat.engine import Engine

# Each kind's arguments start with its subject. A door's and an NPC's end with the map that they
# were asked for on.
BOX, DOOR, BATTLE, TELEPORT, USE_NPC, LOAD = range(6)

_WORDING: Final = (
    "text box {}",
    "door {}",
    "the battle with formation {}",
    "the teleport to map {}",
    "the use of the NPC in slot {}",
    "the load from slot {}",
)


def describe(want: Want) -> str:
    return _WORDING[want.kind].format(*want.arguments)


class Served(Condition):
    """The implicit wait of a command that makes a want."""

    __slots__ = ("game", "want")

    def __init__(self, game: Engine, want: Want) -> None:
        self.game = game
        self.want = want

    def poll(self) -> int | None:
        want = self.want
        # Only bug 430 tests this before the want's time, and then it does not wait.
        if want.kind == LOAD or (want.pending and self.game.multitasking):
            return None
        if want.kind == BATTLE and want.owner is None:
            return int(self.game.world.won_battle)
        return want.result

    def describe(self) -> str:
        return describe(self.want)


class Wants(Observer):
    def __init__(self, game: Engine) -> None:
        self._game = game
        self.slots = WantSlots()
        self.floor = Floor(game)
        self._map_changed = False

    def owner(self) -> Owner:
        """Whose slots the running script uses."""
        scheduler = self._game.scheduler
        current = scheduler.current
        return None if current is None or current.script in scheduler.blocking else current

    # Asking

    def show_box(self, box: int, at_once: bool) -> None:
        owner, asker = self.owner(), self._game.scheduler.current
        if earlier := self.slots.get(owner, BOX):
            self._drop(earlier, "a later `show text box` took its place")
        if box > 0:
            want = Want(BOX, (box,), owner, asker)
            if at_once or self.floor.bars(owner):
                self.floor.show(want)
            else:
                self.slots.add(want)

    def ask(self, kind: int, *arguments: int) -> Wait | int:
        """Return the caller's implicit wait, or the result if there is none (rule 6.6)."""
        game, owner = self._game, self.owner()
        want = Want(kind, arguments, owner, game.scheduler.current)
        if game.no_implicit_waits and owner and kind != LOAD and not self.needs_floor(want):
            self._carry_out(want)
            return want.result
        if kind == TELEPORT and owner is None:
            maps.put_leader(game, *arguments)
        if earlier := self.slots.get(owner, kind):
            self._drop(earlier, "a later one took its place")
        self.slots.add(want)
        return Served(game, want)

    def ask_to_load(self, slot: int, *arguments: int) -> Wait | int:
        return self.ask(LOAD, slot, *arguments)

    # Serving

    def serve(self) -> None:
        self.floor.review()
        self._map_changed = False
        owners = self.slots.owners()
        if self.slots.get(None, TELEPORT):
            # The map's number has changed already, so nothing else should see the old map.
            owners.sort(key=lambda owner: owner is not None)
        for owner in owners:
            for want in self.slots.of(owner):
                if not want.pending or self._is_stale(want):
                    continue
                if self._must_wait(want):
                    break
                self.slots.remove(want)
                self._carry_out(want)
                if want.kind == BATTLE and self._game.world.dying and self._game.multitasking:
                    return
        self.floor.show_next()

    def take_load(self) -> Want | None:
        """The first load asked for, if any (rule 6.7)."""
        loads = (want for want in self.slots if want.kind == LOAD)
        if want := min(loads, key=lambda each: each.serial, default=None):
            self.slots.remove(want)
        return want

    def _is_stale(self, want: Want) -> bool:
        game = self._game
        if want.kind not in (DOOR, USE_NPC) or not game.multitasking:
            return False
        if want.arguments[-1] == game.world.map_id:
            return False
        reason = f"it was meant for map {want.arguments[-1]}, and the map has changed"
        message = f"{describe(want)} is dropped: {reason}"
        game.faults.report("stale-want", message, calls_of(want.asker), is_error=False)
        self._drop(want, reason)
        return True

    def _must_wait(self, want: Want) -> bool:
        if want.kind == LOAD or self.needs_floor(want):
            return True
        return self._map_changed and self._game.multitasking and self._changes_map(want)

    def needs_floor(self, want: Want) -> bool:
        return want.kind == USE_NPC and self.floor.bars(want.owner)

    def _changes_map(self, want: Want) -> bool:
        if want.kind == DOOR:
            return maps.find_link(self._game, want.arguments[0]) is not None
        # A blocking thread's teleport cannot be put off, since it has half happened.
        return want.kind == TELEPORT and want.owner is not None

    def _carry_out(self, want: Want) -> None:
        game, subject = self._game, want.arguments[0]
        want.pending = False
        if want.kind == BOX:
            self.floor.show(want)
            return
        game.note("want", "{want} is served", want.asker, want=describe(want))
        if want.kind == DOOR:
            self._map_changed |= maps.use_door(game, subject, fade=bool(want.arguments[1]))
        elif want.kind == BATTLE:
            want.result = int(battles.fight(game, subject, fade_delay=2))
            game.keys.forget_presses()
        elif want.kind == TELEPORT:
            if want.owner is not None:
                maps.put_leader(game, *want.arguments)
            maps.enter(game)
            battles.restart_countdown(game)
            self._map_changed = True
        elif want.kind == USE_NPC and (npc := game.world.map.npcs.get(subject)):
            showing = game.world.box
            npcs.use(game, npc, by_script=True)
            self.floor.take_if_changed(want.owner, showing)

    # Dropping

    def ended(self, thread: Thread, how: Ending) -> None:
        if how is not Ending.KILLED or thread is self._game.scheduler.current:
            return
        shared = [want for want in self.slots.of(None) if want.kind != TELEPORT]
        for want in [*self.slots.of(thread), *shared, *self.floor.withdraw(thread)]:
            if want.asker is thread:
                self._drop(want, "its script was killed")

    def clear(self, reason: str) -> None:
        for want in [*self.slots, *self.floor.clear()]:
            self._drop(want, reason)

    def _drop(self, want: Want, reason: str) -> None:
        if self.slots.get(want.owner, want.kind) is want:
            self.slots.remove(want)
        details = {"want": describe(want), "reason": reason}
        self._game.note("dropped-want", "{want} is dropped: {reason}", want.asker, **details)
