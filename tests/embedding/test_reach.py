"""A machine lets go of the objects that nothing can reach, and of no others."""

import copy
import json
import pickle
import weakref

import pytest

import hspeak
from compat.base.arithmetic import HIGHEST


class Thing:
    pass


class Host:
    """It keeps none of the things that it makes."""

    def __init__(self):
        self.alive, self.used, self.board = weakref.WeakSet(), 0, {}

    def make(self) -> Thing:
        self.alive.add(thing := Thing())
        return thing

    def make_two(self) -> list[Thing]:
        return [self.make(), self.make()]

    def use(self, thing: Thing):
        self.used += 1

    def glance(self, number):
        pass

    def pin_up(self, number: int):
        self.board = copy.deepcopy({"it": number})

    def pin_up_list(self, numbers: list[int]):
        self.board = numbers

    def take_down(self):
        return self.board["it"] if isinstance(self.board, dict) else self.board[0]

    @hspeak.WaitCommand
    def carry(self, number: int, *, state):
        state["it"], state["polls"] = [number], state.get("polls", 0) + 1
        return state["polls"] > 3 and state["it"][0]


@pytest.fixture
def host():
    return Host()


@pytest.fixture
def hosted(make, host):
    def hosted(text, kind=hspeak.Machine):
        machine = make(kind=kind, **{"multitasking": True} if kind is hspeak.Game else {})
        machine.add_library(host)
        machine.load_string(text)
        return machine

    return hosted


def save(machine):
    return machine.save(key_of=lambda _: 0)


@pytest.mark.parametrize("kind", [hspeak.Machine, hspeak.Game])
@pytest.mark.parametrize("work", ["use(make)", "glance(make)", "pin up(make)", "make two"])
def test_a_loop_keeps_few_objects_and_saves_stay_flat(hosted, host, kind, work):
    machine = hosted(f"script, loop (while (true) do ({', '.join([work] * 10)}, wait))", kind)
    machine.start("loop")
    machine.tick()
    first, most = save(machine), 0
    for _ in range(400):
        machine.tick()
        most = max(most, len(host.alive))
    assert most < 600
    assert len(save(machine)) < len(first) + 100
    assert (len(host.alive) <= 3, machine.problems) == (True, [])


def test_one_object_is_let_go_of_in_time_and_needs_no_key(hosted, host):
    machine = hosted("script, once (use(make))")
    machine.start("once")
    for _ in range(200):
        machine.tick()
    assert (host.used, len(host.alive)) == (1, 0)
    machine.start("once")
    machine.tick()
    machine.restore(machine.save())


HIDING_PLACES = {
    "variable": "variable(v), v := make, wait(3), use(v)",
    "lap": "variable(v, i), v := make, while (i < 5) do (i += 1, wait), use(v)",
    "caller": "variable(v), v := make, slowly, use(v)",
    "argument": "use(first(make, slowly))",
    "shared": "variable(v), v := make, new script(wait(3), use(v))",
    "unstarted": "g := new paused script(user(make)), wait(3), resume script(g)",
    "result": "use(maker)",
    "global": "g := make, wait(3), use(g)",
    "unnamed global": "write global(49999, make), wait(3), use(read global(49999))",
    "list": "g := [[0], [0, make]], wait(3), use(g[1][1])",
    "record": "g := [box(make)], wait(3), use(g[0].it)",
    "text": 'g := "" + make, wait(3), use(number from string(g))',
    "string": '$0 = "is 1", append number(0, make), wait(3), trim string(0, 5, 99), '
    "use(number from string(0))",
    "wait": "use(carry(make))",
    "host": "pin up(make), glance(1), wait(3), use(take down)",
    "host's array": "pin up list(make two), glance(1), wait(3), use(take down)",
}
IN_THE_WORLD = {
    "slice": "g := create container, set extra(g, 0, make), wait(3), use(get extra(g, 0))",
    "zone": "set zone extra(1, 0, make), wait(3), use(get zone extra(1, 0))",
    "timer": "set timer(0, 3, 1, @user), set timer args(0, make)",
    "slot": "g := make, export globals(1), g := 0, wait(3), use(import globals(1, @g))",
    "reset": "reset game(make)",
}


@pytest.mark.parametrize("restoring", [False, True])
@pytest.mark.parametrize("place", HIDING_PLACES | IN_THE_WORLD)
def test_a_handle_stays_good_wherever_it_is_kept(hosted, host, place, restoring):
    source = f"""global variable(1, g), define record(box, it)
        script, hide ({(HIDING_PLACES | IN_THE_WORLD)[place]})
        script, main, given = 0 (if (given) then (use(given)))
        script, slowly (wait(3))
        script, first, a, b (return(a))
        script, maker (return(make), wait(3))
        script, user, it (use(it))"""
    machine = hosted(source, hspeak.Game if place in IN_THE_WORLD else hspeak.Machine)
    machine.start("hide")
    for _ in range(8):
        machine.tick()
        data = save(machine)
        if restoring and place != "host's array":
            # As a host would that saves its own numbers.
            host.board = json.loads(json.dumps(host.board))
            machine.restore(data, object_for=lambda _: Thing())
    assert (host.used, machine.problems) == (1, [])


def test_an_instance_keeps_its_variables_settings_and_timers(hosted, host):
    machine = hosted("""script, plain, it ()
        script, lamp, it, begin
          subscript, on startup (start timer(1, make))
          subscript, on timer, id (use(id), use(it))
        end""")
    machine.place("plain", it=Thing())
    lamp = machine.place("lamp", it=host.make())
    for _ in range(3):
        machine.update(0.5)
        save(machine)
    assert (host.used, len(host.alive), machine.problems) == (2, 1, [])
    lamp.remove()
    save(machine)
    assert isinstance(machine.lookup(lamp["it"]), Thing)
    del lamp
    save(machine)
    assert not host.alive


def test_what_the_host_has_read_stays_while_it_has_the_number(hosted, host):
    machine = hosted("global variable(1, g)\nscript, maker (g := make, return(make))")
    script = machine.start("maker")
    machine.tick()
    number, machine.globals["g"] = machine.globals["g"], 0
    save(machine)
    result = script.result
    del script
    save(machine)
    assert {machine.lookup(number), machine.lookup(result)} == {*host.alive} != {None}
    assert type(pickle.loads(pickle.dumps(number))) is int
    del number, result
    save(machine)
    assert not host.alive


def test_an_object_that_the_host_keeps_keeps_its_handle_until_it_is_released(hosted, host):
    machine, thing = hosted("global variable(1, g)\nscript, use it (use(0 -- g))"), Thing()
    machine.globals["g"] = thing
    machine.globals["g"] = disguised = -machine.globals["g"]
    machine.save()
    machine.start("use it")
    machine.tick()
    machine.save()
    machine.globals["g"] = thing
    assert (host.used, machine.globals["g"]) == (1, -disguised)
    machine.globals["g"] = 0
    machine.save()
    machine.release(thing)
    assert machine.lookup(-disguised) is None


def test_constants_and_globals_that_are_set_aside_stay(hosted, host):
    machine = hosted("script, a ()")
    machine.declare_constant("pair", host.make_two())
    name = machine.load_string("global variable(1, old)")
    machine.globals["old"] = host.make()
    machine.unload(name)
    machine.load_string("global variable(1, new)")
    save(machine)
    assert len(host.alive) == 3


def test_an_object_that_has_become_a_constant_stays_that_constant(hosted):
    machine, thing = hosted("global variable(1, g)"), Thing()
    machine.globals["g"] = thing
    machine.declare_constant("boss", thing)
    machine.load_string("script, check, it (return(it == boss))")
    machine.globals["g"] = 0
    save(machine)
    script = machine.start("check", thing)
    machine.tick()
    assert script.result == 1


def test_handles_come_round_again_past_those_in_use(hosted, host):
    machine = hosted("global variable(1, a, 2, b, 3, c)")
    machine.globals["a"] = host.make()
    machine.run.features["objects"].next_handle = HIGHEST
    machine.globals["b"], machine.globals["c"] = host.make(), host.make()
    assert {machine.lookup(each) for each in machine.globals.values()} == {*host.alive}
    assert (len(host.alive), machine.globals["c"]) == (3, machine.globals["a"] + 1)
