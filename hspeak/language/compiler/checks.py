"""The warnings that must wait until every script is known."""

from collections.abc import Iterable, Iterator, Sequence

from compat.base.text import fold
from hspeak.language.compiler import tree
from hspeak.language.compiler.declarations import Layer
from hspeak.language.compiler.outlines import Outline
from hspeak.language.compiler.symbols import (
    Command,
    Effect,
    Global,
    Local,
    Op,
    ScriptSymbol,
    Variable,
    Word,
)
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.source import Span

_JOINS = ("waitforscript", "waitforchildscripts")
_TAKE_HANDLES = {
    *("killscript", "pausescript", "resumescript", "unpausescript", "waitforscript"),
    *("scriptisrunning", "scriptispaused", "parentscript"),
}


def check_unused(
    game: Layer, blocks: dict[ScriptSymbol, list[tree.NewScript]], report: Report
) -> None:
    """Warn of variables that nothing reads or sets."""
    scripts = [outline.script for outline in game.outlines]
    bodies = [script.body for script in scripts]
    bodies += [block.body for found in blocks.values() for block in found]
    nodes = [node for body in bodies for node in tree.walk(body)]
    used = {tree.variable_of(node) for node in nodes}
    referred_to = {node.value for node in nodes if isinstance(node, tree.Id)}
    variables: list[Variable] = [
        symbol
        for symbol in game.scope.names.values()
        if isinstance(symbol, Global) and symbol.id not in referred_to
    ]
    variables += [local for script in scripts for local in script.locals]
    for variable in variables:
        if variable not in used and variable.span:
            report.tell("unused", variable.span, name=variable.spelling)


def check_handles(outline: Outline, blocks: Iterable[tree.NewScript], report: Report) -> None:
    """Warn of a script's id or name where its handle is wanted."""
    if _TAKE_HANDLES.isdisjoint(outline.block.words):
        return
    for body in (outline.script.body, *(block.body for block in blocks)):
        for node in tree.walk(body):
            match node:
                case tree.Call(target=Command() as command, arguments=[first, *_]) if (
                    fold(command.spelling) in _TAKE_HANDLES
                ):
                    _check_handle(command, first, report)


def _check_handle(command: Command, given: tree.Node, report: Report) -> None:
    match given:
        case tree.Id():
            report.tell("id-for-handle", given.span, command=command.spelling)
        case tree.Call(target=ScriptSymbol() as named) if not any(
            map(_returns, tree.walk(named.body))
        ):
            report.tell("name-for-handle", given.span, command=command.spelling)


def _returns(node: tree.Node) -> bool:
    return isinstance(node, tree.Return) or (isinstance(node, tree.Exit) and bool(node.value))


def check_finally_blocks(blocks: list[tree.NewScript], report: Report) -> None:
    """Refuse a wait in a `finally`. Where `run script by id` leads is known only when it runs."""
    for block in blocks:
        for node in tree.walk(block.body) if isinstance(block, tree.Finally) else ():
            if isinstance(node, tree.Call) and (wait := _wait_reached(node)):
                if wait is node or wait.span.source.library:
                    report.tell("bad-finally.waits", node.span)
                else:
                    report.tell(
                        "bad-finally.calls", node.span, wait=wait.span.spelling, place=wait.span
                    )
                break


def _wait_reached(call: tree.Call) -> tree.Call | None:
    pending, seen = [call], set[ScriptSymbol]()
    for each in pending:
        target = each.target
        if target.effect is not Effect.WAITS or target in seen:
            continue
        if isinstance(target, ScriptSymbol):
            seen.add(target)
            pending += [node for node in tree.walk(target.body) if isinstance(node, tree.Call)]
        elif fold(target.spelling) != "runscriptbyid":
            return each
    return None


def check_first_of(blocks: list[tree.NewScript], report: Report) -> None:
    """Warn of a branch that never waits, since the others then have no chance."""
    for block in blocks:
        is_rival = isinstance(block, tree.Branch) and block.word is Word.FIRST_OF
        if is_rival and not any(_waits(block.body)):
            report.tell("wins-at-once", block.span)


def check_late_counters(script: ScriptSymbol, blocks: list[tree.NewScript], report: Report) -> None:
    """Warn of a `new script` block that reads a loop's counter after the loop has moved on."""
    reported: set[tuple[tree.NewScript, Variable]] = set()
    threads = [script.body, *(block.body for block in blocks if not block.prepared_call)]
    for loop in (node for body in threads for node in tree.walk(body)):
        if not isinstance(loop, (tree.For, tree.ForEach, tree.While)):
            continue
        started = [node for node in tree.walk(loop.body) if type(node) is tree.NewScript]
        counters = _counters(loop) if started and not _awaits_them(loop) else set()
        counters |= _copies([*loop.body, *(node for it in started for node in it.body)], counters)
        for block in started if counters else ():
            for counter, span in _LateReads(block, counters).found.items():
                if (block, counter) not in reported:
                    reported.add((block, counter))
                    report.tell("late-counter", span, name=counter.spelling, line=loop.span.line)


def _counters(loop: tree.For | tree.ForEach | tree.While) -> set[Variable]:
    """A `while` loop's counters are the locals that it both tests and changes."""
    if isinstance(loop, tree.For):
        return {loop.counter}
    if isinstance(loop, tree.ForEach):
        return {loop.variable}
    tested = {tree.variable_of(node) for node in tree.walk([loop.condition])}
    changed = {node.variable for node in tree.walk([loop]) if isinstance(node, tree.Assign)}
    return {variable for variable in changed if variable in tested and isinstance(variable, Local)}


def _copies(body: list[tree.Node], counters: set[Variable]) -> set[Variable]:
    """A block has no variables of its own, so a copy moves on just as its counter does."""
    return {
        node.variable
        for node in tree.walk(body if counters else [])
        if isinstance(node, tree.Assign)
        and node.op is Op.SET_VARIABLE
        and tree.variable_of(node.value) in counters
    }


def _awaits_them(loop: tree.For | tree.ForEach | tree.While) -> bool:
    """Whether each pass ends by waiting for scripts."""
    last = loop.body[-1]
    return isinstance(last, tree.Call) and fold(last.target.spelling) in _JOINS


class _LateReads:
    """Follows a block in the order that it runs, noting the first late read of each counter."""

    def __init__(self, block: tree.NewScript, counters: set[Variable]) -> None:
        self._counters = counters
        self._followed: set[tuple[ScriptSymbol, bool]] = set()
        self.found: dict[Variable, Span] = {}
        self._start(block, waited=False)

    def _start(self, block: tree.NewScript, waited: bool) -> None:
        if call := block.prepared_call:
            self._visit_all(call.arguments, waited)
            self._enter(call, waited or block.paused)
        else:
            self._visit_all(block.body, waited or block.paused)

    def _visit_all(self, nodes: Sequence[tree.Node], waited: bool) -> bool:
        for node in nodes:
            waited = self._visit(node, waited)
        return waited

    def _visit(self, node: tree.Node, waited: bool) -> bool:
        """Return whether there may have been a wait by the time `node` is done."""
        match node:
            case tree.Read() if waited and node.variable in self._counters:
                self.found.setdefault(node.variable, node.span)
            case tree.NewScript():
                self._start(node, waited)
                return waited
            case tree.Call():
                return self._enter(node, self._visit_all(node.arguments, waited))
            case tree.If():
                waited = self._visit(node.condition, waited)
                return self._visit_all(node.then, waited) | self._visit_all(node.otherwise, waited)
            case tree.Switch():
                waited = self._visit(node.subject, waited)
                outcomes = [self._visit(case, waited) for case in node.cases]
                return any(outcomes)
            case tree.For():
                waited = self._visit_all((node.first, node.last, node.step), waited)
                return self._visit_all(node.body, waited or any(_waits(node.body)))
            case tree.ForEach():
                waited = self._visit(node.items, waited)
                return self._visit_all(node.body, waited or any(_waits(node.body)))
            case tree.While():
                waited = waited or any(_waits([node]))
        return self._visit_all(tree.children(node), waited)

    def _enter(self, call: tree.Call, waited: bool) -> bool:
        target = call.target
        if (
            isinstance(target, ScriptSymbol)
            and target.parent
            and (target, waited) not in self._followed
        ):
            self._followed.add((target, waited))
            self._visit_all(target.body, waited)
        return waited or target.effect is Effect.WAITS


def _waits(block: Sequence[tree.Node]) -> Iterator[bool]:
    calls = (node for node in tree.walk(block) if isinstance(node, tree.Call))
    return (call.target.effect is Effect.WAITS for call in calls)
