"""Cuts a finding down to the fewest steps and keys that still bring it on."""

from time import time

from hspeak.tools.playthroughs.exploring import Finding
from hspeak.tools.playthroughs.failure import DEAD_END, DEADLOCK, SUSPENDED, Failure
from hspeak.tools.playthroughs.playing import Judge, begin_with
from hspeak.tools.playthroughs.playthrough import Playthrough, shrink

#: How much later than before a shorter play-through may fail. To play on would waste the time.
SLACK_TICKS = 50
#: What it will spend if it has no deadline. These are ticks, so that the result repeats.
_MOST_TICKS = 100_000
_TICKS_TO_BEGIN, _TICKS_FOR_A_RUNAWAY = 30, 30_000
_TICKS_BETWEEN_SNAPSHOTS = 200
#: That one of these is for good is known only at the end of a run.
_KNOWN_LATE = (SUSPENDED, DEAD_END, DEADLOCK)


def cut_down(judge: Judge, finding: Finding, deadline: float | None = None) -> Finding:
    """`deadline` is a time of day."""
    failure, whole = finding
    if not whole.steps and failure.kind not in _KNOWN_LATE:
        whole = whole.up_to(failure.tick)
    replays = _Replays(judge, failure, deadline)
    least = shrink(whole, replays.fails)
    # A step can be answered by the one after it, which a replay from a snapshot may not allow for.
    failure_in_least = least != whole and replays.replay(least, from_start=True)
    return Finding(failure_in_least, least) if failure_in_least else Finding(failure, whole)


class _Replays:
    def __init__(self, judge: Judge, failure: Failure, deadline: float | None) -> None:
        self._judge, self._failure, self._deadline = judge, failure, deadline
        self._spent = 0
        #: By the steps that had been taken. They hold none that were still to come.
        self._snapshots: dict[tuple[str, ...], tuple[str, ...]] = {}

    def fails(self, playthrough: Playthrough) -> bool | None:
        if time() > self._deadline if self._deadline else self._spent > _MOST_TICKS:
            return None
        failure = self.replay(playthrough)
        # No later cut can go back to a way that has been left.
        steps = playthrough.steps
        if failure:
            self._snapshots = {
                it: kept for it, kept in self._snapshots.items() if steps[: len(it)] == it
            }
        return bool(failure)

    def replay(self, playthrough: Playthrough, from_start: bool = False) -> Failure | None:
        steps, wanted = playthrough.steps, self._failure
        known = (at for at in range(len(steps) - 1, 0, -1) if steps[:at] in self._snapshots)
        taken = 0 if from_start else next((at for at in known if _can_begin(steps[at])), 0)
        saves = self._snapshots.get(steps[:taken], ())
        play = begin_with(self._judge, playthrough._replace(steps=steps[taken:]), saves)
        began = saved_in = play.ticks
        play.latest_tick = wanted.tick + self._judge.ticks
        engine, fresh = play.engine, dict[tuple[str, ...], tuple[str, ...]]()

        def keep_snapshot() -> None:
            nonlocal saved_in
            if engine and play.ticks >= saved_in + _TICKS_BETWEEN_SNAPSHOTS:
                player = engine.player
                left = player.steps
                at = left[0].number - 1 if left and player.free_from == play.ticks else len(steps)
                if at < len(steps) and not left[0].begun and left[-1].number == at + len(left):
                    fresh[steps[:at]], saved_in = play.save(), play.ticks

        is_prompt = not steps and wanted.kind not in _KNOWN_LATE
        ticks = (
            min(self._judge.ticks, wanted.tick + SLACK_TICKS) if is_prompt else self._judge.ticks
        )
        play.play_out(ticks, wanted.identity, keep_snapshot)
        has_run_away = any(it.code == "runaway" for it in play.games[0].run.core.faults.all)
        self._spent += _TICKS_TO_BEGIN + play.ticks - began + _TICKS_FOR_A_RUNAWAY * has_run_away
        failure = play.failures.get(wanted.identity)
        self._snapshots |= fresh if failure or not self._snapshots else {}
        return failure


def _can_begin(line: str) -> bool:
    return not line.startswith("+")
