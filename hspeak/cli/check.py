"""`hspeak check`: reports every error and warning."""

import json
from argparse import ArgumentParser, Namespace

from hspeak.cli.options import (
    add_shipping_arguments,
    options_of,
)
from hspeak.reports.console import FAILED, SUCCEEDED, show, tell
from hspeak.reports.diagnostics import as_json, tally, tell_diagnostics
from hspeak.reports.progress import progress
from hspeak.tools.shipping.outputs import check


def add_arguments(parser: ArgumentParser) -> None:
    add_shipping_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print a JSON list, for editors")


def main(given: Namespace) -> int:
    with progress(lambda: "Compiling"):
        program = check(options_of(given))
    if given.json:
        show(*json.dumps([as_json(each) for each in program.diagnostics], indent=2).split("\n"))
    else:
        tell_diagnostics(program.diagnostics)
        tell(f"{given.target}: {tally(program.diagnostics)}")
    return SUCCEEDED if program.ok else FAILED
