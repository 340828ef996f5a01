"""What every command has in common: its streams, its exit status, and how it quotes a source."""

import os
import sys
from argparse import ArgumentParser
from io import TextIOWrapper
from pathlib import Path
from typing import NoReturn
from unicodedata import combining, east_asian_width

from compat.base.text import printable

SUCCEEDED, FAILED, WRONG_CALL, INTERRUPTED = 0, 1, 2, 130

_WIDEST_EXCERPT = 120


class OptionError(Exception):
    """The command was called wrongly."""


class RaisingParser(ArgumentParser):
    """For options that come from somewhere other than the command line."""

    def __init__(self) -> None:
        super().__init__(add_help=False, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise OptionError(message)


def prepare_streams() -> None:
    """A redirected stream on Windows has a code page, which cannot hold every script's text."""
    # Python has None for a stream that was closed when it started.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115 (open until exit)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def show(*lines: str) -> None:
    """Write to standard output."""
    sys.stdout.write("".join(f"{printable(line)}\n" for line in lines))


def tell(*lines: str) -> None:
    """Write to standard error, keeping in step with standard output."""
    sys.stdout.flush()
    sys.stderr.write("".join(f"{printable(line)}\n" for line in lines))


def error_lines(error: Exception) -> list[str]:
    """A file can have several mistakes, which come a line each."""
    return [f"error: {line}" for line in str(error).split("\n")]


def excerpt(text: str, line: int, column: int, length: int) -> list[str]:
    """A source line, and carets under `length` characters from `column`, which counts from 1."""
    start = column - 1
    before, marked = text[:start], text[start : start + length][:_WIDEST_EXCERPT]
    after = text[start + len(marked) :].rstrip()
    if len(before) > _WIDEST_EXCERPT:
        before = "..." + before[-_WIDEST_EXCERPT // 2 :]
    if len(after) > _WIDEST_EXCERPT:
        after = after[: _WIDEST_EXCERPT // 2] + "..."
    before, marked, after = (part.replace("\t", "    ") for part in (before, marked, after))
    carets = " " * _width(before) + "^" * max(1, _width(marked))
    return [f"{line:5} | {before}{marked}{after}", f"{'':5} | {carets}"]


def _width(text: str) -> int:
    return sum(0 if combining(each) else 1 + (east_asian_width(each) in "WF") for each in text)
