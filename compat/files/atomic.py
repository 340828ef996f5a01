"""Writes users' files so that a failure part of the way through loses nothing."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from compat.base.text import FileError

# On Windows a virus scanner or an indexer often holds a new file open for a moment.
_RETRY_DELAYS = (0.01, 0.05, 0.2, 0.5) if os.name == "nt" else ()


def write_atomically(path: Path, data: bytes, *, backup: Path | None = None) -> None:
    """Afterwards `path` holds either `data` or what it held before, which `backup` also keeps."""
    with _replacement(path, backup) as stream:
        stream.write(data)


def writing_atomically(path: Path) -> AbstractContextManager[BinaryIO]:
    """Like `write_atomically`, for what is written a piece at a time."""
    return _replacement(path, None)


def patch_atomically(path: Path, offset: int, data: bytes, *, backup: Path | None = None) -> None:
    """Like `write_atomically`, but changes only the bytes at `offset`."""
    with _replacement(path, backup) as stream, path.open("rb") as original:
        shutil.copyfileobj(original, stream)
        stream.seek(offset)
        stream.write(data)


def copy_atomically(source: Path, destination: Path) -> None:
    with _replacement(destination, None, like=source) as stream, source.open("rb") as original:
        shutil.copyfileobj(original, stream)


def unused_name(path: Path) -> Path:
    """`path`, or that with a number after it, so that one backup never replaces another."""
    names = (path.with_name(f"{path.name}{number or ''}") for number in count())
    return next(name for name in names if not os.path.lexists(name))


@contextmanager
def _replacement(path: Path, backup: Path | None, like: Path | None = None) -> Iterator[BinaryIO]:
    try:
        # A link stays a link: it is the file behind it that changes.
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise FileError(f"cannot write {path}: it is not an ordinary file")
        if target.exists() and not os.access(target, os.W_OK):
            raise FileError(f"cannot write {path}: it is read-only")
        temporary = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
        try:
            with temporary.open("xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            # A new file has no mode to keep, and some file systems have no modes at all.
            with suppress(OSError):
                shutil.copymode(like or target, temporary)
            if backup and target.exists():
                copy_atomically(target, backup)
            _replace(temporary, target)
        finally:
            with suppress(OSError):
                temporary.unlink()
    except (OSError, ValueError) as error:
        raise FileError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from None


def _replace(temporary: Path, target: Path) -> None:
    for delay in _RETRY_DELAYS:
        with suppress(PermissionError):
            temporary.replace(target)
            return
        time.sleep(delay)
    temporary.replace(target)
