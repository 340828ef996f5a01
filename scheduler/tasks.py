"""Generators and `async def` functions as threads."""

from __future__ import annotations

from collections.abc import Callable, Coroutine, Generator, Iterator, Sequence
from typing import Any, cast

from scheduler.branches import BranchState
from scheduler.core import Scheduler
from scheduler.family import has_offspring
from scheduler.joins import Join, JoinChildren
from scheduler.limits import LimitError
from scheduler.observer import Observer
from scheduler.thread import Thread
from scheduler.waits import FINISHED, Condition, Proceed, Sleep, Wait

_Generator = Generator[Any, Any, Any] | Coroutine[Any, Any, Any]
_Waits = Generator[Wait, None, Any]

#: A task that is being stopped could catch the error and wait again for ever.
_MOST_REFUSALS = 100


class Request:
    """Something to wait for. Await it, or yield it."""

    def __await__(self) -> Generator[Any, Any, Any]:
        return (yield self)

    def _serve(self, thread: _Coroutine) -> _Waits:
        """Yield what `thread` must wait for, and then return or raise what it is to get."""
        raise NotImplementedError


Routine = _Generator | Request


class Task(Request):
    """A handle on a script. Awaiting it gives its result when it ends, or raises its failure."""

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

    def _serve(self, thread: _Coroutine) -> _Waits:
        if self._thread.script is thread.script or self._scheduler is not thread.scheduler:
            raise ValueError("a task can wait only for another task of the same runner")
        if self.alive:
            yield Join(self._thread)
        if (relations := self._thread.script.relations) and relations.failure:
            raise relations.failure
        return self.result


class wait(Request):
    """Go on this many ticks from now."""

    def __init__(self, ticks: int = 1) -> None:
        self._ticks = int(ticks)
        if self._ticks != ticks:
            raise ValueError(f"a wait is a whole number of ticks, not {ticks!r}")

    def _serve(self, thread: _Coroutine) -> _Waits:
        if self._ticks > 0:
            yield Sleep(self._ticks)


class _Test(Condition):
    def __init__(self, test: Callable[[], object]) -> None:
        self._test = test
        self.failure: Exception | None = None

    def poll(self) -> int | None:
        try:
            return 0 if self._test() else None
        except Exception as error:
            self.failure = error
            return 0

    def describe(self) -> str:
        return "a condition"


class until(Request):
    """Go on in the first tick after this one in which `test()` is true."""

    def __init__(self, test: Callable[[], object]) -> None:
        self._test = test

    def _serve(self, thread: _Coroutine) -> _Waits:
        test = _Test(self._test)
        yield test
        if test.failure:
            raise test.failure


class children(Request):
    """Go on when no child, or no descendant, is alive."""

    def __init__(self, *, descendants: bool = False) -> None:
        self._descendants = descendants

    def _serve(self, thread: _Coroutine) -> _Waits:
        if has_offspring(thread.script, self._descendants):
            yield JoinChildren(self._descendants)


class spawn(Request):
    """Start a child, which runs at once, and go on with its `Task` when it first waits."""

    def __init__(self, routine: Routine) -> None:
        self._routine = _as_generator(routine)

    def _serve(self, thread: _Coroutine) -> _Waits:
        scheduler, child = thread.scheduler, _Coroutine(self._routine, thread.scheduler)
        try:
            scheduler.start_child(thread, child)
        except LimitError:
            child.release()
            raise
        task = Task(scheduler, child)
        yield Proceed()
        return task


class together(Request):
    """Run each as a branch, and go on with a list of their results when all have ended.

    If one raises, the others are stopped, and then the exception is raised here.
    """

    _races = False

    def __init__(self, *routines: Routine) -> None:
        self._routines = [_as_generator(each) for each in routines]

    def _serve(self, thread: _Coroutine) -> _Waits:
        scheduler = thread.scheduler
        branches = [_Branch(each, scheduler) for each in self._routines]
        try:
            for number, branch in enumerate(branches, 1):
                if not scheduler.start_branch(thread, branch, BranchState(number), self._races):
                    break
                yield Proceed()
        except LimitError:
            scheduler.abandon_branches(thread)
            raise
        finally:
            for branch in branches:
                if not branch.branch_of:
                    branch.release()
        winner = scheduler.await_branches(thread)
        if isinstance(winner, Wait):
            yield winner
            winner = thread.result
        for branch in branches:
            if branch.failure:
                raise branch.failure
        results = [branch.returned for branch in branches]
        return results[winner - 1] if self._races else results


class first_of(together):
    """Run each as a branch. When one ends, stop the others, and go on with its result."""

    _races = True

    def __init__(self, first: Routine, *others: Routine) -> None:
        super().__init__(first, *others)


def _as_generator(routine: Routine) -> _Generator:
    if isinstance(routine, Generator | Coroutine):
        return routine
    if not isinstance(routine, Request):
        hint = ": call it first" if callable(routine) else ""
        raise TypeError(f"expected a generator, a coroutine or a wait, not {routine!r}{hint}")
    generator: Any = routine.__await__()
    generator.__name__ = type(routine).__name__
    return cast(_Generator, generator)


class _Coroutine(Thread):
    __slots__ = ("_is_unwound", "_routine", "_value", "_waits", "scheduler")

    def __init__(self, routine: _Generator, scheduler: Scheduler) -> None:
        super().__init__(_Coroutine._advance)
        self.scheduler = scheduler
        self._routine, self._waits = routine, self._run()
        self._value: Any = None
        self._is_unwound = False

    @property
    def returned(self) -> Any:
        return self._value

    def _advance(self) -> Wait:
        return next(self._waits, FINISHED)

    def _run(self) -> _Waits:
        resume: Callable[[Any], Any] = self._routine.send
        outcome = None
        while self.alive:
            try:
                given = resume(outcome)
            except BaseException as end:
                self._is_unwound = True
                if not isinstance(end, StopIteration):
                    raise
                self._value = end.value if self.alive else None
                return
            try:
                resume, outcome = self._routine.send, (yield from self._serve(given))
            except Exception as error:
                resume, outcome = self._routine.throw, error
            if self.scheduler.interrupted:
                yield Proceed()

    def _serve(self, given: object) -> _Waits:
        request = wait(1 if given is None else given) if isinstance(given, int | None) else given
        if not isinstance(request, Request):
            raise TypeError(f"{self} cannot wait for {given!r}")
        return (yield from request._serve(self)) if self.alive else None

    def release(self) -> None:
        self._waits.close()
        if not self._is_unwound:
            self._is_unwound = True
            for error in _unwind(self._routine):
                self.scheduler.report(self, error)

    def __str__(self) -> str:
        return f"{getattr(self._routine, '__name__', 'a coroutine')} #{self.address}"


class _Branch(_Coroutine):
    """Its failure is its caller's to deal with."""

    __slots__ = ("failure",)

    def __init__(self, routine: _Generator, scheduler: Scheduler) -> None:
        super().__init__(routine, scheduler)
        self.failure: Exception | None = None

    def _run(self) -> _Waits:
        try:
            yield from super()._run()
        except Exception as error:
            if not self.alive:
                raise
            self.failure = error
            self.scheduler.win(self)


def _unwind(routine: _Generator) -> Iterator[Exception]:
    """Close it and all that it is awaiting, the innermost first, and yield whatever they raise.

    `close` would abandon one that waits in a `finally`, with the rest of its clean-up undone.
    """
    chain: list[Any] = [routine]
    while isinstance(inner := _awaited_by(chain[-1]), Generator | Coroutine):
        chain.append(inner)
    for each in reversed(chain):
        refusal = RuntimeError(
            "a task that is being stopped cannot wait: start another task to do that part"
        )
        try:
            each.throw(GeneratorExit())
            for _ in range(_MOST_REFUSALS):
                each.throw(refusal)
            raise refusal
        except (GeneratorExit, StopIteration):
            pass
        except Exception as error:
            yield error


def _awaited_by(routine: object) -> object:
    return getattr(routine, "cr_await", None) or getattr(routine, "gi_yieldfrom", None)


def start_coroutine(scheduler: Scheduler, routine: Routine) -> Task:
    thread = _Coroutine(_as_generator(routine), scheduler)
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
