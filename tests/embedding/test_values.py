"""A value reaches a script as it is, or not at all."""

import sys
from decimal import Decimal
from fractions import Fraction

import pytest

from hspeak import Done, Game, UsageError
from scheduler import wait


class Index:
    def __index__(self):
        return 7


class Scalar:
    """As NumPy's are."""

    shape = ()

    def __init__(self, value):
        self.item = lambda: value

    def __bool__(self):
        return bool(self.item())

    item = None


FRACTIONS = 0.55, Decimal("-0.5"), Fraction(1, 3), Scalar(0.5)
SOURCE = """global variable(1, g, 2, a)
    script, lists (a := [1])
    script, echo, n (return(n))
    script, calls (return(give))
    script, waits (return(await it))
    script, lamp, n = 0 (subscript, on poke, m (n := m))"""


def result_of(machine, script):
    for _ in range(2):
        machine.tick()
    for problem in machine.problems:
        assert (problem.line > 0, script.result) == (True, None)
        raise problem.cause
    return script.result


def through_a_global(machine, value):
    machine.globals["g"] = value
    return machine.globals["g"]


def through_a_variable(machine, value):
    lamp = machine.place("lamp")
    lamp["n"] = value
    return lamp["n"]


def through_a_message(machine, value):
    lamp = machine.place("lamp")
    machine.broadcast("poke", value)
    machine.tick()
    return lamp["n"]


def through_a_list(machine, value):
    machine.globals["a"] = [value]
    return machine.globals["a"][0]


WAYS = {
    "global": through_a_global,
    "variable": through_a_variable,
    "message": through_a_message,
    "list": through_a_list,
    "declared": lambda machine, value: machine.declare_global("d", value) or machine.globals["d"],
    "setting": lambda machine, value: machine.place("lamp", n=value)["n"],
    "argument": lambda machine, value: result_of(machine, machine.start("echo", value)),
    "result": lambda machine, value: result_of(machine, machine.start("calls")),
    "wait": lambda machine, value: result_of(machine, machine.start("waits")),
}


@pytest.fixture
def giving(make):
    machine, given = make(), []
    machine.command(lambda: given[-1], "give")
    machine.wait_command(lambda: given[-1], "await it")
    machine.load_string(SOURCE)
    return lambda value: given.append(value) or machine


@pytest.mark.parametrize("way", WAYS)
def test_a_whole_number_of_any_type_is_that_number(giving, way):
    for value in (7.0, Decimal(7), Fraction(14, 2), 7 + 0j, Index(), Scalar(7.0), -(2**31)):
        if way == "declared" and type(value) is float:
            continue
        number = WAYS[way](giving(value), value)
        assert (type(number), number) == (int, value if type(value) is int else 7)
        if way == "declared":
            break


@pytest.mark.parametrize("way", WAYS)
def test_a_value_that_cannot_be_held_is_an_error(giving, way):
    too_big = 2**31, -(2**31) - 1, 2.0**40, 10 ** (sys.get_int_max_str_digits() + 1)
    odd = float("nan"), float("inf"), Decimal("NaN"), Decimal("1e999999"), 1j
    text = ["7"] * (way not in ("declared", "wait"))
    for value in (*FRACTIONS * (way != "wait"), *too_big, *odd, *text):
        if way == "declared" and type(value) is float:
            continue
        machine = giving(value)
        machine.problems.clear()
        machine.run.core.faults.forget()
        with pytest.raises(UsageError, match="cannot hold") as caught:
            WAYS[way](machine, value)
        assert caught.value.code == "bad-value"


@pytest.mark.parametrize(
    ("outcome", "result"), [(3, 3), (1, 1), (True, 0), (Scalar(True), 0), (Done(True), 1)]
)
def test_a_wait_gives_what_it_returns(giving, outcome, result):
    assert WAYS["wait"](giving(outcome), outcome) == result


@pytest.mark.parametrize("outcome", ["yes", "7", *FRACTIONS])
def test_text_or_a_fraction_only_ends_a_wait(giving, outcome):
    assert WAYS["wait"](giving(outcome), outcome) == 0
    with pytest.raises(UsageError, match="cannot hold"):
        WAYS["wait"](giving(Done(outcome)), outcome)


def test_a_wait_can_give_an_object(giving):
    machine = giving(thing := object())
    assert machine.lookup(WAYS["wait"](machine, thing)) is thing


@pytest.mark.parametrize("tag", [-5, 0, 1, 99_999])
def test_a_tag_that_cannot_be_set_is_an_error(make, tag):
    with pytest.raises(UsageError, match=f"tag {tag} cannot"):
        make(kind=Game).set_tag(tag)


def test_a_coroutine_cannot_wait_for_part_of_a_tick():
    wait(2.0)
    with pytest.raises(ValueError, match="whole number of ticks"):
        wait(0.5)
