"""Describes a debugged game as lines of text: at a stop, and between stops."""

from collections.abc import Callable, Iterator
from itertools import islice

from compat.core.faults import Fault
from compat.core.state import Listener
from compat.core.values import shown
from hspeak.language.syntax.source import Source
from hspeak.reports.account import Account, fault_lines, tally_lines
from hspeak.tools.debugging.controls import (
    Focus,
    authors_depth,
    listed,
    named_globals,
    state_of,
)
from hspeak.tools.debugging.debugger import Debugger, Reason, StopReport
from hspeak.tools.debugging.locations import NO_SOURCE
from hspeak.tools.debugging.refusal import Refusal
from hspeak.tools.debugging.stepping import StackEntry

#: How much of a value is shown among others. `print` shows it all.
LISTED, _LONGEST_ARGUMENT = 200, 40
_LINES_LISTED = 11
_SCRIPTS_AT_AN_ENDING = 20


class Views:
    def __init__(self, debugger: Debugger, focus: Focus) -> None:
        self._debugger = debugger
        self._focus = focus

    @property
    def _sources(self) -> dict[str, Source]:
        return self._debugger.locations.sources

    def stop(self, stop: StopReport) -> Iterator[str]:
        game = self._debugger.core
        yield from stop.notes
        if stop.reason is Reason.INTERRUPTED:
            yield "Interrupted"
        if stop.reason is Reason.START:
            yield "The game has not begun. Try `step`, `break NAME`, `continue` or `help`."
        elif stop.reason is Reason.ENDING:
            yield from self.scripts(_SCRIPTS_AT_AN_ENDING)
            yield from tally_lines(game)
        elif self._debugger.between_ticks:
            yield f"Before tick {game.ticks}"
        elif game.scheduler.current and self._focus.thread:
            yield from self.call()
        else:
            yield f"In tick {game.ticks}, with no script running"

    def call(self) -> Iterator[str]:
        thread, call = self._focus.chosen(), self._focus.call
        assert call is not None
        place, state = call.place, state_of(self._debugger, thread)
        heading = f"Tick {self._debugger.core.ticks}, {thread}, in {place.script}, {self._at(call)}"
        yield heading if state == "running" else f"{heading}: {state}"
        if place.file in self._sources and not place.in_library:
            yield f" >{place.line:4} | {place.text}".rstrip()

    def backtrace(self) -> Iterator[str]:
        for depth, call in enumerate(self._debugger.calls(self._focus.chosen())):
            values = call.variables()
            names = [each.spelling for each in call.script.parameters] if call.script else []
            given = ", ".join(
                f"{name} = {shown(values[name], _LONGEST_ARGUMENT)}" for name in names
            )
            mark = ">" if depth == self._focus.depth else " "
            yield f"{mark} {call.place.script}{f'({given})' if given else ''}, {self._at(call)}"

    def scripts(self, most: int | None = None) -> Iterator[str]:
        debugger, scheduler = self._debugger, self._debugger.core.scheduler
        for thread in islice(listed(debugger), most):
            call = debugger.calls(thread)[authors_depth(debugger, thread)]
            mark = ">" if thread is self._focus.thread else " "
            indent = "  " * len(thread.branch_numbers)
            yield f"{mark} {indent}{thread}, {self._at(call)}: {state_of(debugger, thread)}"
        if most and scheduler.thread_count > most:
            yield f"  and {scheduler.thread_count - most:,} more, which `scripts` lists"

    def variables(self) -> Iterator[str]:
        if call := self._focus.call:
            yield from (f"{name} = {shown(it, LISTED)}" for name, it in call.variables().items())
        for name, value in named_globals(self._debugger).items():
            if value:
                yield f"{name} = {shown(value, LISTED)} (global)"

    def traps(self) -> Iterator[str]:
        traps, describe = self._debugger.traps, self._debugger.locations.describe
        rows = {each.number: f"watch {each.text}" for each in traps.watches}
        for each in traps.breakpoints:
            condition = f", if {each.condition}" if each.condition else ""
            rows[each.number] = f"break at {describe(each.location)}{condition}"
        return (f"{number:3}  {rows[number]}" for number in sorted(rows))

    def source(self, where: str) -> Iterator[str]:
        file, first = self._first_to_list(where)
        lines = self._sources[file].text.split("\n")[first - 1 : -1][:_LINES_LISTED]
        if not lines:
            raise Refusal(f"{file} has no line {first}")
        spans = (self._debugger.lines.all[event].span for event in self._debugger.traps.armed)
        armed = {span.line for span in spans if span.source.name == file}
        call = self._focus.call
        here = call.place.line if call and call.place.file == file else None
        for number, line in enumerate(lines, first):
            marks = ("B" if number in armed else " ") + (">" if number == here else " ")
            yield f"{marks}{number:4} | {line}".rstrip()
        self._focus.listed_to = file, first + len(lines)

    def _first_to_list(self, where: str) -> tuple[str, int]:
        locations, focus = self._debugger.locations, self._focus
        if where:
            file, middle = locations.line_of(where, focus.file)
            if middle > self._sources[file].text.count("\n"):
                raise Refusal(f"{file} has no line {middle}")
        elif focus.listed_to:
            return focus.listed_to
        elif call := focus.call:
            file, middle = call.place.file, call.place.line
            if file not in self._sources:
                raise Refusal(f"`{call.place.script}` was {NO_SOURCE}")
        else:
            file, middle = locations.source(None).name, 1
        return file, max(middle - _LINES_LISTED // 2, 1)

    def _at(self, call: StackEntry) -> str:
        if call.place.in_library:
            return "from the standard library"
        return f"at {call.place}" if call.place.file in self._sources else NO_SOURCE


class Narrator(Listener):
    """Errors are left out, since each is told of by the stop that it causes."""

    def __init__(self, write: Callable[..., None], quiet: bool) -> None:
        self._write = write
        self._account = None if quiet else Account(write, self._keep)
        self._lead_in = ""

    def listeners(self) -> list[Listener]:
        return [self._account, self] if self._account else [self]

    def flush(self) -> None:
        if self._account:
            self._account.flush()

    def _keep(self, lead_in: str) -> None:
        self._lead_in = lead_in

    def traced(self, text: str) -> None:
        self._write(*(self._lead_in + text).split("\n"))

    def faulted(self, fault: Fault) -> None:
        if not fault.is_error:
            self._write(*fault_lines(fault))
