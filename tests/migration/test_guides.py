"""The commands in the guides print what the guides say, when a reader follows them in order."""

import re
import shlex
import shutil
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

import pytest

from hspeak.cli.main import main
from tests.test_docs import BLOCK, ROOT


def check_console(block):
    """`...` stands for any lines, and so does the end of what is shown."""
    for command, shown in re.findall(r"^\$ hspeak (.*)\n((?:[^$].*\n|\n)*)", block, re.MULTILINE):
        with redirect_stdout(screen := StringIO()), redirect_stderr(screen):
            main(shlex.split(command))
        printed = screen.getvalue().replace("\\", "/")
        if command.startswith("races"):
            # Which tick the search lights on is up to Hypothesis.
            printed, shown = (re.sub(r"\d+", "N", text) for text in (printed, shown))
        for piece in shown.split("...\n"):
            assert piece in printed
            printed = printed[printed.index(piece) + len(piece) :]


def apply_diff(block):
    old, new = ("".join(it[1:] for it in block.splitlines(True) if it[0] != no) for no in "+-")
    source = Path("main.hss").read_text()
    assert old in source
    Path("main.hss").write_text(source.replace(old, new))


@pytest.mark.parametrize(
    ("page", "folder", "copy"),
    [("migrating.md", "testgames/old-mill", "."), ("races.md", "testgames", "testgames")],
)
def test_guide(page, folder, copy, tmp_path, monkeypatch):
    shutil.copytree(ROOT / folder, tmp_path / copy, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for language, block in BLOCK.findall((ROOT / "docs" / page).read_text(encoding="utf-8")):
        if language == "hss":
            assert block == Path("main.hss").read_text()
        elif language == "python":
            exec(block, names := {})
            names["test_the_quiver_never_owes_arrows"]()
        else:
            {"console": check_console, "diff": apply_diff}[language](block)
