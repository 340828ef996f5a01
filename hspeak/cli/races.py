"""`hspeak races`: searches for bugs that depend on timing or order."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from compat.base.text import fold, nearest, printable
from hspeak.cli import scenes
from hspeak.cli.replays import check_options, coverage, replay_lines, show_progress
from hspeak.language.syntax.diagnostics import counted
from hspeak.reports.console import FAILED, INTERRUPTED, SUCCEEDED, OptionError
from hspeak.tools.races.failure import KINDS, LOST_UPDATE, Failure
from hspeak.tools.races.referee import Referee

if TYPE_CHECKING:
    from hspeak.tools.races.search import Finding

_MOST_REPORTED = 10


def add_arguments(parser: ArgumentParser) -> None:
    scenes.add_arguments(parser)
    parser.set_defaults(ticks=600)
    parser.epilog = "A play-through lasts at most 600 ticks, unless --ticks says otherwise."
    add, count = parser.add_argument, scenes.count
    add("--runs", type=count, default=600, metavar="N", help="play-throughs to try (default: 600)")
    add("--jobs", type=count, default=1, metavar="N", help="cores to use; 0 for all (default: 1)")
    add(
        "--ignore",
        metavar="NAME",
        action="append",
        default=[],
        help=f"a kind of failure ({', '.join(KINDS)}), or a global whose updates can be lost",
    )
    add("--out", type=Path, default=Path(), metavar="FOLDER", help="where to put the input files")


def main(options: Namespace) -> int:
    check_options(options)
    if not options.runs:
        raise OptionError("--runs needs 1 or more")
    if not options.input and not find_spec("hypothesis"):
        raise OptionError("`races` needs Hypothesis: install it with `pip install hypothesis`")
    if (setup := scenes.prepare(options)) is None:
        return FAILED
    referee = Referee(setup, options.ticks)
    ignored = _ignored(options.ignore, referee)
    if options.input:
        judged = referee.judge(scenes.player(options)).values()
        failures = [each for each in judged if _counts(each, ignored)]
        _print(
            *(line for each in failures for line in _failure_lines(each)),
            _total(len(failures)) + ".",
        )
        return FAILED if failures else SUCCEEDED
    return _search(referee, ignored, options)


def _search(referee: Referee, ignored: set[str], options: Namespace) -> int:
    from hspeak.cli.workers import workers
    from hspeak.tools.races.search import batches, lightest

    progress = (lambda text: None) if options.quiet else show_progress
    runs, reached, findings = 0, set[int](), list["Finding"]()
    with workers(referee, options, options.jobs or os.cpu_count() or 1) as (search, shrink):
        interrupted = False
        try:
            for harvest in search(batches(options.runs, options.seed)):
                runs, reached = runs + harvest.runs, reached | harvest.reached
                news = [each for each in harvest.findings if _counts(each.failure, ignored)]
                findings = lightest(findings + news)
                progress(f"Tried {runs} of {options.runs} play-throughs; {len(findings)} found")
        except KeyboardInterrupt:
            interrupted = True
        progress("Cutting the input down..." * bool(findings and not interrupted))
        reported = findings[:_MOST_REPORTED]
        for finding in reported if interrupted else shrink(reported):
            progress("")
            _print(*_finding_lines(finding, options), "")
    ran = coverage(referee.setup.program, reached)
    _print(f"{_total(len(findings))} in {counted(runs, 'play-through')}, which ran {ran}.")
    if len(findings) > _MOST_REPORTED:
        _print(f"The first {_MOST_REPORTED} are shown: fix those, or --ignore them, to see more.")
    return INTERRUPTED if interrupted else FAILED if findings else SUCCEEDED


def _ignored(names: list[str], referee: Referee) -> set[str]:
    known = [*KINDS, *map(fold, referee.global_names.values())]
    for name in names:
        if fold(name) not in known:
            meant = nearest(fold(name), known)
            hint = f"did you mean `{meant}`?" if meant else f"the kinds are {', '.join(KINDS)}"
            raise OptionError(f"--ignore: `{name}` is not a kind of failure or a global: {hint}")
    return set(map(fold, names))


def _counts(failure: Failure, ignored: set[str]) -> bool:
    is_excused = failure.kind == LOST_UPDATE and fold(failure.subject) in ignored
    return failure.kind not in ignored and not is_excused


def _failure_lines(failure: Failure) -> list[str]:
    return f"{failure.kind} in {failure}".replace("\n", "\n    ").split("\n")


def _finding_lines(finding: Finding, options: Namespace) -> Iterator[str]:
    failure, playthrough = finding
    yield from _failure_lines(failure)
    if playthrough.follows_rules:
        yield "  This can happen under the real ordering rules."
    else:
        yield "  This was seen only when the order changes, never under the real ordering rules."
    yield from replay_lines(playthrough, failure.kind, "run", options)


def _total(count: int) -> str:
    return f"Found {counted(count, 'failure')}" if count else "Nothing was found"


def _print(*lines: str) -> None:
    print(*map(printable, lines), sep="\n", flush=True)
