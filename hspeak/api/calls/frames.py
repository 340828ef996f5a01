"""Makes frames of saved calls. What can be worked out from a place is worked out only once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter
from typing import Any, NamedTuple

from compat.base.kinds import NUMBER, ValueKind
from compat.core.fitting import NUMBERS, Fitter, Misfit
from hspeak.api.calls.finding import Finder, Found, SavedScript, agree
from hspeak.api.calls.writing import FIRST_SLOT, Row, Source, places_in
from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import Local, ScriptSymbol
from hspeak.language.scripts import nodes_of
from hspeak.targets.python.linker import LinkedRoutine, first_value
from hspeak.targets.python.thread import Frame
from hspeak.targets.resumable.form import Unit
from hspeak.targets.resumable.places import Names

_Owned = dict[ScriptSymbol, list[Any] | int]


class CodeChanged(Exception):
    """The script that it names has no place for a saved call."""


class _SharedList(NamedTuple):
    #: Where a row has it, and the names that it was saved with. None if it was not saved.
    column: int | None
    was: Names
    #: The names that the code has in it now, and their variables.
    now: Names
    variables: Sequence[Local]
    #: None for one that a placed script no longer has.
    kinds: tuple[ValueKind | None, ...]
    #: The call's own variables that now belong in it: the place of each in it, and in a row.
    moved_in: list[tuple[int, int]]
    owner: ScriptSymbol
    #: Whether it needs variables that it did not share, which only the owner's own call has.
    borrows: bool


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
    #: The new parameters, by their places in the frame.
    added: list[tuple[int, Local]]
    #: The columns that say whether a `finally` is armed that is gone.
    lost_blocks: list[int]
    #: The kind of each of the frame's entries that is in use, unless there can be only numbers.
    kinds: list[tuple[int, ValueKind]] | None
    #: The kind that it gives, unless it is a block, and the kind that it is waiting to be given.
    gives: ValueKind | None
    awaits: ValueKind


class CallReader:
    def __init__(
        self,
        places: Sequence[Mapping[str, Any]],
        finder: Finder,
        follow: Callable[[Any], Any],
        fitter: Fitter,
        copies_lists: bool = False,
    ) -> None:
        """`follow` reads a list or a value. It `copies_lists` of shared variables still in use."""
        self._follow, self._fitter, self._copies_lists = follow, fitter, copies_lists
        self._places, self._scripts = places, finder.scripts
        self._fits = [_find(place, finder) for place in places]
        self.sources = [place["source"] and (*place["source"],) for place in places]
        #: What has become of each shared list, by its identity, and the longest use of it.
        self._lists: dict[int, tuple[list[Any], _SharedList]] = {}
        #: For each thread, the lists of the scripts whose own calls it is inside.
        self._owned: dict[object, _Owned] = {}

    def frames(self, rows: Sequence[Row], thread: object, branch_of: object = None) -> list[Frame]:
        """For the calls of one thread, outermost first. A branch must come after its caller."""
        owned = self._owned[thread] = dict(self._owned.get(branch_of, ()))
        frames = [self.frame(row, owned) for row in rows]
        for caller, callee in pairwise(self._fits[row[0]] for row in rows) if rows[1:] else ():
            assert isinstance(caller, _Fit) and isinstance(callee, _Fit)
            if callee.gives not in (None, caller.awaits):
                raise CodeChanged(caller.script)
        return frames

    def frame(self, row: Row, owned: _Owned) -> Frame:
        fit = self._fits[row[0]]
        if isinstance(fit, str):
            raise CodeChanged(fit)
        if len(row) != fit.length:
            raise ValueError(f"`{fit.script}` has the wrong number of variables")
        if fit.lost_blocks and any(row[column] for column in fit.lost_blocks):
            raise CodeChanged(fit.script)
        if fit.kinds is None:
            _expect_numbers(row[: fit.numbers])
            if not (fit.lists or fit.moved_out or fit.added):
                return fit.pick((*row, *fit.constants))
        else:
            row = [*map(self._follow, row[: fit.numbers]), *row[fit.numbers :]]
        try:
            return self._whole_frame(row, fit, owned)
        except Misfit:
            if fit.kinds is None:
                raise TypeError(f"the variables of `{fit.script}` are not all numbers") from None
            raise CodeChanged(fit.script) from None

    def finish(self) -> None:
        """Drop the shared variables that have gone, or a later edit's would get their values."""
        for values, longest in self._lists.values():
            if not longest.owner.layout:
                del values[len(longest.now) :]

    def source(self, rows: Sequence[Row]) -> Source:
        """Where the innermost of the author's own calls was."""
        return next(filter(None, [self.sources[row[0]] for row in reversed(rows)]), ("", 0, 0))

    def variables(self, row: Row) -> tuple[str, dict[str, Any]]:
        """The name of a call's script, unless it is in a block, and its own variables by name."""
        place = self._places[row[0]]
        outline = self._scripts[place["script"]].outline
        if outline.is_block or place["at"] is None:
            return "", {}
        names, lists = outline.held_at(place["at"])
        found = dict(zip(names, map(self._follow, row[1:]), strict=False))
        if (
            lists
            and lists[-1][0] == outline.script
            and isinstance(own := self._follow(row[-1]), list)
        ):
            found |= zip(lists[-1][1], own, strict=False)
        return outline.script, found

    def _whole_frame(self, row: Row, fit: _Fit, owned: _Owned) -> Frame:
        if any(each.borrows and each.owner not in owned for each in fit.lists):
            raise CodeChanged(fit.script)
        lists = [
            owned[it.owner] if it.borrows else self._shared(row, it, fit.script) for it in fit.lists
        ]
        unit = fit.constants[0].image.unit
        if lists and not unit.block and fit.lists[-1].owner is unit.script:
            owned[unit.script] = lists[-1]
        moved_out = [self._follow(row[column])[index] for column, index in fit.moved_out]
        frame = list(fit.pick((*row, *moved_out, *lists, *fit.constants)))
        if fit.kinds is None:
            _expect_numbers(moved_out)
        for index, parameter in fit.added:
            frame[index] = first_value(parameter)
        for index, kind in fit.kinds or ():
            frame[index] = self._fitter.fitted(frame[index], kind)
        return tuple(frame)

    def _shared(self, row: Row, wanted: _SharedList, script: str) -> list[Any] | int:
        column, _, now, variables, kinds, moved_in, owner, _ = wanted
        values, fitted, longest = list[Any](), 0, wanted
        if column is not None:
            if (saved := self._follow(row[column])) == 0:
                # A block that is only a call lets go of its starter's variables.
                return 0
            if id(saved) in self._lists:
                values, first = self._lists[id(saved)]
                if first is not wanted and not (
                    agree(first.now, now) and _agree_on_kinds(first, wanted)
                ):
                    raise CodeChanged(script)
                fitted = 0 if moved_in else len(first.now)
                longest = first if len(first.now) >= len(now) else wanted
            else:
                values = _arranged(saved, wanted)
                values = values[:] if self._copies_lists and not owner.layout else values
        values += map(first_value, variables[len(values) :])
        for index, source in moved_in:
            values[index] = row[source]
        for index, kind in enumerate(kinds[fitted:], fitted):
            values[index] = self._fitter.fitted(values[index], kind) if kind else values[index]
        if column is not None:
            self._lists[id(saved)] = values, longest
        return values


def _find(place: Mapping[str, Any], finder: Finder) -> _Fit | str:
    """If the place is not in any code, the name of its script."""
    saved: SavedScript = finder.scripts[place["script"]]
    if (at := place["at"]) is not None:
        _expect_numbers([at, *place["values"]])
        if at and (at < 0 or not saved.outline.words.split(" ")[at].endswith("(")):
            raise ValueError(f"`{saved.outline.script}` is at a place that it does not have")
        for found in finder.candidates(place):
            if fit := _fit(saved, at, found):
                return fit
    return saved.outline.script


def _fit(saved: SavedScript, at: int, found: Found) -> _Fit | None:
    """None if the routine needs something at that place which was not saved."""
    routine, name = found.routine, saved.outline.script
    places, unit = places_in(routine.image), routine.image.unit
    if found.at not in places.blocks:
        return None
    place = places.at_block(block := places.blocks[found.at])
    assert place is not None
    (had, had_lists), (variables, _) = found.outline.held_at(at), places.outline.held_at(found.at)
    row = [None, *had, *found.values, *had_lists]
    columns: dict[object, int] = {key: column for column, key in enumerate(row)}
    lists = _lists_for(found, columns, dict(had_lists), saved.declared)
    # What `return` has set, and whether a `finally` is armed, are blank until they are run.
    needed = (it for it in place.values if it and not isinstance(places.node_at(it), tree.Finally))
    if not all(each in columns for each in needed):
        return None
    own = name, dict(had_lists).get(name, ())
    moved = [each for each in variables if each not in columns and each in own[1]]
    moved_out = [(columns[own], own[1].index(each)) for each in moved]

    # What `pick` is given is the row, then these variables, the lists, and the constants.
    columns |= {each: len(row) + number for number, each in enumerate(moved)}
    constants = len(row) + len(moved) + len(lists)
    blank = constants + 2
    sources = [columns.get(key, blank) for key in (*variables, *place.values)]
    by_slot = dict(
        zip(place.slots, [*sources, *range(constants - len(lists), constants)], strict=True)
    )
    slots = [by_slot.get(slot, blank) for slot in range(routine.image.form.saved)]
    pick, numbers = itemgetter(constants, constants + 1, *slots), len(row) - len(had_lists)
    own_slots = routine.image.form.meanings.variables
    parameters = [] if unit.block else unit.script.parameters
    added = [
        (FIRST_SLOT + own_slots[it], it) for it in parameters if by_slot.get(own_slots[it]) == blank
    ]
    kinds = None
    if saved.kinds is not None or routine.linker.image.program.uses_values:
        indexes = (FIRST_SLOT + slot for slot in place.slots)
        kinds = list(zip(indexes, places.kinds_at(place), strict=False))
    node = places.node_at(found.at)
    gives, awaits = (
        None if unit.block else unit.script.result,
        tree.kind_of(node) if node else NUMBER,
    )
    made = moved_out, lists, (routine, block, 0), pick, added
    lost_blocks = [1 + len(had) + each for each in found.lost_blocks]
    return _Fit(name, numbers, len(row), *made, lost_blocks, kinds, gives, awaits)


def _lists_for(
    found: Found,
    columns: Mapping[Any, int],
    saved: Mapping[str, Names],
    declared: Mapping[str, Sequence[str]],
) -> list[_SharedList]:
    image = found.routine.image
    outline, meanings, lists = places_in(image).outline, image.form.meanings, []
    for (owner, now), script in zip(outline.held_at(found.at)[1], meanings.lists, strict=False):
        variables, was = meanings.lists[script][1], saved.get(owner, ())
        own = enumerate(now if owner == outline.script else ())
        moved_in = [(index, columns[name]) for index, name in own if name in columns]
        borrows = False
        # A script's own call has all its variables, and an instance has them for good.
        if (image.unit.block or owner != outline.script) and not (was and script.layout):
            used = _reached_by(image.unit, script)
            lacking = {name for name, it in zip(now, variables, strict=True) if it in used} - {*was}
            # A new variable can be added to a list that others have too, but a new list cannot.
            is_new = was and lacking.isdisjoint(declared.get(owner, lacking))
            borrows = bool(lacking) and not is_new
        kinds = tuple(each.kind if each in script.locals else None for each in variables)
        given = was, now, variables, kinds, moved_in, script, borrows
        lists.append(_SharedList(columns.get((owner, was)), *given))
    return lists


def _reached_by(unit: Unit, owner: ScriptSymbol) -> set[object]:
    """Among these are all the variables of `owner` that it may use."""
    nodes = list(nodes_of((unit.block or unit.script).body))
    if any(isinstance(it, tree.Call) and getattr(it.target, "parent", None) for it in nodes):
        return {each for each in owner.locals if each.shared}
    return set(map(tree.variable_of, nodes))


def _arranged(saved: Any, wanted: _SharedList) -> list[Any]:
    """A new parameter has its default."""
    if type(saved) is not list or len(saved) < len(wanted.was):
        raise TypeError(f"shared variables cannot be {saved!r:.60}")
    if agree(wanted.was, wanted.now):
        return saved
    values = dict(zip(wanted.was, saved, strict=False))
    pairs = zip(wanted.now, wanted.variables, strict=True)
    return [values[name] if name in values else first_value(each) for name, each in pairs]


def _agree_on_kinds(one: _SharedList, other: _SharedList) -> bool:
    pairs = zip(one.kinds, other.kinds, strict=False)
    return all(None in pair or pair[0] == pair[1] for pair in pairs)


def _expect_numbers(values: list[Any]) -> None:
    if not NUMBERS.issuperset(map(type, values)):
        raise TypeError(f"a variable cannot be one of {values!r:.60}")
