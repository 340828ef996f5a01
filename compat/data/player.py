"""Who is playing: nobody, a recording, or a stand-in that only keeps the story moving."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from random import Random
from typing import NamedTuple

from compat.base.text import FileError
from compat.core.scripts import Origin
from scheduler.core import Scheduler

OUTCOMES = ("win", "lose", "flee")
OLDEST_FIRST, NEWEST_FIRST, SHUFFLED = ORDERS = ("oldest first", "newest first", "shuffled")


@dataclass(slots=True, repr=False)
class OrderChanges:
    """Breaks the ordering rules on purpose, to show whether a game depends on them."""

    #: How free scripts take their turns; None for as usual.
    order: str | None = None
    #: Which of the possible shuffles to use.
    shuffle: int = 0
    #: For a script's name, by how many ticks its queued triggers are late.
    delays: dict[str, int] = field(default_factory=dict)
    #: The same, by the script's id.
    _delays_by_id: dict[int, int] = field(default_factory=dict)

    def link(self, named: Callable[[str], Origin | None]) -> None:
        for name, ticks in self.delays.items():
            if (origin := named(name)) is None:
                raise FileError(f"the input file delays `{name}`, but there is no such script")
            self._delays_by_id[origin.id] = ticks

    def delay_of(self, script: int) -> int:
        return self._delays_by_id.get(script, 0)

    def reorder(self, scheduler: Scheduler, tick: int) -> None:
        """The free scripts change places among themselves."""
        usual = [thread for thread in scheduler if not thread.branch_of] if self.order else []
        free = [thread for thread in usual if thread.script not in scheduler.blocking]
        chosen = iter(sorted(free, key=lambda thread: self._rank(thread.handle, tick)))
        wanted = [it if it.script in scheduler.blocking else next(chosen) for it in usual]
        for earlier, later in pairwise(wanted) if wanted != usual else ():
            scheduler.move(later, earlier, after=True)

    def _rank(self, handle: int, tick: int) -> int:
        """Free scripts take their turns from the lowest up."""
        if self.order == SHUFFLED:
            return Random(f"{self.shuffle} {tick} {handle}").getrandbits(32)
        return handle if self.order == OLDEST_FIRST else -handle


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
        order_changes: OrderChanges | None = None,
        moves: Iterable[tuple[int, str]] = (),
    ) -> None:
        #: Whether boxes and key waits advance by themselves, with no key being pressed.
        self.automatic = automatic
        self.actions = deque(sorted(actions, key=lambda each: (each.tick, each.verb != "release")))
        self.outcomes = deque(outcomes)
        #: A recording that depends on the random numbers brings its own seed.
        self.seed = seed
        self.order_changes = order_changes
        #: The tick and the name of each of a Python game's own moves.
        self.moves = list(moves)

    def battle_outcome(self) -> str:
        return self.outcomes.popleft() if self.outcomes else "win"
