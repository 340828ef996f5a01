"""`hspeak timeline`: draws what ran when, as a web page."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from pathlib import Path

from compat.files.atomic import write_atomically
from hspeak.api.hosts import launch
from hspeak.cli.options import (
    add_run_arguments,
    check_ticks,
    options_of,
    prepare,
)
from hspeak.play.setup import OptionError
from hspeak.reports.account import fault_lines, stopped_line, tally_lines
from hspeak.reports.console import FAILED, INTERRUPTED, SUCCEEDED, tell
from hspeak.reports.progress import progress
from hspeak.tools.deadlocks import EndlessWaits
from hspeak.tools.overwriting import make_way
from hspeak.tools.timeline.recording import PAGE_MARK, Recording, assemble

#: Most real games never come to rest.
USUAL_TICKS = 10_000


def add_arguments(parser: ArgumentParser) -> None:
    add_run_arguments(parser)
    parser.set_defaults(ticks=USUAL_TICKS)
    add = parser.add_argument
    add(
        "-o",
        "--output",
        type=_page,
        default="timeline.html",
        metavar="FILE",
        help="the page to write (default: timeline.html)",
    )
    add("--both", action="store_true", help="show a legacy run above a multitasking one")


def _page(text: str) -> Path:
    """This also keeps a slip from replacing a script or a game."""
    if Path(text).suffix.lower() not in (".html", ".htm"):
        raise ArgumentTypeError("the name of a web page must end in .html")
    return Path(text)


def main(given: Namespace) -> int:
    options = options_of(given)
    if given.both and (options.multitasking is not None or options.host):
        raise OptionError("--both cannot be used with --legacy, --threads or --host")
    check_ticks(given)
    setup = prepare(options)
    if setup is None:
        return FAILED
    recordings, status = [], SUCCEEDED
    for mode in (False, True) if given.both else (setup.multitasking,):
        recording = Recording(launch(replace(setup, multitasking=mode), options.player()))
        recordings.append(recording)
        try:
            with progress(lambda: f"Tick {recordings[-1].machine.ticks:,}"):
                recording.play(given.ticks)
        except KeyboardInterrupt:
            recording.ending, status = "interrupted", INTERRUPTED
            break
        finally:
            _report(recording, options.quiet)
    make_way(given.output, PAGE_MARK, options, (each.name for each in setup.program.sources))
    write_atomically(given.output, assemble(options.target, recordings, setup.program))
    if not options.quiet:
        tell(f"Wrote {given.output}: open it in a browser.")
        if not options.input and os.path.isfile(played := Path(options.target, "play.input")):  # noqa: PTH113 (Path's can raise)
            tell(f"Nobody was playing. To follow this folder's own input, add --input {played}")
    has_errors = any(each.machine.run.core.faults.has_errors for each in recordings)
    return status or (FAILED if has_errors else SUCCEEDED)


def _report(recording: Recording, quiet: bool) -> None:
    game = recording.machine.run.core
    EndlessWaits(recording.machine.run.program).report(game)
    for fault in game.faults.all:
        tell(*fault_lines(fault))
    if not quiet:
        tell(stopped_line(game, recording.ending))
    tell(*tally_lines(game))
