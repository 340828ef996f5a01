"""The deadlocks that the scheduler cannot see: waits for a script that nothing could resume."""

from collections.abc import Iterator
from functools import cached_property

from compat.core.faults import calls_of
from compat.core.scripts import authors_place
from compat.core.state import Core
from hspeak.language.compiler.program import Program
from hspeak.language.scripts import command_of, nodes_of, usual_name
from scheduler.family import offspring
from scheduler.joins import Join, JoinChildren
from scheduler.thread import Thread

_UNPAUSING = ("resume script", "resume all scripts", "kill script")


class EndlessWaits:
    def __init__(self, program: Program) -> None:
        self._program = program

    @cached_property
    def _can_unpause(self) -> bool:
        nodes = (node for script in self._program.scripts for node in nodes_of(script.body))
        return any(usual_name(it) in _UNPAUSING for it in filter(None, map(command_of, nodes)))

    def find(self, core: Core) -> Iterator[tuple[Thread, str]]:
        """Each thread that is in one, and what to say about it."""
        for thread in core.scheduler:
            if paused := awaited_and_paused(thread):
                if self._can_unpause:
                    return
                waiter = f"{thread} ({authors_place(calls_of(thread))})"
                yield thread, f"{waiter} waits for {paused}, which is paused and is never resumed"

    def report(self, core: Core) -> None:
        """Make errors of them, once the run has stopped."""
        for thread, message in self.find(core):
            core.faults.report("deadlock", message, calls_of(thread))


def awaited_and_paused(thread: Thread) -> Thread | None:
    wait = thread.wait
    if isinstance(wait, JoinChildren):
        children = offspring(thread.script, wait.descendants)
        return next((child.main for child in children if child.alive and child.paused), None)
    return wait.target if isinstance(wait, Join) and wait.target.paused else None
