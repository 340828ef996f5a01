"""`hspeak dap`: the debugger, for an editor, on standard input and output."""

import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from io import FileIO, StringIO

from compat.base.text import FileError
from hspeak.api.errors import LoadError
from hspeak.cli import debug
from hspeak.cli.options import RaisingParser
from hspeak.play.setup import OptionError
from hspeak.reports.console import SUCCEEDED, tell
from hspeak.tools.debugging.dap.adapter import Adapter
from hspeak.tools.debugging.dap.connection import Connection
from hspeak.tools.debugging.dap.wire import Arguments
from hspeak.tools.debugging.debugger import Debugger
from hspeak.tools.debugging.refusal import Refusal


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "The editor says what to debug. docs/debugging.md shows how to set one up."
    parser.add_argument("--host", metavar="FILE.py[:NAME]", help="as for `hspeak run`")


def main(given: Namespace) -> int:
    if sys.stdin.isatty():
        tell("This waits for an editor to speak. To debug by hand, use `hspeak debug`.")
    # Unbuffered, since Python cannot exit while another thread is inside a buffered read.
    connection = Connection(FileIO(sys.stdin.fileno(), closefd=False), sys.stdout.buffer)
    # Whatever a host's commands print would be taken for a part of the protocol.
    with redirect_stdout(_Console(connection)):
        Adapter(connection, partial(_launch, connection, given.host)).run()
    return SUCCEEDED


class _Console(StringIO):
    def __init__(self, connection: Connection) -> None:
        super().__init__()
        self._send = connection.send

    def write(self, text: str) -> int:
        self._send.event("output", category="stdout", output=text)
        return len(text)


def _launch(connection: Connection, host: str | None, arguments: Arguments) -> Debugger:
    words = [f"--host={host}"] if host else []
    words += [str(word) for word in arguments.optional("args", list) or ()]
    words += [
        f"--{it}={value}" for it in ("game", "host") if (value := arguments.optional(it, str))
    ]
    words += ["--window"] * bool(arguments.optional("window", bool))
    parser, messages = RaisingParser(), StringIO()
    debug.add_arguments(parser)
    try:
        os.chdir(arguments.optional("cwd", str) or os.curdir)
        options = parser.parse_args([*words, "--", arguments.required("program", str)])
        with redirect_stderr(messages):
            debugger = debug.debugger_for(options)
    except (FileError, LoadError, OptionError, OSError, ValueError) as error:
        raise Refusal(str(error)) from None
    if text := messages.getvalue():
        connection.send.event("output", category="stderr", output=text)
    if debugger is None:
        raise Refusal("the scripts have errors, which are listed in the debug console")
    return debugger
