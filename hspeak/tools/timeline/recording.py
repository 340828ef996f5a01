"""Plays a `Machine` or a `Game`, and makes of that one web page that needs nothing else."""

import gzip
import html
import json
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib import resources
from pathlib import Path
from string import Template

from compat.base.text import printable
from compat.core.scripts import Place
from compat.files.atomic import write_atomically
from hspeak.api.errors import writing
from hspeak.api.machine import Location, Machine
from hspeak.language.compiler.program import Program
from hspeak.language.syntax.files import short_names
from hspeak.play.run import OUT_OF_TICKS
from hspeak.reports.account import renaming_files
from hspeak.tools.timeline.excerpts import excerpts
from hspeak.tools.timeline.film import Film, has_a_screen
from hspeak.tools.timeline.observing import Watching
from hspeak.tools.timeline.recorder import Entry
from hspeak.tools.timeline.scenery import Scenery


class Recording(Watching):
    """Scripts loop, so each different entry is kept once, and so is each different tick."""

    def __init__(self, machine: Machine) -> None:
        self._entries: dict[Entry, int] = {}
        self._patterns: dict[tuple[int, ...], int] = {}
        self._ticks: list[int] = []
        self._this_tick: list[Entry] = []
        self._last_tick: list[Entry] = []
        self._scenery, engine = Scenery(), machine.run.engine
        self._film = Film(engine) if engine and has_a_screen(engine) else None
        self.ending = OUT_OF_TICKS
        self.machine = machine
        self._first_tick = machine.ticks
        super().__init__(machine, self._this_tick)
        self._run.after_tick.append(self._end_tick)
        self._program = machine.loader.build.program

    def play(self, ticks: int) -> None:
        self.ending = self.machine.play(ticks)

    def close(self) -> None:
        was_open = self._recorder is not None
        super().close()
        if was_open:
            self._run.after_tick.remove(self._end_tick)

    def write_timeline(self, path: Location) -> None:
        """A web page of all the ticks so far."""
        self.ending = f"recorded from the game's tick {self._first_tick:,}"
        with writing():
            write_atomically(Path(path), assemble(Path(path).stem, [self], self._program))

    @property
    def script_ids(self) -> set[int]:
        """Of the scripts that any entry points into, but for those that only waited to begin."""
        began = {entry.handle for entry in self._entries if entry.kind == "turn"}
        return {
            entry.place.id
            for entry in self._entries
            if entry.place and (entry.handle in began or entry.place.script != entry.script)
        }

    def as_json(self) -> dict[str, object]:
        files = short_names(source.name for source in self._program.sources)
        rename = renaming_files(files)
        names = {entry.handle: entry.script for entry in self._entries}
        branches = sorted({(each.handle, *each.branch) for each in self._entries if each.branch})
        places: dict[Place | None, int] = {None: 0}
        entries = [
            (each.kind, each.address, rename(each.text), places.setdefault(each.place, len(places)))
            for each in self._entries
        ]
        return {
            "mode": "multitasking" if self._run.core.multitasking else "legacy",
            "ending": self.ending,
            "names": names,
            "branches": branches,
            "entries": entries,
            "places": [at and (at.script, files.get(at.file, at.file), at.line) for at in places],
            "patterns": list(self._patterns),
            "ticks": self._ticks,
            "scenery": self._scenery.as_json(),
            "film": self._film and self._film.as_json(),
        }

    def _end_tick(self) -> None:
        self._program = self._run.program
        if self._run.engine:
            self._scenery.look(self._run.engine, len(self._ticks))
        if self._film:
            self._film.look(len(self._ticks))
        # The recorder reuses entries, so comparing them is far quicker than looking them up.
        if self._ticks and self._this_tick == self._last_tick:
            self._ticks.append(self._ticks[-1])
        else:
            entries, patterns = self._entries, self._patterns
            pattern = tuple([entries.setdefault(each, len(entries)) for each in self._this_tick])
            self._ticks.append(patterns.setdefault(pattern, len(patterns)))
            self._last_tick = self._this_tick.copy()
        self._this_tick.clear()


_PARTS = resources.files(__package__) / "page"
_SCRIPTS = ("run.js", "lanes.js", "map.js", "screen.js", "inspector.js", "main.js")
#: Every page has this near its start.
PAGE_MARK = rb"script-src 'sha256-[^']*'\">\s*<title>.*: timeline</title>"


def assemble(target: str, recordings: Sequence[Recording], program: Program) -> bytes:
    files = short_names(source.name for source in program.sources)
    title = short_names([target if "://" in target else str(Path(target).absolute())]).popitem()[1]
    ids = set().union(*(recording.script_ids for recording in recordings))
    data = {
        "runs": [recording.as_json() for recording in recordings],
        "sources": [(files[name], text) for name, text in excerpts(program, ids)],
    }
    # In base 64, nothing that a script or a game says can be taken for markup.
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
    script = "\n".join(['"use strict";', *map(_part, _SCRIPTS)])
    page = Template(_part("page.html")).substitute(
        title=html.escape(printable(title)),
        style=_part("page.css"),
        data=b64encode(packed).decode(),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return page.encode(errors="replace")


def _part(name: str) -> str:
    return (_PARTS / name).read_text(encoding="utf-8")
