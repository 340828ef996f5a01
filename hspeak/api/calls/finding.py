"""Finds, in the code of the day, the place at which a saved call was waiting."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from hspeak.api.calls.edits import FINALLY, Edit
from hspeak.api.calls.writing import block_number, places_in
from hspeak.language.compiler.symbols import ScriptSymbol, is_library
from hspeak.targets.python.linker import LinkedRoutine, Linker
from hspeak.targets.resumable.form import Unit
from hspeak.targets.resumable.places import START, Names, ScriptOutline, kinds_of, script_name


class SavedScript(NamedTuple):
    outline: ScriptOutline
    #: Which of its script's blocks it is, and the kinds of its variant if there were values.
    block: int | None
    kinds: str | None
    #: All its script's words, unless that is the library's.
    whole: str | None
    #: The variables of its script and of those around that, by their owners.
    declared: Mapping[str, Names]


class Found(NamedTuple):
    routine: LinkedRoutine
    #: The saved outline, with the names that the routine has for its variables.
    outline: ScriptOutline
    #: The routine's word, and its word for each saved value if it has one.
    at: int
    values: Sequence[int | None]
    #: Which of the saved values say whether a `finally` is armed that is gone.
    lost_blocks: Sequence[int] = ()


class Finder:
    def __init__(
        self,
        body: Mapping[str, Any],
        linker: Linker,
        former: Callable[[ScriptOutline], LinkedRoutine | None],
    ) -> None:
        """`former` finds code that `linker` no longer has."""
        self._linker, self._former = linker, former
        self._units: dict[str, list[Unit]] = {}
        for unit in linker.image.units.all:
            self._units.setdefault(script_name(unit.script), []).append(unit)
        self.scripts = [_saved_script(each, body.get("wholes", ())) for each in body["scripts"]]
        self._edit = cache(Edit)

    def candidates(self, place: Mapping[str, Any]) -> Iterator[Found]:
        """Best first."""
        saved, at, values = self.scripts[place["script"]], place["at"], place["values"]
        units = self._fellows(saved)
        own = [it for it in units if (it.block is not None) == saved.outline.is_block]
        # An outline does not say what is in its branches, so two sets of those can look alike.
        is_vague = saved.whole is not None and saved.outline.words.split(" ")[at][:1] == "#"
        rearranged = []
        for unit in own:
            routine = self._linker.routine(unit.number)
            places = places_in(routine.image)
            any_text = at == START and is_library(unit.script)
            for outline in _readings(saved.outline, places.outline, any_text):
                if is_vague and outline is saved.outline and saved.whole != places.whole.text:
                    continue
                if _agree_on_sharing(outline, places.outline):
                    yield Found(routine, outline, at, values)
                else:
                    rearranged.append(Found(routine, outline, at, values))
        # Other calls that are still in the former code need their shared lists as they are.
        if former := self._former(saved.outline):
            yield Found(former, saved.outline, at, values)
        yield from rearranged
        if units and saved.whole:
            yield from self._after_edits(saved, place, units)

    def unchanged(self, renamed: Mapping[str, str]) -> Iterator[tuple[ScriptSymbol, set[str]]]:
        """The author's scripts that do what saved ones did but for these new names of globals.

        Each comes with the names of the globals that it uses.
        """
        for saved in (with_globals(each.outline, renamed) for each in self.scripts):
            for unit in self._units.get(saved.script, ()):
                now = places_in(self._linker.routine(unit.number).image).outline
                is_same = saved.is_block == now.is_block and any(_readings(saved, now, False))
                if is_same and not is_library(unit.script):
                    yield unit.script, {it[1:] for it in now.words.split(" ") if it[0] == "%"}

    def _fellows(self, saved: SavedScript) -> list[Unit]:
        """The units of every variant of its script, the likeliest first."""

        def distance(unit: Unit) -> tuple[bool, bool, bool]:
            is_other_block = block_number(unit, self._linker.image) != saved.block
            return kinds_of(unit.script) != saved.kinds, unit.script.is_variant, is_other_block

        return sorted(self._units.get(saved.outline.script, ()), key=distance)

    def _after_edits(
        self, saved: SavedScript, place: Mapping[str, Any], units: list[Unit]
    ) -> Iterator[Found]:
        assert saved.whole is not None
        at, *values = place["in whole"]
        for script in dict.fromkeys(each.script for each in units):
            routines = [self._linker.routine(it.number) for it in units if it.script is script]
            whole = places_in(routines[0].image).whole
            edit = self._edit(saved.whole, whole.text)
            if is_library(script) or (now := edit.place(at) if at else START) is None:
                continue
            for routine in routines:
                places, block = places_in(routine.image), routine.image.unit.block
                words: dict[int | None, int] = {
                    whole.numbers.get(node, -1): it for node, it in places.numbers.items()
                }
                if place["at"] == START:
                    word = START if now == (whole.numbers[block] if block else START) else None
                else:
                    word = words.get(now)
                if word is None or (block is not None) != saved.outline.is_block:
                    continue
                held = [
                    START if own == START else words.get(edit.value(it))
                    for own, it in zip(place["values"], values, strict=True)
                ]
                blocks = (n for n, it in enumerate(values) if it > 0 and edit.word(it) == FINALLY)
                gone = [n for n in blocks if held[n] is None]
                yield Found(routine, saved.outline, word, held, gone)


def _saved_script(saved: Mapping[str, Any], wholes: Sequence[Any]) -> SavedScript:
    shared = tuple((owner, tuple(names)) for owner, names in saved["shared"])
    names = tuple(saved["parameters"]), tuple(saved["variables"]), shared
    outline = ScriptOutline(saved["name"], saved["block"] is not None, saved["outline"], *names)
    whole, declared = wholes[saved["whole"]] if "whole" in saved else (None, ())
    return SavedScript(outline, saved["block"], saved.get("kinds"), whole, dict(declared))


def with_globals(outline: ScriptOutline, renamed: Mapping[str, str]) -> ScriptOutline:
    """As it would be if those globals had their new names."""
    words = {f"%{old}": f"%{new}" for old, new in renamed.items()}
    return outline._replace(words=" ".join([words.get(it, it) for it in outline.words.split(" ")]))


def _readings(saved: ScriptOutline, now: ScriptOutline, any_text: bool) -> Iterator[ScriptOutline]:
    """The ways in which `saved` can be taken to say what `now` does."""
    if saved.words == now.words:
        yield saved
    elif len(saved.variables) == len(now.variables):
        renamed = saved.renamed(now.variables)
        yield from [renamed] * (renamed.words == now.words)
    # A library script that has not begun does the same job, however a release writes it.
    if any_text and "/" not in saved.script and not saved.is_block:
        yield from [now] * (len(saved.parameters) == len(now.parameters))


def agree(one: Names, other: Names) -> bool:
    """Whether one list can serve for both."""
    return one[: len(other)] == other[: len(one)]


def _agree_on_sharing(one: ScriptOutline, other: ScriptOutline) -> bool:
    lists = dict(one.shared)
    return all(agree(lists.get(owner, ()), names) for owner, names in other.shared)
