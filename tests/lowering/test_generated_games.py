"""A generated game, lowered and run in legacy mode, tells the story of the original."""

from dataclasses import replace
from math import inf

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.lowering.support import MEANT, Both
from tests.properties.cutscenes import THEMES, cutscenes
from tests.properties.programs import SECTIONS, programs, story
from tests.support import run_compiled


def share(percent):
    """Each example compiles the run-time part too, so there are fewer than usual."""
    return settings(max_examples=settings().max_examples * percent // 100)


def with_one_role_each(program):
    """Give every trigger a plotscript of its own, so that fewer runs end in a difference."""
    scripts = {script.name: script for script in program.scripts}

    def own(name, role):
        if not isinstance(name, str):
            return name
        scripts[f"{name} {role}"] = replace(scripts[name], name=f"{name} {role}")
        return f"{name} {role}"

    maps = [
        replace(
            map,
            after_battle=own(map.after_battle, "battle"),
            on_keypress=own(map.on_keypress, "key"),
        )
        for map in program.maps
    ]
    game_over = own(program.game_over, "over")
    return replace(program, maps=tuple(maps), game_over=game_over, scripts=tuple(scripts.values()))


def check(program):
    """They agree up to the first tick in which the run of the source says that they cannot."""
    both = Both(program.source + MEANT, program.toml)
    options = {"keys": program.keys, "ticks": program.ticks, "faults": True}
    original = run_compiled(both.data, both.original, **options)
    lowered = run_compiled(both.data, both.lowered, **options)
    assert (original.game.multitasking, lowered.game.multitasking) == (True, False)
    end = min((it.tick for it in original.faults if it.code == "differs-in-engine"), default=inf)
    assert until(end, lowered) == until(end, original)


def until(end, run):
    """A box goes up before a want of the same tick is served, so events are put in one order."""
    traces, events = ([each for each in told if each[0] < end] for told in story(run))
    return traces, sorted(events, key=lambda event: (event[0], "text box" not in event[1]))


@share(8)
@given(programs(triggers=False, wants=False, bits=(10, 33)))
def test_scripts_that_start_pause_kill_and_await_one_another(program):
    check(program)


@share(4)
@given(programs(threads=False, blocking="all", bits=(10, 33, 34)))
def test_blocking_scripts_alone(program):
    check(program)


@share(8)
@given(programs(introspection=False, blocking="all", bits=(10, 34)).map(with_one_role_each))
def test_blocking_triggers_that_start_free_scripts(program):
    check(program)


@share(8)
@given(programs(wants=False, bits=(10, 33)))
def test_with_triggers(program):
    check(program)


@share(24)
@given(programs(bits=(10, 33, 34)).map(with_one_role_each))
def test_with_triggers_and_wants(program):
    check(program)


@share(5)
@given(programs(bits=(10, 33, 34), sections=tuple(SECTIONS)).map(with_one_role_each))
def test_with_scenes(program):
    check(program)


@share(8)
@given(st.sampled_from([*THEMES]).flatmap(cutscenes))
def test_branches_that_contend_for_one_thing(program):
    # A game with no implicit waits is refused.
    check(replace(program, bits=program.bits | {110: False}))
