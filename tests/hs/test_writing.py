"""The bytes that are written, and the round trip through them."""

import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compat.files.lumps import parse_lumps
from hspeak.language.compiler.symbols import Effect
from hspeak.targets.hs.indexes import read_command_name
from hspeak.targets.hs.listing import describe_scripts
from hspeak.targets.hs.reader import read_program
from hspeak.targets.hs.writer import for_engine, write_program
from tests.compiler.support import codes, compile_text, in_script, outline, small_library


def written(text, **options):
    program = for_engine(compile_text(text))
    assert program.ok, program.diagnostics
    return write_program(program, **options)


def test_the_layout_of_a_script():
    data = written('script, t, n (if (n > 5) then ($1="Hi"))', debug_info=False)
    lump = parse_lumps(data, "t.hs")["32766.hsz"]
    assert struct.unpack("<hhhhihhhiHi", lump[:28]) == (32, 1, 1, 3, 172, 0, 0, 0, 2, 0, 0)
    nodes = (
        "2 0 1 29  4 0  1 5  5 13 2 4 6  1 1  1 0  6 251 2 13 15  2 5 1 17  2 6 0  2 4 3 8 22 26"
    )
    assert lump[32:] == struct.pack("<36i", *map(int, nodes.split()), 2) + b"Hi\0\0"


def test_the_indexes():
    data = written("plotscript, Ring Bell, a, b = 5 (wait(a), subscript, in ())")
    lumps = parse_lumps(data, "t.hs")
    assert data.startswith(b"HS\0\0")
    assert lumps["hs"] == b"HamsterSpeak\n3W \n1\n3U \n3\n1\n"
    assert lumps["scripts.txt"].split() == b"ringbell 32766 2 0 5 ringbell<-in 32765 0".split()
    records = (4, 44, 32766, 1, 8, b"ringbell", 0, 32765, -1, 2, b"in", 32766)
    assert lumps["scripts.bin"] == struct.pack("<hh" + "hhh36sh" * 2, *records)
    assert read_command_name(lumps["commands.bin"], 43) == "herox"


def test_positions_and_names_lead_back_to_the_source():
    text = (
        "global variable(4, Gold)\nscript, Pay Up, The Cost, begin\n  wait(gold -- the cost)\nend"
    )
    program = read_program(written(text), "t.hs")
    script = program.scope.find("payup")
    (call,) = script.body
    places = [(str(node.span), node.span.spelling) for node in (call, *call.arguments)]
    assert places == [("game.hss:3", "wait"), ("game.hss:3", "--")]
    assert (script.spelling, script.locals[0].spelling) == ("Pay Up", "The Cost")
    assert (program.scope.find("gold").id, program.library_version) == (4, "3U ")
    assert script.effect is Effect.WAITS


def test_without_positions_the_source_is_named_after_the_script():
    program = read_program(written("script, Pay Up (wait(1))", debug_info=False), "t.hs")
    assert program.scope.find("payup").body[0].span.source.name == "payup"


def test_blocking_script_is_left_out():
    data = written(in_script("blocking script, if (x) then (blocking script, exit)"))
    assert outline(read_program(data, "t.hs")) == "if, x, then:, exit, else:"


@pytest.mark.parametrize(
    "statement", ["new script(wait(1))", "wait for script(x)", "x := current script", "_assert(1)"]
)
def test_what_the_engine_lacks_is_an_error(statement):
    assert codes(for_engine(compile_text(in_script(statement)))) == ["not-in-engine"]


def test_a_library_script_that_needs_threads_matters_only_if_called():
    library = small_library("script, inner (exit thread)\nscript, outer (inner)\n")
    program = for_engine(compile_text("script, main ()", library=library))
    assert (program.ok, [script.spelling for script in program.scripts]) == (True, ["main"])
    (error,) = for_engine(compile_text("script, main (outer)", library=library)).diagnostics
    assert error.span.spelling == "outer"


@pytest.mark.parametrize(
    ("condition", "test"),
    [("x", "not, x"), ("x == 2", "not_equal, x, 2"), ("x >= 2", "less_than, x, 2")],
)
def test_our_assert_is_written_in_the_engine_s_commands(condition, test):
    program = read_program(written(in_script(f"assert({condition})")), "t.hs")
    (check,) = program.scope.find("main").body
    assert outline(program).startswith(f"if, {test}, then:")
    assert [call.target.id for call in check.then] == [466, 566]
    assert check.then[0].arguments[0].value == f"game.hss:2: assert({condition})"


def survives(text):
    original = compile_text(text)
    return describe_scripts(read_program(written(text), "t.hs")) == describe_scripts(original)


@pytest.mark.parametrize(
    "body",
    [
        "if (x) then ()" + " elseif (x) then (exit)" * 3000,
        "hp := x" + " + x" * 5000,
        "do (" * 199 + ")" * 199,
    ],
    ids=["elseif", "sum", "nesting"],
)
def test_the_deepest_trees_survive(body):
    assert survives(in_script(body))


def combine(*templates):
    """Fills each `{}` of a template from the strategies that follow it."""
    return st.one_of(st.builds(text.format, *parts) for text, *parts in templates)


variables = st.sampled_from(["x", "hp", "gold", "own"])
operators = st.sampled_from(["+", "--", "*", "==", "<", "&&", "||", "^^", ",xor,"])
values = st.recursive(
    variables | st.integers(-(2**31), 2**31 - 1).map(str) | st.sampled_from(["@gold", "hero x()"]),
    lambda value: combine(
        ("({} {} {})", value, operators, value),
        ("({} += {})", variables, value),
        ("inner({})", value),
        ("not({})", value),
    ),
    max_leaves=4,
)
blocks = st.recursive(
    combine(
        ("{} := {}", variables, values),
        ('$x = "{}"', st.text("ab \xe9", max_size=5)),
        ("trace value({}, x)", values),
        ("{}({})", st.sampled_from(["return", "exit", "break", "continue", "wait"]), values),
    ),
    lambda block: combine(
        ("{}\n{}", block, block),
        ("if ({}) then ({}) else ({})", values, block, block),
        ("while ({}) do ({})", values, block),
        ("for ({}, 1, {}) do ({})", variables, values, block),
        ("switch ({}) do (case (1, x) do ({}) case (2, else) do ({}))", values, block, block),
        ("do ({})", block),
    ),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(blocks)
def test_any_program_survives(block):
    assert survives(
        "global variable(9, gold)\n" + in_script(f"subscript, inner, own (\n{block}\n)")
    )
