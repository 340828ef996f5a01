"""Tells the host what chosen scripts and instances are doing."""

from compat.base.text import fold
from compat.core.faults import calls_of
from compat.core.scripts import ScriptThread, authors_place
from hspeak.api.errors import Reporter, tell_host
from hspeak.api.instances import Instances
from scheduler.observer import Ending, Observer
from scheduler.thread import RunningScript, Thread
from scheduler.waits import Condition, Sleep, Wait

_ENDINGS = {Ending.FINISHED: "ends", Ending.FAILED: "fails"}


class Tracer(Observer):
    """It observes only while it has something to trace, since that slows every turn."""

    watches_turns = True

    def __init__(self, instances: Instances, reporter: Reporter) -> None:
        self._instances, self._reporter = instances, reporter
        self._core = instances.run.core
        #: Scripts' folded names, and the numbers of threads and instances.
        self._targets: set[str | int] = set()
        self._traced: set[RunningScript] = set()

    def trace(self, target: str | int, on: bool) -> None:
        scheduler, was_observing = self._core.scheduler, bool(self._targets)
        (self._targets.add if on else self._targets.discard)(target)
        self._traced.clear()
        if was_observing != bool(self._targets):
            (scheduler.stop_observing if was_observing else scheduler.observe)(self)

    def started(self, thread: Thread) -> None:
        self._tell(thread, "starts")

    def waiting(self, thread: Thread, wait: Wait) -> None:
        what = wait.describe() if isinstance(wait, Condition) else "other scripts"
        what = f"{wait.turns} tick{'s' * (wait.turns != 1)}" if isinstance(wait, Sleep) else what
        self._tell(thread, f"waits for {what}", placed=True)

    def paused(self, thread: Thread) -> None:
        self._tell(thread, "is paused")

    def resumed(self, thread: Thread) -> None:
        self._tell(thread, "is resumed")

    def ended(self, thread: Thread, how: Ending) -> None:
        self._tell(thread, _ENDINGS.get(how, "is killed"))
        self._traced.discard(thread.script)

    def _tell(self, thread: Thread, text: str, placed: bool = False) -> None:
        role = self._instances.roles.get(thread)
        keys = {
            thread.handle,
            *((role.placed.handle, fold(role.placed.script)) if role else ()),
        }
        if isinstance(thread, ScriptThread):
            keys.add(fold(thread.origin.name))
        script = thread.script
        if keys & self._targets or not self._traced.isdisjoint((script, script.parent)):
            self._traced.add(script)
            place = authors_place(calls_of(thread)) if placed else None
            at = f", at {place}" if place else ""
            line = f"tick {self._core.ticks}: {thread} {text}{at}"
            tell_host(self._reporter.on_trace, line)
