"""Shows that a long job is still going."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hspeak.reports.console import SCREEN, tell

QUIET_SECONDS = 1.5


@contextmanager
def progress(describe: Callable[[], str]) -> Iterator[None]:
    """Shows `describe()` and the time so far, whenever a terminal has been silent for a while."""
    if not sys.stderr.isatty():
        yield
        return
    done, start = threading.Event(), time.monotonic()

    def show_when_quiet() -> None:
        while not done.wait(QUIET_SECONDS / 6):
            if time.monotonic() - max(start, SCREEN.last_output) > QUIET_SECONDS:
                SCREEN.show_status(f"{describe()} ({time.monotonic() - start:.0f} s)")

    ticker = threading.Thread(target=show_when_quiet, daemon=True)
    ticker.start()
    try:
        yield
    finally:
        done.set()
        ticker.join()
        SCREEN.write(sys.stderr, "")


@contextmanager
def steps(quiet: bool) -> Iterator[Callable[[str], None]]:
    """Gives a function that says what step a job is at. A log gets each one as a line."""
    latest = {"step": "Starting"}
    if quiet or not sys.stderr.isatty():
        yield (lambda step: None) if quiet else tell
        return
    with progress(lambda: latest["step"]):
        yield lambda step: latest.update(step=step)
