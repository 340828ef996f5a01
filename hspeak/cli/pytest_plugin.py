"""Lets pytest collect the same files as `hspeak test`.

pytest loads this wherever hspeak is installed. So it must suit any version of pytest, and import
nothing more until a file is surely ours: another project can have a `compat` of its own.
"""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("hspeak_options", "options of `hspeak test`, such as --both", type="args")
    parser.addini("hspeak_host", "a Python game whose commands the tests use, as for --host")
    parser.getgroup("hspeak").addoption(
        "--hspeak-update", action="store_true", help="rewrite the stored accounts that differ"
    )


def _collect(file: Path, parent: pytest.Collector, **where: Any) -> pytest.Collector | None:
    if not _is_ours(file, parent.config):
        return None
    import hspeak.namesakes  # noqa: F401
    from hspeak.cli.pytest_items import HspeakFile

    return HspeakFile.from_parent(parent, file=file, **where)


# pytest refuses a hook with a parameter that it does not know, and version 7 renamed this one.
if hasattr(pytest, "version_tuple"):

    def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        return _collect(file_path, parent, path=file_path)

else:

    def pytest_collect_file(  # type: ignore[misc]
        path: os.PathLike[str], parent: pytest.Collector
    ) -> pytest.Collector | None:
        return _collect(Path(path), parent, fspath=path)


def _is_ours(path: Path, config: pytest.Config) -> bool:
    if path.name.lower().startswith("test_") and path.suffix.lower() == ".hss":
        return True
    if not path.name.endswith((".legacy.expected", ".threads.expected")):
        return False
    if config.getini("hspeak_options") or config.getoption("hspeak_update"):
        return True
    with suppress(OSError):
        if b"Stopped after " in (text := path.read_bytes()) and b"\nExit status " in text:
            return True
    return path.with_name("game.toml").is_file() and any(path.parent.glob("*.hss"))


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """A test that is included from another file of tests runs only once."""
    ours = {item: case for item in items if (case := getattr(item, "hspeak_case", None))}
    files = {os.path.realpath(case.path) for case in ours.values()}
    items[:] = [it for it in items if not (it in ours and ours[it].is_run_elsewhere(files))]
