"""`hspeak find`: says what reads, sets or starts a thing."""

import json
from argparse import ArgumentParser, Namespace

from hspeak.cli.options import add_target_arguments, options_of
from hspeak.reports.console import FAILED, SUCCEEDED, show, tell
from hspeak.reports.diagnostics import errors_in, tally, tell_diagnostics
from hspeak.reports.progress import progress
from hspeak.tools.finding.finder import Finder
from hspeak.tools.finding.reporting import as_json, as_lines


def add_arguments(parser: ArgumentParser) -> None:
    what = "a script, global, command or constant, or a kind and a number, such as 'tag 5'"
    parser.add_argument("name", metavar="NAME", help=what)
    add_target_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print a JSON list, for other programs")


def main(given: Namespace) -> int:
    project = options_of(given).open()
    with progress(lambda: "Compiling"):
        program = project.compile()
    if not program.ok:
        tell_diagnostics(errors_in(program))
        tell(f"{given.target}: {tally(program.diagnostics)}")
        return FAILED
    finder = Finder(program, project.data)
    found = finder.find(given.name)
    if given.json:
        show(*json.dumps([as_json(finder, each) for each in found], indent=2).split("\n"))
    else:
        show(*(line for each in found for line in as_lines(finder, each)))
    if project.data.is_stand_in:
        tell("Only the scripts were searched. To search their game too, give it with --game.")
    return SUCCEEDED
