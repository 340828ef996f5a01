"""The commands for arrays of whole numbers. Indexes count from 0."""

from compat.base.errors import ScriptError, in_range
from compat.core.core import Core
from hspeak.api.objects import Array, Objects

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
