"""Hosts and tools run scripts in one way, so they agree, and a tool can serve either."""

import json
import re

import pytest

from hspeak import Game, Machine
from hspeak.reports.account import Account, unfinished_lines
from hspeak.tools.timeline.recording import Recording

SOURCES = {
    "ends": "plotscript, main (new script(wait(3), trace value(2)), wait, trace value(1))",
    "key": "plotscript, main (new script(wait for key, trace value(2)), wait(2), trace value(1))",
}


@pytest.fixture(params=["main.hss", "lowered.hss"])
def target(request, hspeak):
    def write(source):
        hspeak("lower", "main.hss", "-o", "lowered.hss", main_hss=source)
        return request.param

    return write


@pytest.mark.parametrize("name", SOURCES)
def test_a_game_is_busy_for_as_long_as_the_command_line_runs_it(name, target, hspeak):
    path, lines = target(SOURCES[name]), []
    ran = hspeak("run", path)
    game = Game(path, auto_advance=True, on_trace=lines.append)
    while game.busy and game.ticks < 100:
        game.tick()
    assert lines == ran.out.splitlines() != []
    assert game.ticks == int(re.search(r"Stopped after (\d+) ticks", ran.err)[1])


def test_a_script_that_waits_for_the_player_keeps_a_game_busy(target):
    game = Game(target(SOURCES["key"]), on_trace=lambda _: None)
    assert game.play(100) == "nothing is left that could run a script"
    assert game.busy
    game.press("space")
    game.tick()
    game.let_go("space")
    game.play(100)
    assert not game.busy


def python_game():
    machine = Machine(on_trace=lambda _: None)
    machine.wait_command(lambda: machine.ticks >= 2, "wait for door")
    machine.load_string('script, ambush (wait for door, trace("boo"))', "level.hss")
    return machine


def test_the_account_serves_a_python_game():
    machine, lines = python_game(), []
    machine.add_listeners(Account(lines.append))
    machine.start("ambush")
    machine.tick()
    assert unfinished_lines(machine.run.core)[1:] == [
        "  ambush #1, at level.hss:1: waiting for `wait for door`"
    ]
    assert machine.play() == "nothing is left that could run a script"
    assert [" ".join(line.split()) for line in lines] == [
        "tick 0 starts ambush #1",
        "tick 2 ambush #1 traces: boo",
        "ambush #1 ends",
    ]


def test_the_timeline_serves_a_python_game():
    recording = Recording(machine := python_game())
    machine.start("ambush")
    recording.play(100)
    page = json.loads(json.dumps(recording.as_json()))
    assert len(page["ticks"]) == 3
    assert "waiting for `wait for door`" in [entry[2] for entry in page["entries"]]


def test_a_pending_timer_keeps_a_machine_from_rest():
    machine = Machine()
    machine.load_string("script, lamp (subscript, on startup (start timer(1)))")
    machine.place("lamp")
    assert machine.play(5) == "the tick limit was reached"
    machine.update(1)
    assert not machine.busy
