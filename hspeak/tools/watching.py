"""`--watch`: does a job again whenever a file that it read has changed."""

import signal
import threading
import time
from _thread import interrupt_main
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from compat.base.text import FileError
from hspeak.api.errors import LoadError
from hspeak.language.syntax.files import is_url
from hspeak.play.setup import OptionError, Options
from hspeak.reports.console import FAILED, INTERRUPTED, error_lines, tell

_POLL_SECONDS = 0.3
#: It adds the sources that it reads to the set that it is given, and returns an exit status.
Job = Callable[[set[Path]], int]
_Stamps = dict[Path, tuple[int, int]]


def files_given(options: Options) -> set[Path]:
    if is_url(options.target):
        raise OptionError("--watch needs a file or a folder, not a URL")
    given = [
        options.target,
        options.game,
        options.input,
        options.save,
        options.plotscr,
        *options.include,
    ]
    return {Path(each) for each in given if each}


class Changes:
    """For a job that never waits, and so asks now and then."""

    def __init__(self, sources: set[Path]) -> None:
        """It follows any files that are later added to `sources`."""
        self._sources, self._seen, self._asked = sources, _stamps(sources), time.monotonic()

    def any(self) -> bool:
        if time.monotonic() - self._asked < _POLL_SECONDS:
            return False
        before, self._seen, self._asked = self._seen, _stamps(self._sources), time.monotonic()
        return self._seen != before


def watch(job: Job, options: Options) -> int:
    sources = files_given(options)
    # A shell's background job ignores Ctrl-C, and a change could then interrupt nothing.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    while True:
        before = _stamps(sources)
        status = _until_a_change(job, sources, before)
        # The mistake may be a missing include, which is not among the sources until it is made.
        paths = sources | {each.parent for each in sources if status == FAILED}
        # What changed while the job was running counts too.
        seen = _stamps(paths) | before
        if _stamps(paths) == seen:
            if status == INTERRUPTED:
                return INTERRUPTED
            tell("Waiting for a file to change. Ctrl+C stops.")
        while _stamps(paths) == seen:
            time.sleep(_POLL_SECONDS)
        tell("")


def _until_a_change(job: Job, sources: set[Path], seen: _Stamps) -> int:
    """A game may never end, so a change interrupts it."""
    done = threading.Event()

    def keep_looking() -> None:
        while not done.wait(_POLL_SECONDS):
            now = _stamps(sources.copy())
            if any(seen.setdefault(path, stamp) != stamp for path, stamp in now.items()):
                return interrupt_main()

    looker = threading.Thread(target=keep_looking, daemon=True)
    looker.start()
    try:
        try:
            return job(sources)
        finally:
            done.set()
            looker.join()
    except KeyboardInterrupt:
        return INTERRUPTED
    except (FileError, LoadError, OptionError) as error:
        tell(*error_lines(error))
        return FAILED


def _stamps(paths: set[Path]) -> _Stamps:
    """A folder stands for the game's files in it. A file that is missing has no stamp."""
    stamps = {}
    for path in paths:
        with suppress(OSError):
            for file in path.iterdir() if path.is_dir() else [path]:
                if file == path or path.suffix == ".rpgdir" or file.suffix in (".toml", ".hss"):
                    stamps[file] = file.stat().st_mtime_ns, file.stat().st_size
    return stamps
