"""`hspeak debug`: steps through scripts at a terminal."""

from argparse import ArgumentParser, Namespace
from copy import deepcopy

from compat.data.player import Player
from hspeak.cli.options import (
    add_run_arguments,
    options_of,
    prepare,
)
from hspeak.reports.console import FAILED, SUCCEEDED
from hspeak.tools.debugging.debugger import Debugger
from hspeak.tools.debugging.launched import Launched
from hspeak.tools.debugging.terminal import Prompt


def add_arguments(parser: ArgumentParser) -> None:
    add_run_arguments(parser)
    parser.add_argument(
        "--manual", action="store_true", help="leave text boxes and key waits for you to advance"
    )
    parser.add_argument("--window", action="store_true", help="see the game, and play it by hand")


def debugger_for(given: Namespace) -> Debugger | None:
    """Return None if the target has errors, which have then been reported."""
    setup = prepare(options := options_of(given))
    if setup is None:
        return None
    # It is read once, so that editing the file cannot change the past.
    player = options.player() or Player(automatic=not (given.manual or given.window))
    if given.window:
        from hspeak.tools.window.debugging import Windowed

        return Windowed(setup, lambda: deepcopy(player), options.ticks, options.target)
    return Launched(setup, lambda: deepcopy(player), options.ticks)


def main(options: Namespace) -> int:
    debugger = debugger_for(options)
    if debugger is None:
        return FAILED
    Prompt(debugger, options.quiet).run()
    return SUCCEEDED
