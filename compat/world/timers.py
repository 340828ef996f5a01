"""Timers, and the clock."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Final

from compat.base.arithmetic import divide, modulus
from compat.data.words import General, Suspend
from compat.rules.triggers import Trigger

if TYPE_CHECKING:
    from compat.engine import Engine

MOST_TIMERS: Final = 100_000
QUITS: Final = -2
ENDS_BATTLES, RUNS_IN_BATTLES, RUNS_IN_MENUS = 1, 2, 4
#: Battles are not fought, so each is taken to last this many of a timer's ticks.
BATTLE_TICKS: Final = 100


@dataclass(slots=True)
class Timer:
    count: int = 0
    #: Ticks to a count. Once it has fired this is negative, so that the old speed can come back.
    speed: int = 0
    ticks: int = 0
    trigger: int = 0
    #: What its script is given; None for the timer's number.
    arguments: tuple[int, ...] | None = None
    #: The string that shows the time left.
    string: int | None = None
    flags: int = 0


@dataclass(slots=True)
class Timers:
    allocated: int = 16
    #: Only those that scripts have touched.
    by_id: dict[int, Timer] = field(default_factory=dict)


def running(game: Engine, flag: int) -> list[tuple[int, Timer]]:
    """`flag` is the one that they need in order to run here; 0 on the map."""
    if game.world.suspended(Suspend.TIMERS):
        return []
    timers = game.world.timers.by_id.items()
    return [(id, it) for id, it in timers if it.speed > 0 and it.flags & flag == flag]


def step(game: Engine, flag: int = 0) -> None:
    fired = []
    for id, timer in running(game, flag):
        if timer.string is not None and not game.strings[timer.string]:
            show_count(game, timer)
        timer.ticks += 1
        if timer.ticks >= timer.speed:
            timer.ticks = 0
            timer.count -= 1
            if timer.count < 0:
                timer.speed = -timer.speed - 1
                fired.append(id)
            elif timer.string is not None:
                show_count(game, timer)
    for id in sorted(fired):
        timer = game.world.timers.by_id[id]
        if timer.trigger == QUITS:
            game.quit(f"timer {id} ran out")
        arguments = (id,) if timer.arguments is None else timer.arguments
        game.triggers.fire(Trigger.TIMER, timer.trigger, *arguments)


def outlast_battle(game: Engine) -> bool:
    """Run the timers through a battle. Return false if one cuts it short."""
    for _ in range(BATTLE_TICKS):
        step(game, RUNS_IN_BATTLES)
        if any(it.speed < 0 and it.flags & ENDS_BATTLES for it in game.world.timers.by_id.values()):
            return False
        if not running(game, RUNS_IN_BATTLES):
            break
    return True


def show_count(game: Engine, timer: Timer) -> None:
    if timer.string is not None:
        minutes, seconds = divide(timer.count, 60), modulus(timer.count, 60)
        # The engine's own format has both of these spaces.
        game.strings[timer.string] = f" {minutes}: {'0' * (seconds < 10)}{seconds}"


def add_second(general: list[int]) -> None:
    """Advance the time played."""
    carry = 1
    for word, size in ((General.SECONDS, 60), (General.MINUTES, 60), (General.HOURS, 24)):
        carry, general[word] = divmod(max(general[word], 0) + carry, size)
    general[General.DAYS] = min(general[General.DAYS] + carry, 32767)
