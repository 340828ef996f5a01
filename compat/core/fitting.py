"""Fits values that have outlasted an edit of the scripts to the kinds that are now wanted."""

from collections.abc import Mapping
from operator import is_
from typing import Any

from compat.base.kinds import FRACTION, NUMBER, TEXT, ListKind, RecordKind, ValueKind
from compat.core.values import HeldRecord, blank, from_default

#: What a variable that is a number can hold.
NUMBERS = frozenset({int, bool})
_ALREADY_RIGHT: dict[ValueKind, frozenset[type]] = {
    NUMBER: NUMBERS,
    FRACTION: frozenset({float}),
    TEXT: frozenset({str}),
}


class Misfit(Exception):
    """The value is of another kind."""


class Fitter:
    """Lists and records are changed in place, so what was shared still is."""

    def __init__(
        self,
        records: Mapping[str, RecordKind],
        arrays: Mapping[int, list[Any]] = {},
        lists_are_in_use: bool = False,
    ) -> None:
        """`arrays` are what the handles in a version 1 save stood for."""
        self._records, self._arrays, self._lists_are_in_use = records, arrays, lists_are_in_use
        #: The handles that have been replaced by lists.
        self.arrays_taken: set[int] = set()
        #: The fields, such as `enemy.hp`, that held another kind and now have their defaults.
        self.fields_reset: dict[str, None] = {}
        #: By a list's identity: the list, and what it became for each kind.
        self._lists: dict[int, tuple[list[Any], dict[ValueKind, list[Any]]]] = {}
        self._done: set[HeldRecord] = set()

    def fitted(self, value: Any, kind: ValueKind) -> Any:
        """A number becomes a fraction, and 0 becomes any blank."""
        if type(value) in _ALREADY_RIGHT.get(kind, ()):
            return value
        if type(value) in NUMBERS:
            if isinstance(kind, ListKind) and value in self._arrays:
                items = self._list(self._arrays[value], kind)
                self.arrays_taken.add(value)
                return items
            if kind is FRACTION or not value:
                return float(value) if value else blank(kind)
        elif isinstance(kind, ListKind) and type(value) is list:
            return self._list(value, kind)
        elif value is None and isinstance(kind, RecordKind):
            return None
        elif isinstance(value, HeldRecord) and value.kind == kind:
            return self.record(value)
        raise Misfit

    def array(self, handle: int) -> Any:
        """The list that it stood for, if it was an array's."""
        return self.fitted(handle, ListKind(NUMBER)) if handle in self._arrays else handle

    def record(self, record: HeldRecord) -> HeldRecord:
        """One whose kind is no longer defined is left as it is."""
        if record not in self._done and (kind := self._records.get(record.kind.name)):
            self._done.add(record)
            record.complete(kind)
            for name, field in kind.fields.items():
                try:
                    record.fields[name] = self.fitted(record.fields[name], field.kind)
                except Misfit:
                    record.fields[name] = from_default(field.default, field.kind)
                    self.fields_reset[f"{kind.spelling}.{field.spelling}"] = None
        return record

    def _list(self, items: list[Any], kind: ListKind) -> list[Any]:
        _, by_kind = self._lists.setdefault(id(items), (items, {}))
        if kind not in by_kind:
            is_right = _ALREADY_RIGHT.get(kind.item, frozenset()).issuperset(map(type, items))
            fitted = items[:] if is_right else [self.fitted(each, kind.item) for each in items]
            if self._lists_are_in_use and not (is_right or all(map(is_, items, fitted))):
                raise Misfit
            # Holders of different kinds cannot share a list, even an empty one.
            if type(items) is list and not by_kind:
                items[:], fitted = fitted, items
            by_kind[kind] = fitted
        return by_kind[kind]
