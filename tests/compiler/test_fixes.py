"""A diagnostic's `fix`, put in place of its span, leaves nothing to report."""

import pytest

from tests.compiler.support import compile_text, in_script

IN_SCRIPTS = {
    "wiat(1)": "wait(1)",
    "x := hp-1": "x := hp -- 1",
    "x := 1 - hp": "x := 1 -- hp",
    "wait 5": "wait(5)",
    "if (x != 1) then ()": "if (x <> 1) then ()",
    "if (x =< 1) then ()": "if (x <= 1) then ()",
    "x++": "x += 1",
    "walk hero(me,, up, 1)": "walk hero(me, up, 1)",
    "wait // a moment": "wait # a moment",
    "wait\x07": "wait",
    "$1 = \u201chello\u201d": '$1 = "hello"',
    "if (x) then begin\nwait\nend": "if (x) then, begin\nwait\nend",
}
FILES = {
    **{in_script(wrong): in_script(right) for wrong, right in IN_SCRIPTS.items()},
    "script ring bell, begin\nend": "script, ring bell, begin\nend",
    "script, ring\n  wait\nend": "script, ring, begin\n  wait\nend",
    "scirpt, ring (wait)": "script, ring (wait)",
    "script, ring, a = 1, b (wait)": "script, ring, a = 1, b = 0 (wait)",
}


@pytest.mark.parametrize(("wrong", "right"), FILES.items())
def test_a_fix_mends_its_mistake(wrong, right):
    [found] = compile_text(wrong).diagnostics
    assert wrong[: found.span.start] + found.fix + wrong[found.span.end :] == right
    assert not compile_text(right).diagnostics


@pytest.mark.parametrize("body", ["x = 1", "x := hp and 1", "wait abs(1)", "/* a\nb */"])
def test_there_is_no_fix_where_it_would_be_a_guess_or_only_half_of_one(body):
    assert [each.fix for each in compile_text(in_script(body)).diagnostics] == [None]
