"""`hspeak lsp`: help as you type, for an editor, on standard input and output."""

import sys
from argparse import SUPPRESS, ArgumentParser, Namespace

from hspeak.reports.console import FAILED, SUCCEEDED, tell
from hspeak.tools.editor.requests import new_server


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Your editor starts this. docs/language-server.md shows how to set one up."
    # Some editors add it to every server's command.
    parser.add_argument("--stdio", action="store_true", help=SUPPRESS)


def main(_: Namespace) -> int:
    if sys.stdin.isatty():
        tell("This waits for an editor to speak. To look for mistakes by hand, use `hspeak check`.")
    server = new_server()
    server.serve()
    return SUCCEEDED if server.has_been_shut_down else FAILED
