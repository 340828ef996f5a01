"""The `hspeak` command."""

import atexit
import gc
import os
import sys
from argparse import ArgumentParser, HelpFormatter
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path

from compat.base.text import FileError, nearest
from hspeak.api.errors import LoadError
from hspeak.play.setup import OptionError
from hspeak.reports.console import FAILED, INTERRUPTED, WRONG_CALL, error_lines, tell
from hspeak.version import __version__

_COMMANDS = {
    "run": "compile a game's scripts and play them, with no graphics",
    "check": "report every error and warning in a source file",
    "test": "run test scripts, and compare games with their stored accounts",
    "debug": "step through scripts, and look at their variables",
    "dap": "be an editor's debugger, by the Debug Adapter Protocol",
    "timeline": "draw what ran when, as a web page",
    "migrate": "move a game to multitasking, and advise on freeing its scripts",
    "lower": "rewrite scripts that run side by side, for today's OHRRPGCE",
    "compare": "run a game in both modes, and show where they part",
    "races": "search for bugs that depend on timing or order",
    "bits": "show or change a game's scheduling bits",
    "install": "take HSpeak's place in an OHRRPGCE folder",
}


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        # The process is ours, and most of what it makes lasts until it ends: collecting often, and
        # once more on the way out, would only look through all that for nothing.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
        arguments = sys.argv[1:]
    _prepare_streams()
    try:
        status = _dispatch(arguments)
        sys.stdout.flush()
        return status
    except (FileError, LoadError, OptionError) as error:
        tell(*error_lines(error))
        return WRONG_CALL if isinstance(error, OptionError) else FAILED
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Whatever was reading has had enough. Python must not complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED


def _prepare_streams() -> None:
    """A redirected stream on Windows has a code page, which cannot hold every script's text."""
    # Python has None for a stream that was closed when it started.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115 (open until exit)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _dispatch(arguments: Sequence[str]) -> int:
    first = arguments[0] if arguments else ""
    if first in _COMMANDS or first in ("-h", "--help", "--version"):
        options = _parser(first).parse_args(arguments)
        status: int = options.main(options)
        return status
    if first.isalpha() and not os.path.lexists(first):
        meant = nearest(first.lower(), _COMMANDS)
        hint = f"did you mean `hspeak {meant}`?" if meant else "see `hspeak --help`"
        raise OptionError(f"there is no command or file called {first}: {hint}")
    from hspeak.cli import compile

    return compile.main(arguments)


def _parser(chosen: str) -> ArgumentParser:
    """Only the chosen command is set up, so that each starts quickly."""
    # Left to find the width for itself, argparse imports shutil and its compressors on every run.
    formatter = partial(HelpFormatter, width=79)
    parser = ArgumentParser(
        "hspeak",
        formatter_class=formatter,
        description="Compile and run HamsterSpeak scripts.",
        epilog="`hspeak [-flags] SOURCE [DEST]` writes a .hs file; `hspeak` alone lists the flags.",
    )
    parser.add_argument("--version", action="version", version=f"hspeak {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in [chosen] if chosen in _COMMANDS else _COMMANDS:
        summary = _COMMANDS[name]
        subparser = commands.add_parser(
            name, help=summary, description=summary, allow_abbrev=False, formatter_class=formatter
        )
        if name == chosen:
            module = import_module(f"hspeak.cli.{name}")
            module.add_arguments(subparser)
            subparser.set_defaults(main=module.main)
    return parser
