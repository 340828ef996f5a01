"""Runs a search: hands out its play-throughs, and gathers what they find."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from math import inf
from time import monotonic
from typing import NamedTuple

from hspeak.language.syntax.diagnostics import counted
from hspeak.tools.playthroughs.exploring import Explorer, Finding, Report, Task
from hspeak.tools.playthroughs.failure import Failure, Identity
from hspeak.tools.playthroughs.frontier import Frontier
from hspeak.tools.playthroughs.playthrough import Playthrough
from hspeak.tools.playthroughs.replays import games_own_scripts

#: How many play-throughs are chosen before the first of them is heard from. It does not depend on
#: the number of cores, so nor does the result. It starts small, when each leads on to the next.
_MOST_AHEAD, _RUNS_FOR_EACH_AHEAD = 12, 16
#: The share of the time that is kept for cutting findings down.
_FOR_CUTTING = 0.2
_RUNS_BETWEEN_NEWS, _SECONDS_BETWEEN_NEWS = 25, 5

#: Begins a task, and gives what waits for its report.
Starter = Callable[[Task], Callable[[], Report]]


class Length(NamedTuple):
    """It stops at whichever comes first."""

    runs: int | None
    minutes: float | None = None
    #: When those began, by `monotonic`.
    began: float = 0

    def seconds_left(self, share: float = 1) -> float:
        return self.began + 60 * share * self.minutes - monotonic() if self.minutes else inf


class Search:
    def __init__(
        self,
        explorer: Explorer,
        seed: int,
        variations: Iterator[Playthrough],
        counts: Callable[[Failure], bool] = lambda _: True,
    ) -> None:
        setup = explorer.judge.setup
        self._explorer, self._counts = explorer, counts
        # A host's own objects cannot be put in a snapshot.
        self.frontier = Frontier(seed, variations, explores=setup.host is None)
        self._scripts = [("script", each.id) for each in games_own_scripts(setup.program)]
        self.runs = self.ticks = 0
        self.findings: list[Finding] = []
        #: Whether a script has looped without waiting, which makes every run far too slow.
        self.met_runaway = False

    def run(
        self,
        length: Length,
        tell: Callable[[str], None],
        start: Starter | None = None,
        most_findings: int | None = None,
    ) -> None:
        """With no `start`, it plays them itself."""
        start = start or partial(partial, self._explorer.play)
        waiting, told_at = deque[tuple[Task, Callable[[], Report]]](), monotonic()
        while self.runs != length.runs and not self.met_runaway:
            ahead = min(1 + self.runs // _RUNS_FOR_EACH_AHEAD, _MOST_AHEAD)
            while len(waiting) < ahead and self.runs + len(waiting) != length.runs:
                waiting.append((task := self.frontier.next_task(), start(task)))
            task, wait = waiting.popleft()
            self.take_in(task, wait())
            is_due = not length.minutes or monotonic() > told_at + _SECONDS_BETWEEN_NEWS
            if is_due and (length.minutes or self.runs == 1 or self.runs % _RUNS_BETWEEN_NEWS == 0):
                tell(self._news(length))
                told_at = monotonic()
            is_enough = most_findings is not None and len(self.findings) >= most_findings
            if is_enough or length.seconds_left(1 - _FOR_CUTTING * bool(self.findings)) <= 0:
                return

    def take_in(self, task: Task, report: Report) -> None:
        self.frontier.take_in(task, report)
        self.runs, self.ticks = self.runs + 1, self.ticks + report.ticks
        self.met_runaway |= report.met_runaway
        news = [each for each in report.findings if self._counts(each.failure)]
        self.findings = _lightest(self.findings + news)

    def _news(self, length: Length) -> str:
        ran = sum(each in self.frontier.reached for each in self._scripts)
        maps = sum(each[0] == "map" for each in self.frontier.reached)
        tried = f"{self.runs} of {length.runs}" if length.runs else f"{self.runs:,}"
        reached = f"{counted(ran, 'script')} run, on {counted(maps, 'map')}"
        return f"Tried {tried} play-throughs; {reached}; {len(self.findings)} found"


def _lightest(findings: Iterable[Finding]) -> list[Finding]:
    """One for each failure."""
    best: dict[Identity, Finding] = {}
    for finding in sorted(findings, key=lambda each: each.weight):
        best.setdefault(finding.failure.identity, finding)
    return list(best.values())
