"""`hspeak run`: plays a game with no graphics."""

import sys
from argparse import ArgumentParser, Namespace

from compat.core.events import Listener
from compat.core.faults import Fault
from compat.text import printable
from hspeak.cli import scenes
from hspeak.cli.account import Account, fault_lines, tally_lines, unfinished_lines
from hspeak.cli.console import FAILED, INTERRUPTED, SUCCEEDED, tell
from hspeak.session import begin, play
from hspeak.syntax.diagnostics import counted


def add_arguments(parser: ArgumentParser) -> None:
    scenes.add_arguments(parser)


class Printer(Listener):
    """Traces go to standard output, and faults to standard error."""

    def __init__(self) -> None:
        self._on_terminal = sys.stdout.isatty()

    def traced(self, text: str) -> None:
        print("\n".join(map(printable, text.split("\n"))) if self._on_terminal else text)

    def faulted(self, fault: Fault) -> None:
        tell(*fault_lines(fault))


def _lead_in(text: str) -> None:
    print(printable(text), end="", file=sys.stderr, flush=True)


def main(options: Namespace) -> int:
    setup = scenes.prepare(options)
    if setup is None:
        return FAILED
    account = Account(tell, _lead_in if sys.stdout.isatty() and sys.stderr.isatty() else None)
    game = begin(setup, scenes.player(options), *([] if options.quiet else [account]), Printer())
    interrupted = False
    try:
        ending = play(game, options.ticks)
    except KeyboardInterrupt:
        ending, interrupted = "interrupted", True
    account.flush()
    if not options.quiet:
        mode = "multitasking" if game.multitasking else "legacy"
        tell(f"Stopped after {counted(game.ticks, 'tick')} in {mode} mode: {ending}.")
        tell(*unfinished_lines(game))
    tell(*tally_lines(game))
    failed = any(fault.is_error for fault in game.faults.all)
    return INTERRUPTED if interrupted else FAILED if failed else SUCCEEDED
