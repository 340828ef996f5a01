"""`hspeak install`: takes HSpeak's place in an OHRRPGCE folder, or gives it back."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from hspeak.reports.console import SUCCEEDED, tell
from hspeak.tools.install.launcher import change_compiler


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="EDITOR_DIR", help="the OHRRPGCE's folder")
    parser.add_argument("--undo", action="store_true", help="put the stock compiler back")


def main(given: Namespace) -> int:
    tell(change_compiler(given.folder, given.undo))
    return SUCCEEDED
