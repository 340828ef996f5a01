"""The deadlocks that the scheduler cannot see: waits for scripts that will never end."""

from collections.abc import Iterator
from functools import cached_property

from compat.core.faults import calls_of
from compat.core.scripts import authors_place
from compat.core.state import Core
from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program
from hspeak.language.scripts import command_of, nodes_of, usual_name
from hspeak.tools.work import WorkLeft, is_endless
from scheduler.branches import callers
from scheduler.family import offspring
from scheduler.joins import BranchGroup, Join, JoinChildren
from scheduler.thread import Thread

_UNPAUSING = ("resume script", "resume all scripts", "kill script")
_ENDING = (
    "kill script",
    "exit thread",
    "exit all scripts",
    "this map only",
    "game over",
    "reset game",
    "load from slot",
)
_ENDLESS_CHILD = (
    "{waiter} waits for its child scripts, but {child} ({place}) is a loop that never ends:"
    " wait for just the others with `together(...)`, or kill it first"
)
_ENDLESS_BRANCH = (
    "{waiter} never gets past its `together`, since {child} ({place}) is a loop that never ends:"
    " to stop that when the rest is over, write `first of(loop, together(...))`"
)


class EndlessWaits:
    def __init__(self, program: Program) -> None:
        self._program = program

    @cached_property
    def _commands(self) -> set[str]:
        nodes = (node for script in self._program.scripts for node in nodes_of(script.body))
        return set(map(usual_name, filter(None, map(command_of, nodes))))

    def find(self, core: Core) -> Iterator[tuple[Thread, str]]:
        """Each thread that is surely in one, and what to say about it."""
        for thread in _waiting_for_good(core):
            if (paused := awaited_and_paused(thread)) and self._commands.isdisjoint(_UNPAUSING):
                waiter = f"{thread} ({authors_place(calls_of(thread))})"
                yield thread, f"{waiter} waits for {paused}, which is paused and is never resumed"
        yield from (it for it in self._awaiting_loops(core) if self._commands.isdisjoint(_ENDING))

    def report(self, core: Core) -> None:
        """Make errors of them, once the run has stopped. If a loop might yet be ended, warn."""
        for thread, message in self.find(core):
            core.faults.report("deadlock", message, calls_of(thread))
        for thread, message in self._awaiting_loops(core):
            if not self._commands.isdisjoint(_ENDING):
                core.faults.report("endless-child", message, calls_of(thread), is_error=False)

    def _awaiting_loops(self, core: Core) -> Iterator[tuple[Thread, str]]:
        work_of = WorkLeft(self._program).of

        def loops_for_ever(thread: Thread) -> bool:
            loops = (node for node, surrounds in work_of(thread) if surrounds)
            return any(not isinstance(it, tree.For) and is_endless(it) for it in loops)

        for thread in _waiting_for_good(core):
            if isinstance(wait := thread.wait, JoinChildren):
                awaited = [it.main for it in offspring(thread.script, wait.descendants)]
                message = _ENDLESS_CHILD
            elif isinstance(wait, BranchGroup) and not wait.races and work_of(thread):
                awaited, message = list(wait.live), _ENDLESS_BRANCH
            else:
                continue
            if child := next((it for it in awaited if it.alive and loops_for_ever(it)), None):
                place = authors_place(calls_of(child))
                yield thread, message.format(waiter=thread, child=child, place=place)


def _waiting_for_good(core: Core) -> Iterator[Thread]:
    """Those that wait for other scripts, and that no `first of` could cut short."""
    branching = core.scheduler.branching
    for thread in core.scheduler:
        if isinstance(thread.wait, Join | JoinChildren | BranchGroup):
            groups = (branching.group_of(it) for it in callers(thread) if it.branch_of)
            if all(group.needs_each for group in groups):
                yield thread


def awaited_and_paused(thread: Thread) -> Thread | None:
    wait = thread.wait
    if isinstance(wait, JoinChildren):
        children = offspring(thread.script, wait.descendants)
        return next((child.main for child in children if child.alive and child.paused), None)
    return wait.target if isinstance(wait, Join) and wait.target.paused else None
