"""A play-through, and the input file that replays it."""

from typing import NamedTuple

from compat.files.inputs import parse_input
from compat.input.player import Player

HOLD, TAP, CLICK = "hold", "tap", "click"


class Move(NamedTuple):
    tick: int
    #: `HOLD` or `TAP` with a key's name, or `CLICK` with a position.
    verb: str
    what: str
    length: int = 1

    def __str__(self) -> str:
        if self.verb == CLICK:
            return f"{self.tick} mouse {self.what}\n{self.tick} click"
        if self.length == 1:
            return f"{self.tick} press {self.what}"
        return f"{self.tick} {self.verb} {self.what} for {self.length}"


class Playthrough(NamedTuple):
    """`str` gives its input file."""

    moves: tuple[Move, ...] = ()
    battles: tuple[str, ...] = ()
    seed: int | None = None
    #: These two break the ordering rules: a new order for free scripts, and late triggers.
    order: str | None = None
    delays: tuple[tuple[str, int], ...] = ()

    @property
    def follows_rules(self) -> bool:
        return not (self.order or self.delays)

    def up_to(self, tick: int) -> "Playthrough":
        return self._replace(moves=tuple(move for move in self.moves if move.tick <= tick))

    def player(self) -> Player:
        """It goes by way of the text, so the file cannot fail to replay it."""
        return parse_input(str(self), "the play-through")

    def __str__(self) -> str:
        lines = [f"seed {self.seed}"] if self.seed is not None else []
        lines += [f"order {self.order}"] if self.order else []
        lines += [f"delay {script} by {ticks}" for script, ticks in self.delays]
        lines += [*map(str, sorted(self.moves)), *(f"battle {each}" for each in self.battles)]
        return "".join(f"{line}\n" for line in lines)
