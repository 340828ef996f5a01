"""Wherever Ctrl-C lands in a tick, each script carries on or is reported as ended."""

import os
import sys
from itertools import count

import pytest

from hspeak import Game, Limits, Machine

#: Trying every opcode takes minutes. Set INTERRUPT_EVERY=1 to do that.
EVERY = int(os.environ.get("INTERRUPT_EVERY", "101"))

SCRIPTS = """
global variable(1, pulses, 2, rings, 3, sum)
script, nap (wait)
script, chime (blocking script, wait)
script, laps (variable(i), for (i, 1, 3) do (wait))
script, sleeper (wait(7), return(7))
script, timed (wait seconds(2))
script, joiner (wait for script(new script(nap)))
script, family (new script(new script(wait(2))), wait for child scripts(true))
script, killer (variable(h), h := new script(wait(99)), wait, kill script(h, true))
script, mover, other (wait, move script after(current script, other), wait)
script, holder (blocking script, new script(chime), wait)
script, adder (variable(i), sum := 0, for (i, 1, 150) do (sum += 1))
script, lamp, begin
  subscript, on startup (set pulse(1), start timer(1))
  subscript, on pulse (pulses += 1)
  subscript, on timer (rings += 1)
end
"""
STARTED = ("laps", "sleeper", "timed", "joiner", "family", "killer", "holder")

GAME = """
global variable(1, rings, 2, done)
plotscript, main, begin
  set timer(0, 0, 1, @ring)
  new script(wait, teleport to map(0, 1, 1), done += 1)
  new script(wait, show text box(1), wait for text box, done += 1)
  new script(wait, show text box(2), wait for text box, done += 1)
end
plotscript, ring (rings += 1, set timer(0, 0, 1, @ring))
"""


def interrupt(machine, opcodes):
    """Run a tick, and raise at one of its opcodes. Return whether it had that many."""
    seen = count()

    def trace(frame, event, _):
        frame.f_trace_opcodes = True
        if event == "opcode" and next(seen) == opcodes:
            raise KeyboardInterrupt
        return trace

    before, sys._getframe().f_trace_opcodes = sys.gettrace(), True
    sys.settrace(trace)
    try:
        machine.update(1)
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(before)
    return next(seen) > opcodes


def interrupted_everywhere(machine, every):
    """Yield the problems that each interruption of its next tick gives."""
    saved = machine.save()
    for opcodes in count(0, every):
        machine.restore(saved)
        machine.run.core.faults.forget()
        machine.problems.clear()
        if not interrupt(machine, opcodes):
            break
        assert [each.code for each in machine.problems] in ([], ["interrupted"]), opcodes
        yield " ".join(each.message for each in machine.problems)
    assert opcodes > 1000


@pytest.mark.parametrize("tick", [0, 1])
def test_scripts_pulses_and_timers(tick):
    machine = Machine(on_problem=lambda _: None, limits=Limits(budget=10_000))
    machine.load_string(SCRIPTS)
    scripts = [machine.start(name) for name in STARTED]
    scripts += [machine.start("mover", scripts[0]), machine.start("adder")]
    machine.place("lamp")
    for _ in range(tick):
        machine.update(1)
    for reported in interrupted_everywhere(machine, EVERY):
        assert not reported or machine.restore(machine.save()) == []
        machine.update(1)
        machine.update(1)
        assert scripts[1].alive or "sleeper" in reported
        for _ in range(6):
            machine.update(1)
        for script in scripts:
            assert not script.alive
            assert script.result is not None or f"#{script.id} " in reported
        assert all("killer" in each.name and "killer" in reported for each in machine.running)
        assert machine.globals["pulses"] >= 7 or "startup" in reported
        assert machine.globals["rings"] == 1 or "lamp" in reported
        machine.start("adder")
        machine.update(1)
        assert machine.globals["sum"] == 150


def test_triggers_wants_and_boxes(tmp_path):
    (tmp_path / "game.toml").write_text('scripts = "main.hss"\nboxes = { 1 = {}, 2 = {} }')
    (tmp_path / "main.hss").write_text(GAME)
    game = Game(tmp_path, auto_advance=True, on_problem=lambda _: None)
    game.tick()
    for reported in interrupted_everywhere(game, EVERY):
        game.play(30)
        assert game.running == []
        assert game.globals["done"] >= 3 - ("main" in reported)
        assert game.globals["rings"] > 20 or "ring" in reported
