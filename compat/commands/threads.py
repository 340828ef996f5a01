"""Waiting, and the commands that manage scripts (sections 4, 5 and 7)."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from compat.base.errors import ScriptError
from compat.commands.declare import FIRST_OWN_ID, Function, command
from compat.core.scripts import ScriptThread
from compat.core.state import Core
from scheduler.family import has_offspring
from scheduler.joins import Join, JoinChildren
from scheduler.thread import RunningScript, Thread
from scheduler.waits import NEXT_TICK, Proceed, Sleep, Wait

BLOCKING_SCRIPT, EXIT_ALL_SCRIPTS = FIRST_OWN_ID, FIRST_OWN_ID + 40
WAIT_FOR_BRANCHES, THIS_MAP_ONLY = FIRST_OWN_ID + 23, FIRST_OWN_ID + 24
#: From `kill script` to `move script after`, and these two.
SKIPPED_IN_LEGACY = (*range(FIRST_OWN_ID + 2, FIRST_OWN_ID + 18), WAIT_FOR_BRANCHES, THIS_MAP_ONLY)

_END_COST, _KILL_COST = 40, 120
#: The most that a command on many scripts costs, so that it fits in a turn however many there are.
_CEILING = 4_000_000


@command(1, waits=True)
def wait(core: Core, ticks: int = 1) -> Wait | None:
    return NEXT_TICK if ticks == 1 else Sleep(ticks) if ticks > 0 else None


@command(176, waits=True)
def run_script_by_id(core: Core, *id_and_arguments: int) -> None:
    raise AssertionError("the back end compiles this as a call")


@command(BLOCKING_SCRIPT, stops=True)
def blocking_script(core: Core) -> Wait | None:
    if core.scheduler.stays_blocking(core.thread):
        return None
    core.scheduler.block(core.thread)
    core.meter.charge(_END_COST * (2 + core.thread.blocking_call))
    # By stopping it takes note of the shared frame limit, and will see this call end.
    return Proceed()


@command(FIRST_OWN_ID + 1, stops=True, cost=50)
def exit_thread(core: Core) -> None:
    if core.multitasking:
        core.scheduler.kill(core.thread.handle)
    else:
        core.scheduler.clear()


@command(EXIT_ALL_SCRIPTS, stops=True)
def exit_all_scripts(core: Core) -> None:
    core.meter.charge(min(_END_COST * core.scheduler.thread_count, _CEILING))
    core.scheduler.clear()


def _multitasking(
    number: int, *aliases: str, waits: bool = False, stops: bool = False, cost: int = 0
) -> Callable[[Function], Function]:
    """Declare a command that legacy mode skips."""

    def declare(function: Function) -> Function:
        name = function.__name__.replace("_", " ")

        @wraps(function)
        def checked(core: Core, *arguments: int) -> Any:
            if not core.multitasking:
                raise ScriptError(core.needs_multitasking(name))
            return function(core, *arguments)

        command(FIRST_OWN_ID + number, name, *aliases, waits=waits, stops=stops, cost=cost)(checked)
        return function

    return declare


@_multitasking(2, stops=True)
def kill_script(core: Core, handle: int, descendants: int = False) -> None:
    before = core.scheduler.thread_count
    core.scheduler.kill(handle, descendants=bool(descendants))
    core.meter.charge(min(_KILL_COST * (before - core.scheduler.thread_count), _CEILING))


@_multitasking(3, stops=True, cost=20)
def pause_script(core: Core, handle: int, descendants: int = False) -> None:
    for script in _named(core, handle, descendants):
        core.scheduler.pause(script)


@_multitasking(4, "unpause script", cost=20)
def resume_script(core: Core, handle: int, descendants: int = False) -> None:
    for script in _named(core, handle, descendants):
        core.scheduler.resume(script)


@_multitasking(5)
def pause_all_scripts(core: Core) -> None:
    others = (it for it in _everyone(core, paused=False) if it is not core.thread.script)
    for script in others:
        core.scheduler.pause(script)


@_multitasking(6)
def resume_all_scripts(core: Core) -> None:
    for script in _everyone(core, paused=True):
        core.scheduler.resume(script)


@_multitasking(7, waits=True)
def wait_for_script(core: Core, handle: int) -> Wait | None:
    thread = _live(core, handle)
    if handle == core.thread.handle:
        raise ScriptError("a script cannot wait for itself to end")
    return Join(thread) if thread else None


@_multitasking(8, waits=True)
def wait_for_child_scripts(core: Core, descendants: int = False) -> Wait | None:
    waits = has_offspring(core.thread.script, bool(descendants))
    return JoinChildren(bool(descendants)) if waits else None


@_multitasking(9)
def current_script(core: Core) -> int:
    return core.thread.handle


@_multitasking(10)
def parent_script(core: Core, handle: int) -> int:
    thread = _live(core, handle)
    return _handle(thread.script.parent if thread else None)


@_multitasking(11)
def script_is_running(core: Core, handle: int) -> bool:
    return _live(core, handle) is not None


@_multitasking(12)
def script_is_paused(core: Core, handle: int) -> bool:
    thread = _live(core, handle)
    return thread is not None and thread.paused


@_multitasking(13)
def script_id(core: Core, handle: int) -> int:
    thread = _live(core, handle)
    return thread.origin.id if isinstance(thread, ScriptThread) else 0


@_multitasking(14)
def first_script(core: Core) -> int:
    return _handle(core.scheduler.after(None))


@_multitasking(15)
def next_script(core: Core, handle: int) -> int:
    thread = _live(core, handle)
    return _handle(thread and core.scheduler.after(thread))


@_multitasking(16, cost=40)
def move_script_before(core: Core, handle: int, other: int) -> None:
    _move(core, handle, other, after=False)


@_multitasking(17, cost=40)
def move_script_after(core: Core, handle: int, other: int) -> None:
    _move(core, handle, other, after=True)


# What `together`, `first of` and `finally` are compiled to.


@command(FIRST_OWN_ID + 21, "_begin finally", waits=True)
def begin_finally(core: Core) -> Wait:
    core.scheduler.begin_finally(core.thread)
    return Proceed()


@command(FIRST_OWN_ID + 22, "_end finally", cost=30)
def end_finally(core: Core) -> None:
    core.scheduler.tidying.end(core.thread)


@command(WAIT_FOR_BRANCHES, "_wait for branches", waits=True)
def wait_for_branches(core: Core, word: str) -> Wait | int:
    if not core.multitasking:
        raise ScriptError(core.needs_multitasking(word))
    return core.scheduler.await_branches(core.thread)


def _named(core: Core, handle: int, descendants: int) -> list[RunningScript]:
    found = core.scheduler.named(handle, bool(descendants))
    if descendants:
        core.meter.charge(min(25 * len(found), _CEILING))
    return found


def _move(core: Core, handle: int, other: int, after: bool) -> None:
    if (thread := _live(core, handle)) and (anchor := _live(core, other)):
        core.scheduler.move(thread, anchor, after=after)


def _everyone(core: Core, paused: bool) -> list[RunningScript]:
    scheduler = core.scheduler
    found = [it.script for it in scheduler if it.paused is paused and not it.branch_of]
    core.meter.pay(min(3 * scheduler.thread_count + 25 * len(found), _CEILING))
    return found


def _live(core: Core, handle: int) -> Thread | None:
    return core.scheduler.main_thread(handle)


def _handle(of: RunningScript | Thread | None) -> int:
    return of.handle if of else 0
