"""Lump containers, and writing files safely."""

import os
import stat
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compat.base.text import FileError
from compat.files import atomic, lumps
from compat.files.lumps import open_lumps, pack_lumps, parse_lumps


def test_the_high_half_of_a_size_comes_first():
    data = pack_lumps([("a.bin", bytes(0x12345))])
    assert data[:10] == b"A.BIN\0\x01\x00\x45\x23"
    assert len(parse_lumps(data, "game")["A.bin"]) == 0x12345


@pytest.mark.parametrize("is_folder", [False, True])
def test_a_lump_can_be_patched_where_it_lies(tmp_path, is_folder):
    game, contents = tmp_path / "game", {"first": b"123", "second": b"456"}
    if is_folder:
        game.mkdir()
        for name, data in contents.items():
            (game / name).write_bytes(data)
    else:
        game.write_bytes(pack_lumps(contents.items()))
    file, offset, _ = open_lumps(game).place("SECOND")
    before = file.read_bytes()
    atomic.patch_atomically(file, offset + 1, b"x", backup=tmp_path / "backup")
    assert dict(open_lumps(game)) == {"first": b"123", "second": b"4x6"}
    assert (tmp_path / "backup").read_bytes() == before


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"A\0\0\0\5\0abc", "as 5 bytes, but only 3 are left"),
        (b"A\0\xff\xff\xff\xff", "as 4294967295 bytes"),
        (b"A\0\0", "ends in the heading"),
        (b"../A\0\0\0\0\0", "a path in its name"),
        (b"A\0\0\0\0\0B\\C\0\0\0\0\0", "damaged: at byte 6 there is a lump with a path"),
        (b"A" * 51 + bytes(5), "over 50 characters"),
        (bytes(9), "not an OHRRPGCE file"),
    ],
)
def test_damage_is_named(data, cause):
    with pytest.raises(FileError, match=cause):
        parse_lumps(data, "game.rpg")


@pytest.mark.parametrize(("setting", "limit"), [("MAX_GAME_BYTES", 12), ("MAX_LUMPS", 2)])
def test_limits(monkeypatch, setting, limit):
    data = pack_lumps([("a", b""), ("b", b"")])
    monkeypatch.setattr(lumps, setting, limit)
    assert list(parse_lumps(data, "game")) == ["a", "b"]
    monkeypatch.setattr(lumps, setting, limit - 1)
    with pytest.raises(FileError, match="over the limit"):
        parse_lumps(data, "game")


@settings(derandomize=True, database=None)
@given(st.binary(max_size=40))
def test_any_bytes_are_lumps_or_our_error(data):
    with suppress(FileError):
        assert sum(map(len, parse_lumps(b"A\0\0\0" + data, "game").values())) < len(data)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def fill_the_disk(descriptor):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "game.hs").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fill_the_disk)
    with pytest.raises(FileError, match="No space left"):
        atomic.write_atomically(path, b"new", backup=tmp_path / "backup")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege, and there are no modes")
def test_links_and_modes_are_kept(tmp_path):
    (real := tmp_path / "real").write_bytes(b"old")
    real.chmod(0o640)
    (link := tmp_path / "link").symlink_to(real)
    atomic.write_atomically(link, b"new")
    assert (real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (b"new", 0o640)
