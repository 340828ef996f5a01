"""Writes the instructions at which a step hands control back to the dispatcher."""

from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import Command, Script
from hspeak.targets.lowering import commands
from hspeak.targets.lowering.code import Code, call
from hspeak.targets.lowering.routines import Written
from hspeak.targets.lowering.run_time_part import run_time_part
from hspeak.targets.lowering.variables import Variables
from hspeak.targets.lowering.writer import HEAP, NEW, THREAD, Writer
from hspeak.targets.resumable import form
from hspeak.targets.resumable.form import Unit


def write_stop(writer: Writer, variables: Variables, stop: form.Stop) -> Code:
    """Write whatever must come first, and return what the step is to give."""
    if isinstance(stop, form.Start):
        return _start(writer, variables, stop)
    assert isinstance(stop, form.StoppingCall)
    arguments = [variables.value(each) for each in stop.arguments]
    if isinstance(stop.callee, Unit):
        writer.fill_new_frame(stop.callee, arguments)
        return writer.run_time("call", HEAP, THREAD, NEW, f"@{writer.names.step(stop.callee)}")
    return _command(writer, stop, stop.callee, arguments)


def needs_new(stop: form.Stop) -> bool:
    """Whether it uses the variable `NEW`."""
    callee = stop.callee if isinstance(stop, form.StoppingCall) else None
    return not isinstance(callee, Command) or callee.id in commands.RESTARTING


def _command(writer: Writer, stop: form.Stop, command: Command, arguments: list[Code]) -> Code:
    id = command.id
    if id in commands.STOPPING:
        return writer.run_time(commands.STOPPING[id], HEAP, THREAD, *arguments)
    if id in commands.RESTARTING:
        kind = writer.names.run_time("K:load")
        writer.line(f"{NEW} := {writer.run_time('new want', HEAP, kind, THREAD)}")
        for field, argument in enumerate(arguments, run_time_part().value("N:arguments")):
            writer.line(writer.put(NEW, field, argument))
        return writer.run_time(commands.RESTARTING[id], HEAP, THREAD, NEW)
    result = writer.calls.write(stop.span, command, arguments)
    if id == commands.RUN_SCRIPT_BY_ID:
        # If that script can stop, its stub gives this thread a new frame to go on in.
        return writer.run_time("go on", HEAP, THREAD, result)
    writer.line(writer.run_time("before command", HEAP))
    lost = (
        [writer.names.run_time(commands.RESULT_IF_LOST[id])]
        if id in commands.RESULT_IF_LOST
        else []
    )
    return writer.run_time("after command", HEAP, THREAD, result, *lost)


def _start(writer: Writer, variables: Variables, start: form.Start) -> Code:
    unit = start.unit
    writer.fill_new_frame(unit, [variables.value(each) for each in start.arguments])
    # The first arguments are the records of shared variables, which the child must keep alive.
    if unit.block:
        borrowed = 0 if unit.block.prepared_call else len(start.arguments)
    else:
        borrowed = len(start.arguments) - len(unit.script.parameters)
    stopped = writer.names.run_time("paused") if start.paused else 0
    step, id = f"@{writer.names.step(unit)}", _known_as(writer, variables, start)
    return writer.run_time("start", HEAP, THREAD, NEW, step, id, borrowed, stopped)


def _known_as(writer: Writer, variables: Variables, start: form.Start) -> object:
    """What `script id` is to give for the child."""
    identity, block = start.identity, start.unit.block
    if isinstance(identity, Written) and isinstance(identity.node, tree.Id):
        return variables.value(identity)
    if isinstance(identity, Written) or not isinstance(identity, form.NumberConstant):
        return call(writer.names.library("decode trigger"), variables.value(identity))
    target = block.only_call.target if block and block.only_call else None
    return writer.names.id_of(target if isinstance(target, Script) else start.unit.script)
