"""Generators and `async def` functions as threads."""

from __future__ import annotations

from collections.abc import Callable, Coroutine, Generator, Sequence
from typing import Any

from scheduler.core import Scheduler
from scheduler.family import has_offspring
from scheduler.joins import Join, JoinChildren
from scheduler.limits import LimitError
from scheduler.observer import Observer
from scheduler.thread import Thread
from scheduler.waits import FINISHED, Condition, Proceed, Sleep, Wait

Routine = Generator[Any, Any, Any] | Coroutine[Any, Any, Any]


class Request:
    """Something to wait for. Await it, or yield it."""

    def __await__(self) -> Generator[Any, Any, Any]:
        return (yield self)

    def _begin(self, thread: _Coroutine) -> Wait | None:
        """Return None if there is nothing to wait for."""
        raise NotImplementedError

    def _outcome(self) -> Any:
        return None


class Task(Request):
    """A handle on a script. Awaiting it waits for the script to end, and gives its result."""

    def __init__(self, scheduler: Scheduler, thread: Thread) -> None:
        self._scheduler = scheduler
        self._thread = thread
        self._name = scheduler.family.name(thread.handle)

    @property
    def id(self) -> int:
        """The number by which scripts know it."""
        return self._thread.handle

    @property
    def alive(self) -> bool:
        return self._thread.alive

    @property
    def paused(self) -> bool:
        return self.alive and self._thread.paused

    @property
    def result(self) -> Any:
        """What it returned; None until then, and for good if it was killed or failed."""
        return self._thread.returned

    def pause(self) -> None:
        self._scheduler.pause(self._thread.script)

    def resume(self) -> None:
        self._scheduler.resume(self._thread.script)

    def kill(self, *, descendants: bool = False) -> None:
        if self.alive or self._scheduler.family.ancestors.get(self.id) is self._thread.script:
            self._scheduler.kill(self.id, descendants=descendants)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Task) and (self._scheduler, self.id) == (
            other._scheduler,
            other.id,
        )

    def __hash__(self) -> int:
        return self.id

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._thread}>"

    def _begin(self, thread: _Coroutine) -> Wait | None:
        if self._thread.script is thread.script or self._scheduler is not thread.scheduler:
            raise ValueError("a task can wait only for another task of the same runner")
        return Join(self._thread) if self.alive else None

    def _outcome(self) -> Any:
        return self.result


class wait(Request):
    """Go on this many ticks from now."""

    def __init__(self, ticks: int = 1) -> None:
        self._ticks = int(ticks)
        if self._ticks != ticks:
            raise ValueError(f"a wait is a whole number of ticks, not {ticks!r}")

    def _begin(self, thread: _Coroutine) -> Wait | None:
        return Sleep(self._ticks) if self._ticks > 0 else None


class _Test(Condition):
    def __init__(self, test: Callable[[], object]) -> None:
        self._test = test

    def poll(self) -> int | None:
        return 0 if self._test() else None

    def describe(self) -> str:
        return "a condition"


class until(Request):
    """Go on in the first tick after this one in which `test()` is true."""

    def __init__(self, test: Callable[[], object]) -> None:
        self._test = test

    def _begin(self, thread: _Coroutine) -> Wait:
        return _Test(self._test)


class children(Request):
    """Go on when no child, or no descendant, is alive."""

    def __init__(self, *, descendants: bool = False) -> None:
        self._descendants = descendants

    def _begin(self, thread: _Coroutine) -> Wait | None:
        waits = has_offspring(thread.script, self._descendants)
        return JoinChildren(self._descendants) if waits else None


class spawn(Request):
    """Start a child, which runs at once, and go on with its `Task` when it first waits."""

    def __init__(self, routine: Routine) -> None:
        self._routine = routine

    def _begin(self, thread: _Coroutine) -> Wait:
        scheduler, child = thread.scheduler, _Coroutine(self._routine, thread.scheduler)
        try:
            scheduler.start_child(thread, child)
        except LimitError:
            child.release()
            raise
        self._task = Task(scheduler, child)
        return Proceed()

    def _outcome(self) -> Any:
        return self._task


class _Coroutine(Thread):
    __slots__ = ("_request", "_routine", "_value", "scheduler")

    def __init__(self, routine: Routine, scheduler: Scheduler) -> None:
        if not isinstance(routine, (Generator, Coroutine)):
            raise TypeError(f"expected a generator or a coroutine, not {routine!r}: call it first")
        super().__init__(_Coroutine._advance)
        self.scheduler = scheduler
        self._routine = routine
        self._request = Request()
        self._value: Any = None

    @property
    def returned(self) -> Any:
        return self._value

    def _advance(self) -> Wait:
        while True:
            try:
                given = self._routine.send(self._request._outcome())
            except StopIteration as stop:
                self._value = stop.value if self.alive else None
                return FINISHED
            given = wait(1 if given is None else given) if isinstance(given, int | None) else given
            if not isinstance(given, Request):
                raise TypeError(f"{self} cannot wait for {given!r}")
            self._request = given
            if not self.alive:
                return FINISHED
            if begun := given._begin(self):
                return begun
            if self.scheduler.interrupted:
                return Proceed()

    def release(self) -> None:
        self._request = Request()
        try:
            self._routine.close()
        except Exception as error:
            self.scheduler.report(self, error)

    def __str__(self) -> str:
        return f"{getattr(self._routine, '__name__', 'a coroutine')} #{self.handle}"


def start_coroutine(scheduler: Scheduler, routine: Routine) -> Task:
    thread = _Coroutine(routine, scheduler)
    scheduler.start(thread, in_order=True)
    return Task(scheduler, thread)


class Runner:
    """Runs generators and coroutines in turns, one tick at a time."""

    def __init__(self) -> None:
        self._scheduler = Scheduler()
        self._scheduler.observe(_Logger())

    def start(self, routine: Routine) -> Task:
        """It first runs in the next tick; or if a task starts it, when that task next waits."""
        return start_coroutine(self._scheduler, routine)

    def tick(self) -> None:
        if self._scheduler.current is not None:
            raise RuntimeError("a tick cannot begin inside another")
        try:
            if (family := self._scheduler.family).has_grown:
                family.forget(family.forgettable())
            self._scheduler.tick()
        except BaseException:
            self._scheduler.recover()
            raise

    @property
    def busy(self) -> bool:
        return bool(self._scheduler.scripts)

    def close(self) -> None:
        """Kill every task."""
        self._scheduler.clear()


class _Logger(Observer):
    def failed(self, thread: Thread, error: Exception) -> None:
        _logger().error("%s raised, and was ended", thread, exc_info=error)

    def deadlocked(self, cycle: Sequence[Thread]) -> None:
        names = ", ".join(map(str, cycle))
        _logger().warning("these are waiting for one another: %s", names)


def _logger() -> Any:
    from logging import getLogger  # Only a failure pays for this import.

    return getLogger("scheduler")
