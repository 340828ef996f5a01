"""Timers, and the clock."""

from dataclasses import dataclass
from typing import Final

from compat.base.arithmetic import divide, modulus
from compat.core.state import Core
from compat.data.words import General, Suspend
from compat.rules.triggers import Trigger, Triggers
from compat.world.state import Timer, World

MOST_TIMERS: Final = 100_000
QUITS: Final = -2
ENDS_BATTLES, RUNS_IN_BATTLES, RUNS_IN_MENUS = 1, 2, 4
#: Battles are not fought, so each is taken to last this many of a timer's ticks.
BATTLE_TICKS: Final = 100


@dataclass(slots=True, repr=False)
class GameClock:
    """The time that clock commands read."""

    #: The time that the ticks so far stand for, and whether clock commands ignore it.
    milliseconds: int = 0
    is_real: bool = False


def running(world: World, flag: int) -> list[tuple[int, Timer]]:
    """`flag` is the one that they need in order to run here; 0 on the map."""
    if world.suspended(Suspend.TIMERS):
        return []
    timers = world.timers.by_id.items()
    return [(id, it) for id, it in timers if it.speed > 0 and it.flags & flag == flag]


def step(core: Core, world: World, triggers: Triggers, flag: int = 0) -> None:
    fired = []
    for id, timer in running(world, flag):
        if timer.string is not None and not core.strings[timer.string]:
            show_count(core, timer)
        timer.ticks += 1
        if timer.ticks >= timer.speed:
            timer.ticks = 0
            timer.count -= 1
            if timer.count < 0:
                fired.append(id)
            elif timer.string is not None:
                show_count(core, timer)
    for id in sorted(fired):
        timer = world.timers.by_id[id]
        if timer.trigger == QUITS:
            world.quit(f"timer {id} ran out")
        arguments = (id,) if timer.arguments is None else timer.arguments
        triggers.fire(Trigger.TIMER, timer.trigger, *arguments)
        # Only now, so that a tick that is cut short cannot stop a timer without firing it.
        timer.speed = -timer.speed - 1


def outlast_battle(core: Core, world: World, triggers: Triggers) -> bool:
    """Run the timers through a battle. Return false if one cuts it short."""
    for _ in range(BATTLE_TICKS):
        core.meter.pay(20 + 6 * len(world.timers.by_id))
        step(core, world, triggers, RUNS_IN_BATTLES)
        if any(it.speed < 0 and it.flags & ENDS_BATTLES for it in world.timers.by_id.values()):
            return False
        if not running(world, RUNS_IN_BATTLES):
            break
    return True


def show_count(core: Core, timer: Timer) -> None:
    if timer.string is not None:
        minutes, seconds = divide(timer.count, 60), modulus(timer.count, 60)
        # The engine's own format has both of these spaces.
        core.strings[timer.string] = f" {minutes}: {'0' * (seconds < 10)}{seconds}"


def add_second(general: list[int]) -> None:
    """Advance the time played."""
    carry = 1
    for word, size in ((General.SECONDS, 60), (General.MINUTES, 60), (General.HOURS, 24)):
        carry, general[word] = divmod(max(general[word], 0) + carry, size)
    general[General.DAYS] = min(general[General.DAYS] + carry, 32767)
