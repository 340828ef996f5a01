"""What the run-time part takes from a game, and the errors if the game uses it too."""

import pytest

from tests.lowering.support import Both, main

HUNDRED = ", ".join(f"v{number}" for number in range(100))
RESERVE = "lookup slice(sl:reserve)"


@pytest.mark.parametrize(
    ("body", "rest", "line", "says"),
    [
        ("", "global variable(50000, mine)", 4, "define constant(49999, multitasking global)"),
        ("write global(50000, 1)", "", 2, "needs global 50000"),
        ("", "global variable(7, mine)\ndefine constant(7, multitasking global)", 4, "global 7"),
        ("", "define constant(50001, multitasking global)", 4, "from 0 to 50000"),
        (f"resize extra({RESERVE}, 3)", "", 2, "reserve slice"),
        (f"variable(s), s := {RESERVE}\nset slice extra(s, 0, 1)", "", 3, "reserve slice"),
        ("variable(MT: heap)", "", 2, "start with `mt:`"),
        ("", "script, mt:enter ()", 4, "start with `mt:`"),
        ("", "plotscript, find extra ()", 4, "needs the library's `find extra`"),
        (f"wait\nsubscript, full (variable({HUNDRED}), v99 := 1)", "", 3, "once this is lowered"),
        (f"random choice({'random(1, 2), ' * 30}" * 18 + "wait" + ")" * 18, "", 1, "unfinished"),
    ],
    ids=range(11),
)
def test_a_clash_is_an_error(body, rest, line, says):
    [error] = [each for each in Both(main(body, rest)).lowered.diagnostics if each.is_error]
    assert error.span.line == line
    assert says in f"{error.message} {error.hint}"


def test_the_bit_that_removes_implicit_waits_is_refused():
    both = Both(main(""), "[bits]\nno-implicit-waits = true")
    assert (both.warnings, both.lowered.ok) == ([("no-implicit-waits", 1)], False)


def test_other_uses_of_the_reserve_slice_get_a_warning():
    both = Both(main(f"set parent(create container, {RESERVE}), wait, trace value(1)"))
    assert (both.warnings, both.agreed()) == ([("reserve-slice", 2)], [(1, "1 = 1")])


def test_a_game_can_choose_the_global_and_keeps_everything_else():
    rest = "global variable(50000, mine), define constant(9, multitasking global)"
    body = "new script(wait), wait(3), trace value(mine, read timer(0), read general(101))"
    original, lowered = Both(main(body, rest)).play()
    assert lowered.timed == original.timed
    assert {id: value for id, value in enumerate(lowered.game.globals) if value} == {9: 2}
