"""Lets pytest collect the same files as `hspeak test`.

pytest loads this wherever hspeak is installed, so the rest is imported only for a likely file.
"""

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("hspeak_options", "options of `hspeak test`, such as --both", type="args")
    parser.getgroup("hspeak").addoption(
        "--hspeak-update", action="store_true", help="rewrite the stored accounts that differ"
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() not in (".hss", ".expected"):
        return None
    from hspeak.cli.pytest_items import HspeakFile
    from hspeak.tools.suites.running import holds_tests

    return HspeakFile.from_parent(parent, path=file_path) if holds_tests(file_path) else None
