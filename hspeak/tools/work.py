"""What a waiting script has left to do, read from its source."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from compat.core.faults import calls_of
from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program
from scheduler.thread import Thread

Loop = tree.While | tree.For | tree.ForEach | tree.Do


class Work(NamedTuple):
    node: tree.Node
    #: Whether it is a loop that the thread is already inside.
    surrounds: bool = False


class WorkLeft:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._scripts = {script.id: script for script in program.scripts}
        self._work_at = cache(self._find_work)

    def of(self, thread: Thread) -> list[Work]:
        """What it has left to do, in order."""
        calls = (call for call in calls_of(thread) if not call.in_library)
        return [it for call in calls for it in self._work_at(call.id, call.line, call.column)]

    def _find_work(self, id: int, line: int, column: int) -> list[Work]:
        script = self._scripts[id]
        for block in (script.body, *(it.body for it in self._program.blocks.get(script, ()))):
            nodes = list(tree.walk(block))
            here = [it for it in nodes if (it.span.line, it.span.column) == (line, column)]
            # A branch has the place of its statement, which is in a block of its own.
            if not (here := [it for it in here if not isinstance(it, tree.Branch)]):
                continue
            parents = {child: it for it in nodes for child in tree.children(it)}
            # A call shares its place with its default arguments.
            node = next((it for it in reversed(here) if isinstance(it, tree.Call)), here[0])
            work: list[Work] = []
            while parent := parents.get(node):
                work += _work_in(parent, node)
                node = parent
            return work + _after(node, block)
        return []


def _work_in(parent: tree.Node, child: tree.Node) -> list[Work]:
    """What is left of `parent` once `child` is done."""
    match parent:
        case tree.While() | tree.For() | tree.ForEach():
            return [*_after(child, tree.children(parent)), Work(parent, True)]
        case tree.Do():
            return _after(child, parent.body) + [Work(parent, True)] * bool(continues(parent))
        case tree.If() if child is not parent.condition:
            return _after(child, parent.then if child in parent.then else parent.otherwise)
        case tree.Case() if child in parent.body:
            return _after(child, parent.body)
        case tree.Switch() if child is not parent.subject:
            return []
        case tree.Branches():
            return []
    return [Work(parent)]


def _after(node: tree.Node, block: Sequence[tree.Node]) -> list[Work]:
    return [Work(each) for each in block[block.index(node) + 1 :]]


def is_endless(loop: tree.Node) -> bool:
    if isinstance(loop, tree.While):
        repeats = isinstance(loop.condition, tree.Number) and loop.condition.value != 0
    else:
        repeats = tree.children(loop)[-1] in continues(loop)
    return repeats and all(jump in continues(loop) for jump, _ in _jumps_out(loop))


def continues(loop: tree.Node) -> list[tree.Node]:
    jumps = _jumps_out(loop)
    return [jump for jump, is_to_it in jumps if is_to_it and isinstance(jump, tree.Continue)]


def _jumps_out(loop: tree.Node) -> Iterator[tuple[tree.Node, bool]]:
    """Each jump that may leave its body, and whether that is sure to go no further than `loop`."""
    pending = [(node, 1) for node in tree.children(loop)]
    while pending:
        node, depth = pending.pop()
        if isinstance(node, tree.Exit):
            yield node, False
        elif isinstance(node, tree.Break | tree.Continue):
            levels = node.levels.value if isinstance(node.levels, tree.Number) else None
            if levels is None or levels >= depth:
                yield node, levels == depth
        depth += isinstance(node, Loop | tree.Switch)
        pending += [(child, depth) for child in tree.children(node)]
