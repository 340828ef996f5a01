"""The pytest plugin. testgames/ is tested through it too."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def pytest_in(folder, *arguments):
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-p",
        "hspeak.cli.pytest_plugin",
        "-rA",
        *arguments,
    ]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_pytest_collects_scripts_and_accounts_and_takes_our_options(tmp_path):
    files = {
        "pytest.ini": "[pytest]\nhspeak_options = --both --at 3,0",
        "game.toml": "",
        "main.hss": 'plotscript, main, (trace($0="hello"))',
        "play.legacy.expected": "",
        "test_a.hss": "script, test place, (assert(hero x == 3), new script(noop))",
        "test_b.hss": "include, test_a.hss\nscript, test late (new script(wait, assert(0)))",
        "test_c.hss": "script, tset it (noop)",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    out = pytest_in(tmp_path).stdout
    assert "PASSED test_a.hss::test place [threads]" in out
    assert "FAILED test_a.hss::test place [legacy]" in out
    assert "needs the `multitasking` bit" in out
    assert "FAILED play.legacy.expected::play [legacy]" in out
    assert "FAILED test_b.hss::test late [threads]" in out
    assert "test_b.hss::test place" not in out
    assert "FAILED test_c.hss::(finding tests)" in out
    assert "Traceback" not in out

    assert pytest_in(tmp_path, "--hspeak-update", "play.legacy.expected").returncode == 0
    assert "traces: hello" in (tmp_path / "play.legacy.expected").read_text()


def test_another_project_is_left_alone(tmp_path):
    files = {
        "compat.py": "",
        "scheduler.py": "",
        "out.expected": "42",
        "pool.threads.expected": "4 threads",
        "style.hss": "",
        "test_it.py": "import compat, scheduler, sys\n"
        "def test_it(): assert not {'hspeak.namesakes', 'compat.base', 'ply'} & set(sys.modules)",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    done = pytest_in(tmp_path)
    assert (done.returncode, " 1 passed in " in done.stdout) == (0, True), done.stdout

    (tmp_path / "test_it.py").write_text("import compat\ndef test_it(): assert compat.MINE")
    (tmp_path / "compat.py").write_text("MINE = True")
    (tmp_path / "test_a.hss").write_text("script, test it (wait)")
    assert " 2 passed in " in pytest_in(tmp_path).stdout


def test_every_test_game_has_an_account_for_each_mode():
    games = [path.parent for path in ROOT.glob("testgames/*/game.toml")]
    wanted = [game / f"play.{mode}.expected" for game in games for mode in ("legacy", "threads")]
    assert wanted
    assert [path for path in wanted if not path.exists()] == []
