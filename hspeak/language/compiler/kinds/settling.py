"""Copies a script's tree for one variant, with every kind checked and every conversion written."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from compat.base.kinds import (
    FRACTION,
    MAX_DEPTH,
    NUMBER,
    TEXT,
    ListKind,
    RecordKind,
    ValueKind,
    in_words,
)
from compat.base.text import fold
from hspeak.language.catalogue import hint_for
from hspeak.language.compiler import strings, tree
from hspeak.language.compiler.kinds.inference import MAX_VARIANTS, Variant
from hspeak.language.compiler.kinds.mistakes import KindMistakes
from hspeak.language.compiler.kinds.operations import Operations, literal
from hspeak.language.compiler.kinds.written import (
    asserted_by,
    hides_a_function,
    is_implied,
    is_none,
    library_key,
    sets_string,
)
from hspeak.language.compiler.primitives import Primitive
from hspeak.language.compiler.symbols import (
    ANY_KIND,
    Accepted,
    Callee,
    Command,
    Global,
    HostCommand,
    Local,
    Op,
    Scope,
    ScriptSymbol,
    Variable,
)
from hspeak.language.compiler.tree import Node, kind_of

_SHOWING = (466, 736)
_SHOW_TEXT_BOX = 11
#: `read global`, `write global` and `run script by id`.
_ONLY_NUMBERS = (114, 115, 176)


@dataclass(eq=False, repr=False)
class Context:
    """What is the same for every variant."""

    scope: Scope
    symbols: Mapping[Variant, ScriptSymbol]
    mistakes: KindMistakes
    operations: Operations
    depth: Callable[[ValueKind], int]
    wide: bool
    #: The variants that have been made of the library's scripts.
    borrowing: list[ScriptSymbol] = field(default_factory=list)


class Settler:
    def __init__(self, context: Context, variant: Variant) -> None:
        self._context, self._variant = context, variant
        self._mistakes, self._operations = context.mistakes, context.operations
        self._script = context.symbols[variant]
        self._locals: dict[Local, Local] = {}
        owner: Variant | None = variant
        while owner:
            self._locals.update(zip(owner.variables, context.symbols[owner].locals, strict=True))
            owner = owner.parent

    def block(self, nodes: tree.Block) -> tree.Block:
        return [self._node(each) for each in nodes]

    def _node(self, node: Node) -> Node:
        span, operations = node.span, self._operations
        if type(node) in (tree.Number, tree.Read) and hides_a_function(node):
            self._mistakes.refuse("hidden-function", span)
        match node:
            case tree.Number() | tree.Text():
                # Saves tell places apart by their nodes, so no two variants may share one.
                return replace(node)
            case tree.Read():
                return tree.Read(span, self._variable(node.variable))
            case tree.Call():
                return self._call(node, self.block(node.arguments))
            case tree.Math():
                return operations.math(span, node.op, self.block(node.operands))
            case tree.Assign():
                variable = self._variable(node.variable)
                value = self._given(node, node.op, variable, self._node(node.value))
                return tree.Assign(span, node.op, variable, value)
            case tree.Apply():
                made = self._variant.lists[node].kind if node in self._variant.lists else node.kind
                if self._context.depth(made) > MAX_DEPTH:
                    self._mistakes.refuse("too-deep.values", span, most=MAX_DEPTH)
                return operations.apply(node, self.block(node.operands), made)
            case tree.Id():
                self._check_reference(node)
                return replace(node)
        return self._statement(node)

    def _statement(self, node: Node) -> Node:
        span, script = node.span, self._script
        match node:
            case tree.If():
                blocks = self._condition(node.condition), self.block(node.then)
                return tree.If(span, *blocks, self.block(node.otherwise))
            case tree.While():
                return tree.While(span, self._condition(node.condition), self.block(node.body))
            case tree.For():
                counter = self._variable(node.counter)
                self._operations.need(span, tree.Read(span, counter), NUMBER)
                first, last, step = (self._number(node, it) for it in tree.children(node)[:3])
                return tree.For(span, counter, first, last, step, self.block(node.body))
            case tree.ForEach():
                return self._for_each(node)
            case tree.Switch():
                return self._switch(node)
            case tree.Break() | tree.Continue():
                return replace(node, levels=self._number(node, node.levels))
            case tree.Return(value=value) | tree.Exit(value=value) if value:
                given = script, script.spelling, script.result, self._node(value)
                return replace(node, value=self._operations.given(span, None, *given))
            case tree.Do() | tree.NewScript():
                return replace(node, body=self.block(node.body))
            case tree.Branches():
                branches = [replace(each, body=self.block(each.body)) for each in node.branches]
                return tree.Branches(span, branches, self._node(node.ending))
        return replace(node)

    def _variable(self, variable: Variable) -> Variable:
        return self._locals.get(variable, variable) if isinstance(variable, Local) else variable

    def _given(self, node: Node, op: Op | None, variable: Variable, value: Node) -> Node:
        holder = variable, variable.spelling, variable.kind
        return self._operations.given(node.span, op, *holder, value)

    def _condition(self, node: Node) -> Node:
        return self._operations.condition(self._node(node))

    def _number(self, user: Node, node: Node) -> Node:
        return self._operations.need(user.span, self._node(node), NUMBER)

    def _for_each(self, node: tree.ForEach) -> Node:
        variable, items = self._variable(node.variable), self._node(node.items)
        if isinstance(kind := kind_of(items), ListKind):
            self._given(node, None, variable, tree.Apply(node.span, Primitive.ITEM, [], kind.item))
        else:
            hint = hint_for("wrong-kind.characters") if kind is TEXT else hint_for("shared.for")
            self._mistakes.wrong_kind(node.span, "a list", items, hint)
        return tree.ForEach(node.span, variable, items, self.block(node.body))

    def _switch(self, node: tree.Switch) -> Node:
        subject, cases = self._node(node.subject), []
        if (kind := kind_of(subject)) not in (NUMBER, TEXT):
            self._mistakes.wrong_kind(node.span, "a number or text", subject)
        for case in node.cases:
            labels = self.block(case.labels)
            for label in labels if kind in (NUMBER, TEXT) else ():
                if kind_of(label) != kind and not isinstance(subject, tree.Invalid):
                    self._mistakes.unlike(label.span, subject, label)
            cases.append(tree.Case(case.span, labels, self.block(case.body)))
        return tree.Switch(node.span, subject, cases)

    def _check_reference(self, node: tree.Id) -> None:
        named = self._context.scope.find(fold(node.span.spelling)[1:])
        if isinstance(named, Global) and named.kind is not NUMBER:
            what = f"holds {in_words(named.kind)}"
        elif isinstance(named, ScriptSymbol) and not named.deals_in_numbers:
            what = what_it_deals_in(named)
        else:
            return
        self._mistakes.refuse("only-numbers.reference", node.span, name=named.spelling, what=what)

    # Calls

    def _call(self, node: tree.Call, arguments: list[Node]) -> Node:
        target = node.target
        if any(isinstance(each, tree.Invalid) for each in arguments):
            return tree.Invalid(node.span)
        if isinstance(target, HostCommand):
            return self._host_call(node, target, arguments)
        if node not in self._variant.calls and not getattr(target, "takes_values", False):
            if chosen := self._variant_taking(target, arguments):
                return self._script_call(node, chosen, arguments)
            return tree.Call(node.span, target, self._for_library(node, arguments))
        assert isinstance(target, ScriptSymbol)
        if node not in self._variant.calls:
            return self._script_call(
                node, self._variant_taking(target, arguments) or target, arguments
            )
        if callee := self._variant.calls[node]:
            return self._script_call(node, self._context.symbols[callee], arguments)
        self._mistakes.refuse("too-many-kinds", node.span, most=MAX_VARIANTS)
        return tree.Invalid(node.span)

    def _variant_taking(self, target: Callee, arguments: list[Node]) -> ScriptSymbol | None:
        if not isinstance(target, ScriptSymbol):
            return None
        kinds = [kind_of(each) for each in arguments]
        if (
            kinds[:1] == [TEXT]
            and library_key(target) == strings.TO_GLOBALS
            and not target.variants
        ):
            target.variants = (self._borrowing(target),)
            self._context.borrowing += target.variants
        return target.variant_for(kinds)

    def _script_call(self, node: tree.Call, script: ScriptSymbol, arguments: list[Node]) -> Node:
        for at, parameter in enumerate(script.parameters[: len(arguments)]):
            value = arguments[at]
            if at in script.value_defaults and is_implied(value, node):
                given = script.value_defaults[at], parameter.kind, node.span, self._context.wide
                arguments[at] = literal(*given) or tree.Invalid(node.span)
            else:
                arguments[at] = self._given(value, None, parameter, value)
        return tree.Call(node.span, script, arguments)

    def _host_call(self, node: tree.Call, target: HostCommand, arguments: list[Node]) -> Node:
        pairs = list(zip(target.takes, arguments, strict=False))
        given = [self._for_host(node, *each) for each in pairs]
        kinds = [kind_of(each) for accepted, each in pairs if accepted == ANY_KIND]
        if target.asks_kinds and any(each is not NUMBER for each in kinds):
            given.append(tree.Text(node.span, " ".join(map(str, kinds)), wide=True))
        return tree.Call(node.span, target, given)

    def _for_host(self, call: tree.Call, accepted: Accepted, node: Node) -> Node:
        kind = kind_of(node)
        if kind in accepted or type(kind) in accepted:
            return node
        if RecordKind in accepted and is_none(node):
            return tree.Apply(node.span, Primitive.NONE, [], RecordKind("", ""))
        first, hint = accepted[0], None
        if isinstance(first, type):
            self._mistakes.wrong_kind(
                call.span, "a list" if first is ListKind else "a record", node
            )
            return node
        if isinstance(first, ListKind) and kind is NUMBER:
            hint = hint_for("kind-clash.array")
        elif first is NUMBER and kind is not FRACTION:
            hint = hint_for("wrong-kind.annotate")
        elif first is TEXT:
            hint = hint_for("wrong-kind.as-text" if kind is FRACTION else "wrong-kind.show")
        return self._operations.need(call.span, node, first, hint)

    def _for_library(self, call: tree.Call, arguments: list[Node]) -> list[Node]:
        span, key, operations = call.span, library_key(call.target), self._operations
        if key in _SHOWING:
            return arguments
        match asserted_by(call):
            case [at]:
                return [*arguments[:at], operations.condition(arguments[at])]
            case [left, right]:
                op = Op(last.value) if isinstance(last := arguments[-1], tree.Number) else Op.EQUAL
                pair = operations.comparable(span, op, arguments[left], arguments[right])
                return [*arguments[:left], *pair, *arguments[right + 1 :]]
        for at, node in enumerate(arguments):
            kind = kind_of(node)
            if at == 1 and sets_string(call):
                operations.need(span, node, TEXT, hint_for("wrong-kind.as-text"))
            elif kind is NUMBER or (kind is TEXT and is_implied(node, call)):
                continue
            elif sets_string(call) and isinstance(node, tree.Read) and kind is TEXT:
                self._mistakes.refuse("bad-string-form.text", span, name=node.span.spelling)
            elif sets_string(call):
                self._mistakes.refuse("bad-string-form.joined", span)
            elif at in strings.READS.get(key, ()):
                shows = hint_for("wrong-kind.show") if kind is not FRACTION else None
                operations.need(span, node, TEXT, shows or hint_for("wrong-kind.as-text"))
            elif kind is TEXT and at in strings.WRITES.get(key, ()):
                self._mistakes.refuse("needs-string.writes", node.span, name=span.spelling)
            elif kind is TEXT and at in strings.KEEPS.get(key, ()):
                self._mistakes.refuse("needs-string.keeps", node.span, name=span.spelling)
            elif key in _ONLY_NUMBERS:
                given = in_words(kind)
                self._mistakes.refuse(
                    "only-numbers.given", node.span, name=span.spelling, given=given
                )
            else:
                is_box = key == _SHOW_TEXT_BOX and kind is TEXT
                operations.need(span, node, NUMBER, hint_for("wrong-kind.box") if is_box else None)
        return arguments

    def _borrowing(self, script: ScriptSymbol) -> ScriptSymbol:
        """A variant that puts its first argument in string 0 for as long as `script` needs it."""
        span, setter = script.span, self._context.scope.find("setstringfromtable")
        assert span is not None and isinstance(setter, Command)
        variant = replace(
            script, id=0, commands=[], original=script, variant=str(TEXT), has_kinds=True
        )
        variant.locals = [Local(each.spelling, variant) for each in script.parameters]
        text, *others = (tree.Read(span, each) for each in variant.locals)
        variant.locals.append(kept := Local("hsd:kept", variant))
        text.variable.kind = kept.kind = TEXT
        zero = [tree.Number(span, 0) for _ in range(4)]
        borrowed = tree.Apply(span, Primitive.TEXT_OF_STRING, [zero[0]], TEXT)
        variant.body = [
            tree.Assign(span, Op.SET_VARIABLE, kept, borrowed),
            tree.Call(span, setter, [zero[1], text]),
            tree.Call(span, script, [zero[2], *others]),
            tree.Call(span, setter, [zero[3], tree.Read(span, kept)]),
        ]
        return variant


def what_it_deals_in(script: ScriptSymbol) -> str:
    """Of a script that does not deal only in numbers."""
    taken = [each.kind for each in script.parameters if each.kind is not NUMBER]
    return f"takes {in_words(taken[0])}" if taken else f"gives {in_words(script.result)}"
