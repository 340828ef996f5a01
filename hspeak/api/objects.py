"""The things that scripts know by handle: arrays, instances and the host's own objects."""

import operator
import zlib
from collections.abc import Mapping
from contextlib import suppress
from numbers import Number
from typing import Any, TypeVar

from compat.base.arithmetic import HIGHEST, LOWEST
from compat.base.errors import ScriptError, in_range
from compat.base.text import fold
from compat.core.state import Core
from hspeak.api.errors import UsageError
from hspeak.play.run import Feature
from scheduler.core import Scheduler
from scheduler.tasks import Task

T = TypeVar("T")

# Far from small numbers and from the engine's handles, so that a mix-up is an error.
FIRST_HANDLE = 3 << 27
_NAMED_HANDLES = 1 << 26


class OwnObject:
    """One of ours, which a save holds whole. Of the host's it holds only a key."""

    __slots__ = ()


class Numbered:
    """What the host holds in place of something that scripts know by a number already."""

    _scheduler: Scheduler

    @property
    def id(self) -> int:
        raise NotImplementedError


class Array(list[int], OwnObject):
    """Not a plain list, which might be one of the host's objects."""


class Objects(Feature):
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self.by_handle: dict[int, Any] = {}
        self.next_handle = FIRST_HANDLE
        self._by_identity: dict[int, int] = {}

    def number_for(self, value: Any, constant: str | None = None) -> int:
        """What a script sees of a Python value."""
        if value is None or (isinstance(value, int) and LOWEST <= value <= HIGHEST):
            return int(value or 0)
        if isinstance(value, Task | Numbered):
            if value._scheduler is not self._scheduler:
                raise UsageError("bad-value", f"{value!r} belongs to another machine")
            return value.id
        if isinstance(value := unboxed(value), str | Number):
            return _whole(value)
        if type(value) is list:
            value = Array(map(self.number_for, value))
        if constant:
            return self.handle_by_name(fold(constant), value)
        return self.handle_of(value)

    def handle_of(self, thing: object) -> int:
        if id(thing) not in self._by_identity:
            self.put(self.next_handle, thing)
            self.next_handle += 1
        return self._by_identity[id(thing)]

    def handle_by_name(self, name: str, thing: object) -> int:
        """For a constant. It is compiled into scripts, so it must be the same in every run."""
        handle = self._by_identity.get(id(thing), FIRST_HANDLE)
        if handle >= FIRST_HANDLE:
            handle = FIRST_HANDLE - 1 - zlib.crc32(name.encode()) % _NAMED_HANDLES
            while handle in self.by_handle:
                handle -= 1
            self.put(handle, thing)
        return handle

    def constants(self) -> dict[int, Any]:
        return {handle: it for handle, it in self.by_handle.items() if handle < FIRST_HANDLE}

    def put(self, handle: int, thing: object) -> None:
        self.by_handle[handle], self._by_identity[id(thing)] = thing, handle

    def find(self, handle: int, kind: type[T], name: str) -> T:
        if handle not in self.by_handle and FIRST_HANDLE <= handle < self.next_handle:
            raise ScriptError(f"the {name} with the handle {handle} has gone")
        if handle not in self.by_handle or not isinstance(thing := self.by_handle[handle], kind):
            raise ScriptError(f"{handle} is not the handle of any {name}")
        return thing

    def release(self, thing: object) -> None:
        self.by_handle.pop(self._by_identity.pop(id(thing), 0), None)

    def of_host(self) -> dict[int, object]:
        return {at: it for at, it in self.by_handle.items() if not isinstance(it, OwnObject)}

    def saved(self) -> dict[str, Any]:
        own = {at: it for at, it in self.by_handle.items() if isinstance(it, OwnObject)}
        return {"own": own, "next handle": self.next_handle}

    def restore(self, saved: Mapping[str, Any]) -> None:
        for handle, thing in saved["own"].items():
            self.put(handle, thing)
        self.next_handle = max(self.next_handle, saved["next handle"])

    def clear(self) -> None:
        self.by_handle.clear()
        self._by_identity.clear()


def unboxed(value: Any) -> Any:
    """Python's own number for one of another library's, such as NumPy. Anything else as it is."""
    if hasattr(type(value), "item") and getattr(value, "shape", None) == ():
        return value.item()
    if hasattr(type(value), "__index__") and not isinstance(value, int):
        with suppress(TypeError):
            return operator.index(value)
    return value


def _whole(value: Any) -> int:
    if isinstance(value, str):
        raise UsageError("bad-value", f"a script's variable cannot hold the text {value!r:.60}")
    with suppress(ArithmeticError):
        # The range comes first, since `int` of a vast `Decimal` takes minutes.
        real = value.real if isinstance(value, complex) else value
        if LOWEST <= real <= HIGHEST and int(real) == value:
            return int(real)
    try:
        shown = f"{value!r:.60}"
    except ValueError:
        shown = "a number with thousands of digits"
    rule = f"only whole numbers from {LOWEST:,} to {HIGHEST:,}"
    raise UsageError("bad-value", f"a script's variable cannot hold {shown}, {rule}")


MAX_WORDS = 64_000_000
# What an array costs besides its items, so that empty ones cannot pile up without limit.
_OVERHEAD = 32


class Arrays:
    def __init__(self, objects: Objects, core: Core) -> None:
        self._core = core
        self._objects = objects
        #: At least as many as are in use. They are counted afresh when that seems too many.
        self._words = 0

    def create_array(self, length: int = 0) -> Array:
        self._make_room(_OVERHEAD + _length(length))
        return Array([0] * length)

    def free_array(self, array: Array) -> None:
        self._objects.release(array)

    def array_length(self, array: Array) -> int:
        return len(array)

    def read_array(self, array: Array, index: int) -> int:
        return array[in_range(index, 0, len(array) - 1, "item")]

    def write_array(self, array: Array, index: int, value: int) -> None:
        array[in_range(index, 0, len(array) - 1, "item")] = value

    def resize_array(self, array: Array, length: int) -> None:
        self._make_room(_length(length) - len(array))
        array[length:] = [0] * (length - len(array))

    def append_to_array(self, array: Array, value: int) -> int:
        self._make_room(1)
        array.append(value)
        return len(array)

    def _make_room(self, more: int) -> None:
        if self._words + more > MAX_WORDS:
            arrays = (each for each in self._objects.by_handle.values() if isinstance(each, Array))
            self._words = sum(_OVERHEAD + len(each) for each in arrays)
            if self._words + more > MAX_WORDS:
                raise ScriptError(f"arrays cannot hold more than {MAX_WORDS:,} numbers in all")
        self._words += more
        self._core.charge_for(8 * more)


def _length(length: int) -> int:
    if length < 0:
        raise ScriptError(f"an array cannot have a length of {length}")
    return length
