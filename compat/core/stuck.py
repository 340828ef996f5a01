"""Answers "why is it stuck?": where each unfinished script waits, and for what."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from scheduler.core import Scheduler
from scheduler.family import offspring
from scheduler.joins import Join, JoinChildren
from scheduler.observer import Ending, Observer
from scheduler.thread import Thread
from scheduler.waits import Condition, Sleep, Wait

if TYPE_CHECKING:
    from compat.core.core import Core

_CHILDREN_NAMED = 3


class Pausers(Observer):
    """Remembers who paused each paused thread."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self.by_thread: dict[Thread, Thread | None] = {}

    def paused(self, thread: Thread) -> None:
        self.by_thread[thread] = self._scheduler.current

    def resumed(self, thread: Thread) -> None:
        self.by_thread.pop(thread, None)

    def ended(self, thread: Thread, how: Ending) -> None:
        self.by_thread.pop(thread, None)


def explain(core: Core, thread: Thread) -> str:
    reasons = [_wait(core.scheduler, thread)]
    if thread.paused:
        parent = thread.script.parent
        pauser = core.pausers.by_thread.get(thread, parent.main if parent else None)
        reasons.append(f"paused by {'itself' if pauser is thread else pauser or 'the game'}")
    if thread.held:
        how = "held by the blocking script" if core.multitasking else "buried under"
        reasons.append(f"{how} {core.scheduler.blocking.top}")
    return ", and ".join(reasons)


def _wait(scheduler: Scheduler, thread: Thread) -> str:
    if thread.wait is None:
        turns = scheduler.turns_left(thread)
        return f"waiting {turns} more tick{'' if turns == 1 else 's'}"
    return describe_wait(thread, thread.wait)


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
    return "ready to run"
