"""Writes the ways into a script from the engine: by a trigger, a timer or `run script by id`."""

from contextlib import AbstractContextManager

from hspeak.language.compiler.outlines import MAX_LOCALS
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.scripts import is_blocking
from hspeak.targets.lowering.calls import ID_TABLE, TIMER_TABLE
from hspeak.targets.lowering.code import Code, call
from hspeak.targets.lowering.names import PREFIX
from hspeak.targets.lowering.run_time_part import run_time_part
from hspeak.targets.lowering.survey import COMPARED_ARGUMENTS
from hspeak.targets.lowering.writer import FRAME, GIVEN, HEAP, NEW, THREAD, Writer
from hspeak.targets.resumable.form import Unit

_ID = f"{PREFIX}id"
_WORDS = {0: "script", 1: "plotscript"}


def trigger_word(script: ScriptSymbol) -> str:
    return _WORDS.get(script.trigger, f"{PREFIX}trigger {script.trigger}")


def defaults_of(writer: Writer, script: ScriptSymbol) -> list[int | None]:
    """Its own, and one for each parameter that it is given as an entry."""
    own = script.defaults or []
    if script not in writer.survey.entries:
        return own
    room = MAX_LOCALS - (len(own) + 1 if script in writer.survey.stopping else len(script.locals))
    wanted = max(COMPARED_ARGUMENTS, writer.survey.handles_argument)
    return [*own, *[0] * min(wanted - len(own), room)]


def _parameters(writer: Writer, script: ScriptSymbol, count: int | None = None) -> list[str]:
    own = writer.parameter_names(script)
    added = range(len(own), count or len(defaults_of(writer, script)))
    return [*own, *(f"{PREFIX}argument {index + 1}" for index in added)]


def heading(writer: Writer, script: ScriptSymbol) -> AbstractContextManager[None]:
    """The heading and `end` of whatever has the script's own name."""
    parameters = [
        name if default is None else f"{name} = {default}"
        for name, default in zip(
            _parameters(writer, script), defaults_of(writer, script), strict=True
        )
    ]
    word = "subscript" if script.parent else trigger_word(script)
    assert script.span
    return writer.script(script.span, word, writer.names.of(script), parameters)


def _enter(writer: Writer, script: ScriptSymbol) -> str:
    given, count = _parameters(writer, script), max(COMPARED_ARGUMENTS, len(script.parameters))
    entering = call(writer.names.entry(script), *[*given, *[0] * count][:count])
    at = writer.survey.handles_argument
    handles = given[at - 1 : at] if at > len(script.parameters) else []
    return f"if ({entering}) then ({writer.run_time('dispatcher', 'true', *handles)})"


def write_stub(writer: Writer, script: ScriptSymbol) -> None:
    """For a script that can stop, whose body has been moved."""
    names, unit = writer.names, writer.routines.units[script]
    heap = call(names.library("lookup slice"), names.library("sl:reserve"))
    leading = f"{HEAP} := {heap}", writer.word("G:caller"), writer.word("G:call depth")
    with heading(writer, script):
        writer.variables([HEAP])
        with writer.page.block(f"if ({names.library('get calling script id')}()) then ("):
            by_id = call(names.direct(unit), *leading, *writer.parameter_names(script))
            writer.line(f"exit returning({by_id})")
        writer.line(_enter(writer, script))


def write_guard(writer: Writer, script: ScriptSymbol) -> None:
    """The first lines of a script that cannot stop: if it was triggered, it must await its turn."""
    with writer.page.block(f"if (not({writer.names.library('get calling script id')}())) then ("):
        writer.line(_enter(writer, script))
        writer.line("exit script()")


def write_entry(writer: Writer, script: ScriptSymbol) -> None:
    unit, parameters = (
        writer.routines.units[script],
        _parameters(writer, script, COMPARED_ARGUMENTS),
    )
    beginning, blocks = writer.beginning(unit), str(is_blocking(script)).lower()
    assert script.span
    with writer.script(script.span, "script", writer.names.entry(script), parameters):
        writer.variables([HEAP, NEW, GIVEN])
        _write_visit(writer, script, parameters[: len(script.parameters)])
        first, second, third, _ = compared = parameters[:COMPARED_ARGUMENTS]
        heap = writer.run_time("heap for a trigger")
        role = writer.run_time(
            "accept", HEAP, writer.names.id_of(script), first, f"({second}, or, {third})"
        )
        with writer.page.block(f"if (({HEAP} := {heap}) && ({GIVEN} := {role})) then ("):
            writer.fill_new_frame(unit, parameters[: len(script.parameters)])
            enter = writer.run_time("enter", HEAP, *beginning, NEW, GIVEN, blocks, *compared)
            writer.line(call("return", enter))


def _write_visit(writer: Writer, script: ScriptSymbol, arguments: list[str]) -> None:
    names, unit = writer.names, writer.routines.units[script]
    if script in writer.visitors.by_others:
        may_visit = f"{HEAP} := {writer.run_time('may visit', names.id_of(script))}"
    elif script in writer.visitors.by_timer:
        is_timer = f"not({names.library('get calling script id')}())"
        may_visit = f"{is_timer} && ({HEAP} := {writer.run_time('may visit', 0)})"
    else:
        return
    can_stop = writer.routines.can_stop(unit)
    if can_stop:
        may_visit = f"{writer.run_time('has 6 frames')} && ({may_visit})"
    thread = writer.run_time("begin visit", HEAP).text if can_stop else ""
    assert script.span
    with writer.page.block(f"if ({may_visit}) then ("):
        writer.line(writer.direct_call(script.span, unit, thread, 1, [*map(Code, arguments)]))
        if can_stop:
            writer.line(writer.run_time("end visit", HEAP, names.id_of(script)))
        writer.line("exit script()")


def write_launcher(writer: Writer, unit: Unit) -> None:
    """The step of a call that has not begun, and so has only its arguments in its frame."""
    first, span = (
        run_time_part().value("F:slots"),
        unit.block.span if unit.block else unit.script.span,
    )
    arguments = [writer.get(FRAME, first + at) for at in range(writer.routines.parameters(unit))]
    assert span
    result = writer.direct_call(span, unit, THREAD, writer.get(FRAME, "F:depth"), arguments)
    with writer.script(span, "script", writer.names.launcher(unit), [HEAP, THREAD]):
        writer.variables([FRAME])
        writer.line(f"{FRAME} := {writer.get(THREAD, 'T:frame')}")
        writer.line(call("return", writer.run_time("after beginning", HEAP, THREAD, FRAME, result)))


def write_timer_table(writer: Writer) -> None:
    names = writer.names
    rows = [(f"@{names.of(each)}", f"@{names.entry(each)}") for each in writer.survey.entries]
    _write_table(writer, TIMER_TABLE, call(names.library("decode trigger"), _ID), rows, _ID)


def write_id_table(writer: Writer) -> None:
    """For `get calling script id`. Write it last."""
    names = writer.names
    rows = [(f"@{names.direct(each)}", names.id_of(each.script)) for each in names.called]
    _write_table(writer, ID_TABLE, _ID, rows, "0")


def _write_table(
    writer: Writer, name: str, subject: object, rows: list[tuple[str, str]], otherwise: str
) -> None:
    page, span = writer.page, run_time_part().symbol("enter").span
    assert span
    page.line()
    with writer.script(span, "script", name, [_ID]), page.block(f"switch ({subject}) do ("):
        for label, result in [*rows, ("else", otherwise)]:
            page.line(f"case ({label}) do (return({result}))")
