"""`hspeak lower`: rewrites multitasking scripts so that today's OHRRPGCE can run them."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from hspeak.cli.options import (
    add_shipping_arguments,
    options_of,
)
from hspeak.reports.console import FAILED, SUCCEEDED, tell
from hspeak.reports.diagnostics import tally, tell_diagnostics
from hspeak.tools.shipping.outputs import write_lowered


def add_arguments(parser: ArgumentParser) -> None:
    add_shipping_arguments(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, metavar="FILE", required=True, help="the .hss file to write")
    add("--force", action="store_true", help="replace a hand-written FILE, and keep a copy")


def main(given: Namespace) -> int:
    program, backup = write_lowered(options_of(given), given.output, given.force)
    tell_diagnostics(program.diagnostics)
    if not program.ok:
        tell(f"{tally(program.diagnostics)}: {given.output} was not written")
        return FAILED
    if backup:
        tell(f"{given.output} was not as `hspeak lower` left it: what it held is in {backup.name}")
    tell(f"{tally(program.diagnostics)}: wrote {given.output}, which the editor can import")
    return SUCCEEDED
