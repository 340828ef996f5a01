"""The host's time, and the commands that wait for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hspeak.play.run import Feature
from scheduler.core import Scheduler
from scheduler.waits import Condition, Wait

#: Time is counted in whole units, so that adding it up loses nothing.
UNITS_IN_A_SECOND = 10**12
# Sixty sixtieths of a second must make a second, although a float cannot hold a sixtieth.
SLACK = UNITS_IN_A_SECOND // 1_000_000


def in_units(seconds: float) -> int:
    return round(seconds * UNITS_IN_A_SECOND)


class Clock(Feature):
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self.now = 0
        #: What this tick has added.
        self.step = 0
        #: How late each thread woke that has woken in this tick. Its next wait makes that up.
        self._late: dict[object, int] = {}

    def wait_seconds(self, seconds: float = 1) -> Wait | None:
        """Waits for a number of seconds."""
        if seconds <= 0:
            return None
        length, late = in_units(seconds), self._late.pop(self._scheduler.current, 0)
        # Lateness that would swallow the whole wait is written off, so it never passes one frame.
        return Countdown(self, length - late if late < length else length)

    def wait_milliseconds(self, milliseconds: float = 1) -> Wait | None:
        """Waits for a number of thousandths of a second."""
        return self.wait_seconds(milliseconds / 1000)

    def begin_tick(self, seconds: float) -> None:
        self.step = in_units(seconds)
        self.now += self.step
        self._late.clear()

    def saved(self) -> dict[str, Any]:
        return {"time": self.now}

    def restore(self, saved: Mapping[str, Any]) -> None:
        self.now = saved["time"]

    def count_down(self, left: int) -> int:
        left -= self.step
        if left <= SLACK:
            self._late[self._scheduler.current] = min(-left, self.step)
        return left


@dataclass(slots=True, eq=False, repr=False)
class Countdown(Condition):
    """It counts only in its thread's turns, so it stands still while that is paused."""

    clock: Clock
    left: int

    def poll(self) -> int | None:
        self.left = self.clock.count_down(self.left)
        return 0 if self.left <= SLACK else None

    def describe(self) -> str:
        return f"{self.left / UNITS_IN_A_SECOND:.3g} more seconds"
