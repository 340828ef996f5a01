"""Breaks the ordering rules on purpose, to show whether a game depends on them."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise
from random import Random
from typing import TYPE_CHECKING

from compat.base.text import FileError
from compat.rules.triggers import Raised

if TYPE_CHECKING:
    from compat.engine import Engine

OLDEST_FIRST, NEWEST_FIRST, SHUFFLED = ORDERS = ("oldest first", "newest first", "shuffled")


@dataclass(slots=True)
class Disorder:
    #: How free scripts take their turns; None for as usual.
    order: str | None = None
    #: Which of the possible shuffles to use.
    shuffle: int = 0
    #: For a script's name, by how many ticks its queued triggers are late.
    delays: dict[str, int] = field(default_factory=dict)
    _delays_by_id: dict[int, int] = field(default_factory=dict)

    def link(self, game: Engine) -> None:
        for name, ticks in self.delays.items():
            if (origin := game.scripts.named(name)) is None:
                raise FileError(f"the input file delays `{name}`, but there is no such script")
            self._delays_by_id[origin.id] = ticks

    def start_triggers(self, game: Engine) -> None:
        """Take the place of the usual start of a tick's walk."""
        triggers, now = game.triggers, game.ticks
        pending = triggers.delayed + [(now + self._delay(game, it), it) for it in triggers.queue]
        triggers.queue = [raised for due, raised in pending if due <= now]
        triggers.delayed = [(due, raised) for due, raised in pending if due > now]
        triggers.start_queued()
        if self.order:
            self._reorder(game)

    def _delay(self, game: Engine, raised: Raised) -> int:
        return self._delays_by_id.get(game.decode_trigger(raised.script), 0)

    def _reorder(self, game: Engine) -> None:
        """The free scripts change places among themselves."""
        scheduler = game.scheduler
        usual = list(scheduler)
        free = [thread for thread in usual if thread.script not in scheduler.blocking]
        chosen = iter(sorted(free, key=lambda thread: self._rank(thread.handle, game.ticks)))
        wanted = [
            thread if thread.script in scheduler.blocking else next(chosen) for thread in usual
        ]
        for earlier, later in pairwise(wanted) if wanted != usual else ():
            scheduler.move(later, earlier, after=True)

    def _rank(self, handle: int, tick: int) -> int:
        if self.order == SHUFFLED:
            return Random(f"{self.shuffle} {tick} {handle}").getrandbits(32)
        return handle if self.order == OLDEST_FIRST else -handle
