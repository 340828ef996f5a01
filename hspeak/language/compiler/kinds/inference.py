"""Follows values through the scripts that use them, to find a term for whatever can hold one."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from compat.base.kinds import FRACTION, NUMBER, TEXT, Default, ListKind, RecordKind, ValueKind
from compat.base.text import fold
from hspeak.language.compiler import tree
from hspeak.language.compiler.kinds.terms import Solver, Stage, Term
from hspeak.language.compiler.kinds.written import asserted_by, is_implied, is_none, sets_string
from hspeak.language.compiler.primitives import ON_TEXT, SIGNATURES, Part, Primitive
from hspeak.language.compiler.strings import READS
from hspeak.language.compiler.symbols import (
    COMPARISONS,
    ON_FRACTIONS,
    Command,
    Global,
    HostCommand,
    Local,
    Op,
    RecordSymbol,
    ScriptSymbol,
    Variable,
)
from hspeak.language.syntax.source import Span

#: How many sets of argument kinds one script can have.
MAX_VARIANTS = 32

#: Among a term's uses: it stands where text can, and a list cannot.
_AS_TEXT = ""
_FIELD_PRIMITIVES = (Primitive.FIELD, Primitive.SET_FIELD, Primitive.ADD_TO_FIELD)


@dataclass(eq=False, repr=False)
class Variant:
    """A script, for one set of arguments."""

    script: ScriptSymbol
    #: Its tree as written.
    body: tree.Block
    #: The variant of the script that it is a subscript of, and the one that first called it.
    parent: Variant | None
    caller: Variant | None
    #: It is the same in each pass.
    name: Hashable
    result: Term
    variables: dict[Local, Term] = field(default_factory=dict)
    #: None for a call that would pass the limit.
    calls: dict[tree.Call, Variant | None] = field(default_factory=dict)
    #: Each list that it makes.
    lists: dict[tree.Node, Term] = field(default_factory=dict)

    @property
    def parameters(self) -> list[Term]:
        return [self.variables[each] for each in self.script.parameters]

    def around(self, script: ScriptSymbol | None) -> Variant | None:
        """Itself, or the one that it is inside, that is of `script`."""
        return self if self.script is script else self.parent and self.parent.around(script)


class Inference:
    """One pass. A script that is not `involved` is looked into only if a call of it matters."""

    def __init__(
        self,
        subscripts: Mapping[ScriptSymbol, Sequence[ScriptSymbol]],
        involved: Collection[ScriptSymbol],
        records: Sequence[RecordSymbol],
        settled: Mapping[str, ValueKind],
        fractions: set[Hashable],
    ) -> None:
        """Each of the author's scripts is in `subscripts`."""
        self.solver = Solver(fractions)
        self.subscripts, self.involved = subscripts, involved
        self.records = {each.kind.name: each.kind for each in records}
        self.variants: list[Variant] = []
        self.globals: dict[Global, Term] = {}
        #: By a name such as `enemy.hp`.
        self.fields: dict[str, Term] = {}
        #: Each call of a script that is not being compiled, with its arguments.
        self.compiled_calls: list[tuple[ScriptSymbol, list[Term]]] = []
        #: Whether one of those leaves it to the script to say what kind an argument is.
        self.has_open_call = False
        self._settled = settled
        self._by_arguments: dict[Hashable, Variant] = {}
        self._called: defaultdict[Hashable, list[Variant]] = defaultdict(list)
        self._whole: Counter[Hashable] = Counter()
        for record in records:
            for name, each in record.kind.fields.items():
                key = f"{record.kind.name}.{name}"
                self.fields[key] = term = self._holder(key)
                self.give(term, self.default(each.default), record.places[name], key)

    def of(self, kind: ValueKind) -> Term:
        if isinstance(kind, ListKind):
            return Term(self.of(kind.item))
        if not isinstance(kind, RecordKind):
            return Term(kind)
        return Term(self.records[kind.name]) if kind.name in self.records else self.solver.unknown()

    def default(self, default: Default) -> Term:
        if default is None:
            return self.solver.unknown()
        if not isinstance(default, list):
            return Term({int: NUMBER, float: FRACTION, str: TEXT}[type(default)])
        items = [self.default(each) for each in default]
        items.sort(key=lambda item: (not item.core.shape, item.core.shape is not FRACTION))
        return Term(items[0] if items else self.solver.unknown())

    def of_global(self, variable: Global) -> Term:
        if variable not in self.globals:
            name = fold(variable.spelling)
            term = self.of(variable.kind) if variable.settled else self._holder(name)
            self.globals[variable] = Term(term) if variable.is_list and not term.known else term
        return self.globals[variable]

    def _holder(self, name: str) -> Term:
        return self.of(self._settled[name]) if name in self._settled else self.solver.holder(name)

    def give(self, holder: Term, source: Term, origin: Span, name: Hashable) -> None:
        self.solver.give(holder, source, origin, None if name in self._settled else name)

    # Variants

    def enter(self, script: ScriptSymbol, parent: Variant | None, *, at_once: bool) -> None:
        """Let a script's own body settle its parameters: at once, or if nothing has called it."""

        def begin() -> None:
            if at_once or not self._called[script, parent]:
                arguments = [self.solver.unknown() for _ in script.parameters]
                assert script.span is not None
                self.variant(script, parent, arguments, script.span, None)

        if at_once or not script.parameters:
            self.solver.soon(begin)
        else:
            self.solver.later(Stage.UNCALLED, begin)

    def variant(
        self,
        script: ScriptSymbol,
        parent: Variant | None,
        arguments: Sequence[Term],
        span: Span,
        caller: Variant | None,
    ) -> Variant | None:
        owner = script, parent
        shapes = tuple((len([*it.layers()]), it.core.shape) for it in arguments)
        key = owner, shapes, tuple(it.core for it in arguments if not it.core.shape)
        is_whole = not key[-1]
        found = self._by_arguments.get(key)
        if not (found or is_whole):
            found = _calling_itself(script, parent, arguments, caller)
        if found is None:
            self._whole[owner] += is_whole
            room = MAX_VARIANTS * (len(self.subscripts) + MAX_VARIANTS) - len(self.variants)
            if self._whole[owner] > MAX_VARIANTS or room < 0:
                return None
            name = script, parent and parent.name, shapes
            found = self._by_arguments[key] = self._new_variant(script, parent, caller, name)
        for parameter, term, argument in zip(
            script.parameters, found.parameters, arguments, strict=False
        ):
            if term.known or argument.known:
                self.solver.give(term, argument, span)
            else:
                self.solver.same(term, argument, parameter.span or span)
        return found

    def _new_variant(
        self, script: ScriptSymbol, parent: Variant | None, caller: Variant | None, name: Hashable
    ) -> Variant:
        solver = self.solver
        variant = Variant(script, script.body, parent, caller, name, solver.holder((name, script)))
        variant.variables = {each: solver.holder((name, each)) for each in script.locals}
        for at, default in script.value_defaults.items():
            if default is not None and (span := script.locals[at].span):
                solver.give(variant.parameters[at], self.default(default), span)
        self.variants.append(variant)
        self._called[script, parent].append(variant)
        solver.soon(partial(_Walk(self, variant).block, variant.body))
        for subscript in self.subscripts[script]:
            self.enter(subscript, variant, at_once=False)
        return variant


def _calling_itself(
    script: ScriptSymbol, parent: Variant | None, arguments: Sequence[Term], caller: Variant | None
) -> Variant | None:
    """A recursive call that passes `none` or `[]` is to the variant that led to it."""
    while caller:
        if (caller.script, caller.parent) == (script, parent):
            pairs = zip(caller.parameters, arguments, strict=False)
            if all(not it.core.shape or it.kind == own.kind for own, it in pairs):
                return caller
        caller = caller.caller
    return None


class _Walk:
    """Says how the kinds in one variant's tree depend on one another."""

    def __init__(self, inference: Inference, variant: Variant) -> None:
        self._inference, self._solver, self._variant = inference, inference.solver, variant
        self._number = Term(NUMBER)

    def block(self, nodes: Sequence[tree.Node]) -> None:
        for node in nodes:
            if isinstance(node, tree.Call):
                self._call(node, is_used=False)
            else:
                self._term(node)

    def _term(self, node: tree.Node) -> Term:
        match node:
            case tree.Number():
                return self._solver.unknown() if is_none(node) else self._number
            case tree.Read():
                return self._variable(node.variable)[0]
            case tree.Text():
                return self._inference.of(tree.kind_of(node))
            case tree.Call():
                return self._call(node, is_used=True)
            case tree.Math():
                return self._math(node.op, [*map(self._term, node.operands)], node.span)
            case tree.Apply():
                return self._apply(node, [*map(self._term, node.operands)])
            case tree.Assign():
                holder, name = self._variable(node.variable)
                self._store(holder, name, node, self._term(node.value))
                return holder
        self._statement(node)
        return self._number

    def _statement(self, node: tree.Node) -> None:
        variant, span = self._variant, node.span
        match node:
            case tree.Return(value=value) | tree.Exit(value=value) if value:
                result = variant.name, variant.script
                self._solver.give(variant.result, self._term(value), span, result)
            case tree.For():
                holder, name = self._variable(node.counter)
                self._inference.give(holder, self._number, span, name)
                self.block(tree.children(node))
            case tree.ForEach():
                holder, name = self._variable(node.variable)
                item = self._item(self._term(node.items), span)
                self._inference.give(holder, item, span, name)
                self.block(node.body)
            case tree.Switch():
                subject = self._term(node.subject)
                for case in node.cases:
                    for label in case.labels:
                        self._compare(subject, self._term(label), label.span)
                    self.block(case.body)
            case tree.If() | tree.While():
                self._term(node.condition)
                self.block(tree.children(node)[1:])
            case tree.NewScript():
                self.block(node.body)
            case _:
                self.block(tree.children(node))

    def _variable(self, variable: Variable) -> tuple[Term, Hashable]:
        """Its term, and the name by which it can come to hold fractions."""
        if isinstance(variable, Global):
            name = None if variable.settled else fold(variable.spelling)
            return self._inference.of_global(variable), name
        if owner := self._variant.around(variable.script):
            return owner.variables[variable], (owner.name, variable)
        return self._inference.of(variable.kind), None

    def _store(
        self, holder: Term, name: Hashable, node: tree.Assign | tree.Apply, value: Term
    ) -> None:
        if node.op in (Op.INCREMENT, Op.DECREMENT):
            op = Op.ADD if node.op is Op.INCREMENT else Op.SUBTRACT
            value = self._math(op, [holder, value], node.span)
        self._inference.give(holder, value, node.span, name)

    def _compare(self, left: Term, right: Term, span: Span) -> None:
        if NUMBER not in (left.known, right.known):
            self._solver.expect(left, right, span)
            self._solver.expect(right, left, span)

    def _math(self, op: Op, operands: list[Term], span: Span) -> Term:
        if op in (Op.EQUAL, Op.NOT_EQUAL):
            self._compare(operands[0], operands[1], span)
        is_whole = op in COMPARISONS or op is Op.SIGN or op not in ON_FRACTIONS
        if is_whole or operands[0].known is operands[-1].known is NUMBER:
            return self._number
        solver = self._solver
        result = solver.unknown()

        def forwards() -> None:
            shapes = [each.known for each in operands]
            if op is Op.ADD and TEXT in shapes:
                solver.settle(result, TEXT, span)
            elif None not in shapes or (op is not Op.ADD and FRACTION in shapes):
                solver.settle(result, FRACTION if FRACTION in shapes else NUMBER, span)

        def backwards() -> None:
            open = [each for each in operands if not each.known]
            if open and result.known is TEXT and TEXT not in (each.known for each in operands):
                solver.settle(open[0], TEXT, span)

        for each in operands:
            solver.when(each, forwards)
            if op is Op.ADD:
                each.root.uses.add(_AS_TEXT)
        if op is Op.ADD and not result.known:
            solver.when(result, lambda: solver.later(Stage.GUESSES, backwards))
        return result

    # Lists and records

    def _item(self, items: Term, span: Span) -> Term:
        """The term for the items of what has to be a list."""
        if isinstance(known := items.known, Term):
            return known
        item = self._solver.unknown()
        wanted = Term(item)
        self._solver.when(items, lambda: self._solver.same(wanted, items, span))
        self._solver.expect(items, wanted, span)
        return item

    def _apply(self, node: tree.Apply, operands: list[Term]) -> Term:
        solver, primitive, span = self._solver, node.primitive, node.span
        if primitive in (Primitive.LIST, Primitive.LIST_OF):
            name = self._variant.name, node
            item = solver.holder(name)
            for each in operands[primitive is Primitive.LIST_OF :]:
                solver.give(item, each, span, name)
            self._variant.lists[node] = Term(item)
            return self._variant.lists[node]
        if isinstance(record := node.kind, RecordKind):
            for field_name, value in zip(record.fields, operands, strict=False):
                key = f"{record.name}.{field_name}"
                self._inference.give(self._inference.fields[key], value, span, key)
            return Term(record)
        if primitive is Primitive.CALCULATE:
            return Term(FRACTION)
        subject = operands[0]
        if primitive in _FIELD_PRIMITIVES or primitive in ON_TEXT or primitive is Primitive.COPY:
            solver.later(Stage.GUESSES, partial(self._guess, node, subject))
            subject.root.uses |= {node.field} if node.field else set()
            if primitive is Primitive.COPY:
                return subject
            is_count = primitive in (Primitive.LENGTH, Primitive.FIND)
            result = self._number if is_count else solver.unknown()
            solver.when(subject, lambda: solver.give(result, self._known(node, operands), span))
            return result
        return self._known(node, operands)

    def _guess(self, node: tree.Apply, subject: Term) -> None:
        if subject.known:
            return
        uses, records = subject.root.uses, self._inference.records.values()
        if fields := uses - {_AS_TEXT}:
            best = max(records, key=lambda it: len(fields & it.fields.keys()), default=None)
            self._solver.settle(subject, best or NUMBER, node.span)
        else:
            self._solver.settle(subject, TEXT if uses else self._solver.unknown(), node.span)

    def _known(self, node: tree.Apply, operands: list[Term]) -> Term:
        """The result of a primitive, once there is no doubt which it is."""
        subject, span = operands[0], node.span
        if node.primitive in _FIELD_PRIMITIVES:
            name = f"{getattr(subject.known, 'name', '')}.{node.field}"
            holder = self._inference.fields.get(name) or self._solver.unknown()
            for value in operands[1:]:
                self._store(holder, name, node, value)
            return holder
        signature = SIGNATURES[node.primitive]
        if subject.known is TEXT and node.primitive in ON_TEXT:
            signature = ON_TEXT[node.primitive][1]
        item = self._item(subject, span) if signature[0] is Part.LIST else subject
        for pattern, operand in zip(signature, operands, strict=False):
            if pattern is Part.ITEM:
                self._store(item, None, node, operand)
            elif pattern is TEXT:
                self._solver.expect(operand, Term(TEXT), span)
        return item if isinstance(signature[-1], Part) else Term(signature[-1])

    # Calls

    def _call(self, node: tree.Call, is_used: bool) -> Term:
        target, inference = node.target, self._inference
        arguments = [*map(self._term, node.arguments)]
        if isinstance(target, Command):
            self._command(node, target, arguments)
            return inference.of(target.result)
        assert isinstance(target, ScriptSymbol)
        for at, default in target.value_defaults.items():
            if at < len(arguments) and is_implied(node.arguments[at], node):
                arguments[at] = inference.default(default)
        if target not in inference.subscripts:
            return self._compiled_call(node, target, arguments)
        result = self._solver.unknown()
        is_involved = target.lineage[0] in inference.involved or bool(target.parent)
        begun = False

        def call() -> None:
            nonlocal begun
            has_values = any(each.known not in (NUMBER, None) for each in arguments)
            is_whole = all(each.core.shape for each in arguments)
            if not begun and (is_involved or has_values or (is_used and is_whole)):
                begun, parent = True, self._variant.around(target.parent)
                callee = inference.variant(target, parent, arguments, node.span, self._variant)
                self._variant.calls[node] = callee
                if callee:
                    self._solver.give(result, callee.result, node.span)

        self._solver.when_whole(arguments, call)
        if not begun:
            self._solver.later(Stage.OPEN_CALLS, call)
        return result

    def _compiled_call(self, node: tree.Call, script: ScriptSymbol, arguments: list[Term]) -> Term:
        """One of the library's, or of a program that is being added to."""
        self._inference.compiled_calls.append((script, arguments))

        def note_if_open() -> None:
            self._inference.has_open_call |= not all(each.core.shape for each in arguments)

        if script.has_kinds and (script.variants or script.takes_values):
            self._solver.later(Stage.BACKWARDS, note_if_open)
        if not script.variants:
            for parameter, argument in zip(script.parameters, arguments, strict=False):
                self._solver.expect(argument, self._inference.of(parameter.kind), node.span)
            return self._inference.of(script.result)
        result = self._solver.unknown()

        def choose() -> None:
            chosen = script.variant_for([each.kind for each in arguments]) or script
            self._solver.give(result, self._inference.of(chosen.result), node.span)

        self._solver.when_whole(arguments, choose)
        return result

    def _command(self, node: tree.Call, command: Command, arguments: list[Term]) -> None:
        solver, span = self._solver, node.span
        if len(sides := asserted_by(node)) == 2:
            self._compare(arguments[sides[0]], arguments[sides[1]], span)
        if sets_string(node):
            solver.expect(arguments[1], Term(TEXT), span)
        for at, argument in enumerate(arguments):
            accepted = command.takes[at] if isinstance(command, HostCommand) else (NUMBER,)
            if TEXT in accepted or at in READS.get(command.id, ()):
                argument.root.uses.add(_AS_TEXT)
            if NUMBER in accepted and not argument.known:
                continue
            if accepted[0] is ListKind:
                self._item(argument, span)
            elif not isinstance(accepted[0], type):
                solver.expect(argument, self._inference.of(accepted[0]), span)
