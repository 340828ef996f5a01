"""The things that scripts know by handle: instances, and the host's own objects."""

import operator
import zlib
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import lru_cache
from numbers import Number
from typing import Any, Self, TypeVar
from weakref import WeakValueDictionary, ref

from compat.base.arithmetic import HIGHEST, LOWEST
from compat.base.errors import ScriptError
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
#: A name's handle goes further down only if another name has taken it.
BELOW_HANDLES = FIRST_HANDLE - 2 * _NAMED_HANDLES

# A sweep is put off until this much has been added for each step that the last one took, so that
# sweeping adds a small, steady cost to each object and each tick, however large the game.
_STEPS_FOR_AN_OBJECT, _STEPS_FOR_A_TICK = 16, 32
# What a sweep takes besides its search: in all, and for each object that it leaves.
_STEPS_IN_ANY_SWEEP, _STEPS_TO_STAY = 4096, 4


class OwnObject:
    """One of ours, which a save holds whole. Of the host's it holds only a key."""

    __slots__ = ()


class Numbered:
    """What the host holds in place of something that scripts know by a number already."""

    _scheduler: Scheduler

    @property
    def id(self) -> int:
        raise NotImplementedError


class OldArray(list[int], OwnObject):
    """An array of a version 1 save that is in no variable. The host may have kept its handle."""


class _Claim:
    """It lasts while the host has a certain handle as a number."""


class LentHandle(int):
    """A handle that the host has been given as a number. While it keeps this, the object stays."""

    claim: _Claim

    def __reduce__(self) -> tuple[object, ...]:
        return int, (int(self),)

    def __deepcopy__(self, _memo: object = None) -> Self:
        return self

    __copy__ = __deepcopy__


class Objects(Feature):
    def __init__(self, core: Core, sweep: Callable[[], None]) -> None:
        """`sweep` calls `let_go` with what nothing can reach."""
        self._scheduler, self._sweep = core.scheduler, sweep
        self.by_handle: dict[int, Any] = {}
        self.next_handle = FIRST_HANDLE
        self._by_identity: dict[int, int] = {}
        #: What has been let go of keeps its handle for as long as the host keeps it alive.
        self._dormant: dict[int, ref[Any]] = {}
        self._dormant_by_identity: dict[int, int] = {}
        self._claims: WeakValueDictionary[int, _Claim] = WeakValueDictionary()
        #: The handles that the host had as numbers in a save. It may have saved them for itself.
        self._kept: set[int] = set()
        self._steps_to_sweep = _STEPS_IN_ANY_SWEEP

    def number_for(self, value: Any, constant: str | None = None) -> int:
        """What a script sees of a number, or of one of the host's objects."""
        if value is None or (isinstance(value, int) and LOWEST <= value <= HIGHEST):
            return int(value or 0)
        kind: type = type(value)
        if not constant and _is_always_an_object(kind):
            return self.handle_of(value)
        if isinstance(value, Task | Numbered):
            if value._scheduler is not self._scheduler:
                raise UsageError("bad-value", f"{value!r} belongs to another machine")
            return value.id
        if isinstance(value := unboxed(value), str | Number):
            return _whole(value)
        if constant:
            return self.handle_by_name(fold(constant), value)
        return self.handle_of(value)

    def handle_of(self, thing: object) -> int:
        if handle := self._known_handle(thing):
            return handle
        while True:
            handle = self.next_handle
            self.next_handle = handle + 1 if handle < HIGHEST else FIRST_HANDLE
            if handle not in self.by_handle and handle not in self._dormant:
                break
        self.put(handle, thing)
        self._steps_to_sweep -= _STEPS_FOR_AN_OBJECT
        return handle

    def _known_handle(self, thing: object) -> int:
        """0 if it has none."""
        handle = self._by_identity.get(id(thing)) or self._dormant_by_identity.get(id(thing))
        return handle if handle and self.get(handle) is thing else 0

    def get(self, handle: int) -> Any:
        """None if there is no such thing."""
        if handle in self._dormant and (thing := self._dormant.pop(handle)()) is not None:
            self.put(int(handle), thing)
        return self.by_handle.get(handle)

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
        if handle in self.by_handle:
            self._by_identity.pop(id(self.by_handle[handle]), None)
        self.by_handle[handle], self._by_identity[id(thing)] = thing, handle

    def find(self, handle: int, kind: type[T], name: str) -> T:
        if (thing := self.get(handle)) is None and FIRST_HANDLE <= handle < self.next_handle:
            raise ScriptError(f"the {name} with the handle {handle} has gone")
        if thing is None or not isinstance(thing, kind):
            raise ScriptError(f"{handle} is not the handle of any {name}")
        return thing

    def release(self, thing: object) -> None:
        if handle := self._known_handle(thing):
            del self._by_identity[id(thing)]
            self.by_handle.pop(handle, None)

    # Letting go of what nothing can reach

    def lend(self, value: Any) -> Any:
        """What the host is given for a script's value. It may keep that, and hand it back later."""
        if value in self.by_handle and _is_collectable(self.by_handle[value]):
            value = LentHandle(value)
            value.claim = self._claims.setdefault(int(value), _Claim())
        return value

    def collectable(self) -> set[int]:
        """Constants and instances stay, whatever refers to them."""
        things = self.by_handle.items()
        return {at for at, it in things if at >= FIRST_HANDLE and _is_collectable(it)}

    def let_go(self, handles: Collection[int], steps: int) -> None:
        # They are dropped only once the tables agree, since a finalizer can call the machine.
        things = [self.by_handle.pop(handle) for handle in handles]
        for handle, thing in zip(handles, things, strict=True):
            # It has another handle if it has since been declared as a constant.
            if self._by_identity.get(id(thing)) == handle:
                del self._by_identity[id(thing)]
            if type(thing).__weakrefoffset__:
                self._dormant[handle] = ref(thing)
        thing = None
        things.clear()
        self._dormant = {handle: it for handle, it in self._dormant.items() if it() is not None}
        self._dormant_by_identity = {id(it()): handle for handle, it in self._dormant.items()}
        self._kept &= self.by_handle.keys()
        staying = len(self.by_handle) + len(self._dormant)
        self._steps_to_sweep = _STEPS_IN_ANY_SWEEP + steps + _STEPS_TO_STAY * staying

    def begin_tick(self, seconds: float) -> None:
        if self.by_handle:
            self._steps_to_sweep -= _STEPS_FOR_A_TICK
        if self._steps_to_sweep < 0 or self._scheduler.family.has_grown:
            self._sweep()

    # Saving

    def of_host(self) -> dict[int, object]:
        return {at: it for at, it in self.by_handle.items() if not isinstance(it, OwnObject)}

    def saved(self) -> dict[str, Any]:
        own = {at: it for at, it in self.by_handle.items() if isinstance(it, OwnObject)}
        kept = tuple(sorted(self.by_handle.keys() & {*self._claims, *self._kept}))
        return {"own": own, "next handle": self.next_handle, "kept": kept}

    def restore(self, saved: Mapping[str, Any]) -> None:
        """The host's objects and constants must have been put back already."""
        for handle, thing in saved["own"].items():
            if handle not in self.by_handle:
                self.put(handle, thing)
        self._kept = set(saved["kept"])
        self.next_handle = max(self.next_handle, saved["next handle"])

    def clear(self) -> None:
        for table in (self.by_handle, self._by_identity, self._dormant, self._dormant_by_identity):
            table.clear()


def _is_collectable(thing: object) -> bool:
    return not isinstance(thing, OwnObject)


@lru_cache
def _is_always_an_object(kind: type) -> bool:
    """A short cut, since testing each value for being a number is slow."""
    may_be_boxed = hasattr(kind, "item") or hasattr(kind, "__index__")
    return not (may_be_boxed or issubclass(kind, Task | Numbered | str | Number))


def unboxed(value: Any) -> Any:
    """Python's own number for one of another library's, such as NumPy. Anything else as it is."""
    if hasattr(type(value), "item") and getattr(value, "shape", None) == ():
        return value.item()
    if hasattr(type(value), "__index__") and not isinstance(value, int):
        with suppress(TypeError):
            return operator.index(value)
    return value


def _whole(value: Any) -> int:
    with suppress(ArithmeticError, TypeError):
        # The range comes first, since `int` of a vast `Decimal` takes minutes.
        real = value.real if isinstance(value, complex) else value
        if LOWEST <= real <= HIGHEST and int(real) == value:
            return int(real)
    try:
        shown = f"{value!r:.60}"
    except ValueError:
        shown = "a number with thousands of digits"
    rule = f"only whole numbers from {LOWEST:,} to {HIGHEST:,}"
    raise UsageError("bad-value", f"a number cannot hold {shown}, {rule}")
