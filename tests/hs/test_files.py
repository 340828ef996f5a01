"""Which files the writers read, what they may replace, and what they tell of this machine."""

import re
from pathlib import Path

import pytest

from compat.files.lumps import open_lumps
from hspeak.language.library import PRELUDE
from hspeak.targets.hs.reader import read_program
from hspeak.targets.hs.script_lump import ScriptLump
from tests.cli.fixture import hspeak as hspeak

SCENE = "define constant(true, multitasking)\nplotscript, main (wait, walk hero to x(0, 1))\n"
GAME = (Path(__file__).parents[1] / "embedding/saves/compiled.rpg").read_bytes()
LOWER = "lower", "a.hss", "-o", "b.hss"


def backups():
    return [path.read_text() for path in sorted(Path().glob("b.hss.bak*"))]


def test_lower_keeps_whatever_it_did_not_write(hspeak):
    hspeak(*LOWER, a_hss=SCENE)
    written = Path("b.hss").read_text()
    assert hspeak(*LOWER, b_hss=written.replace("\n", "\r\n")).status == 0
    assert backups() == []
    edited = written.replace("main", "main # mine", 1)
    without_checksum = written[: written.rindex("#")]
    assert "b.hss.bak" in hspeak(*LOWER, b_hss=edited).err
    hspeak(*LOWER, b_hss=without_checksum)
    hspeak(*LOWER, "--force", b_hss="by hand")
    assert backups() == [edited, without_checksum, "by hand"]
    assert Path("b.hss").read_text() == written


@pytest.mark.parametrize(
    ("arguments", "file", "content"),
    [
        (["a.hss", "notes.md"], "notes.md", b"mine"),
        (["a.hss", "game.bak"], "game.bak", GAME),
        (["a.hss", "part.hs", "--include", "part.hs"], "part.hs", b"script, part ()"),
        (["-d", "hs_debug.txt"], "hs_debug.txt", b"script, part ()"),
        (["-z", "hs_error.htm"], "hs_error.htm", b"script, part ()"),
    ],
    ids=["text", "game", "include", "listing", "messages"],
)
def test_what_a_compile_never_replaces(hspeak, arguments, file, content):
    Path(file).write_bytes(content)
    refused = hspeak("-yk", *arguments, a_hss="script, a ()")
    assert (refused.status, "will not be overwritten" in refused.out) == (1, True)
    assert Path(file).read_bytes() == content


def test_compiled_scripts_are_replaced_under_any_name(hspeak):
    assert hspeak("-yk", "a.hss", a_hss="script, a ()", a_hs="anything").status == 0
    Path("a.hs").rename("a.out")
    assert hspeak("-yk", "a.hss", "a.out", a_hss="plotscript, main (trace value(7))").status == 0
    assert hspeak("run", "a.out").out == "7 = 7\n"


def test_a_hs_names_our_own_files_without_their_folders(hspeak):
    hspeak("-k", "a.hss", a_hss=SCENE)
    data = Path("a.hs").read_bytes()
    assert b"file=hspeak/language/prelude/heroes.hss\n" in data
    assert str(PRELUDE.parents[1]).encode() not in data
    assert [it.name for it in read_program(data, "a.hs").sources if not it.library] == ["a.hss"]


def test_no_position_lies_before_its_script(hspeak):
    source = "include, start.hss\n  script error\nend\n"
    assert hspeak("-k", "a.hss", a_hss=source, start_hss="plotscript, main, begin\n").status == 0
    main = read_program(Path("a.hs").read_bytes(), "a.hs").scope.find("main")
    lump = ScriptLump(open_lumps(Path("a.hs"))[f"{main.id}.hsz"])
    assert min(map(lump.position, [0, *lump.children(0)])) >= 0
    assert (str(main.span), str(main.body[0].span)) == ("start.hss:1", "a.hss:2")


def test_includes_are_looked_for_in_hspeaks_order(hspeak):
    folders = ["source", "given", "."]
    for number, folder in enumerate(folders):
        Path(folder).mkdir(exist_ok=True)
        Path(folder, "n.hsi").write_text(f"define constant({number}, n)")
    Path("source/a.hss").write_text("include, n.hsi\nplotscript, main (trace value(n))")
    for number, folder in enumerate(folders):
        hspeak("-yk", "--incdir", "given", "source/a.hss", "a.hs")
        assert hspeak("run", "a.hs").out == f"n = {number}\n"
        Path(folder, "n.hsi").unlink()


@pytest.mark.parametrize("command", ["check", "-k"])
def test_a_game_is_told_by_its_contents_and_stands_in_for_its_hsi(hspeak, command):
    Path("game.rpg_0.bak").write_bytes(GAME)
    arguments = command, "a.hss", "--game", "game.rpg_0.bak"
    status, *said = hspeak(*arguments, a_hss="include, game.hsi\ninclude, other.hsi")
    assert status != 1
    assert re.findall(r"cannot find (\w+\.hsi)", "".join(said)) == ["other.hsi"]
    assert hspeak("check", "game.rpg_0.bak").status == 0
