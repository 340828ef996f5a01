"""Turns all that observers hear into one stream of entries."""

from collections.abc import Callable, Collection
from itertools import islice
from typing import NamedTuple

from compat.core.faults import Fault, calls_of
from compat.core.scripts import Place, ScriptThread, authors_place
from compat.core.state import Core, Event, Listener
from compat.core.waits import describe_wait, explain
from compat.engine import Engine
from scheduler.observer import Ending
from scheduler.thread import RunningScript, Thread
from scheduler.waits import Sleep, Wait

#: The handle of whatever no script did.
THE_GAME = 0


class Entry(NamedTuple):
    """It leaves out its tick, so that one which recurs can be stored once."""

    #: docs/timeline.md lists these.
    kind: str
    handle: int
    script: str
    text: str
    place: Place | None = None
    details: tuple[tuple[str, object], ...] = ()
    #: Which of the script's branches: `(2, 1)` is the first branch of its second.
    branch: tuple[int, ...] = ()

    @property
    def address(self) -> str:
        return ".".join(map(str, (self.handle, *self.branch)))


#: Takes a tick, and something that happened in it. A list takes only that, and saves a call.
Sink = Callable[[int, Entry], None] | list[Entry]


class Recorder(Listener):
    watches_turns = True

    def __init__(self, sink: Sink, only: Collection[int] | None = None) -> None:
        """`only` keeps to the threads that started in the scripts with these ids."""
        self._put = sink.append if isinstance(sink, list) else lambda it: sink(self.ticks, it)
        self._only = only
        self._top: RunningScript | None = None
        # Each thread's latest entry of these kinds, which it will very likely need again.
        self._turns: dict[Thread, Entry | None] = {}
        self._waits: dict[Thread, tuple[Sleep | None, Entry | None]] = {}
        #: The ids of the scripts that have entries.
        self.scripts_seen: set[int] = set()

    def attached(self, core: Core) -> None:
        self._core, self._blocking = core, core.scheduler.blocking
        self._top = self._blocking.top

    @property
    def ticks(self) -> int:
        return self._core.ticks

    def started(self, thread: Thread) -> None:
        core = self._core
        raised = core.triggers.causes.get(thread) if isinstance(core, Engine) else None
        if raised:
            trigger = raised.trigger.value
            text = f"starts, as the {trigger} script"
            self._record("start", thread, text, _place(thread), trigger=trigger)
        elif thread.branch_of:
            self._record("start", thread, "starts, as a branch", _place(thread))
        elif thread in core.scheduler.tidying.scripts:
            self._record("start", thread, "starts, to tidy up", _place(thread))
        else:
            self._record_deed("start", thread, "is started")
        if thread.paused:
            self._record("pause", thread, "begins paused", _place(thread))

    def turn_began(self, thread: Thread) -> None:
        if (entry := self._turns.get(thread)) and self._blocking.top is self._top:
            self._put(entry)
        else:
            self._turns[thread] = self._record("turn", thread, "runs", None)

    def waiting(self, thread: Thread, wait: Wait) -> None:
        place = thread.stopped_at() if isinstance(thread, ScriptThread) else None
        known, entry = self._waits.get(thread, (None, None))
        # One sleep always has the same words, but other waits name whatever they are waiting for.
        if (
            entry
            and entry.place is place
            and self._blocking.top is self._top
            and (wait is known or entry.text == describe_wait(thread, wait))
        ):
            self._put(entry)
        else:
            entry = self._record("wait", thread, describe_wait(thread, wait), place)
            self._waits[thread] = wait if isinstance(wait, Sleep) else None, entry

    def paused(self, thread: Thread) -> None:
        self._record_deed("pause", thread, "is paused")

    def resumed(self, thread: Thread) -> None:
        self._record_deed("resume", thread, "is resumed")

    def ended(self, thread: Thread, how: Ending) -> None:
        self._turns.pop(thread, None)
        self._waits.pop(thread, None)
        scheduler = self._core.scheduler
        if how is Ending.KILLED and thread.branch_of and thread.script.alive:
            self._record("kill", thread, "is stopped: another branch ended first", _place(thread))
        elif how is Ending.KILLED and thread.script is not scheduler.killer:
            self._record_deed("kill", thread, "is killed")
        else:
            group = scheduler.branching.groups.get(thread.branch_of) if thread.branch_of else None
            if how is Ending.FINISHED and group and group.winner == thread.branch_numbers[-1]:
                self._record("win", thread, "wins, by ending first", None)
            # Its calls say where it last stopped, which is where it ends only if it was cut short.
            place = _place(thread) if how in (Ending.KILLED, Ending.CLEARED) else None
            self._record("end", thread, _ENDINGS.get(how, "ends"), place)
        if self._top and thread is self._top.main:
            # It leaves the blocking stack only after observers have heard of its end.
            self._top = next(islice(scheduler.blocking, 1, None), None)
            for each in self._top.threads if self._top else ():
                self._send("release", each, f"is no longer held by {thread}", None)

    def began_finally(self, thread: Thread) -> None:
        self._record("finally", self._owner(thread), "runs its `finally`", _place(thread))

    def traced(self, text: str) -> None:
        thread = self._core.scheduler.current
        self._record("trace", self._owner(thread), f"traces: {text}", _place(thread), traced=text)

    def happened(self, event: Event) -> None:
        thread = event.thread
        self._record(event.kind, self._owner(thread), event.text, _place(thread), **event.details)

    def faulted(self, fault: Fault) -> None:
        kind = "error" if fault.is_error else "warning"
        thread, place = self._core.scheduler.current, authors_place(fault.calls)
        self._record(kind, self._owner(thread), fault.message, place, code=fault.code)

    def _owner(self, thread: Thread | None) -> Thread | None:
        """What a `finally` does is put down to whoever armed it."""
        return thread and self._core.scheduler.tidying.acting_for(thread)

    def _record_deed(self, kind: str, thread: Thread, text: str) -> None:
        """Its place is that of the script which did it."""
        doer = self._core.scheduler.current
        text += f" by {'itself' if doer is thread else doer or 'the game'}"
        self._record(kind, thread, text, _place(doer), by=doer.handle if doer else THE_GAME)

    def _record(
        self, kind: str, thread: Thread | None, text: str, place: Place | None, /, **details: object
    ) -> Entry | None:
        entry = self._send(kind, thread, text, place, tuple(details.items()))
        # No observer hears of holding, but it shows as a new top to the blocking stack.
        top = self._blocking.top
        if top is not self._top:
            for each in self._top.threads if self._top and self._top.main.held else ():
                self._send("hold", each, f"is held by {top}", _place(each))
            self._top = top
        return entry

    def _send(
        self,
        kind: str,
        thread: Thread | None,
        text: str,
        place: Place | None,
        details: tuple[tuple[str, object], ...] = (),
    ) -> Entry | None:
        root = thread and thread.root
        origin = root.origin if isinstance(root, ScriptThread) else None
        if not (self._only is None or (origin and origin.id in self._only)):
            return None
        if thread and origin:
            self.scripts_seen.add(origin.id)
            entry = Entry(
                kind, thread.handle, origin.name, text, place, details, thread.branch_numbers
            )
        else:
            entry = Entry(kind, THE_GAME, "", text, place, details)
        self._put(entry)
        return entry


class JoiningRecorder(Recorder):
    """For a game that is under way: first tells of the scripts that it has not seen start."""

    def attached(self, core: Core) -> None:
        super().attached(core)
        self.restored()

    def restored(self) -> None:
        for thread in self._core.scheduler:
            self._record("start", thread, "is running already", _place(thread))
            self._record("wait", thread, explain(self._core, thread), _place(thread))


_ENDINGS = {Ending.FAILED: "is stopped", Ending.CLEARED: "is dropped, with every other script"}


def _place(thread: Thread | None) -> Place | None:
    return authors_place(calls_of(thread))
