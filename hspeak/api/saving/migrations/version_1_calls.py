"""Finds where the calls of a version 1 save are waiting.

Version 1 named a routine by a fingerprint of its resumable form, and gave the number of a block and
the contents of the slots. So each script is lowered here as it was then, with the calls that could
stop then. None of this may change, and the resumable form may only be added to.
"""

import hashlib
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from compat.base.kinds import ValueKind
from compat.base.text import fold
from compat.commands.table import commands
from compat.core.state import Core
from hspeak.api.calls.finding import with_globals
from hspeak.api.calls.writing import CallTables, Row, Source, places_in
from hspeak.api.numbering import renamings
from hspeak.api.saving.migrations.version_1_values import Counterparts
from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program, compile_program
from hspeak.language.compiler.symbols import (
    Callee,
    Command,
    Global,
    HostCommand,
    ScriptSymbol,
    is_library,
)
from hspeak.language.library import is_in_prelude, our_sources, standard_library
from hspeak.targets.python.image import Image
from hspeak.targets.python.linker import LinkedRoutine, Linker
from hspeak.targets.resumable import form
from hspeak.targets.resumable.places import (
    START,
    Places,
    ScriptOutline,
    WaitingPlace,
    script_name,
)
from hspeak.targets.resumable.slots import shared_variables
from hspeak.targets.resumable.units import Units

#: The library scripts that could wait.
_FORMER_SCRIPTS = frozenset({"waitforsound", "waitformenu", "swapbyname", "inputstring"})

# Each class's name in a fingerprint, and the fields that counted.
_FORM: dict[type, str] = {
    form.NumberConstant: "Constant value",
    form.TextConstant: "Text value wide",
    form.DecimalConstant: "Text value wide",
    form.Slot: "Slot index",
    form.Cell: "Cell slot index",
    form.Result: "Result",
    form.Multitasking: "Multitasking",
    form.Operation: "Operation op operands",
    form.Store: "Store target value",
    form.Share: "Share target values",
    form.Compute: "Compute target op operands leftover",
    form.PlainCall: "Call target callee arguments",
    form.StoppingCall: "StoppingCall resume callee arguments",
    form.Start: "Start resume unit arguments paused identity",
    form.Complain: "Complain message",
    form.Conditional: "If condition then otherwise",
    form.Loop: "Loop body",
    form.Jump: "Jump again",
    form.Goto: "Goto block",
    form.Leave: "Return value lingers",
}


class _FormerLibrary(NamedTuple):
    stopping: frozenset[int]
    #: How many parameters each had, by name.
    scripts: dict[str, int]
    commands: dict[str, int]


@cache
def _library() -> _FormerLibrary:
    facts = tomllib.loads((files(__package__) / "version_1_library.toml").read_text("utf-8"))
    scripts, commands = (
        {name: int(count) for count, names in facts[kind].items() for name in names.split()}
        for kind in ("scripts", "commands")
    )
    return _FormerLibrary(frozenset(facts["stopping"]), scripts, commands)


@cache
def _former_image() -> Image:
    """Today's library, followed by the former text of those of its scripts that could wait."""
    sources = our_sources(files(__package__) / "version_1_library.hss")
    program = compile_program(sources, standard_library())
    assert program.ok
    for script in program.scripts:
        script.spelling = script.spelling.removeprefix("former:")
    return Image(program, commands())


def former_routine(outline: ScriptOutline, core: Core) -> LinkedRoutine | None:
    """The code for a call that is still inside one of those, however often it has been saved."""
    for each in _former_image().routines if outline.script in _FORMER_SCRIPTS else ():
        if script_name(each.unit.script) == outline.script and places_in(each).outline == outline:
            return Linker(_former_image(), core).routine(each.unit.number)
    return None


class _RowPlan(NamedTuple):
    place: int
    #: The slots that make up a row, and the kinds that those have now.
    slots: tuple[int, ...]
    kinds: list[ValueKind]


class Version1Calls(CallTables):
    """Turns version 1's frames into rows, and fills the tables that those need."""

    def __init__(
        self,
        routines: list[list[str]],
        program: Program,
        globals: dict[str, int],
        has_world: bool,
        counterparts: Counterparts | None,
    ) -> None:
        """`globals` are the numbers that the save has for their names.

        `program` has only numbers. If the scripts have values now, `counterparts` finds them.
        """
        super().__init__()
        self._counterparts = counterparts
        self._routines = routines
        self._has_world = has_world
        now = {name: it.id for name, it in program.scope.items() if isinstance(it, Global)}
        self._former_names = {new: old for old, new in renamings(globals, now).items()}
        names = {id: self._former_names.get(name, name) for name, id in now.items()}
        self._fingerprints = _Fingerprints(program, names)
        self._found: dict[int, form.Routine | None] = {}
        self._scripts: dict[form.Unit, int] = {}
        self._plans: dict[tuple[int, int, int, Source], list[_RowPlan]] = {}

    def row(self, frame: list[Any], source: Source) -> Row:
        routine, block, *slots = frame
        if (key := (routine["routine"], block, len(slots), source)) not in self._plans:
            self._plans[key] = self._plan(*key)
        rows = [([slots[index] for index in it.slots], it) for it in self._plans[key]]
        if (counterparts := self._counterparts) and rows[1:]:
            rows.sort(key=lambda each: counterparts.doubts(each[0], each[1].kinds))
        return [rows[0][1].place, *rows[0][0]]

    def _plan(self, number: int, block: int, size: int, source: Source) -> list[_RowPlan]:
        """One for each variant that the script now has."""
        name, is_block, index = self._routines[number][0].partition("#")
        if number not in self._found:
            self._found[number] = self._find(*self._routines[number])
        if routine := self._found[number]:
            places = Places(routine)
            if not (place := places.at_block(block)) or size != routine.saved:
                raise ValueError(f"`{name}` is at a place that it does not have")
            found = [(routine.unit, places, place)]
            if self._counterparts and not is_library(routine.unit.script):
                found = self._counterparts.of(routine.unit, places, place)
            if found:
                return [self._place(*each, int(index) if index else None, source) for each in found]
        # Of a library script that had not begun, only the arguments matter.
        count = None if block or is_block else _library().scripts.get(name)
        slots = tuple(range(min(count or 0, size)))
        names = tuple(map(str, slots))
        outline = ScriptOutline(name, bool(is_block), "", names, names, ())
        script = self.add_script(outline, int(index) if is_block else None)
        place = None if count is None else WaitingPlace(START, (), slots)
        return [_RowPlan(self.add_place(script, place, source), slots, [])]

    def _place(
        self, unit: form.Unit, places: Places, place: WaitingPlace, block: int | None, at: Source
    ) -> _RowPlan:
        if unit not in self._scripts:
            outline = with_globals(places.outline, self._former_names)
            self._scripts[unit] = self.add_script(
                outline, block, unit if self._counterparts else None
            )
        number = self.add_place(self._scripts[unit], place, at)
        return _RowPlan(number, place.slots, places.kinds_at(place))

    def _find(self, key: str, fingerprint: str) -> form.Routine | None:
        routine = self._fingerprints.find(key, fingerprint)
        if routine is None and self._has_world and key in _FORMER_SCRIPTS:
            routine = _Fingerprints(_former_image().program, {}).find(key, fingerprint)
        return routine


class _Fingerprints:
    def __init__(self, program: Program, globals: dict[int, str]) -> None:
        self._program, self._globals = program, globals
        self._units = Units(program)
        self._by_name: dict[tuple[str, bool], list[form.Unit]] = {}
        for unit in self._units.all:
            self._by_name.setdefault((script_name(unit.script), bool(unit.block)), []).append(unit)

    def find(self, key: str, fingerprint: str) -> form.Routine | None:
        name, is_block, _ = key.partition("#")
        units = self._by_name.get((name, bool(is_block)), ())
        routines = (self._units.routine(it, _could_stop) for it in units if _could_be_old(it))
        return next((each for each in routines if self._of(each) == fingerprint), None)

    def _of(self, routine: form.Routine) -> str:
        owners = (each for each in routine.unit.script.lineage if each.layout is None)
        shared = [[fold(each.spelling) for each in shared_variables(owner)] for owner in owners]
        words = self._words([shared, routine.parameters, routine.saved, routine.blocks])
        return hashlib.sha256("\n".join(words).encode()).hexdigest()[:24]

    def _words(self, root: object) -> Iterator[str]:
        pending: list[Any] = [root]
        while pending:
            thing = pending.pop()
            if isinstance(thing, list):
                yield f"[{len(thing)}"
                pending += thing
            elif isinstance(thing, form.Unit) and thing.block:
                number = self._program.blocks[thing.script].index(thing.block)
                yield f"{script_name(thing.script)}#{number}"
            elif isinstance(thing, form.Unit | Command):
                callee = _callee(thing)
                name = (
                    script_name(callee)
                    if isinstance(callee, ScriptSymbol)
                    else fold(callee.spelling)
                )
                yield name if _was_script(callee) else f"({name}"
            elif isinstance(thing, form.GlobalCell):
                yield f"@{self._globals.get(thing.id, thing.id)}"
            elif isinstance(thing, int | str | None):
                yield ascii(thing) if isinstance(thing, str) else str(thing and int(thing))
            else:
                name, *fields = _FORM[type(thing)].split()
                yield name
                pending += [_field(thing, field) for field in fields]


def _could_be_old(unit: form.Unit) -> bool:
    newer = tree.Apply, tree.ForEach, tree.Branches, tree.Finally, tree.Invalid
    return not any(isinstance(it, newer) for it in tree.walk((unit.block or unit.script).body))


def _callee(called: form.Unit | Command) -> Callee:
    return called.script if isinstance(called, form.Unit) else called


def _field(thing: Any, name: str) -> object:
    """A call has no arguments for any parameters that the library has gained since."""
    value = getattr(thing, name)
    if name == "arguments":
        callee = _callee(thing.unit if isinstance(thing, form.Start) else thing.callee)
        if _is_ours(callee) and len(value) == len(callee.defaults or ()):
            key = fold(callee.spelling)
            return value[: _library().scripts.get(key, _library().commands.get(key))]
    return value


def _is_ours(callee: Callee) -> bool:
    """Whether it is the standard library's, rather than a host's, a game's or a plotscr.hsd's."""
    if callee.span is None:
        return not isinstance(callee, HostCommand)
    return is_in_prelude(Path(callee.span.source.name))


def _was_script(callee: Callee) -> bool:
    if _is_ours(callee) and callee.defaults is not None:
        return fold(callee.spelling) in _library().scripts
    return isinstance(callee, ScriptSymbol)


def _could_stop(callee: Callee) -> bool:
    if _was_script(callee) or isinstance(callee, HostCommand):
        return True
    return isinstance(callee, Command) and callee.id in _library().stopping
