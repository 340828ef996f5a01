"""A saved script is found again by what its author can see, and never at the wrong place."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hspeak
from hspeak.api import loading
from hspeak.api.saving.envelope import seal
from hspeak.language.compiler.symbols import Command, Effect
from hspeak.targets.python.image import Image, announcing_image
from hspeak.targets.resumable.lines import Lines
from tests.embedding.samples import SAVES
from tests.properties.programs import programs

TICKS = 12
PLACES = (SAVES / "places.hss").read_text()


class Watched(hspeak.Game):
    def __init__(self, folder, multitasking, marked=lambda id: False):
        """`marked` chooses commands to be compiled as able to stop, although they never do."""
        self.seen, self._marked, keys = [], marked, folder / "keys"
        super().__init__(
            folder,
            multitasking=multitasking,
            input=keys if keys.exists() else None,
            auto_advance=not keys.exists(),
            on_trace=self.seen.append,
            on_problem=lambda _: None,
        )

    def _library(self):
        def symbol(each):
            is_marked = isinstance(each, Command) and not each.effect and self._marked(each.id)
            return replace(each, effect=Effect.STOPS) if is_marked else each

        library = super()._library()
        return replace(library, symbols=list(map(symbol, library.symbols)))

    def step(self):
        self.seen.clear()
        self.tick()
        running = [each.id for each in self.running]
        return [*self.seen, self.map, self.hero_tile, self.text_box, running, dict(self.globals)]


def write_game(folder, source, toml="", keys=None):
    for name, text in {"main.hss": source, "game.toml": toml, "keys": keys}.items():
        if text is not None:
            Path(folder, name).write_text(text)
    return Path(folder)


def check_every_tick(folder, multitasking, marked, ticks):
    """One game is left alone. Two others, compiled differently, take turns to carry it on."""
    steady = Watched(folder, multitasking)
    games = [Watched(folder, multitasking), Watched(folder, multitasking, marked)]
    data = steady.save()
    for tick in range(ticks):
        game = games[tick % 2]
        assert game.restore(data) == []
        assert game.step() == steady.step()
        assert (data := game.save()) == steady.save()


@settings(max_examples=settings().max_examples // 5)
@given(programs(), st.booleans(), st.sampled_from([1, 2, 3]))
def test_any_game_can_be_saved_at_every_tick_whichever_commands_may_stop(program, mode, one_in):
    with tempfile.TemporaryDirectory() as folder:
        game = write_game(folder, program.source, program.toml, program.keys)
        check_every_tick(game, mode, lambda id: id % one_in == 0, TICKS)


def test_every_form_of_the_language_can_be_too(tmp_path):
    main = "plotscript, main (list := create array(2), new script(family(2)), caller(1), flow(3))"
    check_every_tick(write_game(tmp_path, f"{PLACES}\n{main}"), True, lambda _: True, 60)


def compile_for_debugger(monkeypatch, reach=lambda _: None):
    def image(program, table):
        return announcing_image(Image(program, table), Lines(program), reach)

    monkeypatch.setattr(loading, "Image", image)


@pytest.mark.parametrize("debugged", [0, 1])
def test_a_debugger_s_code_takes_the_same_saves(make, lines, monkeypatch, debugged):
    def play(machines):
        machines[0].start("crowd")
        lines.clear()
        for tick in range(25):
            machine, other = machines[tick % 2], machines[1 - tick % 2]
            machine.tick()
            assert other is machine or other.restore(machine.save()) == []
        return lines[:]

    machines, whole = [make(PLACES)], play([make(PLACES)] * 2)
    compile_for_debugger(monkeypatch)
    machines.insert(debugged, make(PLACES))
    assert len(whole) > 10
    assert play(machines) == whole


def test_a_script_that_a_debugger_paused_between_statements_is_ended(make, monkeypatch):
    compile_for_debugger(monkeypatch, lambda line: line == 1 and machine.caller.pause())
    machine = make("script, main (trace value(1)\nwait, trace value(2))")
    machine.start("main")
    machine.tick()
    assert [(each.code, each.line) for each in machine.restore(machine.save())] == [
        ("not-restored", 2)
    ]


# Edits

BEFORE = """global variable(1, g)
script, main, a, b, begin
  variable(c, d, e)
  subscript, inner (wait, e += d)
  c := 3, d := 4, e := 5
  new script(wait(2), trace value(d, e))
  g := a * 100 + b * 10 + c + inner
end"""


def after_edit(make, before, *changes):
    first, after = make(before), before
    first.start("main", 1, 2)
    first.tick()
    for old, new in changes:
        assert old in after
        after = after.replace(old, new)
    second = make(after)
    lost = second.restore(first.save())
    for _ in range(4):
        second.tick()
    return [each.message.split()[0] for each in lost], second.globals["g"]


@pytest.mark.parametrize(
    "changes",
    [
        [("variable(c, d, e)", "variable(e, new, d, c)")],
        [("main, a, b", "main, b, a")],
        [("(c,", "(k,"), ("c :=", "k :="), ("+ c", "+ k")],
        [("a, b", "b, a"), ("a * 100 + b", "b * 100 + a")],
        [("global variable(1, g)", "# A comment.\nscript, first ()\nglobal variable(7, g)")],
    ],
    ids=["variables reordered", "parameters reordered", "renamed", "names swapped", "moved"],
)
def test_a_script_that_does_the_same_carries_on_with_its_variables(make, lines, changes):
    assert after_edit(make, BEFORE, *changes) == ([], 123)
    assert lines == ["d = 4, e = 9"]


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ("a * 100", "b * 100", ["main"]),
        ("c + inner", "inner + c", ["main"]),
        ("(wait, e", "(wait, wait, e", ["main"]),
        ("wait(2)", "noop", ["main:6"]),
        ("value(d, e)", "value(d, e, c)", ["main:6"]),
    ],
)
def test_a_script_whose_place_or_values_are_in_doubt_is_ended(make, old, new, lost):
    assert after_edit(make, BEFORE, (old, new))[0] == lost


def test_a_block_is_not_mistaken_for_one_that_was_added_before_it(make, lines):
    before = "global variable(1, g)\nscript, main, a, b (new script(wait, g := a))"
    change = "(new script", "(new script(wait, g := a + 1), new script"
    assert after_edit(make, before, change) == ([], 1)


def test_a_subscript_is_not_given_a_blank_for_a_variable_that_was_not_shared(make):
    before = """global variable(1, g)
        script, main, a, b (subscript, use (g := a), new script(wait, use))"""
    assert after_edit(make, before, ("g := a", "g := a + b")) == (["main:2"], 0)


def test_a_placed_script_that_was_only_started_can_gain_a_setting(make):
    before = """global variable(1, g)
        script, main, a, b (subscript, on poke (g := a), wait, on poke)"""
    assert after_edit(make, before, ("a, b", "a, b, c = 7"), ("g := a", "g := a + c")) == ([], 8)


def test_old_code_and_new_never_disagree_about_a_shared_list(make, lines):
    machine = make(BEFORE)
    machine.start("main", 1, 2)
    machine.tick()
    machine.reload(BEFORE.replace("c, d, e", "c, e, d").replace("wait(2)", "wait(3)"))
    assert machine.restore(machine.save()) == []
    machine.tick(), machine.tick()
    assert (lines, machine.globals["g"]) == (["d = 4, e = 9"], 123)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda body: body["places"][0].update(at=9999),
        lambda body: body["places"][0].update(at=-1),
        lambda body: body["places"][0].update(at=2),
        lambda body: body["places"][0].update(source=["file", "line", 0]),
        lambda body: body["threads"][0][2].append(0),
        lambda body: body["threads"][0][2].__setitem__(-1, 5),
        lambda body: body["threads"][0].__delitem__(slice(2, None)),
        lambda body: body["objects"][0][1].pop(),
        lambda body: body["fields"]["Standing"].append("__class__"),
    ],
)
def test_a_call_that_makes_no_sense_is_refused_even_with_the_right_checksum(make, spoil):
    machine = make(BEFORE)
    machine.start("main", 1, 2)
    machine.tick()
    body = json.loads(good := machine.save())["body"]
    spoil(body)
    with pytest.raises(hspeak.SaveError) as caught:
        machine.restore(seal(body, "Machine"))
    assert (caught.value.code, machine.save()) == ("damaged", good)
