"""Both sides of each limit, and the chains that have none."""

import pytest

from compat.base import text
from hspeak.language.syntax.diagnostics import MAX_ERRORS
from tests.compiler.support import codes, compile_text, in_script


def names(count):
    return ", ".join(f"v{number}" for number in range(count))


def subscripts(depth):
    return (
        "script, main (" + "".join(f"subscript, s{at} (" for at in range(depth)) + ")" * (depth + 1)
    )


def operator_levels(count):
    extra = (f"{100 + level}, op{level}, add" for level in range(count - 8))
    return f"define operator({', '.join(extra)})"


@pytest.mark.parametrize(
    ("source", "limit", "code"),
    [
        (lambda size: in_script("do (" * (size - 1) + ")" * (size - 1)), 200, "too-deep"),
        (subscripts, 4, "too-deep"),
        (lambda size: f"script, main, {names(size)} ()", 32, "too-many-arguments"),
        (lambda size: in_script(f"run script by id({'1,' * size})"), 32, "too-many-arguments"),
        (lambda size: f"script, main, a (variable({names(size - 1)}))", 100, "too-many-variables"),
        (lambda size: f"global variable({size}, gold)", 50000, "bad-id"),
        (lambda size: in_script(f"x := {size}"), 2**31 - 1, "number-too-big"),
        (lambda size: in_script(f"x := -{size}"), 2**31, "number-too-big"),
        (operator_levels, 24, "bad-declaration"),
    ],
)
def test_limit(source, limit, code):
    assert codes(compile_text(source(limit))) == []
    assert codes(compile_text(source(limit + 1))) == [code]


@pytest.mark.parametrize(
    "body",
    [
        "if (x) then ()" + "".join(f"\nelseif (x == {at}) then (hp := {at})" for at in range(3000)),
        "switch (x) do (" + "".join(f"\ncase ({at}) hp := {at}" for at in range(3000)) + ")",
        "hp := x" + " + x" * 5000,
    ],
    ids=["elseif", "case", "sum"],
)
def test_chains_have_no_limit(body):
    assert codes(compile_text(in_script(body))) == []


@pytest.mark.parametrize(("depth", "expected"), [(64, []), (65, ["missing-include"])])
def test_include_depth(tmp_path, depth, expected):
    for level in range(1, depth + 1):
        (tmp_path / f"{level}.hss").write_text(f"include, {level + 1}.hss" * (level < depth))
    assert codes(compile_text("include, 1.hss", name=str(tmp_path / "main.hss"))) == expected


def test_errors_stop_at_their_limit():
    assert codes(compile_text(in_script("x = 1\n" * MAX_ERRORS)))[-1] == "not-an-operator"
    found = codes(compile_text(in_script("x = 1\n" * MAX_ERRORS * 2)))
    assert (len(found), found[-1]) == (MAX_ERRORS + 1, "too-many-errors")


def test_file_size(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "MAX_TEXT_BYTES", 1 << 20)
    (path := tmp_path / "big.hss").write_bytes(b"#" * (1 << 20))
    assert len(text.read_text(path)) == (1 << 20) + 1
    path.write_bytes(b"#" * ((1 << 20) + 1))
    with pytest.raises(text.FileError, match="over the limit of 1 MiB"):
        text.read_text(path)
