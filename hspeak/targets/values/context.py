"""What all of a program's scripts share while their values are done away with."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import count

from compat.base.kinds import NUMBER, RecordKind, ValueKind
from compat.base.text import engine_text, fold
from compat.core.state import STRINGS
from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import (
    Global,
    Local,
    RecordSymbol,
    Scope,
    ScriptSymbol,
    Variable,
)
from hspeak.language.scripts import is_authors, nodes_of
from hspeak.language.syntax.source import Span
from hspeak.targets.values.layout import HeapRange, value_globals
from hspeak.targets.values.nodes import Nodes

PREFIX = "mt:"
#: The engine tries a `switch`'s cases one by one, so literals are shared out among scripts.
_LITERALS_IN_A_SCRIPT = 64


class Context:
    def __init__(self, program: Program, run_time: Scope, killable: Iterable[ScriptSymbol]) -> None:
        self.program = program
        #: These can be killed or outlived, so that only the dispatcher knows when they are over.
        self.killable = set(killable)
        self._run_time, self.range = run_time, HeapRange.of(program)
        own = [*filter(is_authors, program.scripts)]
        assert own[0].span
        #: For what belongs to no one line.
        self.nodes = self.at(own[0].span)
        #: The scripts that are still to be converted, and what each has become.
        self.pending = deque(own)
        self.scripts: dict[ScriptSymbol, ScriptSymbol] = {}
        self._variables: dict[Variable, Variable] = {}
        self._helpers: dict[Hashable, ScriptSymbol] = {}
        self._numbers = count(1)
        #: Each has its number, and the script that makes it.
        self.literals: dict[str, tuple[int, ScriptSymbol]] = {}
        self._cases: list[tree.Case] = []
        self.pauses_with_values = False

        used = {it.value for each in own for it in nodes_of(each.body) if type(it) is tree.Number}
        #: In this, commands are given text. Any would do, but one that is empty is the quickest.
        self.spare_string = max(set(range(STRINGS)) - used, default=STRINGS - 1)

        words = (each for each in run_time.names.values() if isinstance(each, Global))
        self.words = {it.spelling: replace(it, id=self.range.first + it.id) for it in words}
        ids = count(self.range.first + self.nodes.constant("header size"), 2)
        #: The game's own globals are moved, so that no computed id can reach them by mistake.
        self.moved = {it: replace(it, id=next(ids), kind=NUMBER) for it in value_globals(program)}
        self._variables.update(self.moved.items())
        records = (it for it in program.scope.names.values() if isinstance(it, RecordSymbol))
        #: The global that has the keys of each record's fields.
        self.keys: dict[RecordKind, Global] = {
            it.kind: Global(f"{PREFIX}keys of {it.spelling}'", next(ids), span=it.span)
            for it in records
        }
        for script in own:
            self.script(script)

    def at(self, span: Span) -> Nodes:
        return Nodes(self._run_time, span)

    def script(self, script: ScriptSymbol) -> ScriptSymbol:
        """What it becomes. The library's stay as they are."""
        if is_authors(script) and script not in self.scripts:
            new = self.scripts[script] = ScriptSymbol(
                self._fresh(script.spelling) if script.original else script.spelling,
                script.id,
                script.defaults,
                script.trigger,
                script.parent and self.script(script.parent),
                declared_id=script.declared_id,
                original=script.original and self.script(script.original),
                span=script.span,
            )
            new.locals = [Local(each.spelling, new, span=each.span) for each in script.locals]
            self._variables.update(zip(script.locals, new.locals, strict=True))
        return self.scripts.get(script, script)

    def variable(self, variable: Variable) -> Variable:
        return self._variables.get(variable, variable)

    def _fresh(self, name: str) -> str:
        """The number comes first, since an index keeps only the start of a name."""
        return f"{PREFIX}{next(self._numbers)}:{name}"

    def new_script(
        self,
        name: str,
        span: Span,
        takes: Sequence[ValueKind] = (),
        parent: ScriptSymbol | None = None,
    ) -> ScriptSymbol:
        """Give it a body, which may use values. It is converted in its turn."""
        script = ScriptSymbol(self._fresh(name), 0, [0] * len(takes), 0, parent, span=span)
        for kind in takes:
            add_variable(script, "given", kind)
        self.pending.append(script)
        return script

    def helper(
        self,
        key: Hashable,
        name: str,
        span: Span,
        takes: Sequence[ValueKind],
        write: Callable[[ScriptSymbol], tree.Block],
    ) -> ScriptSymbol:
        """A new script, unless there is one for `key`."""
        if key not in self._helpers:
            script = self._helpers[key] = self.new_script(name, span, takes)
            script.body = write(script)
        return self._helpers[key]

    def literal(self, text: tree.Text) -> tree.Node:
        """Its value, which is made when it is first needed."""
        nodes = self.at(text.span)
        if len(held := engine_text(text.value)) <= 1:
            return nodes.call("text of code", ord(held)) if held else nodes.of(0)
        if text.value not in self.literals:
            script = self._script_for_literals(nodes)
            number = nodes.constant("characters") + len(self.literals)
            self.literals[text.value] = number, script
            setting = nodes.call(
                "set string from table", nodes.constant("borrowed string"), text.value
            )
            self._cases.insert(-1, tree.Case(text.span, [nodes.of(number)], [setting]))
        number, script = self.literals[text.value]
        return nodes.call(script, number)

    def _script_for_literals(self, nodes: Nodes) -> ScriptSymbol:
        if len(self.literals) % _LITERALS_IN_A_SCRIPT:
            return next(reversed(self.literals.values()))[1]
        # Cases are added to it until the end, so it is written with numbers only.
        script = self.script(self.new_script("literals", nodes.span, [NUMBER]))
        self.pending.pop()
        number, text, span = script.locals[0], add_variable(script, "text"), nodes.span
        self._cases = [tree.Case(span, [], [])]
        known = nodes.assign(text, nodes.call("known literal", number))
        script.body = [
            nodes.when(known, tree.Exit(span, nodes.of(text))),
            nodes.call("borrow string"),
            tree.Switch(span, nodes.of(number), self._cases),
            tree.Return(span, nodes.call("note literal", number, nodes.call("text of borrowed"))),
        ]
        return script

    def scope(self) -> Scope:
        """The game's names, for what they have become."""
        scope = Scope(self.program.scope.outer)
        for name, symbol in self.program.scope.names.items():
            if isinstance(symbol, ScriptSymbol):
                scope.names[name] = self.script(symbol)
            elif not isinstance(symbol, RecordSymbol):
                scope.names[name] = self.variable(symbol) if isinstance(symbol, Global) else symbol
        for each in (*self.words.values(), *self.keys.values()):
            scope.names[fold(PREFIX + each.spelling)] = each
        return scope


def add_variable(script: ScriptSymbol, name: str, kind: ValueKind = NUMBER) -> Local:
    """Its name is unlike those of the scripts that this one lies inside."""
    depth = "'" * (len(script.lineage) - 1)
    variable = Local(f"{PREFIX}{name} {len(script.locals) + 1}{depth}", script, kind=kind)
    script.locals.append(variable)
    return variable
