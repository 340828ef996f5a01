"""Converts a script's statements, and sees that its roots are made and freed."""

from dataclasses import replace

from compat.base.kinds import NUMBER, TEXT, ListKind
from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import Effect, Local, Op, ScriptSymbol
from hspeak.language.compiler.tree import Node, kind_of
from hspeak.language.scripts import is_blocking, place_of
from hspeak.targets.values.collecting import holds_over_a_stop, lists_to_make
from hspeak.targets.values.context import add_variable
from hspeak.targets.values.expressions import Expressions, takes_values
from hspeak.targets.values.layout import OWNED_ROOTS
from hspeak.targets.values.nodes import Nodes, steps_of


class Body(Expressions):
    """Run it under `recursion.unlimited`."""

    #: Holds what `return` gave, if that is a value and the script goes on afterwards.
    _result: Local | None = None
    #: Holds the result while the roots are freed.
    _given: Local | None = None
    #: Whether it has a `finally`, which runs after any exit.
    _tidies = False

    def convert(self) -> None:
        original, roots = self._original, self._roots
        nodes, statements = self._context.at(place_of(original)), original.body
        self._tidies = any(isinstance(each, tree.Finally) for each in tree.walk(statements))
        if original.result is not NUMBER:
            statements = self._with_result(statements)
        body = self._block(statements)
        start = [
            self.assign(nodes, each, nodes.call("new list", nodes.type_of(each.kind)))
            for each in lists_to_make(original)
        ]
        if roots.count or original.result is not NUMBER:
            body = self._with_ends(body, 0)
            body += [] if body and isinstance(body[-1], tree.Exit) else self._end(nodes, None)[:-1]
        if roots.count:
            start = self._beginning(nodes) + start
        first = int(is_blocking(original))
        roots.script.body = body[:first] + start + body[first:]

    # Beginning and ending

    def _with_result(self, statements: tree.Block) -> tree.Block:
        """So that the last statement is an exit."""
        match statements:
            case [*statements, tree.Return(span, value)]:
                last: Node = tree.Exit(span, value)
            case _:
                last = tree.Exit(place_of(self._original), None)
        if self._tidies or any(isinstance(each, tree.Return) for each in tree.walk(statements)):
            self._result = add_variable(self._roots.script, "result")
            if self._collecting.in_script(self._original):
                self._roots.add(self._result)
        return [*statements, last]

    @property
    def _is_owned(self) -> bool:
        return self._original in self._context.killable

    def _beginning(self, nodes: Nodes) -> tree.Block:
        roots, script = self._roots, self._roots.script
        steps = [nodes.assign(roots.record, nodes.call("new roots", roots.count))]
        steps += (roots.note(nodes, it, nodes.of(it)) for it in script.parameters if roots.has(it))
        if self._is_owned:
            owned = Local(OWNED_ROOTS + "'" * len(script.lineage), script, shared=True)
            script.locals.append(owned)
            script.layout = [owned]
            steps.append(nodes.assign(owned, roots.record))
        elif self._tidies:
            steps.append(tree.Finally(nodes.span, [nodes.call("free roots", roots.record)], False))
        return steps

    def _with_ends(self, block: tree.Block, depth: int) -> tree.Block:
        """Add to each way out of the script. `depth` counts the `do` blocks around these."""
        result: tree.Block = []
        for node in block:
            nodes = self._context.at(node.span)
            match node:
                case tree.Exit():
                    result += self._end(nodes, node.value)
                    continue
                case tree.Return() if self._result:
                    node = self._giving(nodes, node.value)
                case tree.Break() | tree.Continue():
                    result += self._before_jump(nodes, node, depth)
                case tree.If():
                    node.then = self._with_ends(node.then, depth)
                    node.otherwise = self._with_ends(node.otherwise, depth)
                case tree.Do() | tree.While() | tree.For():
                    node.body = self._with_ends(node.body, depth + 1)
                case tree.Switch():
                    for case in node.cases:
                        case.body = self._with_ends(case.body, depth + 1)
            result.append(node)
        return result

    def _giving(self, nodes: Nodes, value: Node) -> Node:
        assert self._result
        setting = nodes.assign(self._result, value)
        is_root = self._roots.has(self._result)
        return self._roots.note(nodes, self._result, setting) if is_root else setting

    def _before_jump(
        self, nodes: Nodes, jump: tree.Break | tree.Continue, depth: int
    ) -> tree.Block:
        """One that has too few `do` blocks around it ends the script."""
        if isinstance(jump.levels, tree.Number) and jump.levels.value <= depth:
            return []
        *steps, last = self._end(nodes, None)
        if isinstance(last, tree.Exit) and last.value:
            steps.append(tree.Return(nodes.span, last.value))
        if isinstance(jump.levels, tree.Number):
            return steps
        levels = add_variable(self._roots.script, "levels")
        leaves = nodes.math(Op.GREATER_THAN, nodes.assign(levels, jump.levels), depth)
        jump.levels = nodes.of(levels)
        return [nodes.when(leaves, *steps)]

    def _end(self, nodes: Nodes, value: Node | None) -> tree.Block:
        """The last of these is an exit."""
        roots, kind, steps = self._roots, self._original.result, []
        if value is None and kind is not NUMBER:
            value = nodes.of(self._result or 0)
            if isinstance(kind, ListKind):
                value = nodes.call("list or new", value, nodes.type_of(kind))
        if value and self._result and self._tidies:
            steps, value = [self._giving(nodes, value)], nodes.of(self._result)
        if self._is_owned:
            # Blocks can keep the record for much longer.
            is_outlived = self._original in self._context.program.blocks
            tidying = roots.forget_private(nodes) if is_outlived else []
        else:
            tidying = [nodes.call("free roots", roots.record)] * bool(
                roots.count and not self._tidies
            )
        if value and tidying and not tree.is_pure(value):
            given = self._given = self._given or add_variable(roots.script, "given")
            steps, value = [nodes.assign(given, value)], nodes.of(given)
        return [*steps, *tidying, tree.Exit(nodes.span, value)]

    # Statements

    def _block(self, block: tree.Block) -> tree.Block:
        roots, converted = self._roots, []
        for node in block:
            nodes, outer, roots.stale = self._context.at(node.span), roots.stale, {}
            with roots.temporaries():
                converted += self._statement(node, nodes)
            if not isinstance(node, tree.Exit | tree.Break | tree.Continue):
                converted += (roots.note(nodes, each, nodes.of(0)) for each in roots.stale)
            roots.stale = outer
        return converted

    def _statement(self, node: Node, nodes: Nodes) -> tree.Block:
        span, value, block = node.span, self.value, self._block
        match node:
            case tree.If():
                condition = value(node.condition)
                return [tree.If(span, condition, block(node.then), block(node.otherwise))]
            case tree.Do():
                return [tree.Do(span, block(node.body))]
            case tree.While():
                return [tree.While(span, value(node.condition), block(node.body))]
            case tree.For():
                counter = self._context.variable(node.counter)
                bounds = value(node.first), value(node.last), value(node.step)
                return [tree.For(span, counter, *bounds, block(node.body))]
            case tree.ForEach():
                return self._for_each(node, nodes)
            case tree.Switch():
                return self._switch(node, nodes)
            case tree.Break() | tree.Continue():
                return [replace(node, levels=value(node.levels))]
            case tree.Return():
                return [tree.Return(span, value(node.value))]
            case tree.Exit():
                return [tree.Exit(span, node.value and value(node.value))]
        return steps_of(value(node, used=False))

    def _for_each(self, node: tree.ForEach, nodes: Nodes) -> tree.Block:
        setting = tree.Assign(node.span, Op.SET_VARIABLE, node.variable, nodes.of(0))
        items, holding = self.hold(nodes, node.items, [setting, *node.body])
        index = self._roots.temporary()
        more = nodes.math(Op.LESS_THAN, nodes.assign(index, 1, Op.INCREMENT), nodes.length(items))
        address = nodes.math(Op.ADD, nodes.call("read global", replace(items)), index)
        item = self.assign(nodes, node.variable, nodes.call("read global", address))
        loop = tree.While(node.span, more, [item, *self._block(node.body)])
        return [*holding, nodes.assign(index, -1), loop]

    def _switch(self, node: tree.Switch, nodes: Nodes) -> tree.Block:
        written = [case.labels for case in node.cases]
        with self._roots.temporaries():
            if kind_of(node.subject) is TEXT:
                text, holding = self.hold(
                    nodes, node.subject, [it for each in written for it in each]
                )
                subject = nodes.of(1)
                labels: list[tree.Block] = [
                    [nodes.call("same values", replace(text), self.value(it)) for it in each]
                    for each in written
                ]
            else:
                subject, holding = self.value(node.subject), []
                labels = [[*map(self.value, each)] for each in written]
        pairs = zip(node.cases, labels, strict=True)
        cases = [tree.Case(case.span, each, self._block(case.body)) for case, each in pairs]
        return [*holding, tree.Switch(node.span, subject, cases)]

    # Blocks that run apart

    def _compound(self, node: Node, nodes: Nodes, used: bool) -> Node:
        match node:
            case tree.Branches():
                branches = [replace(each, body=self._apart(each)) for each in node.branches]
                return tree.Branches(node.span, branches, self.value(node.ending))
            case tree.NewScript(paused=True, only_call=tree.Call() as call):
                return self._paused(node, self.stand_in(call), nodes)
            case tree.NewScript():
                return replace(node, body=self._apart(node))
        return super()._compound(node, nodes, used)

    def _apart(self, block: tree.NewScript) -> tree.Block:
        body, call = block.body, block.only_call
        if self._is_owned and holds_over_a_stop(body):
            # Many threads can be in one block at once, and each needs temporaries of its own.
            script = self._context.new_script("block", block.span, parent=self._original)
            script.body, script.effect = body, Effect.WAITS
            self._context.killable.add(script)
            body, call = [tree.Call(block.span, script, [])], None
        with self._roots.for_another_thread():
            if call and takes_values(call):
                return [self.plain_call(call)]
            converted = self._block(body)
        match converted:
            # A block that is one call is known by what it calls, and may have its arguments early.
            case [tree.Call(target=target)] if not (call and target is call.target):
                return [tree.Do(block.span, converted)]
        return converted

    def _paused(self, block: tree.NewScript, call: tree.Call, nodes: Nodes) -> Node:
        """Until it begins, its arguments are only in the dispatcher's frame."""
        if not takes_values(call):
            return replace(block, body=[self.plain_call(call)])
        given, kept = [], []
        for argument in call.arguments:
            value = self.value(argument)
            if (kind := kind_of(argument)) is not NUMBER:
                variable, value = self._roots.keep(nodes, value, kind, used=True)
                kept.append(variable)
            given.append(value)
        target = call.target
        target = self._context.script(target) if isinstance(target, ScriptSymbol) else target
        handle: Node = replace(block, body=[tree.Call(call.span, target, given)])
        for variable in kept:
            self._context.pauses_with_values = True
            handle = nodes.call("keep argument", handle, variable)
        return handle
