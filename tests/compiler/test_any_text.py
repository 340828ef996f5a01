"""Whatever the text, the compiler gives a sound program or errors that can be shown."""

from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from compat.base.text import decode, read_text
from hspeak.language.compiler import tree
from hspeak.reports.diagnostics import as_json, as_lines
from tests.compiler.support import compile_text, in_script

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=200)
PIECES = (
    "( ) , \n begin end script plotscript subscript variable if then else elseif while do for"
    " switch case break return exit assert tracevalue newscript wait x hp main @main @obsolete @"
    ' 1 -1 0x 2nd + -- := == = != && mod $ "a" " # // /* { } ; : - \u201c include defineconstant'
    " globalvariable definescript defineoperator definefunction definetrigger plotscrversion"
)
soup = st.lists(st.sampled_from([*PIECES.split(" "), " ", ",", "(", ")"]), max_size=30).map("".join)
SAMPLES = [read_text(path) for path in sorted(Path(__file__).with_name("mistakes").glob("*.hss"))]


def check(text):
    program = compile_text(text)
    for diagnostic in program.diagnostics:
        assert as_json(diagnostic)["column"] >= 1
        assert "^" in as_lines(diagnostic)[2]
    if program.ok:
        nodes = [node for script in program.scripts for node in tree.walk(script.body)]
        assert not any(isinstance(node, tree.Invalid) for node in nodes)


@SEEDED
@given(st.binary(max_size=200))
def test_any_bytes(data):
    check(decode(data, "game.hss"))


@SEEDED
@given(soup)
def test_any_tokens(text):
    check(text)
    check(in_script(text))


@SEEDED
@given(st.sampled_from(SAMPLES), st.integers(0, 2000), st.integers(0, 20), soup)
def test_any_edit(text, start, length, insertion):
    check(text[:start] + insertion + text[start + length :])
