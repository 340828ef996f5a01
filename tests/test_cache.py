"""The cache never changes a result."""

import pytest

from hspeak.cli.main import main
from hspeak.play import cache, project

MAIN = """
include, part.hss
plotscript, main, begin
  variable(n)
  subscript, bump (n += step)
  new script (bump, new script (wait, bump))
  walk hero to x(0, 1), wait for all, wait
  trace value(n, 1 / (n -- n))
end
"""


@pytest.fixture(params=[0, 10_000], ids=["large", "small"])
def game(request, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HSPEAK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "_SMALL", request.param)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game").mkdir()
    (tmp_path / "game/main.hss").write_text(MAIN)
    (tmp_path / "part.hss").write_text("define constant(2, step, 2, step)")
    compiles, compile_edited = [], project.compile_edited
    monkeypatch.setattr(
        project, "compile_edited", lambda *given: compiles.append(1) or compile_edited(*given)
    )

    def run():
        """What it printed, and whether it had to compile."""
        compiles.clear()
        main(["run", "game/main.hss"])
        return capsys.readouterr(), bool(compiles)

    return run


def test_a_second_run_is_the_same_without_compiling(game):
    first, compiled = game()
    assert compiled
    assert first.out.startswith("n = 4,")
    assert "warning" in first.err
    assert "main.hss:8:20: error" in first.err
    assert game() == (first, False)


@pytest.mark.parametrize("place", ["part.hss", "game/part.hss"], ids=["edited", "shadowed"])
def test_a_change_to_an_include_is_seen(game, tmp_path, place):
    game()
    (tmp_path / place).write_text("define constant(3, step)")
    assert game()[0].out.startswith("n = 6,")


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-9], lambda data: data.replace(b"step", b"stop"), lambda data: b""],
)
def test_a_damaged_entry_is_rebuilt(game, tmp_path, damage):
    first, _ = game()
    (entry,) = (tmp_path / "cache").iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert game() == (first, True)
    assert game() == (first, False)


def test_a_cache_that_cannot_be_written_is_done_without(game, tmp_path):
    (tmp_path / "cache").write_text("in the way")
    assert game() == game()
