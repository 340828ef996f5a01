"""Reads a `.hsc`. It makes only symbols and nodes, and checks the type of all that goes in them.

Python is generated from those as it is from a source, so a file can do no more than a script can.
"""

import json
import zlib
from collections.abc import Callable
from typing import Any

from compat.base.arithmetic import HIGHEST, LOWEST
from compat.base.kinds import (
    Default,
    ListKind,
    RecordField,
    RecordKind,
    ValueKind,
    kind_called,
)
from compat.base.text import MAX_TEXT_BYTES, fold
from hspeak.language.compiler import tree
from hspeak.language.compiler.declarations import MAX_GLOBAL, give_ids
from hspeak.language.compiler.effects import analyse
from hspeak.language.compiler.garbage import collection_paused
from hspeak.language.compiler.primitives import Primitive
from hspeak.language.compiler.program import Program, Settings, joined
from hspeak.language.compiler.symbols import (
    Callee,
    Command,
    Constant,
    Effect,
    Global,
    Local,
    Op,
    RecordSymbol,
    Scope,
    ScriptSymbol,
    Symbol,
    Word,
    declared_as,
    kinds_in,
)
from hspeak.language.syntax.includes import Part
from hspeak.language.syntax.source import Source, Span
from hspeak.targets.precompiled.layout import HEADING, MARK, NODES, SHAPES

_MOST_UNPACKED = 8 * MAX_TEXT_BYTES
_DAMAGE = LookupError, TypeError, ValueError, AttributeError, RecursionError, zlib.error


class Refusal(Exception):
    """Its arguments are a code and a message."""


def read_precompiled(data: bytes, name: str, program: Program, settings: Settings) -> Program:
    """`program` with the file's scripts added."""
    if not data.startswith(MARK):
        raise Refusal("damaged", f"{name} does not hold precompiled scripts")
    try:
        packed = zlib.decompressobj()
        text = packed.decompress(data.partition(b"\n")[2], _MOST_UNPACKED)
        if not packed.eof:
            raise ValueError("it is cut short, or too long")
        with collection_paused():
            contents = json.loads(text)
            if not data.startswith(HEADING) or contents["shapes"] != SHAPES:
                raise _stale(name, "another release of hspeak wrote it")
            return joined(program, _Reader(name, program, settings, contents).read())
    except _DAMAGE as error:
        raise Refusal("damaged", f"{name} is damaged: {error}") from None


def _stale(name: str, reason: str) -> Refusal:
    return Refusal("stale", f"{name} must be written again from its sources: {reason}")


class _Reader:
    def __init__(self, name: str, program: Program, settings: Settings, contents: Any) -> None:
        assert program.scope.outer is not None
        self._name, self._contents, self._settings = name, contents, settings
        self._program, self._outside = program, program.scope.outer
        self._scope = Scope(self._outside)
        self._scope.names = dict(program.scope.names)
        if sum(sum(map(abs, lengths)) for _, lengths in contents["sources"]) > _MOST_UNPACKED:
            raise ValueError("its sources are too long")
        self._sources = [_blank_source(*each) for each in contents["sources"]]
        self._symbols: list[Symbol] = []
        self._records: dict[str, RecordKind] = {}
        #: Each is taken out when it is used, so that none can be in two places.
        self._nodes: dict[int, tree.Node] = {}
        self._fields: dict[str, Callable[[Any], object]] = {
            "int": _number,
            "bool": bool,
            "str": _text,
            "Op": Op.__getitem__,
            "Op | None": lambda name: None if name is None else Op[name],
            "Word": Word.__getitem__,
            "Primitive": Primitive.__getitem__,
            "ValueKind": self._kind,
            "Variable": lambda key: _expect(self._symbol(key), Global | Local),
            "Callee": lambda key: _expect(self._symbol(key), Callee),
            "Node": self._nodes.pop,
            "Node | None": lambda number: None if number is None else self._nodes.pop(number),
            **dict.fromkeys(["Block", "list[Node]", "list[Case]", "list[Branch]"], self._block),
        }

    def read(self) -> Program:
        contents = self._contents
        for name, wanted in contents["needs"].items():
            if (symbol := self._outside.find(name)) is None:
                raise _stale(self._name, f"it uses `{name}`, which has not been declared")
            if declared_as(symbol) != wanted:
                raise _stale(self._name, f"`{symbol.spelling}` is not declared as it was")
        self._declare_names(contents["names"])
        scripts = self._declare_scripts(contents["scripts"])
        for number, (kind, place, *parts) in enumerate(contents["nodes"]):
            self._nodes[number] = self._node(kind, self._span(place), parts)
        for script, entry in zip(scripts, contents["scripts"], strict=True):
            script.body = self._block(entry["body"])
        sources = {f"{self._name}:{at}": each for at, each in enumerate(self._sources)}
        names = {*contents["needs"], *(fold(each.spelling) for each in self._symbols)}
        return Program(
            self._scope,
            scripts,
            analyse(scripts),
            sources=self._program.sources + self._sources,
            operators=self._program.operators,
            records=[*self._program.records, *self._records.values()],
            uses_values=bool(contents["has values"]),
            parts={self._name: Part(sources, set(), names)},
        )

    def _declare(self, symbol: Symbol) -> None:
        if self._scope.names.setdefault(fold(symbol.spelling), symbol) is not symbol:
            problem = f"`{symbol.spelling}` has been loaded already"
            raise Refusal("name-taken", f"{self._name} cannot be loaded: {problem}")

    def _declare_names(self, entries: list[Any]) -> None:
        spellings = (_text(each[1]) for each in entries if each[0] == "RecordSymbol")
        self._records = {fold(each): RecordKind(fold(each), each) for each in spellings}
        taken = {it.id: it for _, it in self._scope.items() if isinstance(it, Global)}
        for sort, spelling, place, *facts in entries:
            symbol = self._named(sort, _text(spelling), span := self._span(place), facts)
            symbol.span = span
            self._declare(symbol)
            self._symbols.append(symbol)
            if isinstance(symbol, Global) and (other := taken.get(symbol.id)):
                problem = f"`{spelling}` has the number of `{other.spelling}`"
                raise Refusal("name-taken", f"{self._name} cannot be loaded: {problem}")
        self._check_kinds()

    def _check_kinds(self) -> None:
        settled = self._settings.settled or {}
        for name, kind in kinds_in(self._symbols).items():
            if settled.get(name, kind) != kind:
                problem = f"`{name}` has held another kind in this machine"
                raise Refusal("kind-changed", f"{self._name} cannot be loaded: {problem}")

    def _named(self, sort: Any, spelling: str, span: Span, facts: list[Any]) -> Symbol:
        match sort, *facts:
            case "Constant", value:
                return Constant(spelling, _number(value))
            case "Global", int(id), kind, is_set if 0 <= id <= MAX_GLOBAL:
                return Global(spelling, id, kind=self._kind(kind), is_set=bool(is_set))
            case "Command", id, defaults, effect:
                listed = None if defaults is None else _defaults(defaults)
                return Command(spelling, _number(id), listed, effect=Effect(effect))
            case "RecordSymbol", fields:
                record = RecordSymbol(spelling, self._records[fold(spelling)])
                for name, kind, default in fields:
                    field = RecordField(_text(name), self._kind(kind), _default(default))
                    record.kind.fields[fold(name)], record.places[fold(name)] = field, span
                return record
        raise ValueError(f"`{spelling}` is no kind of name")

    def _declare_scripts(self, entries: list[Any]) -> list[ScriptSymbol]:
        scripts = []
        for entry in entries:
            given = _text(entry["name"]), 0, _defaults(entry["defaults"]), _number(entry["role"])
            scripts.append(script := ScriptSymbol(*given, self._script(entry["parent"])))
            self._symbols.append(script)
            script.span, script.variant = self._span(entry["place"]), _text(entry["variant"])
            script.result, script.has_kinds = self._kind(entry["result"]), bool(entry["has kinds"])
            script.value_defaults = {
                _number(at): _default(it) for at, it in entry["value defaults"]
            }
            script.declared_id = None if entry["id"] is None else _number(entry["id"])
            script.id = max(script.declared_id or 0, 0)
            script.locals = [
                Local(_text(name), script, kind=self._kind(kind), span=self._span(place))
                for name, kind, place in entry["variables"]
            ]
            script.original = self._script(entry["original"])
            if script.original:
                script.original.variants += (script,)
            elif not script.parent:
                self._declare(script)
        self._symbols += [each for script in scripts for each in script.locals]
        if give_ids(scripts, self._settings.earlier_ids, (it.id for it in self._program.scripts)):
            raise ValueError("it has too many scripts")
        return scripts

    def _node(self, name: str, span: Span, parts: list[Any]) -> tree.Node:
        kind, fields = NODES[name]
        if kind is tree.Id:
            return tree.Id(span, _expect(self._scope.find(parts[0]), Global | ScriptSymbol).id)
        if kind is tree.Decimal:
            float(parts[0])
        readers = self._fields
        return kind(span, *[readers[sort](it) for (_, sort), it in zip(fields, parts, strict=True)])

    def _block(self, numbers: list[int]) -> tree.Block:
        return [*map(self._nodes.pop, numbers)]

    def _symbol(self, key: int | str) -> Symbol | None:
        return self._outside.find(key) if isinstance(key, str) else self._symbols[key]

    def _script(self, key: int | str | None) -> ScriptSymbol | None:
        return None if key is None else _expect(self._symbol(key), ScriptSymbol)

    def _kind(self, name: str) -> ValueKind:
        return self._with_fields(kind_called(name))

    def _with_fields(self, kind: ValueKind) -> ValueKind:
        if isinstance(kind, ListKind):
            return ListKind(self._with_fields(kind.item))
        # The `none` that is given to a host has a kind with no name.
        return self._records[kind.name] if isinstance(kind, RecordKind) and kind.name else kind

    def _span(self, place: list[int] | None) -> Span:
        """What the library wrote has no place of its own."""
        if place is None:
            return Span(self._program.sources[0], 0, 0)
        source, start, length = place
        if not 0 <= _number(start) <= start + _number(length) <= len(self._sources[source].text):
            raise ValueError("it names a place that is in no source")
        return Span(self._sources[source], start, start + length)


def _blank_source(name: str, lengths: list[int]) -> Source:
    return Source(_text(name), "\n".join([" " * each for each in lengths]))


def _expect(value: Any, kind: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r:.40} is out of place")
    return value


def _number(value: Any) -> int:
    if not (isinstance(value, int) and LOWEST <= value <= HIGHEST):
        raise TypeError(f"{value!r:.40} is not a number")
    return int(value)


def _text(value: Any) -> str:
    return str(_expect(value, str))


def _defaults(values: list[Any]) -> list[int | None]:
    return [None if each is None else _number(each) for each in values]


def _default(value: Any) -> Default:
    if isinstance(value, list):
        return [*map(_default, value)]
    return value if isinstance(value, float | str | None) else _number(value)
