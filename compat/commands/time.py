"""Timers and clocks. Unless the game is on the real clock, time follows the ticks."""

import time

from compat.base.arithmetic import wrap
from compat.base.errors import ScriptError, in_range
from compat.commands.declare import command
from compat.core.state import STRINGS, Core
from compat.rules.timers import MOST_TIMERS, GameClock, show_count
from compat.world.state import Timer, World

_USUAL_SPEED = 18
_KEEP = -1
_SEEDING_COST = 2000
# Noon on the first of January 2000.
_START_OF_PLAY = 946_728_000


def _timer(world: World, id: int) -> Timer:
    timers = world.timers
    if id not in timers.by_id:
        timers.by_id[in_range(id, 0, timers.allocated - 1, "timer")] = Timer()
    return timers.by_id[id]


@command(260, cost=12)
def set_timer(
    core: Core,
    world: World,
    id: int,
    count: int = _KEEP,
    speed: int = _KEEP,
    trigger: int = _KEEP,
    string: int = _KEEP,
    flags: int = _KEEP,
) -> None:
    timer = _timer(world, id)
    if count > _KEEP:
        timer.count, timer.ticks = count, 0
    if speed > _KEEP:
        timer.speed = speed
    elif speed == _KEEP and timer.speed == 0:
        timer.speed = _USUAL_SPEED
    if timer.speed < 0:
        timer.speed = -timer.speed - 1
    if trigger not in (_KEEP, timer.trigger):
        timer.trigger, timer.arguments = trigger, None
    if flags != _KEEP:
        timer.flags = flags
    try:
        if string != _KEEP:
            timer.string = in_range(string, 0, STRINGS - 1, "string")
    finally:
        show_count(core, timer)


@command(703)
def set_timer_args(world: World, *id_and_arguments: int) -> None:
    if not id_and_arguments:
        raise ScriptError("`set timer args` needs a timer's number")
    timer = _timer(world, id_and_arguments[0])
    if timer.trigger <= 0:
        raise ScriptError(f"timer {id_and_arguments[0]} has no script yet: use `set timer` first")
    timer.arguments = id_and_arguments[1:]


@command(261)
def stop_timer(world: World, id: int) -> None:
    _timer(world, id).speed = 0


@command(262)
def read_timer(world: World, id: int) -> int:
    return _timer(world, id).count


@command(470)
def allocate_timers(world: World, count: int = 16) -> None:
    if not 0 <= count <= MOST_TIMERS:
        raise ScriptError(f"there can be from 0 to {MOST_TIMERS:,} timers, not {count}")
    timers = world.timers
    world.meter.pay(len(timers.by_id))
    timers.allocated = max(count, 1)
    timers.by_id = {id: timer for id, timer in timers.by_id.items() if id < count}


def _microseconds(clock: GameClock) -> int:
    return time.monotonic_ns() // 1000 if clock.is_real else clock.milliseconds * 1000


@command(273)
def milliseconds(clock: GameClock) -> int:
    return wrap(_microseconds(clock) // 1000)


@command(542)
def microseconds(clock: GameClock) -> int:
    return wrap(_microseconds(clock))


@command(683, noted=True)
def override_tick_milliseconds(world: World, milliseconds: int) -> None:
    """Make each tick last from 5 to 200 milliseconds, until the game is reset."""
    world.tick_override = in_range(milliseconds, 5, 200, "length of tick")


@command(684, noted=True)
def cancel_override_tick_milliseconds(world: World) -> None:
    """Go back to the game's own length of tick."""
    world.tick_override = 0


@command(108)
def seed_random(core: Core, clock: GameClock, seed: int) -> None:
    core.meter.pay(_SEEDING_COST)
    core.random.seed(seed or (time.time_ns() if clock.is_real else core.random.below(1 << 32)))


def _calendar(id: int, name: str, field: str) -> None:
    @command(id, f"system {name}")
    def read(clock: GameClock) -> int:
        played = _START_OF_PLAY + clock.milliseconds // 1000
        return int(getattr(time.localtime() if clock.is_real else time.gmtime(played), field))


_calendar(200, "hour", "tm_hour")
_calendar(201, "minute", "tm_min")
_calendar(202, "second", "tm_sec")
_calendar(226, "day", "tm_mday")
_calendar(227, "month", "tm_mon")
_calendar(228, "year", "tm_year")
