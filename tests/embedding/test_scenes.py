"""Branches and `finally` in a host's machine: its own commands, saves and edited scripts."""

import pytest

import hspeak

SCENE = """
script, main (finally(trace("main"), chore), new script(child), together(left, right), trace("end"))
script, left (finally(trace("left")), wait(3))
script, right (finally(trace("right")), wait(5))
script, child (wait(6), trace("child"))
script, chore (trace("chore"))
"""
LOST = "main #1 could not be carried on: `{}` has been changed or removed"
LOST_BLOCK = "a `finally` in `left` will not run: it has been changed or removed"


def begin(machine):
    script = machine.start("main")
    machine.tick()
    return script


def finish(machine):
    while machine.busy:
        machine.tick()


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_finally_can_use_any_command_that_does_not_wait(make, lines, is_killed):
    machine = make()
    machine.command(lambda door: lines.append(f"unlock {door}"), "unlock")
    machine.load_string("script, main (finally(unlock(array length(create array(2)))), wait(5))")
    script = begin(machine)
    if is_killed:
        script.kill()
    finish(machine)
    assert (lines, machine.problems) == (["unlock 2"], [])


@pytest.mark.parametrize("wait", ["ask", "wait seconds(1)", "wait milliseconds(1)"])
def test_but_none_that_does(make, wait):
    machine = make()
    machine.wait_command(lambda: True, "ask")
    with pytest.raises(hspeak.CompileError, match="can wait, and a `finally` cannot"):
        machine.load_string(f"script, main (finally({wait}))")


@pytest.mark.parametrize(
    ("old", "new", "problems", "told"),
    [
        ('"chore"', '"job"', [], "left right end main job child"),
        ("wait(3)", "wait(4)", [], "left right end main chore child"),
        ('"end"', '"fin"', [], "left right fin main chore child"),
        ('"left"', '"port"', [], "port right end main chore child"),
        ("wait(3)", "noop", [LOST.format("left")], "left right main chore child"),
        ("(left, right)", "(left)", [LOST.format("main")], "left right main chore child"),
        (
            'finally(trace("left"))',
            "noop",
            [LOST.format("left"), LOST_BLOCK],
            "right main chore child",
        ),
    ],
)
def test_restoring_after_an_edit(make, lines, old, new, problems, told):
    begin(first := make(SCENE))
    second = make(SCENE.replace(old, new))
    assert [each.message for each in second.restore(first.save())] == problems
    finish(second)
    assert lines == told.split()


def test_a_restore_runs_none_of_the_blocks_that_it_replaces(make, lines):
    machine = make(SCENE)
    empty = machine.save()
    begin(machine)
    machine.restore(empty)
    machine.tick()
    assert lines == []


def test_after_a_reload_a_running_script_s_blocks_are_the_old_ones(make, lines):
    machine = make(SCENE)
    script = begin(machine)
    machine.reload(SCENE.replace('"main"', '"new"').replace('"chore"', '"job"'))
    script.kill()
    finish(machine)
    assert lines == ["left", "right", "main", "job", "child"]
