"""What a host holds on to: running scripts, and placed ones."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from compat.base.text import fold, spaced
from hspeak.api.errors import Uncopyable, check_not_saving, starting_scripts, unknown
from hspeak.api.instances import Instances, Placed
from hspeak.api.objects import Numbered
from hspeak.api.placing import Plan
from hspeak.play.run import Feature
from scheduler.tasks import Task
from scheduler.thread import ENDED, Thread
from scheduler.waits import FINISHED


class Script(Task, Uncopyable):
    """A script that has been started. It has `pause`, `resume`, `kill`, `alive` and `result`."""

    def __init__(self, handles: Handles, thread: Thread) -> None:
        super().__init__(handles.instances.run.scheduler, thread)
        self._handles = handles

    @property
    def name(self) -> str:
        return str(self._thread).rpartition(" #")[0]

    @property
    def result(self) -> Any:
        return self._handles.instances.boundary.to_host(super().result)

    @property
    def instance(self) -> Instance | None:
        """The instance that it is running for, while it is alive."""
        role = self._handles.instances.roles.get(self._thread)
        return self._handles.instance(role.placed) if role else None


class Instance(Mapping[str, Any], Numbered, Uncopyable):
    """One placing of a script. Index it by name to read or write its variables."""

    def __init__(self, handles: Handles, placed: Placed) -> None:
        self._handles, self._instances = handles, handles.instances
        self._scheduler = handles.instances.run.scheduler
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
        return self._instances.objects.by_handle.get(self.id) is self._placed

    def send(self, message: str, *arguments: object) -> Script | None:
        """Start its `on <message>` subscript, if it has one and has not been removed."""
        instances = self._instances
        with starting_scripts(instances.run):
            give = partial(instances.boundary.arguments, given=arguments)
            threads = instances.send([self._placed] * self.alive, message, give)
        return self._handles.script(threads[0]) if threads else None

    def remove(self) -> None:
        """End its scripts and timers."""
        check_not_saving(self._instances.run)
        self._instances.remove(self._placed)

    def __getitem__(self, name: str) -> Any:
        if (cell := self._cell(name)) is None:
            raise KeyError(name)
        return self._instances.boundary.to_host(self._placed.variables[cell])

    def __setitem__(self, name: str, value: object) -> None:
        check_not_saving(self._instances.run)
        if (cell := self._cell(name)) is None or (plan := self._plan()) is None:
            raise unknown(f"variable in `{self.name}`", name, self)
        boundary = self._instances.boundary
        self._placed.variables[cell] = boundary.to_variable(plan.variable(cell), value)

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
        return self._instances.loader.build.plans.get(fold(self.name))

    def _cell(self, name: str) -> int | None:
        plan = self._plan()
        return plan.cells.get(fold(name), plan.cells.get(spaced(name))) if plan else None


class Handles(Feature):
    """The `Script` and `Instance` objects that the host has, which stay good across a restore."""

    def __init__(self, instances: Instances) -> None:
        self.instances = instances
        self._scripts: WeakValueDictionary[int, Script] = WeakValueDictionary()
        self._placed: WeakValueDictionary[int, Instance] = WeakValueDictionary()

    def script(self, thread: Thread) -> Script:
        script = self._scripts.get(thread.handle)
        if script is None or script._thread is not thread:
            script = self._scripts[thread.handle] = Script(self, thread)
        return script

    def script_numbered(self, id: int) -> Script:
        thread = self.instances.run.scheduler.main_thread(id)
        return self.script(thread) if thread else self._scripts.get(id) or Script(self, ended(id))

    def instance(self, placed: Placed) -> Instance:
        handle = self._placed.get(placed.handle)
        if handle is None or handle._placed is not placed:
            handle = self._placed[placed.handle] = Instance(self, placed)
        return handle

    def readable(self) -> list[object]:
        """What the host can still read through them, even once they have ended or been removed."""
        results = [script._thread.returned for script in self._scripts.values()]
        return [*results, *(instance._placed.variables for instance in self._placed.values())]

    def restore(self, saved: Mapping[str, Any]) -> None:
        """A save from another run may have given a number to something else."""
        running, placed = self.instances.run.scheduler.scripts, self.instances.placed
        for handle, script in self._scripts.items():
            if handle in running and str(running[handle]) == str(script._thread):
                script._thread = running[handle].main
        for handle, instance in self._placed.items():
            if handle in placed and placed[handle].script == instance.name:
                instance._placed = placed[handle]


def ended(handle: int) -> Thread:
    """Stands in for a thread that is long gone."""
    thread = Thread(lambda _: FINISHED)
    thread.script.handle, thread.stopped, thread.wait = handle, ENDED, None
    return thread
