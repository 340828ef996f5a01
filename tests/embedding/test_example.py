"""Plays examples/roadside with no screen."""

import shutil
from dataclasses import astuple
from importlib import import_module
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "examples/roadside"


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


def test_the_main_loop_ends_on_quit(pygame, monkeypatch):
    frames = []
    monkeypatch.setattr(
        pygame.display, "flip", lambda: frames.append(pygame.event.post(pygame.Event(pygame.QUIT)))
    )
    import_module("game").main()
    assert frames == [True]
