"""The six wants: what scripts ask of the engine, and when it obliges (section 6)."""

from typing import Final

from compat.core.faults import calls_of
from compat.core.state import Core
from compat.rules import map_changes, walking
from compat.rules.battles import Battles
from compat.rules.box_turns import QUEUED_SIZE, BoxTurns
from compat.rules.skipping import Skipping
from compat.rules.triggers import Triggers
from compat.world.keys import Keys
from compat.world.state import World
from scheduler.observer import Ending, Observer
from scheduler.thread import Thread
from scheduler.waits import Condition, Wait
from scheduler.wants import Owner, Want, WantSlots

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

    def __init__(self, game: Core, want: Want) -> None:
        self.game = game
        self.want = want

    def poll(self) -> int | None:
        want = self.want
        # Only bug 430 tests this before the want's time, and then it does not wait.
        if want.kind == LOAD or (want.pending and self.game.multitasking):
            return None
        if want.kind == BATTLE and want.owner is None:
            return int(self.game.supplied(_has_won)())
        return want.result

    def describe(self) -> str:
        return describe(self.want)


def _has_won(world: World) -> bool:
    return world.won_battle


class Wants(Observer):
    def __init__(
        self,
        core: Core,
        world: World,
        keys: Keys,
        triggers: Triggers,
        battles: Battles,
        skipping: Skipping,
    ) -> None:
        self._core, self._world, self._keys = core, world, keys
        self._triggers, self._battles, self._skipping = triggers, battles, skipping
        self.no_implicit_waits = False
        self.slots = WantSlots()
        self.box_turns = BoxTurns(core, world, triggers, self.slots)
        self._map_changed = False
        #: By caller, those in the slots of its branches that have ended in this tick.
        self._passed_on: dict[Thread, list[Want]] = {}

    def owner(self) -> Owner:
        """Whose slots the running script uses."""
        scheduler = self._core.scheduler
        current = scheduler.current
        is_shared = current and not current.branch_of and current.script in scheduler.blocking
        return None if is_shared else current

    # Asking

    def show_box(self, box: int, at_once: bool) -> None:
        owner = self.owner()
        if earlier := self.slots.get(owner, BOX):
            self._drop(earlier, "a later `show text box` took its place")
        if box > 0:
            self._core.meter.claim(QUEUED_SIZE)
            want = self._new(BOX, box)
            if at_once or self.box_turns.bars(owner):
                self.box_turns.show(want)
            else:
                self._core.note("asked-box", "asks for text box {box}", box=box)
                self.slots.add(want)

    def ask(self, kind: int, *arguments: int) -> Wait | int:
        """Return the caller's implicit wait, or the result if there is none (rule 6.6)."""
        want = self._new(kind, *arguments)
        owner = want.owner
        if self.no_implicit_waits and owner and kind != LOAD and not self.needs_a_turn(want):
            self._carry_out(want)
            return want.result
        if kind == TELEPORT and owner is None:
            map_changes.put_leader(self._world, *arguments)
        if earlier := self.slots.get(owner, kind):
            self._drop(earlier, "a later one took its place")
        self.slots.add(want)
        if kind == TELEPORT and owner is None:
            map_changes.end_map_scripts(self._core, self._world)
        return Served(self._core, want)

    def _new(self, kind: int, *arguments: int) -> Want:
        asker = self._core.scheduler.current
        return Want(kind, arguments, self.owner(), asker, self._skipping.around())

    def ask_to_load(self, slot: int, *arguments: int) -> Wait | int:
        return self.ask(LOAD, slot, *arguments)

    # Serving

    def serve(self) -> None:
        self.box_turns.review()
        self._map_changed, self._passed_on = False, {}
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
                if want.kind == BATTLE and self._world.dying and self._core.multitasking:
                    return
        self.box_turns.show_next()

    def take_load(self) -> Want | None:
        """The first load asked for, if any (rule 6.7)."""
        loads = (want for want in self.slots if want.kind == LOAD)
        if want := min(loads, key=lambda each: each.serial, default=None):
            self.slots.remove(want)
        return want

    def _is_stale(self, want: Want) -> bool:
        if want.kind not in (DOOR, USE_NPC) or not self._core.multitasking:
            return False
        if want.arguments[-1] == self._world.map_id:
            return False
        reason = f"it was meant for map {want.arguments[-1]}, and the map has changed"
        message = f"{describe(want)} is dropped: {reason}"
        self._core.faults.report("stale-want", message, calls_of(want.asker), is_error=False)
        self._drop(want, reason)
        return True

    def _must_wait(self, want: Want) -> bool:
        if want.kind == LOAD or self.needs_a_turn(want):
            return True
        return self._map_changed and self._core.multitasking and self._changes_map(want)

    def needs_a_turn(self, want: Want) -> bool:
        return want.kind == USE_NPC and self.box_turns.bars(want.owner)

    def _changes_map(self, want: Want) -> bool:
        if want.kind == DOOR:
            return map_changes.find_link(self._world, want.arguments[0]) is not None
        # A blocking thread's teleport cannot be put off, since it has half happened.
        return want.kind == TELEPORT and want.owner is not None

    def _carry_out(self, want: Want) -> None:
        core, world, triggers = self._core, self._world, self._triggers
        subject = want.arguments[0]
        want.pending = False
        if want.kind == BOX:
            self.box_turns.show(want)
            return
        core.note("want", "{want} is served", want.asker, want=describe(want))
        if want.kind == DOOR:
            fade = bool(want.arguments[1])
            self._map_changed |= map_changes.use_door(core, world, triggers, subject, fade)
        elif want.kind == BATTLE:
            want.result = int(self._battles.fight(subject, fade_delay=2))
            self._keys.forget_presses()
        elif want.kind == TELEPORT:
            if want.owner is not None:
                map_changes.put_leader(world, *want.arguments)
            map_changes.enter(core, world, triggers)
            world.restart_battle_countdown(core.random)
            self._map_changed = True
        elif want.kind == USE_NPC and (npc := world.map.npcs.get(subject)):
            showing = world.box
            walking.use_npc(core, world, triggers, npc, by_script=True)
            self.box_turns.take_if_changed(want, showing)

    # Dropping

    def ended(self, thread: Thread, how: Ending) -> None:
        if how is Ending.KILLED and thread.script is not self._core.scheduler.killer:
            shared = [want for want in self.slots.of(None) if want.kind != TELEPORT]
            for want in [*self._withdraw(thread), *(it for it in shared if it.asker is thread)]:
                self._drop(want, "its script was killed")
        elif thread.branch_of and how is Ending.FINISHED:
            queued = self.box_turns.queued_by(thread)
            if pending := [*self.slots.of(thread), *self._passed_on.pop(thread, ())]:
                self._passed_on.setdefault(thread.branch_of, []).extend(pending)
            for want in [*pending, *queued]:
                want.asker = thread.branch_of
            if queued:
                self.box_turns.recount()

    def _withdraw(self, thread: Thread) -> list[Want]:
        passed_on = (it for it in self._passed_on.pop(thread, ()) if it.pending)
        queued = self.box_turns.withdraw(self.box_turns.queued_by(thread))
        return [*self.slots.of(thread), *passed_on, *queued]

    def drop_boxes_of(self, scene: int) -> None:
        turns = self.box_turns
        self._core.meter.charge(len(turns.queue) + len(self.slots.by_owner))
        queued = turns.withdraw([want for want in turns.queue if scene in want.scenes])
        for want in [*(it for it in self.slots if it.kind == BOX and scene in it.scenes), *queued]:
            self._drop(want, "its scene was skipped")

    def recovered(self) -> None:
        self.slots.tidy()
        self.box_turns.recount()

    def clear(self, reason: str) -> None:
        for want in [*self.slots, *self.box_turns.clear()]:
            self._drop(want, reason)

    def _drop(self, want: Want, reason: str) -> None:
        if self.slots.get(want.owner, want.kind) is want:
            self.slots.remove(want)
        details = {"want": describe(want), "reason": reason}
        self._core.note("dropped-want", "{want} is dropped: {reason}", want.asker, **details)
