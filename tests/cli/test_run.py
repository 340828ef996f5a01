"""`hspeak run` and `hspeak check` on the command line."""

import subprocess
import sys
from io import StringIO
from pathlib import Path

import pytest

SCENE = """
global variable(1, gold)
plotscript, main (trace($0="main"))
plotscript, look, a, b = 7 (trace value(a, b, gold, check tag(2), current map, hero x, hero y))
"""
WORLD = 'tags.2 = "met the king"\nmaps.1 = { name = "Cave", size = [4, 4] }'


def script(body):
    return f"plotscript, main, begin\n{body}\nend\n"


def test_standard_output_is_only_what_scripts_trace(hspeak):
    status, out, err = hspeak("run", "main.hss", main_hss=script('wait(2), trace($0="caf\\xe9")'))
    assert (status, out) == (0, "café\n")
    assert "tick 2    main #1              traces: café" in err
    assert hspeak("run", "main.hss", "--quiet") == (0, "café\n", "")


def test_a_trace_is_printed_as_far_as_its_first_zero_byte(hspeak):
    source = script('$1="a", append ascii(1, 0), $1+"b", trace(1)')
    assert hspeak("run", "main.hss", "--quiet", main_hss=source) == (0, "a\n", "")


def test_it_runs_as_a_program(tmp_path):
    (source := tmp_path / "my game.hss").write_text(script("trace value(1 + 1), assert(false)"))
    command = [sys.executable, "-m", "hspeak", "run", source]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "1 + 1 = 2\n")


def test_options_choose_the_scene(hspeak):
    options = ["--start", "Look,map:cave", "--map", "cave", "--at", "2,3"]
    options += ["--set", "gold=-5", "--set", "tag:met the king=on"]
    _, out, _ = hspeak("run", ".", *options, main_hss=SCENE, game_toml=WORLD)
    assert (
        out
        == "a = 1, b = 7, gold = -5, check tag(2) = 1, current map = 1, hero x = 2, hero y = 3\n"
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--start", "lok"], "there is no script called `lok`: did you mean `look`?"),
        (["--start", "look,1,2,3"], "`look` takes only 2 arguments"),
        (["--start", "look,x"], "`x` is not a 32-bit number or a constant"),
        (["--map", "2"], "there is no map 2; they go from 0 to 1"),
        (["--map", "1", "--at", "4,0"], "expected a tile from 0,0 to 3,3"),
        (["--set", "golf=1"], "did you mean `gold`?"),
        (["--set", "gold"], "expected NAME=VALUE"),
        (["--ticks", "-1"], "expected a whole number"),
        (["--legacy", "--threads"], "not allowed with"),
    ],
)
def test_a_wrong_call_exits_with_2(hspeak, options, message):
    status, out, err = hspeak("run", ".", *options, main_hss=SCENE, game_toml=WORLD)
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize("command", ["run", "check"])
@pytest.mark.parametrize(
    ("target", "files", "message"),
    [
        ("lost.hss", {}, "there is no file called lost.hss"),
        ("a.hss", {"a.hss_txt": ""}, "there is no file called a.hss, but there is a.hss.txt"),
        (".", {}, "is a folder with no game.toml in it"),
        (".", {"game_toml": "", "a_hss": "", "b_hss": ""}, "must name the main source"),
        ("main.hss", {"main_hss": script("wiat(1)")}, "main.hss: 1 error, no warnings"),
    ],
)
def test_a_bad_target_exits_with_1(hspeak, command, target, files, message):
    status, out, err = hspeak(command, target, **files)
    assert (status, out) == (1, "")
    assert message in err


def test_check_knows_a_games_constants(hspeak):
    files = {"main_hss": script("teleport to map(map:Cave)"), "game_toml": WORLD}
    assert hspeak("check", "main.hss", **files).status == 1
    assert hspeak("check", "main.hss", "--game", ".").status == hspeak("check", ".").status == 0


def test_a_game_needs_no_main_but_a_lone_source_does(hspeak):
    assert hspeak("run", ".", main_hss="plotscript, other ()", game_toml="").status == 0
    status, _, err = hspeak("run", "main.hss")
    assert status == 1
    assert "the new-game script `main` does not exist" in err


@pytest.mark.parametrize(
    ("constant", "bit", "options", "mode"),
    [
        ("", "false", [], "legacy"),
        ("", "false", ["--threads"], "multitasking"),
        ("define constant(true, multitasking)", "false", [], "multitasking"),
        ("define constant(true, multitasking)", "true", ["--legacy"], "legacy"),
    ],
)
def test_an_option_overrides_the_source_which_overrides_the_game(
    hspeak, constant, bit, options, mode
):
    files = {"main_hss": script("") + constant, "game_toml": f"bits.multitasking = {bit}"}
    assert f" in {mode} mode" in hspeak("run", ".", *options, **files).err


def test_a_run_that_is_cut_short_lists_what_is_unfinished(hspeak):
    status, _, err = hspeak("run", "main.hss", "--ticks", "3", main_hss=script("wait(10)"))
    assert status == 0
    assert err.splitlines()[-3:] == [
        "Stopped after 3 ticks in legacy mode: the tick limit was reached.",
        "1 script did not finish:",
        "  main #1, at main.hss:2: waiting 8 more ticks",
    ]


def test_the_seed_decides_the_run(hspeak):
    files = {"main_hss": script("trace value(random(0, 1000000))")}
    first, again, other = (hspeak("run", "main.hss", "--seed", it, **files) for it in (5, 5, 6))
    assert first == again != other


def test_a_crowded_tick_is_summed_up(hspeak):
    body = "variable(i), for (i, 1, 500) do (new script(wait))"
    lines = hspeak("run", "main.hss", main_hss=script(body)).err.splitlines()
    assert len(lines) < 40
    assert "(489 more start events)" in [line.strip() for line in lines]


FUTURE = "define function(9999, future, 0)\n"


def test_an_unmodelled_command_is_an_error_at_its_line_and_the_script_goes_on(hspeak):
    source = FUTURE + script("play sound(0), show value(1)\nfuture, trace value(future)")
    status, out, err = hspeak("run", "main.hss", "--quiet", main_hss=source)
    assert (status, out) == (1, "future = 0\n")
    assert err.startswith("main.hss:4:1: error in tick 0: `future` is not modelled")
    assert err.splitlines()[-1].endswith(": future (2)")


def test_strict_stops_every_script_at_an_unmodelled_command(hspeak):
    body = "new script(wait, future, trace value(1)), trace value(2), wait, trace value(3)"
    status, out, err = hspeak("run", "main.hss", "--strict", main_hss=FUTURE + script(body))
    assert (status, out) == (1, "2 = 2\n")
    assert "2 ticks in multitasking mode: `future` is not modelled, and --strict stops" in err


def test_a_search_counts_an_unmodelled_command_once_and_goes_on(hspeak):
    source = FUTURE + script("future\nfuture\nwait, assert(1 == 2)")
    status, out, err = hspeak("races", "main.hss", "--runs", "2", "--jobs", "1", main_hss=source)
    said = out + err
    assert (status, said.count("`future` is not modelled"), "assertion failed" in said) == (1, 1, 1)


def test_an_error_is_shown_with_its_line_and_calls_and_counted(hspeak):
    source = script("wait\nShare(3)") + "script, Share, n, begin\n"
    source += "\tif (n > 1) then (Share(n -- 1)) else (while (n < 4) do (n += 1 + 6 / hero x))\nend"
    assert hspeak("run", "main.hss", "--quiet", main_hss=source).err.splitlines() == [
        "main.hss:6:69: error in tick 1: division by zero: 6 / 0",
        "    6 |     if (n > 1) then (Share(n -- 1)) else (while (n < 4) do (n += 1 + 6 / hero x))",
        "      |                                                                        ^",
        "  in Share (main.hss:6)",
        "  called from Share (main.hss:6), 2 times over",
        "  called from main (main.hss:3)",
        "main.hss:6: 3 times in all: division by zero: 6 / 0",
    ]


def test_an_error_inside_the_library_points_at_the_authors_line(hspeak):
    err = hspeak("run", "main.hss", "--quiet", main_hss=script("set menu bit(5, 1)")).err
    assert err.startswith("main.hss:2:1: error in tick 0: ")
    assert "  in set menu bit (the standard library)\n  called from main (main.hss:2)" in err


def test_assert_needs_no_set_up_and_the_script_goes_on(hspeak):
    body = 'assert(hero x == 3)\ntrace($0="on")'
    status, out, err = hspeak("run", "main.hss", "--quiet", main_hss=script(body))
    assert (status, out) == (1, "on\n")
    assert "assertion failed: hero x == 3 (the sides were 0 and 3)" in err


def test_a_script_cannot_send_control_codes_through_the_account(hspeak):
    err = hspeak("run", "main.hss", main_hss=script('trace($0="\\x1b[2J")')).err
    assert "traces: \ufffd[2J" in err


@pytest.mark.parametrize("stream", ["stdin", "stdout", "stderr"])
@pytest.mark.parametrize("command", ["run", "debug"])
def test_a_closed_stream_is_as_good_as_an_empty_one(hspeak, monkeypatch, command, stream):
    monkeypatch.setattr(sys, "stdin", StringIO())
    with monkeypatch.context() as patch:
        patch.setattr(sys, stream, None)
        status = hspeak(command, "main.hss", main_hss="plotscript, main (trace value(1))").status
        getattr(sys, stream).close()
    assert status == 0
