"""Follows the scripts that a test starts, and tells a background loop from unfinished work."""

from functools import cache
from typing import NamedTuple

from compat.core.faults import calls_of
from compat.core.scripts import Origin, ScriptThread
from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program
from hspeak.language.scripts import nodes_of
from hspeak.tools.deadlocks import awaited_and_paused
from scheduler.joins import Dependency
from scheduler.thread import Thread


class Loops:
    """Which places in a program are inside a loop."""

    def __init__(self, program: Program) -> None:
        self._scripts = {script.id: script for script in program.scripts}
        self._places_in = cache(self._find_places)

    def surround(self, thread: Thread) -> bool:
        calls = (call for call in calls_of(thread) if not call.in_library)
        return any((call.line, call.column) in self._places_in(call.id) for call in calls)

    def _find_places(self, id: int) -> set[tuple[int, int]]:
        loops = filter(_is_loop, nodes_of(self._scripts[id].body))
        return {(it.span.line, it.span.column) for loop in loops for it in tree.walk([loop])}


def _is_loop(node: tree.Node) -> bool:
    if isinstance(node, tree.Do):
        return any(isinstance(each, tree.Continue) for each in tree.walk([node]))
    return isinstance(node, tree.While | tree.For)


class _Descendant(NamedTuple):
    thread: Thread
    #: What it and its ancestors started in, up to the test.
    origins: frozenset[Origin]
    #: Whether a loop started it, or a script that goes on by starting itself again.
    recurs: bool


class Descendants:
    """Those that are alive."""

    def __init__(self, test: Thread, loops: Loops) -> None:
        self._test, self._loops = test.handle, loops
        self._by_handle: dict[int, _Descendant] = {}

    def __bool__(self) -> bool:
        return bool(self._by_handle)

    def __contains__(self, thread: Thread) -> bool:
        return thread.handle in self._by_handle

    def add(self, thread: ScriptThread) -> None:
        """Any script that has just started can be offered."""
        handle = thread.script.parent.handle if thread.script.parent else None
        if handle == self._test:
            self._by_handle[thread.handle] = _Descendant(thread, frozenset([thread.origin]), False)
        elif handle and (parent := self._by_handle.get(handle)):
            recurs = thread.origin in parent.origins or self.is_background(parent.thread)
            origins = parent.origins | {thread.origin}
            self._by_handle[thread.handle] = _Descendant(thread, origins, recurs)

    def remove(self, thread: Thread) -> None:
        del self._by_handle[thread.handle]

    def is_background(self, thread: Thread) -> bool:
        return self._by_handle[thread.handle].recurs or self._loops.surround(thread)

    def unfinished(self) -> Thread | None:
        """One that has work left. One that waits for others is as healthy as they are."""
        for thread, _, _ in self._by_handle.values():
            waits = isinstance(thread.wait, Dependency) and not thread.paused
            if awaited_and_paused(thread) if waits else not self.is_background(thread):
                return thread
        return None
