"""Compiled code computes what a plain evaluator does."""

from hypothesis import given, reject, settings

from scheduler.limits import Limits
from tests.properties.calculations import calculations
from tests.properties.model.calculator import Calculator
from tests.properties.model.evaluator import TooLong
from tests.properties.programs import play


@settings(max_examples=settings().max_examples * 2)
@given(calculations())
def test_compiled_code_equals_a_plain_evaluator(program):
    try:
        model = Calculator(program, most_passes=400).play()
    except TooLong:
        reject()
    played = play(program, ticks=model.tick + 2, limits=Limits(budget=100_000))
    assert played.timed == model.traces
    assert sum(fault.count for fault in played.faults) == model.errors
