"""Notices a script that reads a global, waits, and then writes over another script's change."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from compat.core.faults import calls_of
from compat.core.scripts import Place, authors_place
from compat.core.state import Core
from hspeak.tools.races.failure import LOST_UPDATE, Failure
from scheduler.branches import callers
from scheduler.thread import Thread


class _Write(NamedTuple):
    by: Thread
    tick: int
    value: int
    place: Place | None


class WatchedGlobals(list[int]):
    """Takes the place of a game's globals, so that every read and write is seen."""

    def __init__(
        self, core: Core, names: Mapping[int, str], report: Callable[[Failure], None]
    ) -> None:
        super().__init__(core.globals)
        self._core, self._names, self._report = core, names, report
        #: For each global, the scripts whose last use of it was to read it, with the tick; and the
        #: changes that each of those has not seen.
        self._readers: defaultdict[int, dict[Thread, int]] = defaultdict(dict)
        self._missed: defaultdict[int, dict[Thread, tuple[int, _Write]]] = defaultdict(dict)

    def __getitem__(self, id: Any) -> Any:
        if (thread := self._acting()) and isinstance(id, int):
            self._take_missed(thread, id)
            self._readers[id][thread] = self._core.ticks
        return super().__getitem__(id)

    def __setitem__(self, id: Any, value: Any) -> None:
        if (thread := self._acting()) and isinstance(id, int):
            self._write(thread, id, value, changes=value != super().__getitem__(id))
        super().__setitem__(id, value)

    def _acting(self) -> Thread | None:
        scheduler = self._core.scheduler
        return scheduler.current and scheduler.tidying.acting_for(scheduler.current)

    def _take_missed(self, thread: Thread, id: int) -> tuple[int, _Write] | None:
        """A branch goes on from what its callers have read, and what it sees they have seen."""
        readers, missed, found = self._readers[id], self._missed[id], None
        for each in callers(thread) if thread.branch_of else (thread,):
            readers.pop(each, None)
            found = missed.pop(each, found)
        return found

    def _write(self, thread: Thread, id: int, value: int, changes: bool) -> None:
        readers, missed, now = self._readers[id], self._missed[id], self._core.ticks
        if (unseen := self._take_missed(thread, id)) and unseen[0] < now:
            self._lose(thread, id, value, *unseen)
        if changes and readers:
            # Finding a line is slow, so it is done only if it may be needed.
            if alive := [reader for reader in readers if reader.alive]:
                change = _Write(thread, now, value, authors_place(calls_of(thread)))
                missed |= {reader: (readers[reader], change) for reader in alive}
            readers.clear()

    def _lose(self, thread: Thread, id: int, value: int, read_in: int, change: _Write) -> None:
        name, place = self._names.get(id, f"global {id}"), authors_place(calls_of(thread))
        message = (
            f"a change to `{name}` is lost.\n{thread} read it in tick {read_in}, and waited.\n"
            f"{change.by} set it to {change.value} in tick {change.tick} ({change.place}).\n"
            f"{thread} then set it to {value} without looking again ({place})."
        )
        # The globals of an array are one bug, not hundreds.
        subject = self._names.get(id, str(place))
        self._report(Failure(LOST_UPDATE, subject, self._core.ticks, message))
