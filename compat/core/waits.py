"""Waits on the world, and the answer to "why is it stuck?" for any wait."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from compat.core.state import Core
from scheduler.family import offspring
from scheduler.joins import BranchGroup, Join, JoinChildren
from scheduler.thread import Thread
from scheduler.waits import Condition, Sleep, Wait

_CHILDREN_NAMED = 3


class Test(NamedTuple):
    """Call one with the core and its numbers, to make a wait. Its functions take parts first."""

    #: What is awaited, with `{}` for each number.
    wording: str
    #: Gives a true value when the wait is over. An `int` is also the wait's result.
    over: Callable[..., bool | int]
    #: Whether only a script or the player could now end the wait.
    stalled: Callable[..., bool] | None

    def __call__(self, core: Core, *numbers: int) -> Until:
        return Until(self, core, numbers)


#: Every test, by its wording, which is how a saved game names it.
TESTS: dict[str, Test] = {}


def awaiting(
    wording: str, stalled: Callable[..., bool] | None = None
) -> Callable[[Callable[..., bool | int]], Test]:
    return lambda over: TESTS.setdefault(wording, Test(wording, over, stalled))


class Until(Condition):
    """A named test and some numbers, so that it is plain data."""

    __slots__ = ("game", "numbers", "test")

    def __init__(self, test: Test, game: Core, numbers: tuple[int, ...]) -> None:
        self.test = test
        self.game = game
        self.numbers = numbers

    def poll(self) -> int | None:
        outcome = self.game.supplied(self.test.over)(*self.numbers)
        return 0 if outcome is True else outcome or None

    def describe(self) -> str:
        return self.test.wording.format(*self.numbers)

    def is_stalled(self) -> bool:
        stalled = self.test.stalled
        return stalled is not None and self.game.supplied(stalled)() and self.poll() is None


def explain(core: Core, thread: Thread) -> str:
    reasons = [_wait(core, thread)]
    if thread.paused:
        parent = thread.script.parent
        pauser = core.pausers.by_thread.get(thread, parent.main if parent else None)
        reasons.append(f"paused by {'itself' if pauser is thread else pauser or 'the game'}")
    if thread.held:
        how = "held by the blocking script" if core.multitasking else "buried under"
        reasons.append(f"{how} {core.scheduler.blocking.top}")
    return ", and ".join(reasons)


def _wait(core: Core, thread: Thread) -> str:
    if (wait := core.polls.wait_of(thread)) is None:
        turns = core.scheduler.turns_left(thread)
        return f"waiting {turns} more tick{'' if turns == 1 else 's'}"
    return describe_wait(thread, wait)


def describe_wait(thread: Thread, wait: Wait) -> str:
    if isinstance(wait, Sleep):
        return f"waiting {wait.turns} tick{'' if wait.turns == 1 else 's'}"
    if isinstance(wait, Condition):
        return f"waiting for {wait.describe()}"
    if isinstance(wait, Join):
        return f"waiting for {wait.target} to end"
    if isinstance(wait, JoinChildren):
        alive = (str(child) for child in offspring(thread.script, wait.descendants) if child.alive)
        names = list(islice(alive, _CHILDREN_NAMED + 1))
        names[_CHILDREN_NAMED:] = ["..."] * (len(names) > _CHILDREN_NAMED)
        return f"waiting for its child scripts ({', '.join(names)})"
    if isinstance(wait, BranchGroup):
        return f"waiting for {'the first' if wait.races else 'all'} of its branches to end"
    return "ready to run"
