"""Waits on the world. Each is a named test and some numbers, so it is plain data."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from scheduler.waits import Condition


class Test(NamedTuple):
    """Call one with the game and its numbers, to make a wait."""

    #: What is awaited, with `{}` for each number.
    wording: str
    #: Gives a true value when the wait is over. An `int` is also the wait's result.
    over: Callable[..., bool | int]
    #: Whether only a script or the player could now end the wait.
    stalled: Callable[..., bool] | None

    def __call__(self, game: Any, *numbers: int) -> Until:
        return Until(self, game, numbers)


#: Every test, by its wording, which is how a saved game names it.
TESTS: dict[str, Test] = {}


def awaiting(
    wording: str, stalled: Callable[..., bool] | None = None
) -> Callable[[Callable[..., bool | int]], Test]:
    return lambda over: TESTS.setdefault(wording, Test(wording, over, stalled))


class Until(Condition):
    __slots__ = ("game", "numbers", "test")

    def __init__(self, test: Test, game: Any, numbers: tuple[int, ...]) -> None:
        self.test = test
        self.game = game
        self.numbers = numbers

    def poll(self) -> int | None:
        outcome = self.test.over(self.game, *self.numbers)
        return 0 if outcome is True else outcome or None

    def describe(self) -> str:
        return self.test.wording.format(*self.numbers)

    def is_stalled(self) -> bool:
        stalled = self.test.stalled
        return stalled is not None and stalled(self.game) and self.poll() is None
