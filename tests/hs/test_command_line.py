"""`hspeak [-flags] SOURCE [DEST]` and `hspeak install`, as the editor and authors call them."""

import os
import subprocess
import sysconfig
from io import StringIO
from pathlib import Path

import pytest

from compat.base.text import FileError
from compat.files.lumps import open_lumps
from hspeak.cli.main import main
from hspeak.language.library import PRELUDE
from hspeak.targets.hs.reader import read_program
from hspeak.tools.install.launcher import pip_launcher

unix_only = pytest.mark.skipif(os.name == "nt", reason="on Windows the launcher is pip's")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """With a small library of its own, where HSpeak would look."""
    monkeypatch.chdir(tmp_path)
    Path("plotscr.hsd").write_bytes((PRELUDE / "language.hss").read_bytes())
    Path("game.hss").write_text("plotscript, main (wait(1 + 1))")
    return tmp_path


@pytest.fixture
def hspeak(capsys):
    def call(*arguments):
        status = main(arguments)
        output = capsys.readouterr()
        assert output.err == ""
        return status, output.out

    return call


def scripts(path="game.hs"):
    return {each.spelling: each for each in read_program(Path(path).read_bytes(), path).scripts}


def test_the_editor_s_version_probe(hspeak):
    status, output = hspeak("-k")
    assert (status, output.partition(" v")[2][:3]) == (0, "3W ")


def test_the_editor_s_call_keeps_ids_and_takes_its_constants(hspeak):
    assert hspeak("game.hss")[0] == 0
    Path("scripts.bin").write_bytes(open_lumps(Path("game.hs"))["scripts.bin"])
    Path("game.hsi").write_text("define constant(5, tag:gate)")
    Path("game.hss").write_text("include, game.hsi\nscript, new (wait(tag:gate))\nscript, main ()")
    call = "-y --reuse-ids scripts.bin --include game.hsi -j game.hss"
    assert hspeak(*call.split())[0] == 0
    assert {name: each.id for name, each in scripts().items()} == {"new": 32765, "main": 32766}


@pytest.mark.parametrize(
    ("body", "flags", "status", "says"),
    [
        ("wait(1)", "-K", 0, "Wrote 1 script"),
        ("1", "-k", 2, "WARNING: in line 2 of game.hss"),
        ("1", "-kw", 0, "Wrote"),
        ("1", "-kf", 0, "Wrote"),
        ("variable(idle)", "-u", 2, "`idle` is never used"),
        ("", "-q", 2, "no option -q"),
        ("", "-a", 0, "32766 main"),
        ("", "-t", 0, "compiling took"),
        ("", "-b", 1, "`script` is outside any script"),
        ("wiat", "-w", 1, "ERROR: in line 2 of game.hss"),
        ("new script(wait)", "-k", 1, "add `define constant(true, multitasking)`"),
    ],
)
def test_statuses_and_messages(hspeak, body, flags, status, says):
    Path("game.hss").write_text(f"script, main, begin\n{body}\nend")
    result, output = hspeak("game.hss", flags, "out.hs")
    assert (result, says in output, Path("out.hs").exists()) == (status, True, status != 1), output


def test_flags_that_change_the_output(hspeak):
    hspeak("-nfd", "game.hss")
    assert "source.lumped" not in open_lumps(Path("game.hs"))
    assert scripts()["main"].body[0].arguments[0].op.name == "ADD"
    assert "command 1: wait" in Path("hs_debug.txt").read_text()


def test_includes_are_also_looked_for_in_incdir(hspeak):
    Path("more").mkdir()
    Path("more/town.hss").write_text("script, town ()")
    Path("game.hss").write_text("include, town.hss\ninclude, gone.hss")
    _, output = hspeak("--incdir", "more", "game.hss")
    assert output.count("ERROR") == 1
    assert f"or {Path('more').resolve()}" in output


def test_source_text_stays_text_in_the_html_report(hspeak):
    Path("game.hss").write_text("script, main (wiat) # <script>")
    hspeak("-z", "game.hss")
    assert "&lt;script&gt;" in Path("hs_error.htm").read_text()


@pytest.mark.parametrize(("answer", "status"), [("y\n", 0), ("n\n", 1), ("", 1)])
def test_overwriting_is_asked_about(hspeak, monkeypatch, answer, status):
    Path("game.hs").write_bytes(b"old")
    monkeypatch.setattr("sys.stdin", StringIO(answer))
    assert hspeak("game.hss")[0] == status
    assert (Path("game.hs").read_bytes() == b"old") == bool(status)


@pytest.mark.parametrize(
    "call",
    [
        "game.hss game.hss",
        "game.hss notes.txt",
        "--include more.inc game.hss more.inc",
        "notes.txt game.hs",
        "gone.hss game.hs",
        "--reuse-ids notes.txt game.hss",
        "--reuse-ids gone.bin game.hss",
        "game.hss gone/game.hs",
        "game.hss game.hs third.hs",
        "game.hss --include",
    ],
)
def test_a_failure_changes_no_file(hspeak, folder, call):
    for name, text in {"notes.txt": "my notes", "more.inc": "# more", "game.hs": "old"}.items():
        Path(name).write_text(text)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    status, output = hspeak("-y", *call.split())
    assert (status, "ERROR" in output) == (1, True)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_misspelt_command_is_not_taken_for_a_source(capsys):
    assert main(["chekc", "game.hss"]) == 2
    assert "did you mean `hspeak check`?" in capsys.readouterr().err


@unix_only
def test_install_compiles_with_the_folder_s_library_and_can_be_undone(folder):
    (editor := folder / "the editor's folder").mkdir()
    library = Path("plotscr.hsd").read_text() + "script, theirs ()"
    (editor / "plotscr.hsd").write_text(library)
    (editor / "hspeak").write_bytes(b"stock")
    assert [main(["install", str(editor)]) for _ in range(2)] == [0, 0]
    subprocess.run([editor / "hspeak", "-y", "game.hss"], check=True, capture_output=True)
    assert list(scripts()) == ["theirs", "main"]
    assert [main(["install", "--undo", str(editor)]) for _ in range(2)] == [0, 0]
    assert (editor / "hspeak").read_bytes() == b"stock"
    assert sorted(path.name for path in editor.iterdir()) == ["hspeak", "plotscr.hsd"]


def test_the_launcher_can_undo_itself_where_a_running_program_cannot_be_deleted(
    folder, capsys, monkeypatch
):
    (place := Path("hspeak.exe" if os.name == "nt" else "hspeak")).write_bytes(b"stock")
    main(["install", "."])
    running = place.stat().st_ino

    def guarded(act):
        def call(*paths):
            if Path(paths[-1]).exists() and Path(paths[-1]).stat().st_ino == running:
                raise PermissionError(13, "Access denied")
            act(*paths)

        return call

    with monkeypatch.context() as windows:
        windows.setattr(os, "unlink", guarded(os.unlink))
        windows.setattr(os, "replace", guarded(os.replace))
        status = main(["install", ".", "--undo"])
    assert (status, place.read_bytes()) == (0, b"stock")
    assert capsys.readouterr().err.endswith("You can now delete hspeak.unused.\n")
    main(["install", ".", "--undo"])
    assert list(folder.glob("*hspeak*")) == [folder / place]


@unix_only
def test_install_loses_no_stock_compiler(folder):
    Path("new-hspeak").write_bytes(b"mine")
    for stock in (b"old", b"old", b"new"):
        Path("hspeak").write_bytes(stock)
        assert main(["install", "."]) == 0
    kept = {
        path.name: path.read_bytes() for path in folder.glob("*hspeak*") if path.stem != "hspeak"
    }
    assert kept == {"hspeak-stock": b"new", "hspeak-stock.bak": b"old", "new-hspeak": b"mine"}


@unix_only
def test_install_finds_the_compiler_inside_a_mac_bundle(folder):
    (support := folder / "apps/Custom.app/Contents/MacOS/support").mkdir(parents=True)
    (support / "plotscr.hsd").touch()
    assert main(["install", "apps"]) == 0
    assert (support / "hspeak").is_file()


@pytest.mark.parametrize("old", ['plotscr version("3P ", "3P ")', "define function(0, noop, 0)"])
def test_an_old_library_in_the_game_s_folder_is_passed_over(old):
    Path("plotscr.hsd").write_text(old)
    assert [main(["check", "game.hss"]), main(["-y", "game.hss"])] == [0, 0]


@unix_only
def test_install_refuses_a_folder_that_is_not_the_editor_s(folder, capsys):
    (other := folder / "other").mkdir()
    assert main(["install", str(other)]) == 1
    assert "no plotscr.hsd" in capsys.readouterr().err
    assert list(other.iterdir()) == []


def test_the_launcher_for_windows_is_pip_s_and_never_the_stock_compiler(folder, monkeypatch):
    monkeypatch.setattr(sysconfig, "get_path", lambda name, scheme: str(folder))
    monkeypatch.setattr("sys.argv", [str(folder / "hspeak")])
    Path("hspeak.exe").write_bytes(b"MZ stock")
    with pytest.raises(FileError, match="with pip"):
        pip_launcher()
    Path("hspeak.exe").write_bytes(ours := b"MZ from hspeak.cli.main import main")
    assert pip_launcher() == ours
