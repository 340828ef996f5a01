"""`hspeak lower`: rewrites multitasking scripts so that today's OHRRPGCE can run them."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from hspeak.cli.options import (
    add_mode_options,
    add_target_arguments,
    options_of,
)
from hspeak.reports.console import FAILED, SUCCEEDED, tell
from hspeak.reports.diagnostics import tally, tell_diagnostics
from hspeak.tools.shipping.outputs import write_lowered


def add_arguments(parser: ArgumentParser) -> None:
    add_target_arguments(parser)
    add_mode_options(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, metavar="FILE", required=True, help="the .hss file to write")
    add("--force", action="store_true", help="replace FILE even if `hspeak lower` did not write it")


def main(given: Namespace) -> int:
    program = write_lowered(options_of(given), given.output, given.force)
    tell_diagnostics(program.diagnostics)
    if not program.ok:
        tell(f"{tally(program.diagnostics)}: {given.output} was not written")
        return FAILED
    tell(f"{tally(program.diagnostics)}: wrote {given.output}, which the editor can import")
    return SUCCEEDED
