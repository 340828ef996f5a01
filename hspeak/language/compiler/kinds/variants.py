"""Finds the scripts that values can reach, and gives each a variant for each set of argument kinds.

The others keep the trees that they have, which need not even be built.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace

from compat.base.kinds import (
    FRACTION,
    MAX_DEPTH,
    NUMBER,
    ListKind,
    RecordKind,
    ValueKind,
    in_words,
    innermost,
)
from compat.base.text import fold
from hspeak.language.compiler.kinds.inference import Inference, Variant
from hspeak.language.compiler.kinds.mistakes import Holder, KindMistakes
from hspeak.language.compiler.kinds.operations import Operations, literal
from hspeak.language.compiler.kinds.settling import Context, Settler, what_it_deals_in
from hspeak.language.compiler.kinds.terms import Term
from hspeak.language.compiler.kinds.written import WrittenScript
from hspeak.language.compiler.symbols import Global, RecordSymbol, Scope, ScriptSymbol, is_library
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.source import Span


class KindFinder:
    def __init__(
        self,
        written: Sequence[WrittenScript],
        scope: Scope,
        globals: Sequence[Global],
        records: Sequence[RecordSymbol],
        settled: Mapping[str, ValueKind],
    ) -> None:
        self._written = {each.scripts[0]: each for each in written}
        self._scope, self._settled = scope, settled
        self._globals, self.records = globals, records
        self._subscripts: dict[ScriptSymbol, list[ScriptSymbol]] = {}
        for script in (script for each in written for script in each.scripts):
            self._subscripts[script] = []
            if script.parent in self._subscripts:
                self._subscripts[script.parent].append(script)
        #: The top-level scripts whose trees are replaced, in the order that they were found.
        self.involved: dict[ScriptSymbol, None] = {}
        self.wants_variants = False
        self._origins: dict[Holder, Span | None] = {}
        self._depths: dict[RecordKind, int] = {}

    def settle(
        self, sources: set[str], report: Report, folds: bool, is_machine: bool
    ) -> list[ScriptSymbol]:
        """Set every kind, and replace the trees. Return the variants that are new.

        `sources` are the names that are already known to stand for values.
        """
        self._involve([script for script, it in self._written.items() if it.has_values], sources)
        inference = self._infer(is_machine)
        lacking = (not _has_variant(*each) for each in inference.compiled_calls)
        self.wants_variants = inference.has_open_call or any(lacking)
        mistakes = KindMistakes(report, self._origins, self._settled)
        for variable in self._globals:
            term = inference.of_global(variable)
            variable.kind, self._origins[variable] = term.kind, term.deepest_origin
        for record in self.records:
            self._set_fields(record, inference, mistakes)
        for record in self.records:
            self._measure(record.kind, [], mistakes)
        symbols, kept = self._symbols(inference.variants)
        operations = Operations(mistakes, folds, is_machine)
        context = Context(self._scope, symbols, mistakes, operations, self._depth, is_machine)
        for variant in kept:
            script = symbols[variant]
            self._check_heading(script, mistakes, is_machine)
            script.built, script.has_kinds = Settler(context, variant).block(variant.body), True
        return [symbols[it] for it in kept if symbols[it] is not it.script] + context.borrowing

    # Which scripts are involved

    def _infer(self, is_machine: bool) -> Inference:
        fractions: set[Hashable] = set()
        while True:
            count = len(fractions)
            given = self._subscripts, self.involved, self.records, self._settled, fractions
            inference = Inference(*given)
            mentions = Counter(name for it in self.involved for name in self._written[it].names)
            for script in filter(self.involved.__contains__, self._written):
                is_uncalled = mentions[fold(script.spelling)] < 2
                at_once = is_uncalled or (_can_be_triggered(script) and not is_machine)
                inference.enter(script, None, at_once=at_once)
            inference.solver.solve()
            if self._involve(*_reached(inference)):
                fractions.clear()
            elif len(fractions) == count:
                return inference

    def _involve(self, scripts: Iterable[ScriptSymbol], names: set[str]) -> bool:
        """Add those scripts, and all that mention those names. Return whether any was new.

        Every caller of a script that has parameters is added too, so that all its calls are seen.
        """
        count, found = len(self.involved), [*scripts]
        while found or names:
            found += [
                script for script, it in self._written.items() if not names.isdisjoint(it.names)
            ]
            new = [each for each in dict.fromkeys(found) if each not in self.involved]
            for script in new:
                self.involved[script] = None
                self._written[script].unsimplify()
            found, names = [], {fold(each.spelling) for each in new if each.parameters}
        return len(self.involved) > count

    # Records

    def _set_fields(self, record: RecordSymbol, found: Inference, mistakes: KindMistakes) -> None:
        fields = record.kind.fields
        for name, field in fields.items():
            key, span = f"{record.kind.name}.{name}", record.places[name]
            term = found.fields[key]
            fields[name], self._origins[key] = field._replace(kind=term.kind), term.deepest_origin
            if not literal(field.default, term.kind, span, wide=True):
                gets = in_words(found.default(field.default).kind)
                if key in self._settled and gets != (has := in_words(term.kind)):
                    mistakes.refuse("kind-changed", span, name=field.spelling, has=has, gets=gets)
                else:
                    mistakes.refuse("mixed-list.default", span)

    def _measure(self, record: RecordKind, path: list[RecordKind], mistakes: KindMistakes) -> None:
        """Find how deep it is, unless it holds its own kind."""
        if record in self._depths:
            return
        symbol = next(each for each in self.records if each.kind == record)
        for name, field in record.fields.items():
            inner, span = innermost(field.kind), self._origins[f"{record.name}.{name}"]
            if inner == record or inner in path:
                place = span or symbol.places[name]
                mistakes.refuse(
                    "record-in-itself", place, record=in_words(inner), field=field.spelling
                )
            elif isinstance(inner, RecordKind) and len(path) <= MAX_DEPTH:
                self._measure(inner, [*path, record], mistakes)
        depths = [self._depth(each.kind) for each in record.fields.values()]
        self._depths[record] = 1 + max(depths, default=0)
        if self._depths[record] > MAX_DEPTH and symbol.span:
            mistakes.refuse("too-deep.values", symbol.span, most=MAX_DEPTH)

    def _depth(self, kind: ValueKind) -> int:
        if isinstance(kind, ListKind):
            return 1 + self._depth(kind.item)
        return self._depths.get(kind, 0) if isinstance(kind, RecordKind) else 0

    # Variants

    def _symbols(
        self, variants: Sequence[Variant]
    ) -> tuple[dict[Variant, ScriptSymbol], list[Variant]]:
        """The symbol for each, and one variant for each symbol that needs a tree."""
        groups: defaultdict[Hashable, defaultdict[Hashable, list[Variant]]]
        groups = defaultdict(lambda: defaultdict(list))
        for each in variants:
            kinds = tuple(term.kind for term in each.parameters), each.result.kind
            groups[each.script, each.parent][kinds].append(each)
        symbols = {each: each.script for each in variants}
        kept: dict[Variant, None] = {}
        for group in groups.values():
            fellows = sorted(group.values(), key=lambda alike: _distance_from_numbers(alike[0]))
            script, parent = fellows[0][0].script, fellows[0][0].parent
            if not (parent in kept if parent else script in self.involved):
                continue
            owner = symbols[parent] if parent else script.parent
            made = [self._symbol(alike[0], owner, alike is fellows[0]) for alike in fellows]
            _link(made)
            for alike, symbol in zip(fellows, made, strict=True):
                kept[alike[0]] = None
                symbols |= dict.fromkeys(alike, symbol)
        return symbols, [*kept]

    def _symbol(self, variant: Variant, parent: ScriptSymbol | None, first: bool) -> ScriptSymbol:
        script = variant.script
        if not first or parent is not script.parent:
            script = replace(
                script, id=0, parent=parent, declared_id=None, commands=[], variants=()
            )
            script.trigger = min(script.trigger, 0)
            script.locals = [replace(each, script=script) for each in variant.variables]
        for variable, term in zip(script.locals, variant.variables.values(), strict=True):
            variable.kind, self._origins[variable] = term.kind, term.deepest_origin
        script.result, self._origins[script] = variant.result.kind, variant.result.deepest_origin
        return script

    def _check_heading(
        self, script: ScriptSymbol, mistakes: KindMistakes, is_machine: bool
    ) -> None:
        for at, default in script.value_defaults.items():
            parameter = script.locals[at]
            if parameter.span and not literal(default, parameter.kind, parameter.span, wide=True):
                mistakes.refuse("mixed-list.default", parameter.span)
        if script.span and script.takes_values and _can_be_triggered(script) and not is_machine:
            mistakes.refuse("only-numbers.trigger", script.span, what=what_it_deals_in(script))


def _has_variant(script: ScriptSymbol, arguments: Sequence[Term]) -> bool:
    """Whether it has just the one that this call would have made of its source."""
    if is_library(script):
        return True
    kinds = [
        FRACTION if it.kind is NUMBER and type(script.value_defaults.get(at)) is float else it.kind
        for at, it in enumerate(arguments)
    ]
    fellows = (script, *script.variants)
    return [[it.kind for it in each.parameters] for each in fellows].count(kinds) == 1


def _can_be_triggered(script: ScriptSymbol) -> bool:
    return script.trigger > 0 or (script.declared_id or 0) > 0


def _reached(inference: Inference) -> tuple[list[ScriptSymbol], set[str]]:
    """The scripts that values have got into, and the names that values can come from."""
    scripts = [
        each.script.lineage[0] for each in inference.variants if any(_distance_from_numbers(each))
    ]
    names = {fold(it.script.spelling) for it in inference.variants if it.result.known is not NUMBER}
    names |= {
        fold(it.spelling) for it, term in inference.globals.items() if term.known is not NUMBER
    }
    return scripts, names


def _distance_from_numbers(variant: Variant) -> tuple[bool, bool]:
    takes_values = any(each.known is not NUMBER for each in variant.parameters)
    return takes_values, variant.result.known is not NUMBER


def _link(symbols: list[ScriptSymbol]) -> None:
    original, *others = symbols
    original.variants, original.original, original.variant = (*others,), None, ""
    names = [",".join(str(it.kind) for it in each.parameters) for each in symbols]
    for each, name in zip(others, names[1:], strict=True):
        each.original = original
        each.variant = name if names.count(name) == 1 else f"{name}>{each.result}"
