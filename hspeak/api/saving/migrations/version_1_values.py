"""Version 1 had only numbers: arrays had handles, and a host's text was in numbered strings.

So scripts that now have values are compiled a second time, as they were then. A call is found in
that code, and then by its position in the source in today's.
"""

from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from compat.base.kinds import NUMBER, ListKind, Simple, ValueKind
from compat.base.text import fold
from hspeak.api import placing
from hspeak.api.builds import sources_of
from hspeak.api.loading import Loader
from hspeak.api.saving.graph import GraphReader
from hspeak.language.compiler.primitives import ARRAY_FUNCTIONS, CREATE_ARRAY, SIGNATURES
from hspeak.language.compiler.program import Program, Settings, compile_program
from hspeak.language.compiler.symbols import (
    Accepted,
    Constant,
    Effect,
    Global,
    HostCommand,
    Symbol,
    ValueFunction,
)
from hspeak.targets.resumable.form import Unit
from hspeak.targets.resumable.places import Places, WaitingPlace, script_name
from hspeak.targets.resumable.units import Units


def with_only_numbers(loader: Loader, pins: Any, strings: Mapping[str, int]) -> Program:
    """The loaded sources, as version 1 compiled them. Those that it could not have are faulty."""
    ids, layouts = GraphReader([], {}, {}, {}, {}).read(pins)
    library = loader.library()
    library = replace(library, symbols=[_as_it_was(each, strings) for each in library.symbols])
    settings = Settings(wide_text=loader.run.engine is None, earlier_ids=dict(ids), settled=None)
    program = compile_program(sources_of(list(loader.loaded.values())), library, settings)
    placing.prepare(program, program.scripts, dict(layouts))
    return program


def _as_it_was(symbol: Symbol, strings: Mapping[str, int]) -> Symbol:
    name = symbol.spelling
    if isinstance(symbol, Global):
        return (
            Constant(name, strings[fold(name)])
            if fold(name) in strings
            else Global(name, symbol.id)
        )
    if isinstance(symbol, ValueFunction) and name in ARRAY_FUNCTIONS:
        count = 1 if name == CREATE_ARRAY else len(SIGNATURES[symbol.primitive]) - 1
        takes: list[Accepted] = [(NUMBER,)] * count
        return HostCommand(name, 1 << 20, None, 0, takes, int, effect=Effect.WAITS, soft=True)
    if isinstance(symbol, HostCommand):
        takes = [(NUMBER, *(it for it in each if isinstance(it, Simple))) for each in symbol.takes]
        return replace(symbol, takes=takes, result=NUMBER)
    return symbol


class Counterparts:
    def __init__(self, program: Program, arrays: Container[int]) -> None:
        self._units, self._arrays = Units(program), arrays
        self._by_position: dict[object, list[Unit]] = {}
        for unit in self._units.all:
            self._by_position.setdefault(_position(unit), []).append(unit)

    def of(
        self, unit: Unit, places: Places, place: WaitingPlace
    ) -> list[tuple[Unit, Places, WaitingPlace]]:
        """That place in each variant of today's script, but with the slots that it had then."""
        slots, found = dict(zip(_held(places, place), place.slots, strict=True)), []
        for each in self._by_position.get(_position(unit), ()):
            now = Places(self._units.routine(each, lambda _: True))
            for at, block in now.blocks.items():
                if _starts(now, [at]) == _starts(places, [place.at]) and (
                    it := now.at_block(block)
                ):
                    with suppress(KeyError):
                        then = tuple(slots[key] for key in _held(now, it))
                        found.append((each, now, it._replace(slots=then)))
        return found

    def doubts(self, row: Sequence[Any], kinds: Sequence[ValueKind]) -> int:
        """How many of a call's numbers are unlikely to have been meant as those kinds."""
        pairs = zip(row, kinds, strict=False)
        return sum((value in self._arrays) != isinstance(kind, ListKind) for value, kind in pairs)


def _position(unit: Unit) -> tuple[str, int | None]:
    return script_name(unit.script), unit.block.span.start if unit.block else None


def _held(places: Places, place: WaitingPlace) -> list[object]:
    """What is in each of its slots, in terms that do not depend on kinds."""
    variables, lists = places.outline.held_at(place.at)
    return [*variables, *_starts(places, place.values), *lists]


def _starts(places: Places, words: Iterable[int]) -> list[int | None]:
    return [node.span.start if (node := places.node_at(each)) else None for each in words]
