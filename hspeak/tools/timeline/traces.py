"""Writes entries as they come: as JSON Lines, or in Chrome's trace format."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from compat.base.text import FileError
from compat.files.atomic import writing_atomically
from hspeak.play.setup import NameFinder, OptionError, Options, Setup
from hspeak.reports.console import OutputError, tell
from hspeak.tools.overwriting import make_way
from hspeak.tools.timeline.recorder import THE_GAME, Entry, Recorder

#: Chrome's format counts microseconds. A tick is drawn as a millisecond, so rulers read in ticks.
_TICK = 1000
#: Beyond any handle that a trace will reach.
_FIRST_BRANCH_TRACK = 2**30
_MARK = rb'\A{"tick": [0-9]+, "kind": |\A{"displayTimeUnit": "ms", "traceEvents": '


def _fields(entry: Entry) -> dict[str, object]:
    fields: dict[str, object] = {"text": entry.text}
    if entry.place:
        fields |= {"file": entry.place.file, "line": entry.place.line}
    return fields | ({"details": dict(entry.details)} if entry.details else {})


class JsonLines:
    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write

    def add(self, tick: int, entry: Entry) -> None:
        who = {"handle": entry.handle, "script": entry.script} if entry.handle else {}
        who |= {"branch": entry.branch} if entry.branch else {}
        self._write(json.dumps({"tick": tick, "kind": entry.kind} | who | _fields(entry)) + "\n")

    def finish(self, ticks: int) -> None:
        """Each line stands alone, so there is nothing to close."""


@dataclass(slots=True)
class _Lane:
    """What a thread is doing, and since when."""

    since: float
    activity: Entry
    pause: Entry | None = None
    hold: Entry | None = None


class ChromeTrace:
    """Each thread has a track: a slice for each thing that it does, and instants for the rest."""

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write
        self._lanes: dict[int, _Lane] = {}
        self._branch_tracks: dict[str, int] = {}
        self._tick = 0
        self._pending: list[Entry] = []
        write('{"displayTimeUnit": "ms", "traceEvents": [\n')
        write(json.dumps({"ph": "M", "pid": 1, "name": "process_name", "args": {"name": "hspeak"}}))
        self._name_track(THE_GAME, "the game")

    def add(self, tick: int, entry: Entry) -> None:
        if tick != self._tick:
            self._spread_over_tick()
            self._tick = tick
        self._pending.append(entry)

    def finish(self, ticks: int) -> None:
        self._spread_over_tick()
        for lane in self._lanes.values():
            self._close_slice(lane, max(ticks, self._tick + 1) * _TICK)
        self._write("\n]}\n")

    def _spread_over_tick(self) -> None:
        for index, entry in enumerate(self._pending):
            self._draw(entry, (self._tick + index / len(self._pending)) * _TICK)
        self._pending.clear()

    def _draw(self, entry: Entry, time: float) -> None:
        track = self._track(entry)
        kind, lane = entry.kind, self._lanes.get(track)
        if kind not in ("turn", "wait", "hold", "release"):
            self._event("i", entry, time, s="t")
        if kind == "start":
            self._name_track(track, f"{entry.script} #{entry.address}")
            self._lanes[track] = _Lane(time, entry._replace(text="ready to run"))
        elif lane and kind in ("turn", "wait"):
            self._close_slice(lane, time)
            lane.activity = entry
        elif lane and kind in ("pause", "resume"):
            self._close_slice(lane, time)
            lane.pause = entry if kind == "pause" else None
        elif lane and kind in ("hold", "release"):
            self._close_slice(lane, time)
            lane.hold = entry if kind == "hold" else None
        elif lane and kind in ("end", "kill"):
            self._close_slice(self._lanes.pop(track), time)

    def _track(self, entry: Entry) -> int:
        if not entry.branch:
            return entry.handle
        tracks = self._branch_tracks
        return tracks.setdefault(entry.address, _FIRST_BRANCH_TRACK + len(tracks))

    def _close_slice(self, lane: _Lane, time: float) -> None:
        # Viewers work in whole nanoseconds, and drop a slice that rounding makes overlap the next.
        start, end = round(lane.since, 3), round(time, 3)
        if end > start:
            shown = lane.hold or lane.pause or lane.activity
            self._event("X", shown, start, dur=round(end - start, 3))
        lane.since = time

    def _event(self, phase: str, entry: Entry, time: float, **more: object) -> None:
        fields = _fields(entry)
        name, args = fields.pop("text"), fields
        self._emit(phase, self._track(entry), name=name, cat=entry.kind, ts=time, args=args, **more)

    def _name_track(self, track: int, name: str) -> None:
        self._emit("M", track, name="thread_name", args={"name": name})

    def _emit(self, phase: str, track: int, **fields: object) -> None:
        # Track 0 would be taken for the kernel's idle task.
        self._write(",\n" + json.dumps({"ph": phase, "pid": 1, "tid": track + 1} | fields))


_FORMATS: dict[str, type[JsonLines | ChromeTrace]] = {".jsonl": JsonLines, ".json": ChromeTrace}


@contextmanager
def tracing(path: Path, only: Sequence[str], options: Options, setup: Setup) -> Iterator[Recorder]:
    """Gives an observer that writes a trace file, kept to the scripts of `only` if it has any."""
    if (format := _FORMATS.get(path.suffix.lower())) is None:
        raise OptionError("--trace: end the name in .jsonl for JSON Lines, or .json for Perfetto")
    names = NameFinder(setup.program, setup.data)
    scripts = [names.script("--trace-script", name) for name in only]
    make_way(path, _MARK, options, (each.name for each in setup.program.sources))
    failure = None
    with writing_atomically(path) as stream:
        trace = format(partial(_write, stream, path))
        recorder = Recorder(trace.add, {script.id for script in scripts} or None)
        try:
            yield recorder
        except OutputError as error:
            # That is no fault of this file's.
            failure = error
        trace.finish(recorder.ticks)
    if failure:
        raise failure
    for script in scripts:
        if script.id not in recorder.scripts_seen:
            tell(
                f"The trace leaves out `{script.spelling}`: no trigger or `new script` started it."
            )


def _write(stream: BinaryIO, path: Path, text: str) -> None:
    try:
        stream.write(text.encode())
    except OSError as error:
        # Anything but a FileError would be blamed on the script that is running.
        raise FileError(f"cannot write {path}: {error.strerror}") from None
