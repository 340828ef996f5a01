"""The screen, drawn from a little art of our own."""

import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import hspeak
from compat.data.words import General
from compat.drawing.screen import Screen
from hspeak.api.hosts import launch
from hspeak.cli.main import main
from tests.rpg import games
from tests.support import project_of, setup_of

GAMES = Path(__file__).parents[2] / "testgames"


def sheet(colour_at):
    return bytes(
        colour_at(x, y) for plane in range(4) for y in range(200) for x in range(plane, 320, 4)
    )


FRAME = ("frame", None, ("image", bytes([1, 0, 2, 2])))
FRAMES = ("frameset", None, ("w", 2), ("h", 2), *[FRAME] * 8)
ART = {
    # Colour N is N in red. Tile N is colour 100 + N, but for a dot.
    "palettes.bin": games.words(2, {0: 4, 1: 768})
    + bytes(n * (at == 0) for n in range(256) for at in range(3)),
    "game.til": sheet(
        lambda x, y: 99 if (x, y) == (1, 0) else (100 + x // 20 + y // 20 * 16) % 256
    ),
    "game.mxs": sheet(lambda x, y: 50 + x % 4),
    "game.pal": games.words(8, {0: 4444, 1: 1}) + bytes(range(16, 48)),
    "defpal4.bin": games.words(1, {0: 1}),
    # Every letter is one upright stroke.
    "game.fnt": games.HEADER + (b"\xff" + bytes(7)) * 256,
    "game.pt5": (b"\x12" + bytes(24 * 12 - 1)) * 2,
    # Each piece of a border is the colour of its number.
    "game.pt7": b"".join(bytes([17 * piece]) * 128 for piece in range(16)),
    "game.t00": games.tiles({(2, 1): 17}),
    "walkabouts.rgfx": games.reload(("", None, ("spritesets", None, ("spriteset", 0, FRAMES)))),
}


def drawn(body="", ticks=3):
    data = games.read(ART, general={General.BACKDROP_COUNT: 1, 194: 320, 195: 200})
    data.general[General.NEW_GAME_SCRIPT] = data.trigger_for("main")
    program = project_of(f"plotscript, main (variable(h)\n{body}\nwait(99))").compile()
    game = launch(setup_of(data, program))
    screen = Screen(game.engine)
    game.play(ticks)
    assert not game.engine.faults.all
    return screen.picture().convert("RGB").getchannel("R")


@pytest.mark.parametrize("ask", ["", "lookup slice(sl:map root)"])
@pytest.mark.parametrize(
    ("body", "pixels"),
    [
        ("", {(0, 0): 100, (1, 0): 99, (45, 25): 117, (9, 18): 33, (10, 18): 100, (10, 19): 34}),
        ("write map block(0, 0, 163)", {(0, 0): 103}),
        ("write pass block(0, 0, 128)", {(9, 18): 100}),
        ("show backdrop(0)", {(0, 0): 50, (7, 9): 53}),
        ("load weapon sprite(0, 0)", {(0, 0): 17, (0, 1): 18, (1, 0): 99}),
        ("horiz flip sprite(load weapon sprite(0, 1))", {(23, 0): 33, (0, 0): 100}),
        (
            "h := create rect(9, 9), set rect bg col(h, 7), set rect fg col(h, 8)",
            {(0, 0): 8, (4, 4): 7},
        ),
        (
            "h := create rect(9, 9), set rect bg col(h, 7), set rect trans(h, trans:fuzzy)",
            {(4, 4): 7, (5, 4): 100, (5, 5): 7},
        ),
        (
            "h := create rect(60, 60), put slice(h, 40, 40), set rect raw border(h, 0)",
            {(32, 32): 100, (48, 32): 17, (64, 32): 18, (107, 107): 31, (108, 107): 100},
        ),
        ("show grid(create grid(40, 40, 1, 2))", {(20, 5): 15, (21, 5): 100}),
        ("create ellipse(9, 9, 5, 6)", {(0, 0): 100, (4, 0): 5, (4, 4): 6}),
        ("create line(2000000000, 2000000000, 5)", {(150, 150): 5, (150, 151): 100}),
        (
            "h := create container(3, 3), set slice clipping(h)\n"
            "set parent(create line(9, 9, 5), h)",
            {(2, 2): 5, (3, 3): 100},
        ),
        (
            '$1="ab", string style(1, string:flat), string color(1, 3, 4)\n'
            "show string at(1, 40, 80)",
            {(48, 87): 3, (49, 87): 4, (48, 88): 100},
        ),
        ('$1="${K9}a", show string(1)', {(1, 190): 9}),
        ("wait, fade screen out(63, 0, 0)", {(0, 0): 255, (45, 25): 255}),
        ("wait, set color(100, rgb(1, 0, 0))", {(0, 0): 100}),
        ("wait, set color(100, rgb(1, 0, 0)), update palette", {(0, 0): 1}),
    ],
)
def test_what_is_drawn(ask, body, pixels):
    picture = drawn(f"{ask}\n{body}")
    assert {at: picture.getpixel(at) for at in pixels} == pixels


@pytest.mark.parametrize(("mode", "red"), [("normal", 75), ("add", 125), ("multiply", 60)])
def test_blending(mode, red):
    body = f"h := load backdrop sprite(0), set opacity(h, 50), set blend mode(h, blend:{mode})"
    assert drawn(body).getpixel((0, 0)) == pytest.approx(red, abs=4)


@pytest.mark.parametrize("body", ["show text box(1)", "open menu(0)"])
def test_a_box_or_a_menu_is_the_same_whether_or_not_scripts_have_the_slices(body):
    body = f"suspend box advance, wait, {body}"
    alone = drawn(body, 12).tobytes()
    assert alone == drawn(f"lookup slice(sl:map root), {body}", 12).tobytes() != drawn().tobytes()


@pytest.mark.parametrize("name", ["split-up", "lighthouse"])
def test_drawing_changes_nothing(name):
    played = GAMES / name / "play.input"
    options = {"input": played} if played.exists() else {"auto_advance": True}
    seen, unseen = (hspeak.Game(GAMES / name, on_trace=len, **options) for _ in range(2))
    pictures = set()
    for _ in range(60):
        pictures.add(seen.picture().tobytes())
        seen.tick()
        unseen.tick()
    assert len(pictures) > 10
    assert seen.save() == unseen.save()


def test_a_run_loads_no_drawing():
    code = "import sys, hspeak.cli.main as m; m.main(sys.argv[1:]); sys.exit('PIL' in sys.modules)"
    command = [sys.executable, "-c", code, "run", GAMES / "split-up"]
    assert subprocess.run(command, capture_output=True).returncode == 0


def test_pictures_are_written(tmp_path):
    for name in ("a.png", "a.gif"):
        assert main(["picture", str(GAMES / "split-up"), "-o", str(tmp_path / name)]) == 0
    with Image.open(tmp_path / "a.png") as last, Image.open(tmp_path / "a.gif") as every:
        assert (last.size, every.n_frames > 10) == ((320, 200), True)
        every.seek(every.n_frames - 1)
        assert every.convert("RGB").tobytes() == last.convert("RGB").tobytes()


def test_a_test_compares_the_screen_with_a_stored_picture(tmp_path, capsys):
    def status(width, *options, name="scene"):
        source = f'script, test it (create rect({width}, 9), wait, player:check screen("{name}"))'
        (tmp_path / "test_it.hss").write_text(source)
        return main(["test", str(tmp_path), *options])

    assert [status(9), status(9, "--update"), status(9), status(10)] == [1, 0, 0, 1]
    assert "scene.difference.png" in capsys.readouterr().out
    assert status(9, "--update", name="../scene") == 1
    with Image.open(tmp_path / "scene.difference.png") as difference:
        assert difference.getpixel((640 + 9, 0)) == (255, 0, 0)
