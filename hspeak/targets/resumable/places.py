"""Names where a routine has stopped, and what it holds there, by what its author can see.

Saves are written in these terms, so nothing here may depend on blocks, on slots, on which calls
may stop, or on the names of classes. docs/saving.md describes them.
"""

from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

from compat.base.kinds import NUMBER, ValueKind
from compat.base.text import fold
from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import (
    Callee,
    Global,
    Local,
    ScriptSymbol,
    Variable,
    is_library,
)
from hspeak.targets.resumable.form import Routine

#: The word of an outline that stands for the routine itself: its start, and its result.
START = 0

_WORDS: dict[type, str] = {
    tree.Do: "DO(",
    tree.If: "IF(",
    tree.While: "WHILE(",
    tree.For: "FOR(",
    tree.ForEach: "FOR_EACH(",
    tree.Switch: "SWITCH(",
    tree.Case: "CASE(",
    tree.Break: "BREAK(",
    tree.Continue: "CONTINUE(",
    tree.Return: "RETURN(",
    tree.Exit: "EXIT(",
    tree.Branches: "BRANCHES(",
}

Names = tuple[str, ...]
#: Each script whose shared variables are in reach, outermost first, and their names.
SharedNames = tuple[tuple[str, Names], ...]


class ScriptOutline(NamedTuple):
    """A script, or one of its `new script` blocks."""

    script: str
    is_block: bool
    #: Its statements, as words with a space between them.
    words: str
    parameters: Names
    #: Those that are not shared, parameters included.
    variables: Names
    shared: SharedNames

    def held_at(self, at: int) -> tuple[Names, SharedNames]:
        """The variables, and the lists of shared ones, that a call has at a word."""
        if at != START or self.is_block:
            return self.variables, self.shared
        return self.parameters, tuple(each for each in self.shared if each[0] != self.script)

    def renamed(self, variables: Names) -> "ScriptOutline":
        """As it would be if its own variables had those names."""
        names = dict(zip(self.variables, variables, strict=True))
        words = {f"${old}": f"${new}" for old, new in names.items()}
        return self._replace(
            words=" ".join([words.get(each, each) for each in self.words.split(" ")]),
            parameters=tuple(names.get(each, each) for each in self.parameters),
            variables=variables,
        )


class WaitingPlace(NamedTuple):
    #: The number of the word at which it has stopped.
    at: int
    #: The numbers of the words whose values it is holding.
    values: tuple[int, ...]
    #: Where this routine has its variables, then those values, then its shared lists.
    slots: tuple[int, ...]


class Wording:
    """Some of a script's statements, as words."""

    def __init__(
        self,
        script: ScriptSymbol,
        body: tree.Block,
        given: Container[tree.Node] = (),
        whole: bool = False,
    ) -> None:
        """`given` are the arguments that a starter works out. If `whole`, it has every block."""
        self._script, self._given, self._is_whole = script, given, whole
        self._names = {
            variable: name
            for owner in script.lineage
            for variable, name in _names_in(owner.layout or owner.locals).items()
        }
        #: The number of each node's word.
        self.numbers: dict[tree.Node, int] = {}
        self.text = " ".join(self._words(body))

    def named(self, variables: Sequence[Local]) -> Names:
        return tuple(self._names[each] for each in variables)

    def _words(self, body: tree.Block) -> list[str]:
        words: list[str] = []
        pending: list[tree.Node | str] = [")", *reversed(body), "SCRIPT("]
        while pending:
            node = pending.pop()
            if isinstance(node, str):
                words.append(node)
                continue
            self.numbers[node] = len(words)
            word, *inside = self._parts(node)
            pending += (
                [")", *reversed(inside), word]
                if isinstance(word, str) and word[-1] == "("
                else [word]
            )
        return words

    def _parts(self, node: tree.Node) -> Iterator[tree.Node | str]:
        """The node's own word, then whatever belongs between its brackets."""
        given = self._given
        match node:
            case _ if node in given:
                yield "_"
            case tree.Number():
                yield str(int(node.value))
            case tree.Id():
                yield f"@{node.value}"
            case tree.Text():
                # A save need not give the game's dialogue away.
                yield f'"{sha256(ascii(node.value).encode()).hexdigest()[:12]}"'
            case tree.Read():
                yield self._variable(node.variable)
            case tree.Math():
                yield f"{node.op.name}("
                yield from node.operands
            case tree.Apply():
                name = node.primitive.name if node.op is None else f"FRACTION_{node.op.name}"
                yield f"{name}:{node.field}(" if node.field else f"{name}("
                yield from node.operands
            case tree.Assign():
                yield from (f"{node.op.name}(", self._variable(node.variable))
                yield node.value
            case tree.Call():
                yield f"{_callee_name(node.target)}("
                yield from node.arguments if given else _without_defaults(node)
            case tree.Finally():
                yield "FINALLY("
                yield from node.body
            case tree.NewScript():
                # Any other block is a routine of its own.
                yield "NEW_PAUSED_SCRIPT(" if node.paused else "NEW_SCRIPT("
                yield from node.body if node.prepared_call or self._is_whole else ()
            case _:
                yield _WORDS[type(node)]
                yield from self._clauses(node)

    def _clauses(self, node: tree.Node) -> Sequence[tree.Node | str]:
        match node:
            case tree.If():
                return node.condition, "THEN(", *node.then, ")", "ELSE(", *node.otherwise, ")"
            case tree.While():
                return node.condition, "DO(", *node.body, ")"
            case tree.For():
                counter = self._variable(node.counter)
                return counter, node.first, node.last, node.step, "DO(", *node.body, ")"
            case tree.ForEach():
                return self._variable(node.variable), node.items, "DO(", *node.body, ")"
            case tree.Case():
                return *node.labels, "DO(", *node.body, ")"
        return tree.children(node)

    def _variable(self, variable: Variable) -> str:
        if isinstance(variable, Global):
            return f"%{fold(variable.spelling)}"
        outwards = len(self._script.lineage) - len(variable.script.lineage)
        return f"${'^' * outwards}{self._names[variable]}"


class Places:
    """The places at which one routine can stop."""

    def __init__(self, routine: Routine) -> None:
        self._routine = routine
        unit, meanings = routine.unit, routine.meanings
        wording = Wording(unit.script, (unit.block or unit.script).body, meanings.arguments)
        self.numbers = wording.numbers
        shared = {each for _, variables in meanings.lists.values() for each in variables}
        self._own = [each for each in meanings.variables if each not in shared]
        self._parameters = [] if unit.block else unit.script.parameters
        self.outline = ScriptOutline(
            script_name(unit.script),
            unit.block is not None,
            wording.text,
            wording.named(self._parameters),
            wording.named(self._own),
            tuple(
                (script_name(owner), wording.named(it)) for owner, (_, it) in meanings.lists.items()
            ),
        )
        self._stops = {stop.resume: found for stop, found in meanings.stops.items()}
        #: The block at which to go on, by the number of a word.
        self.blocks = {self.numbers[node]: block for block, (node, _) in self._stops.items()}
        self.blocks[START] = 0

    def at_block(self, block: int) -> WaitingPlace | None:
        """Where a call stands that will go on at `block`. A debugger's own stops have no name."""
        if block and block not in self._stops:
            return None
        unit, meanings = self._routine.unit, self._routine.meanings
        node, kept = self._stops[block] if block else (None, meanings.arguments)
        values = {self.numbers[each]: slot for each, slot in kept.items()}
        if block and meanings.result is not None:
            values[START] = meanings.result
        numbers = sorted(values)
        slots = [meanings.variables[each] for each in (self._own if block else self._parameters)]
        slots += [values[number] for number in numbers]
        for owner, (slot, _) in meanings.lists.items():
            slots += [slot] if block or unit.block or owner is not unit.script else []
        return WaitingPlace(self.numbers[node] if node else START, (*numbers,), (*slots,))

    def node_at(self, number: int) -> tree.Node | None:
        """What a word stands for. There is no node for `START`."""
        return self._nodes.get(number)

    @cached_property
    def _nodes(self) -> dict[int, tree.Node]:
        return {number: node for node, number in self.numbers.items()}

    def kinds_at(self, place: WaitingPlace) -> list[ValueKind]:
        """Those of its variables, and then of its values."""
        unit = self._routine.unit
        result = NUMBER if unit.block else unit.script.result
        variables = self._parameters if place.at == START else self._own
        nodes = map(self.node_at, place.values)
        return [it.kind for it in variables] + [tree.kind_of(it) if it else result for it in nodes]

    @cached_property
    def whole(self) -> Wording:
        """That of all its script."""
        script = self._routine.unit.script
        return Wording(script, script.body, whole=True)

    def in_whole(self, number: int) -> int:
        """The same word's number there. A block's start is the word that opens it.

        An argument that has its default has no word there, and gives -1.
        """
        node = self.node_at(number) or self._routine.unit.block
        return self.whole.numbers.get(node, -1) if node else START


def script_name(script: ScriptSymbol) -> str:
    return "/".join(fold(each.spelling) for each in script.lineage)


def kinds_of(script: ScriptSymbol) -> str:
    """What tells it from its other variants, such as `text,[number]>number`."""
    return "/".join(
        f"{','.join(str(it.kind) for it in each.parameters)}>{each.result}"
        for each in script.lineage
    )


def _callee_name(callee: Callee) -> str:
    return script_name(callee) if isinstance(callee, ScriptSymbol) else fold(callee.spelling)


def _names_in(variables: Sequence[Local]) -> dict[Local, str]:
    """A compiled script can give two variables the same name."""
    named: dict[str, Local] = {}
    for number, variable in enumerate(variables):
        name = fold(variable.spelling)
        while name in named:
            name += f"#{number}"
        named[name] = variable
    return {variable: name for name, variable in named.items()}


def _without_defaults(call: tree.Call) -> list[tree.Node]:
    """Leaving out the library's lets a later release add an optional parameter."""
    arguments = call.arguments[:]
    defaults = (call.target.defaults or ()) if is_library(call.target) else ()
    while 0 < len(arguments) <= len(defaults):
        last = arguments[-1]
        if not (isinstance(last, tree.Number) and last.value == defaults[len(arguments) - 1]):
            break
        arguments.pop()
    return arguments
