"""`hspeak check`: reports every error and warning."""

import json
from argparse import ArgumentParser, Namespace

from hspeak.cli import targets
from hspeak.language.compiler.program import Program
from hspeak.language.scripts import own_scripts
from hspeak.play.project import Project
from hspeak.reports.console import FAILED, SUCCEEDED, tell
from hspeak.reports.diagnostics import as_json, as_lines, tally
from hspeak.reports.progress import progress


def add_arguments(parser: ArgumentParser) -> None:
    targets.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print a JSON list, for editors")


def main(options: Namespace) -> int:
    with progress(lambda: "Compiling"):
        project = targets.open_target(options)
        program = project.compile()
        if program.ok and program.sources and program.wants_multitasking() and own_scripts(program):
            program = _as_shipped(program, project, options)
    if options.json:
        print(json.dumps([as_json(each) for each in program.diagnostics], indent=2))
    else:
        for diagnostic in program.diagnostics:
            tell(*as_lines(diagnostic), "")
        tell(f"{options.target}: {tally(program.diagnostics)}")
    return SUCCEEDED if program.ok else FAILED


def _as_shipped(program: Program, project: Project, options: Namespace) -> Program:
    """The editor's compile key will lower this source, so say now what that would."""
    from hspeak.targets.lowering.lower import review, without_game

    program = review(program, project.data)
    return program if targets.has_game(options) else without_game(program)
