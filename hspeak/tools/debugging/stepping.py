"""A thread's calls with their variables, and the ways of stepping on through them."""

from collections.abc import Sequence
from typing import NamedTuple

from compat.core.scripts import Place
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.targets.python.thread import CompiledThread
from hspeak.targets.resumable.lines import Line
from scheduler.branches import callers
from scheduler.thread import Thread


class StackEntry(NamedTuple):
    place: Place
    #: The script whose variables are in reach. None if the call has not begun, or is all that a
    #: `new script` block holds, since such a block lets go of them.
    script: ScriptSymbol | None
    #: The values of each script in its lineage that has variables. Scripts see changes to these.
    values: dict[ScriptSymbol, list[object]]
    thread: Thread
    is_finally: bool

    def variables(self) -> dict[str, object]:
        return {
            variable.spelling: value
            for script, values in self.values.items()
            for variable, value in zip(script.layout or script.locals, values, strict=False)
            if variable in script.locals
        }


def inspect(thread: Thread | None, error: BaseException | None = None) -> list[StackEntry]:
    """Innermost first, and on through a branch's callers. It must have line events."""
    return [
        call
        for each in callers(thread)
        for call in _own_calls(each, error if each is thread else None)
    ]


def _own_calls(thread: Thread, error: BaseException | None = None) -> list[StackEntry]:
    if not isinstance(thread, CompiledThread):
        return []
    calls = []
    for place, (routine, held) in zip(thread.calls(error), thread.slots(error), strict=False):
        script = routine.unit.script
        owners = [each for each in script.lineage if each.layout or each.locals]
        # Code that was edited while it ran has no line events, and shares only some variables.
        shared = routine.meanings.lists.items()
        found = (
            held[slot] for it, (slot, its) in shared if len(its) == len(it.layout or it.locals)
        )
        lists = [each for each in found if isinstance(each, list)]
        call = StackEntry(place, None, {}, thread, routine.unit.is_finally)
        if len(lists) == len(owners):
            call = call._replace(script=script, values=dict(zip(owners, lists, strict=True)))
        calls.append(call)
    return calls


class Motion:
    """Go on until something else calls for a stop."""

    #: The thread whose end leaves it with nothing to wait for.
    follows: Thread | None = None

    def note_start(self, starter: Thread, thread: Thread) -> None:
        """`thread` is a child of `starter`, or is to tidy up after those whom it has stopped."""

    def ends_at_line(self, thread: Thread, line: Line) -> bool:
        return False

    def ends_before_tick(self, tick: int) -> bool:
        return False


class AnyLine(Motion):
    def ends_at_line(self, thread: Thread, line: Line) -> bool:
        return True


class Step(Motion):
    """To a script's next line in any branch, or into a child or `finally` that it starts."""

    def __init__(self, thread: Thread) -> None:
        self.follows = thread.script.main
        self._scripts = {thread.script}

    def note_start(self, starter: Thread, thread: Thread) -> None:
        if starter.script.main is self.follows:
            self._scripts.add(thread.script)

    def ends_at_line(self, thread: Thread, line: Line) -> bool:
        return thread.script in self._scripts


class Over(Motion):
    """To the next line of `calls[depth]` or of its callers, as far as those are in one thread."""

    def __init__(self, calls: Sequence[StackEntry], depth: int) -> None:
        self.follows = calls[min(depth, len(calls) - 1)].thread
        outer = [call for call in calls[depth:] if call.thread is self.follows]
        self._depth = len(outer)
        self._scripts = {call.place.script for call in outer}
        self._scripts |= {
            it.spelling for call in outer if call.script for it in call.script.lineage
        }
        self._is_leaving_finally = depth > 0 and calls[depth - 1].is_finally

    def ends_at_line(self, thread: Thread, line: Line) -> bool:
        # Finding the depth is slow, and the script's name rules out nearly every line.
        if thread is not self.follows or line.script.spelling not in self._scripts:
            return False
        # A call's `finally` is one deeper, but its lines are that call's own.
        is_own = not self._is_leaving_finally and _own_calls(thread)[0].is_finally
        return thread.depth - is_own <= self._depth and not line.is_branch


class ToTick(Motion):
    def __init__(self, tick: int) -> None:
        self.tick = tick

    def ends_before_tick(self, tick: int) -> bool:
        return tick >= self.tick


class Back(ToTick):
    """To the start of a tick that has begun already, or to a moment in it."""

    def __init__(self, tick: int, moment: int | None = None) -> None:
        super().__init__(tick)
        self.moment = moment


class Quit(Motion):
    """Leave the game where it is."""
