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
from operator import attrgetter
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


class _ByType(dict[type, Callable[[Any], Any]]):
    """A function for each type, chosen only once since a save is wanted within a frame."""

    def __init__(self, choose: Callable[[type], Callable[[Any], Any]]) -> None:
        self._choose = choose

    def __missing__(self, kind: type) -> Callable[[Any], Any]:
        return self.setdefault(kind, self._choose(kind))


class GraphWriter:
    def __init__(
        self,
        classes: Mapping[str, SavedClass],
        special: Callable[[type], Callable[[Any], Any]],
    ) -> None:
        """`special` gives what writes any other type as `{"kind": contents}`, or is `Unsavable`."""
        self.table: list[Any] = []
        #: The names of the fields of each kind that has been written.
        self.fields: dict[str, list[str]] = {}
        self._classes = {saved.kind: (name, saved.fields) for name, saved in classes.items()}
        self._special = special
        self._writers, self._entries = _ByType(self._writer_of), _ByType(self._entry_of)
        self._references: dict[int, dict[str, int]] = {}
        self._objects: list[Any] = []
        self._texts: dict[str, str] = {}

    def write(self, value: Any) -> Any:
        return value if type(value) in _WRITTEN_AS_IT_IS else self._writers[type(value)](value)

    def finish(self) -> None:
        """Fill the table with all that has been referred to, which grows meanwhile."""
        entries = self._entries
        self.table = [entries[type(each)](each) for each in self._objects]

    def _write_all(self, values: Iterable[Any]) -> list[Any]:
        writers, written = self._writers, []
        for each in values:
            written.append(each if type(each) in _WRITTEN_AS_IT_IS else writers[type(each)](each))
        return written

    def _writer_of(self, kind: type) -> Callable[[Any], Any]:
        if kind in self._classes:
            name, members = self._classes[kind]
            if issubclass(kind, tuple):
                values_of = self._values_of(kind)
                return lambda value: {name: self._write_all(values_of(value))}
            if issubclass(kind, Enum):
                keys = {member: key for key, member in members.items()}
                return lambda value: {name: keys[value.name]}
        if kind in self._classes or kind in _CONTAINER_NAMES or kind is HeldRecord:
            return self._refer
        others: dict[type, Callable[[Any], Any]] = {
            float: lambda value: value if isfinite(value) else {"fraction": str(value)},
            str: self._text,
            tuple: self._write_all,
            frozenset: lambda value: {"frozenset": self._write_all(sorted(value))},
            bytes: lambda value: {"bytes": value.decode("latin-1")},
        }
        return others.get(kind) or self._special(kind)

    def _text(self, text: str) -> Any:
        return (
            self._refer(self._texts.setdefault(text, text)) if len(text) > _LONGEST_TEXT else text
        )

    def _refer(self, thing: object) -> dict[str, int]:
        if (reference := self._references.get(id(thing))) is None:
            reference = self._references[id(thing)] = {"#": len(self._objects)}
            self._objects.append(thing)
        return reference

    def _entry_of(self, kind: type) -> Callable[[Any], list[Any]]:
        if kind is str:
            return lambda text: ["text", text]
        if kind is HeldRecord:
            return lambda it: ["record", [it.kind.name, *self._items(it.fields)]]
        if name := _CONTAINER_NAMES.get(kind):
            return lambda container: [name, self._items(container)]
        name, values_of = self._classes[kind][0], self._values_of(kind)
        return lambda thing: [name, self._write_all(values_of(thing))]

    def _items(self, container: Any) -> Any:
        if isinstance(container, dict):
            if getattr(container, "default_factory", int) is not int:
                raise Unsavable(f"{container!r:.60}")
            return self._write_all(chain.from_iterable(container.items())) if container else []
        if isinstance(container, bytearray):
            return base64.b64encode(zlib.compress(container)).decode()
        return self._write_all(sorted(container, key=repr) if type(container) is set else container)

    def _values_of(self, kind: type) -> Callable[[Any], Iterable[Any]]:
        name, attributes = self._classes[kind]
        self.fields[name] = list(attributes)
        getter = attrgetter(*attributes.values())
        return getter if len(attributes) > 1 else lambda thing: (getter(thing),)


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
            name: [classes[name].fields[each] for each in names[name]]
            for name in names.keys() & classes.keys()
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
