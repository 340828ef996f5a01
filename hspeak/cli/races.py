"""`hspeak races`: searches for bugs that depend on timing or order."""

import os
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path
from time import monotonic

from hspeak.cli.options import (
    add_run_arguments,
    check_search_options,
    count,
    minutes,
    options_of,
    prepare,
)
from hspeak.play.setup import OptionError
from hspeak.reports.console import FAILED
from hspeak.tools.assertions import compile_for_checking
from hspeak.tools.playthroughs.failure import KINDS
from hspeak.tools.playthroughs.search import Length
from hspeak.tools.races.finder import FailureFinder
from hspeak.tools.races.reporting import Races

_USUAL_RUNS = 600


def add_arguments(parser: ArgumentParser) -> None:
    add_run_arguments(parser)
    parser.set_defaults(ticks=600)
    parser.epilog = "A play-through goes on from its snapshot for 600 ticks, or for --ticks."
    add = parser.add_argument
    add("--runs", type=count, metavar="N", help=f"play-throughs to try (default: {_USUAL_RUNS})")
    add("--minutes", type=minutes, metavar="N", help="search for this long, however many that is")
    add("--coverage", action="store_true", help="report the lines that never ran")
    add("--jobs", type=count, default=1, metavar="N", help="cores to use; 0 for all (default: 1)")
    add(
        "--ignore",
        metavar="NAME",
        action="append",
        default=[],
        help=f"a kind of failure ({', '.join(KINDS)}), or a global whose updates can be lost",
    )
    add("--out", type=Path, default=Path(), metavar="FOLDER", help="where to put the input files")


def main(given: Namespace) -> int:
    runs = given.runs or (None if given.minutes else _USUAL_RUNS)
    length = Length(runs, given.minutes, monotonic())
    check_search_options(given)
    if given.runs == 0:
        raise OptionError("--runs needs 1 or more")
    if not given.input and not find_spec("hypothesis"):
        raise OptionError("`races` needs Hypothesis: install it with `pip install hypothesis`")
    if (setup := prepare(options := options_of(given), compile=compile_for_checking)) is None:
        return FAILED
    races = Races(FailureFinder(setup, given.ticks), options, given.ignore)
    if given.input:
        return races.check_input()
    return races.search(length, given.jobs or os.cpu_count() or 1, given.out, given.coverage)
