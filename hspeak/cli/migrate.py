"""`hspeak migrate`: moves a game to multitasking with nothing changed, and advises on the rest."""

from argparse import ArgumentParser, Namespace

from hspeak.cli.options import (
    add_target_arguments,
    options_of,
)
from hspeak.language.syntax.files import is_url
from hspeak.play.setup import OptionError
from hspeak.reports.console import FAILED, SUCCEEDED
from hspeak.tools.migration.migrate import migrate


def add_arguments(parser: ArgumentParser) -> None:
    add_target_arguments(parser)
    only_one = parser.add_mutually_exclusive_group().add_argument
    only_one("--write", action="store_true", help="make the changes, keeping backups")
    only_one("--explain", metavar="NAME", help="give all the advice on one script, and no diff")


def main(given: Namespace) -> int:
    options = options_of(given)
    if is_url(options.target):
        raise OptionError("only files on this computer can be migrated: download the game first")
    return SUCCEEDED if migrate(options, given.write, given.explain) else FAILED
