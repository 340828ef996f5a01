"""Writes the ways into a script from the engine: by a trigger, a timer or `run script by id`."""

from contextlib import AbstractContextManager

from hspeak.language.compiler.outlines import MAX_LOCALS
from hspeak.language.compiler.symbols import Script
from hspeak.language.scripts import is_blocking
from hspeak.targets.lowering.calls import TIMER_TABLE
from hspeak.targets.lowering.code import Code, call
from hspeak.targets.lowering.names import PREFIX
from hspeak.targets.lowering.run_time_part import run_time_part
from hspeak.targets.lowering.survey import is_rewritten
from hspeak.targets.lowering.writer import FRAME, HEAP, NEW, THREAD, Writer
from hspeak.targets.resumable.form import Unit

#: How many of a trigger's arguments are compared to find a double, even if the script has fewer.
_COMPARED_ARGUMENTS = 4
_WORDS = {0: "script", 1: "plotscript"}


def trigger_word(script: Script) -> str:
    return _WORDS.get(script.trigger, f"{PREFIX}trigger {script.trigger}")


def defaults_of(writer: Writer, script: Script) -> list[int | None]:
    """Its own, and one for each parameter that it is given as an entry."""
    own = script.defaults or []
    if script not in writer.survey.entries:
        return own
    room = MAX_LOCALS - len(own if script.effect else script.locals)
    return [*own, *[0] * min(_COMPARED_ARGUMENTS - len(own), room)]


def _parameters(writer: Writer, script: Script, count: int | None = None) -> list[str]:
    own = writer.parameter_names(script)
    added = range(len(own), count or len(defaults_of(writer, script)))
    return [*own, *(f"{PREFIX}argument {index + 1}" for index in added)]


def heading(writer: Writer, script: Script) -> AbstractContextManager[None]:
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


def _enter(writer: Writer, script: Script) -> str:
    given = _parameters(writer, script)
    entering = call(writer.names.entry(script), *given, *[0] * (_COMPARED_ARGUMENTS - len(given)))
    return f"if ({entering}) then ({writer.run_time('dispatcher', 'true')})"


def write_stub(writer: Writer, script: Script) -> None:
    """For a script that can stop, whose body has become a step."""
    with heading(writer, script):
        writer.line(_enter(writer, script))


def write_guard(writer: Writer, script: Script) -> None:
    """The first lines of a script that cannot stop: if it was triggered, it must await its turn."""
    with writer.page.block(f"if (not({writer.names.library('get calling script id')}())) then ("):
        writer.line(_enter(writer, script))
        writer.line("exit script()")


def write_entry(writer: Writer, script: Script) -> None:
    unit, parameters = (
        writer.routines.units[script],
        _parameters(writer, script, _COMPARED_ARGUMENTS),
    )
    step, blocks = writer.names.step(unit), str(is_blocking(script)).lower()
    assert script.span
    with writer.script(script.span, "script", writer.names.entry(script), parameters):
        writer.variables([HEAP, NEW])
        writer.line(f"{HEAP} := {writer.run_time('open heap')}")
        writer.fill_new_frame(unit, parameters[: len(script.parameters)])
        compared = parameters[:_COMPARED_ARGUMENTS]
        writer.line(
            call("return", writer.run_time("enter", HEAP, NEW, f"@{step}", blocks, *compared))
        )


def write_launcher(writer: Writer, unit: Unit) -> None:
    """The step of a thread that is just one call of a script that cannot stop."""
    script, first = unit.script, run_time_part().value("F:slots")
    arguments = [writer.get(FRAME, first + at) for at in range(writer.routines.parameters(unit))]
    if is_rewritten(script):
        arguments.insert(0, Code(HEAP))
    assert script.span
    with writer.script(script.span, "script", writer.names.step(unit), [HEAP, THREAD]):
        writer.variables([FRAME])
        writer.line(f"{FRAME} := {writer.get(THREAD, 'T:frame')}")
        writer.line(call(writer.names.of(script), *arguments))
        writer.line(writer.run_time("leave", HEAP, THREAD))


def write_timer_table(writer: Writer) -> None:
    names, page, id = writer.names, writer.page, f"{PREFIX}id"
    span = run_time_part().symbol("enter").span
    assert span
    with (
        writer.script(span, "script", TIMER_TABLE, [id]),
        page.block(f"switch ({call(names.library('decode trigger'), id)}) do ("),
    ):
        for script in writer.survey.entries:
            page.line(f"case (@{names.of(script)}) do (return(@{names.entry(script)}))")
        page.line(f"case (else) do (return({id}))")
