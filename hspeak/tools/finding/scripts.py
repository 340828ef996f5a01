"""What the author's scripts do with each script, global and thing in the game."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from compat.base.text import fold
from compat.data.things import KINDS, Thing
from compat.data.uses import READS, SETS, STARTS
from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Callee, Global, Local, ScriptSymbol
from hspeak.language.descriptions.kinds import Kind, kind_of_constant
from hspeak.language.descriptions.lookup import entry_of
from hspeak.language.scripts import is_authors, nodes_of, script_named_by
from hspeak.language.syntax.source import Span

#: For a constant or an `@name` that is only stored or compared.
NAMES = "names"
NUMBERED = frozenset({*KINDS, Kind.GLOBAL, Kind.STRING, Kind.TIMER, Kind.ZONE})

Subject = Thing | Callee


class ScriptUse(NamedTuple):
    script: ScriptSymbol
    span: Span
    verb: str
    #: A bare kind if the number is worked out in play.
    subject: Subject | str


class _Role(NamedTuple):
    kind: str
    verb: str


class ScriptUses:
    """It follows a number through the author's own scripts, to the command that is given it."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._scripts = [it for it in program.scripts if is_authors(it) and not it.original]
        self._by_id = {it.id: it for it in program.scripts if not it.parent}
        self._roles = self._roles_of_parameters()

    def __iter__(self) -> Iterator[ScriptUse]:
        for script in self._scripts:
            explained = set[tree.Node]()
            for node in nodes_of(script.body):
                found = self._call(node, explained) if isinstance(node, tree.Call) else ()
                for span, verb, subject in found:
                    yield ScriptUse(script, span, verb, subject)
                if isinstance(variable := tree.variable_of(node), Global):
                    verb = READS if isinstance(node, tree.Read) else SETS
                    yield ScriptUse(script, node.span, verb, Thing(Kind.GLOBAL, variable.id))
                elif node not in explained and (named := self._named_by(node)):
                    yield ScriptUse(script, node.span, NAMES, named)

    def _call(
        self, call: tree.Call, explained: set[tree.Node]
    ) -> Iterator[tuple[Span, str, Subject | str]]:
        yield call.span, STARTS, _original(call.target)
        for position, argument in enumerate(call.arguments):
            for kind, verb in sorted(self._roles_at(call.target, position)):
                if not isinstance(argument, (tree.Number, tree.Id)):
                    if not _parameter_in(argument):
                        yield argument.span, verb, kind
                    continue
                explained.add(argument)
                if kind != Kind.SCRIPT:
                    yield argument.span, verb, Thing(kind, argument.value)
                elif script := self._by_id.get(argument.value):
                    yield argument.span, verb, script

    def _named_by(self, node: tree.Node) -> Subject | None:
        if isinstance(node, tree.Id):
            return script_named_by(self._program, node) or Thing(Kind.GLOBAL, node.value)
        if not isinstance(node, tree.Number) or ":" not in (name := node.span.spelling):
            return None
        # What a sum of constants folded to is no constant itself.
        kind = kind_of_constant(name) if self._program.scope.find(fold(name)) else None
        return Thing(kind, node.value) if kind and kind in NUMBERED else None

    def _roles_at(self, callee: Callee, position: int) -> set[_Role]:
        if parameter := _authors_parameter(callee, position):
            return self._roles.get(parameter, set())
        return _described(callee, position)

    def _roles_of_parameters(self) -> dict[Local, set[_Role]]:
        givers = defaultdict[Local, list[Local]](list)
        pending: list[tuple[Local, set[_Role]]] = []
        nodes = (node for script in self._scripts for node in nodes_of(script.body))
        for call in (node for node in nodes if isinstance(node, tree.Call)):
            for position, argument in enumerate(call.arguments):
                if given := _parameter_in(argument):
                    if taker := _authors_parameter(call.target, position):
                        givers[taker].append(given)
                    pending.append((given, _described(call.target, position)))
        roles = defaultdict[Local, set[_Role]](set)
        while pending:
            parameter, found = pending.pop()
            if new := found - roles[parameter]:
                roles[parameter] |= new
                pending += [(giver, new) for giver in givers[parameter]]
        return roles


def _original(callee: Callee) -> Callee:
    return (callee.original if isinstance(callee, ScriptSymbol) else None) or callee


def _described(callee: Callee, position: int) -> set[_Role]:
    parameter = entry.parameter(position) if (entry := entry_of(callee)) else None
    is_wanted = parameter and (parameter.kind in NUMBERED or parameter.kind is Kind.SCRIPT)
    return {_Role(parameter.kind, parameter.use)} if parameter and is_wanted else set()


def _authors_parameter(callee: Callee, position: int) -> Local | None:
    script = _original(callee)
    is_own = isinstance(script, ScriptSymbol) and is_authors(script)
    parameters = script.parameters if isinstance(script, ScriptSymbol) and is_own else []
    return parameters[position] if position < len(parameters) else None


def _parameter_in(node: tree.Node) -> Local | None:
    variable = node.variable if isinstance(node, tree.Read) else None
    is_one = isinstance(variable, Local) and variable in variable.script.parameters
    return variable if isinstance(variable, Local) and is_one else None
