"""What correct sources compile to."""

import pytest

from hspeak.language.compiler.program import Settings
from tests.compiler.support import codes, compile_text, in_script, outline, small_library


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("1 2", "12"),
        ("010", "10"),
        ("- 0x 1 0", "-16"),
        ("0xFFFFFFFE", "-2"),
        ("-0xFFFFFFFE", "2"),
        ("2 ^ 3 ^ 2", "64"),
        ("-2 ^ 2", "4"),
        ("-7 / 2", "-3"),
        ("-7, mod, 2", "-1"),
        ("(6) and (3) or (8)", "10"),
        ("2147483647 + 1", "-2147483648"),
        ("sqrt(7)", "3"),
        ("1 + 2 + x", "add, 3, x"),
        ("x + 1 + 2", "add, add, x, 1, 2"),
        ("0 * hero x", "0"),
        ("x - - 0", "x"),
        ("x---1", "subtract, x, -1"),
        ("1 && 1", "log_and, 1, 1"),
        ("x << 2", "less_than, x, 2"),
        ("x\n+\nH P", "add, x, hp"),
        ("@main + 1", "add, 32766, 1"),
        ("hero x, begin, 2)", "command 43: hero x, 2"),
    ],
)
def test_expression(expression, expected):
    assert outline(compile_text(in_script(f"return({expression})"))) == f"return, {expected}"


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("increment(x)", "increment x, 1"),
        ("for (x, 1, 2) do (break)", "for x, 1, 2, 1, break, 1"),
        ("if (x) else if (hp) then (exit)", "if, x, then:, else:, if, hp, then:, exit, else:"),
        ("(exit(1))", "exit, 1"),
        (
            "switch (x) do (case (1) case (2) exit, case (3))",
            "switch, x, case, 1, 2, do:, exit, case, 3, do:, case, do:",
        ),
    ],
)
def test_statement(statement, expected):
    assert outline(compile_text(in_script(statement))) == expected


@pytest.mark.parametrize(
    ("argument", "quoted"),
    [("H P  + 1", "H P  + 1"), ("x +\n 1", "x +, 1"), ("current map()", "current map")],
)
def test_macros_quote_the_source(argument, quoted):
    program = compile_text(in_script(f"trace value({argument})"))
    assert program.scope.find("main").body[0].arguments[0].value == quoted


def test_string_escapes():
    program = compile_text(in_script(r'$x + 1 = "\"\x41\n\q#"'))
    assert program.scope.find("main").body[0].arguments[1].value == '"A\n\\q#'


def test_a_game_can_define_an_operator_at_a_new_level():
    text = "define operator(35, less, subtract)\n" + in_script("return(x + 9, less, 2 * 3)")
    assert outline(compile_text(text)) == "return, add, x, 3"


def test_the_library_keeps_its_own_meaning_of_a_name_that_the_game_takes():
    library = small_library("script, dir x (return(1))\nscript, step, dir (return(dir x))\n")
    text = "global variable(1, dir)\nscript, dir x ()\nscript, main (dir x)"
    program = compile_text(text, library=library)
    assert codes(program) == ["hides-library"]
    assert outline(program, "step") == "return, script 32766: dir x"
    assert outline(program) == "script 32764: dir x"


SCRIPTS = "script, a (subscript, inner ())\nscript, b ()\nscript, c ()\nscript, d ()"


def ids(program):
    return {script.spelling: script.id for script in program.scripts}


def test_ids_count_down_from_the_autonumber_entries():
    program = compile_text(f"define script(autonumber, c, 0, 7, d, 0)\n{SCRIPTS}")
    assert ids(program) == {"a": 32765, "inner": 32764, "b": 32763, "c": 32766, "d": 7}


def test_earlier_ids_are_kept_and_never_given_to_another_script():
    earlier = {(0, b"a"): 30000, (30000, b"inner"): 32766, (0, b"gone"): 32765, (0, b"c"): 7}
    text = f"define script(7, d, 0)\n{SCRIPTS}"
    program = compile_text(text, settings=Settings(earlier_ids=earlier))
    assert ids(program) == {"a": 30000, "inner": 32766, "b": 32764, "c": 32763, "d": 7}


def test_without_folding_only_labels_are_folded():
    text = in_script("switch (1 + 1) do (case (1 + 1) exit)")
    program = compile_text(text, settings=Settings(folds=False))
    assert outline(program) == "switch, add, 1, 1, case, 2, do:, exit, case, do:"


def test_unused_variables_are_reported_on_request():
    text = "global variable(1, idle, 2, named)\n" + in_script("new script(wait(x), wait(@named))")
    assert not compile_text(text).diagnostics
    found = compile_text(text, settings=Settings(warns_of_unused=True)).diagnostics
    assert [each.span.spelling for each in found] == ["idle", "hp"]
