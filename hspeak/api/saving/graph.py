"""Writes a graph of objects as JSON's kinds of value, and reads it back.

Only the classes that the caller lists can be written or made, and reading calls none of their code.
Anything that can change is an entry in a table, so that sharing and cycles survive, and so that a
long chain needs no recursion:

    number, string, true, false, null    itself
    [...]                                a tuple
    {"#": 3}                             entry 3 of the table, which is [kind, contents]
    {"kind": contents}                   any other value that cannot change
"""

import base64
import zlib
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from typing import Any

from hspeak.api.objects import Array

_SEQUENCES: dict[str, Any] = {"list": list, "Array": Array, "deque": deque, "set": set}
_MAPPINGS: dict[str, Any] = {
    "dict": dict,
    "OrderedDict": OrderedDict,
    "Counter": Counter,
    "defaultdict": lambda: defaultdict(int),
}
_CONTAINERS = {list, Array, deque, set, dict, OrderedDict, Counter, defaultdict, bytearray}


class Unsavable(Exception):
    pass


class GraphWriter:
    def __init__(self, classes: Mapping[str, type], special: Callable[[Any], Any]) -> None:
        """`special` writes anything else as `{"kind": contents}`, or raises `Unsavable`."""
        self.table: list[Any] = []
        self._classes = {each: name for name, each in classes.items()}
        self._special = special
        self._numbers: dict[int, int] = {}
        self._objects: list[Any] = []

    def write(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (int, str, bool, float):
            return value
        if kind is tuple:
            return [self.write(each) for each in value]
        if kind is frozenset:
            return {"frozenset": self.write(tuple(sorted(value)))}
        if kind is bytes:
            return {"bytes": value.decode("latin-1")}
        counts = kind is not defaultdict or value.default_factory is int
        if kind not in self._classes and not (kind in _CONTAINERS and counts):
            return self._special(value)
        if isinstance(value, Enum):
            return {self._classes[kind]: value.name}
        if isinstance(value, tuple):
            return {self._classes[kind]: self.write(tuple(value))}
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._objects)
            self._objects.append(value)
        return {"#": self._numbers[id(value)]}

    def finish(self) -> None:
        """Fill the table with all that has been referred to."""
        while len(self.table) < len(self._objects):
            thing = self._objects[len(self.table)]
            kind = type(thing)
            self.table.append([self._classes.get(kind, kind.__name__), self._contents(thing)])

    def _contents(self, thing: Any) -> Any:
        if isinstance(thing, bytearray):
            return base64.b64encode(zlib.compress(thing)).decode()
        if isinstance(thing, dict):
            return [self.write(each) for pair in thing.items() for each in pair]
        if type(thing) in _CONTAINERS:
            items = sorted(thing, key=repr) if isinstance(thing, set) else thing
            return [self.write(each) for each in items]
        names = vars(thing) if hasattr(thing, "__dict__") else _slots(type(thing))
        return {name: self.write(getattr(thing, name)) for name in names}


class GraphReader:
    def __init__(
        self,
        table: list[Any],
        classes: Mapping[str, type],
        special: Mapping[str, Callable[[Any], Any]],
    ) -> None:
        """`special` reads the contents of each kind that the writer's `special` wrote."""
        self._classes: dict[str, Any] = dict(classes)
        self._special = special
        self._table = table
        self._objects = [self._empty(kind) for kind, _ in table]

    @property
    def objects(self) -> list[Any]:
        return self._objects

    def fill(self) -> None:
        for thing, (_, contents) in zip(self._objects, self._table, strict=True):
            if isinstance(thing, bytearray):
                thing += zlib.decompress(base64.b64decode(contents))
            elif isinstance(thing, dict):
                items = [self.read(each) for each in contents]
                for key, value in zip(items[::2], items[1::2], strict=True):
                    thing[key] = value
            elif isinstance(contents, list):
                (thing.update if isinstance(thing, set) else thing.extend)(map(self.read, contents))
            else:
                _fill_in_defaults(thing)
                for name, value in contents.items():
                    if name.startswith("__"):
                        raise ValueError(f"there is no field called {name}")
                    setattr(thing, name, self.read(value))

    def read(self, value: Any) -> Any:
        if isinstance(value, list):
            return tuple([self.read(each) for each in value])
        if not isinstance(value, dict):
            return value
        ((kind, contents),) = value.items()
        if kind == "#":
            return self._objects[contents]
        if kind == "frozenset":
            return frozenset(self.read(contents))
        if kind == "bytes":
            return contents.encode("latin-1")
        if kind in self._special:
            return self._special[kind](contents)
        made = self._classes[kind]
        return made[contents] if issubclass(made, Enum) else made._make(self.read(contents))

    def _empty(self, kind: str) -> Any:
        if make := (_SEQUENCES | _MAPPINGS | {"bytearray": bytearray}).get(kind):
            return make()
        return object.__new__(self._classes[kind])


def _fill_in_defaults(thing: object) -> None:
    for each in fields(thing) if is_dataclass(thing) else ():
        if each.default_factory is not MISSING:
            setattr(thing, each.name, each.default_factory())
        elif each.default is not MISSING:
            setattr(thing, each.name, each.default)


def _slots(kind: type) -> list[str]:
    if is_dataclass(kind):
        return [each.name for each in fields(kind)]
    return [name for each in kind.__mro__ for name in vars(each).get("__slots__", ())]
