"""Looks for failures in one input or in many, and says what was found."""

import sys
from collections.abc import Iterable, Sequence, Set
from pathlib import Path

from compat.base.text import fold, nearest
from hspeak.language.syntax.diagnostics import counted
from hspeak.play.setup import OptionError, Options
from hspeak.reports.console import FAILED, INTERRUPTED, SUCCEEDED, flush, show
from hspeak.reports.progress import steps
from hspeak.tools.playthroughs.exploring import Explorer, Fact, Finding
from hspeak.tools.playthroughs.failure import KINDS, LOST_UPDATE, Failure
from hspeak.tools.playthroughs.replays import (
    NOTHING_RAN,
    replay_lines,
    scripts_reached,
    unreached_lines,
)
from hspeak.tools.playthroughs.search import Length, Search
from hspeak.tools.races.finder import FailureFinder
from hspeak.tools.races.workers import MOST_JOBS, workers
from hspeak.tools.suites.coverage import Coverage

_MOST_REPORTED = 10


class Races:
    """Each way of looking returns an exit status."""

    def __init__(self, finder: FailureFinder, options: Options, ignored: Sequence[str]) -> None:
        self._finder, self._options = finder, options
        self._ignored = _ignored(ignored, finder)

    def check_input(self) -> int:
        failures = list(filter(self._counts, self._finder.play(self._options.player()).values()))
        lines = [line for each in failures for line in _failure_lines(each)]
        show(*lines, f"{_total(len(failures))}.")
        ran = {("script", id) for id in self._finder.setup.image.scripts_run()}
        return FAILED if failures else self._status(ran)

    def search(self, length: Length, jobs: int, out: Path, shows_coverage: bool) -> int:
        # Only this needs Hypothesis.
        from hspeak.tools.races.strategies import variations

        finder, options, interrupted = self._finder, self._options, False
        explorer, jobs = Explorer(finder), min(jobs, MOST_JOBS)
        varied = variations(finder.setup, finder.ticks, options.seed)
        search = Search(explorer, options.seed, varied, self._counts)
        with workers(explorer, options, jobs) as (start, cut_down), steps(options.quiet) as step:
            try:
                search.run(length, step, start)
            except KeyboardInterrupt:
                interrupted = True
            findings, reached = search.findings, search.frontier.reached
            reported: Iterable[Finding] = findings[:_MOST_REPORTED]
            if findings and not interrupted:
                step("Cutting the input down...")
                # Each has a replay to finish and one more to do when its time is up.
                share = 0.6 / -(-len(findings[:_MOST_REPORTED]) // jobs)
                seconds = share * length.seconds_left() if length.minutes else None
                reported = cut_down([(each, seconds) for each in reported])
            for finding in reported:
                self._show_finding(finding, out)
        show(*unreached_lines(finder.setup, reached))
        if shows_coverage:
            show(*_coverage_lines(explorer, reached))
        ran, runs = (
            scripts_reached(finder.setup.program, reached),
            counted(search.runs, "play-through"),
        )
        show(f"{_total(len(findings))} in {runs}, which ran {ran}.")
        if len(findings) > _MOST_REPORTED:
            show(f"The first {_MOST_REPORTED} are shown: fix those, or --ignore them, to see more.")
        if not (interrupted or findings) and search.met_runaway:
            show("But a script loops without waiting, which ended the search: fix that first.")
            return FAILED
        return INTERRUPTED if interrupted else FAILED if findings else self._status(reached)

    def _status(self, reached: Set[Fact]) -> int:
        """When nothing has been found."""
        if scripts_reached(self._finder.setup.program, reached).ran:
            return SUCCEEDED
        show(NOTHING_RAN)
        return FAILED

    def _counts(self, failure: Failure) -> bool:
        is_excused = failure.kind == LOST_UPDATE and fold(failure.subject) in self._ignored
        return failure.kind not in self._ignored and not is_excused

    def _show_finding(self, finding: Finding, out: Path) -> None:
        failure, playthrough = finding
        when = (
            "This can happen under the real ordering rules."
            if playthrough.follows_rules
            else "This was seen only when the order changes, never under the real ordering rules."
        )
        replay = replay_lines(finding, out / f"{failure.kind}.input", "run", self._options)
        show(*_failure_lines(failure), f"  {when}", *replay, "")
        flush(sys.stdout)


def _coverage_lines(explorer: Explorer, reached: Set[Fact]) -> list[str]:
    coverage, lines = Coverage(), explorer.lines
    count = coverage.measure(explorer.judge.setup.program, lines)
    for number in range(len(lines.all)):
        if ("line", number) in reached:
            count(number)
    return coverage.report()


def _ignored(names: Sequence[str], finder: FailureFinder) -> set[str]:
    known = [*KINDS, *map(fold, finder.global_names.values())]
    for name in names:
        if fold(name) not in known:
            meant = nearest(fold(name), known)
            hint = f"did you mean `{meant}`?" if meant else f"the kinds are {', '.join(KINDS)}"
            raise OptionError(f"--ignore: `{name}` is not a kind of failure or a global: {hint}")
    ignored = set(map(fold, names))
    if ignored.issuperset(KINDS):
        raise OptionError("--ignore: that is every kind of failure, so nothing would be checked")
    return ignored


def _failure_lines(failure: Failure) -> list[str]:
    return f"{failure.kind} in {failure}".replace("\n", "\n    ").split("\n")


def _total(count: int) -> str:
    return f"Found {counted(count, 'failure')}" if count else "Nothing was found"
