"""Chooses the operation that each operator and function stands for, given its operands' kinds."""

from collections.abc import Sequence

from compat.base.kinds import FRACTION, NUMBER, TEXT, Default, ListKind, RecordKind, ValueKind
from hspeak.language.catalogue import hint_for
from hspeak.language.compiler import tree
from hspeak.language.compiler.folding import fold_math
from hspeak.language.compiler.kinds.mistakes import Holder, KindMistakes
from hspeak.language.compiler.kinds.written import fills_a_string, is_none, sets_string
from hspeak.language.compiler.primitives import ON_TEXT, SIGNATURES, Part, Pattern, Primitive
from hspeak.language.compiler.symbols import COMPARISONS, ON_FRACTIONS, HostCommand, Op
from hspeak.language.compiler.tree import Apply, Node, kind_of
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.source import Span

_LOGICAL = (Op.NOT, Op.LOG_AND, Op.LOG_OR, Op.LOG_XOR)


def converted(node: Node, kind: ValueKind) -> Node | None:
    """As a value of that kind, if it can be one."""
    if kind_of(node) == kind or isinstance(node, tree.Invalid):
        return node
    if kind is FRACTION and isinstance(node, tree.Number):
        return tree.Decimal(node.span, f"{node.value}.0", wide=True)
    if kind is FRACTION and kind_of(node) is NUMBER:
        return Apply(node.span, Primitive.TO_FRACTION, [node], kind)
    if isinstance(kind, RecordKind) and is_none(node):
        return Apply(node.span, Primitive.NONE, [], kind)
    return None


def literal(default: Default, kind: ValueKind, span: Span, wide: bool) -> Node | None:
    """What makes a default anew, unless it is not of that kind."""
    if isinstance(kind, RecordKind):
        return Apply(span, Primitive.NONE, [], kind) if default is None else None
    if isinstance(kind, ListKind):
        if not isinstance(default, list | None):
            return None
        items = [literal(each, kind.item, span, wide) for each in default or ()]
        return Apply(span, Primitive.LIST, [*filter(None, items)], kind) if all(items) else None
    if kind is TEXT:
        return tree.Text(span, default or "", wide) if isinstance(default, str | None) else None
    if isinstance(default, float):
        return tree.Decimal(span, repr(default), wide=True) if kind is FRACTION else None
    if isinstance(default, int | None):
        return converted(tree.Number(span, default or 0), kind)
    return None


class Operations:
    """Operands have been settled already. After a mistake, the result is `Invalid`."""

    def __init__(self, mistakes: KindMistakes, folds: bool, wide: bool) -> None:
        self._mistakes, self._folds, self._wide = mistakes, folds, wide

    def need(self, user: Span, node: Node, kind: ValueKind, hint: str | None = None) -> Node:
        if (value := converted(node, kind)) is None:
            self._mistakes.wrong_kind(user, kind, node, hint)
        return value or tree.Invalid(node.span)

    def condition(self, node: Node) -> Node:
        if isinstance(kind_of(node), RecordKind):
            return Apply(node.span, Primitive.EXISTS, [node])
        if kind_of(node) is not NUMBER:
            self._mistakes.bad_condition(node)
        elif isinstance(node, Apply) and node.primitive is Primitive.FIND:
            self._mistakes.warn("misread-result.find", node.span)
        return node

    def comparable(self, span: Span, op: Op, left: Node, right: Node) -> list[Node]:
        """The two sides, as one kind."""
        if op not in (Op.EQUAL, Op.NOT_EQUAL):
            return self._numeric(span, op, [left, right])
        if other := converted(right, kind_of(left)):
            return [left, other]
        if other := converted(left, kind_of(right)):
            return [other, right]
        self._mistakes.unlike(span, left, right)
        return [left, right]

    def math(self, span: Span, op: Op, operands: list[Node]) -> Node:
        if op in _LOGICAL:
            operands = [*map(self.condition, operands)]
        kinds = {kind_of(each) for each in operands}
        if any(isinstance(each, tree.Invalid) for each in operands):
            return tree.Invalid(span)
        if kinds == {NUMBER} or op in _LOGICAL:
            node = tree.Math(span, op, operands)
            return fold_math(node, Report()) if self._folds else node
        if op in (Op.EQUAL, Op.NOT_EQUAL):
            equal = Apply(span, Primitive.EQUAL, self.comparable(span, op, *operands))
            return equal if op is Op.EQUAL else tree.Math(span, Op.NOT, [equal])
        if op is Op.ADD and TEXT in kinds:
            return self._join(span, operands)
        operands = self._numeric(span, op, operands)
        if any(isinstance(each, tree.Invalid) for each in operands):
            return tree.Invalid(span)
        kind = NUMBER if op in COMPARISONS or op is Op.SIGN else FRACTION
        return Apply(span, Primitive.CALCULATE, operands, kind, op=op)

    def _numeric(self, span: Span, op: Op, operands: list[Node]) -> list[Node]:
        kinds = [kind_of(each) for each in operands]
        kind, hint = FRACTION if FRACTION in kinds and op in ON_FRACTIONS else NUMBER, None
        if op is Op.ADD and any(isinstance(each, ListKind) for each in kinds):
            hint = hint_for("wrong-kind.append")
        elif op in COMPARISONS and TEXT in kinds:
            hint = hint_for("wrong-kind.order")
        return [self.need(span, each, kind, hint) for each in operands]

    def _join(self, span: Span, operands: list[Node]) -> Node:
        left, right = (self._as_text(span, each) for each in operands)
        if isinstance(left, tree.Invalid) or isinstance(right, tree.Invalid):
            return tree.Invalid(span)
        if isinstance(left, Apply) and left.primitive is Primitive.JOIN:
            left.operands.append(right)
            return left
        if isinstance(operands[0], tree.Call) and sets_string(operands[0]):
            self._mistakes.refuse("bad-string-form.joined", span)
        return Apply(span, Primitive.JOIN, [left, right], TEXT)

    def _as_text(self, user: Span, node: Node) -> Node:
        if isinstance(node, tree.Number):
            return tree.Text(node.span, str(node.value), self._wide)
        if fills_a_string(node):
            self._mistakes.warn("misread-result.string", node.span)
        if kind_of(node) in (NUMBER, FRACTION) and not isinstance(node, tree.Invalid):
            return Apply(node.span, Primitive.TO_TEXT, [node], TEXT)
        is_list = isinstance(kind_of(node), ListKind)
        hint = hint_for("wrong-kind.join-items" if is_list else "wrong-kind.join-field")
        return self.need(user, node, TEXT, hint)

    def stored(self, span: Span, op: Op | None, kind: ValueKind, value: Node) -> Node | None:
        """What `:=`, `+=` or `-=` applies to something of that kind, unless they clash."""
        if op in (Op.INCREMENT, Op.DECREMENT) and kind not in (NUMBER, FRACTION):
            if kind is TEXT and op is Op.INCREMENT:
                return self._as_text(span, value)
            hint = hint_for("wrong-kind.append") if isinstance(kind, ListKind) else None
            self._mistakes.wrong_kind(span, "a number", Apply(span, Primitive.NONE, [], kind), hint)
            return tree.Invalid(span)
        return converted(value, kind)

    def given(
        self, span: Span, op: Op | None, holder: Holder, name: str, kind: ValueKind, value: Node
    ) -> Node:
        if (stored := self.stored(span, op, kind, value)) is None:
            self._mistakes.clash(span, holder, name, kind, value)
        return stored or tree.Invalid(span)

    def apply(self, node: Apply, operands: list[Node], made: ValueKind) -> Node:
        """`made` is the kind of the list or the record that it makes, if it does."""
        span, primitive = node.span, node.primitive
        if any(isinstance(each, tree.Invalid) for each in operands):
            return tree.Invalid(span)
        if isinstance(made, RecordKind):
            return Apply(span, primitive, self._fields(span, made, operands), made)
        if isinstance(made, ListKind):
            counts = int(primitive is Primitive.LIST_OF)
            length = [self.need(span, each, NUMBER) for each in operands[:counts]]
            items = [self._item(made, each) for each in operands[counts:]]
            return Apply(span, primitive, length + items, made)
        subject = kind_of(operands[0])
        if node.field:
            return self._field(node, operands)
        if primitive is Primitive.CALCULATE:
            return Apply(
                span, primitive, [self.need(span, operands[0], FRACTION)], FRACTION, op=Op.SQRT
            )
        if primitive in (Primitive.ROUND, Primitive.FLOOR) and subject is NUMBER:
            return operands[0]
        if primitive is Primitive.COPY and isinstance(subject, RecordKind):
            return Apply(span, primitive, operands, subject)
        if subject is TEXT and primitive in ON_TEXT:
            return self._by_signature(node, *ON_TEXT[primitive], operands, subject)
        if Part.LIST in SIGNATURES[primitive] and not self._is_list(node, operands[0], subject):
            return tree.Invalid(span)
        return self._by_signature(node, primitive, SIGNATURES[primitive], operands, subject)

    def _is_list(self, node: Apply, subject: Node, kind: ValueKind) -> bool:
        wanted, hint = "a list or text" if node.primitive in ON_TEXT else "a list", None
        if isinstance(kind, ListKind):
            if node.primitive is not Primitive.SORT or kind.item in (NUMBER, FRACTION, TEXT):
                return True
            wanted = "a list of numbers, fractions or texts"
        elif kind is TEXT:
            hint = hint_for("wrong-kind.fixed-text")
        elif isinstance(getattr(subject, "target", None), HostCommand):
            hint = hint_for("wrong-kind.annotate-result")
        elif isinstance(subject, tree.Call) and node.span.spelling == "[":
            hint = hint_for("wrong-kind.round-brackets")
        elif "array" in node.span.spelling.lower():
            hint = hint_for("kind-clash.array")
        self._mistakes.wrong_kind(node.span, wanted, subject, hint)
        return False

    def _by_signature(
        self,
        node: Apply,
        primitive: Primitive,
        signature: Sequence[Pattern],
        operands: list[Node],
        kind: ValueKind,
    ) -> Node:
        span, settled = node.span, []
        item = kind.item if isinstance(kind, ListKind) else kind
        for pattern, operand in zip(signature, operands, strict=False):
            if not isinstance(pattern, Part):
                operand = self.need(span, operand, pattern)
            elif pattern is Part.ITEM:
                if (stored := self.stored(span, node.op, item, operand)) is None:
                    self._mistakes.wrong_item(span, operands[0], operand)
                operand = self._signed(node, stored or tree.Invalid(span))
            settled.append(operand)
        result = signature[-1]
        gives = result if not isinstance(result, Part) else kind if result is Part.LIST else item
        return Apply(span, primitive, settled, gives)

    def _signed(self, node: Apply, value: Node) -> Node:
        """An item or a field has only one way of being added to."""
        if node.op is not Op.DECREMENT:
            return value
        return self.math(node.span, Op.SUBTRACT, [tree.Number(node.span, 0), value])

    def _item(self, kind: ListKind, node: Node) -> Node:
        if (item := converted(node, kind.item)) is None:
            self._mistakes.mixed_list(kind.item, node)
        return item or tree.Invalid(node.span)

    def _fields(self, span: Span, record: RecordKind, given: list[Node]) -> list[Node]:
        values = []
        for at, (name, (spelling, kind, default)) in enumerate(record.fields.items()):
            if at < len(given):
                holder = f"{record.name}.{name}"
                values.append(self.given(given[at].span, None, holder, spelling, kind, given[at]))
            else:
                values.append(literal(default, kind, span, self._wide) or tree.Invalid(span))
        return values

    def _field(self, node: Apply, operands: list[Node]) -> Node:
        span, record = node.span, kind_of(operands[0])
        if not isinstance(record, RecordKind) or node.field not in record.fields:
            self._mistakes.unknown_field(span, node.field, operands[0])
            return tree.Invalid(span)
        spelling, kind, _ = record.fields[node.field]
        holder = f"{record.name}.{node.field}"
        values = [self.given(span, node.op, holder, spelling, kind, each) for each in operands[1:]]
        values = [self._signed(node, each) for each in values]
        return Apply(span, node.primitive, [operands[0], *values], kind, node.field)
