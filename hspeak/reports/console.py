"""What every command's output has in common: its streams, its status, and how it quotes."""

import sys
import threading
import time
from typing import TYPE_CHECKING, TextIO
from unicodedata import combining, east_asian_width

from compat.base.text import printable

if TYPE_CHECKING:
    from rich.live import Live

SUCCEEDED, FAILED, WRONG_CALL, INTERRUPTED = 0, 1, 2, 130

_WIDEST_EXCERPT = 120


class OutputError(BaseException):
    """Standard output or error has failed.

    It is no `Exception`, or it would be blamed on the script or the test that was running.
    """

    def __init__(self, stream: object, error: OSError) -> None:
        name = "error" if stream is sys.stderr else "output"
        super().__init__(f"cannot write to standard {name}: {error.strerror}")


class Screen:
    """All output goes through this, so that a line of progress is rubbed out to make way for it.

    rich can instead draw its line again after each write, but that makes a long account crawl.
    """

    def __init__(self) -> None:
        self.last_output = 0.0
        self._lock = threading.Lock()
        self._status: Live | None = None

    def write(self, stream: TextIO, text: str) -> None:
        with self._lock:
            if self._status:
                self._status.stop()
            self._status, self.last_output = None, time.monotonic()
            try:
                stream.write(text)
            except OSError as error:
                raise OutputError(stream, error) from None

    def show_status(self, text: str) -> None:
        # rich is slow to import, so only a job that has lasted a while on a terminal pays for it.
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        line = Text(text)
        with self._lock:
            self._status = self._status or Live(
                console=Console(stderr=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._status.start()
            self._status.update(line, refresh=True)


SCREEN = Screen()


def flush(stream: TextIO) -> None:
    try:
        stream.flush()
    except OSError as error:
        raise OutputError(stream, error) from None


def show(*lines: str) -> None:
    """Write to standard output."""
    SCREEN.write(sys.stdout, "".join(f"{printable(line)}\n" for line in lines))


def tell(*lines: str) -> None:
    """Write to standard error, keeping in step with standard output."""
    flush(sys.stdout)
    SCREEN.write(sys.stderr, "".join(f"{printable(line)}\n" for line in lines))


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
