"""Turns an expression into one that has only numbers. A value becomes its place in the heap."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from compat.base.kinds import NUMBER, TEXT, ListKind, RecordKind
from hspeak.language.compiler import tree
from hspeak.language.compiler.primitives import Primitive
from hspeak.language.compiler.strings import APPEND_FROM_TABLE, SET_FROM_TABLE
from hspeak.language.compiler.symbols import Command, Local, Op, ScriptSymbol, Variable
from hspeak.language.compiler.tree import Node, kind_of
from hspeak.language.scripts import is_authors
from hspeak.targets.values import strings
from hspeak.targets.values.collecting import Collecting, is_unchanged
from hspeak.targets.values.context import Context
from hspeak.targets.values.helpers import Helpers
from hspeak.targets.values.nodes import Nodes, Operand, RunTimeScript
from hspeak.targets.values.roots import Roots

#: The scripts of the run-time part that take just the operands.
_PLAIN = {
    Primitive.APPEND: "append item",
    Primitive.INSERT: "insert item",
    Primitive.SORT: "sort list",
    Primitive.SHUFFLE: "shuffle list",
    Primitive.COPY: "copy of value",
    Primitive.CHARACTER: "character in",
    Primitive.PART_OF: "part of text",
    Primitive.TEXT_OF_STRING: "text of numbered",
}
#: These also take the type of their result.
_TYPED = {
    Primitive.LIST_OF: "list repeating",
    Primitive.ITEM: "item of",
    Primitive.FIELD: "field in",
    Primitive.REMOVE_AT: "remove item",
    Primitive.SET_ITEM: "give item",
    Primitive.SET_FIELD: "give field",
}
_WITHOUT_RESULT = {Primitive.SET_ITEM: "set item", Primitive.SET_FIELD: "set field"}
_SUMS = {Primitive.ADD_TO_ITEM: "item", Primitive.ADD_TO_FIELD: "field"}
_STRING_FORMS = {SET_FROM_TABLE: "set numbered", APPEND_FROM_TABLE: "add to numbered"}


class Expressions:
    def __init__(
        self,
        context: Context,
        collecting: Collecting,
        helpers: Helpers,
        roots_of: Callable[[ScriptSymbol], Roots],
        script: ScriptSymbol,
    ) -> None:
        self._context, self._collecting, self._helpers = context, collecting, helpers
        self._roots_of, self._roots, self._original = roots_of, roots_of(script), script

    def value(self, node: Node, used: bool = True) -> Node:
        match node:
            case tree.Number() | tree.Id():
                return replace(node)
            case tree.Read():
                return tree.Read(node.span, self._context.variable(node.variable))
            case tree.Text():
                return self._context.literal(node)
            case tree.Math():
                return tree.Math(node.span, node.op, [self.value(each) for each in node.operands])
        with self._roots.temporaries():
            return self._compound(node, self._context.at(node.span), used)

    def _compound(self, node: Node, nodes: Nodes, used: bool) -> Node:
        match node:
            case tree.Assign(op=Op.INCREMENT) if node.variable.kind is TEXT:
                joined = self._join(nodes, _parts(node.value), node.variable)
                return self.assign(nodes, node.variable, joined, used)
            case tree.Assign() if node.variable.kind is not NUMBER:
                return self.assign(nodes, node.variable, self.value(node.value), used)
            case tree.Assign():
                variable = self._context.variable(node.variable)
                return nodes.assign(variable, self.value(node.value), node.op)
            case tree.Call():
                return self._call(node, nodes, used)
        assert isinstance(node, tree.Apply), f"{type(node).__name__} is not an expression"
        return self._apply(node, nodes, used)

    def assign(self, nodes: Nodes, original: Variable, value: Node, used: bool = False) -> Node:
        variable = self._context.variable(original)
        setting = nodes.assign(variable, value)
        if isinstance(original, Local) and (roots := self._roots_of(original.script)).has(variable):
            return roots.note(nodes, variable, setting, used)
        return setting

    def _operands(self, operands: Sequence[Node]) -> list[Node]:
        """Each must outlast the working out of the later ones. What takes them sees to the rest."""
        converted = []
        for at, operand in enumerate(operands):
            value, later = self.value(operand), operands[at + 1 :]
            if self._is_at_risk(operand, later):
                nodes = self._context.at(operand.span)
                _, value = self._roots.keep(nodes, value, kind_of(operand), used=True)
            converted.append(value)
        return converted

    def _is_at_risk(self, node: Node, later: Sequence[Node]) -> bool:
        if kind_of(node) is NUMBER or _is_zero(node) or not self._collecting.during(later):
            return False
        return not is_unchanged(node, later)

    def hold(self, nodes: Nodes, node: Node, during: Sequence[Node]) -> tuple[Node, tree.Block]:
        """What will give its value after those have run, and what must be done before them."""
        value = self.value(node)
        if isinstance(node, tree.Number) or is_unchanged(node, during):
            return value, []
        kind = kind_of(node) if self._collecting.during(during) else NUMBER
        variable, setting = self._roots.keep(nodes, value, kind)
        return nodes.of(variable), [setting]

    # Operations

    def _apply(self, node: tree.Apply, nodes: Nodes, used: bool) -> Node:
        primitive = node.primitive
        if primitive in (Primitive.LIST, Primitive.RECORD):
            return self._make(node, nodes)
        if primitive in (Primitive.JOIN, Primitive.TO_TEXT):
            return self._join(nodes, _parts(node))
        if primitive is Primitive.NONE:
            return nodes.of(0)
        given: list[Operand] = [*self._operands(node.operands)]
        if isinstance(subject := kind_of(node.operands[0]), RecordKind) and node.field:
            given.insert(1, [*subject.fields].index(node.field))
        match primitive, given:
            case Primitive.ITEM, [_, tree.Number(value=index)] if index < 0:
                return nodes.call("item of end", *given, nodes.type_of(node.kind))
            case Primitive.SET_ITEM, [_, tree.Number(value=index), _] if index < 0 and not used:
                return nodes.call("set item of end", *given)
        if primitive in _WITHOUT_RESULT and not used:
            return nodes.call(_WITHOUT_RESULT[primitive], *given)
        if primitive in _TYPED:
            return nodes.call(_TYPED[primitive], *given, nodes.type_of(node.kind))
        if primitive in _SUMS:
            what = "text to" if node.kind is TEXT else "to"
            return nodes.call(f"add {what} {_SUMS[primitive]}", *given)
        match primitive, subject:
            case Primitive.EXISTS, _:
                return nodes.math(Op.NOT_EQUAL, given[0], 0)
            case Primitive.LENGTH, ListKind():
                return nodes.length(given[0])
            case Primitive.LENGTH, _:
                return nodes.call("text length", *given)
            case Primitive.EQUAL, RecordKind():
                return nodes.math(Op.EQUAL, *given)
            case Primitive.EQUAL, _:
                return nodes.call("same values", *given)
            case Primitive.FIND, ListKind(item):
                return nodes.call("find number" if item is NUMBER else "find value", *given)
            case Primitive.FIND, _:
                return nodes.call("find in text", *given)
        return nodes.call(_PLAIN[primitive], *given)

    def _make(self, node: tree.Apply, nodes: Nodes) -> Node:
        """It is made blank and then filled, which nothing can see."""
        if isinstance(node.kind, RecordKind):
            blank, fill = nodes.call("new record", self._context.keys[node.kind]), "first field"
        else:
            blank = nodes.call("new list", nodes.type_of(node.kind), len(node.operands))
            fill = "first item"
        given = [(at, it) for at, it in enumerate(node.operands) if not _is_zero(it)]
        if not given:
            return blank
        kind = node.kind if self._collecting.during(node.operands) else NUMBER
        made, making = self._roots.keep(nodes, blank, kind)
        filling = [nodes.call(fill, made, at, self.value(each)) for at, each in given]
        return nodes.in_turn([making, *filling, nodes.of(made)])

    # Text

    def _join(self, nodes: Nodes, parts: list[Node], onto: Variable | None = None) -> Node:
        steps = self._write(nodes, nodes.constant("borrowed string"), parts, onto)
        return nodes.in_turn([*steps, nodes.call("text of borrowed")])

    def _write(
        self, nodes: Nodes, string: int, parts: list[Node], onto: Variable | None = None
    ) -> tree.Block:
        """Borrow a string and fill it. Whatever could notice that is worked out beforehand."""
        early = max((at + 1 for at, it in enumerate(parts) if not _is_quiet(it)), default=0)
        before: tree.Block = []
        steps: tree.Block = [nodes.call("borrow string", string)]
        if onto:
            steps.append(nodes.call("append text", string, self._context.variable(onto)))
        for at, part in enumerate(parts):
            if isinstance(part, tree.Text):
                steps.append(nodes.call("append string from table", string, part.value))
                continue
            if at < early:
                value, holding = self.hold(nodes, part, parts[at + 1 : early])
                before += holding
            else:
                value = self.value(part)
            if kind_of(part) is NUMBER:
                steps.append(nodes.call("append number", string, value, 0, 0))
            else:
                steps.append(nodes.call("append text", string, value))
        return before + steps

    # Calls

    def _call(self, call: tree.Call, nodes: Nodes, used: bool) -> Node:
        if strings.lent_texts(call) and strings.can_lend_in_place(call, self._context.spare_string):
            return self._lend(call, nodes, used)
        return self.plain_call(self.stand_in(call))

    def stand_in(self, call: tree.Call) -> tree.Call:
        """One whose arguments are all that there is to convert."""
        id = call.target.id if isinstance(call.target, Command) else 0
        if id in _STRING_FORMS and not isinstance(call.arguments[1], tree.Text):
            return self._context.at(call.span).call(_STRING_FORMS[id], *call.arguments)
        return self._helpers.stand_in(call)

    def plain_call(self, call: tree.Call) -> tree.Call:
        target = call.target
        if isinstance(target, ScriptSymbol):
            target = self._context.script(target)
        if takes_values(call):
            return tree.Call(call.span, target, self._operands(call.arguments))
        # Any text here is a `$` form's, or what a macro quotes.
        given = [replace(it) if type(it) is tree.Text else self.value(it) for it in call.arguments]
        return tree.Call(call.span, target, given)

    def _lend(self, call: tree.Call, nodes: Nodes, used: bool) -> Node:
        (at,), string = strings.lent_texts(call), self._context.spare_string
        given, text = [self.value(each) for each in call.arguments[:at]], call.arguments[at]
        if isinstance(text, tree.Text):
            is_in_use = nodes.call("string length", string)
            aside = nodes.math(Op.LOG_AND, is_in_use, nodes.call("set string aside", string))
            id = nodes.math(Op.ADD, string, aside)
            given.append(nodes.call("set string from table", id, text.value))
        else:
            given.append(
                nodes.in_turn([*self._write(nodes, string, _parts(text)), nodes.of(string)])
            )
        given += map(self.value, call.arguments[at + 1 :])
        result = nodes.call(strings.reader_of(call), *given)
        if not isinstance(text, tree.Text):
            return nodes.call("return string", result, string)
        flag, clear = self._context.words["H:string was in use"], nodes.call("clear string", string)
        put_back = nodes.call("put string back", string)
        if not used:
            return nodes.in_turn([result, clear, nodes.when(flag, put_back)])
        # These give 0, and adding them is cheaper than calling a script.
        cleared = nodes.math(Op.ADD, result, clear)
        return nodes.math(Op.ADD, cleared, nodes.math(Op.LOG_AND, flag, put_back))


def takes_values(call: tree.Call) -> bool:
    target = call.target
    is_own = isinstance(target, ScriptSymbol) and is_authors(target)
    return is_own or isinstance(target, RunTimeScript)


def _parts(text: Node) -> list[Node]:
    """The texts and numbers that it is made of."""
    match text:
        case tree.Apply(primitive=Primitive.JOIN):
            return [part for each in text.operands for part in _parts(each)]
        case tree.Apply(primitive=Primitive.TO_TEXT):
            return [*text.operands]
    return [] if _is_zero(text) else [text]


def _is_zero(node: Node) -> bool:
    is_none = isinstance(node, tree.Apply) and node.primitive is Primitive.NONE
    return is_none or (isinstance(node, tree.Number | tree.Text) and not node.value)


def _is_quiet(node: Node) -> bool:
    """Whether it can be worked out while a string is borrowed."""
    return not any(
        isinstance(each, tree.Call | tree.NewScript | tree.Assign)
        or (isinstance(each, tree.Apply) and each.primitive is Primitive.TEXT_OF_STRING)
        for each in tree.walk([node])
    )
