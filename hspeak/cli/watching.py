"""`--watch`: does a job again whenever a file that it read has changed."""

import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from compat.text import FileError
from hspeak.cli.console import INTERRUPTED, UsageError, tell
from hspeak.project import is_url

_POLL_SECONDS = 0.3


def watch(job: Callable[[Namespace], int], options: Namespace) -> int:
    """`job` adds the sources that it reads to `options.sources`."""
    if is_url(options.target):
        raise UsageError("--watch needs a file or a folder, not a URL")
    given = [options.target, options.game, options.input, options.plotscr, *options.include]
    options.sources = {Path(each) for each in given if each}
    while True:
        before = _stamps(options.sources)
        try:
            if job(options) == INTERRUPTED:
                return INTERRUPTED
        except (FileError, UsageError) as error:
            tell(f"error: {error}")
        # What changed while the job was running counts too.
        seen = _stamps(options.sources) | before
        tell("Waiting for a file to change. Ctrl+C stops.")
        while _stamps(options.sources) == seen:
            time.sleep(_POLL_SECONDS)
        tell("")


def _stamps(paths: set[Path]) -> dict[Path, tuple[int, int]]:
    """A folder stands for the game's files in it. A file that is missing has no stamp."""
    stamps = {}
    for path in paths:
        with suppress(OSError):
            for file in path.iterdir() if path.is_dir() else [path]:
                if file == path or path.suffix == ".rpgdir" or file.suffix in (".toml", ".hss"):
                    stamps[file] = file.stat().st_mtime_ns, file.stat().st_size
    return stamps
