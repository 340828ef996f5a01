"""`hspeak check`: reports every error and warning."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from hspeak.cli.options import (
    add_host_option,
    add_shipping_arguments,
    options_of,
)
from hspeak.language.catalogue import topics
from hspeak.language.syntax.causes import once_for_each_name
from hspeak.play.setup import OptionError, Options
from hspeak.reports.console import FAILED, SUCCEEDED, show, tell
from hspeak.reports.diagnostics import as_json, tally, tell_diagnostics
from hspeak.reports.progress import progress
from hspeak.tools.checking.mistakes import check


def add_arguments(parser: ArgumentParser) -> None:
    add_shipping_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print a JSON list, for editors")
    parser.add_argument(
        "--saves",
        type=Path,
        nargs="+",
        default=[],
        metavar="FILE",
        help="say which of the scripts in these saves could not carry on",
    )
    add_host_option(parser)


def main(given: Namespace) -> int:
    if given.json and given.saves:
        raise OptionError("--json cannot be used with --saves")
    with progress(lambda: "Compiling"):
        found = once_for_each_name(check(options := options_of(given)))
    if given.json:
        show(*json.dumps([as_json(each) for each in found], indent=2).split("\n"))
    else:
        tell_diagnostics(found)
        if codes := dict.fromkeys(it.code for it in found if it.code in topics()["mistakes"]):
            comments = " or ".join(f"`# ignore: {code}`" for code in codes)
            tell(f"If a line is as you meant it, end it with {comments}.")
        tell(f"{given.target}: {tally(found)}")
    if any(each.is_error for each in found):
        return FAILED
    return max([_check_save(each, options) for each in given.saves], default=SUCCEEDED)


def _check_save(save: Path, options: Options) -> int:
    from hspeak.tools.checking.saves import problems_with

    problems = problems_with(save, options)
    for each in problems:
        tell(f"{save}: {each.message}" + f" (it was at {each.file}:{each.line})" * bool(each.file))
    if any(each.is_error or each.code == "not-restored" for each in problems):
        return FAILED
    tell(f"{save}: every script carries on")
    return SUCCEEDED
