"""Lets `hspeak run` treat a lowered game like any other, by looking into its heap."""

from compat.engine import Engine
from compat.world.slices.layers import RESERVE
from hspeak.targets.lowering.run_time_part import run_time_part


def attend(game: Engine) -> bool:
    """After a tick, stand in for an absent player. Return whether only the dispatcher is busy."""
    word = run_time_part().value
    reserve = game.world.slices.special.get(RESERVE)
    if reserve is None or len(reserve.extra) < word("first arena"):
        return False
    reserve.extra[word("G:unattended")] = int(game.player.automatic)
    try:
        return len(game.scheduler.threads) == 1 and _is_idle(reserve.extra, game)
    except IndexError:
        # Any script can be called `mt:dispatcher`, so this may be no heap of ours.
        return False


def _is_idle(heap: list[int], game: Engine) -> bool:
    """Whether every thread that is due has just failed a test, and will go on failing it."""
    word = run_time_part().value
    if heap[word("G:last stirred")] == heap[word("G:now")] or heap[word("G:held over")]:
        return False
    stalled = [word("A:key"), word("A:scancode"), word("A:scripts")]
    if game.world.box:
        stalled += [word("A:box"), word("A:want")]
    elif heap[word("G:wants")] or heap[word("G:queued boxes")]:
        return False
    entries = range(heap[word("G:list")], len(heap), word("entry size"))
    thread, awaits = word("E:thread"), word("T:awaits")
    return all(heap[heap[at + thread] + awaits] in stalled for at in entries if heap[at])
