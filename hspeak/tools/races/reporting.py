"""Looks for failures in one input or in many, and says what was found."""

import sys
from collections.abc import Sequence
from pathlib import Path

from compat.base.text import fold, nearest
from hspeak.language.syntax.diagnostics import counted
from hspeak.play.setup import OptionError, Options
from hspeak.reports.console import FAILED, INTERRUPTED, SUCCEEDED, flush, show
from hspeak.reports.progress import steps
from hspeak.tools.playthroughs.playthrough import Playthrough
from hspeak.tools.playthroughs.replays import NOTHING_RAN, replay_lines, scripts_reached
from hspeak.tools.races.failure import KINDS, LOST_UPDATE, Failure
from hspeak.tools.races.finder import FailureFinder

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
        return FAILED if failures else self._status(self._finder.setup.image.scripts_run())

    def search(self, wanted: int, jobs: int, out: Path) -> int:
        # Only these need Hypothesis.
        from hspeak.tools.races.search import Finding, batches, lightest
        from hspeak.tools.races.workers import workers

        finder, options = self._finder, self._options
        runs, reached, findings, interrupted = 0, set[int](), list[Finding](), False
        was_cut_short = False
        with workers(finder, options, jobs) as (search, shrink), steps(options.quiet) as step:
            try:
                for result in search(batches(wanted, options.seed)):
                    runs, reached = runs + result.runs, reached | result.reached
                    was_cut_short |= result.met_runaway
                    news = [each for each in result.findings if self._counts(each.failure)]
                    findings = lightest(findings + news)
                    step(f"Tried {runs} of {wanted} play-throughs; {len(findings)} found")
            except KeyboardInterrupt:
                interrupted = True
            if findings and not interrupted:
                step("Cutting the input down...")
            reported = findings[:_MOST_REPORTED]
            for failure, playthrough in reported if interrupted else shrink(reported):
                self._show_finding(failure, playthrough, out)
        ran = scripts_reached(finder.setup.program, reached)
        show(f"{_total(len(findings))} in {counted(runs, 'play-through')}, which ran {ran}.")
        if len(findings) > _MOST_REPORTED:
            show(f"The first {_MOST_REPORTED} are shown: fix those, or --ignore them, to see more.")
        if not (interrupted or findings) and was_cut_short:
            show("But a script loops without waiting, which ended the search: fix that first.")
            return FAILED
        return INTERRUPTED if interrupted else FAILED if findings else self._status(reached)

    def _status(self, reached: set[int]) -> int:
        """When nothing has been found."""
        if scripts_reached(self._finder.setup.program, reached).ran:
            return SUCCEEDED
        show(NOTHING_RAN)
        return FAILED

    def _counts(self, failure: Failure) -> bool:
        is_excused = failure.kind == LOST_UPDATE and fold(failure.subject) in self._ignored
        return failure.kind not in self._ignored and not is_excused

    def _show_finding(self, failure: Failure, playthrough: Playthrough, out: Path) -> None:
        when = (
            "This can happen under the real ordering rules."
            if playthrough.follows_rules
            else "This was seen only when the order changes, never under the real ordering rules."
        )
        replay = replay_lines(playthrough, out / f"{failure.kind}.input", "run", self._options)
        show(*_failure_lines(failure), f"  {when}", *replay, "")
        flush(sys.stdout)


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
