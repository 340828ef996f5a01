"""Notices a script that reads something, waits, and then writes over another script's change."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple

from compat.core.faults import calls_of
from compat.core.scripts import Place, authors_place
from compat.core.state import Core
from compat.core.values import shown
from hspeak.tools.playthroughs.failure import LOST_UPDATE, Failure
from scheduler.branches import callers
from scheduler.thread import Thread

_LONGEST = 60


class _Write(NamedTuple):
    by: Thread
    tick: int
    value: str
    place: Place | None


class LostUpdates:
    """It is told of every read and write. A key stands for a global, an item or a field."""

    def __init__(self, core: Core, report: Callable[[Failure], None]) -> None:
        self._core, self._report = core, report
        #: For each key, the scripts whose last use of it was to read it, with the tick; and the
        #: changes that each of those has not seen.
        self._readers: defaultdict[Hashable, dict[Thread, int]] = defaultdict(dict)
        self._missed: defaultdict[Hashable, dict[Thread, tuple[int, _Write]]] = defaultdict(dict)

    def read(self, key: Hashable) -> None:
        if thread := self._acting():
            self._take_missed(thread, key)
            self._readers[key][thread] = self._core.ticks

    def write(self, key: Hashable, old: object, new: object, name: str, is_named: bool) -> None:
        """Whatever has no name of its own may be one of hundreds, which are all one bug."""
        if not (thread := self._acting()):
            return
        readers, missed, now = self._readers[key], self._missed[key], self._core.ticks
        if (unseen := self._take_missed(thread, key)) and unseen[0] < now:
            self._lose(thread, name, is_named, shown(new, _LONGEST), *unseen)
        if readers and old != new:
            # Finding a line is slow, so it is done only if it may be needed.
            if alive := [reader for reader in readers if reader.alive]:
                change = _Write(thread, now, shown(new, _LONGEST), authors_place(calls_of(thread)))
                missed |= {reader: (readers[reader], change) for reader in alive}
            readers.clear()

    def _acting(self) -> Thread | None:
        scheduler = self._core.scheduler
        return scheduler.current and scheduler.tidying.acting_for(scheduler.current)

    def _take_missed(self, thread: Thread, key: Hashable) -> tuple[int, _Write] | None:
        """A branch goes on from what its callers have read, and what it sees they have seen."""
        readers, missed, found = self._readers[key], self._missed[key], None
        for each in callers(thread) if thread.branch_of else (thread,):
            readers.pop(each, None)
            found = missed.pop(each, found)
        return found

    def _lose(
        self, thread: Thread, name: str, is_named: bool, value: str, read_in: int, change: _Write
    ) -> None:
        place = authors_place(calls_of(thread))
        message = (
            f"a change to `{name}` is lost.\n{thread} read it in tick {read_in}, and waited.\n"
            f"{change.by} set it to {change.value} in tick {change.tick} ({change.place}).\n"
            f"{thread} then set it to {value} without looking again ({place})."
        )
        subject = name if is_named else str(place)
        self._report(Failure(LOST_UPDATE, subject, self._core.ticks, message))


class WatchedGlobals(list[int]):
    """Takes the place of a game's globals, so that every read and write is seen."""

    def __init__(self, core: Core, names: Mapping[int, str], updates: LostUpdates) -> None:
        super().__init__(core.globals)
        self._names, self._updates = names, updates

    def __getitem__(self, id: Any) -> Any:
        if isinstance(id, int):
            self._updates.read(id)
        return super().__getitem__(id)

    def __setitem__(self, id: Any, value: Any) -> None:
        if isinstance(id, int):
            name = self._names.get(id)
            old = super().__getitem__(id)
            self._updates.write(id, old, value, name or f"global {id}", bool(name))
        super().__setitem__(id, value)
