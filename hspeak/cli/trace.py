"""The `--trace` file of `hspeak run`."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from compat.base.text import FileError
from compat.files.atomic import writing_atomically
from hspeak.cli.scenes import NameFinder
from hspeak.play.session import Setup
from hspeak.reports.console import OptionError, tell
from hspeak.tools.timeline.recorder import Recorder
from hspeak.tools.timeline.traces import ChromeTrace, JsonLines

_FORMATS: dict[str, type[JsonLines | ChromeTrace]] = {".jsonl": JsonLines, ".json": ChromeTrace}


@contextmanager
def tracing(options: Namespace, setup: Setup) -> Iterator[Recorder]:
    path: Path = options.trace
    if (format := _FORMATS.get(path.suffix.lower())) is None:
        raise OptionError("--trace: end the name in .jsonl for JSON Lines, or .json for Perfetto")
    names = NameFinder(setup.program, setup.data)
    scripts = [names.script("--trace-script", name) for name in options.trace_script]
    closed_pipe = None
    with writing_atomically(path) as stream:
        trace = format(partial(_write, stream, path))
        recorder = Recorder(trace.add, {script.id for script in scripts} or None)
        try:
            yield recorder
        except BrokenPipeError as error:
            # Whatever reads standard output has had enough, which is no fault of this file's.
            closed_pipe = error
        trace.finish(recorder.ticks)
    if closed_pipe:
        raise closed_pipe
    for script in scripts:
        if script.id not in recorder.scripts_seen:
            tell(
                f"The trace leaves out `{script.spelling}`: no trigger or `new script` started it."
            )


def _write(stream: BinaryIO, path: Path, text: str) -> None:
    try:
        stream.write(text.encode())
    except OSError as error:
        # Anything but a FileError would be blamed on the script that is running.
        raise FileError(f"cannot write {path}: {error.strerror}") from None
