"""Shows `LostUpdates` what scripts do with items, fields and the globals that hold values."""

from collections.abc import Hashable, Mapping
from typing import Any

from compat.base.text import fold
from compat.core.state import Core
from compat.core.values import HeldRecord
from hspeak.targets.python.primitives import Primitives
from hspeak.tools.races.lost_updates import LostUpdates


class WatchedValueGlobals:
    def __init__(self, core: Core, names: Mapping[int, str], updates: LostUpdates) -> None:
        self._globals, self._updates = core.values.globals, updates
        self._spellings = {fold(each): each for each in names.values()}

    def __getitem__(self, name: str) -> Any:
        self._updates.read(name)
        return self._globals[name]

    def __setitem__(self, name: str, value: object) -> None:
        self._updates.write(name, self._globals[name], value, self._spellings[name], True)
        self._globals[name] = value


class WatchedPrimitives(Primitives):
    def __init__(self, core: Core, updates: LostUpdates) -> None:
        super().__init__(core, core.values.records)
        self._updates = updates
        #: Kept so that no other list can come to have the same identity.
        self._lists: dict[int, list[Any]] = {}

    def item(self, items: list[Any], index: int) -> Any:
        value = super().item(items, index)
        self._updates.read(self._key(items, index))
        return value

    def set_item(self, items: list[Any], index: int, value: object) -> object:
        old = super().item(items, index)
        self._updates.write(self._key(items, index), old, value, f"[{index}]", False)
        return super().set_item(items, index, value)

    def add_to_item(self, items: list[Any], index: int, value: object) -> object:
        old, new = self.item(items, index), super().add_to_item(items, index, value)
        self._updates.write(self._key(items, index), old, new, f"[{index}]", False)
        return new

    def field(self, record: HeldRecord | None, kind: str, name: str) -> Any:
        value = super().field(record, kind, name)
        self._updates.read((record, name))
        return value

    def set_field(self, record: HeldRecord | None, value: object, kind: str, name: str) -> object:
        self._write_field(record, name, super().field(record, kind, name), value)
        return super().set_field(record, value, kind, name)

    def add_to_field(
        self, record: HeldRecord | None, value: object, kind: str, name: str
    ) -> object:
        old, new = self.field(record, kind, name), super().add_to_field(record, value, kind, name)
        self._write_field(record, name, old, new)
        return new

    def _write_field(self, record: HeldRecord | None, name: str, old: object, new: object) -> None:
        assert record is not None
        spelling = f"{record.kind.spelling}.{record.kind.fields[name].spelling}"
        self._updates.write((record, name), old, new, spelling, True)

    def _key(self, items: list[Any], index: int) -> Hashable:
        self._lists[id(items)] = items
        return id(items), index % len(items)
