"""The search, cut into pieces that any core can take."""

import gc
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings

from hspeak.tools.playthroughs.playthrough import SLACK_TICKS, Playthrough, shrink
from hspeak.tools.races import strategies
from hspeak.tools.races.failure import SUSPENDED, Failure
from hspeak.tools.races.finder import FailureFinder, Identity

_BATCH_SIZE = 25


class Batch(NamedTuple):
    seed: int
    size: int
    follows_rules: bool


class Finding(NamedTuple):
    failure: Failure
    playthrough: Playthrough

    @property
    def weight(self) -> tuple[bool, int, int]:
        """The lightest makes the best report."""
        return not self.playthrough.follows_rules, len(self.playthrough.moves), self.failure.tick


class BatchResult(NamedTuple):
    runs: int
    findings: list[Finding]
    #: The ids of the scripts that have run.
    reached: set[int]
    met_runaway: bool


def batches(runs: int, first_seed: int) -> Iterator[Batch]:
    """Two in three follow the rules."""
    for number, start in enumerate(range(0, runs, _BATCH_SIZE)):
        yield Batch(
            first_seed * 1_000_003 + number, min(_BATCH_SIZE, runs - start), number % 3 != 1
        )


def lightest(findings: Iterable[Finding]) -> list[Finding]:
    """One for each failure."""
    best: dict[Identity, Finding] = {}
    for finding in sorted(findings, key=lambda each: each.weight):
        best.setdefault(finding.failure.identity, finding)
    return list(best.values())


class Searcher:
    def __init__(self, finder: FailureFinder) -> None:
        self._finder = finder
        variations = strategies.variations_of(finder.setup)
        self._by_the_rules = strategies.by_the_rules(variations.controls, finder.ticks)
        self._against_them = strategies.against_the_rules(variations, finder.ticks)

    def search(self, batch: Batch) -> BatchResult:
        finder, tried = self._finder, []

        @_generating(batch)
        @given(self._by_the_rules if batch.follows_rules else self._against_them)
        def collect(playthrough: Playthrough) -> None:
            tried.append(playthrough)

        collect()
        runs, findings = 0, list[Finding]()
        for playthrough in takewhile(lambda _: not finder.met_runaway, tried):
            failures = finder.play(playthrough.player()).values()
            runs, findings = runs + 1, findings + [Finding(it, playthrough) for it in failures]
        gc.collect()
        reached = finder.setup.image.scripts_run()
        return BatchResult(runs, lightest(findings), reached, finder.met_runaway)

    def shrink(self, finding: Finding) -> Finding:
        failure, playthrough = finding
        identity, ticks = failure.identity, None
        # That a suspension is for good is known only at the end of a run.
        if failure.kind != SUSPENDED:
            playthrough, ticks = playthrough.up_to(failure.tick), failure.tick + SLACK_TICKS

        def failures(tried: Playthrough) -> dict[Identity, Failure]:
            return self._finder.play(tried.player(), until=identity, ticks=ticks)

        least = shrink(playthrough, lambda each: identity in failures(each))
        return Finding(failures(least)[identity], least)


def _generating(batch: Batch) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Hypothesis's own shrinking would follow only one failure, and can take five minutes."""
    quietly = settings(
        settings.get_profile("default"),
        max_examples=batch.size,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    return lambda test: seed(batch.seed)(quietly(test))
