"""Writes down the calls that scripts are waiting in.

A save has a table of scripts' outlines, and one of waiting places. A call is a row: the number of
its place, its variables, the values that it is holding, and its lists of shared variables. Whatever
can be worked out from the place is worked out once, since many calls wait at few places.
"""

from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from hspeak.language.compiler.symbols import is_library
from hspeak.targets.python.image import Image, RoutineImage
from hspeak.targets.python.linker import LinkedRoutine
from hspeak.targets.python.thread import Frame
from hspeak.targets.resumable.form import Unit
from hspeak.targets.resumable.places import (
    Places,
    ScriptOutline,
    SharedNames,
    WaitingPlace,
    kinds_of,
    script_name,
)

#: A file, a line and a column.
Source = tuple[str, int, int]
Row = list[Any]

# A frame begins with its routine and its block.
FIRST_SLOT = 2
_PLACES: WeakKeyDictionary[RoutineImage, Places] = WeakKeyDictionary()


def places_in(routine: RoutineImage) -> Places:
    if routine not in _PLACES:
        _PLACES[routine] = Places(routine.form)
    return _PLACES[routine]


class CallTables:
    """The tables of a save that is being written."""

    def __init__(self) -> None:
        self.scripts: list[dict[str, Any]] = []
        self.places: list[dict[str, Any]] = []
        #: The number of each whole script: its words, and its variables' names by their owners.
        self.wholes: dict[tuple[str, SharedNames], int] = {}

    def as_json(self) -> dict[str, Any]:
        return {"scripts": self.scripts, "places": self.places, "wholes": list(self.wholes)}

    def add_script(
        self, outline: ScriptOutline, block: int | None, unit: Unit | None = None
    ) -> int:
        """Give its `unit` if the program has values."""
        self.scripts.append(
            {
                "name": outline.script,
                "block": block,
                "outline": outline.words,
                "parameters": outline.parameters,
                "variables": outline.variables,
                "shared": outline.shared,
            }
            | ({"kinds": kinds_of(unit.script)} if unit else {})
        )
        return len(self.scripts) - 1

    def add_place(self, script: int, place: WaitingPlace | None, source: Source | None) -> int:
        at, values = (place.at, place.values) if place else (None, ())
        self.places.append({"script": script, "at": at, "values": values, "source": source})
        return len(self.places) - 1


class CallWriter(CallTables):
    def __init__(self, refer: Callable[[Any], Any]) -> None:
        """`refer` writes a value, or a list of shared variables."""
        super().__init__()
        self._refer = refer
        self.routines: dict[LinkedRoutine, int] = {}
        self._plans: dict[tuple[LinkedRoutine, int], tuple[int, list[int], list[int]]] = {}

    def row(self, frame: Frame) -> Row:
        place, numbers, lists = self._plans.get((frame[0], frame[1])) or self._plan(*frame[:2])
        row = [place]
        for index in numbers:
            row.append(frame[index])
        for index in lists:
            row.append(self._refer(frame[index]))
        return row

    def _plan(self, routine: LinkedRoutine, block: int) -> tuple[int, list[int], list[int]]:
        places = places_in(routine.image)
        unit = routine.image.unit if routine.linker.image.program.uses_values else None
        if routine not in self.routines:
            number = block_number(routine.image.unit, routine.linker.image)
            self.routines[routine] = self.add_script(places.outline, number, unit)
            if not is_library(script := routine.image.unit.script):
                names = tuple(
                    (script_name(it), places.whole.named(it.locals)) for it in script.lineage
                )
                whole = self.wholes.setdefault((places.whole.text, names), len(self.wholes))
                self.scripts[-1]["whole"] = whole
        place, seen = places.at_block(block), routine.image.place_at_block(block)
        source = None if seen.in_library else (seen.file, seen.line, seen.column)
        indexes = [FIRST_SLOT + slot for slot in place.slots] if place else []
        numbers = len(indexes) - (len(places.outline.held_at(place.at)[1]) if place else 0)
        numbers = 0 if unit else numbers
        added = self.add_place(self.routines[routine], place, source)
        if place and "whole" in self.scripts[self.routines[routine]]:
            self.places[added]["in whole"] = [*map(places.in_whole, (place.at, *place.values))]
        plan = self._plans[routine, block] = added, indexes[:numbers], indexes[numbers:]
        return plan


def block_number(unit: Unit, image: Image) -> int | None:
    """Which of its script's `new script` blocks it is."""
    return image.program.blocks[unit.script].index(unit.block) if unit.block else None
