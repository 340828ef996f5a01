"""Plays examples/roadside with no screen."""

import shutil
import subprocess
import sys
import zipfile
from dataclasses import astuple
from importlib import import_module
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "examples/roadside"
FROZEN = """
import pygame, hspeak, game
pygame.init()
roadside = game.Roadside()
for key in pygame.K_F5, pygame.K_F9:
    roadside.update(1)
    roadside.handle(pygame.Event(pygame.KEYDOWN, key=key))
print(roadside.notice, roadside.machine.problems)
try:
    hspeak.Game().load_string("script, main (walk hero(0, up), nonsense)")
except hspeak.CompileError as error:
    print(error.problems[0].code)
"""


@pytest.fixture
def pygame(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.syspath_prepend(FOLDER)
    pygame = import_module("pygame")
    pygame.init()
    yield pygame
    pygame.quit()


def play(game, seconds):
    frames = []
    for _ in range(round(seconds * 20)):
        game.update(0.05)
        frames.append([astuple(actor) for actor in game.stage.actors.values()])
    game.draw()
    return frames


def of_kind(game, kind):
    return [actor for actor in game.stage.actors.values() if actor.kind == kind]


def test_roadside(pygame, tmp_path):
    level = Path(shutil.copy(FOLDER / "level.hss", tmp_path))
    game = import_module("game").Roadside(level)
    flickering = {frame[0][5] for frame in play(game, 2.5)}
    assert flickering == {True, False}
    assert [actor.speech[:4] for actor in of_kind(game, "person")] == ["", "They"]

    game.handle(pygame.Event(pygame.KEYDOWN, key=pygame.K_F5))
    onwards = play(game, 6)
    assert (len(of_kind(game, "raider")), of_kind(game, "person")) == (3, [])
    for target in [*of_kind(game, "sign"), *of_kind(game, "raider")]:
        game.handle(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(target.x, target.y)))
    play(game, 0.1)
    assert [(sign.broken, sign.id) for sign in of_kind(game, "sign")][:2] == [(True, 1), (False, 2)]
    game.handle(pygame.Event(pygame.KEYDOWN, key=pygame.K_F9))
    assert play(game, 6) == onwards

    level.write_text(level.read_text().replace('spawn("raider"', 'spawn("ghost"'))
    play(game, 6)
    assert (game.machine.globals["wave"], game.notice) == (2, "Reloaded")
    assert of_kind(game, "ghost")
    assert game.machine.problems == []


def test_a_save_outlasts_an_edit(pygame, tmp_path):
    level = Path(shutil.copy(FOLDER / "level.hss", tmp_path))
    game = import_module("game").Roadside(level)
    play(game, 2.5)
    game.handle(pygame.Event(pygame.KEYDOWN, key=pygame.K_F5))
    level.write_text(level.read_text().replace("Mind my signs.", "Mind my shiny signs."))
    for _ in range(2):
        play(game, 1.5)
        assert [actor.speech for actor in of_kind(game, "person")] == ["Mind my shiny signs.", ""]
        game.handle(pygame.Event(pygame.KEYDOWN, key=pygame.K_F9))
    assert game.machine.problems == []


def test_its_own_tests_pass():
    command = [sys.executable, "-m", "hspeak", "test", "--host", "host.py"]
    done = subprocess.run(command, cwd=FOLDER, capture_output=True, text=True)
    assert (done.returncode, done.stdout.splitlines()[-1], done.stderr) == (
        0,
        "2 passed, 0 failed",
        "",
    )


def test_it_can_be_frozen(tmp_path):
    (main := tmp_path / "frozen.py").write_text(FROZEN)
    command = [sys.executable, "-m", "PyInstaller", "--log-level=ERROR", main]
    # An editable install is no place that PyInstaller looks.
    command += [f"--paths={FOLDER}", f"--paths={FOLDER.parents[1]}"]
    command += [f"--add-data={FOLDER / 'level.hss'}:."]
    # These come only with the tests' own packages, and would triple the time.
    command += [f"--exclude-module={it}" for it in ("numpy", "setuptools", "pkg_resources")]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    environment = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "HOME": str(tmp_path)}
    done = subprocess.run(
        tmp_path / "dist/frozen/frozen", env=environment, capture_output=True, text=True
    )
    assert (done.stdout.splitlines()[-2:], done.stderr) == (["Restored []", "unknown-name"], "")


def test_it_can_be_imported_from_a_zip(tmp_path):
    root = FOLDER.parents[1]
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for path in (
            it for name in ("hspeak", "compat", "scheduler") for it in (root / name).rglob("*")
        ):
            if "__pycache__" not in path.parts:
                archive.write(path, path.relative_to(root))
    script = f"""import sys; sys.path.insert(0, "all.zip"); import hspeak
game = hspeak.Game()
game.load_string("plotscript, main (walk hero(0, up, 0), trace value(hero x))")
game.restore(game.save()), game.tick()
hspeak.Machine().load({str(tmp_path / "empty.hss")!r})
print(game.describe("wait")[:4], {{"all.zip" in it.__file__ for name, it in sys.modules.items()
    if name.startswith(("hspeak", "compat", "scheduler"))}})"""
    (tmp_path / "empty.hss").write_text("")
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("hero x = 0\nwait {True}\n", "")


def test_the_main_loop_ends_on_quit(pygame, monkeypatch):
    frames = []
    monkeypatch.setattr(
        pygame.display, "flip", lambda: frames.append(pygame.event.post(pygame.Event(pygame.QUIT)))
    )
    import_module("game").main()
    assert frames == [True]
