"""Generated games play as the naive models in model/ say that they should."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.properties.crowds import crowds, endings
from tests.properties.model.legacy import Legacy
from tests.properties.model.multitasking import Multitasking
from tests.properties.programs import play, programs
from tests.properties.scenes import THEMES, scenes

thorough = settings(max_examples=settings().max_examples * 3)
SUBJECTS = {"box": "box", "box-closed": "box", "map": "map", "battle": "formation"}


def assert_same(played, model):
    assert played.timed == model.traces
    events = [each for each in played.events if each.kind in SUBJECTS]
    told = [(each.tick, each.kind, each.details[SUBJECTS[each.kind]]) for each in events]
    assert told == model.events
    assert sum(fault.count for fault in played.faults if fault.is_error) == model.errors


@thorough
@given(st.one_of(programs(threads=False), programs()))
def test_legacy_mode_equals_a_stack(program):
    assert_same(play(program, legacy=True), Legacy(program).play())


@thorough
@given(programs(wants=False, triggers=False))
def test_threads_equal_a_list(program):
    assert_same(play(program), Multitasking(program).play())


@thorough
@given(programs(introspection=False))
def test_threads_with_triggers_and_wants_equal_a_list(program):
    assert_same(play(program), Multitasking(program).play())


@thorough
@given(crowds())
def test_threads_that_crowd_one_another_equal_a_list(program):
    assert_same(play(program), Multitasking(program).play())


@pytest.mark.parametrize("theme", THEMES)
@settings(max_examples=settings().max_examples // 5)
@given(data=st.data())
def test_scenes_on_one_theme_equal_a_list(theme, data):
    program = data.draw(scenes(theme))
    assert_same(play(program), Multitasking(program).play())


@settings(max_examples=settings().max_examples // 2)
@given(endings())
def test_games_that_end_reset_and_load_equal_the_model_that_their_own_bit_picks(program):
    model = Multitasking if program.bits.get(111, True) else Legacy
    assert_same(play(program), model(program).play())
