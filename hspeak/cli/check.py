"""`hspeak check`: reports every error and warning."""

import json
from argparse import ArgumentParser, Namespace

from hspeak.cli import targets
from hspeak.cli.console import FAILED, SUCCEEDED, tell
from hspeak.cli.diagnostics import as_json, as_lines, tally
from hspeak.cli.progress import progress


def add_arguments(parser: ArgumentParser) -> None:
    targets.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print a JSON list, for editors")


def main(options: Namespace) -> int:
    with progress(lambda: "Compiling"):
        program = targets.open_target(options).compile()
    if options.json:
        print(json.dumps([as_json(each) for each in program.diagnostics], indent=2))
    else:
        for diagnostic in program.diagnostics:
            tell(*as_lines(diagnostic), "")
        tell(f"{options.target}: {tally(program.diagnostics)}")
    return SUCCEEDED if program.ok else FAILED
