"""`hspeak run`: plays a game with no graphics."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from compat.core.state import Listener
from hspeak.api.hosts import launch
from hspeak.cli.options import add_run_arguments, options_of, prepare
from hspeak.play.setup import OptionError
from hspeak.reports.account import (
    Printer,
    live_account,
    stopped_line,
    suspension_lines,
    tally_lines,
    unfinished_lines,
)
from hspeak.reports.console import FAILED, INTERRUPTED, SUCCEEDED, tell
from hspeak.reports.progress import progress
from hspeak.tools.deadlocks import EndlessWaits


def add_arguments(parser: ArgumentParser) -> None:
    add_run_arguments(parser)
    add = parser.add_argument
    add("--watch", action="store_true", help="run again whenever a source changes")
    add("--record", type=Path, metavar="FILE", help="write what was played as plain key presses")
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


def check_trace_options(given: Namespace) -> None:
    if given.trace_script and not given.trace:
        raise OptionError("--trace-script needs --trace FILE")


def main(given: Namespace) -> int:
    check_trace_options(given)
    if not given.watch:
        return _run(given, set())
    from hspeak.tools.watching import watch

    return watch(partial(_run, given), options_of(given))


def _run(given: Namespace, sources: set[Path]) -> int:
    options = options_of(given)
    if (setup := prepare(options, sources)) is None:
        return FAILED
    with ExitStack() as stack:
        observers: list[Listener] = []
        if given.trace:
            from hspeak.tools.timeline.traces import tracing

            trace = tracing(given.trace, given.trace_script, options, setup)
            observers.append(stack.enter_context(trace))
        account, status = live_account(), None
        observers += [Printer()] if options.quiet else [account, Printer()]
        game = launch(setup, options.player(), *observers)
        if given.record:
            from hspeak.tools.recording import recording

            stack.enter_context(recording(given.record, lambda: game, options))
        try:
            with progress(lambda: f"Tick {game.ticks:,}"):
                ending = game.play(options.ticks)
        except KeyboardInterrupt:
            ending, status = "interrupted", INTERRUPTED
        account.flush()
        core = game.run.core
        EndlessWaits(setup.program).report(core)
        if not options.quiet:
            # All that would be listed for a lowered game is its dispatcher, which never ends.
            unfinished = [] if setup.program.is_lowered else unfinished_lines(core)
            tell(stopped_line(core, ending), *unfinished, *suspension_lines(core))
        tell(*tally_lines(core))
    return status or (FAILED if core.faults.has_errors else SUCCEEDED)
