"""Cuts a failing play-through down to what is needed for it to fail."""

from collections.abc import Callable, Iterator
from functools import cache
from time import monotonic

from hspeak.tools.playthroughs.playthrough import Move, Playthrough

#: A small game is done in a moment. In a big one each try can take seconds.
MOST_SECONDS = 20
#: How much later than before a shorter play-through may fail. To play on would waste the time.
SLACK_TICKS = 50


def shrink(playthrough: Playthrough, fails: Callable[[Playthrough], bool]) -> Playthrough:
    fails, deadline = cache(fails), monotonic() + MOST_SECONDS
    playthrough = playthrough._replace(moves=tuple(sorted(playthrough.moves)))
    while True:
        for candidate in _simpler(playthrough):
            if monotonic() > deadline:
                return playthrough
            if candidate != playthrough and fails(candidate):
                playthrough = candidate
                break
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
