"""Writes a graph of objects as JSON's kinds of value, and reads it back.

Only the classes that the caller lists can be written or made, and reading calls none of their code.
Anything that can change is an entry in a table, so that sharing and cycles survive, and so that a
long chain needs no recursion:

    number, string, true, false, null    itself
    [...]                                a tuple
    {"#": 3}                             entry 3 of the table, which is [kind, contents]
    {"kind": contents}                   any other value that cannot change

A script's record is an entry whose contents are its kind's name, and each field's name and value.

The contents of a listed class are its fields' values. Their names are given once for each kind.
"""

import base64
import zlib
from array import array
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from itertools import chain
from math import isfinite
from typing import Any, NamedTuple

from compat.base.extra import extra_data
from compat.base.kinds import NUMBER, RecordField, RecordKind
from compat.core.values import HeldRecord
from hspeak.api.objects import OldArray

_WRITTEN_AS_IT_IS = frozenset({int, bool, type(None)})
_PLAIN = _WRITTEN_AS_IT_IS | {str, float}
#: Text that is longer goes in the table, since a list can hold it a million times.
_LONGEST_TEXT = 100
_CONTAINERS: dict[str, type] = {
    "list": list,
    "Array": OldArray,
    "extra": array,
    "deque": deque,
    "set": set,
    "bytearray": bytearray,
    "dict": dict,
    "OrderedDict": OrderedDict,
    "Counter": Counter,
    "defaultdict": defaultdict,
}
_CONTAINER_NAMES = {kind: name for name, kind in _CONTAINERS.items()}


class SavedClass(NamedTuple):
    kind: Any
    #: The attribute for each field of the format; or for an `Enum`, the member.
    fields: Mapping[str, str]
    #: The attributes that are not saved since they point back at the machine, and at what part.
    links: Mapping[str, str]


class Unsavable(Exception):
    pass


class GraphWriter:
    def __init__(self, classes: Mapping[str, SavedClass], special: Callable[[Any], Any]) -> None:
        """`special` writes anything else as `{"kind": contents}`, or raises `Unsavable`."""
        self.table: list[Any] = []
        #: The names of the fields of each kind that has been written.
        self.fields: dict[str, list[str]] = {}
        self._classes = {saved.kind: (name, saved.fields) for name, saved in classes.items()}
        self._special = special
        self._numbers: dict[int, int] = {}
        self._objects: list[Any] = []
        self._texts: dict[str, str] = {}

    def write(self, value: Any) -> Any:
        kind = type(value)
        if kind is float and not isfinite(value):
            return {"fraction": str(value)}
        if kind is str and len(value) > _LONGEST_TEXT:
            value = self._texts.setdefault(value, value)
        elif kind in _PLAIN:
            return value
        elif kind in self._classes:
            name, members = self._classes[kind]
            if isinstance(value, tuple):
                return {name: self._fields(value)}
            if isinstance(value, Enum):
                return {name: next(key for key, it in members.items() if it == value.name)}
        elif kind is tuple:
            return self._write_all(value)
        elif kind is frozenset:
            return {"frozenset": self._write_all(sorted(value))}
        elif kind is bytes:
            return {"bytes": value.decode("latin-1")}
        elif (kind not in _CONTAINER_NAMES and kind is not HeldRecord) or (
            kind is defaultdict and value.default_factory is not int
        ):
            return self._special(value)
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._objects)
            self._objects.append(value)
        return {"#": self._numbers[id(value)]}

    def finish(self) -> None:
        """Fill the table with all that has been referred to."""
        while len(self.table) < len(self._objects):
            thing = self._objects[len(self.table)]
            if name := _CONTAINER_NAMES.get(type(thing)):
                self.table.append([name, self._items(thing)])
            elif isinstance(thing, HeldRecord):
                self.table.append(["record", [thing.kind.name, *self._items(thing.fields)]])
            elif isinstance(thing, str):
                self.table.append(["text", thing])
            else:
                self.table.append([self._classes[type(thing)][0], self._fields(thing)])

    def _write_all(self, values: Iterable[Any]) -> list[Any]:
        return [each if type(each) in _WRITTEN_AS_IT_IS else self.write(each) for each in values]

    def _items(self, container: Any) -> Any:
        if isinstance(container, bytearray):
            return base64.b64encode(zlib.compress(container)).decode()
        if isinstance(container, dict):
            return self._write_all(chain.from_iterable(container.items()))
        return self._write_all(sorted(container, key=repr) if type(container) is set else container)

    def _fields(self, thing: Any) -> list[Any]:
        name, attributes = self._classes[type(thing)]
        if name not in self.fields:
            self.fields[name] = list(attributes)
        return self._write_all([getattr(thing, each) for each in attributes.values()])


class GraphReader:
    def __init__(
        self,
        table: list[Any],
        names: Mapping[str, list[str]],
        classes: Mapping[str, SavedClass],
        special: Mapping[str, Callable[[Any], Any]],
        parts: Mapping[str, object],
    ) -> None:
        """`special` reads each kind that the writer's `special` wrote. `parts` are for links."""
        self._classes, self._parts = classes, parts
        self._attributes = {
            name: [classes[name].fields[each] for each in given] for name, given in names.items()
        }
        #: All that has been made, by class.
        self.made: defaultdict[type, list[Any]] = defaultdict(list)
        self._objects = [self._empty(*entry) for entry in table]
        self._unfilled = {at: entry for at, entry in enumerate(table) if entry[0] != "text"}
        self._readers: dict[str, Callable[[Any], Any]] = {
            "#": self._objects.__getitem__,
            "frozenset": lambda items: frozenset(self._read_all(items)),
            "fraction": float,
            "bytes": lambda text: text.encode("latin-1"),
            **special,
        }

    def read(self, value: Any) -> Any:
        """Entries of the table are empty until they are filled."""
        if type(value) is list:
            return tuple(self._read_all(value))
        if type(value) is not dict:
            return value
        ((name, contents),) = value.items()
        if name not in self._readers:
            self._readers[name] = self._reader_of(name)
        return self._readers[name](contents)

    def read_filled(self, value: Any) -> Any:
        """For a script's value, or a list of those: it is filled now, with all that it holds."""
        if type(value) is dict and (entry := self._unfilled.get(value.get("#", -1))):
            self._fill(value["#"])
            for each in entry[1]:
                if type(each) is dict:
                    self.read_filled(each)
        return self.read(value)

    def fill(self) -> None:
        for number in list(self._unfilled):
            self._fill(number)

    def _read_all(self, values: list[Any]) -> list[Any]:
        return [each if type(each) in _PLAIN else self.read(each) for each in values]

    def _empty(self, name: str, contents: Any) -> Any:
        thing: Any
        if name == "text":
            return "".join([contents])
        if name == "record":
            # It is given its real kind once the scripts have been compiled.
            thing = HeldRecord(kind_of_record := RecordKind(contents[0], contents[0]), {})
            kind_of_record.fields = {it: RecordField(it, NUMBER, 0) for it in contents[1::2]}
        elif name == "extra":
            thing = extra_data(())
        elif kind := _CONTAINERS.get(name):
            thing = defaultdict(int) if kind is defaultdict else kind()
        else:
            thing = object.__new__(self._classes[name].kind)
        self.made[type(thing)].append(thing)
        return thing

    def _fill(self, number: int) -> None:
        thing, (name, contents) = self._objects[number], self._unfilled.pop(number)
        if name == "bytearray":
            thing += zlib.decompress(base64.b64decode(contents))
            return
        values = self._read_all(contents)
        if isinstance(thing, HeldRecord):
            thing, values = thing.fields, values[1:]
        if isinstance(thing, dict):
            for key, value in zip(values[::2], values[1::2], strict=True):
                thing[key] = value
        elif name in _CONTAINERS:
            (thing.update if name == "set" else thing.extend)(values)
        else:
            saved, attributes = self._classes[name], self._attributes[name]
            for attribute, value in zip(attributes, values, strict=True):
                setattr(thing, attribute, value)
            for attribute, part in saved.links.items():
                setattr(thing, attribute, self._parts[part])
            for attribute in (
                saved.fields.values() if attributes != [*saved.fields.values()] else ()
            ):
                if attribute not in attributes:
                    setattr(thing, attribute, _default(saved.kind, attribute))

    def _reader_of(self, name: str) -> Callable[[Any], Any]:
        """For a listed class whose values cannot change."""
        kind, members, _ = self._classes[name]
        if issubclass(kind, Enum):
            return lambda member: kind[members[member]]
        attributes, made = tuple(self._attributes[name]), self.made[kind]
        in_order = attributes == kind._fields

        def read(contents: list[Any]) -> Any:
            values = self._read_all(contents)
            thing = (
                kind._make(values)
                if in_order
                else kind(**dict(zip(attributes, values, strict=True)))
            )
            made.append(thing)
            return thing

        return read


def _default(kind: type, attribute: str) -> Any:
    """For a field that was added after the save was made."""
    for each in fields(kind) if is_dataclass(kind) else ():
        if each.name == attribute and each.default_factory is not MISSING:
            return each.default_factory()
        if each.name == attribute and each.default is not MISSING:
            return each.default
    raise ValueError(f"`{attribute}` is missing")
