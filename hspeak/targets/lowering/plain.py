"""Writes a script that cannot stop, as it is."""

from compat.base.text import fold
from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import Op, ScriptSymbol
from hspeak.targets.lowering import entries
from hspeak.targets.lowering.calls import Argument
from hspeak.targets.lowering.code import Code, TextArgument, call, operation
from hspeak.targets.lowering.run_time_part import run_time_part
from hspeak.targets.lowering.writer import Writer


class PlainScripts:
    """Run it under `recursion.unlimited`."""

    def __init__(self, writer: Writer, quotes: bool = False) -> None:
        """With `quotes`, each line is shown in a comment, for a script that has been rearranged."""
        self._writer = writer
        self._page = writer.page
        self._names = writer.names
        self._quotes = quotes

    def write(self, script: ScriptSymbol) -> None:
        writer = self._writer
        with entries.heading(writer, script):
            writer.variables(
                [self._names.of(each) for each in script.locals[len(script.parameters) :]]
            )
            if script in writer.survey.entries:
                entries.write_guard(writer, script)
            for subscript in self._subscripts(script):
                self.write(subscript)
            # A subscript that can stop is never called, or its parent could stop too.
            if script not in writer.survey.stopping:
                self._statements(script.body)

    def _subscripts(self, script: ScriptSymbol) -> list[ScriptSymbol]:
        if run_time_part().owns(script):
            return [each for each in run_time_part().program.scripts if each.parent is script]
        return self._writer.survey.subscripts.get(script, [])

    def _statements(self, block: tree.Block) -> None:
        for node in block:
            self.statement(node)

    def statement(self, node: tree.Node) -> None:
        page, mark = self._page, self._page.mark(node.span)
        if self._quotes:
            page.quote(node.span)
        match node:
            case tree.If() if (setting := self._setting(node.condition)) is not None:
                self._statements(node.then if setting else node.otherwise)
            case tree.If():
                self._if(node)
            case tree.Do():
                self._block(f"{mark}do (", node.body)
            case tree.While():
                self._block(f"{mark}while ({self.value(node.condition)}) do (", node.body)
            case tree.For():
                bounds = [self.value(each) for each in (node.first, node.last, node.step)]
                heading = call(
                    "for", self._names.of(node.counter), *bounds[: 2 + (bounds[2].text != "1")]
                )
                self._block(f"{mark}{heading} do (", node.body)
            case tree.Switch():
                with page.block(f"{mark}switch ({self.value(node.subject)}) do ("):
                    self._cases(node.cases)
            case tree.Break():
                page.line(f"{mark}break({self.value(node.levels)})")
            case tree.Continue():
                page.line(f"{mark}continue({self.value(node.levels)})")
            case tree.Return():
                page.line(f"{mark}return({self.value(node.value)})")
            case tree.Exit() if node.value:
                page.line(f"{mark}exit returning({self.value(node.value)})")
            case tree.Exit():
                page.line(f"{mark}exit script()")
            case _ if (code := self.value(node)).number is None:
                page.line(mark + code.text)

    def _setting(self, test: tree.Node) -> bool | None:
        """The outcome, if it tests one of the run-time part's constants that depend on the game."""
        part = run_time_part()
        match test:
            case tree.Math(op=Op.NOT_EQUAL, operands=[tree.Number() as name, tree.Number() as it]):
                is_ours = name.span.source in part.sources
                symbol = part.program.scope.find(fold(name.span.spelling)) if is_ours else None
                if symbol in self._writer.settings:
                    return self._writer.settings[symbol] != it.value
        return None

    def _block(self, opening: str, body: tree.Block) -> None:
        with self._page.block(opening):
            self._statements(body)

    def _if(self, node: tree.If) -> None:
        page, word = self._page, "if"
        while True:
            page.line(f"{page.mark(node.span)}{word} ({self.value(node.condition)}) then (")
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
            labels = [self.value(label).text for label in case.labels]
            if case is cases[-1]:
                if not (labels or case.body) and cases[1:]:
                    return
                labels.append("else")
            self._block(f"case ({', '.join(labels)}) do (", case.body)

    def value(self, node: tree.Node) -> Code:
        match node:
            case tree.Number() | tree.Id():
                return self._names.number(node)
            case tree.Read():
                return Code(self._names.of(node.variable))
            case tree.Math():
                operands = [self.value(each) for each in node.operands]
                return operation(node.op, operands, self._page.mark(node.span))
            case tree.Assign():
                sides = Code(self._names.of(node.variable)), self.value(node.value)
                return operation(node.op, sides)
        assert isinstance(node, tree.Call)
        arguments = [self._argument(each) for each in node.arguments]
        return self._writer.calls.write(node.span, node.target, arguments)

    def _argument(self, node: tree.Node) -> Argument:
        return TextArgument(node.value) if isinstance(node, tree.Text) else self.value(node)
