import pytest

import hspeak
from scheduler import Runner, children, spawn, until, wait


def run(runner, ticks):
    for _ in range(ticks):
        runner.tick()


def test_a_child_runs_at_once_and_before_its_parent_which_wakes_as_it_ends():
    runner, log = Runner(), []

    def child(name):
        for step in range(2):
            log.append(f"{name}{step}")
            yield
        return name

    async def parent():
        first = await spawn(child("a"))
        await spawn(child("b"))
        log.append("parent")
        log.append(await first)
        await children()
        return 5

    task = runner.start(parent())
    run(runner, 3)
    assert (log, task.result, runner.busy) == (["a0", "b0", "parent", "a1", "b1", "a"], 5, False)


def test_pausing_moves_a_wake_up_and_killing_runs_finally():
    runner, log = Runner(), []

    def sleeper():
        try:
            yield 2
            log.append("woke")
            yield until(lambda: False)
        finally:
            log.append("finally")

    task = runner.start(sleeper())
    run(runner, 2)
    task.pause()
    run(runner, 5)
    assert log == []
    task.resume()
    run(runner, 1)
    task.kill()
    assert (log, task.alive, task.result) == (["woke", "finally"], False, None)


def test_a_task_that_raises_or_kills_itself_ends_alone(caplog):
    runner, log = Runner(), []

    async def suicidal():
        try:
            tasks[0].kill()
            await wait(0)
            log.append("too far")
        finally:
            raise KeyError("in finally")

    def confused():
        yield "soon"

    def steady():
        log.append("steady")
        yield

    tasks = [runner.start(each()) for each in (suicidal, confused, steady)]
    run(runner, 2)
    assert (log, runner.busy) == (["steady"], False)
    assert [record.exc_info[0] for record in caplog.records] == [KeyError, TypeError]


def test_coroutines_and_scripts_share_a_list_but_only_scripts_can_be_saved(make, lines):
    machine = make("script, watch, other (wait for script(other), trace value(1), return(4))")

    async def first():
        await wait(1)

    async def last():
        lines.append(await script)

    script = machine.start("watch", machine.start_coroutine(first()))
    machine.start_coroutine(last())
    machine.tick()
    with pytest.raises(hspeak.SaveError, match="first #1, last #3"):
        machine.save()
    machine.tick()
    assert lines == ["1 = 1", 4]
