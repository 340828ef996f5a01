import pytest

import hspeak
from scheduler import LimitError, Runner, children, first_of, spawn, together, until, wait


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


class Host:
    """A `Runner` or a `Machine`, with the exceptions that it has reported."""

    def __init__(self, kind, caplog):
        self.log, self._caplog, self._problems = [], caplog, []
        if kind is Runner:
            self.runner = Runner()
            self.start = self.runner.start
        else:
            self.runner = hspeak.Machine(on_problem=self._problems.append)
            self.start = self.runner.start_coroutine

    def play(self, routine, ticks):
        task = self.start(routine)
        run(self.runner, ticks)
        return task

    @property
    def reported(self):
        logged = [str(record.exc_info[1]) for record in self._caplog.records]
        return [problem.message for problem in self._problems] or logged

    async def act(self, name, ticks, error=None):
        try:
            await wait(ticks)
            if error:
                raise error
            return name
        finally:
            self.log.append(name)


@pytest.fixture(params=[Runner, hspeak.Machine])
def host(request, caplog):
    return Host(request.param, caplog)


def test_together_gives_results_in_order_in_the_tick_of_the_last(host):
    def counting():
        yield 1
        return (yield together())

    task = host.play(together(host.act("a", 2), counting(), host.act("b", 0), wait(1)), 2)
    assert task.alive
    run(host.runner, 1)
    assert (task.result, host.log) == (["a", [], "b", None], ["b", "a"])


def test_first_of_stops_the_losers_and_what_they_spawned_before_they_can_act(host):
    async def spawning(name, ticks):
        await spawn(host.act(f"{name}'s child", 9))
        return await host.act(name, ticks)

    task = host.play(first_of(spawning("winner", 2), spawning("loser", 2)), 3)
    assert (task.result, sorted(host.log)) == ("winner", ["loser", "loser's child", "winner"])
    run(host.runner, 7)
    assert host.log[3:] == ["winner's child"]


def test_branches_after_one_that_ends_at_once_never_begin(host):
    task = host.play(first_of(host.act("a", 5), host.act("b", 0), host.act("c", 0)), 1)
    assert (task.result, host.log) == ("b", ["b", "a"])


@pytest.mark.parametrize("scope", [together, first_of])
@pytest.mark.parametrize("ticks", [0, 2])
def test_a_branch_s_failure_is_raised_after_the_others_have_been_stopped(host, scope, ticks):
    async def scene():
        try:
            await scope(together(host.act("a", 5)), host.act("b", ticks, KeyError("lost")))
        except KeyError as error:
            host.log.append(error.args[0])
        return await together(host.act("c", 0))

    assert host.play(scene(), ticks + 1).result == ["c"]
    assert (host.log, host.reported) == (["b", "a", "lost", "c"], [])


def test_a_test_that_raises_is_a_failure_like_any_other(host):
    async def scene():
        with pytest.raises(ZeroDivisionError):
            await together(host.act("a", 5), until(lambda: 1 / 0))
        return host.log[:]

    assert host.play(scene(), 2).result == ["a"]


@pytest.mark.parametrize("delay", [0, 3])
def test_a_child_s_failure_is_reported_and_raised_in_whoever_awaits_it(host, delay):
    async def scene():
        child = await spawn(host.act("a", 1, KeyError("lost")))
        await wait(delay)
        with pytest.raises(KeyError):
            await child
        return "caught"

    assert host.play(scene(), 4).result == "caught"
    assert ["lost" in each for each in host.reported] == [True]


def test_so_is_a_script_s():
    machine = hspeak.Machine(on_problem=lambda _: None)

    @machine.command
    def explode() -> None:
        raise KeyError

    async def scene():
        with pytest.raises(KeyError):
            await machine.start("bomb")
        return "caught"

    machine.load_string("script, bomb (together(wait(5), do(wait, explode)))")
    task = machine.start_coroutine(scene())
    run(machine, 3)
    assert task.result == "caught"


def test_branches_are_paused_and_killed_with_their_task(host):
    task = host.play(together(host.act("a", 2), first_of(host.act("b", 9))), 1)
    task.pause()
    run(host.runner, 5)
    assert host.log == []
    task.resume()
    run(host.runner, 2)
    task.kill()
    assert (host.log, host.reported) == (["a", "b"], [])


def test_a_branch_can_kill_its_own_task(host):
    async def quitter():
        task.kill()
        await wait(0)
        host.log.append("too far")

    task = host.start(together(host.act("a", 5), quitter(), host.act("never begun", 0)))
    run(host.runner, 2)
    assert (task.alive, host.log, host.reported) == (False, ["a"], [])


def test_a_branch_past_the_limit_stops_those_before_it():
    machine, log = hspeak.Machine(limits=hspeak.Limits(threads=2)), []

    def sleeper():
        try:
            yield 5
        finally:
            log.append("stopped")

    async def scene():
        with pytest.raises(LimitError):
            await together(sleeper(), sleeper())
        return log[:], await together(wait(1))

    task = machine.start_coroutine(scene())
    run(machine, 2)
    assert task.result == (["stopped"], [None])


@pytest.mark.parametrize("style", ["await", "yield"])
def test_a_wait_in_a_killed_task_s_finally_raises_there_and_the_rest_still_runs(host, style):
    def fading():
        try:
            try:
                yield 50
            finally:
                yield 2
                host.log.append("too far")
        finally:
            host.log.append("inner")

    def yielding():
        try:
            yield from fading()
        finally:
            host.log.append("outer")

    async def fade():
        try:
            try:
                await wait(50)
            finally:
                await wait(2)
                host.log.append("too far")
        finally:
            host.log.append("inner")

    async def awaiting():
        try:
            await fade()
        finally:
            host.log.append("outer")

    host.play(awaiting() if style == "await" else yielding(), 1).kill()
    assert host.log == ["inner", "outer"]
    run(host.runner, 3)
    assert ["being stopped cannot wait" in each for each in host.reported] == [True]


def test_a_wait_can_be_spawned_and_a_function_that_was_not_called_is_refused(host):
    async def scene():
        alarm = await spawn(wait(3))
        await alarm
        return repr(alarm)

    task = host.play(scene(), 3)
    assert task.alive
    run(host.runner, 1)
    assert task.result == "<Task wait #2>"
    with pytest.raises(TypeError, match="call it first"):
        together(scene)
