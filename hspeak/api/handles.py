"""What a host holds on to: running scripts, and placed ones."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from compat.base.text import fold
from hspeak.api.builds import spaced
from hspeak.api.errors import UsageError, unknown
from scheduler.tasks import Task
from scheduler.thread import Thread

if TYPE_CHECKING:
    from hspeak.api.instances import Placed
    from hspeak.api.placing import Plan
    from hspeak.api.state import State


class Script(Task):
    """A script that has been started. It has `pause`, `resume`, `kill`, `alive` and `result`."""

    def __init__(self, state: State, thread: Thread) -> None:
        super().__init__(state.core.scheduler, thread)
        self._state = state

    @property
    def name(self) -> str:
        return str(self._thread).rpartition(" #")[0]

    @property
    def instance(self) -> Instance | None:
        """The instance that it is running for, while it is alive."""
        instances = self._state.instances
        errand = instances.errands.get(self._thread)
        return instances.handle_on(errand.placed) if errand else None


class Instance(Mapping[str, int]):
    """One placing of a script. Index it by name to read or write its variables."""

    def __init__(self, state: State, placed: Placed) -> None:
        self._state = state
        self._placed = placed

    @property
    def id(self) -> int:
        """The number by which scripts know it."""
        return self._placed.handle

    @property
    def name(self) -> str:
        return self._placed.script

    @property
    def alive(self) -> bool:
        return self._state.objects.by_handle.get(self.id) is self._placed

    def send(self, message: str, *arguments: object) -> Script | None:
        """Start its `on <message>` subscript, if it has one and has not been removed."""
        state = self._state
        with state.asked():
            numbers = [state.number_for(each) for each in arguments]
            thread = state.instances.send(self._placed, message, numbers) if self.alive else None
        return state.script_for(thread) if thread else None

    def remove(self) -> None:
        """End its scripts and timers."""
        self._state.instances.remove(self._placed)

    def __getitem__(self, name: str) -> int:
        if (cell := self._cell(name)) is None:
            raise KeyError(name)
        return self._placed.variables[cell]

    def __setitem__(self, name: str, value: object) -> None:
        if (cell := self._cell(name)) is None:
            raise unknown(f"variable in `{self.name}`", name, self)
        if isinstance(value, str):
            raise UsageError("bad-value", "a variable holds a number or a handle, not text")
        self._placed.variables[cell] = self._state.number_for(value)

    def __iter__(self) -> Iterator[str]:
        plan = self._plan()
        return (each.spelling for each in (plan.script.locals if plan else ()))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Instance) and self._placed is other._placed

    def __hash__(self) -> int:
        return self.id

    def __repr__(self) -> str:
        return f"<Instance of {self.name}>"

    def _plan(self) -> Plan | None:
        return self._state.build.plans.get(fold(self.name))

    def _cell(self, name: str) -> int | None:
        plan = self._plan()
        return plan.cells.get(fold(name), plan.cells.get(spaced(name))) if plan else None
