"""A thread's calls with their variables, and the ways of stepping on through them."""

from collections.abc import Sequence
from typing import NamedTuple

from compat.core.scripts import Place
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.targets.python.thread import CompiledThread
from hspeak.targets.resumable.form import Slot
from hspeak.targets.resumable.lines import Line
from hspeak.targets.resumable.slots import Slots
from scheduler.thread import Thread


class StackEntry(NamedTuple):
    place: Place
    #: The script whose variables are in reach. None if the call has not begun, or is all that a
    #: `new script` block holds, since such a block lets go of them.
    script: ScriptSymbol | None
    #: The values of each script in its lineage that has variables. Scripts see changes to these.
    values: dict[ScriptSymbol, list[int]]

    def variables(self) -> dict[str, int]:
        return {
            variable.spelling: value
            for script, values in self.values.items()
            for variable, value in zip(script.locals, values, strict=True)
        }


def inspect(thread: Thread | None, error: BaseException | None = None) -> list[StackEntry]:
    """Innermost first. The thread must come from an image with line events."""
    if not isinstance(thread, CompiledThread):
        return []
    calls = []
    for place, (routine, held) in zip(thread.calls(error), thread.slots(error), strict=False):
        script = routine.unit.script
        owners = [each for each in script.lineage if each.locals]
        slots = Slots(routine.unit, share_all=True).lists(owners)
        found = (held[slot.index] for slot in slots if isinstance(slot, Slot))
        lists = [each for each in found if isinstance(each, list)]
        if len(lists) == len(owners):
            calls.append(StackEntry(place, script, dict(zip(owners, lists, strict=True))))
        else:
            calls.append(StackEntry(place, None, {}))
    return calls


class Motion:
    """Go on until something else calls for a stop."""

    #: The thread whose end leaves it with nothing to wait for.
    follows: Thread | None = None

    def ends_at_line(self, thread: Thread, line: Line) -> bool:
        return False

    def ends_before_tick(self, tick: int) -> bool:
        return False


class AnyLine(Motion):
    def ends_at_line(self, thread: Thread, line: Line) -> bool:
        return True


class Step(Motion):
    """To the next line of a thread, or the first of a child that it starts."""

    def __init__(self, thread: Thread, newest_handle: int) -> None:
        self.follows = thread
        self._newest_handle = newest_handle

    def ends_at_line(self, thread: Thread, line: Line) -> bool:
        parent = thread.script.parent
        is_child = parent is not None and parent.main is self.follows
        is_newborn = is_child and thread.handle > self._newest_handle
        return thread is self.follows or is_newborn


class Over(Motion):
    """To the next line of any of `calls`, which are a thread's outermost."""

    def __init__(self, thread: Thread, calls: Sequence[StackEntry]) -> None:
        self.follows = thread
        self._depth = len(calls)
        self._scripts = {call.place.script for call in calls}

    def ends_at_line(self, thread: Thread, line: Line) -> bool:
        # Finding the depth is slow, and the script's name rules out nearly every line.
        could_be = thread is self.follows and line.script.spelling in self._scripts
        return could_be and thread.depth <= self._depth


class ToTick(Motion):
    def __init__(self, tick: int) -> None:
        self.tick = tick

    def ends_before_tick(self, tick: int) -> bool:
        return tick >= self.tick


class Back(ToTick):
    """To a tick that has begun already."""


class Quit(Motion):
    """Leave the game where it is."""
