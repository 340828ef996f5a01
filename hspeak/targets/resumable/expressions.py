"""Lowers an expression to the instructions that it needs, and a pure value."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from compat.base.kinds import NUMBER, TEXT, ValueKind
from hspeak.language.compiler import tree
from hspeak.language.compiler.primitives import Primitive
from hspeak.language.compiler.symbols import Callee, Command, Op, ScriptSymbol
from hspeak.language.syntax.source import Span
from hspeak.targets.resumable import form
from hspeak.targets.resumable.form import Block, NumberConstant, Operation, Slot, Unit, Value
from hspeak.targets.resumable.lines import LINE_EVENT, Lines
from hspeak.targets.resumable.slots import Slots

WAIT, RUN_SCRIPT_BY_ID = 1, 176
ZERO = NumberConstant(0)

# Back ends have limits on nesting, so a taller value goes into a temporary.
_TALLEST_VALUE = 16
_CHANGES = {Op.INCREMENT: Op.ADD, Op.DECREMENT: Op.SUBTRACT}


#: Whether a call has to be ready for its thread to stop.
MayStop = Callable[[Callee], bool]


def has_effect(callee: Callee) -> bool:
    return bool(callee.effect)


class ExpressionLowering:
    def __init__(
        self,
        slots: Slots,
        units: Mapping[ScriptSymbol | tree.NewScript, Unit],
        lines: Lines | None,
        may_stop: MayStop,
    ) -> None:
        self._may_stop = may_stop
        self.slots = slots
        self._lines = lines
        self._units = units
        self.block: Block = []

    def emit(self, instruction: form.Instruction) -> None:
        self.block.append(instruction)

    def announcement(self, node: tree.Node | ScriptSymbol, again: bool = False) -> Block:
        """The line event, if there is one, for reaching `node` or going round it `again`."""
        number = self._lines.number(node, again) if self._lines else None
        if number is None or node.span is None:
            return []
        event = form.StoppingCall(node.span, LINE_EVENT, [NumberConstant(number)])
        self.slots.outlast(event, None)
        return [event]

    @contextmanager
    def into(self, block: Block) -> Iterator[None]:
        """Emit into `block`, and afterwards free the temporaries that it took."""
        outer, top = self.block, self.slots.top
        self.block = block
        yield
        self.block, self.slots.top = outer, top

    def value(self, node: tree.Node, used: bool = True) -> Value:
        """The value must be used before anything else is emitted, or else be passed to `keep`."""
        match node:
            case tree.Number() | tree.Id():
                return NumberConstant(node.value)
            case tree.Read():
                return self.slots.place(node.variable)
            case tree.Decimal():
                return form.DecimalConstant(node.value, node.wide)
            case tree.Text():
                return form.TextConstant(node.value, node.wide)
            case tree.Math():
                return self._math(node)
            case tree.Assign():
                return self._assign(node)
            case tree.Call():
                top = self.slots.top
                return self.call(node, self.values(node.arguments), top, used)
            case tree.NewScript():
                return self._start(node, used)
            case tree.Branches():
                for branch in node.branches:
                    self._start(branch, used=False)
                return self.value(node.ending, used)
            case tree.Apply():
                return self._apply(node, used)
        raise AssertionError(f"{type(node).__name__} is not an expression")

    def values(self, nodes: Sequence[tree.Node]) -> list[Value]:
        """A variable is read when its turn comes, so it is kept if a later node could change it."""
        last_impure = max(
            (at for at, node in enumerate(nodes) if not tree.is_pure(node)), default=0
        )
        values = []
        for at, node in enumerate(nodes):
            top = self.slots.top
            value = self.value(node)
            values.append(self.keep(node, value, top) if at < last_impure else value)
        return values

    def keep(self, node: tree.Node, value: Value, top: int) -> Value:
        """Fix a value as it is now. It may use the temporaries from `top`, which are then freed."""
        if isinstance(value, (NumberConstant, form.TextConstant)):
            return value
        return self.slots.keep(self.store(node.span, value, top), node)

    def store(self, span: Span, value: Value, top: int) -> Slot:
        self.slots.top = top
        slot = self.slots.take()
        if value != slot:
            self.emit(form.Store(span, slot, value))
        return slot

    def call(self, node: tree.Call, arguments: list[Value], top: int, used: bool) -> Value:
        self.slots.top = top
        callee, arguments = self._callee(node.target, arguments)
        if not (self._may_stop(node.target) or (self._lines and isinstance(callee, Unit))):
            target = self.slots.take() if used else None
            takes_text = any(
                tree.kind_of(each) is TEXT
                for each in node.arguments
                if type(each) not in (tree.Number, tree.Text)
            )
            self.emit(form.PlainCall(node.span, target, callee, arguments, takes_text))
            return target or ZERO
        # A sleep gives no result, so that the commonest switch need not clear the last one.
        sleeps = isinstance(callee, Command) and callee.id == WAIT
        return self._stop(
            node, form.StoppingCall(node.span, callee, arguments), used and not sleeps
        )

    def _callee(self, target: Callee, given: list[Value]) -> tuple[Command | Unit, list[Value]]:
        if isinstance(target, Command):
            return target, given
        assert isinstance(target, ScriptSymbol)
        count = len(target.parameters)
        arguments = given[:count] + [ZERO] * (count - len(given))
        return self._units[target], self.slots.lists(target.lineage[:-1]) + arguments

    def _stop(self, node: tree.Node, instruction: form.Stop, used: bool) -> Value:
        self.slots.outlast(instruction, node)
        self.emit(instruction)
        kind = tree.kind_of(node)
        result = form.Result() if kind is NUMBER else form.ValueResult(kind)
        return self.store(instruction.span, result, self.slots.top) if used else ZERO

    def _apply(self, node: tree.Apply, used: bool) -> Value:
        top = self.slots.top
        operands = self.values(node.operands)
        self.slots.top = top
        target = self.slots.take() if used else None
        kinds = node.kind, tree.kind_of(node.operands[0]) if operands else node.kind
        self.emit(
            form.Perform(node.span, target, node.primitive, operands, *kinds, node.field, node.op)
        )
        return target or ZERO

    def perform(
        self,
        span: Span,
        primitive: Primitive,
        operands: list[Value],
        kind: ValueKind,
        op: Op | None = None,
    ) -> Slot:
        """One that the tree has no node for, and that does not depend on its subject's kind."""
        target = self.slots.take()
        self.emit(form.Perform(span, target, primitive, operands, kind, kind, op=op))
        return target

    def _math(self, node: tree.Math) -> Value:
        top = self.slots.top
        if node.op in (Op.LOG_AND, Op.LOG_OR) and not tree.is_pure(node.operands[1]):
            return self._short_circuit(node)
        operands = self.values(node.operands)
        if not node.acts:
            value = Operation(node.op, operands)
            return value if value.height < _TALLEST_VALUE else self.store(node.span, value, top)
        # The engine leaves behind the last thing that it had to work out.
        leftover: Value = ZERO
        for operand, lowered in zip(node.operands, operands, strict=True):
            leftover = leftover if is_leaf(operand) else lowered
        self.slots.top = top
        target = self.slots.take()
        self.emit(form.Compute(node.span, target, node.op, operands, leftover))
        return target

    def _short_circuit(self, node: tree.Math) -> Value:
        left, right = node.operands
        top = self.slots.top
        result = self.store(node.span, truth(self.value(left)), top)
        undecided = result if node.op is Op.LOG_AND else negation(result)
        branch = form.Conditional(node.span, undecided, [], [])
        with self.into(branch.then):
            self.emit(form.Store(node.span, result, truth(self.value(right))))
        self.emit(branch)
        return result

    def _assign(self, node: tree.Assign) -> Value:
        top, target = self.slots.top, self.slots.place(node.variable)
        if node.variable.kind is TEXT and (more := _added_text(node)):
            self.emit(form.Extend(node.span, target, self.value(more)))
            self.slots.top = top
            return target
        value = self.value(node.value)
        kind, change = node.variable.kind, _CHANGES.get(node.op)
        if change and kind is NUMBER:
            value = Operation(change, [target, value])
        elif change:
            value = self.perform(node.span, Primitive.CALCULATE, [target, value], kind, change)
        self.emit(form.Store(node.span, target, value))
        self.slots.top = top
        return target

    def _start(self, node: tree.NewScript, used: bool) -> Value:
        top, unit, call = self.slots.top, self._units[node], node.only_call
        known_by: Value = ZERO
        if call and node.prepared_call:
            self.block += self.announcement(call)
            arguments = self._prepare(call)
            known_by = arguments[0] if _runs_by_id(call) else ZERO
            if isinstance(call.target, ScriptSymbol):
                callee, arguments = self._callee(call.target, arguments)
                assert isinstance(callee, Unit)
                unit = callee
            else:
                arguments = [each for each in arguments if not isinstance(each, form.TextConstant)]
        else:
            arguments = self.slots.lists(unit.script.lineage)
            if call and isinstance(call.target, ScriptSymbol):
                known_by = NumberConstant((call.target.original or call.target).id)
            elif call and _runs_by_id(call) and is_leaf(call.arguments[0]):
                known_by = self.value(call.arguments[0])
        self.slots.top = top
        given = node.span, unit, arguments, node.paused, known_by
        start = (
            form.StartBranch(*given, node) if isinstance(node, tree.Branch) else form.Start(*given)
        )
        return self._stop(node, start, used)

    def _prepare(self, call: tree.Call) -> list[Value]:
        """Evaluate a child's arguments, unless legacy mode is about to skip it (section 7)."""
        if all(map(tree.is_pure, call.arguments)):
            return self.values(call.arguments)
        arguments: list[Value] = []
        for node in call.arguments:
            if isinstance(node, tree.Text):
                arguments.append(self.value(node))
                continue
            slot = self.store(node.span, ZERO, self.slots.top)
            branch = form.Conditional(node.span, form.Multitasking(), [], [])
            with self.into(branch.then):
                self.emit(form.Store(node.span, slot, self.value(node)))
            self.emit(branch)
            arguments.append(self.slots.keep(slot, node))
        return arguments


def _added_text(node: tree.Assign) -> tree.Node | None:
    """The `more` of `t += more`, or of a `t := t + more` that does just the same."""
    if node.op is Op.INCREMENT:
        return node.value
    match node.value:
        case tree.Apply(primitive=Primitive.JOIN, operands=[tree.Read() as first, *rest]):
            is_quiet = all(tree.is_pure(it) or type(it) is tree.Apply for it in tree.walk(rest))
            if first.variable is node.variable and is_quiet:
                return replace(node.value, operands=rest)
    return None


def _runs_by_id(call: tree.Call) -> bool:
    target = call.target
    return isinstance(target, Command) and target.id == RUN_SCRIPT_BY_ID and bool(call.arguments)


def is_leaf(node: tree.Node) -> bool:
    return isinstance(node, (tree.Number, tree.Id, tree.Read))


def negation(value: Value) -> Value:
    return Operation(Op.NOT, [value])


def truth(value: Value) -> Value:
    return Operation(Op.NOT_EQUAL, [value, ZERO])
