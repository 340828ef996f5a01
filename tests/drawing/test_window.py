"""The window, on SDL's dummy driver."""

import io
import time

import pygame
import pytest

from hspeak.cli.main import main
from hspeak.tools.window.display import Window

WALKER = "plotscript, main (while (true) do (wait(10), trace value(hero x, random(1, 999))))"


def down(key):
    return pygame.event.Event(pygame.KEYDOWN, key=key)


def up(key):
    return pygame.event.Event(pygame.KEYUP, key=key)


def tap(key):
    return [down(key), up(key)]


@pytest.fixture(autouse=True)
def folder(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def play(monkeypatch, tmp_path):
    """`events` gives those of each frame, or a function to call then. Gives all that was shown."""

    def run(source, events, *options, status=0):
        frames, views, hands, show = iter(range(999)), [], Window.hands, Window.show

        def posting(window, _milliseconds):
            frame = next(frames)
            for each in events.get(frame, []) + [pygame.Event(pygame.QUIT)] * (frame > max(events)):
                each() if callable(each) else pygame.event.post(each)
            return hands(window, 1)

        monkeypatch.setattr(Window, "hands", posting)
        monkeypatch.setattr(Window, "show", lambda it, view: [views.append(view), show(it, view)])
        (tmp_path / "main.hss").write_text(source)
        assert main(["play", "main.hss", "--quiet", *options]) == status
        return views

    return run


def test_what_was_played_and_not_rewound_is_recorded(play, tmp_path):
    pad = pygame.Event(pygame.CONTROLLERBUTTONDOWN, button=pygame.CONTROLLER_BUTTON_DPAD_DOWN)
    events = {
        3: [down(pygame.K_RIGHT)],
        12: [up(pygame.K_RIGHT), down(pygame.K_F4)],
        17: [up(pygame.K_F4), down(pygame.K_LEFT)],
        22: [down(pygame.K_F3)],
        28: [up(pygame.K_F3), up(pygame.K_LEFT), pad, *tap(pygame.K_F2)],
        40: [pygame.Event(pygame.MOUSEBUTTONDOWN, button=1, pos=(30, 60))],
        45: [],
    }
    views = play(WALKER, events, "--record", "played.input", "--trace", "played.jsonl")
    assert views[-1].status == "Tick 57"
    assert views[-1].scripts == [("main #1  main.hss:1", "waiting 4 more ticks")]
    recorded = (tmp_path / "played.input").read_text()
    assert ("3 hold right for 9" in recorded, "mouse 10 20" in recorded) == (True, True)
    assert "left\n" not in recorded.replace("hold left\n", "")
    again = ["main.hss", "--input", "played.input", "--ticks", "57"]
    assert main(["run", *again, "--trace", "again.jsonl"]) == main(["picture", *again]) == 0
    assert (tmp_path / "again.jsonl").read_text() == (tmp_path / "played.jsonl").read_text()
    assert pygame.image.tobytes(pygame.image.load("picture.png"), "RGB") == (
        views[-1].picture.convert("RGB").tobytes()
    )


def test_an_error_pauses_at_its_line_and_keys_step(play):
    source = "plotscript, main (wait(2)\n  trace value(1 / read global(5))\nwait(99))"
    views = play(source, {9: tap(pygame.K_F7), 12: tap(pygame.K_F6), 14: []}, status=1)
    assert views[8].card[1:] == ["main.hss:2", "trace value(1 / read global(5))"]
    assert [*dict.fromkeys(view.status for view in views)][2:] == [
        *("Tick 3: paused", "Tick 4: paused", "Tick 3: rewinding"),
    ]


def test_a_battle_asks_how_it_ends(play, capsys):
    source = "plotscript, main (trace value(fight formation(0)), wait(99))"
    views = play(source, {4: tap(pygame.K_f), 9: []})
    assert views[0].card[0] == "A battle with formation 0"
    assert capsys.readouterr().out.endswith("= 0\n")


def test_an_edit_is_replayed_to_the_same_tick(play, tmp_path):
    def edit():
        (tmp_path / "main.hss").write_text("\n\nplotscript, main (wait(500))")
        time.sleep(0.35)

    views = play(WALKER, {30: [*tap(pygame.K_F5), edit], 33: []}, "--watch")
    assert views[-1].status == "Tick 30: paused"
    assert views[-1].scripts == [("main #1  main.hss:3", "waiting 471 more ticks")]


def test_the_debugger_has_a_window(monkeypatch, tmp_path, capsys):
    (tmp_path / "main.hss").write_text("plotscript, main (wait(2)\ntrace value(7)\nwait(9))")
    monkeypatch.setattr("sys.stdin", io.StringIO("break main.hss:2\ncontinue\nquit\n"))
    assert main(["debug", "main.hss", "--window"]) == 0
    assert "trace value(7)" in capsys.readouterr().out
