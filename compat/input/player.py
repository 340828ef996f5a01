"""Who is playing: nobody, a recording, or a stand-in that only keeps the story moving."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from compat.input.keys import Keys

if TYPE_CHECKING:
    from compat.input.disorder import Disorder


class Action(NamedTuple):
    tick: int
    #: `press` or `release` with a key, or `mouse` with a position.
    verb: str
    numbers: tuple[int, ...]


class Player:
    def __init__(
        self,
        actions: Iterable[Action] = (),
        outcomes: Iterable[str] = (),
        *,
        automatic: bool = False,
        seed: int | None = None,
        disorder: Disorder | None = None,
    ) -> None:
        #: Whether boxes and key waits advance by themselves, with no key being pressed.
        self.automatic = automatic
        self.actions = deque(sorted(actions, key=lambda each: (each.tick, each.verb != "release")))
        self.outcomes = deque(outcomes)
        #: A recording that depends on the random numbers brings its own seed.
        self.seed = seed
        self.disorder = disorder

    def act(self, tick: int, keys: Keys) -> None:
        while self.actions and self.actions[0].tick <= tick:
            _, verb, numbers = self.actions.popleft()
            if verb == "mouse":
                keys.mouse_x, keys.mouse_y = numbers
            else:
                (keys.press if verb == "press" else keys.release)(numbers[0])

    def battle_outcome(self) -> str:
        return self.outcomes.popleft() if self.outcomes else "win"
