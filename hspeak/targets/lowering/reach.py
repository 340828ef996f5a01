"""Works out which threads can come to run which code."""

from collections.abc import Iterable, Iterator, Mapping

from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import Script
from hspeak.language.scripts import is_blocking, script_named_by
from hspeak.targets.lowering import commands
from hspeak.targets.lowering.survey import Survey, command_id

#: Code that one thread runs from start to finish.
Body = Script | tree.NewScript


class Reach:
    def __init__(self, survey: Survey) -> None:
        blocks = [node for node in survey.nodes if isinstance(node, tree.NewScript)]
        self._bodies: list[Body] = [*survey.own, *blocks]
        #: Where a thread can begin.
        self.roots: list[Body] = [*survey.triggerable, *blocks]
        self.free_roots = [
            root for root in self.roots if not (isinstance(root, Script) and is_blocking(root))
        ]
        self.callees: dict[Body, set[Body]] = {}
        self._callers: dict[Body, set[Body]] = {}
        for body in self._bodies:
            for call in calls_in(body):
                for callee in _targets(survey, call):
                    self.callees.setdefault(body, set()).add(callee)
                    self._callers.setdefault(callee, set()).add(body)

    def calls_under(self, roots: Iterable[Body], *ids: int) -> list[tree.Call]:
        """The calls of these commands that threads begun at `roots` can make."""
        reached = closure(roots, self.callees)
        bodies = (body for body in self._bodies if body in reached)
        return [call for body in bodies for call in calls_in(body) if command_id(call) in ids]

    def roots_reaching(self, *ids: int) -> list[Body]:
        users = (
            body for body in self._bodies if any(command_id(call) in ids for call in calls_in(body))
        )
        reaching = closure(users, self._callers)
        return [root for root in self.roots if root in reaching]


def calls_in(body: Body) -> Iterator[tree.Call]:
    return (node for node in tree.walk(body.body) if isinstance(node, tree.Call))


def closure(starts: Iterable[Body], edges: Mapping[Body, set[Body]]) -> set[Body]:
    found = set(starts)
    pending = list(found)
    while pending:
        new = edges.get(pending.pop(), set()) - found
        found |= new
        pending += new
    return found


def _targets(survey: Survey, call: tree.Call) -> list[Script]:
    if isinstance(call.target, Script):
        return [call.target]
    if command_id(call) != commands.RUN_SCRIPT_BY_ID or not call.arguments:
        return []
    named = script_named_by(survey.program, call.arguments[0])
    return [named] if named else survey.triggerable
