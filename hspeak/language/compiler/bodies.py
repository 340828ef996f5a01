"""Compiles each script's body alone, given the names, and only when there is need to."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from compat.base.kinds import ValueKind
from compat.base.text import fold
from hspeak.language.compiler import recursion
from hspeak.language.compiler.declarations import Layer
from hspeak.language.compiler.effects import analyse
from hspeak.language.compiler.kinds.finding import FoundKinds, find_kinds
from hspeak.language.compiler.kinds.written import WrittenScript
from hspeak.language.compiler.outlines import Outline, Usage
from hspeak.language.compiler.symbols import (
    SHARING,
    Callee,
    RecordSymbol,
    Scope,
    ScriptSymbol,
    Symbol,
)
from hspeak.language.compiler.tree import NewScript
from hspeak.language.syntax.blocks import TopBlock
from hspeak.language.syntax.diagnostics import Note, Report, can_be_repeated
from hspeak.language.syntax.surface import ScriptDeclaration, walk
from hspeak.language.syntax.tokens import NAME

_SHARING = {fold(word.value) for word in SHARING}


class BodyBuilder:
    """The `Script.builder` of a top-level script and its subscripts."""

    def __init__(self, outline: Outline, layer: Layer, library: Scope, folds: bool) -> None:
        self.outline = outline
        self._layer = layer
        self._library = library
        self._folds = folds
        self._is_simplified = False

    def __call__(self, simplifies: bool = True) -> None:
        """Whatever there was to report has been, or is known not to exist."""
        with recursion.unlimited():
            self.build(Report(), simplifies)

    def unsimplify(self) -> None:
        """See that its trees are as written: `x + 0` is just `x` only if that is a number."""
        if self._is_simplified or self.outline.script.built is None:
            for script in self.outline.scripts():
                script.built = None
            self(simplifies=False)

    def build(self, report: Report, simplifies: bool = True) -> Usage:
        """Parse the script unless that has been done, and build it."""
        # A run from the cache may never need the parser.
        from hspeak.language.compiler.names import ScriptNames
        from hspeak.language.compiler.statements import BlockBuilder
        from hspeak.language.syntax.terminals import parse

        block = self.outline.block
        usage = Usage(set(block.words), simplifies=simplifies)
        names = ScriptNames(self.outline, self._layer, report, usage)
        block.parsed = block.parsed or parse(block, names, report)
        pending = [(names, block.parsed)]
        while pending:
            names, node = pending.pop()
            assert isinstance(node, ScriptDeclaration)
            if (script := names.outline.script).built is None:
                builder = BlockBuilder(names, self._library, self._folds)
                script.built = builder.build(node.body.items)
            for part in walk(node.body, backwards=True) if names.outline.subscripts else ():
                if isinstance(part, ScriptDeclaration) and (inner := names.inside(part.word)):
                    pending.append((inner, part))
        self._is_simplified = usage.is_simplified
        return usage

    def written(self, usage: Usage) -> WrittenScript:
        scripts = self.outline.scripts()
        defaults = (it for script in scripts for it in script.value_defaults.values())
        has_values = usage.has_values or any(each is not None for each in defaults)
        has_values = has_values or not usage.names.isdisjoint(self._layer.with_kinds)
        return WrittenScript(scripts, usage.names, has_values, self.unsimplify)

    def surface(self) -> ScriptDeclaration:
        if self.outline.block.parsed is None:
            self()
        node = self.outline.block.parsed
        assert isinstance(node, ScriptDeclaration)
        return node


@dataclass(slots=True, eq=False, repr=False)
class _Checked:
    """What is kept of a script that has been compiled, to tell whether it must be again."""

    usage: Usage
    notes: list[Note]
    #: How many names had been excused when its turn came.
    excused: int
    #: The names of all that it calls, if that is all that other scripts need know of it.
    calls: list[str] | None = None


class _Facts(NamedTuple):
    operators: object
    library: dict[str, object]
    game: dict[str, object]
    outside: dict[str, object]


class Compiled(NamedTuple):
    #: The `new script` blocks of each script.
    blocks: dict[ScriptSymbol, list[NewScript]]
    kinds: FoundKinds


class Bodies:
    """Compiles every script that the last compile cannot answer for."""

    def __init__(self, library_is_sound: bool, folds: bool, keeps_trees: bool) -> None:
        self._library_is_sound = library_is_sound
        self._keeps_trees = keeps_trees
        self._folds = folds
        self._checked: dict[TopBlock, _Checked] = {}
        #: What the latest compile's names stood for.
        self._facts: _Facts | None = None
        #: How many scripts it had to check.
        self.checked_afresh = 0
        self._doubts: object = None

    def compile(
        self, library: Layer, game: Layer, settled: Mapping[str, ValueKind] | None, report: Report
    ) -> Compiled:
        earlier, self._checked = self._still_right(library, game, report), {}
        self.checked_afresh = 0
        callees: dict[ScriptSymbol, set[Callee]] = {}
        built: list[Outline] = []
        written: list[WrittenScript] = []
        for layer in library, game:
            for outline in layer.outlines:
                script, block = outline.script, outline.block
                if script.parent:
                    # It has been built with its parent, unless a mistake left it out of the tree.
                    script.builder = None if script.built is None else script.parent.builder
                    continue
                script.builder = builder = BodyBuilder(outline, layer, library.scope, self._folds)
                if layer is library and self._library_is_sound and not _shares(outline):
                    body = block.tokens[block.opener :]
                    callees[script] = _callees(outline, [it.text for it in body if it.kind is NAME])
                    continue
                checked = self._checked[block] = self._check(builder, earlier.get(block), report)
                if layer is game:
                    written.append(builder.written(checked.usage))
                if checked.calls is None:
                    built.append(outline)
                else:
                    callees[script] = _callees(outline, checked.calls)
        found = find_kinds(written, game, settled, report, self._folds)
        for script in found.involved:
            callees.pop(script, None)
        scripts = [each.script for each in library.outlines + game.outlines]
        blocks = analyse(scripts + found.variants, callees)
        for outline in (each for each in built if each.script not in found.involved):
            called = callees[outline.script]
            names = [fold(each.spelling) for each in called]
            # A macro can call a command whose name the game has taken for something else.
            if not _shares(outline) and _callees(outline, names) == called:
                self._checked[outline.block].calls = names
        return Compiled(blocks, found)

    def names_in(self, block: TopBlock) -> set[str]:
        """In a block of the latest compile."""
        return self._checked[block].usage.names if block in self._checked else block.words

    def _check(self, builder: BodyBuilder, earlier: _Checked | None, report: Report) -> _Checked:
        block, before, excused = builder.outline.block, len(report.notes), len(report.excused)
        if earlier and (earlier.excused == excused or not earlier.notes):
            report.repeat(earlier.notes)
            if earlier.calls is None:
                builder(simplifies=not earlier.usage.has_values)
            return earlier
        block.parsed, self.checked_afresh = None, self.checked_afresh + 1
        usage = builder.build(report)
        if usage.has_values:
            builder.unsimplify()
        if not self._keeps_trees:
            block.parsed = None
        return _Checked(usage, report.notes[before:], excused)

    def _still_right(self, library: Layer, game: Layer, report: Report) -> dict[TopBlock, _Checked]:
        # The scope outside the library's has the constants that come from the game.
        scopes = library.scope, game.scope, library.scope.outer or Scope(None)
        now = _Facts(
            _operators(game), *({k: checked_facts(v) for k, v in it.names.items()} for it in scopes)
        )
        before, self._facts = self._facts, now
        doubts, self._doubts = self._doubts, (set(report.excused), report.incomplete)
        if not before or before[:2] != now[:2]:
            return {}
        changed = {
            name
            for old, new in ((before.game, now.game), (before.outside, now.outside))
            for name in (old.keys() | new.keys() if old != new else ())
            if old.get(name) != new.get(name)
        }
        # What is said about a mistake can depend on any name, and not only on the script's own.
        is_settled = not changed and doubts == self._doubts
        return {
            block: checked
            for block, checked in self._checked.items()
            if checked.usage.names.isdisjoint(changed)
            and (not checked.notes or (is_settled and can_be_repeated(checked.notes)))
        }


def _shares(outline: Outline) -> bool:
    """Whether it may share its variables, in which case only its tree can tell which."""
    return bool(outline.subscripts) or not _SHARING.isdisjoint(outline.block.words)


def _callees(outline: Outline, names: Iterable[str]) -> set[Callee]:
    return {each for each in map(outline.scope.find, names) if isinstance(each, Callee)}


def _operators(layer: Layer) -> object:
    return {name: (each.level, each.target) for name, each in layer.operators.items()}


def checked_facts(symbol: Symbol) -> object:
    """All that checking a script can depend on."""
    if isinstance(symbol, RecordSymbol):
        return symbol.spelling, [each.spelling for each in symbol.kind.fields.values()]
    if not isinstance(symbol, Callee):
        return type(symbol), symbol.spelling, getattr(symbol, "value", None)
    parameters = symbol.parameters if isinstance(symbol, ScriptSymbol) else []
    spellings = [each.spelling for each in (symbol, *parameters)]
    return type(symbol), spellings, symbol.defaults, symbol.obsolete


def changes(
    before: Scope, now: Scope, facts: Callable[[Symbol], object] = checked_facts
) -> set[str]:
    """The names that no longer stand for the same."""
    old, new = before.names, now.names
    others = [name for name, symbol in new.items() if old.get(name, symbol) is not symbol]
    return (old.keys() ^ new.keys()) | {it for it in others if facts(old[it]) != facts(new[it])}
