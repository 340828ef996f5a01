"""Text in a game for the engine: what becomes plain, and what is refused."""

import pytest

from hspeak import Machine
from tests.cli.fixture import hspeak as hspeak

TYPOGRAPHIC = "It\u2019s \u201chot\u201d \u2013 ok\u2026 cafe\u0301"


def tracing(text):
    return f'plotscript, main (trace($0="{text}"))'


def test_typographic_signs_become_plain_however_the_game_is_run(hspeak):
    hspeak("-k", "a.hss", a_hss=tracing(TYPOGRAPHIC))
    hspeak("lower", "--threads", "a.hss", "-o", "b.hss")
    for target in "a.hss", "a.hs", "b.hss":
        assert hspeak("run", target).out == 'It\'s "hot" - ok... caf\xe9\n'


@pytest.mark.parametrize("command", ["run", "check", "-k"])
def test_any_other_character_is_an_error_that_names_it(hspeak, command):
    status, *said = hspeak(command, "a.hss", a_hss=tracing("5 \u20ac"))
    assert (status, "`\u20ac` (U+20AC, euro sign)" in "".join(said)) == (1, True)


def test_a_machine_keeps_every_character():
    machine = Machine(on_trace=(traces := []).append)
    machine.load_string(tracing(f"{TYPOGRAPHIC} \u20ac"))
    machine.start("main")
    machine.update(0)
    assert traces == [f"{TYPOGRAPHIC} \u20ac"]


def test_a_composed_and_a_decomposed_letter_are_the_same_in_a_name(hspeak):
    source = "script, caf\xe9 (trace value(1))\nplotscript, main (CAFE\u0301)"
    assert hspeak("run", "a.hss", a_hss=source).out == "1 = 1\n"
