"""Tells a background loop from unfinished work, by what a thread has left to do."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from compat.core.faults import calls_of
from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.scripts import command_of, is_authors, nodes_of, usual_name
from hspeak.play.mode import scripts_reached
from hspeak.targets.resumable.lines import Lines
from scheduler.thread import Thread

_Loop = tree.While | tree.For | tree.Do


class LoopLines(Lines):
    """Announces each loop that holds an assertion as it comes round. Only those need watching."""

    def __init__(self, program: Program, every_line: bool) -> None:
        super().__init__(program)
        #: The loop that comes round at each of those lines, by its number.
        self.loops: dict[int, tree.Node] = {}
        self._every_line = every_line
        for script in filter(is_authors, program.scripts):
            for loop in nodes_of(script.body):
                if not (isinstance(loop, _Loop) and _can_assert(program, [loop])):
                    continue
                again = not isinstance(loop, tree.Do)
                for at in [loop] if again else _continues(loop):
                    if (at, again) not in self._numbers:
                        self._add(script, at, at.span, again)
                    self.loops[self._numbers[at, again]] = loop

    def number(self, node: tree.Node | ScriptSymbol, again: bool) -> int | None:
        number = super().number(node, again)
        return number if self._every_line or number in self.loops else None


class _Work(NamedTuple):
    node: tree.Node
    #: Whether it is a loop that the thread is already inside.
    surrounds: bool = False


class Loops:
    """Those of one program, for one test at a time."""

    def __init__(self, program: Program, every_line: bool) -> None:
        self.lines = LoopLines(program, every_line)
        #: Those that have come round in this test.
        self.come_round: set[tree.Node] = set()
        self._program = program
        self._scripts = {script.id: script for script in program.scripts}
        self._work_at = cache(self._find_work)
        self._never_ends = cache(_never_ends)

    def reach(self, line: int) -> None:
        if loop := self.lines.loops.get(line):
            self.come_round.add(loop)

    def surround(self, thread: Thread) -> bool:
        """Whether it is inside a background loop, healthy or not."""
        return bool(self._up_to_loops(thread))

    def are_healthy(self, thread: Thread) -> bool:
        """Whether it is inside a background loop that is keeping it from no assertion."""
        return not all(map(self._leaves_assertion, self._up_to_loops(thread)))

    def only_polls(self, thread: Thread) -> bool:
        """Whether it has nothing left to do but to wait, in a loop, for something to change."""
        loops = [node for node, surrounds in self._work_of(thread) if surrounds]
        return bool(loops) and not any(self._never_ends(it) or _acts(it) for it in loops)

    def has_work(self, thread: Thread) -> bool:
        return bool(self._work_of(thread))

    def has_assertion_left(self, thread: Thread) -> bool:
        return self._leaves_assertion(self._work_of(thread))

    def _up_to_loops(self, thread: Thread) -> list[list[_Work]]:
        """For each background loop that it is inside, the work up to the end of this round."""
        work = self._work_of(thread)
        return [
            work[:count]
            for count, (node, surrounds) in enumerate(work, 1)
            if surrounds and not isinstance(node, tree.For)
            if count == len(work) or self._never_ends(node)
        ]

    def _leaves_assertion(self, work: Sequence[_Work]) -> bool:
        untried: list[tree.Node] = []
        for node, surrounds in work:
            if not surrounds:
                untried.append(node)
            elif node in self.come_round:
                untried.clear()
        return _can_assert(self._program, untried)

    def _work_of(self, thread: Thread) -> list[_Work]:
        """What it has left to do, in order."""
        calls = (call for call in calls_of(thread) if not call.in_library)
        return [it for call in calls for it in self._work_at(call.id, call.line, call.column)]

    def _find_work(self, id: int, line: int, column: int) -> list[_Work]:
        script = self._scripts[id]
        for block in (script.body, *(it.body for it in self._program.blocks.get(script, ()))):
            nodes = list(tree.walk(block))
            here = [it for it in nodes if (it.span.line, it.span.column) == (line, column)]
            if not here:
                continue
            parents = {child: it for it in nodes for child in tree.children(it)}
            # A call shares its place with its default arguments.
            node = next((it for it in reversed(here) if isinstance(it, tree.Call)), here[0])
            work: list[_Work] = []
            while parent := parents.get(node):
                work += _work_in(parent, node)
                node = parent
            return work + _after(node, block)
        return []


def _work_in(parent: tree.Node, child: tree.Node) -> list[_Work]:
    """What is left of `parent` once `child` is done."""
    match parent:
        case tree.While() | tree.For():
            return [*_after(child, tree.children(parent)), _Work(parent, True)]
        case tree.Do():
            return _after(child, parent.body) + [_Work(parent, True)] * bool(_continues(parent))
        case tree.If() if child is not parent.condition:
            return _after(child, parent.then if child in parent.then else parent.otherwise)
        case tree.Case() if child in parent.body:
            return _after(child, parent.body)
        case tree.Switch() if child is not parent.subject:
            return []
        case tree.Branches():
            return []
    return [_Work(parent)]


def _after(node: tree.Node, block: Sequence[tree.Node]) -> list[_Work]:
    return [_Work(each) for each in block[block.index(node) + 1 :]]


def _can_assert(program: Program, block: Sequence[tree.Node]) -> bool:
    commands = [it for it in map(command_of, nodes_of(block)) if it]
    commands += [it for script in scripts_reached(program, block) for it in script.commands]
    return any(usual_name(command) == "_assert" for command in commands)


def _acts(loop: tree.Node) -> bool:
    """Whether it does more than wait. The calls in its tests are taken to be questions."""
    tests = (it.condition for it in tree.walk([loop]) if isinstance(it, tree.While | tree.If))
    asked = set(tree.walk(list(tests)))
    for node in tree.walk([loop]):
        if isinstance(node, tree.Assign | tree.NewScript):
            return True
        command = command_of(node)
        is_wait = command and usual_name(command) == "wait"
        if isinstance(node, tree.Call) and not (is_wait or node in asked):
            return True
    return False


def _never_ends(loop: tree.Node) -> bool:
    if isinstance(loop, tree.While):
        repeats = isinstance(loop.condition, tree.Number) and loop.condition.value != 0
    else:
        repeats = tree.children(loop)[-1] in _continues(loop)
    return repeats and all(jump in _continues(loop) for jump, _ in _jumps_out(loop))


def _continues(loop: tree.Node) -> list[tree.Node]:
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
        depth += isinstance(node, _Loop | tree.Switch)
        pending += [(child, depth) for child in tree.children(node)]
