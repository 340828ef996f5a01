"""Reading an `.rpg`, and changing its bits."""

from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compat.base.text import FileError
from compat.files.lumps import open_lumps, pack_lumps, parse_lumps
from compat.files.rpg.file import RpgFile
from compat.files.rpg.game import read_game
from hspeak import LoadError
from hspeak.cli.main import main
from hspeak.play.project import Compiled, Project, open_project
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
        ("game.p00", games.tiles()[:20], "it has 9 tiles, but its map has 160"),
        ("heroes.reld", b"RELD" + bytes(20), "RELOAD format 0"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_damage_is_named(lump, data, says):
    with pytest.raises((FileError, LoadError), match=says):
        play(lumps() | {lump: data})


def named(name, id):
    """Lumps that make `name` the new-game script."""
    record = games.words(2, {0: id, 1: len(name)}) + name.encode().ljust(36, b"\0")
    general = games.HEADER + games.words(500, {0: 1, 41: 16384, 95: 22, 102: 1})
    return {"lookup1.bin": record, "game.gen": general}


def test_a_game_may_have_no_scripts_unless_it_names_some():
    assert play(lumps() | named("", 0) | {"game.hsp": b""}).game.ticks
    with pytest.raises(FileError, match=r"game\.hsp in .* is missing or empty"):
        play(lumps() | named("opening", 1) | {"game.hsp": b""})


def with_source(tmp_path, source, changes=()):
    (tmp_path / "game.rpg").write_bytes(pack_lumps((lumps() | dict(changes)).items()))
    (tmp_path / "new.hss").write_text(source)
    return open_project(str(tmp_path / "new.hss"), game=tmp_path / "game.rpg")


def test_a_trigger_finds_a_long_name_by_its_start_and_never_goes_by_an_old_id(tmp_path):
    name = "abcdefghij" * 4
    changes = named(name[:36], 32566)
    source = f"plotscript, other (trace value(1))\nplotscript, {name} (trace value(2))"
    assert run_project(with_source(tmp_path, source, changes)).traces == ["2 = 2"]
    played = run_project(with_source(tmp_path, source.split("\n")[0], changes), faults=True)
    assert (played.traces, played.faults[0].code) == ([], "missing-script")


def test_the_game_overrules_a_stale_hsi_and_names_a_missing_one(tmp_path):
    (tmp_path / "old.hsi").write_text(
        "# HamsterSpeak constant definitions for old.rpg\n"
        "define constant, begin\n9,hero:Bob\n4,hero:Gone\nend"
    )
    source = (
        "include, old.hsi\ninclude, tools.hsi\nplotscript, go (trace value(hero:bob, hero:gone))"
    )
    project = with_source(tmp_path, source, named("go", 0))
    assert run_project(project).traces == ["hero:bob = 0, hero:gone = 4"]
    assert "cannot find tools.hsi" in project.compile().diagnostics[0].message


def test_old_games_have_their_songs_named_in_a_text_lump(tmp_path):
    changes = named("go", 0) | {"game.sng": b'""\r\n"Title Theme"\r\n'}
    project = with_source(tmp_path, "plotscript, go (trace value(song:title theme))", changes)
    assert run_project(project).traces == ["song:title theme = 1"]


def test_the_bits_of_a_damaged_game_are_left_alone(tmp_path):
    game = tmp_path / "game.rpg"
    game.write_bytes(before := pack_lumps((lumps() | {"heroes.reld": b"RELD"}).items()))
    assert main(["bits", str(game), "--on", "multitasking"]) == 1
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [before]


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
    except (FileError, LoadError) as error:
        assert "game.rpg" in str(error)
    else:
        assert [fault.cause for fault in played.faults if fault.cause] == []


def test_a_bit_can_be_named_as_in_a_game_toml(capsys):
    assert main(["bits", "any.rpg", "--on", "Bug 430", "--off", "bug-430"]) == 2
    assert "bug-430 cannot be turned both on and off" in capsys.readouterr().err


def test_lumps_can_be_read_after_a_change_of_directory(game, monkeypatch):
    monkeypatch.chdir(game.parent)
    opened = open_lumps(Path(game.name))
    monkeypatch.chdir(game.parent.parent)
    assert dict(opened) == {name.lower(): data for name, data in lumps().items()}
