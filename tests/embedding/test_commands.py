from __future__ import annotations

import enum
import gc
import weakref
from itertools import cycle
from typing import Annotated, Literal, NewType

import pytest

import hspeak
from hspeak import CompileError, Done, Script, UsageError, WaitCommand


class Door:
    pass


def run(machine, body, ticks=1):
    machine.load_string(f"script, main, begin\n{body}\nend", "level.hss")
    script = machine.start("main")
    for _ in range(ticks):
        machine.tick()
    return script


def test_arguments_follow_the_signature(make):
    machine, calls = make(), []

    @machine.command
    def note(n: int, text: str = "-", ratio: float = 1, flag: bool = False, *rest: int) -> float:
        calls.append((n, text, ratio, flag, rest))
        return ratio

    script = run(
        machine, 'note(1), note(2, $5="\u2603", 3), return(note(3, "\'\\"\u00e9", -2.6, 7, 8, 9))'
    )
    assert calls == [
        (1, "-", 1, False, ()),
        (2, "\u2603", 3.0, False, ()),
        (3, "'\"\u00e9", -2.6, True, (8, 9)),
    ]
    assert script.result == -2.6


@pytest.mark.parametrize(
    ("call", "code"),
    [
        ("play", "too-few-arguments"),
        ('play("a", 1, 2)', "too-many-arguments"),
        ('play("a", "b")', "wrong-kind"),
        ("play(0.5)", "wrong-kind"),
        ('play(["a"])', "wrong-kind"),
        ("wait(0.5)", "wrong-kind"),
        ("walk hero(0)", "unknown-name"),
    ],
)
def test_a_wrong_call_does_not_compile(make, call, code):
    machine = make()
    machine.command(lambda name="", volume=1.0: None, "unused")

    @machine.command
    def play(name: str, volume: float = 1):
        pass

    with pytest.raises(CompileError) as caught:
        run(machine, call)
    assert [(each.code, each.line) for each in caught.value.problems] == [(code, 2)]


def test_objects_cross_as_handles_until_released(make):
    machine, door, seen = make(), Door(), []
    machine.command(lambda: door, "front door")

    @machine.command
    def knock(on: Door | None):
        seen.append(on)

    run(
        machine,
        "variable(d), d := front door, knock(d), knock(0), knock(5)\nwait, knock(d)",
    )
    machine.release(door)
    machine.tick()
    assert seen == [door, None]
    assert [(each.line, each.message[-8:]) for each in machine.problems] == [
        (2, "any Door"),
        (3, "has gone"),
    ]


def test_a_command_that_raises_kills_only_its_script(make, lines):
    machine = make()
    machine.command(lambda: 1 / 0, "explode")
    script = run(machine, "new script(\nexplode, trace value(1))\ntrace value(2)")
    (problem,) = machine.problems
    assert (problem.code, problem.file, problem.line) == ("command-raised", "level.hss", 3)
    assert isinstance(problem.cause, ZeroDivisionError)
    assert (lines, script.alive) == (["2 = 2"], False)


def test_a_runaway_is_stopped(make):
    machine = make(limits=hspeak.Limits(budget=1000))
    assert run(machine, "while (true) do ()").result is None
    assert [each.code for each in machine.problems] == ["runaway"]


def test_a_command_can_start_pause_and_kill(make, lines):
    machine = make("script, other, n (trace value(n))")
    machine.command(lambda: machine.start("other", 1) and machine.start("other", 2), "start two")
    machine.command(lambda: machine.caller.pause(), "freeze")

    @machine.command
    def stop(script: Script):
        script.kill()

    script = run(
        machine,
        "start two, trace value(3), freeze, trace value(4), stop(current script), trace value(5)",
        3,
    )
    assert (lines, script.paused) == (["n = 1", "n = 2", "3 = 3"], True)
    script.resume()
    machine.tick()
    assert (lines[3:], machine.busy) == (["4 = 4"], False)


def test_a_wait_command_in_a_library_hears_of_its_start_and_of_a_kill(make):
    class Talk:
        def __init__(self):
            self.heard, self.answer = [], None

        @WaitCommand
        def ask(self, question: str, *, state):
            state["polls"] += 1
            return self.answer is not None and Done(self.answer + state["polls"])

        @ask.on_start
        def _show(self, question, *, state):
            state["polls"] = 0
            return Done(7) if question == "easy" else self.heard.append(question)

        @ask.on_kill
        def _hide(self, question):
            self.heard.append(f"never mind {question}")

    machine, talk = make(), Talk()
    machine.add_library(talk)
    script = run(
        machine, 'kill script(new script(ask("why"))), return(ask("easy") * ask("who"))', 3
    )
    talk.answer = 10
    machine.tick()
    assert (talk.heard, script.result) == (["why", "never mind why", "who"], 7 * 13)


def test_a_wait_command_can_start_scripts_and_kill_its_caller(make, lines):
    machine = make("script, other (trace value(1))")
    machine.wait_command(lambda: machine.start("other") and machine.caller.kill(), "odd")
    assert not run(machine, "odd, trace value(2)", 3).alive
    assert (lines, machine.problems) == (["1 = 1"], [])


@pytest.mark.parametrize("dt", [1 / 30, 1 / 60, 1 / 144, 0.017])
def test_timed_waits_do_not_drift(make, dt):
    machine = make()
    script = run(
        machine, "variable(i), for (i, 1, 50) do (wait seconds(0.1), wait milliseconds(100))"
    )
    updates = 0
    while script.alive:
        machine.update(dt)
        updates += 1
    assert 10 - 1e-6 <= updates * dt < 10 + dt - 1e-6


@pytest.mark.parametrize("fps", [30, 60])
@pytest.mark.parametrize("stall", [0, 5])
def test_a_wait_is_shortened_by_one_frame_at_most(make, lines, fps, stall):
    machine = make()
    short = "variable(i), for (i, 1, 255) do (wait milliseconds(10)), wait seconds(stall)"
    machine.declare_constant("stall", stall and 1)
    script = run(machine, f'{short}, trace("long"), wait seconds(2)')
    for _ in range(255):
        machine.update(1 / fps)
    if stall:
        machine.update(stall)
    assert lines == ["long"]
    frames = 0
    while script.alive:
        machine.update(1 / fps)
        frames += 1
    assert 2 * fps - 1 <= frames <= 2 * fps


def test_timed_waits_do_not_drift_when_frames_vary(make):
    machine, time, frames = make(), 0, cycle([0.003, 0.031, 0.011, 0.024, 0.007])
    script = run(machine, "variable(i), for (i, 1, 500) do (wait milliseconds(33))")
    while script.alive:
        machine.update(dt := next(frames))
        time += dt
    assert 16.5 - 1e-6 <= time < 16.5 + dt


def test_a_timed_wait_stands_still_while_paused(make):
    machine = make()
    script = run(machine, "wait seconds(1)")
    script.pause()
    machine.update(5)
    script.resume()
    machine.update(0.9)
    assert script.alive
    machine.update(0.1)
    assert not script.alive


def test_globals_by_name_and_machines_share_nothing(make, lines):
    machine, other = make(), make("global variable(1, gold)")
    machine.declare_constant("top speed", 4)
    machine.declare_global("lives", 3)
    machine.declare_global("title", "Hi")
    machine.load_string("global variable(1, Gold)")
    machine.globals["gold"] = 10
    run(machine, 'gold += lives * top speed, title += "!"')
    assert dict(machine.globals) == {"lives": 3, "Gold": 22, "title": "Hi!"}
    assert other.globals["gold"] == 0


@pytest.mark.parametrize(
    ("mistake", "code"),
    [
        (lambda machine: machine.start("mian"), "unknown-name"),
        (lambda machine: machine.start("main"), "too-few-arguments"),
        (lambda machine: machine.start("main", 1, 2), "too-many-arguments"),
        (lambda machine: machine.start("main", "text"), "bad-value"),
        (lambda machine: machine.update(float("nan")), "bad-value"),
        (lambda machine: machine.command(lambda: 0), "bad-name"),
        (lambda machine: machine.declare_constant("while", 0), "bad-name"),
        (lambda machine: [machine.declare_global("x") for _ in "12"], "name-taken"),
        (lambda machine: machine.close() or machine.tick(), "closed"),
    ],
)
def test_the_host_s_mistakes_have_codes(make, mistake, code):
    with pytest.raises(UsageError) as caught:
        mistake(make("script, main, n ()"))
    assert caught.value.code == code


def test_a_command_cannot_tick(make):
    machine = make()
    machine.command(machine.tick)
    run(machine, "tick")
    assert machine.problems[0].cause.code == "in-a-tick"


def test_closing_lets_go_of_everything(make):
    machine, door = make("script, main, door (wait(9))"), Door()
    script, watched = machine.start("main", door), weakref.ref(door)
    machine.command(lambda door=door: 0, "unused")
    machine.tick()
    machine.close()
    del door
    gc.collect()
    assert (script.alive, machine.busy, watched()) == (False, False, None)


def test_a_game_has_the_same_api_and_a_world(make, lines, tmp_path):
    (tmp_path / "game.toml").write_text("tags.2 = 'rang'\nboxes.1 = { text = 'Hi', set-tags = 2 }")
    (tmp_path / "main.hss").write_text(
        "plotscript, main (show text box(1), wait for text box, chime, game over)"
    )
    game = hspeak.Game(tmp_path, multitasking=False)
    game.command(lambda: lines.append("chimed"), "chime")
    for _ in range(9):
        game.tick()
    assert (game.text_box, game.check_tag("rang"), game.multitasking) == ("Hi", True, False)
    game.press("use")
    game.tick()
    game.tick()
    assert (lines, game.ending) == (["chimed"], "game over")


class Way(enum.IntEnum):
    UP = 1


Id = NewType("Id", int)


def test_enums_literals_and_aliases_as_annotations(make):
    machine, calls = make(), []

    @machine.command(name="go")
    def _(way: Way, id: Id, pace: Literal["slow"], note: Annotated[int | str, "any"]):
        calls.append((way, id, pace, note))

    machine.load_string(
        'script, the_end (go(1, 4, "slow", "x"), go(1, 4, "slow", 2), go(2, 4, "slow", 2))'
    )
    machine.start("the_end")
    machine.tick()
    assert calls == [(Way.UP, 4, "slow", "x"), (Way.UP, 4, "slow", 2)]
    assert calls[0][0] is Way.UP
    assert [each.message for each in machine.problems] == ["2 is not one of 1"]


def test_a_wait_hears_of_a_kill_from_its_own_start_or_after_a_release(make, lines):
    machine, thing = make(), object()

    @machine.wait_command
    def follow(who: object, gives_up: bool = False):
        return False

    follow.on_start(lambda who, gives_up: gives_up and machine.caller.kill())
    follow.on_kill(lambda who, gives_up: lines.append((who, gives_up)))
    machine.load_string("script, a, who (follow(who))\nscript, b, who (follow(who, true))")
    script = machine.start("a", thing)
    machine.start("b", thing)
    machine.tick()
    machine.release(thing)
    script.kill()
    assert lines == [(thing, True), (thing, False)]


@pytest.mark.parametrize("how", ["kill", "remove", "close"])
def test_on_kill_sees_every_victim_ended_already(make, how):
    machine, scripts, seen = make(), [], []

    @machine.wait_command
    def hang():
        return False

    hang.on_start(lambda: scripts.append(machine.caller))
    hang.on_kill(lambda: seen.append([script.alive for script in scripts]))
    machine.load_string("script, main (new script(new script(hang), hang), hang)")
    instance = machine.place("main")
    machine.tick()
    kill = {"kill": lambda: scripts[-1].kill(descendants=True), "remove": instance.remove}
    kill.get(how, machine.close)()
    assert seen == [[False] * 3] * 3


def test_the_host_reads_back_objects_and_names(make):
    machine, thing = make("global variable(1, Big Boss)"), object()
    machine.globals["big_boss"] = thing
    assert machine.lookup(machine.globals["big boss"]) is thing
    assert (list(machine.globals), machine.lookup(3)) == (["Big Boss"], None)


@pytest.mark.parametrize("kind", ["command", "wait_command"])
def test_a_function_that_would_never_run_is_refused(make, kind):
    def generator():
        yield

    async def coroutine():
        pass

    register = getattr(make(), kind)
    for function in (generator, coroutine):
        with pytest.raises(UsageError, match="cannot be async or a generator"):
            register(function)
    with pytest.raises(UsageError, match="write `name='walk to'`"):
        register("walk to")


def test_a_name_may_have_its_accents_apart_from_their_letters(make):
    machine = make()
    machine.command(lambda: 7, "cafe\u0301")
    machine.load_string("script, main (return(caf\xe9 + cafe\u0301))")
    script = machine.start("main")
    machine.tick()
    assert script.result == 14
