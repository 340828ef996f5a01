"""Lowers a routine's statements to `If`, `Loop` and `Jump`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import cast

from compat.base.kinds import NUMBER, ListKind
from hspeak.language.compiler import tree
from hspeak.language.compiler.primitives import Primitive
from hspeak.language.compiler.symbols import Command, Op, ScriptSymbol
from hspeak.language.syntax.source import Span
from hspeak.targets.resumable import form
from hspeak.targets.resumable.expressions import (
    ZERO,
    ExpressionLowering,
    MayStop,
    has_effect,
    is_leaf,
    negation,
)
from hspeak.targets.resumable.form import Block, NumberConstant, Operation, Unit, Value
from hspeak.targets.resumable.lines import Lines
from hspeak.targets.resumable.slots import Slots

_BEGIN_FINALLY = Command("_begin finally", 10_021, [])
_END_FINALLY = Command("_end finally", 10_022, [])


@dataclass(slots=True, repr=False)
class _Do:
    """An enclosing `do`, which `break` and `continue` count."""

    node: tree.Node
    loop: form.Loop
    #: What must happen before it starts again.
    advance: form.Store | None = None
    left: bool = False
    repeated: bool = False


class Lowering(ExpressionLowering):
    def __init__(
        self,
        unit: Unit,
        slots: Slots,
        units: Mapping[ScriptSymbol | tree.NewScript, Unit],
        lines: Lines | None = None,
        may_stop: MayStop = has_effect,
    ) -> None:
        super().__init__(slots, units, lines, may_stop)
        self._unit = unit
        self._enclosing: list[_Do] = []
        self._kind = NUMBER if unit.block else unit.script.result
        self._result: Value = form.blank(self._kind)
        #: Whether each `finally` is armed, in the order of the text.
        self._armed: dict[tree.Finally, form.Slot] = {}
        #: If there are any, all that comes before they are run.
        self._guarded = form.Loop(_span_of(unit), [])

    def body(self) -> Block:
        script, block = self._unit.script, self._unit.block
        span = _span_of(self._unit)
        if block and (call := block.only_call):
            self.emit(form.Leave(span, self._only_call(call, bool(block.prepared_call))))
            return self.block
        if self.slots.to_share:
            self.emit(form.Share(span, *self.slots.to_share))
        for variable in self.slots.to_clear:
            self.emit(form.Store(span, self.slots.place(variable), form.blank(variable.kind)))
        statements = block.body if block else script.body
        if self._unit.is_finally:
            self.emit(begin := form.StoppingCall(span, _BEGIN_FINALLY, []))
            self.slots.outlast(begin, None)
        elif found := [it for it in tree.walk(statements) if isinstance(it, tree.Finally)]:
            return self._with_finally(statements, found)
        # The usual `return`, in last place, needs no variable to hold the result.
        final = statements[-1] if statements and isinstance(statements[-1], tree.Return) else None
        statements = statements[:-1] if final else statements
        if any(isinstance(node, tree.Return) for node in tree.walk(statements)):
            self._make_room_for_result(span)
        self.block += [] if block else self.announcement(script)
        self._statements(statements, self.block)
        self.block += self.announcement(final) if final else []
        self.emit(form.Leave(span, self.value(final.value) if final else self._result))
        return self.block

    def _make_room_for_result(self, span: Span) -> None:
        self._result = self.slots.take_for_result()
        if self._kind is not NUMBER:
            self.emit(form.Store(span, self._result, form.blank(self._kind)))

    def _with_finally(self, statements: tree.Block, found: list[tree.Finally]) -> Block:
        """Every way out of the statements leads to the armed blocks."""
        guarded = self._guarded
        self._make_room_for_result(guarded.span)
        self._armed = {node: self.slots.keep(self.slots.take(), node) for node in found}
        self.slots.saved = self.slots.top
        self.block += [] if self._unit.block else self.announcement(self._unit.script)
        self._statements(statements, guarded.body).append(form.Jump(guarded.span, guarded, False))
        self.emit(guarded)
        for node, is_armed in reversed(self._armed.items()):
            call = form.StoppingCall(node.span, self._units[node], self._shared_lists())
            self.slots.outlast(call, node)
            end = form.PlainCall(node.span, None, _END_FINALLY, [])
            self.emit(form.Conditional(node.span, is_armed, [call, end], []))
        self.emit(form.Leave(guarded.span, self._result))
        return self.block

    def _arm(self, node: tree.Finally) -> None:
        is_armed, flags = self._armed[node], list(self._armed.values())
        later = self.slots.take()
        steps: Block = [form.Store(node.span, later, ZERO)]
        for flag in flags[flags.index(is_armed) + 1 :]:
            steps.append(form.Store(node.span, later, Operation(Op.ADD, [later, flag])))
        steps.append(form.Arm(node.span, self._units[node], self._shared_lists(), later))
        steps.append(form.Store(node.span, is_armed, NumberConstant(1)))
        self.emit(form.Conditional(node.span, is_armed, [], steps))

    def _shared_lists(self) -> list[Value]:
        return self.slots.lists(self._unit.script.lineage)

    def _leave(self, span: Span, value: Value, lingers: bool = False) -> Block:
        if not self._armed:
            return [form.Leave(span, value, lingers)]
        assert isinstance(self._result, form.Slot)
        return [form.Store(span, self._result, value), form.Jump(span, self._guarded, False)]

    def _only_call(self, call: tree.Call, prepared: bool) -> Value:
        top = self.slots.top
        if prepared:
            given = self.slots.meanings.arguments
            arguments = [
                self.value(each) if isinstance(each, tree.Text) else form.Slot(given[each])
                for each in call.arguments
            ]
            return self.call(call, arguments, top, used=True)
        self.block += self.announcement(call)
        arguments = [self._kept(each) for each in call.arguments]
        if not (isinstance(call.target, ScriptSymbol) and call.target.parent):
            # The call must not keep its parent's variables alive (rule 3.3).
            for index in range(self.slots.parameters):
                self.emit(form.Store(call.span, form.Slot(index), ZERO))
        return self.call(call, arguments, top, used=True)

    def _kept(self, node: tree.Node) -> Value:
        top = self.slots.top
        return self.keep(node, self.value(node), top)

    def _statements(self, nodes: tree.Block, block: Block) -> Block:
        for node in nodes:
            with self.into(block):
                self._statement(node)
        return block

    def _statement(self, node: tree.Node) -> None:
        self.block += self.announcement(node)
        match node:
            case tree.If():
                condition = self._condition(node.condition)
                then, otherwise = (
                    self._statements(node.then, []),
                    self._statements(node.otherwise, []),
                )
                self.emit(form.Conditional(node.span, condition, then, otherwise))
            case tree.Do():
                do = _Do(node, form.Loop(node.span, []))
                self._once(do, self._inside(do, node.body, []))
            case tree.While():
                self._while(node)
            case tree.For():
                self._for(node)
            case tree.ForEach():
                self._for_each(node)
            case tree.Switch():
                self._switch(node)
            case tree.Break() | tree.Continue():
                self._jump(node)
            case tree.Return():
                assert isinstance(self._result, form.Slot)
                self.emit(form.Store(node.span, self._result, self.value(node.value)))
            case tree.Exit():
                value = self.value(node.value) if node.value else self._result
                lingers = bool(
                    node.value and not is_leaf(node.value) and tree.kind_of(node.value) is NUMBER
                )
                self.block += self._leave(node.span, value, lingers)
            case tree.Finally():
                self._arm(node)
            case _:
                self.value(node, used=False)

    def _condition(self, node: tree.Node) -> Value:
        """A value that is to be tested at once, so that its temporaries are free again."""
        with self.into(self.block):
            return self.value(node)

    def _inside(self, do: _Do, nodes: tree.Block, block: Block) -> Block:
        self._enclosing.append(do)
        self._statements(nodes, block)
        self._enclosing.pop()
        return block

    def _once(self, do: _Do, block: Block) -> None:
        """Emit a block that needs its loop only if something jumps to it."""
        if do.left or do.repeated:
            do.loop.body = [*block, form.Jump(do.loop.span, do.loop, again=False)]
            self.emit(do.loop)
        else:
            self.block += block

    def _leave_if(self, condition: Value, loop: form.Loop) -> None:
        loop.body.append(
            form.Conditional(loop.span, condition, [form.Jump(loop.span, loop, False)], [])
        )

    def _while(self, node: tree.While) -> None:
        loop = form.Loop(node.span, [])
        with self.into(loop.body):
            condition = self.value(node.condition)
        if not (isinstance(condition, NumberConstant) and condition.value):
            self._leave_if(negation(condition), loop)
        self._inside(_Do(node, loop), node.body, loop.body)
        loop.body += self.announcement(node, again=True)
        self.emit(loop)

    def _for(self, node: tree.For) -> None:
        counter, loop = self.slots.place(node.counter), form.Loop(node.span, [])
        self.emit(form.Store(node.span, counter, self._condition(node.first)))
        last, step = self._kept(node.last), self._kept(node.step)
        above = Operation(Op.GREATER_THAN, [counter, last])
        below = Operation(Op.LESS_THAN, [counter, last])
        if not isinstance(step, NumberConstant):
            rising = Operation(Op.LOG_AND, [above, Operation(Op.GREATER_THAN, [step, ZERO])])
            falling = Operation(Op.LOG_AND, [below, Operation(Op.LESS_THAN, [step, ZERO])])
            self._leave_if(Operation(Op.LOG_OR, [rising, falling]), loop)
        elif step.value:
            self._leave_if(above if step.value > 0 else below, loop)
        advance = form.Store(node.span, counter, Operation(Op.ADD, [counter, step]))
        self._inside(_Do(node, loop, advance), node.body, loop.body)
        loop.body += [*self.announcement(node, again=True), advance]
        if isinstance(counter, form.Slot) and step != ZERO and not _changes_its_counter(node):
            loop.counted = form.Counted(counter, last, step, advance)
        self.emit(loop)

    def _for_each(self, node: tree.ForEach) -> None:
        span, kind, loop = node.span, tree.kind_of(node.items), form.Loop(node.span, [])
        assert isinstance(kind, ListKind)
        items = self._kept(node.items)
        index = self.slots.keep(self.store(span, NumberConstant(-1), self.slots.top), node)
        with self.into(loop.body):
            self.emit(form.Store(span, index, Operation(Op.ADD, [index, NumberConstant(1)])))
            length = self.perform(span, Primitive.LENGTH, [items], NUMBER)
            self._leave_if(Operation(Op.GREATER_THAN_OR_EQUAL_TO, [index, length]), loop)
            item = self.perform(span, Primitive.ITEM, [items, index], kind.item)
            loop.fetch = cast(form.Perform, loop.body[-1])
            if node.variable.kind != kind.item:
                item = self.perform(span, Primitive.TO_FRACTION, [item], node.variable.kind)
            self.emit(form.Store(span, self.slots.place(node.variable), item))
        self._inside(_Do(node, loop), node.body, loop.body)
        loop.body += self.announcement(node, again=True)
        self.emit(loop)

    def _switch(self, node: tree.Switch) -> None:
        # Once a case has matched, the subject's slot is free to hold that case's number.
        top = self.slots.top
        subject = self.store(node.span, self.value(node.subject), top)
        do = _Do(node, form.Loop(node.span, []))
        bodies = []
        for number, case in enumerate(node.cases):
            do.advance = form.Store(case.span, subject, NumberConstant(number + 1))
            bodies.append(self._inside(do, case.body, []))
        self.slots.keep(subject, node.subject)
        if not do.repeated:
            self._once(do, self._choose(node, subject, bodies))
            return
        numbers = [NumberConstant(number) for number in range(len(bodies))]
        self.block += self._choose(
            node, subject, [[form.Store(node.span, subject, n)] for n in numbers]
        )
        chain: Block = []
        for constant, body in zip(reversed(numbers), reversed(bodies), strict=True):
            chain = [
                form.Conditional(node.span, Operation(Op.EQUAL, [subject, constant]), body, chain)
            ]
        self._once(do, chain)

    def _choose(self, node: tree.Switch, subject: form.Slot, bodies: list[Block]) -> Block:
        """Try the labels in order, and run the body that belongs to the first to match."""
        read = tree.Read(node.span, self.slots.stand_in(subject, self._unit.script))
        first: Block = []
        rest = first
        for case, body in zip(node.cases, bodies, strict=True):
            test: tree.Node = tree.Number(case.span, 0)
            for number, label in enumerate(case.labels):
                equal = tree.Math(label.span, Op.EQUAL, [label, read])
                test = tree.Math(label.span, Op.LOG_OR, [test, equal]) if number else equal
            with self.into(rest):
                condition = self.value(test)
            if case is not node.cases[-1]:
                rest.append(branch := form.Conditional(case.span, condition, body, []))
                rest = branch.otherwise
        rest += bodies[-1]
        return first

    def _jump(self, node: tree.Break | tree.Continue) -> None:
        span, again = node.span, isinstance(node, tree.Continue)
        levels = self.value(node.levels)
        refusal = form.Complain(
            span, f"`{'continue' if again else 'break'}` needs a count of 1 or more"
        )
        if isinstance(levels, NumberConstant):
            self.block += self._unwind(span, levels.value, again) if levels.value > 0 else [refusal]
            return
        for count in range(1, len(self._enclosing) + 1):
            matches = Operation(Op.EQUAL, [levels, NumberConstant(count)])
            self.emit(form.Conditional(span, matches, self._unwind(span, count, again), []))
        beyond = self._unwind(span, len(self._enclosing) + 1, again)
        self.emit(
            form.Conditional(span, Operation(Op.GREATER_THAN, [levels, ZERO]), beyond, [refusal])
        )

    def _unwind(self, span: Span, levels: int, again: bool) -> Block:
        if levels > len(self._enclosing):
            end = self._leave(span, self._result)
            message = "`continue` has no loop to go back to, so the script ends"
            return [form.Complain(span, message), *end] if again else end
        do = self._enclosing[-levels]
        do.left, do.repeated = do.left or not again, do.repeated or again
        jump = form.Jump(span, do.loop, again)
        if not again:
            return [jump]
        return [*self.announcement(do.node, again), *filter(None, [do.advance]), jump]


def _span_of(unit: Unit) -> Span:
    span = unit.block.span if unit.block else unit.script.span
    assert span is not None
    return span


def _changes_its_counter(loop: tree.For) -> bool:
    writes = (node for node in tree.walk(loop.body) if not isinstance(node, tree.Read))
    return any(tree.variable_of(node) is loop.counter for node in writes)
