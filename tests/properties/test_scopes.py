"""Branches, `finally`, claims, skipping and maps do as the model does, and keep their promises."""

import tempfile
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.embedding.test_waiting_places import Watched, check_every_tick, write_game
from tests.properties.cutscenes import THEMES, cutscenes
from tests.properties.model.legacy import Legacy
from tests.properties.model.scopes import Scopes
from tests.properties.programs import ARMED, SECTIONS, TIDIED, play, programs, story
from tests.properties.test_against_models import assert_same

any_cutscene = st.sampled_from([*THEMES]).flatmap(cutscenes)


def share(percent):
    return settings(max_examples=settings().max_examples * percent // 100)


@share(50)
@given(programs(sections=SECTIONS))
def test_whole_games_equal_the_model(program):
    assert_same(play(program), Scopes(program).play())


@pytest.mark.parametrize("theme", THEMES)
@share(12)
@given(data=st.data())
def test_cutscenes_on_one_theme_equal_the_model(theme, data):
    program = data.draw(cutscenes(theme))
    assert_same(play(program), Scopes(program).play())


@share(20)
@given(programs(sections=SECTIONS))
def test_legacy_mode_tidies_up_and_waits_until_and_refuses_the_rest(program):
    assert_same(play(program, legacy=True), Legacy(program).play())


@share(30)
@given(
    programs(
        threads=False, blocking="all", bits=(10, 34, 110), sections=["finally", "until", "claims"]
    )
)
def test_with_blocking_script_everywhere_multitasking_still_equals_legacy(program):
    assert story(play(program, legacy=False)) == story(play(program, legacy=True))


@share(15)
@given(programs(sections=SECTIONS, triggers=False), st.integers(1, 20))
def test_no_branch_outlives_its_script_and_every_armed_finally_runs_once(program, ticks):
    with tempfile.TemporaryDirectory() as folder:
        game = Watched(write_game(folder, program.source, program.toml, program.keys), True)
        while ticks > 0 or game.running:
            for script in game.running if (ticks := ticks - 1) < 0 else ():
                script.kill()
            game.tick()
            assert all(thread.script.alive for thread in game.engine.scheduler)
    said = Counter(tuple(line.split(", value = ")) for line in game.seen)
    armed, tidied = (
        {at: count for (at, value), count in said.items() if value == str(mark)}
        for mark in (ARMED, TIDIED)
    )
    assert armed == tidied


@share(10)
@given(st.one_of(any_cutscene, programs(sections=SECTIONS)))
def test_a_save_in_any_tick_carries_on_the_same(program):
    with tempfile.TemporaryDirectory() as folder:
        game = write_game(folder, program.source, program.toml, program.keys)
        check_every_tick(game, True, lambda _: False, 14)
