"""Neither a script nor the host can leave a machine stuck or half changed."""

import copy
import gc
import pickle
import sys
import weakref

import pytest

import hspeak
from hspeak import Game, Limits, UsageError
from scheduler import Runner

LONG_STRING = '$0 = "x", for (z, 1, 16) do (concatenate strings(0, 0))'


@pytest.mark.parametrize(
    ("before", "work"),
    [
        ("", "z := 1 / z"),
        ("", "trace value(1)"),
        ("", "free array(create array(20000))"),
        (LONG_STRING, "copy string(1, 0), append ascii(1, 65)"),
        ("for (z, 1, 200) do (new script(wait(9)))", "pause all scripts"),
    ],
)
def test_slow_work_uses_up_the_budget_sooner(make, before, work):
    body = f"variable(z), {before or 'noop'}, wait, z := 0, while (true) do (passes += 1, {work})"
    machine = make(f"global variable(1, passes)\nscript, a ({body})")
    machine.start("a")
    machine.tick()
    machine.tick()
    assert machine.problems[-1].code == "runaway"
    assert 0 < machine.globals["passes"] <= 100_000


@pytest.mark.parametrize(("work", "most"), [("poke", 500_000), ('broadcast message("x")', 3000)])
def test_a_runaway_that_calls_the_host_or_broadcasts_is_stopped_sooner(make, work, most):
    machine = make()
    machine.command(lambda: None, "poke")
    machine.declare_global("passes")
    machine.load_string(f"script, deaf ()\nscript, a (while (true) do (passes += 1, {work}))")
    for _ in range(100):
        machine.place("deaf")
    machine.start("a")
    machine.tick()
    assert machine.problems[-1].code == "runaway"
    assert 0 < machine.globals["passes"] <= most


def test_one_scripts_slow_work_is_not_charged_to_the_next(make):
    source = "script, a (create array(2100000))\nscript, b (variable(i), for (i, 1, 99) do ())"
    machine = make(source, limits=Limits(budget=1000))
    scripts = [machine.start(name) for name in "ab"]
    machine.tick()
    assert [script.result for script in scripts] == [0, 0]


def test_an_exit_from_a_command_ends_only_its_script(make, lines):
    machine = make()
    machine.command(sys.exit, "quit")
    machine.load_string("""
        script, parent (wait, new script(quit), trace("parent"))
        script, other (wait, trace("other"))""")
    machine.start("parent")
    machine.start("other")
    machine.tick()
    with pytest.raises(SystemExit):
        machine.tick()
    assert machine.restore(machine.save()) == []
    machine.tick()
    assert (lines, machine.busy) == (["parent", "other"], False)


def test_a_runner_goes_on_after_ctrl_c():
    def interrupted():
        raise KeyboardInterrupt
        yield

    def other():
        return 5
        yield

    runner = Runner()
    tasks = runner.start(interrupted()), runner.start(other())
    with pytest.raises(KeyboardInterrupt):
        runner.tick()
    runner.tick()
    assert [(task.alive, task.result) for task in tasks] == [(False, None), (False, 5)]


def test_following_a_script_survives_a_broken_on_trace(caplog):
    machine = hspeak.Machine(on_trace=lambda line: 1 / 0)
    machine.load_string("script, a (wait, return(3))")
    machine.trace("a")
    script = machine.start("a")
    machine.tick()
    machine.tick()
    assert script.result == 3
    assert "ZeroDivisionError" in caplog.text


def test_what_fails_leaves_nothing_behind(make):
    class Library:
        def fine(self): ...

        async def wrong(self): ...

    machine = make("script, lamp (wait)", limits=Limits(threads=1))
    first = machine.place("lamp")
    with pytest.raises(UsageError, match="already running"):
        machine.place("lamp")
    assert machine.instances == [first]
    with pytest.raises(UsageError, match="async") as caught:
        machine.add_library(Library())
    machine.command(Library().fine)
    assert copy.copy(caught.value).code == "bad-signature"


def test_closing_lets_go_of_a_library_whose_command_raised(make):
    class Library:
        def fail(self):
            raise ValueError

    machine, library = make(), Library()
    machine.add_library(library)
    machine.load_string("script, a (fail)")
    machine.start("a")
    machine.tick()
    machine.close()
    library = weakref.ref(library)
    gc.collect()
    assert library() is None
    with pytest.raises(UsageError, match="closed"):
        machine.declare_global("late")


@pytest.mark.parametrize(
    "meddle",
    [
        lambda machine: machine.place("lamp"),
        lambda machine: machine.start("lamp"),
        lambda machine: machine.close(),
        lambda machine: machine.tick(),
        lambda machine: machine.save(),
        lambda machine: machine.load_string(""),
        lambda machine: machine.instances[0].remove(),
        lambda machine: machine.globals.__setitem__("g", object()),
    ],
)
def test_key_of_and_object_for_can_only_look(make, meddle):
    machine = make("global variable(1, g)\nscript, lamp (wait(9))")
    machine.globals["g"] = object()
    machine.place("lamp")
    data = machine.save(key_of=lambda _: machine.ticks)
    for attempt in (machine.save, lambda callback: machine.restore(data, callback)):
        with pytest.raises(UsageError) as caught:
            attempt(lambda _: meddle(machine))
        assert (caught.value.code, machine.save(key_of=lambda _: 0)) == ("in-a-save", data)


@pytest.mark.parametrize("duplicate", [pickle.dumps, copy.copy, copy.deepcopy])
@pytest.mark.parametrize("kind", [hspeak.Machine, Game])
def test_a_machine_cannot_be_pickled_or_copied(make, kind, duplicate):
    machine = make("script, lamp ()", kind)
    for part in (machine, machine.start("lamp"), machine.place("lamp"), machine.globals):
        with pytest.raises(UsageError, match="use the machine's `save`"):
            duplicate(part)


def test_another_machines_script_is_refused(make):
    one, other = make("script, a, n = 0 ()"), make("script, a, n = 0 ()")
    with pytest.raises(UsageError, match="another machine"):
        one.start("a", other.start("a"))


def test_a_game_can_be_looked_at_before_its_scripts_are_loaded(make, lines):
    game = make(kind=Game)
    game.set_tag(5)
    game.load_string("""
        plotscript, main (set timer(0, 2, 1, @later))
        plotscript, later (trace value(check tag(5)))""")
    while game.busy:
        game.tick()
    assert lines == ["check tag(5) = 1"]
