"""Works out which calls free threads can come to make."""

from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.scripts import is_blocking
from hspeak.language.syntax.source import Span
from hspeak.targets.lowering import commands
from hspeak.targets.lowering.survey import Survey, calls_in, closure, command_id

#: Code that one thread runs from start to finish.
Body = ScriptSymbol | tree.NewScript


def seeing_teleports(survey: Survey) -> set[Span]:
    """Where a free thread may ask where the party is, during a blocking one's teleport."""
    blocks = [node for node in survey.nodes if isinstance(node, tree.NewScript)]
    bodies: list[Body] = [*survey.own, *blocks]
    callees: dict[Body, set[Body]] = {body: set() for body in bodies}
    for body in bodies:
        for call in calls_in(body):
            if survey.calls_any_id(call):
                callees[body].update(survey.triggerable)
            elif called := survey.called_by(call):
                callees[body].add(called)

    def calls_under(roots: list[Body], *ids: int) -> list[tree.Call]:
        calls = (call for body in closure(roots, callees) for call in calls_in(body))
        return [call for call in calls if command_id(call) in ids]

    blocking = [
        body
        for body in callees
        if any(command_id(call) == commands.BLOCKING_SCRIPT for call in calls_in(body))
    ]
    if not (survey.needs_dispatcher and calls_under(blocking, commands.TELEPORT)):
        return set()
    free: list[Body] = [*(each for each in survey.triggerable if not is_blocking(each)), *blocks]
    return {call.span for call in calls_under(free, *commands.AFTER_TELEPORTS)}
