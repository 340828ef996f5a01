"""`hspeak compare`: runs a game in both modes, and shows where they part."""

from argparse import ArgumentParser, Namespace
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
from hspeak.reports.console import FAILED, SUCCEEDED
from hspeak.tools.migration.comparing import Comparing
from hspeak.tools.playthroughs.search import Length


def add_arguments(parser: ArgumentParser) -> None:
    add_run_arguments(parser, takes_host=False)
    parser.set_defaults(ticks=2000)
    parser.epilog = "Both modes are always run, for 2,000 ticks unless --ticks says otherwise."
    add = parser.add_argument
    add(
        "--free",
        metavar="NAME",
        action="append",
        default=[],
        help="try this script without its `blocking script`; give it once for each",
    )
    add("--explore", type=count, metavar="N", help="compare N generated play-throughs")
    add("--minutes", type=minutes, metavar="N", help="explore for this long")
    add("--anywhere", action="store_true", help="with --explore, begin each in another script")
    add("--out", type=Path, default=Path(), metavar="FOLDER", help="where to put the input file")


def main(given: Namespace) -> int:
    length = Length(given.explore, given.minutes, monotonic())
    check_search_options(given)
    if given.multitasking is not None:
        raise OptionError("`compare` runs both modes, so it takes neither --legacy nor --threads")
    explores = given.explore is not None or given.minutes
    if explores and (given.input or given.explore == 0):
        raise OptionError("--explore needs 1 or more, and makes its own input in place of --input")
    if given.anywhere and (not explores or given.start or given.map or given.at):
        raise OptionError("--anywhere goes with --explore, in place of --start, --map and --at")
    if (setup := prepare(options := options_of(given))) is None:
        return FAILED
    comparing = Comparing(setup, options, given.free, given.ticks)
    agree = comparing.explore(length, given.anywhere, given.out) if explores else comparing.once()
    return SUCCEEDED if agree else FAILED
