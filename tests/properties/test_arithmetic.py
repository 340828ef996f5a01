"""Compiled code computes what a plain evaluator does."""

from itertools import product, zip_longest

import pytest
from hypothesis import Phase, given, reject, settings

from scheduler.limits import Limits
from tests.properties.calculations import COMPARISONS, OPERATORS, UNARY, calculations, is_folded
from tests.properties.model.calculator import Calculator
from tests.properties.model.evaluator import HIGHEST, LOWEST, TooLong
from tests.properties.programs import play
from tests.properties.tree import Assign, Call, If, Operation, Program, Script

EDGES = (0, 1, -1, 2, -7, 2**30, HIGHEST, LOWEST)


def assert_same(program, model):
    played = play(program, ticks=model.tick + 2, limits=Limits(budget=100_000))
    for compiled, evaluated in zip_longest(played.timed, model.traces):
        assert compiled == evaluated
    assert sum(fault.count for fault in played.faults) == model.errors


@settings(max_examples=settings().max_examples * 3 // 2, phases=[Phase.generate])
@given(calculations())
def test_compiled_code_equals_a_plain_evaluator(program):
    try:
        model = Calculator(program, most_passes=1000).play()
    except TooLong:
        reject()
    assert_same(program, model)


@pytest.mark.parametrize("operator", [*OPERATORS, *UNARY])
def test_each_operator_at_every_edge_and_in_every_position(operator):
    if operator in UNARY:
        expressions = [Call(operator, (each,)) for each in ("a", Operation("a", "+", "b"))]
    else:
        pairs = [("a", "b"), *product("a", EDGES), *product(EDGES, "a")]
        pairs = [(left, right) for left, right in pairs if not is_folded(left, operator, right)]
        expressions = [Operation(left, operator, right) for left, right in pairs]
    body = []
    for number, expression in enumerate(expressions):

        def say(value, number=number):
            return Call("say", (number, value))

        body += [say(expression), Assign("g0", ":=", expression), say("g0")]
        body += [If(expression, (say(1),)), If(Call("not", (expression,)), (say(0),))]
        # What the compiler believes of its range shows in what is done with it next.
        body += [say(Operation(expression, *then)) for then in (("+", 1), ("--", 1), ("/", 2))]
    calls = [Call("s1", (a, b)) for at, a in enumerate(EDGES) for b in (a, *EDGES[at % 2 :: 2])]
    program = Program((Script("main", tuple(calls)), Script("s1", tuple(body))))
    assert_same(program, Calculator(program, most_passes=0).play())


@pytest.mark.parametrize("comparison", COMPARISONS)
def test_what_a_test_shows_about_a_variable_holds_right_up_to_its_bound(comparison):
    def probes(variable):
        """With the variable at 4, 5 or 6, some of these only just wrap, and some only just not."""
        sums = [Operation(variable, "+", HIGHEST - each) for each in range(3, 7)]
        sums += [Operation(LOWEST + each, "--", variable) for each in range(3, 7)]
        sums += [Operation(Operation(variable, "--", each), "/", 2) for each in range(4, 8)]
        return tuple(Call("say", each) for each in enumerate(sums))

    test = Operation("a", comparison, 5)
    body = [If(each, probes("a"), probes("a")) for each in (test, Call("not", (test,)))]
    for one, other in ((4, 6), (6, 4)):
        body += [If(test, (Assign("b", ":=", one),), (Assign("b", ":=", other),)), *probes("b")]
    calls = tuple(Call("s1", (a, 0)) for a in (4, 5, 6))
    program = Program((Script("main", calls), Script("s1", tuple(body))))
    assert_same(program, Calculator(program, most_passes=0).play())
