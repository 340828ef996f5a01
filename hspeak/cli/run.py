"""`hspeak run`: plays a game with no graphics."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from compat.base.text import printable
from compat.core.events import Listener
from compat.core.faults import Fault
from hspeak.cli import scenes
from hspeak.play.session import Setup, begin, play
from hspeak.reports.account import Account, fault_lines, stopped_line, tally_lines, unfinished_lines
from hspeak.reports.console import FAILED, INTERRUPTED, SUCCEEDED, OptionError, tell
from hspeak.reports.progress import progress


def add_arguments(parser: ArgumentParser) -> None:
    scenes.add_arguments(parser)
    add = parser.add_argument
    add("--watch", action="store_true", help="run again whenever a source changes")
    add(
        "--trace",
        type=Path,
        metavar="FILE",
        help="write every event: as JSON Lines to a .jsonl, or for Perfetto to a .json",
    )
    add(
        "--trace-script",
        metavar="NAME",
        action="append",
        default=[],
        help="keep the trace to this script; give it once for each",
    )


class Printer(Listener):
    """Traces go to standard output, and faults to standard error."""

    def __init__(self) -> None:
        self._on_terminal = sys.stdout.isatty()

    def traced(self, text: str) -> None:
        # The engine prints a trace as a C string.
        text = text.partition("\0")[0]
        print("\n".join(map(printable, text.split("\n"))) if self._on_terminal else text)

    def faulted(self, fault: Fault) -> None:
        tell(*fault_lines(fault))


def _lead_in(text: str) -> None:
    print(printable(text), end="", file=sys.stderr, flush=True)


def main(options: Namespace) -> int:
    if options.trace_script and not options.trace:
        raise OptionError("--trace-script needs --trace FILE")
    if not options.watch:
        return _compile_and_run(options)
    from hspeak.cli.watching import watch

    return watch(_compile_and_run, options)


def _compile_and_run(options: Namespace) -> int:
    setup = scenes.prepare(options)
    if setup is None:
        return FAILED
    if not options.trace:
        return _run(setup, options)
    from hspeak.cli.trace import tracing

    with tracing(options, setup) as recorder:
        return _run(setup, options, recorder)


def _run(setup: Setup, options: Namespace, *listeners: Listener) -> int:
    account = Account(tell, _lead_in if sys.stdout.isatty() and sys.stderr.isatty() else None)
    listeners += (Printer(),) if options.quiet else (account, Printer())
    game = begin(setup, scenes.player(options), *listeners)
    interrupted = False
    try:
        with progress(lambda: f"Tick {game.ticks:,}"):
            ending = play(game, options.ticks)
    except KeyboardInterrupt:
        ending, interrupted = "interrupted", True
    account.flush()
    if not options.quiet:
        # All that would be listed for a lowered game is its dispatcher, which never ends.
        unfinished = [] if setup.program.is_lowered else unfinished_lines(game)
        tell(stopped_line(game, ending), *unfinished)
    tell(*tally_lines(game))
    return INTERRUPTED if interrupted else FAILED if game.faults.has_errors else SUCCEEDED
