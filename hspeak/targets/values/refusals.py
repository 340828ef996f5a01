"""Refuses the values that the engine cannot hold, and the globals that would clash with them."""

from collections.abc import Iterator

from compat.base.kinds import has_fraction
from compat.base.text import fold
from hspeak.language.compiler import tree
from hspeak.language.compiler.declarations import MAX_GLOBAL
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Command, Global, Op, RecordSymbol
from hspeak.language.scripts import authors_nodes, is_authors
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.source import Span
from hspeak.targets.values.layout import (
    READ_GLOBAL,
    WRITE_GLOBAL,
    HeapRange,
    chosen_ends,
    value_globals,
)

#: Besides two for each global that holds a value, and for each kind of record.
_FEWEST_GLOBALS = 200


def check_values(program: Program, report: Report, counter: int | None) -> None:
    """`counter` is the global that the dispatcher takes, if there is one."""
    for span in {(it.source, it.line): it for it in _fractions(program)}.values():
        report.tell("fraction-in-engine", span)
    heap = HeapRange.of(program)
    fewest = _FEWEST_GLOBALS + 2 * (len(value_globals(program)) + len(program.records))
    chosen = [each.span for each in chosen_ends(program) if each and each.span]
    if chosen and not (heap.first > 0 and heap.last <= MAX_GLOBAL and heap.size >= fewest):
        report.tell("value-globals.range", chosen[-1], fewest=fewest, most=MAX_GLOBAL)
        return
    in_use = [*_globals_in_use(program)]
    if counter is not None and heap.has(counter):
        named = program.scope.find(fold("multitasking global"))
        in_use.append((counter, named.span if named and named.span else chosen[-1]))
    for id, span in in_use:
        if heap.has(id):
            report.tell("value-globals.taken", span, id=id, low=heap.first, high=heap.last)


def _fractions(program: Program) -> Iterator[Span]:
    """Where they are written or made. The lines that only pass them on are not at fault."""
    made = [node for node in authors_nodes(program) if has_fraction(tree.kind_of(node))]
    written = [
        each for each in made if isinstance(each, tree.Decimal) and "." in each.span.spelling
    ]
    roots = [each for each in made if isinstance(each, tree.Apply) and each.op is Op.SQRT]
    places = [each.span for each in written + roots]
    for record in program.scope.names.values():
        if isinstance(record, RecordSymbol):
            fields = record.kind.fields.items()
            places += (record.places[name] for name, it in fields if _is_fractional(it.default))
    for script in filter(is_authors, program.scripts):
        given = (
            script.locals[at] for at, it in script.value_defaults.items() if _is_fractional(it)
        )
        places += (each.span for each in given if each.span)
    yield from places or (each.span for each in made[:1])


def _is_fractional(default: object) -> bool:
    if isinstance(default, list):
        return any(map(_is_fractional, default))
    return isinstance(default, float)


def _globals_in_use(program: Program) -> Iterator[tuple[int, Span]]:
    moved = {*value_globals(program)}
    for symbol in program.scope.names.values():
        if isinstance(symbol, Global) and symbol.span and symbol not in moved:
            yield symbol.id, symbol.span
    for node in authors_nodes(program):
        match node:
            case tree.Call(target=Command(id=command), arguments=[tree.Number(value=id), *_]) if (
                command in (READ_GLOBAL, WRITE_GLOBAL)
            ):
                yield id, node.span
