"""Finds the files that hold tests, and the tests in each."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from compat.base.text import FileError
from hspeak.play.project import GAME_FILE, TEST_PREFIX
from hspeak.tools.suites.accounts import account_cases, is_account, missing_accounts
from hspeak.tools.suites.cases import AuthorsTest, Options
from hspeak.tools.suites.scripts import script_cases


def holds_tests(path: Path) -> bool:
    name = path.name.lower()
    return (name.startswith(TEST_PREFIX) and name.endswith(".hss")) or is_account(path)


def cases_in(path: Path, options: Options) -> list[AuthorsTest]:
    return account_cases(path, options) if is_account(path) else script_cases(path, options)


def find_files(paths: Iterable[Path], options: Options) -> list[Path]:
    """Each comes once, however many of `paths` lead to it."""
    try:
        found = [file for path in paths for file in _files_under(path, options)]
    except OSError as error:
        raise FileError(f"cannot read {error.filename}: {error.strerror}") from None
    return list({os.path.realpath(file): file for file in found}.values())


def _files_under(path: Path, options: Options) -> Iterator[Path]:
    if not path.is_dir():
        if not is_account(path) and path.suffix.lower() != ".hss" and path.exists():
            raise FileError(f"{path} holds no tests: give a folder, a .hss or a .expected file")
        if not path.exists() and not (options.update and is_account(path)):
            raise FileError(f"there is no file or folder called {path}")
        yield path
        return
    if options.update and (path / GAME_FILE).is_file():
        yield from missing_accounts(path, options)
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from filter(holds_tests, (Path(folder, name) for name in sorted(names)))
