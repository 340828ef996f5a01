"""Tells a person what happens in a run, tick by tick."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from itertools import groupby, islice

from compat.base.text import printable
from compat.core.faults import Fault, calls_of
from compat.core.scripts import authors_place
from compat.core.state import Core, Event, Listener
from compat.core.waits import explain
from compat.data.words import Suspend
from compat.engine import Engine
from hspeak.language.syntax.diagnostics import counted
from hspeak.reports.console import SCREEN, excerpt, flush, tell
from scheduler.observer import Ending
from scheduler.thread import Thread

_ALIKE_IN_A_TICK = 12
_UNFINISHED_SHOWN = 20
_CALLS_SHOWN = 12
_NAME_WIDTH = 20


class Account(Listener):
    def __init__(
        self, write: Callable[[str], None], lead_in: Callable[[str], None] | None = None
    ) -> None:
        """If traces are about to appear in the same place, `lead_in` starts each one's line."""
        self._write = write
        self._lead_in = lead_in
        self._tick = -1
        self._headed = False
        self._told: Counter[str] = Counter()

    def attached(self, core: Core) -> None:
        self._core = core

    def traced(self, text: str) -> None:
        thread = self._core.scheduler.current
        if self._lead_in:
            self._catch_up()
            self._lead_in(self._heading(thread) + "traces: ")
        elif self._has_room("trace"):
            self._line(thread, f"traces: {text}")

    def happened(self, event: Event) -> None:
        if self._has_room(event.kind):
            self._line(event.thread, event.text)

    def started(self, thread: Thread) -> None:
        if not self._has_room("start"):
            return
        core = self._core
        raised = core.triggers.causes.get(thread) if isinstance(core, Engine) else None
        if thread.branch_of:
            self._line(thread, "starts, as a branch")
        elif thread in core.scheduler.tidying.scripts:
            self._line(thread, "starts, to tidy up")
        elif raised:
            self._line(thread, f"starts, as the {raised.trigger.value} script")
        else:
            parent = thread.script.parent
            self._line(
                parent.main if parent else None, f"starts {thread}{', paused' * thread.paused}"
            )

    def paused(self, thread: Thread) -> None:
        self._acted("pause", "pauses", thread)

    def resumed(self, thread: Thread) -> None:
        self._acted("resume", "resumes", thread)

    def ended(self, thread: Thread, how: Ending) -> None:
        if how is Ending.KILLED and thread.branch_of:
            if self._has_room("end"):
                self._line(thread, "is stopped")
        elif how is Ending.KILLED and thread.script is not self._core.scheduler.killer:
            self._acted("kill", "kills", thread)
        elif how is not Ending.CLEARED and self._has_room("end"):
            self._line(thread, "is stopped" if how is Ending.FAILED else "ends")

    def flush(self) -> None:
        """Own up to whatever the last tick left out."""
        for kind, count in self._told.items():
            if count > _ALIKE_IN_A_TICK:
                self._line(None, f"({count - _ALIKE_IN_A_TICK:,} more {kind} events)")
        self._told.clear()

    def _acted(self, kind: str, verb: str, thread: Thread) -> None:
        actor = self._core.scheduler.current
        if not thread.branch_of and self._has_room(kind):
            is_own = actor is not None and actor.script is thread.script and verb != "kills"
            self._line(actor, f"{verb} {'itself' if is_own else thread}")

    def _catch_up(self) -> None:
        if self._core.ticks != self._tick:
            self.flush()
            self._tick, self._headed = self._core.ticks, False

    def _has_room(self, kind: str) -> bool:
        self._catch_up()
        self._told[kind] += 1
        return self._told[kind] <= _ALIKE_IN_A_TICK

    def _heading(self, thread: Thread | None) -> str:
        tick, self._headed = "" if self._headed else f"tick {self._tick}", True
        return f"{tick:<9} {thread or ''!s:<{_NAME_WIDTH}} "

    def _line(self, thread: Thread | None, text: str) -> None:
        self._write(self._heading(thread) + text)


class Printer(Listener):
    """Traces go to standard output, and faults to standard error."""

    def __init__(self) -> None:
        self._on_terminal = sys.stdout.isatty()

    def traced(self, text: str) -> None:
        # The engine prints a trace as a C string.
        text = text.partition("\0")[0]
        text = "\n".join(map(printable, text.split("\n"))) if self._on_terminal else text
        SCREEN.write(sys.stdout, f"{text}\n")

    def faulted(self, fault: Fault) -> None:
        tell(*fault_lines(fault))


def live_account() -> Account:
    """For standard error, beside a `Printer`."""

    def lead_in(text: str) -> None:
        SCREEN.write(sys.stderr, printable(text))
        flush(sys.stderr)

    return Account(tell, lead_in if sys.stdout.isatty() and sys.stderr.isatty() else None)


def fault_lines(fault: Fault) -> list[str]:
    severity = f"{'error' if fault.is_error else 'warning'} in tick {fault.tick}"
    place = authors_place(fault.calls)
    if place is None:
        return [f"{severity}: {fault.message}"]
    lines = [f"{place}:{place.column}: {severity}: {fault.message}"]
    if place.text:
        lines += excerpt(place.text, place.line, place.column, place.length)
    calls = [(place, len(list(repeats))) for place, repeats in groupby(fault.calls)]
    for number, (call, times) in enumerate(calls[:_CALLS_SHOWN]):
        where = "the standard library" if call.in_library else call
        repeats = f", {times} times over" if times > 1 else ""
        lines.append(f"  {'called from' if number else 'in'} {call.script} ({where}){repeats}")
    left_out = sum(times for _, times in calls[_CALLS_SHOWN:])
    return [*lines, f"  and {counted(left_out, 'more call')}"] if left_out else lines


def renaming_files(names: Mapping[str, str]) -> Callable[[str], str]:
    """Gives a function that renames these files in any `FILE:LINE`, with either kind of slash."""
    new = {old.replace("\\", "/"): name for old, name in names.items()}
    paths = (re.escape(old).replace("/", r"[/\\]") for old in new)
    pattern = re.compile(f"(?:{'|'.join(paths)})(?=:[0-9])")
    return partial(pattern.sub, lambda match: new.get(match[0].replace("\\", "/"), ""))


def stopped_line(game: Core, ending: str) -> str:
    mode = "multitasking" if game.multitasking else "legacy"
    return f"Stopped after {counted(game.ticks, 'tick')} in {mode} mode: {ending}."


def unfinished_lines(game: Core) -> list[str]:
    scripts, total = len(game.scheduler.scripts), game.scheduler.thread_count
    lines = [f"{counted(scripts, 'script')} did not finish:"] if total else []
    for thread in islice(game.scheduler, _UNFINISHED_SHOWN):
        lines.append(f"  {thread}, at {authors_place(calls_of(thread))}: {explain(game, thread)}")
    if total > _UNFINISHED_SHOWN:
        lines.append(f"  and {total - _UNFINISHED_SHOWN:,} more")
    return lines


def suspension_lines(game: Core) -> list[str]:
    """Whose claim keeps the player suspended, if anyone's does."""
    names = game.claims.names(Suspend.PLAYER) if isinstance(game, Engine) else []
    names[_CALLS_SHOWN:] = ["others"] * (len(names) > _CALLS_SHOWN)
    return [f"The player is still suspended, by {' and by '.join(names)}."] if names else []


def tally_lines(game: Core) -> list[str]:
    """Faults that were repeated, and commands that did nothing."""
    lines = []
    for fault in game.faults.all:
        if fault.count > 1:
            place = authors_place(fault.calls)
            lines.append(
                f"{f'{place}: ' if place else ''}{fault.count:,} times in all: {fault.message}"
            )
    if game.unmodelled:
        listed = ", ".join(f"{name} ({count:,})" for name, count in game.unmodelled.most_common())
        lines.append(
            f"These commands are not modelled, so each call did nothing and gave 0: {listed}"
        )
    return lines
