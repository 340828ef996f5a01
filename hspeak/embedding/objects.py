"""The things that scripts know by handle: arrays, instances and the host's own objects."""

from typing import Any, TypeVar

from compat.errors import ScriptError

T = TypeVar("T")

# Far from small numbers and from the engine's handles, so that a mix-up is an error.
FIRST_HANDLE = 3 << 27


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
