"""Plays a `Machine` or a `Game`, and keeps all that the timeline page shows of it."""

from compat.core.scripts import Place
from hspeak.api.machine import Machine
from hspeak.play.run import OUT_OF_TICKS
from hspeak.tools.timeline.recorder import Entry, Recorder
from hspeak.tools.timeline.scenery import Scenery


class Recording:
    """Scripts loop, so each different entry is kept once, and so is each different tick."""

    def __init__(self, machine: Machine) -> None:
        self._entries: dict[Entry, int] = {}
        self._patterns: dict[tuple[int, ...], int] = {}
        self._ticks: list[int] = []
        self._this_tick: list[Entry] = []
        self._last_tick: list[Entry] = []
        self._scenery = Scenery()
        self.ending = OUT_OF_TICKS
        self.machine = machine
        machine.observe(Recorder(self._add))

    def play(self, ticks: int) -> None:
        while self.machine.ticks < ticks:
            ending = self.machine.advance()
            if engine := self.machine.run.engine:
                self._scenery.look(engine, len(self._ticks))
            self._end_tick()
            if ending:
                self.ending = ending
                return

    @property
    def files(self) -> set[str]:
        return {entry.place.file for entry in self._entries if entry.place}

    def as_json(self) -> dict[str, object]:
        names = {entry.handle: entry.script for entry in self._entries}
        places: dict[Place | None, int] = {None: 0}
        entries = [
            (each.kind, each.handle, each.text, places.setdefault(each.place, len(places)))
            for each in self._entries
        ]
        return {
            "mode": "multitasking" if self.machine.run.core.multitasking else "legacy",
            "ending": self.ending,
            "names": names,
            "entries": entries,
            "places": [place and (place.script, place.file, place.line) for place in places],
            "patterns": list(self._patterns),
            "ticks": self._ticks,
            "scenery": self._scenery.as_json(),
        }

    def _add(self, _tick: int, entry: Entry) -> None:
        self._this_tick.append(entry)

    def _end_tick(self) -> None:
        # The recorder reuses entries, so comparing them is far quicker than looking them up.
        if self._ticks and self._this_tick == self._last_tick:
            self._ticks.append(self._ticks[-1])
        else:
            entries, patterns = self._entries, self._patterns
            pattern = tuple([entries.setdefault(each, len(entries)) for each in self._this_tick])
            self._ticks.append(patterns.setdefault(pattern, len(patterns)))
        self._last_tick, self._this_tick = self._this_tick, []
