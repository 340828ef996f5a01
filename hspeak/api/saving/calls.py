"""Writes down the calls that scripts are waiting in, and finds them again in the code of the day.

A save has a table of scripts' outlines, and one of waiting places. A call is a row: the number of
its place, its variables, the values that it is holding, and its lists of shared variables. Whatever
can be worked out from the place is worked out once, since many calls wait at few places.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from compat.base.kinds import NUMBER, ValueKind
from compat.core.fitting import NUMBERS, Fitter, Misfit
from hspeak.language.compiler.symbols import Local, ScriptSymbol, is_library
from hspeak.language.compiler.tree import kind_of
from hspeak.targets.python.image import Image, RoutineImage
from hspeak.targets.python.linker import LinkedRoutine, Linker, first_value
from hspeak.targets.python.thread import Frame
from hspeak.targets.resumable.form import Unit
from hspeak.targets.resumable.places import (
    START,
    Names,
    Places,
    ScriptOutline,
    WaitingPlace,
    kinds_of,
    script_name,
)

#: A file, a line and a column.
Source = tuple[str, int, int]
Row = list[Any]

# A frame begins with its routine and its block.
_FIRST_SLOT = 2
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
        place, seen = places.at_block(block), routine.image.place_at_block(block)
        source = None if seen.in_library else (seen.file, seen.line, seen.column)
        indexes = [_FIRST_SLOT + slot for slot in place.slots] if place else []
        numbers = len(indexes) - (len(places.outline.held_at(place.at)[1]) if place else 0)
        numbers = 0 if unit else numbers
        added = self.add_place(self.routines[routine], place, source)
        plan = self._plans[routine, block] = added, indexes[:numbers], indexes[numbers:]
        return plan


def block_number(unit: Unit, image: Image) -> int | None:
    """Which of its script's `new script` blocks it is."""
    return image.program.blocks[unit.script].index(unit.block) if unit.block else None


class CodeChanged(Exception):
    """The script that it names does not do what it did when it was saved."""


class _SharedList(NamedTuple):
    #: Where a row has it, and the names that it was saved with. None if only a debugger needs it.
    column: int | None
    was: Names
    #: The names that the code has in it now, and their variables.
    now: Names
    variables: Sequence[Local]
    #: None for one that a placed script no longer has.
    kinds: tuple[ValueKind | None, ...]
    #: The call's own variables that now belong in it: the place of each in it, and in a row.
    moved_in: list[tuple[int, int]]


@dataclass(slots=True, repr=False)
class _Fit:
    """How to make a frame from each row of one place."""

    script: str
    #: How much of a row comes before its lists, and its whole length.
    numbers: int
    length: int
    #: The variables that are no longer shared: the column of each one's list, and its place there.
    moved_out: list[tuple[int, int]]
    lists: list[_SharedList]
    #: The routine, the block, and a blank for any other slot.
    constants: tuple[LinkedRoutine, int, int]
    #: Picks the frame out of a row that is followed by the three above.
    pick: Callable[[Sequence[Any]], Frame]
    #: The kind of each of the frame's entries that is in use, unless there can be only numbers.
    kinds: list[tuple[int, ValueKind]] | None
    #: The kind that it gives, unless it is a block, and the kind that it is waiting to be given.
    gives: ValueKind | None
    awaits: ValueKind


class CallReader:
    def __init__(
        self,
        body: Mapping[str, Any],
        linker: Linker,
        former: Callable[[ScriptOutline], LinkedRoutine | None],
        follow: Callable[[Any], Any],
        fitter: Fitter,
    ) -> None:
        """`former` finds code that `linker` no longer has. `follow` reads a list or a value."""
        self._fitter = fitter
        self._linker, self._former, self._follow = linker, former, follow
        self._units: dict[tuple[str, bool], list[Unit]] = {}
        for each in linker.image.routines:
            key = script_name(each.unit.script), each.unit.block is not None
            self._units.setdefault(key, []).append(each.unit)
        places, scripts = (
            body["places"],
            [(_outline(it), it["block"], it.get("kinds")) for it in body["scripts"]],
        )
        self._outlines = [outline for outline, _, _ in scripts]
        self._fits = [self._find(place, *scripts[place["script"]]) for place in places]
        self.sources = [place["source"] and (*place["source"],) for place in places]
        #: What has become of each shared list, by its identity, and what it was taken for.
        self._lists: dict[int, tuple[list[Any], _SharedList]] = {}

    def frames(self, rows: Sequence[Row]) -> list[Frame]:
        """For the calls of one thread, outermost first."""
        frames = list(map(self.frame, rows))
        for caller, callee in pairwise(self._fits[row[0]] for row in rows) if rows[1:] else ():
            assert isinstance(caller, _Fit) and isinstance(callee, _Fit)
            if callee.gives not in (None, caller.awaits):
                raise CodeChanged(caller.script)
        return frames

    def frame(self, row: Row) -> Frame:
        fit = self._fits[row[0]]
        if isinstance(fit, str):
            raise CodeChanged(fit)
        if len(row) != fit.length:
            raise ValueError(f"`{fit.script}` has the wrong number of variables")
        if fit.kinds is None:
            _expect_numbers(row[: fit.numbers])
            if not (fit.lists or fit.moved_out):
                return fit.pick((*row, *fit.constants))
        else:
            row = [*map(self._follow, row[: fit.numbers]), *row[fit.numbers :]]
        try:
            return self._whole_frame(row, fit)
        except Misfit:
            if fit.kinds is None:
                raise TypeError(f"the variables of `{fit.script}` are not all numbers") from None
            raise CodeChanged(fit.script) from None

    def _whole_frame(self, row: Row, fit: _Fit) -> Frame:
        lists = [self._shared(row, each, fit.script) for each in fit.lists]
        moved_out = [self._follow(row[column])[index] for column, index in fit.moved_out]
        frame = list(fit.pick((*row, *moved_out, *lists, *fit.constants)))
        if fit.kinds is None:
            _expect_numbers(moved_out)
        for index, kind in fit.kinds or ():
            frame[index] = self._fitter.fitted(frame[index], kind)
        return tuple(frame)

    def source(self, rows: Sequence[Row]) -> Source:
        """Where the innermost of the author's own calls was."""
        return next(filter(None, [self.sources[row[0]] for row in reversed(rows)]), ("", 0, 0))

    def unchanged(self, renamed: Mapping[str, str]) -> Iterator[tuple[ScriptSymbol, set[str]]]:
        """The author's scripts that do what saved ones did but for these new names of globals.

        Each comes with the names of the globals that it uses.
        """
        for saved in (with_globals(each, renamed) for each in self._outlines):
            for unit in self._units.get((saved.script, saved.is_block), ()):
                now = places_in(self._linker.routine(unit.number).image).outline
                if not is_library(unit.script) and any(_readings(saved, now, False)):
                    yield unit.script, {it[1:] for it in now.words.split(" ") if it[0] == "%"}

    def _shared(self, row: Row, wanted: _SharedList, script: str) -> list[Any] | int:
        column, _, now, variables, kinds, moved_in = wanted
        values, fitted = list[Any](), 0
        if column is not None:
            if (saved := self._follow(row[column])) == 0:
                # A block that is only a call lets go of its starter's variables.
                return 0
            if id(saved) in self._lists:
                values, first = self._lists[id(saved)]
                if first is not wanted and not (
                    _agree(first.now, now) and _agree_on_kinds(first, wanted)
                ):
                    raise CodeChanged(script)
                fitted = 0 if moved_in else len(first.now)
            else:
                values = _arranged(saved, wanted)
        values += map(first_value, variables[len(values) :])
        for index, source in moved_in:
            values[index] = row[source]
        for index, kind in enumerate(kinds[fitted:], fitted):
            values[index] = self._fitter.fitted(values[index], kind) if kind else values[index]
        if column is not None:
            self._lists.setdefault(id(saved), (values, wanted))
        return values

    def _find(
        self, place: Mapping[str, Any], saved: ScriptOutline, block: Any, kinds: Any
    ) -> _Fit | str:
        """If the place is not in any code, the name of its script."""
        if (at := place["at"]) is not None:
            _expect_numbers([at, *place["values"]])
            for routine, outline in self._candidates(saved, block, kinds, at):
                if fit := _fit(outline, at, place["values"], routine, kinds is not None):
                    return fit
        return saved.script

    def _candidates(
        self, saved: ScriptOutline, block: Any, kinds: Any, at: int
    ) -> Iterator[tuple[LinkedRoutine, ScriptOutline]]:
        """The routines that do what `saved` did, best first, each with `saved` in its names."""
        units = self._units.get((saved.script, saved.is_block), [])
        rearranged = []

        def distance(unit: Unit) -> tuple[bool, bool, bool]:
            is_other_block = block_number(unit, self._linker.image) != block
            return kinds_of(unit.script) != kinds, bool(unit.script.original), is_other_block

        for unit in sorted(units, key=distance) if units[1:] else units:
            routine = self._linker.routine(unit.number)
            now = places_in(routine.image).outline
            for outline in _readings(saved, now, at == START and is_library(unit.script)):
                if _agree_on_sharing(outline, now):
                    yield routine, outline
                else:
                    rearranged.append((routine, outline))
        # Other calls that are still in the former code need their shared lists as they are.
        if former := self._former(saved):
            yield former, saved
        yield from rearranged


def _outline(saved: Mapping[str, Any]) -> ScriptOutline:
    shared = tuple((owner, tuple(names)) for owner, names in saved["shared"])
    names = tuple(saved["parameters"]), tuple(saved["variables"]), shared
    return ScriptOutline(saved["name"], saved["block"] is not None, saved["outline"], *names)


def with_globals(outline: ScriptOutline, renamed: Mapping[str, str]) -> ScriptOutline:
    """As it would be if those globals had their new names."""
    words = {f"%{old}": f"%{new}" for old, new in renamed.items()}
    return outline._replace(words=" ".join([words.get(it, it) for it in outline.words.split(" ")]))


def _readings(saved: ScriptOutline, now: ScriptOutline, any_text: bool) -> Iterator[ScriptOutline]:
    """The ways in which `saved` can be taken to say what `now` does."""
    if saved.words == now.words:
        yield saved
    if len(saved.variables) == len(now.variables):
        renamed = saved.renamed(now.variables)
        yield from [renamed] * (renamed.words == now.words)
    # A library script that has not begun does the same job, however a release writes it.
    if any_text and "/" not in saved.script and not saved.is_block:
        yield from [now] * (len(saved.parameters) == len(now.parameters))


def _fit(
    saved: ScriptOutline, at: int, values: list[int], routine: LinkedRoutine, had_values: bool
) -> _Fit | None:
    """None if the routine needs something at that place which was not saved."""
    places = places_in(routine.image)
    if at not in places.blocks:
        if at < 0 or not saved.words.split(" ")[at].endswith("("):
            raise ValueError(f"`{saved.script}` is at a place that it does not have")
        return None
    place = places.at_block(block := places.blocks[at])
    assert place is not None
    (had, had_lists), (variables, _) = saved.held_at(at), places.outline.held_at(at)
    row = [None, *had, *values, *had_lists]
    columns: dict[object, int] = {key: column for column, key in enumerate(row)}
    lists = _lists_for(routine, at, columns, dict(had_lists))
    if lists is None or not columns.keys() >= {*place.values, *(variables if at == START else ())}:
        return None
    own = saved.script, dict(had_lists).get(saved.script, ())
    moved = [name for name in variables if name not in columns and name in own[1]]
    moved_out = [(columns[own], own[1].index(name)) for name in moved]

    # What `pick` is given is the row, then these variables, the lists, and the constants.
    columns |= {name: len(row) + number for number, name in enumerate(moved)}
    constants = len(row) + len(moved) + len(lists)
    blank = constants + 2
    sources = [columns.get(key, blank) for key in (*variables, *place.values)]
    by_slot = dict(
        zip(place.slots, [*sources, *range(constants - len(lists), constants)], strict=True)
    )
    slots = [by_slot.get(slot, blank) for slot in range(routine.image.form.saved)]
    pick, numbers = itemgetter(constants, constants + 1, *slots), len(row) - len(had_lists)
    unit, node = routine.image.unit, places.node_at(at)
    kinds = None
    if had_values or routine.linker.image.program.uses_values:
        indexes = (_FIRST_SLOT + slot for slot in place.slots)
        kinds = list(zip(indexes, places.kinds_at(place), strict=False))
    gives, awaits = None if unit.block else unit.script.result, kind_of(node) if node else NUMBER
    made = moved_out, lists, (routine, block, 0), pick
    return _Fit(saved.script, numbers, len(row), *made, kinds, gives, awaits)


def _lists_for(
    routine: LinkedRoutine, at: int, columns: Mapping[Any, int], saved: Mapping[str, Names]
) -> list[_SharedList] | None:
    """None if it shares a variable that was not shared, since its value may be gone."""
    outline, meanings = places_in(routine.image).outline, routine.image.form.meanings
    lists = []
    for (owner, now), script in zip(outline.held_at(at)[1], meanings.lists, strict=False):
        variables, was = meanings.lists[script][1], saved.get(owner, ())
        needed = {name for name, each in zip(now, variables, strict=True) if each.shared}
        # A placed script's variables last as long as its instance, so it can gain more.
        if not (was if script.layout else needed.issubset(was)):
            return None
        own = enumerate(now if owner == outline.script else ())
        moved_in = [(index, columns[name]) for index, name in own if name in columns]
        kinds = tuple(each.kind if each in script.locals else None for each in variables)
        lists.append(_SharedList(columns.get((owner, was)), was, now, variables, kinds, moved_in))
    return lists


def _arranged(saved: Any, wanted: _SharedList) -> list[Any]:
    """A placed script's new setting has its default."""
    if type(saved) is not list or len(saved) < len(wanted.was):
        raise TypeError(f"shared variables cannot be {saved!r:.60}")
    if _agree(wanted.was, wanted.now):
        return saved
    values = dict(zip(wanted.was, saved, strict=False))
    pairs = zip(wanted.now, wanted.variables, strict=True)
    return [values[name] if name in values else first_value(each) for name, each in pairs]


def _agree(one: Names, other: Names) -> bool:
    """Whether one list can serve for both."""
    return one[: len(other)] == other[: len(one)]


def _agree_on_kinds(one: _SharedList, other: _SharedList) -> bool:
    pairs = zip(one.kinds, other.kinds, strict=False)
    return all(None in pair or pair[0] == pair[1] for pair in pairs)


def _agree_on_sharing(one: ScriptOutline, other: ScriptOutline) -> bool:
    lists = dict(one.shared)
    return all(_agree(lists.get(owner, ()), names) for owner, names in other.shared)


def _expect_numbers(values: list[Any]) -> list[int]:
    if not NUMBERS.issuperset(map(type, values)):
        raise TypeError(f"a variable cannot be one of {values!r:.60}")
    return values
