"""Reading an `.rpg`, and changing its bits."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compat.files.lumps import pack_lumps, parse_lumps
from compat.files.rpg.file import RpgFile
from compat.files.rpg.game import read_game
from compat.text import FileError
from hspeak.cli.main import main
from hspeak.project import Compiled, Project, open_project
from tests.rpg import games
from tests.support import run_project

lumps = cache(games.lumps)


@pytest.fixture(params=["game.rpg", "game.rpgdir"])
def game(request, tmp_path):
    path = tmp_path / request.param
    if path.suffix == ".rpg":
        path.write_bytes(pack_lumps(lumps().items()))
    else:
        path.mkdir()
        for name, data in lumps().items():
            (path / name).write_bytes(data)
    return path


def test_a_game_plays_in_legacy_mode(game):
    played = run_project(open_project(str(game)))
    assert [text.split(" = ")[-1] for text in played.traces[0].split(", ")[::2]] == [
        "24",
        "6",
        "33",
    ]
    assert played.traces[1:] == [
        "read zone(7, 3, 1) = 1, read zone(7, 4, 1) = 0, npc y(0) = 6",
        "argument = 0",
        "hero x = 4",
        "current map = 1, hero y = 4",
    ]
    assert played.told("box") == [(0, 'text box 1: "Hello"')]
    assert not played.game.multitasking
    assert played.game.data.maps[0].npc_types[0].speed == 10


def test_a_source_has_the_game_s_constants_with_no_hsi(game, tmp_path, capsys):
    names = "tag:met the king, tag:met the king 2, map:town, hero:bob, item:sword, stat:mp"
    source = tmp_path / "new.hss"
    source.write_text(f"include, game.hsi\nplotscript, go (trace value({names}), game over)")
    assert main(["run", str(source), "--game", str(game), "--start", "go", "--quiet"]) == 0
    values = [pair.split(" = ")[1] for pair in capsys.readouterr().out.strip().split(", ")]
    assert values == ["2", "3", "0", "0", "0", "1"]


def test_bits_change_nothing_else_and_keep_backups(game, capsys):
    holder = game if game.is_file() else game / "game.gen"
    before = holder.read_bytes()
    assert main(["bits", str(game), "--on", "multitasking"]) == 0
    assert "multitasking       on" in capsys.readouterr().out
    assert [
        new ^ old for new, old in zip(holder.read_bytes(), before, strict=True) if new != old
    ] == [128]
    assert run_project(open_project(str(game))).game.multitasking
    assert main(["bits", str(game), "--off", "multitasking"]) == 0
    first, second = sorted(game.parent.glob("*.bak*"))
    assert holder.read_bytes() == first.read_bytes() == before != second.read_bytes()


@pytest.mark.parametrize(
    ("lump", "data", "says"),
    [
        ("game.gen", b"\xfd123", "does not hold a game's general settings"),
        ("game.t00", games.tiles()[:-1], "159 tiles cannot make a map 16 by 10"),
        ("heroes.reld", b"RELD" + bytes(20), "RELOAD format 0"),
        ("game.hsp", b"", "game.hsp in .* is missing or empty"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_damage_is_named(lump, data, says):
    with pytest.raises(FileError, match=says):
        play(lumps() | {lump: data})


def play(contents):
    file = RpgFile(parse_lumps(pack_lumps(contents.items()), "game.rpg"))
    project = Project(read_game(file), Compiled(file.read(".hsp"), file.describe(".hsp")))
    return run_project(project, faults=True, ticks=40)


@settings(max_examples=settings().max_examples // 2)
@given(st.data())
def test_any_damage_gives_a_run_or_our_error(data):
    name = data.draw(st.sampled_from(sorted(lumps().keys() - {"game.hsp"})))
    old, patch = lumps()[name], data.draw(st.binary(min_size=1, max_size=8))
    at = data.draw(st.integers(0, len(old)))
    rest = old[at + len(patch) :] * data.draw(st.booleans())
    try:
        played = play(lumps() | {name: old[:at] + patch + rest})
    except FileError as error:
        assert "game.rpg" in str(error)
    else:
        assert [fault.cause for fault in played.faults if fault.cause] == []
