"""A line on the terminal that shows that a long job is still going."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

QUIET_SECONDS = 1.5


class _Status:
    """Stands in for a stream, so that whatever else is written first rubs the line out."""

    def __init__(self, stream: TextIO, line: "_Line") -> None:
        self._stream = stream
        self._line = line

    def write(self, text: str) -> int:
        with self._line.lock:
            self._line.show("")
            self._line.last_output = time.monotonic()
            return self._stream.write(text)

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)


class _Line:
    def __init__(self, terminal: TextIO) -> None:
        self.lock = threading.Lock()
        self.last_output = time.monotonic()
        self._terminal = terminal
        self._width = 0

    def show(self, text: str) -> None:
        if text or self._width:
            self._terminal.write(f"\r{text:<{self._width}}\r")
            self._terminal.flush()
            self._width = len(text)


@contextmanager
def progress(describe: Callable[[], str]) -> Iterator[None]:
    """Shows `describe()` and the time so far, whenever a terminal has been silent for a while."""
    streams = sys.stdout, sys.stderr
    if not sys.stderr.isatty():
        yield
        return
    line, done, start = _Line(sys.stderr), threading.Event(), time.monotonic()

    def keep_showing() -> None:
        while not done.wait(QUIET_SECONDS / 6):
            with line.lock:
                if time.monotonic() - line.last_output > QUIET_SECONDS:
                    line.show(f"{describe()} ({time.monotonic() - start:.0f} s)")

    ticker = threading.Thread(target=keep_showing, daemon=True)
    sys.stdout, sys.stderr = (_Status(each, line) if each.isatty() else each for each in streams)
    ticker.start()
    try:
        yield
    finally:
        done.set()
        ticker.join()
        line.show("")
        sys.stdout, sys.stderr = streams
