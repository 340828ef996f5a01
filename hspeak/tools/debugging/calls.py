"""A thread's calls, with their variables."""

from typing import NamedTuple

from compat.core.scripts import Place
from hspeak.language.compiler.symbols import Script
from hspeak.targets.python.thread import CompiledThread
from hspeak.targets.resumable.form import Slot
from hspeak.targets.resumable.slots import Slots
from scheduler.thread import Thread


class StackEntry(NamedTuple):
    place: Place
    #: The script whose variables are in reach. None if the call has not begun, or is all that a
    #: `new script` block holds, since such a block lets go of them.
    script: Script | None
    #: The values of each script in its lineage that has variables. Scripts see changes to these.
    values: dict[Script, list[int]]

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
