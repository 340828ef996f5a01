"""Refuses a game that uses something which the run-time part takes for itself."""

from compat.base.text import fold
from compat.data.words import Bit, read_bit
from hspeak.language.compiler import tree
from hspeak.language.compiler.declarations import MAX_GLOBAL
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Constant, Symbol
from hspeak.language.syntax.diagnostics import Report
from hspeak.targets.lowering.names import PREFIX
from hspeak.targets.lowering.survey import Survey, command_id
from hspeak.targets.values.layout import READ_GLOBAL, WRITE_GLOBAL, HeapRange

#: By this a game chooses the global that counts handles.
COUNTER_CONSTANT = "multitasking global"

_LOOKUP_SLICE = 437
_RESERVE = -100021


def handle_counter(program: Program) -> int:
    chosen = program.scope.find(fold(COUNTER_CONSTANT))
    return chosen.value if isinstance(chosen, Constant) else MAX_GLOBAL


def check_clashes(survey: Survey, report: Report) -> None:
    _check_names(survey, report)
    _check_reserve_slice(survey, report)
    if survey.is_legacy:
        return
    _check_counter(survey, report)
    if read_bit(survey.data.general, Bit.NO_IMPLICIT_WAITS):
        assert survey.first_script.span
        report.tell("no-implicit-waits", survey.first_script.span)


def _check_names(survey: Survey, report: Report) -> None:
    symbols: list[Symbol] = [*survey.program.scope.names.values()]
    symbols += [each for script in survey.own for each in script.locals]
    symbols += [script for script in survey.own if script.parent]
    for symbol in symbols:
        if symbol.span and fold(symbol.spelling).startswith(PREFIX):
            report.tell("lowering-clash.prefix", symbol.span, prefix=PREFIX, name=symbol.spelling)


def _check_counter(survey: Survey, report: Report) -> None:
    counter = handle_counter(survey.program)
    if not 0 <= counter <= MAX_GLOBAL:
        chosen = survey.program.scope.find(fold(COUNTER_CONSTANT))
        assert chosen and chosen.span
        report.tell("bad-id.global", chosen.span, most=MAX_GLOBAL)
    places = [survey.globals[counter].span] if counter in survey.globals else []
    for call in survey.calls(READ_GLOBAL, WRITE_GLOBAL):
        if isinstance(id := call.arguments[0], tree.Number) and id.value == counter:
            places.append(call.span)
    for place in filter(None, places):
        below = HeapRange.of(survey.program).first if survey.program.uses_values else MAX_GLOBAL
        unused = max(set(range(below)) - survey.globals.keys(), default=0)
        report.tell(
            "lowering-clash.counter",
            place,
            counter=counter,
            unused=unused,
            constant=COUNTER_CONSTANT,
        )


def _check_reserve_slice(survey: Survey, report: Report) -> None:
    lookups = [
        call
        for call in survey.calls(_LOOKUP_SLICE)
        if isinstance(code := call.arguments[0], tree.Number) and code.value == _RESERVE
    ]
    holders = {
        node.variable
        for node in survey.nodes
        if isinstance(node, tree.Assign) and node.value in lookups
    }
    for node in survey.nodes if lookups else ():
        if isinstance(node, tree.Call) and _uses_extra_data(node):
            owner = node.arguments[0]
            if owner in lookups or (isinstance(owner, tree.Read) and owner.variable in holders):
                report.tell("lowering-clash.reserve", node.span)
    for call in lookups:
        report.tell("reserve-slice", call.span)


def _uses_extra_data(call: tree.Call) -> bool:
    is_command = command_id(call) is not None
    return is_command and bool(call.arguments) and "extra" in fold(call.target.spelling)
