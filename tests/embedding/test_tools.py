"""The tools, with a Python game's commands."""

import base64
import gzip
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import find

from hspeak import Game, LoadError, Machine, UsageError, testing
from tests.debugging.editor import Editor
from tests.suites.test_plugin import pytest_in

HOST = """
import hspeak
print("a banner")

def make_machine():
    machine = hspeak.Machine()
    machine.command(lambda n: n * 2, "double")
    machine.declare_move("Pay Day", lambda: machine.start("earn"))
    return machine

def whole_game():
    machine = make_machine()
    machine.load("level.hss")
    machine.place("lamp", watts=40)
    machine.update(1)
    return machine

def with_world():
    game = hspeak.Game()
    game.command(lambda n: n * 2, "double")
    return game

def broken():
    return {}["key"]

machine = make_machine()
same = lambda: machine
"""
LEVEL = """global variable(1, gold)
script, main, begin
  wait seconds(0.05)
  trace value(double(21))
end
script, earn (variable(had), had := gold, wait(3), gold := had + 1)
script, lamp, watts (subscript, on startup (wait(2), trace value(watts)))
"""
FILES = {"game_py": HOST, "level_hss": LEVEL}
TESTS = "include, level.hss\nscript, test one (assert(double(2) == 4))\nscript, test two (earn)"


@pytest.fixture(autouse=True)
def modules_are_put_back(monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.delitem(sys.modules, "game", raising=False)
    yield
    sys.modules.pop("game", None)


@pytest.mark.parametrize("host", ["game.py", "game", "game.py:make_machine", "game:same"])
def test_run_and_check(hspeak, host):
    assert hspeak("check", "level.hss", **FILES).status == 1
    assert hspeak("run", "level.hss", "--host", host)[:2] == (0, "double(21) = 42\n")
    assert hspeak("check", ".", "--host", host).status == 0


def test_what_the_host_has_begun_goes_on_under_a_tool(hspeak):
    done = hspeak("run", "level.hss", "--host", "game:whole_game", **FILES)
    assert done.out == "watts = 40\n"
    table = hspeak("profile", "level.hss", "--host", "game:whole_game").out
    assert re.search(r" 1  trace value\b", table)


def test_a_host_can_have_the_engine_s_world(hspeak):
    source = "plotscript, main (trace value(double(hero x)))"
    done = hspeak("run", "a.hss", "--host", "game:with_world", "--at", "3,0", a_hss=source, **FILES)
    assert done[:2] == (0, "double(hero x) = 6\n")


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--host missing.py", 1, "there is no file called missing.py"),
        ("--host game.py:other", 1, "game.py has no function called `other`"),
        ("--host game:broken", 1, r"raised KeyError: 'key', at .*game.py:24"),
        ("--host builtins:dict", 1, "must give a machine, and not {}"),
        ("--host game --map 1", 2, "--map is for the OHRRPGCE's games"),
        ("--host game --input keys.txt", 1, "has no keys"),
        ("--host game --input typo.txt", 1, "did you mean `Pay Day`"),
        ("--input typo.txt", 1, "nothing is called `double`"),
    ],
)
def test_mistakes_are_explained(hspeak, options, status, message):
    inputs = {"keys_txt": "1 press use", "typo_txt": "1 do pay dya"}
    done = hspeak("run", "level.hss", *options.split(), **FILES, **inputs)
    assert done.status == status and re.search(message, done.err)


def test_no_file_of_a_project_s_can_name_a_host(hspeak):
    hspeak("run", ".", game_toml='host = "game.py"', **FILES)
    assert "game" not in sys.modules


def test_tests_each_get_a_machine(hspeak, tmp_path):
    done = hspeak("test", "--host", "game", test_level_hss=TESTS, **FILES)
    assert (done.status, done.out.splitlines()[-1]) == (0, "2 passed, 0 failed")
    assert "a new machine each time" in hspeak("test", "--host", "game:same").out
    Path("pytest.ini").write_text("[pytest]\nhspeak_host = game.py")
    assert "2 passed" in pytest_in(tmp_path).stdout


def test_races_are_found_with_the_host_s_moves_and_can_be_replayed(hspeak):
    done = hspeak("races", "level.hss", "--host", "game", "--runs", 25, "--ticks", 40, **FILES)
    assert done.status == 1 and "a change to `gold` is lost" in done.out
    assert Path("lost-update.input").read_text().count("do Pay Day") == 2
    replay = re.search("Replay it with: hspeak (.*)", done.out)[1].split()
    assert hspeak(*replay).err.count("the player does `Pay Day`") == 2


def test_an_editor_can_launch_with_a_host(tmp_path):
    (tmp_path / "game.py").write_text(HOST.replace("n * 2", "print('doubling') or n * 2"))
    editor = Editor(tmp_path)
    editor.launch(LEVEL, host="game.py")
    editor.break_at({"line": 4})
    assert editor.go("configurationDone") == ("breakpoint", 4)
    assert editor.go("stepBack", threadId=1) == ("step", 3)
    assert editor.ask("evaluate", expression="double(4)")["result"] == "8"
    assert "doubling" in editor.output
    editor.adapter.communicate()


def test_check_says_what_a_patch_would_do_to_saves(hspeak):
    machine = Machine()
    machine.command(lambda n: n, "double")
    machine.load_string(LEVEL, "level.hss")
    machine.start("earn")
    machine.tick()
    call = "check", "level.hss", "--host", "game", "--saves", "a.json"
    files = FILES | {"a_json": machine.save(), "b_json": "{}"}
    done = hspeak(*call, **files | {"level_hss": LEVEL.replace("wait(3)", "wait(4)")})
    assert done.status == 0 and "a.json: every script carries on" in done.err
    done = hspeak(*call, "b.json", level_hss=LEVEL.replace("wait(3)", "noop"))
    assert done.status == 1 and "b.json: this is not a save" in done.err
    assert re.search(r"a.json: earn #1 could not be carried on.*level.hss:6", done.err)


def test_check_takes_a_game_s_saves_with_no_host(hspeak):
    Path("main.hss").write_text("plotscript, main (wait(5))")
    (game := Game("main.hss")).tick()
    assert hspeak("check", "main.hss", "--saves", "a.json", a_json=game.save()).status == 0
    assert hspeak("check", "main.hss", "--saves", "a.json", main_hss="script, main ()").status == 1


# hspeak.testing


def make_machine():
    machine = Machine()
    machine.command(lambda n: n * 2, "double")
    return machine


def test_a_property_test_makes_the_host_s_moves():
    moves = {"pay day": lambda machine: machine.start("earn")}
    game = testing.load(text=LEVEL, host=make_machine, moves=moves, ticks=30)
    found = find(game.playthroughs(change_order=True), lambda it: game.play(it).failures)
    outcome = game.play(found)
    assert [each.kind for each in outcome.failures] == ["lost-update"]
    assert outcome.globals["gold"] == outcome.machine.globals["gold"] < len(found.moves)


def test_it_takes_text_a_script_and_a_place():
    game = testing.load(text="script, s, n (trace value(n, hero x))", start="s,4", map=0, at=(2, 1))
    assert game.play(testing.Playthrough()).traces == ["n = 4, hero x = 2"]


def test_it_raises_only_public_errors():
    with pytest.raises(LoadError, match="no such script"):
        testing.load(text="script, main ()").play(testing.Playthrough(delays=(("nobody", 1),)))
    for wrong in {"start": "nobody"}, {"map": 9}, {"host": make_machine()}, {"target": "a.hss"}:
        with pytest.raises(UsageError):
            testing.load(text="script, main ()", **wrong)


# Inside a running game


@pytest.fixture
def machine():
    machine = make_machine()
    machine.wait_command(lambda: machine.ticks > 5, "ask")
    machine.load_string(
        f"{LEVEL}script, busy (variable(i), ask\nfor (i, 1, 9) do (gold += double(i)))"
    )
    machine.start("busy")
    machine.tick()
    return machine


def play(machine):
    machine.start("earn")
    while machine.busy:
        machine.tick()


def test_an_observer_hears_until_it_is_closed(machine):
    events = []
    with machine.observe(events.append):
        play(machine)
    play(machine)
    told = [(it.tick, it.kind, it.script, it.line) for it in events if it.kind != "turn"]
    assert told == [
        *((1, kind, "busy", 8) for kind in ("start", "wait")),
        (1, "start", "earn", 0),
        (1, "wait", "earn", 6),
        (4, "end", "earn", 0),
        (6, "end", "busy", 0),
    ]


def test_a_recording_becomes_a_timeline(machine, tmp_path):
    data = machine.save()
    with machine.recording() as run:
        play(machine)
        machine.restore(data)
        machine.tick()
    play(machine)
    run.write_timeline(tmp_path / "run.html")
    packed = re.search(r'id="data"[^>]*>(.*?)<', (tmp_path / "run.html").read_text())[1]
    (page,) = json.loads(gzip.decompress(base64.b64decode(packed)))["runs"]
    last = [page["entries"][at][0] for at in page["patterns"][page["ticks"][-1]]]
    assert (len(page["ticks"]), page["names"], last) == (
        7,
        {"1": "busy", "2": "earn"},
        ["start", "wait"],
    )


def test_a_profile_takes_in_the_scripts_that_are_running(machine, tmp_path):
    with machine.profiling() as profile:
        with pytest.raises(UsageError, match="already"):
            machine.profiling()
        play(machine)
    assert machine.globals["gold"] == 91
    play(machine)
    rows = [line.split(maxsplit=2)[1:] for line in profile.table().splitlines()]
    assert ["9", "double"] in rows and ["0", "ask"] in rows
    assert any(row[:1] == ["10"] and "for (i, 1, 9)" in row[1] for row in rows)
    profile.write_speedscope(tmp_path / "profile.json")
    written = json.loads((tmp_path / "profile.json").read_text())
    names, (samples,) = [it["name"] for it in written["shared"]["frames"]], written["profiles"]
    stacks = [[names[at] for at in each] for each in samples["samples"]]
    assert ["busy", "<string 1>:9", "double"] in stacks
    assert len(stacks) == len(samples["weights"]) and sum(samples["weights"]) == samples["endValue"]


def test_a_game_s_profile_counts_the_engine_s_nodes(hspeak):
    source = "plotscript, main, begin\n  variable(i, n)\n  for (i, 1, 10) do (n += i)\nend"
    done = hspeak("profile", "main.hss", "-o", "out.json", main_hss=source)
    # The script's `do`, the `for` with its four arguments, and ten times a `do` and a sum of three.
    assert "The engine would evaluate 46 nodes." in done.out
    assert (
        "mt:dispatcher"
        in hspeak(
            "profile", "main.hss", "--threads", main_hss="plotscript, main (new script(wait))"
        ).out
    )


def test_a_machine_loads_nothing_of_the_engine_s_world():
    script = """import sys, hspeak
machine = hspeak.Machine()
machine.load_string('script, main (variable(a), a := ["x"], wait(2))')
machine.start("main"), machine.tick(), machine.restore(machine.save())
parts = {it.split(".")[1] for it in sys.modules if it.startswith("compat.")}
print(parts - {"base", "commands", "core"})"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("set()\n", "")
