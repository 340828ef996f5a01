"""Keeps each named global with its name, as sources and saves come and go."""

from collections.abc import Container, Mapping
from typing import Any

from compat.core.state import Core

# Most values are never touched, and comparing a stretch of them is quicker than searching it.
_STRETCH = 500


def renamings(then: Mapping[str, int], now: Mapping[str, int]) -> dict[str, str]:
    """For each name that has gone, the new name that has its number, if there is one."""
    gone = {id: name for name, id in then.items() if name not in now}
    return {gone[id]: name for name, id in now.items() if id in gone and name not in then}


class Numbering:
    """Which name each numbered value belongs to.

    A name that is no longer declared keeps its number until another name wants that. Its value is
    then set aside, for code that still uses it and for the day that it is declared again.
    """

    def __init__(self, core: Core) -> None:
        self._core = core
        self.declared: dict[str, int] = {}
        self.former: dict[str, int] = {}
        self.set_aside: dict[str, Any] = {}

    @property
    def values(self) -> list[Any]:
        """A tool can replace the list with one that it watches."""
        return self._core.globals

    def number_of(self, name: str) -> int | None:
        return self.declared.get(name, self.former.get(name))

    def read(self, name: str) -> Any:
        id = self.number_of(name)
        return self.set_aside.get(name, 0) if id is None else self.values[id]

    def write(self, name: str, value: object) -> None:
        if (id := self.number_of(name)) is None:
            self.set_aside[name] = value
        else:
            self.values[id] = value

    def knows(self, name: str) -> bool:
        return name in self.set_aside or self.number_of(name) is not None

    def in_use(self) -> dict[int, Any]:
        """The values that are not 0, by number."""
        found, unused = {}, [0] * _STRETCH
        for start in range(0, len(self.values), _STRETCH):
            if (stretch := self.values[start : start + _STRETCH]) != unused:
                found.update({id: value for id, value in enumerate(stretch, start) if value})
        return found

    def rename(self, now: Mapping[str, int], candidates: Container[str]) -> dict[str, str]:
        """Let each new name of `candidates` stand for the one that had its number and has gone.

        `now` is all that is about to be declared. Return the new name of each old one.
        """
        pairs = renamings(self.declared, now).items()
        new = {old: it for old, it in pairs if it in candidates and not self.knows(it)}
        self.declared = {new.get(name, name): id for name, id in self.declared.items()}
        return new

    def declare(self, now: Mapping[str, int]) -> dict[int, int | None]:
        """Let just these be declared. Return where each value that moved went; None if aside."""
        before, wanted = self.former | self.declared, set(now.values())
        self.declared = dict(now)
        self.former = {it: id for it, id in before.items() if it not in now and id not in wanted}
        moved = {name: id for name, id in before.items() if self.number_of(name) != id}
        for name, id in moved.items():
            self.set_aside[name], self.values[id] = self.values[id], 0
        for name in now.keys() & self.set_aside.keys():
            self.values[now[name]] = self.set_aside.pop(name)
        return {id: now.get(name) for name, id in moved.items()}

    def as_numbered(self, then: Mapping[str, int]) -> object:
        """What code that was compiled with these numbers must index, in place of the values."""
        moved = {id: name for name, id in then.items() if self.number_of(name) != id}
        return _Renumbered(self, moved) if moved else self.values


class _Renumbered:
    def __init__(self, numbering: Numbering, moved: dict[int, str]) -> None:
        self._numbering, self._moved = numbering, moved

    def __getitem__(self, id: int) -> Any:
        name = self._moved.get(id)
        return self._numbering.values[id] if name is None else self._numbering.read(name)

    def __setitem__(self, id: int, value: int) -> None:
        if id in self._moved:
            self._numbering.write(self._moved[id], value)
        else:
            self._numbering.values[id] = value
