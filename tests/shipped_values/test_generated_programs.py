"""A generated program gives one trace in a naive model, in a run, and lowered."""

from hypothesis import Phase, assume, given, settings

from tests.lowering.support import Both
from tests.properties.model.evaluator import TooLong
from tests.properties.model.values import LegacyWithValues, MultitaskingWithValues
from tests.properties.programs import play
from tests.properties.value_programs import value_programs
from tests.properties.value_tree import KINDS, RECORDS
from tests.shipped_values.support import LoweredGame, collect_at_every_chance

CLEARING = """
plotscript, clear, begin
  {}
  tg := "", eg := none, pg := none, lg := [], wg := [], mg := [], ag := []
end
"""
KILLING = """
  variable(other)
  while (other := next script(current script)) do (kill script(other, true))
  while ((other := first script) <> current script) do (kill script(other, true))
"""
#: Each global's empty list, and the keys of each record's fields.
ALWAYS_THERE = sum(kind.startswith("[") for kind in KINDS) + len(RECORDS)


def modelled(program):
    try:
        return (MultitaskingWithValues if program.bits[111] else LegacyWithValues)(program).play()
    except TooLong:
        return None


def assert_same(played, model):
    assert played.timed == model.traces
    assert sum(fault.count for fault in played.faults if fault.is_error) == model.errors


def lowered(program):
    threads = program.bits[111]
    source = program.source + CLEARING.format(KILLING * threads)
    both = Both(source, program.toml, legacy=not threads)
    assert both.lowered.ok
    collect_at_every_chance(both.lowered)
    return both


def check_lowered(program):
    assume(model := modelled(program))
    game = LoweredGame(lowered(program))
    game.game.play(program.ticks)
    assert_same(game.played, model)
    if not program.bits[111]:
        # Nothing can be killed, so every script must be left to end.
        game.game.play(2000)
    game.run("clear")
    assert game.values_in_use() == ALWAYS_THERE


def share(percent):
    """Each example is a whole game, which would take far too long to shrink."""
    return settings(max_examples=settings().max_examples * percent // 100, phases=[Phase.generate])


@share(20)
@given(value_programs() | value_programs(threads=False))
def test_a_run_equals_the_model(program):
    assume(model := modelled(program))
    assert_same(play(program), model)


@share(4)
@given(value_programs())
def test_lowered_it_equals_the_model_and_leaves_nothing(program):
    check_lowered(program)


@share(3)
@given(value_programs(threads=False))
def test_so_it_does_in_legacy_mode(program):
    check_lowered(program)
