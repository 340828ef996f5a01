"""Plays a game, and keeps all that the timeline page shows of it."""

from compat.core.scripts import Place
from compat.input.player import Player
from hspeak.session import OUT_OF_TICKS, Setup, advance, begin
from hspeak.timeline.recorder import Entry, Recorder
from hspeak.timeline.scenery import Scenery


class Recording:
    """Scripts loop, so each different entry is kept once, and so is each different tick."""

    def __init__(self, setup: Setup, player: Player | None) -> None:
        self._entries: dict[Entry, int] = {}
        self._patterns: dict[tuple[int, ...], int] = {}
        self._ticks: list[int] = []
        self._this_tick: list[int] = []
        self._scenery = Scenery()
        self.ending = OUT_OF_TICKS
        self.game = begin(setup, player, Recorder(self._add))

    def play(self, ticks: int) -> None:
        while self.game.ticks < ticks:
            ending = advance(self.game)
            self._scenery.look(self.game, len(self._ticks))
            pattern = self._patterns.setdefault(tuple(self._this_tick), len(self._patterns))
            self._ticks.append(pattern)
            self._this_tick.clear()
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
            "mode": "multitasking" if self.game.multitasking else "legacy",
            "ending": self.ending,
            "names": names,
            "entries": entries,
            "places": [place and (place.script, place.file, place.line) for place in places],
            "patterns": list(self._patterns),
            "ticks": self._ticks,
            "scenery": self._scenery.as_json(),
        }

    def _add(self, _tick: int, entry: Entry) -> None:
        self._this_tick.append(self._entries.setdefault(entry, len(self._entries)))
