"""A play-through: the input file that replays it, and the simpler ones that are like it."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from compat.data.player import Player
from compat.files.inputs import parse_input

HOLD, TAP, CLICK, DO = "hold", "tap", "click", "do"


class Move(NamedTuple):
    tick: int
    #: `HOLD` or `TAP` with a key's name, `CLICK` with a position, or `DO` with a host's move.
    verb: str
    what: str
    length: int = 1

    def __str__(self) -> str:
        if self.verb == CLICK:
            return f"{self.tick} mouse {self.what}\n{self.tick} click"
        if self.verb == DO:
            return f"{self.tick} do {self.what}"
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
    #: Lines such as `talk to Keeper`. If there are any, all the rest counts from the end of these.
    steps: tuple[str, ...] = ()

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
        battles = [f"battle {each}" for each in self.battles]
        if self.steps:
            changes = (f"now {line}" for line in (*lines, *battles))
            lines = [*self.steps, *changes, *one_after_another(self.moves)]
        else:
            lines += [*map(str, sorted(self.moves)), *battles]
        return "".join(f"{line}\n" for line in lines).removeprefix("+")


def one_after_another(moves: Iterable[Move]) -> tuple[str, ...]:
    """Their lines, each counted from the one before."""
    lines, last = [], 0
    for move in sorted(moves):
        lines += str(move._replace(tick=0)).replace("\n0", "\n+0").split("\n")
        at = -1 - (move.verb == CLICK)
        lines[at], last = f"+{move.tick - last}{lines[at][1:]}", move.tick
    return tuple(lines)


def shrink(playthrough: Playthrough, fails: Callable[[Playthrough], bool | None]) -> Playthrough:
    """`fails` gives None when it has no time for more."""
    fails, playthrough = cache(fails), playthrough._replace(moves=tuple(sorted(playthrough.moves)))
    # There can be hundreds of steps, so it does not begin again after each cut.
    size = len(playthrough.steps)
    while size:
        for end in range(len(playthrough.steps), 0, -size):
            steps = playthrough.steps[: max(end - size, 0)] + playthrough.steps[end:]
            if verdict := fails(candidate := playthrough._replace(steps=steps)):
                playthrough = candidate
            elif verdict is None:
                return playthrough
        size = size // 2 if size > 3 else size - 1
    while True:
        for candidate in _simpler(playthrough):
            if verdict := candidate != playthrough and fails(candidate):
                playthrough = candidate
                break
            if verdict is None:
                return playthrough
        else:
            return playthrough


def _simpler(old: Playthrough) -> Iterator[Playthrough]:
    """The boldest cuts come first, and any breach of the rules before them."""
    yield old._replace(order=None)
    for at, (script, ticks) in enumerate(old.delays):
        for change in ((), ((script, 1),), ((script, max(ticks // 2, 1)),)):
            yield old._replace(delays=old.delays[:at] + change + old.delays[at + 1 :])
    yield old._replace(seed=None)
    yield old._replace(battles=())
    yield old._replace(battles=old.battles[:-1])
    for moves in _fewer(old.moves):
        yield old._replace(moves=moves)
    for moves in _briefer(old.moves):
        yield old._replace(moves=tuple(sorted(moves)))
    for at, line in enumerate(old.steps):
        before, after = old.steps[:at], old.steps[at + 1 :]
        yield old._replace(steps=before + after)
        yield old._replace(steps=(*before, line.removeprefix("try "), *after))


def _fewer(moves: tuple[Move, ...]) -> Iterator[tuple[Move, ...]]:
    size = len(moves)
    while size:
        # From the end, since whatever comes after the failure is sure to be needless.
        for end in range(len(moves), 0, -size):
            yield moves[: max(end - size, 0)] + moves[end:]
        size //= 2


def _briefer(moves: tuple[Move, ...]) -> Iterator[tuple[Move, ...]]:
    for at, move in enumerate(moves):
        before, after = moves[:at], moves[at + 1 :]
        for length in (1, move.length // 2, move.length - 1):
            yield (*before, move._replace(length=max(length, 1)), *after)
        for cut in (move.length - 1, move.length // 2, min(move.length - 1, 2)):
            yield (*before, move._replace(tick=move.tick + cut, length=move.length - cut), *after)
        gap = move.tick - (before[-1].tick if before else 0)
        for shift in (gap, gap * 3 // 4, gap // 2, gap // 4, min(gap, 1)):
            yield (*before, *(each._replace(tick=each.tick - shift) for each in (move, *after)))
