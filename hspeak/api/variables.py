"""A machine's globals and strings, by name."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from compat.base.text import fold
from compat.commands.strings import MAX_STRING_LENGTH
from compat.core.core import GLOBALS, STRINGS
from hspeak.api.builds import spaced
from hspeak.api.errors import UsageError, unknown
from hspeak.language.compiler.symbols import Constant

if TYPE_CHECKING:
    from hspeak.api.state import State


class Globals(Mapping[str, Any]):
    """The scripts' global variables, and the globals and strings that the host has declared."""

    def __init__(self, state: State) -> None:
        self._state = state
        #: The host's own take numbers from the top down, away from those that authors choose.
        self._numbers: dict[str, int] = {}
        self._strings: dict[str, int] = {}
        self._spellings: dict[str, str] = {}

    def _declare(self, name: str, value: object) -> None:
        registry, is_text = self._state.registry, isinstance(value, str)
        own, count = (self._strings, STRINGS) if is_text else (self._numbers, GLOBALS)
        if len(own) >= count // 2:
            raise UsageError("limit", f"a host can declare at most {count // 2} of these")
        id = count - 1 - len(own)
        stored = value if is_text else self._state.number_for(value)
        (registry.add_constant if is_text else registry.add_global)(name, id)
        own[fold(name)], self._spellings[fold(name)] = id, name
        self[name] = stored

    def _places(self) -> dict[str, dict[str, int]]:
        """Where each name's value is kept."""
        numbers = self._numbers | self._state.build.global_ids
        return {"globals": numbers, "strings": dict(self._strings)}

    def _id(self, key: str) -> int | None:
        if key in self._numbers:
            return self._numbers[key]
        return self._state.build.global_ids.get(key)

    def _key(self, name: str) -> str:
        key = fold(name)
        return key if key in self._strings or self._id(key) is not None else spaced(key)

    def __getitem__(self, name: str) -> Any:
        core, key = self._state.core, self._key(name)
        if key in self._strings:
            return core.strings[self._strings[key]]
        if (id := self._id(key)) is None:
            raise KeyError(name)
        return core.globals[id]

    def __setitem__(self, name: str, value: object) -> None:
        state, key = self._state, self._key(name)
        if key in self._strings:
            Strings(state)[self._strings[key]] = value  # type: ignore[assignment]
        elif (id := self._id(key)) is None:
            raise unknown("global", name, self)
        else:
            state.core.globals[id] = state.number_for(value)

    def __iter__(self) -> Iterator[str]:
        spellings = self._spellings | self._state.build.global_spellings
        return iter([spellings[key] for keys in self._places().values() for key in keys])

    def __len__(self) -> int:
        return sum(map(len, self._places().values()))


class Strings:
    """The numbered strings, by number or by the name of a constant."""

    def __init__(self, state: State) -> None:
        self._state = state

    def __getitem__(self, which: int | str) -> str:
        return self._state.core.strings[self._number(which)]

    def __setitem__(self, which: int | str, text: str) -> None:
        if not isinstance(text, str) or len(text) > MAX_STRING_LENGTH:
            raise UsageError("bad-value", f"a string holds up to {MAX_STRING_LENGTH:,} characters")
        self._state.core.strings[self._number(which)] = text

    def _number(self, which: int | str) -> int:
        if isinstance(which, str):
            constant = self._state.build.program.scope.find(fold(which))
            if not isinstance(constant, Constant):
                raise unknown("constant", which, ())
            which = constant.value
        if not 0 <= which < STRINGS:
            raise UsageError("bad-value", f"strings go from 0 to {STRINGS - 1}, not to {which}")
        return which


class _Renumbered:
    """The globals as older code numbers them."""

    def __init__(self, values: list[int], moved: dict[int, int], displaced: set[int]) -> None:
        self._values, self._moved = values, moved
        self._own = dict.fromkeys(displaced, 0)

    def __getitem__(self, id: int) -> int:
        return self._own[id] if id in self._own else self._values[self._moved.get(id, id)]

    def __setitem__(self, id: int, value: int) -> None:
        (self._own if id in self._own else self._values)[self._moved.get(id, id)] = value


def as_numbered(values: list[int], then: Mapping[str, int], now: Mapping[str, int]) -> object:
    """What code that was compiled `then` must use for its globals."""
    moved = {id: now[name] for name, id in then.items() if now.get(name, id) != id}
    displaced = {id for name, id in then.items() if name not in now} & set(moved.values())
    return _Renumbered(values, moved, displaced) if moved else values


def follow_names(values: list[Any], before: Mapping[str, int], after: Mapping[str, int]) -> None:
    """Move each value whose name has another number now."""
    moved = {name: values[id] for name, id in before.items() if after.get(name, id) != id}
    for name, value in moved.items():
        values[before[name]] = type(value)()
    for name, value in moved.items():
        values[after[name]] = value
