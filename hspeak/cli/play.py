"""`hspeak play`: plays a game in a window."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, closing
from pathlib import Path

from compat.base.text import FileError
from compat.core.state import Listener
from compat.data.player import Player
from hspeak.api.errors import LoadError
from hspeak.cli import run
from hspeak.cli.options import options_of, prepare
from hspeak.play.setup import OptionError, Options
from hspeak.reports.account import Printer, live_account, stopped_line, tally_lines
from hspeak.reports.console import FAILED, SUCCEEDED, error_lines, tell
from hspeak.tools.recording import recording
from hspeak.tools.timeline.traces import tracing
from hspeak.tools.watching import Changes, files_given
from hspeak.tools.window.history import History
from hspeak.tools.window.opening import open_window
from hspeak.tools.window.playing import Playing


def add_arguments(parser: ArgumentParser) -> None:
    run.add_arguments(parser)


def main(given: Namespace) -> int:
    run.check_trace_options(given)
    options = options_of(given)
    sources = files_given(options) if given.watch else set()
    if (setup := prepare(options, sources)) is None:
        return FAILED
    account = live_account()
    listeners: list[Listener] = [Printer()] if options.quiet else [account, Printer()]
    history = History(setup, options.player() or Player(), listeners)
    with ExitStack() as stack:
        window = stack.enter_context(closing(open_window(options.target)))
        if given.record:
            stack.enter_context(recording(given.record, lambda: history.game, options))
        playing, changes = Playing(history, window, options.ticks), Changes(sources)
        while not (ending := playing.frame()):
            if given.watch and changes.any():
                playing.carry_on_after_edit(_take_up_edits(history, options, sources))
    account.flush()
    core = history.game.run.core
    if not options.quiet:
        tell(stopped_line(core, ending))
    tell(*tally_lines(core))
    if given.trace:
        # What was rewound is no part of the run, so it is traced from a replay.
        with tracing(given.trace, given.trace_script, options, history.setup) as trace:
            history.play_again(history.setup, history.player, trace)
    return FAILED if core.faults.has_errors else SUCCEEDED


def _take_up_edits(history: History, options: Options, sources: set[Path]) -> bool:
    try:
        if setup := prepare(options, sources):
            history.play_again(setup, options.player() or Player())
    except (FileError, LoadError, OptionError) as error:
        tell(*error_lines(error))
        return False
    return setup is not None
