"""What both front ends let the user look at, and do, at a stop."""

from collections.abc import Callable, Iterator

from compat.base.text import FileError, fold
from compat.core.waits import explain
from compat.files.inputs import parse_input
from hspeak.language.compiler.symbols import Global
from hspeak.tools.debugging.debugger import Debugger
from hspeak.tools.debugging.refusal import Refusal
from hspeak.tools.debugging.stepping import AnyLine, Back, Motion, Over, StackEntry, Step
from scheduler.core import Scheduler
from scheduler.thread import RunningScript, Thread


def step_into(thread: Thread | None) -> Motion:
    return Step(thread) if thread else AnyLine()


def step_over(debugger: Debugger, thread: Thread | None, depth: int) -> Motion:
    """On to the next line of the call that is `depth` from the innermost, or of its caller."""
    return Over(debugger.calls(thread), depth) if thread else AnyLine()


def go_back(debugger: Debugger, tick: int | None = None) -> Back:
    """To the start of `tick`, or of the latest tick that has begun."""
    latest = debugger.core.ticks - debugger.between_ticks
    _check_repeatable(debugger)
    if latest < 0:
        raise Refusal("the game has not begun")
    if tick is not None and not 0 <= tick <= latest:
        raise Refusal(f"the ticks so far go from 0 to {latest}")
    return Back(latest if tick is None else tick)


def step_back(debugger: Debugger, line: Back | None) -> Back:
    _check_repeatable(debugger)
    if line is None:
        raise Refusal("no line has run before this one")
    return line


def _check_repeatable(debugger: Debugger) -> None:
    if debugger.cannot_go_back:
        raise Refusal(f"{debugger.cannot_go_back}, so there is no going back")


def authors_depth(debugger: Debugger, thread: Thread | None) -> int:
    """How many of its innermost calls are in the standard library."""
    calls = debugger.calls(thread)
    return next((depth for depth, call in enumerate(calls) if not call.place.in_library), 0)


def listed(debugger: Debugger) -> Iterator[Thread]:
    """The scripts in their order, each followed by its branches."""
    for thread in debugger.core.scheduler:
        if not thread.branch_of:
            yield from sorted(thread.script.threads, key=lambda each: each.branch_numbers)


def state_of(debugger: Debugger, thread: Thread) -> str:
    if thread is debugger.core.scheduler.current:
        return "running, until its pause takes hold" if thread.paused else "running"
    return explain(debugger.core, thread)


def named_globals(debugger: Debugger) -> dict[str, object]:
    """What each holds, by its spelling."""
    game, names = debugger.core, dict(debugger.program.scope.items())
    found = sorted((it.id, name) for name, it in names.items() if isinstance(it, Global))
    return {names[it].spelling: game.values.globals.get(it, game.globals[id]) for id, it in found}


def act_on(
    debugger: Debugger, handle: int, deed: Callable[[Scheduler, RunningScript], None]
) -> None:
    def act() -> None:
        scheduler = debugger.core.scheduler
        # It is not the running script's doing, and must not be put down to it.
        running, scheduler.current = scheduler.current, None
        if script := scheduler.scripts.get(handle):
            deed(scheduler, script)
        scheduler.current = running

    debugger.change(act)


def kill(scheduler: Scheduler, script: RunningScript) -> None:
    scheduler.kill(script.handle)


def give_input(debugger: Debugger, action: str) -> int:
    """`action` is as in an input file, less the tick. Return the tick in which it will be felt."""
    tick = debugger.core.ticks + (not debugger.between_ticks)

    def add() -> None:
        try:
            debugger.machine.moves.follow(added := parse_input(f"{tick} {action}", ""))
        except FileError as error:
            raise Refusal(str(error).removeprefix(":1: ")) from None
        if engine := debugger.machine.run.engine:
            engine.player.add_actions(added.actions)

    debugger.change(add)
    return tick


class Focus:
    def __init__(self, debugger: Debugger) -> None:
        self._debugger = debugger
        self._thread: Thread | None = None
        #: How far from the innermost call.
        self.depth = 0
        #: The file and line at which `list` left off.
        self.listed_to: tuple[str, int] | None = None

    def arrive(self) -> None:
        """Turn to the running thread; between turns, keep to the last one if it is still there."""
        scheduler = self._debugger.core.scheduler
        last = self._debugger.thread_at(self._thread.address) if self._thread else None
        self.choose(scheduler.current or last or next(iter(scheduler), None))

    def choose(self, thread: Thread | None, depth: int | None = None) -> None:
        self._thread = thread
        self.depth = authors_depth(self._debugger, self.thread) if depth is None else depth
        self.listed_to = None

    @property
    def thread(self) -> Thread | None:
        return self._thread if self._thread and self._thread.alive else None

    @property
    def call(self) -> StackEntry | None:
        return next(iter(self._debugger.calls(self.thread)[self.depth :]), None)

    @property
    def file(self) -> str | None:
        """The one that a bare line number means."""
        if self.listed_to:
            return self.listed_to[0]
        call = self.call
        return call.place.file if call and not call.place.in_library else None

    def chosen(self) -> Thread:
        if self.thread is None:
            raise Refusal("no script is chosen; `step` goes to one, and `scripts` lists them")
        return self.thread

    def find(self, text: str) -> Thread:
        """By its address, its name, or both as they are listed. With no text, the chosen one."""
        if not text:
            return self.chosen()
        found = [each for each in self._debugger.core.scheduler if fold(text) in _names_of(each)]
        if len(found) > 1:
            example = found[0].handle
            raise Refusal(f"{len(found)} scripts are called that: give a handle, such as {example}")
        if not found:
            raise Refusal(f"no running script is called `{text}`; `scripts` lists them")
        return found[0]


def _names_of(thread: Thread) -> set[str]:
    listed, address = fold(str(thread)), thread.address
    return {listed, listed.removesuffix(f"#{address}"), f"#{address}", address}
