"""Sees to it that a tool's output replaces no input, and loses nothing that a person wrote."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from compat.base.text import FileError
from compat.files.atomic import copy_atomically, unused_name
from hspeak.play.setup import Options
from hspeak.reports.console import tell

#: A file's own mark is looked for this far from each of its ends.
_END_BYTES = 4096


def make_way(output: Path, mark: bytes, options: Options, sources: Iterable[str] = ()) -> None:
    """Call this before writing `output`. The pattern `mark` is found in all that the tool writes.

    A file without it is not the tool's, and is first copied to a `.bak`.
    """
    if not os.path.isfile(output):  # noqa: PTH113 (this one never raises)
        return
    given = (
        options.target,
        options.game,
        options.input,
        options.save,
        options.plotscr,
        *options.include,
    )
    for each in filter(None, (*given, *sources)):
        with suppress(OSError, ValueError):
            if output.samefile(each):
                raise FileError(f"{output} is an input, so it will not be overwritten")
    ends = _ends_of(output)
    if ends.strip() and not re.search(mark, ends):
        copy_atomically(output, backup := unused_name(output.with_name(f"{output.name}.bak")))
        tell(f"{output} is not one of hspeak's, so what it holds is kept in {backup.name}.")


def _ends_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            start = file.read(_END_BYTES)
            file.seek(max(path.stat().st_size - _END_BYTES, len(start)))
            return start + file.read()
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None
