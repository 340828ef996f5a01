"""Runs the `hspeak` command in a folder of its own."""

from pathlib import Path
from typing import NamedTuple

import pytest

from hspeak.cli.main import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def hspeak(tmp_path, monkeypatch, capsys):
    """`hspeak("run", "main.hss", main_hss="...")` writes `main.hss` and then runs the command."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments, **files):
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            Path(".".join(name.rsplit("_", 1))).write_bytes(data)
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as exit:
            status = exit.code
        return Outcome(status, *capsys.readouterr())

    return call
