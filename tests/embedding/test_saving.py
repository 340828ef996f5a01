import json
from itertools import count
from pathlib import Path

import pytest

import hspeak
from hspeak import SaveError
from hspeak.api.saving.envelope import VERSION, seal

SAVES = Path(__file__).with_name("saves")
KINDS = [hspeak.Machine, hspeak.Game]


def scene(make, kind):
    machine = make(kind=kind)

    @machine.wait_command
    def hold(what: str, *, state):
        state[what] = [*state.get(what, []), {"tick": (1.5, None)}]
        return len(state[what]) > 2

    machine.load_string((SAVES / "scene.hss").read_text(), "scene.hss")
    return machine


def begun(make, kind, ticks):
    machine = scene(make, kind)
    machine.place("lamp", watts=40)
    if kind is hspeak.Machine:
        machine.start("main")
    play(machine, ticks)
    return machine


def play(machine, ticks=40):
    for _ in range(ticks):
        machine.update(0.1)


@pytest.mark.parametrize("kind", KINDS)
def test_the_scene_can_be_saved_at_any_tick(make, lines, kind):
    begun(make, kind, 40)
    whole = lines[:]
    assert len(whole) == 3
    for tick in range(0, 24, 1 if kind is hspeak.Machine else 7):
        lines.clear()
        data, fresh = begun(make, kind, tick).save(), scene(make, kind)
        assert fresh.restore(data) == []
        play(fresh)
        assert (lines, fresh.busy, fresh.problems) == (whole, False, [])


@pytest.mark.parametrize("kind", KINDS)
def test_a_save_of_the_scene_in_version_1_still_opens(make, lines, kind):
    machine = scene(make, kind)
    assert machine.restore((SAVES / f"{kind.__name__.lower()}-1.json").read_bytes()) == []
    play(machine)
    assert lines[0].startswith("n = 103, total = 3, read array(list, 1) = ")
    assert lines[1:] == ["kept", "id = 4, watts = 43"]


def test_all_of_the_world_is_saved(make, lines):
    text = """global variable(1, s, 2, m)
        plotscript, main, begin
          s := create text, move slice by(s, 9, 0, 3), m := add menu item(create menu)
          write zone(1, 0, 0), save map state, save in slot(1), get item(2), get hero slice(0)
          pathfind hero to(0, 1, 0), set timer(0, 9, 1), show string at(1, 5, 5), wait(4)
          trace value(slice x(s), get extra(m, 0), read zone(1, 0, 0), inventory(2), hero pixel x)
        end"""
    first, second = make(text, hspeak.Game), make(text, hspeak.Game)
    play(first, 2)
    second.restore(first.save())
    play(first), play(second)
    assert lines == [lines[0]] * 2
    assert lines[0].startswith("slice x(s) = 9")


def test_after_an_edit_the_scripts_whose_places_have_gone_are_named(make, lines):
    before = """
        script, a (wait(2), trace value(1))
        script, b (wait(2), trace value(2))
        script, c (wait for script(new script(b)), helper)
        script, helper (trace value(3))"""
    first = make(before)
    first.start("a"), first.start("c")
    first.tick()
    after = before.replace("script, b (wait(2)", "script, b (noop").replace(
        "value(3)", "value(4), wait"
    )
    second = make(f"script, newcomer ()\n# A comment.\n{after}")
    (lost,) = second.restore(first.save())
    assert (lost.code, lost.line) == ("not-restored", 3)
    assert lost.message == "b #3 could not be carried on: `b` has been changed or removed"
    play(second)
    assert lines == ["4 = 4", "1 = 1"]


def test_the_host_s_objects_are_saved_by_key(make):
    machine, seen = make(), []

    @machine.command
    def touch(thing: dict):
        seen.append(thing["key"])

    machine.load_string("script, main, a, b (wait, touch(a), touch(b))")
    script = machine.start("main", {"key": "a"}, {"key": "b"})
    with pytest.raises(SaveError, match="key_of"):
        machine.save()
    data = machine.save(key_of=lambda thing: thing["key"])
    script.kill()
    machine.restore(data, object_for={"a": {"key": "new a"}}.get)
    assert script.alive
    play(machine)
    assert (seen, machine.problems[0].message[-8:]) == (["new a"], "has gone")


def test_a_restore_tells_the_waits_that_it_replaces(make, lines):
    machine = make()

    @machine.wait_command
    def ask(who: frozenset, *, state):
        return False

    @ask.on_kill
    def hide(who, *, state):
        machine.start("farewell")
        lines.append((min(who), state))
        with pytest.raises(hspeak.UsageError, match="`on_kill`"):
            machine.close()

    ask.on_start(lambda who, *, state: state.update(box=1))
    machine.load_string('script, talk, who (ask(who))\nscript, farewell (trace("bye"))')
    data = machine.save()
    machine.start("talk", frozenset(["Ann"]))
    machine.tick()
    with pytest.raises(SaveError):
        machine.restore(data[:-9])
    assert lines == []
    machine.restore(data)
    machine.tick()
    assert (lines, machine.busy, machine.problems) == ([("Ann", {"box": 1})], False, [])


def edited(data, **changes):
    return json.dumps(json.loads(data) | changes)


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda data: data[:-20], "damaged"),
        (lambda data: data.replace("kept", "lost"), "damaged"),
        (lambda data: "[" * 100_000, "damaged"),
        (lambda data: b"\x80\x04.", "damaged"),
        (lambda data: edited(data, version=VERSION + 1), "too-new"),
        (lambda data: json.dumps({"format": "hspeak save", "version": 99}), "too-new"),
        (lambda data: edited(data, kind="Game"), "wrong-kind"),
    ],
)
def test_bad_data_is_refused_and_changes_nothing(make, spoil, code):
    machine = begun(make, hspeak.Machine, 3)
    data = machine.save()
    with pytest.raises(SaveError) as caught:
        machine.restore(spoil(data))
    assert (caught.value.code, machine.save()) == (code, data)


def test_a_wait_s_state_must_be_plain_data(make):
    machine = make()
    machine.wait_command(lambda *, state: state.update(thing=object()), "hoard")
    machine.load_string("script, main (hoard)")
    machine.start("main")
    play(machine, 2)
    with pytest.raises(SaveError, match="plain data"):
        machine.save()


def test_old_code_that_was_saved_carries_on_in_the_same_machine(make, lines):
    machine = make("script, a (wait, trace value(1))")
    machine.start("a")
    machine.tick()
    machine.reload("script, a (wait, trace value(2))")
    data = machine.save()
    machine.tick()
    assert machine.restore(data) == []
    machine.tick()
    assert lines == ["1 = 1"] * 2


def test_the_order_of_the_hosts_declarations_does_not_matter(make):
    def machine(*names):
        made = make()
        for name in names:
            made.declare_global(name, len(name))
            made.declare_constant(f"the {name}", frozenset([name]))
        made.load_string("script, a (variable(it), it := the gold, wait, gold += it == the gold)")
        return made

    first, second = machine("gold", "gone"), machine("new", "lives", "gold")
    first.start("a")
    first.tick()
    (lost,) = second.restore(first.save(key_of=min), object_for=lambda key: frozenset([key]))
    assert lost.message.startswith("there is no global `gone`")
    second.tick()
    assert dict(second.globals) == {"new": 3, "lives": 5, "gold": 5}


def test_handles_come_back_to_life_but_never_as_something_else(make):
    source = "script, a (wait(9))\nscript, b (wait(9))"
    machine, other = make(source), make(source)
    instance, script = machine.place("a"), machine.start("a")
    data = machine.save()
    instance.remove()
    script.kill()
    machine.restore(data)
    assert (instance.alive, script.alive) == (True, True)
    other.place("b"), other.start("b")
    machine.restore(other.save())
    assert (instance.alive, script.alive, script.name) == (False, False, "a")


def test_a_value_of_the_wrong_type_is_refused_even_with_the_right_checksum(make):
    def spoil(node, at):
        """Put a fraction in place of the `at`-th whole number."""
        for key in range(len(node)) if isinstance(node, list) else node:
            if type(node[key]) is int:
                node[key], at = (1.5 if at == 0 else node[key]), at - 1
            elif isinstance(node[key], list | dict) and len(node[key]) < 600:
                at = spoil(node[key], at)
        return at

    machine = begun(make, hspeak.Machine, 5)
    good, refused = machine.save(), 0
    for at in count(0, 3):
        body = json.loads(good)["body"]
        if spoil([body["threads"], body["state"], body["objects"]], at) >= 0:
            break
        try:
            machine.restore(seal(body, "Machine"))
        except SaveError:
            refused += 1
            assert machine.save() == good
        else:
            play(machine, 2)
            machine.restore(good)
            good = machine.save()
    assert refused > at / 3 / 2
