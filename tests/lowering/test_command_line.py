"""`hspeak lower`, and the editor's call."""

from pathlib import Path

import pytest

from compat.core.scripts import authors_place
from compat.files.lumps import open_lumps
from hspeak.cli.main import main
from hspeak.play.project import open_project
from hspeak.targets.hs.reader import read_program
from tests.lowering.support import main as game_with
from tests.properties.programs import story
from tests.support import run_compiled, run_project

GAMES = sorted((Path(__file__).parents[2] / "testgames").glob("*/game.toml"))
ON = "define constant(true, multitasking)"
SCENE = "new script(wait, trace value(2))\ntrace value(1)"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.hss").write_text(game_with(SCENE))


@pytest.fixture
def hspeak(capsys):
    def call(*arguments):
        status = main([str(each) for each in arguments])
        output = capsys.readouterr()
        return status, output.out + output.err

    return call


@pytest.mark.parametrize("toml", GAMES, ids=lambda path: path.parent.name)
def test_a_test_game_plays_the_same_both_ways(hspeak, toml):
    game = toml.parent
    inputs = [path.read_text(encoding="utf-8") for path in game.glob("play.input")]
    options = {"keys": next(iter(inputs), None), "faults": True}
    original = run_project(open_project(str(game)), legacy=False, **options)
    assert hspeak("lower", "--threads", game, "-o", "out.hss")[0] == 0
    assert hspeak("-k", "--threads", game, "out.hs")[0] in (0, 2)
    for output in ("out.hss", "out.hs"):
        lowered = run_project(open_project(output, game=game), legacy=False, **options)
        assert not lowered.game.multitasking
        assert (story(lowered), lowered.ending) == (story(original), original.ending)
        assert len(lowered.faults) == len(original.faults)


def test_the_output_compiles_cleanly_and_comes_to_rest(hspeak):
    assert hspeak("lower", "game.hss", "-o", "out.hss")[0] == 0
    assert hspeak("-k", "--threads", "out.hss")[0] == 0
    assert hspeak("run", "out.hs", "--quiet") == (0, "1 = 1\n2 = 2\n")
    assert hspeak("lower", "out.hss", "-o", "again.hss") == (
        1,
        "error: out.hss has been lowered already\n",
    )


def test_a_loop_of_waits_that_end_at_once_is_not_at_rest(hspeak):
    loop = "while ((n += 1) < 9) do (wait for text box), trace value(n)"
    Path("game.hss").write_text(game_with(loop, "global variable(1, n)"))
    hspeak("lower", "--threads", "game.hss", "-o", "out.hss")
    assert hspeak("run", "out.hss", "--quiet") == (0, "n = 9\n")


@pytest.mark.parametrize(
    ("output", "says"),
    [
        ("game.hss", "is one of the sources"),
        ("precious.hss", "`--force` overwrites it"),
        ("out.hs", "must end in .hss"),
    ],
)
def test_what_is_never_overwritten(hspeak, output, says):
    Path("precious.hss").write_text("mine")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, said = hspeak("lower", "game.hss", "-o", output)
    assert (status, says in said) == (1, True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_its_own_output_is_replaced_but_not_after_an_error(hspeak):
    Path("out.hss").write_text("mine")
    assert hspeak("lower", "game.hss", "-o", "out.hss", "--force")[0] == 0
    assert hspeak("lower", "game.hss", "-o", "out.hss")[0] == 0
    before = Path("out.hss").read_bytes()
    Path("game.hss").write_text(game_with("wiat"))
    status, said = hspeak("lower", "game.hss", "-o", "out.hss")
    assert (status, "game.hss:2:1: error" in said) == (1, True)
    assert Path("out.hss").read_bytes() == before


def test_a_source_with_no_scripts(hspeak):
    Path("game.hss").write_text(ON)
    assert hspeak("lower", "game.hss", "-o", "out.hss") == (
        1,
        "error: game.hss has no scripts in it\n",
    )
    assert hspeak("-k", "game.hss")[0] == 0


@pytest.mark.parametrize(("rest", "flags"), [("", []), (ON, ["--legacy"])])
def test_without_multitasking_the_error_says_what_to_add(hspeak, rest, flags):
    Path("game.hss").write_text(game_with(SCENE, rest))
    status, said = hspeak("-k", *flags, "game.hss")
    assert (status, ON in said, "`hspeak migrate`" in said) == (1, True, True)
    assert not Path("game.hs").exists()


def test_the_editor_s_call_keeps_ids_and_the_source_s_positions(hspeak):
    Path("game.hsi").write_text("define constant(5, tag:gate)")
    Path("game.hss").write_text("plotscript, old (), plotscript, main ()")
    hspeak("-k", "game.hss")
    ids = {
        each.spelling: each.id for each in read_program(Path("game.hs").read_bytes(), "x").scripts
    }
    Path("scripts.bin").write_bytes(open_lumps(Path("game.hs"))["scripts.bin"])

    body = "new script(\nwait(tag:gate), script error)\nwait for script(current script)"
    Path("game.hss").write_text(game_with(body, ON))
    status, said = hspeak("-yj", "--reuse-ids", "scripts.bin", "--include", "game.hsi", "game.hss")
    assert (status, "a new-game and a load-game script" in said) == (0, True)
    project = open_project("game.hs")
    program = project.compile()
    assert program.scope.find("main").id == ids["main"]
    faults = run_compiled(project.data, program, faults=True).faults
    places = [(fault.tick, str(authors_place(fault.calls))) for fault in faults]
    assert places == [(0, "game.hss:4"), (5, "game.hss:3")]


def test_check_tells_what_lowering_would_if_the_source_sets_the_mode(hspeak):
    source = game_with("while (true) do ()") + "\nglobal variable(50000, last)"
    Path("game.hss").write_text(source)
    assert hspeak("check", "game.hss") == (0, "game.hss: no errors, no warnings\n")
    Path("game.hss").write_text(f"{ON}\n{source}")
    status, told = hspeak("check", "game.hss")
    assert (status, "needs global 50000" in told, "will hang the game" in told) == (1, True, True)


def test_a_warning_that_many_lines_share_is_given_at_ten_and_counted_at_the_rest(hspeak):
    Path("game.hss").write_text(game_with("while (true) do (noop)\n" * 13))
    told = hspeak("lower", "--threads", "game.hss", "-o", "out.hss")[1]
    assert (told.count("warning: "), told.count("for 3 more places")) == (10, 1)
