"""`hspeak check`: reports every error and warning."""

import json
from argparse import ArgumentParser, Namespace

from hspeak.cli.options import (
    add_shipping_arguments,
    options_of,
)
from hspeak.language.catalogue import topics
from hspeak.language.syntax.causes import once_for_each_name
from hspeak.reports.console import FAILED, SUCCEEDED, show, tell
from hspeak.reports.diagnostics import as_json, tally, tell_diagnostics
from hspeak.reports.progress import progress
from hspeak.tools.checking.mistakes import check


def add_arguments(parser: ArgumentParser) -> None:
    add_shipping_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print a JSON list, for editors")


def main(given: Namespace) -> int:
    with progress(lambda: "Compiling"):
        found = once_for_each_name(check(options_of(given)))
    if given.json:
        show(*json.dumps([as_json(each) for each in found], indent=2).split("\n"))
    else:
        tell_diagnostics(found)
        if codes := dict.fromkeys(it.code for it in found if it.code in topics()["mistakes"]):
            comments = " or ".join(f"`# ignore: {code}`" for code in codes)
            tell(f"If a line is as you meant it, end it with {comments}.")
        tell(f"{given.target}: {tally(found)}")
    return FAILED if any(each.is_error for each in found) else SUCCEEDED
