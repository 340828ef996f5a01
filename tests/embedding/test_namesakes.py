"""A game can have modules with the names of our other two packages."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
GAME = """
{before}
import hspeak
game = hspeak.Game(limits=hspeak.Limits())
game.load_string("plotscript, main (wait, trace value(hero x(0) + 1))")
game.tick()
game.restore(game.save())
game.tick()
import compat, scheduler
print(scheduler.tasks, compat.core)
"""


def python(folder, *arguments):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "scheduler.py").write_text("import hspeak\nhspeak.Machine\ntasks = 'mine'")
    (tmp_path / "compat").mkdir()
    (tmp_path / "compat" / "__init__.py").write_text("core = 'too'")
    return tmp_path


@pytest.mark.parametrize("before", ["", "import compat, scheduler"])
def test_both_the_game_s_modules_and_ours_work(folder, before):
    done = python(folder, "-c", GAME.format(before=before))
    assert (done.stdout, done.stderr) == ("hero x(0) + 1 = 1\nmine too\n", "")


def test_the_command_line_works_in_the_game_s_folder(folder):
    (folder / "main.hss").write_text("plotscript, main (trace value(1))")
    assert python(folder, "-m", "hspeak", "run", "main.hss").stdout == "1 = 1\n"


def test_a_module_that_cannot_be_told_from_ours_is_named_with_the_cure(folder):
    (clash := folder / "compat" / "engine.py").write_text("")
    last = python(folder, "-c", GAME.format(before="")).stderr.splitlines()[-1]
    assert last.startswith(f"ImportError: {clash} hides") and "rename it" in last


def test_no_import_of_ours_goes_through_a_name_that_the_game_can_have():
    through = re.compile(
        r"^ *(?:from (?:compat|scheduler) import|import (?:compat|scheduler)\b)", re.M
    )
    paths = [*(ROOT / "hspeak").rglob("*.py"), *(ROOT / "compat").rglob("*.py")]
    assert [path for path in paths if through.search(path.read_text(encoding="utf-8"))] == []
