"""Starts scripts when things happen (rules 2.2, 2.5, 5.2, 5.5 and 5.6)."""

from collections import Counter
from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from compat.core.faults import calls_of
from compat.core.scripts import FIRST_NAMED_TRIGGER, Origin, ScriptThread
from compat.core.state import Core
from compat.data.words import Bit
from compat.rules.references import References
from compat.world.state import World
from scheduler.limits import LimitError
from scheduler.observer import Ending, Observer
from scheduler.thread import Thread
from scheduler.waits import READY


class Trigger(Enum):
    NEW_GAME = "new-game"
    LOAD_GAME = "load-game"
    GAME_OVER = "game-over"
    MENU_KEY = "menu-key"
    AUTORUN = "autorun"
    AFTER_BATTLE = "after-battle"
    INSTEAD_OF_BATTLE = "instead-of-battle"
    EACH_STEP = "each-step"
    KEYPRESS = "on-keypress"
    NPC = "NPC"
    TEXT_BOX = "text box"
    TIMER = "timer"
    MENU_ITEM = "menu item"
    MENU_CLOSE = "menu close"
    VEHICLE = "vehicle"
    INN = "inn"
    ADD_HERO = "add-hero"
    REMOVE_HERO = "remove-hero"
    MOVE_HERO = "move-hero"


_START_COST = 200
#: These start ahead of any others that are queued with them.
_URGENT = frozenset({Trigger.ADD_HERO, Trigger.REMOVE_HERO, Trigger.MOVE_HERO})
#: These are never dropped as double triggers.
_UNCHECKED = _URGENT | {
    Trigger.GAME_OVER,
    Trigger.MENU_KEY,
    Trigger.AFTER_BATTLE,
    Trigger.TIMER,
    Trigger.INN,
}


class Raised(NamedTuple):
    trigger: Trigger
    script: int
    arguments: tuple[int, ...]
    #: For an autorun script, its map.
    map: int | None

    @property
    def signature(self) -> object:
        return self[1:]

    @property
    def is_checked(self) -> bool:
        return self.trigger not in _UNCHECKED


class Triggers(Observer):
    def __init__(self, core: Core, world: World) -> None:
        self._core, self._world = core, world
        self.references = References(core, world)
        self.suspended = False
        self.queue: list[Raised] = []
        #: Those that an input file makes late, with the tick in which each is due.
        self.delayed: list[tuple[int, Raised]] = []
        #: What started each live thread that a trigger started.
        self.causes: dict[Thread, Raised] = {}
        #: Told of each trigger that is held back, dropped as a double, or raised while paused.
        self.on_skipped: Callable[[Raised], object] = lambda _: None
        self._running: Counter[object] = Counter()
        #: For a blocking thread that a command triggered, the blocking caller beneath it.
        self._interrupted: dict[Thread, Thread] = {}
        #: The place in the queue of the one that is being started, and the handle it will have.
        self._starting: tuple[int, int] | None = None

    def fire(self, trigger: Trigger, script: int, *arguments: int) -> bool:
        """Raise a trigger. Return whether it has a script, for an engine that acts if not."""
        if script <= 0:
            return False
        on_map = self._world.map_id if trigger is Trigger.AUTORUN else None
        raised = Raised(trigger, script, arguments, on_map)
        if self.suspended:
            self._drop(raised, "script triggers are paused")
            self.on_skipped(raised)
        elif self._core.scheduler.current is None:
            self.queue.append(raised)
        else:
            self._start(raised)
        return not self.suspended

    def start_queued(self) -> None:
        """Each goes to the front, so the last to join is the first to run."""
        self.queue = sorted(self.queue, key=lambda each: each.trigger in _URGENT)
        for index, raised in enumerate(self.queue):
            self._starting = index, self._core.scheduler.last_handle + 1
            self._start(raised)
        self.queue, self._starting = [], None

    def hold_back(self, delay_of: Callable[[int], int]) -> None:
        """Leave only those in the queue that are due, given by how much each script is late."""
        now, decode = self._core.ticks, self._core.decode_trigger
        pending = self.delayed + [(now + delay_of(decode(it.script)), it) for it in self.queue]
        self.queue = [raised for due, raised in pending if due <= now]
        self.delayed = [(due, raised) for due, raised in pending if due > now]

    def clear(self, reason: str) -> None:
        for raised in [*(late for _, late in self.delayed), *self.queue]:
            self._drop(raised, reason)
        self.queue, self.delayed = [], []
        self.suspended = False

    def ended(self, thread: Thread, how: Ending) -> None:
        if raised := self.causes.pop(thread, None):
            self._running[raised.signature] -= 1
            if not self._running[raised.signature]:
                del self._running[raised.signature]
            caller = self._interrupted.pop(thread, None)
            if caller and caller.wait is READY and isinstance(thread, ScriptThread):
                caller.result = thread.leftover

    def recovered(self) -> None:
        scripts = self._core.scheduler.scripts
        if self._starting:
            (index, handle), self._starting = self._starting, None
            del self.queue[: index + (handle in scripts)]
        self.causes = {it: raised for it, raised in self.causes.items() if it.handle in scripts}
        self._running = Counter(raised.signature for raised in self.causes.values())
        self._interrupted = {it: by for it, by in self._interrupted.items() if it in self.causes}

    def _start(self, raised: Raised) -> None:
        core, scheduler = self._core, self._core.scheduler
        core.meter.charge(_START_COST)
        origin = core.scripts.find(core.decode_trigger(raised.script))
        if origin is None:
            message = f"the {raised.trigger.value} script {self._name(raised)} does not exist"
            if raised.trigger is Trigger.NEW_GAME:
                message += ": name another with --start, or give the scripts' own game with --game"
            core.complain(message, "missing-script")
            self._drop(raised, "there is no such script")
            return
        raised = raised._replace(script=origin.id)
        blocking = origin.blocking or not core.multitasking
        if blocking and scheduler.blocking.calls() >= scheduler.limits.calls:
            core.faults.too_deep(core.calls(), f"the {raised.trigger.value} script `{origin.name}`")
            self._drop(raised, "too many scripts are in progress")
        elif self._is_double(raised, origin, blocking):
            self._drop(raised, "it is running already, and double triggering is off")
            self.on_skipped(raised)
        else:
            self._join(raised, blocking)

    def _join(self, raised: Raised, blocking: bool) -> None:
        core, scheduler = self._core, self._core.scheduler
        thread = core.scripts.thread(raised.script, raised.arguments)
        self.causes[thread] = raised
        try:
            scheduler.start(thread, blocking=blocking)
        except LimitError as error:
            del self.causes[thread]
            core.complain(f"the {raised.trigger.value} script was not started: {error}")
            self._drop(raised, str(error))
            return
        self._running[raised.signature] += 1
        if raised.trigger is Trigger.NPC:
            self.references.give(raised.arguments[-1], thread)
        if blocking and scheduler.current and scheduler.current.script in scheduler.blocking:
            self._interrupted[thread] = scheduler.current

    def _is_double(self, raised: Raised, origin: Origin, blocking: bool) -> bool:
        if not raised.is_checked or self._world.bit(Bit.DOUBLE_TRIGGERING):
            return False
        if not blocking:
            return raised.signature in self._running
        top = self._core.scheduler.blocking.top
        calls = calls_of(top.main) if top else []
        return bool(calls) and calls[0].id == origin.id

    def _drop(self, raised: Raised, reason: str) -> None:
        details = {"trigger": raised.trigger.value, "script": self._name(raised), "reason": reason}
        self._core.note(
            "dropped-trigger", "the {trigger} script {script} is dropped: {reason}", **details
        )

    def _name(self, raised: Raised) -> str:
        core, index = self._core, raised.script - FIRST_NAMED_TRIGGER
        if origin := core.scripts.find(core.decode_trigger(raised.script)):
            return f"`{origin.name}`"
        names = self._world.data.script_names
        return f"`{names[index].name}`" if 0 <= index < len(names) else str(raised.script)
