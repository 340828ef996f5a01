"""Writes a program as a `.hsc`. Its comments and its layout are left out, but not its names."""

import json
import zlib
from enum import Enum
from typing import Any

from compat.base.kinds import ListKind, RecordKind, Simple
from compat.base.text import fold
from hspeak.language.compiler import recursion, tree
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import (
    Command,
    Constant,
    Global,
    Local,
    RecordSymbol,
    ScriptSymbol,
    Symbol,
    declared_as,
    is_library,
)
from hspeak.language.syntax.files import short_names
from hspeak.language.syntax.source import Span
from hspeak.targets.precompiled.layout import HEADING, NODES, SHAPES


def write_precompiled(program: Program) -> bytes:
    with recursion.unlimited():
        contents = _Writer(program).contents()
    return HEADING + zlib.compress(json.dumps(contents, separators=(",", ":")).encode())


class _Writer:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._sources = [each for each in program.sources if not each.library]
        self._source_numbers = {each: at for at, each in enumerate(self._sources)}
        kinds = Constant, Global, RecordSymbol, Command
        self._names = [each for each in program.scope.names.values() if isinstance(each, kinds)]
        self._scripts = [it for it in program.scripts if it.original or not is_library(it)]
        variables = (each for script in self._scripts for each in script.locals)
        symbols = (*self._names, *self._scripts, *variables)
        self._numbers: dict[Symbol, int] = {each: at for at, each in enumerate(symbols)}
        #: A table, so that no depth of nesting is too much for JSON. Each follows its children.
        self._nodes: list[list[Any]] = []

    def contents(self) -> dict[str, object]:
        scope = self._program.scope
        assert scope.outer is not None
        used = set().union(*(part.names for part in self._program.parts.values()))
        outside = {name: scope.outer.find(name) for name in sorted(used - scope.names.keys())}
        return {
            "shapes": SHAPES,
            "needs": {name: declared_as(it) for name, it in outside.items() if it},
            "sources": self._outlines_of_sources(),
            "names": [*map(self._name, self._names)],
            "scripts": [*map(self._script, self._scripts)],
            "nodes": self._nodes,
            "has values": self._program.uses_values,
        }

    def _outlines_of_sources(self) -> list[object]:
        """Their lines' lengths keep errors' places. No path tells of the developer's folders."""
        names = short_names(each.name for each in self._sources)
        return [(names[it.name], [*map(len, it.text.split("\n"))]) for it in self._sources]

    def _name(self, symbol: Symbol) -> list[object]:
        heading = [type(symbol).__name__, symbol.spelling, self._place(symbol.span)]
        match symbol:
            case Constant():
                return [*heading, symbol.value]
            case Global():
                return [*heading, symbol.id, str(symbol.kind), symbol.is_set]
            case Command():
                return [*heading, symbol.id, symbol.defaults, symbol.effect]
        assert isinstance(symbol, RecordSymbol)
        fields = symbol.kind.fields.values()
        return [*heading, [(it.spelling, str(it.kind), it.default) for it in fields]]

    def _script(self, script: ScriptSymbol) -> dict[str, object]:
        return {
            "name": script.spelling,
            "place": self._place(script.span),
            "role": script.trigger,
            "id": script.declared_id,
            "parent": self._field(script.parent),
            "original": self._field(script.original),
            "variant": script.variant,
            "defaults": script.defaults,
            "value defaults": [*script.value_defaults.items()],
            "result": str(script.result),
            "has kinds": script.has_kinds,
            "variables": [
                (it.spelling, str(it.kind), self._place(it.span)) for it in script.locals
            ],
            "body": self._field(script.body),
        }

    def _node(self, node: tree.Node) -> int:
        name = type(node).__name__
        if isinstance(node, tree.Id):
            # Ids are given anew in each machine.
            parts = [fold(node.span.spelling)[1:]]
        else:
            parts = [self._field(getattr(node, field)) for field, _ in NODES[name][1]]
        self._nodes.append([name, self._place(node.span), *parts])
        return len(self._nodes) - 1

    def _field(self, value: object) -> Any:
        if isinstance(value, tree.Node):
            return self._node(value)
        if isinstance(value, list):
            return [self._node(each) for each in value]
        if isinstance(value, Symbol):
            is_own = isinstance(value, Local) or value in self._numbers
            return self._numbers[value] if is_own else fold(value.spelling)
        if isinstance(value, Simple | ListKind | RecordKind):
            return str(value)
        return value.name if isinstance(value, Enum) else value

    def _place(self, span: Span | None) -> list[int] | None:
        if span is None or span.source not in self._source_numbers:
            return None
        return [self._source_numbers[span.source], span.start, span.end - span.start]
