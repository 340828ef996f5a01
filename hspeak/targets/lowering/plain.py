"""Writes a script that cannot stop, as it is."""

from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import Script
from hspeak.targets.lowering import entries
from hspeak.targets.lowering.calls import Argument
from hspeak.targets.lowering.code import Code, TextArgument, call, operation
from hspeak.targets.lowering.run_time_part import run_time_part
from hspeak.targets.lowering.writer import Writer


class PlainScripts:
    """Run it under `recursion.unlimited`."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._page = writer.page
        self._names = writer.names
        self._subscripts = dict(writer.survey.subscripts)
        for script in run_time_part().program.scripts:
            if script.parent:
                self._subscripts.setdefault(script.parent, []).append(script)

    def write(self, script: Script) -> None:
        writer = self._writer
        with entries.heading(writer, script):
            writer.variables(
                [self._names.of(each) for each in script.locals[len(script.parameters) :]]
            )
            if script in writer.survey.entries:
                entries.write_guard(writer, script)
            for subscript in self._subscripts.get(script, ()):
                self.write(subscript)
            # A subscript that can stop is never called, or its parent could stop too.
            if not (script.parent and script.effect):
                self._statements(script.body)

    def _statements(self, block: tree.Block) -> None:
        for node in block:
            self._statement(node)

    def _statement(self, node: tree.Node) -> None:
        page, mark = self._page, self._page.mark(node.span)
        match node:
            case tree.If():
                self._if(node)
            case tree.Do():
                self._block(f"{mark}do (", node.body)
            case tree.While():
                self._block(f"{mark}while ({self._value(node.condition)}) do (", node.body)
            case tree.For():
                bounds = [self._value(each) for each in (node.first, node.last, node.step)]
                heading = call(
                    "for", self._names.of(node.counter), *bounds[: 2 + (bounds[2].text != "1")]
                )
                self._block(f"{mark}{heading} do (", node.body)
            case tree.Switch():
                with page.block(f"{mark}switch ({self._value(node.subject)}) do ("):
                    self._cases(node.cases)
            case tree.Break():
                page.line(f"{mark}break({self._value(node.levels)})")
            case tree.Continue():
                page.line(f"{mark}continue({self._value(node.levels)})")
            case tree.Return():
                page.line(f"{mark}return({self._value(node.value)})")
            case tree.Exit() if node.value:
                page.line(f"{mark}exit returning({self._value(node.value)})")
            case tree.Exit():
                page.line(f"{mark}exit script()")
            case _:
                page.line(mark + self._value(node).text)

    def _block(self, opening: str, body: tree.Block) -> None:
        with self._page.block(opening):
            self._statements(body)

    def _if(self, node: tree.If) -> None:
        page, word = self._page, "if"
        while True:
            page.line(f"{page.mark(node.span)}{word} ({self._value(node.condition)}) then (")
            with page.indented():
                self._statements(node.then)
            if len(node.otherwise) != 1 or not isinstance(node.otherwise[0], tree.If):
                break
            node, word = node.otherwise[0], ") elseif"
        if node.otherwise:
            self._block(") else (", node.otherwise)
        else:
            page.line(")")

    def _cases(self, cases: list[tree.Case]) -> None:
        for case in cases:
            labels = [self._value(label).text for label in case.labels]
            if case is cases[-1]:
                if not (labels or case.body) and cases[1:]:
                    return
                labels.append("else")
            self._block(f"case ({', '.join(labels)}) do (", case.body)

    def _value(self, node: tree.Node) -> Code:
        match node:
            case tree.Number() | tree.Id():
                return self._names.number(node)
            case tree.Read():
                return Code(self._names.of(node.variable))
            case tree.Math():
                operands = [self._value(each) for each in node.operands]
                return operation(node.op, operands, self._page.mark(node.span))
            case tree.Assign():
                sides = Code(self._names.of(node.variable)), self._value(node.value)
                return operation(node.op, sides)
        assert isinstance(node, tree.Call)
        arguments = [self._argument(each) for each in node.arguments]
        return self._writer.calls.write(node.span, node.target, arguments)

    def _argument(self, node: tree.Node) -> Argument:
        return TextArgument(node.value) if isinstance(node, tree.Text) else self._value(node)
