"""The `hspeak` command."""

import atexit
import gc
import os
import sys
from argparse import ArgumentParser, HelpFormatter
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import partial
from importlib import import_module
from io import StringIO, TextIOWrapper
from pathlib import Path
from typing import TextIO

import hspeak.namesakes  # noqa: F401

# isort: split
from compat.base.text import FileError, nearest
from hspeak.api.errors import LoadError
from hspeak.play.setup import OptionError
from hspeak.reports.console import (
    FAILED,
    INTERRUPTED,
    SCREEN,
    WRONG_CALL,
    OutputError,
    error_lines,
    flush,
    tell,
)
from hspeak.version import __version__

_COMMANDS = {
    "run": "compile a game's scripts and play them, with no graphics",
    "play": "play a game in a window, with pause and rewind",
    "picture": "write a game's screen as a PNG, or a whole run as a GIF",
    "check": "report every error and warning in a source file",
    "find": "say what starts a script, or sets a tag, in the scripts and the game",
    "test": "run test scripts, and compare games with their stored accounts",
    "debug": "step through scripts, and look at their variables",
    "dap": "be an editor's debugger, by the Debug Adapter Protocol",
    "lsp": "give an editor help as you type, by the Language Server Protocol",
    "timeline": "draw what ran when, as a web page",
    "profile": "say where the time goes, by script, line and command",
    "migrate": "move a game to multitasking, and advise on freeing its scripts",
    "lower": "rewrite scripts that run side by side, for today's OHRRPGCE",
    "compare": "run a game in both modes, and show where they part",
    "races": "search for bugs that depend on timing or order",
    "bits": "show or change a game's scheduling bits",
    "install": "take HSpeak's place in an OHRRPGCE folder",
}
#: These play game after game, and only the collector can free one that is done with.
_LASTING = frozenset({"play", "test", "debug", "dap", "lsp", "compare", "races", "--watch"})


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        arguments = sys.argv[1:]
        # The process is ours, and most of what it makes lasts until it ends: collecting often, and
        # once more on the way out, would only look through all that for nothing.
        atexit.register(gc.freeze)
        if _LASTING.isdisjoint(arguments):
            gc.set_threshold(200_000)
    _prepare_streams()
    try:
        try:
            return _run(arguments)
        finally:
            flush(sys.stdout)
    except OutputError as error:
        # Python must not try again as it exits.
        _discard(sys.stdout)
        try:
            tell(f"error: {error}")
        except OutputError:
            _discard(sys.stderr)
        return FAILED


def _run(arguments: Sequence[str]) -> int:
    try:
        return _dispatch(arguments)
    except (FileError, LoadError, OptionError) as error:
        tell(*error_lines(error))
        return WRONG_CALL if isinstance(error, OptionError) else FAILED
    except OSError as error:
        # Such as a full disk under the temporary folder.
        tell(f"error: {error.strerror or error}" + f": {error.filename}" * bool(error.filename))
        return FAILED
    except KeyboardInterrupt:
        return INTERRUPTED


def _discard(stream: TextIO) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _prepare_streams() -> None:
    """A redirected stream on Windows has a code page, which cannot hold every script's text."""
    # Python has None for a stream that was closed when it started.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115 (open until exit)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if isinstance(sys.stdin, TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8", errors="replace")


def _dispatch(arguments: Sequence[str]) -> int:
    first = arguments[0] if arguments else ""
    if first in _COMMANDS or first in ("-h", "--help", "--version"):
        # argparse would say nothing of a failure to print its help.
        try:
            with redirect_stdout(printed := StringIO()):
                options = _parser(first).parse_args(arguments)
        finally:
            SCREEN.write(sys.stdout, printed.getvalue())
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
