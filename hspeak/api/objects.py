"""The things that scripts know by handle: arrays, instances and the host's own objects."""

import zlib
from typing import Any, TypeVar

from compat.base.errors import ScriptError

T = TypeVar("T")

# Far from small numbers and from the engine's handles, so that a mix-up is an error.
FIRST_HANDLE = 3 << 27
_NAMED_HANDLES = 1 << 26


class Array(list[int]):
    """Not a plain list, which might be one of the host's objects."""


class Objects:
    def __init__(self) -> None:
        self.by_handle: dict[int, Any] = {}
        self.next_handle = FIRST_HANDLE
        self._by_identity: dict[int, int] = {}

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

    def clear(self) -> None:
        self.by_handle.clear()
        self._by_identity.clear()
