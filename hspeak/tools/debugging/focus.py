"""The thread, and the call within it, that the user is looking at."""

from compat.base.text import fold
from hspeak.tools.debugging.calls import StackEntry
from hspeak.tools.debugging.controls import authors_depth
from hspeak.tools.debugging.debugger import Debugger
from hspeak.tools.debugging.refusal import Refusal
from scheduler.thread import Thread


class Focus:
    def __init__(self, debugger: Debugger) -> None:
        self._debugger = debugger
        self._thread: Thread | None = None
        #: How far from the innermost call.
        self.depth = 0
        #: The file and line at which `list` left off.
        self.listed_to: tuple[str, int] | None = None

    def arrive(self) -> None:
        """Turn to the running thread; between turns, keep to the last one if it is still there."""
        scheduler = self._debugger.engine.scheduler
        last = scheduler.main_thread(self._thread.handle) if self._thread else None
        self.choose(scheduler.current or last or next(iter(scheduler), None))

    def choose(self, thread: Thread | None, depth: int | None = None) -> None:
        self._thread = thread
        self.depth = authors_depth(self._debugger, self.thread) if depth is None else depth
        self.listed_to = None

    @property
    def thread(self) -> Thread | None:
        return self._thread if self._thread and self._thread.alive else None

    @property
    def call(self) -> StackEntry | None:
        return next(iter(self._debugger.calls(self.thread)[self.depth :]), None)

    @property
    def file(self) -> str | None:
        """The one that a bare line number means."""
        if self.listed_to:
            return self.listed_to[0]
        call = self.call
        return call.place.file if call and not call.place.in_library else None

    def chosen(self) -> Thread:
        if self.thread is None:
            raise Refusal("no script is chosen; `step` goes to one, and `scripts` lists them")
        return self.thread

    def find(self, text: str) -> Thread:
        """By its handle, its name, or both as they are listed. With no text, the chosen one."""
        if not text:
            return self.chosen()
        found = [each for each in self._debugger.engine.scheduler if fold(text) in _names_of(each)]
        if len(found) > 1:
            example = found[0].handle
            raise Refusal(f"{len(found)} scripts are called that: give a handle, such as {example}")
        if not found:
            raise Refusal(f"no running script is called `{text}`; `scripts` lists them")
        return found[0]


def _names_of(thread: Thread) -> set[str]:
    listed, handle = fold(str(thread)), str(thread.handle)
    return {listed, listed.removesuffix(f"#{handle}"), f"#{handle}", handle}
