"""Reports an error when a run of a source meets a case in which its lowered game must differ.

docs/shipping.md lists the cases. `_role` and `_check_role` mirror runtime/triggers.hss.
"""

import re
from collections import Counter
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from compat.core.faults import calls_of
from compat.core.state import Event, Listener
from compat.core.waits import Until
from compat.data.words import Bit, General, MapSetting
from compat.engine import Engine
from compat.rules import boxes
from compat.rules.controls import key_is_typed
from compat.rules.triggers import Raised, Trigger
from compat.rules.wants import BOX
from hspeak.language.compiler.program import Program
from scheduler.observer import Ending
from scheduler.thread import Thread

if TYPE_CHECKING:
    from hspeak.targets.lowering.survey import Survey

#: The engine's 128 frames, less the dispatcher's and those needed to record a trigger.
MOST_TRIGGERS = 118
#: Past this many, a lowered game's timers share one frame.
_MOST_TIMER_FRAMES = 65
#: A lowered game's memory cannot hold more than this, however small they are.
MOST_SCRIPTS = 97_000

_PARTY_WORDS = (General.ADD_HERO_SCRIPT, General.REMOVE_HERO_SCRIPT, General.MOVE_HERO_SCRIPT)
#: The one pair of wants that the engine serves in the same order as a run.
_DOOR_THEN_BATTLE = re.compile(r"door [^|]*\|the battle [^|]*")
_ROLES = "give each trigger a plotscript of its own, which can call this one"


class _Role(NamedTuple):
    """What a lowered script takes to have triggered it."""

    is_checked: bool
    #: Only triggers of one kind have arguments that can be compared.
    kind: object = None
    is_keypress: bool = False


class Watcher(Listener):
    def __init__(self, engine: Engine, program: Program) -> None:
        self._engine, self._world = engine, engine.world
        self.program = program
        self._is_dispatching = False
        self._is_opening = True
        #: The triggers that the engine has started in this tick, and the wants that it has served.
        self._queued: list[Raised] = []
        self._served: list[str] = []
        #: How many ancestors each live script has had, by its handle.
        self._generations: dict[int, int] = {}
        self._tick = engine.ticks
        self._signatures: dict[Thread, object] = {}
        self._running: Counter[object] = Counter()
        self._verdict: tuple[Program, Survey | None] | None = None
        engine.triggers.on_skipped = self._check_skipped

    def _survey(self) -> "Survey | None":
        """None for a game that cannot differ, as one whose scripts are all blocking cannot."""
        # Only a run that meets a case pays for this import.
        from hspeak.targets.lowering.survey import Survey

        program, engine = self.program, self._engine
        if self._verdict is None or self._verdict[0] is not program:
            is_meant = program.wants_multitasking() and engine.multitasking
            survey = Survey(program, engine.data) if is_meant else None
            self._verdict = program, survey if survey and survey.needs_dispatcher else None
        return self._verdict[1]

    def _report(self, what: str, by: Thread | None) -> None:
        # An input file that changes the order asks for what the engine never does anyway.
        if not self._engine.player.order_changes and self._survey():
            self._engine.faults.report(
                "differs-in-engine", f"in the OHRRPGCE, {what}", calls_of(by)
            )

    def restored(self) -> None:
        """The run has been put in the middle of a game."""
        self._is_dispatching, self._is_opening = self._engine.ticks > 0, not self._engine.ticks

    def _catch_up(self) -> None:
        """Forget what held only for an earlier tick."""
        if self._tick != self._engine.ticks:
            self._tick = self._engine.ticks
            self._is_opening &= not self._is_dispatching
            self._queued.clear()
            self._served.clear()

    # Triggers

    def started(self, thread: Thread) -> None:
        self._catch_up()
        engine = self._engine
        if engine.scheduler.thread_count == MOST_SCRIPTS + 1:
            self._report(f"there is no room for over {MOST_SCRIPTS:,} running scripts", thread)
        if not thread.branch_of and (parent := thread.script.parent):
            generation = self._generations[thread.handle] = (
                self._generations.get(parent.handle, 0) + 1
            )
            if generation == MOST_SCRIPTS:
                self._check_relay(thread)
        if raised := engine.triggers.causes.get(thread):
            if engine.scheduler.current is None:
                self._check_start(thread, raised)
                self._check_queue(thread, raised)
            self._check_role(thread, raised)
        self._is_dispatching = True

    def ended(self, thread: Thread, how: Ending) -> None:
        if thread is thread.script.main:
            self._generations.pop(thread.handle, None)
        if signature := self._signatures.pop(thread, None):
            self._running[signature] -= 1
            if not self._running[signature]:
                del self._running[signature]

    def _check_relay(self, thread: Thread) -> None:
        """A lowered game cannot see that no variable names an ancestor any longer."""
        calls = calls_of(self._engine.scheduler.current)
        if calls and (survey := self._survey()) and survey.may_keep_ancestors(calls[0].line):
            what = f"there is no room for the {MOST_SCRIPTS:,} scripts that led to this one"
            self._report(f"{what}: use a loop, or do not take each one's handle", thread)

    def _check_start(self, thread: Thread, raised: Raised) -> None:
        if self._is_dispatching or raised.trigger in (Trigger.NEW_GAME, Trigger.LOAD_GAME):
            return
        world = self._world
        is_first_map = raised.map == world.general[General.START_MAP]
        if world.last_save_slot or not is_first_map:
            lacking = (Trigger.LOAD_GAME if world.last_save_slot else Trigger.NEW_GAME).value
            cure = f"give the game a {lacking} script; an empty plotscript will do"
            self._report(f"this script would start a tick late: {cure}", thread)

    def _check_queue(self, thread: Thread, raised: Raised) -> None:
        queued = self._queued
        is_repeat = self._is_opening and queued and queued[-1].script == raised.script
        if is_repeat and raised.is_checked and not self._world.bit(Bit.DOUBLE_TRIGGERING):
            what = "this script would run only once, though the game's first tick triggers it twice"
            self._report(f"{what}: {_ROLES}", thread)
        queued.append(raised)
        if len(queued) > MOST_TRIGGERS and raised.trigger is not Trigger.TIMER:
            timers = sum(each.trigger is Trigger.TIMER for each in queued)
            if len(queued) - max(timers - _MOST_TIMER_FRAMES, 0) > MOST_TRIGGERS:
                self._report(f"only {MOST_TRIGGERS} scripts can be triggered at once", thread)

    def _check_role(self, thread: Thread, raised: Raised) -> None:
        is_timer, id = raised.trigger is Trigger.TIMER, raised.script
        role = _Role(False, 1) if is_timer else self._role(id, raised.arguments)
        signature = id, role.kind, (*raised.arguments, 0, 0, 0, 0)[:4]
        blocks = thread.script in self._engine.scheduler.blocking
        if blocks:
            is_double = any(it.id == id for it in calls_of(self._blocker(1))[:1])
        else:
            is_double = signature in self._running
        is_dropped = is_double and role.is_checked and not self._world.bit(Bit.DOUBLE_TRIGGERING)
        if is_dropped or (role.is_keypress and self._awaits_key(blocks)):
            what = f"this {raised.trigger.value} trigger would be taken for another, and dropped"
            self._report(f"{what}: {_ROLES}", thread)
        self._signatures[thread] = signature
        self._running[signature] += 1

    def _check_skipped(self, raised: Raised) -> None:
        engine, id = self._engine, self._engine.decode_trigger(raised.script)
        if raised.trigger is Trigger.TIMER:
            return
        role, kind = self._role(id, raised.arguments), raised.trigger.value
        if engine.triggers.suspended:
            ends_game = role == _Role(False) and id == self._game_script(General.GAME_OVER_SCRIPT)
            if ends_game and raised.trigger not in (Trigger.GAME_OVER, Trigger.MENU_KEY):
                self._report(f"a paused {kind} trigger would end the game: {_ROLES}", None)
        elif not (role.is_keypress if self._is_held_back(raised) else role.is_checked):
            what = f"a {kind} trigger that is dropped would be taken for another, and run"
            self._report(f"{what}: {_ROLES}", None)

    def _is_held_back(self, raised: Raised) -> bool:
        return raised.trigger is Trigger.KEYPRESS and self._awaits_key(0)

    def _role(self, id: int, arguments: tuple[int, ...]) -> _Role:
        world, (first, second, third) = self._world, (*arguments, 0, 0, 0)[:3]
        if id in map(self._game_script, _PARTY_WORDS):
            return _Role(False)
        if second or third:
            return _Role(True)
        is_autorun = id == self._map_script(MapSetting.AUTORUN_SCRIPT, General.AUTORUN_SCRIPT)
        if is_autorun and first == world.map.settings[MapSetting.AUTORUN_ARGUMENT]:
            return _Role(True, ("map", world.map_id))
        battles = self._map_script(MapSetting.AFTER_BATTLE_SCRIPT, General.AFTER_BATTLE_SCRIPT)
        if first in (0, 1) and id == battles:
            return _Role(False, 1)
        if first:
            return _Role(True)
        if id in map(self._game_script, (General.GAME_OVER_SCRIPT, General.MENU_KEY_SCRIPT)):
            return _Role(False)
        if id == self._map_script(MapSetting.KEYPRESS_SCRIPT, General.KEYPRESS_SCRIPT):
            return _Role(True, 1, is_keypress=True)
        return _Role(True)

    def _game_script(self, word: int) -> int:
        return self._engine.decode_trigger(self._world.general[word])

    def _map_script(self, setting: int, default_word: int) -> int:
        return self._engine.decode_trigger(self._world.map_script(setting, default_word))

    def _blocker(self, depth: int) -> Thread | None:
        script = next(islice(self._engine.scheduler.blocking, depth, None), None)
        return script.main if script else None

    def _awaits_key(self, depth: int) -> bool:
        wait = thread.wait if (thread := self._blocker(depth)) else None
        return isinstance(wait, Until) and wait.test is key_is_typed

    # Wants

    def happened(self, event: Event) -> None:
        self._catch_up()
        details, by = event.details, event.thread
        match event.kind:
            case "reset":
                self._is_dispatching, self._is_opening = False, True
            case "want":
                self._check_want(str(details["want"]), by)
            case "battle" if details["outcome"] == "lose" and self._served:
                self._check_defeat()
            case "box" if isinstance(box := details["box"], int):
                self._check_box(box, by)

    def _check_want(self, want: str, by: Thread | None) -> None:
        self._served.append(want)
        if len(self._served) > 1 and not _DOOR_THEN_BATTLE.fullmatch("|".join(self._served)):
            what = "only one door, battle, teleport or use of an NPC is served in each tick"
            self._report(f"{want} would come a tick late: {what}", by)

    def _check_defeat(self) -> None:
        wants = self._engine.wants
        pending = [want for want in wants.slots if want.kind == BOX]
        for want in filter(None, [*pending, wants.box_turns.next_up()]):
            what = f"text box {want.arguments[0]} would go up before this tick's lost battle"
            self._report(f"{what}, which would close it", want.asker)

    def _check_box(self, box: int, by: Thread | None) -> None:
        world, triggers = self._world, self._engine.triggers
        instead = boxes.values_of(world, world.data.box(box).instead)
        if triggers.suspended and instead and instead[0] < 0:
            what = "it has an `instead` script, and triggers are paused"
            self._report(f"text box {box} would not be shown: {what}", by)
        elif by and self._served and any(it.trigger is Trigger.TEXT_BOX for it in triggers.queue):
            what = "an NPC's box, which has an `instead` script, was expected in its place"
            self._report(f"text box {box} would go up a tick late: {what}", by)
