"""The promise of section 5: setting the bit changes nothing while every script is blocking."""

from hypothesis import given

from tests.properties.programs import play, programs, story


@given(programs(threads=False, blocking="all", bits=(10, 34, 110)))
def test_with_blocking_script_everywhere_multitasking_equals_legacy(program):
    assert story(play(program, legacy=False)) == story(play(program, legacy=True))
