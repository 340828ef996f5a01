"""Sources as people save them, and the files that they include."""

import codecs
import json

import pytest

from compat.base.text import FileError, decode
from hspeak.cli.main import main
from hspeak.language.syntax.files import LocalFiles
from tests.compiler.support import codes, compile_text, in_script

JAPANESE = "#" + "\u3042" * 600 + "\n" + "a" * 99 + "\n"
TEXT = '# Zo\xeb\u2019s game\nscript, caf\xe9, begin\n  $1 = "\xe9"\nend\n'


@pytest.mark.parametrize("ending", ["", "\x1a"], ids=["plain", "ctrl-z"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"], ids=["lf", "crlf", "cr"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_way_of_saving_gives_the_same_text(encoding, newline, ending):
    assert decode((TEXT.replace("\n", newline) + ending).encode(encoding), "game.hss") == TEXT


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"a\r\nb\rc\nd", "a\nb\nc\nd\n"),
        (b"\x81\xe9", "\x81\xe9\n"),
        (codecs.BOM_UTF16_BE + "a".encode("utf-16-be"), "a\n"),
        ("caf\xe9\n".encode() + b"# \x93hi\x94", "caf\xe9\n# \u201chi\u201d\n"),
        ("a\n".encode("utf-16") + b"\x1a", "a\n"),
        (JAPANESE.encode("utf-16-le"), JAPANESE),
        (b"", "\n"),
    ],
)
def test_odd_files(data, expected):
    assert decode(data, "game.hss") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (in_script("wait(\x07 1)"), ["control-character"]),
        (in_script("# \x07 anything goes"), []),
        (in_script('wait($1 = "oops)'), ["unclosed-string"]),
        (in_script("wiat(golld)"), ["unknown-name", "unknown-name"]),
        ("{\\rtf1\\ansi {\\fonttbl}\nscript, main ()\\par\n}", ["not-text"]),
        ("PK\x03\x04(((\n\x01", ["not-text"]),
    ],
)
def test_odd_text(text, expected):
    assert codes(compile_text(text)) == expected


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "Util").mkdir()
    (tmp_path / "Util" / "Town Map.hss").write_text("script, town ()")
    return tmp_path


@pytest.mark.parametrize(
    "lines",
    [
        "include, Util/Town Map.hss  # a comment",
        "include, .\\util\\TOWN MAP.HSS",
        'include "Util/Town Map.hss" ',
        "include, Util/Town Map.hss\ninclude, Util/../Util/Town Map.hss",
        "include, plotscr.hsd\ninclude, SCANCODE.HSI\ninclude, Util/Town Map.hss",
    ],
)
def test_includes_are_found_and_read_once(folder, lines):
    assert codes(compile_text(f"{lines}\nscript, main (town)", name=str(folder / "a.hss"))) == []


def test_an_include_without_its_comma_is_still_read(folder):
    (folder / "b.hss").write_text("script, town ()")
    program = compile_text("include b.hss\nscript, main (town)", name=str(folder / "a.hss"))
    assert codes(program) == ["missing-comma"]


def test_a_missing_include_says_where_it_was_looked_for(folder, monkeypatch):
    monkeypatch.chdir(folder / "Util")
    (error,) = compile_text("include, gone.hss", name=str(folder / "a.hss")).diagnostics
    places = folder.resolve(), (folder / "Util").resolve()
    assert error.message == f"cannot find gone.hss in {places[0]} or {places[1]}"


def test_an_include_cycle_is_reported_where_it_closes(folder):
    (folder / "a.hss").write_text("include, b.hss")
    (folder / "b.hss").write_text("\ninclude, a.hss")
    (error,) = compile_text("include, b.hss", name=str(folder / "a.hss")).diagnostics
    assert (error.code, str(error.span)) == ("include-cycle", f"{folder / 'b.hss'}:2")


def test_check_shows_the_line_with_a_caret(tmp_path, capsys):
    (path := tmp_path / "a.hss").write_text(in_script("\tWiat(1) # \x1b[2J"))
    assert main(["check", str(path)]) == 1
    assert capsys.readouterr().err.splitlines() == [
        f"{path}:2:2: error: nothing is called `Wiat`",
        "    2 |     Wiat(1) # \ufffd[2J",
        "      |     ^^^^",
        "  hint: did you mean `wait`?",
        "",
        f"{path}: 1 error, no warnings",
    ]


def test_check_gives_json_and_passes_with_only_warnings(tmp_path, capsys):
    (path := tmp_path / "a.hss").write_text(in_script("x == 1"))
    assert main(["check", "--json", str(path)]) == 0
    (found,) = json.loads(capsys.readouterr().out)
    place = found["line"], found["column"], found["end_column"]
    assert (found["severity"], found["code"], place) == ("warning", "no-effect", (2, 3, 5))


def test_each_folder_that_was_searched_is_named_once(tmp_path, monkeypatch):
    monkeypatch.chdir(here := tmp_path.resolve())
    files = LocalFiles(here / "main.hss", [here, here.parent, here.parent])
    with pytest.raises(FileError) as raised:
        files.find("gone.hss")
    assert str(raised.value) == f"cannot find gone.hss in {here} or {here.parent}"


def test_a_large_game_is_lexed_again_from_the_cache_across_its_includes(tmp_path, hspeak):
    (tmp_path / "b.hss").write_text("trace value(2)")
    body = "trace value(1)\ninclude, b.hss\nsub\ninclude, b.hss\nsubscript, sub (trace value(3))"
    (path := tmp_path / "a.hss").write_text("#" * 20_000 + "\n" + in_script(body))
    assert [hspeak("run", path).out for _ in range(2)] == ["1 = 1\n2 = 2\n3 = 3\n"] * 2
