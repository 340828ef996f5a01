"""Commands that make a script wait."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import update_wrapper
from numbers import Number
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from compat.base.errors import ScriptError
from compat.base.kinds import NUMBER
from compat.base.text import fold
from hspeak.api.handles import Handles
from hspeak.api.objects import unboxed
from hspeak.api.signatures import Done, Raw, Signature
from scheduler.waits import Condition

Step = TypeVar("Step", bound=Callable[..., Any])


class WaitCommand:
    """A function that is called in each later tick, until it returns something true.

    That is the script's result, of the kind that it is annotated with. It and its other
    steps take the script's arguments, and can take a keyword-only `state`: a dict that lasts for
    one wait, and is saved with it.
    """

    def __init__(self, test: Callable[..., object]) -> None:
        update_wrapper(self, test)
        self._steps: dict[str, Callable[..., object]] = {"test": test}

    def on_start(self, step: Step) -> Step:
        """Called when the script calls the command. If it returns `Done`, there is no wait."""
        self._steps["start"] = step
        return step

    def on_kill(self, step: Step) -> Step:
        """Called if the script is ended while it waits."""
        self._steps["kill"] = step
        return step

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._steps["test"](*arguments, **keywords)

    def __get__(self, library: object, owner: type | None = None) -> WaitCommand:
        """As a method of a library, each step is a method too."""
        bound = copy(self)
        if library is not None:
            bound._steps = {name: step.__get__(library) for name, step in self._steps.items()}
        return bound


class Waiter:
    """A wait command, as one machine has it."""

    def __init__(self, name: str, command: WaitCommand, handles: Handles) -> None:
        self.name, self.key = name, fold(name)
        self._handles = handles
        self.run = handles.instances.run
        self.test = command._steps["test"]
        self.signature = Signature(self.test, handles)
        self._steps = command._steps
        self._takes_state: dict[str, bool] = {}
        self._given: WeakKeyDictionary[HostWait, list[Any]] = WeakKeyDictionary()

    def begin(self, *arguments: Raw) -> Any:
        wait = HostWait(self, self.signature.settle(arguments), {})
        outcome = self.take_step("start", wait)
        if isinstance(outcome, Done):
            return self.result(outcome.result)
        if not self.run.core.thread.alive:
            wait.abandon()
        return wait

    def result(self, value: object) -> Any:
        """Never None, which would mean that the wait goes on."""
        return self._handles.instances.boundary.result(value, self.signature.gives, self.name)

    def take_step(self, name: str, wait: HostWait) -> object:
        # The host may release an object and then kill the script that was waiting on it.
        if name != "kill" or wait not in self._given:
            self._given[wait] = self.signature.with_defaults(self.signature.convert(wait.arguments))
        arguments, step = self._given[wait], self._steps.get(name)
        if step is None:
            return None
        if name not in self._takes_state:
            self._takes_state[name] = "state" in Signature(step, self._handles).keywords
        return step(*arguments, state=wait.data) if self._takes_state[name] else step(*arguments)


class _Referable(Condition):
    __slots__ = ("__weakref__",)


@dataclass(slots=True, eq=False, repr=False)
class HostWait(_Referable):
    """A script's wait in one of the host's commands."""

    waiter: Waiter
    arguments: tuple[Raw, ...]
    data: dict[str, Any]

    def poll(self) -> Any:
        try:
            outcome = self.waiter.take_step("test", self)
        except ScriptError as error:
            self.waiter.run.core.complain(str(error))
            return error.result
        if isinstance(outcome, Done):
            return self.waiter.result(outcome.result)
        if not outcome:
            return None
        is_number = self.waiter.signature.gives is NUMBER
        is_only_true = outcome is True or (is_number and _is_only_true(outcome))
        return self.waiter.result(None if is_only_true else outcome)

    def abandon(self) -> None:
        try:
            self.waiter.take_step("kill", self)
        except ScriptError:
            # What it was waiting on has gone too, so there is nothing to tell.
            pass
        except Exception as error:
            message = f"on a kill, `{self.waiter.name}` raised {type(error).__name__}: {error}"
            self.waiter.run.core.faults.report("command-raised", message, [], cause=error)

    def describe(self) -> str:
        return f"`{self.waiter.name}`"


def _is_only_true(outcome: Any) -> bool:
    """Whether it just ends a wait. A whole number is a result, so one too large is an error."""
    value = unboxed(outcome)
    if issubclass(type(value), Number) and value is not True:
        with suppress(ArithmeticError, TypeError):
            return bool(abs(value % 1) > 0)
    return isinstance(value, bool | str | list)
