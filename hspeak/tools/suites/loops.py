"""Tells a background loop from unfinished work, by what a thread has left to do."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate

from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.scripts import command_of, is_authors, nodes_of, scripts_reached, usual_name
from hspeak.targets.resumable.lines import Lines
from hspeak.tools.work import Loop, Work, WorkLeft, continues, is_endless
from scheduler.branches import callers
from scheduler.thread import Thread


class LoopLines(Lines):
    """Announces each loop that holds an assertion as it comes round. Only those need watching."""

    def __init__(self, program: Program, every_line: bool) -> None:
        super().__init__(program)
        #: The loop that comes round at each of those lines, by its number.
        self.loops: dict[int, tree.Node] = {}
        self._every_line = every_line
        for script in filter(is_authors, program.scripts):
            for loop in nodes_of(script.body):
                if not (isinstance(loop, Loop) and can_assert(program, [loop])):
                    continue
                again = not isinstance(loop, tree.Do)
                for at in [loop] if again else continues(loop):
                    if (at, again) not in self._numbers:
                        self._add(script, at, at.span, again)
                    self.loops[self._numbers[at, again]] = loop

    def number(self, node: tree.Node | ScriptSymbol, again: bool) -> int | None:
        number = super().number(node, again)
        return number if self._every_line or number in self.loops else None


class Loops:
    """Those of one program, for one test at a time."""

    def __init__(self, program: Program, every_line: bool) -> None:
        self.lines = LoopLines(program, every_line)
        #: Those that have come round in this test.
        self.come_round: set[tree.Node] = set()
        self._program = program
        self._work_of = WorkLeft(program).of
        self._never_ends = cache(is_endless)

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

    def _up_to_loops(self, thread: Thread) -> list[list[Work]]:
        """For each background loop that it is inside, the work up to the end of this round."""
        # A branch is inside its callers' loops too.
        return [
            work[:count]
            for work in accumulate(map(self._work_of, callers(thread)))
            for count, (node, surrounds) in enumerate(work, 1)
            if surrounds and not isinstance(node, tree.For | tree.ForEach)
            if count == len(work) or self._never_ends(node)
        ]

    def _leaves_assertion(self, work: Sequence[Work]) -> bool:
        untried: list[tree.Node] = []
        for node, surrounds in work:
            if not surrounds:
                untried.append(node)
            elif node in self.come_round:
                untried.clear()
        return can_assert(self._program, untried)


def can_assert(program: Program, block: Sequence[tree.Node]) -> bool:
    commands = [it for it in map(command_of, nodes_of(block)) if it]
    commands += [it for script in scripts_reached(program, block) for it in script.commands]
    return any(usual_name(command) == "_assert" for command in commands)


def _acts(loop: tree.Node) -> bool:
    """Whether it does more than wait. The calls in its tests are taken to be questions."""
    tests = (it.condition for it in tree.walk([loop]) if isinstance(it, tree.While | tree.If))
    asked = set(tree.walk(list(tests)))
    for node in tree.walk([loop]):
        if isinstance(node, tree.Assign | tree.NewScript) or tree.changes_a_value(node):
            return True
        command = command_of(node)
        is_wait = command and usual_name(command) == "wait"
        if isinstance(node, tree.Call) and not (is_wait or node in asked):
            return True
    return False
