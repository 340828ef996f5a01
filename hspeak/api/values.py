"""Carries values between a host and its scripts. Lists are copied, and records are shared."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from math import isfinite
from numbers import Number
from typing import Any, NoReturn

from compat.base.arithmetic import HIGHEST, LOWEST
from compat.base.kinds import (
    FRACTION,
    MAX_DEPTH,
    NUMBER,
    TEXT,
    ListKind,
    ValueKind,
    in_words,
)
from compat.base.text import fold, spaced
from compat.core.meter import size_of
from compat.core.values import HEADER, ITEM, HeldRecord, blank, is_flat, shown
from hspeak.api.errors import Uncopyable, UsageError, check_not_saving
from hspeak.api.objects import Objects, unboxed
from hspeak.language.compiler.symbols import Local, ScriptSymbol
from hspeak.play.run import Run

#: The work of carrying one item over.
_ITEM_COST = 2
_DEFAULTS: dict[ValueKind, str] = {FRACTION: "0.0", TEXT: '""'}


class Record(Uncopyable):
    """A script's record. Its fields are attributes, with underscores for spaces."""

    __slots__ = ("_boundary", "_held")
    _boundary: Boundary
    _held: HeldRecord

    def __init__(self, boundary: Boundary, held: HeldRecord) -> None:
        object.__setattr__(self, "_boundary", boundary)
        object.__setattr__(self, "_held", held)

    def __getattr__(self, name: str) -> Any:
        return self._boundary.to_host(self._held.fields[self._key(name)])

    def __setattr__(self, name: str, value: object) -> None:
        key, boundary = self._key(name), self._boundary
        check_not_saving(boundary.run)
        field = self._held.kind.fields[key]
        self._held.fields[key] = boundary.to_script(value, field.kind, f"`{field.spelling}`")

    def __dir__(self) -> list[str]:
        return [each.spelling.replace(" ", "_") for each in self._held.kind.fields.values()]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and other._held is self._held

    def __hash__(self) -> int:
        return hash(self._held)

    def __repr__(self) -> str:
        return shown(self._held)

    def _key(self, name: str) -> str:
        kind = self._held.kind
        for key in (fold(name), spaced(name)):
            if key in kind.fields and not name.startswith("__"):
                return key
        raise AttributeError(f"{in_words(kind)} has no field `{name}`", name=name, obj=self)


class Boundary:
    def __init__(self, run: Run, objects: Objects) -> None:
        self.run, self._objects, self._meter = run, objects, run.core.meter

    def to_host(self, value: Any) -> Any:
        return self._objects.lend(value) if type(value) is int else self._copy(value, {})

    def _copy(self, value: Any, copies: dict[int, list[Any]]) -> Any:
        if isinstance(value, HeldRecord):
            return Record(self, value)
        if not isinstance(value, list):
            return self._objects.lend(value) if type(value) is int else value
        if id(value) not in copies:
            self._meter.charge(_ITEM_COST * len(value))
            is_plain = is_flat(value) and self._objects.by_handle.keys().isdisjoint(value)
            copies[id(value)] = value[:] if is_plain else [self._copy(it, copies) for it in value]
        return copies[id(value)]

    def to_script(self, value: Any, kind: ValueKind, holder: str, cure: str = "") -> Any:
        """`holder` names what is being given it. `cure` says how that could be more than a number.

        None is any kind's blank.
        """
        if kind is NUMBER and type(value) is int and LOWEST <= value <= HIGHEST:
            return value
        try:
            return self._convert(value, kind)
        except _WrongKind:
            given = kind_given(value)
            words = f"{value!r:.60}" if given is NUMBER else f"{in_words(given)}, {value!r:.60}"
            problem = f"{holder} is {in_words(kind)}, so it cannot hold {words}"
            example = _DEFAULTS.get(given, "[]" if isinstance(given, ListKind) else "none")
            hint = f": {cure.format(example)}" if cure and kind is NUMBER else ""
            raise UsageError("bad-value", problem + hint) from None

    def result(self, value: Any, kind: ValueKind, command: str) -> Any:
        """What a command has returned. It must fit in what is left of the memory limit."""
        if kind is NUMBER and value is None:
            return 0
        if kind is not NUMBER and isinstance(value, str | list | tuple):
            self.run.core.values.make_room(len(value) * (1 if kind is TEXT else ITEM))
        cure = "annotate it, as `-> str`, `-> float` or `-> list[int]`, or in a `Done[...]`"
        return self.to_script(value, kind, f"the result of `{command}`", cure)

    def arguments(
        self, script: ScriptSymbol, given: Sequence[Any]
    ) -> tuple[ScriptSymbol, list[Any]]:
        """The variant of the script that takes them, and as many as it has room for."""
        refusal = None
        exact = script.variants and script.variant_for([*map(kind_given, given)])
        for each in [exact] if exact else (script, *script.variants):
            try:
                return each, [*map(self.to_variable, each.parameters, given)]
            except UsageError as error:
                refusal = refusal or error
        assert refusal is not None
        raise refusal

    def to_variable(self, variable: Local, value: Any) -> Any:
        name = variable.spelling
        is_parameter = variable in variable.script.parameters
        cure = f"give it a default, such as `{name} = {{}}`" if is_parameter else ""
        holder = f"`{name}` of `{variable.script.spelling}`"
        return self.to_script(value, variable.kind, holder, cure)

    def _convert(self, value: Any, kind: ValueKind) -> Any:
        if value is None:
            return blank(kind)
        if kind is NUMBER:
            if isinstance(value, str | list | Record) or is_fraction(value):
                raise _WrongKind
            return self._objects.number_for(value)
        if kind is FRACTION and isinstance(number := unboxed(value), Number):
            with suppress(TypeError, ValueError, OverflowError):
                return float(number)  # type: ignore[arg-type]
        elif kind is TEXT and isinstance(value, str):
            self._meter.count(HEADER + size_of(value))
            # An enum's own `__str__` would give its name.
            return value if type(value) is str else str.__str__(value)
        elif isinstance(kind, ListKind) and isinstance(value, list | tuple | range):
            self._meter.count(HEADER + ITEM * len(value))
            self._meter.charge(_ITEM_COST * len(value))
            if kind.item is NUMBER and _are_numbers(value):
                return list(value)
            return [self._convert(each, kind.item) for each in value]
        elif isinstance(value, Record) and value._held.kind == kind:
            return value._held if value._boundary is self else _foreign(value)
        raise _WrongKind


class _WrongKind(Exception):
    pass


def _foreign(record: Record) -> NoReturn:
    raise UsageError("bad-value", f"{record!r:.60} belongs to another machine")


def _are_numbers(items: Sequence[Any]) -> bool:
    return {*map(type, items)} == {int} and min(items) >= LOWEST and max(items) <= HIGHEST


def is_fraction(value: object) -> bool:
    return isinstance(value, float) and isfinite(value) and not value.is_integer()


def kind_given(value: object, depth: int = 0) -> ValueKind:
    """The kind that one of the host's values is, going by a list's first item."""
    if isinstance(value, list):
        if depth == MAX_DEPTH:
            raise UsageError("bad-value", f"lists can lie at most {MAX_DEPTH} deep")
        if any(isinstance(each, float) for each in value):
            return ListKind(FRACTION)
        telling = (each for each in value if each is not None and (each or type(each) is not list))
        return ListKind(kind_given(next(telling, value[0] if value else 0), depth + 1))
    if isinstance(value, Record):
        return value._held.kind
    return TEXT if isinstance(value, str) else FRACTION if isinstance(value, float) else NUMBER
