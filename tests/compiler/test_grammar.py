"""The grammar, and the surface trees that it builds."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from hspeak.language.compiler.program import Compiler
from hspeak.language.syntax import grammar
from hspeak.language.syntax.lexer import build_lexer
from hspeak.language.syntax.surface import Bracket
from hspeak.language.syntax.tokens import Kind, Token
from tests.compiler.support import LIBRARY, in_script, sources


class Complaints(list):
    def warning(self, message, *arguments):
        self.append(message % arguments)

    error = critical = warning

    def debug(self, *arguments):
        pass


@pytest.mark.parametrize("levels", [1, 8, 24])
def test_the_grammar_has_no_conflicts(levels):
    parser = grammar.build_parser(levels, complaints := Complaints())
    assert complaints == []
    # PLY says nothing of a conflict between two of the same precedence, but leaves a hole.
    assert all(None not in actions.values() for actions in parser.action.values())


def test_the_stored_tables_are_those_of_the_grammar():
    cure = f"python -m hspeak.language.syntax.grammar > {grammar.TABLES}"
    is_current = grammar.TABLES.read_text().strip() == grammar.tables_as_json()
    assert is_current, cure


def test_a_conflict_would_be_noticed(monkeypatch):
    monkeypatch.setitem(grammar.EXPRESSIONS, "expression : NUMBER NUMBER", tuple)
    grammar.build_parser(8, complaints := Complaints())
    assert "1 shift/reduce conflict" in complaints


def test_the_token_rules_are_sound():
    build_lexer(complaints := Complaints())
    # There is no need of one: `t_STRAY` matches any character.
    assert complaints == ["No t_error rule is defined"]


def hspeak(options, *arguments, **environment):
    command = [sys.executable, "-B", *options, "-m", "hspeak", *arguments]
    root, environment = Path(__file__).parents[2], os.environ | environment
    return subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)


def test_the_grammar_survives_the_stripping_of_docstrings(tmp_path):
    (source := tmp_path / "game.hss").write_text(in_script("wait(x + 1)"))
    result = hspeak(["-OO"], "check", source)
    assert (result.returncode, "no errors" in result.stderr) == (0, True), result.stderr


def test_a_small_game_runs_from_the_cache_without_ply(tmp_path):
    # `get menu max rows` is a script of the library.
    body = "if (x) then (get menu max rows(x)), trace value(x)"
    (source := tmp_path / "game.hss").write_text(in_script(body))
    cold, warm = (
        hspeak(["-X", "importtime"], "run", source, HSPEAK_CACHE=str(tmp_path)) for _ in range(2)
    )
    assert (cold.stdout, warm.stdout) == ("x = 0\n", "x = 0\n")
    assert ("ply.yacc" in cold.stderr, "ply.yacc" in warm.stderr) == (True, False)


def surface(text):
    compiler = Compiler(LIBRARY)
    return compiler.surface(compiler.compile(sources(text)).sources[-1])


def shape(node):
    """A node's kind and parts, with `?` for what is in error and `_` for a missing bracket."""
    if isinstance(node, Token):
        return "?" * (node.kind is Kind.INVALID) + node.spelling
    if isinstance(node, Bracket):
        return f"({shape(node.items)})" if node.opener else "_" + shape(node.items)
    parts = " ".join(shape(part) for part in node if part not in (None, []))
    return parts if isinstance(node, list) else f"{type(node).__name__}[{parts}]"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("H P := 0x10 + x * 2", "Infix[H P := Infix[0x10 + Infix[x * 2]]]"),
        ("x, mod, 2 -- 1", "Infix[Infix[x mod 2] -- 1]"),
        ("wait, (1), x (2), wait", "Call[wait (1)] x Grouping[( 2 )] wait"),
        ('$x + 1 + "a"', 'StringForm[$ Infix[x + 1] + "a"]'),
        ("x := new script, begin, wait, end", "Infix[x := Block[new script (wait)]]"),
        (
            "if (x) then (1) else if (hp) else (2)",
            "If[if (x) Clause[then (1)] If[else if (hp) Clause[else (2)]]]",
        ),
        ("for (x, 1, 2) do (break)", "Do[for (x 1 2) Clause[do (Jump[break _])]]"),
        (
            "switch (x) do (case (1, else) if (x) then () else () else (2))",
            "Do[switch (x) Clause[do ("
            "CaseClause[case (1 else) If[if (x) Clause[then ()] Clause[else ()]]] Clause[else (2)]"
            ")]]",
        ),
        (
            "variable(y), s (1), subscript, s, a = 1 (a (2))",
            "List[variable (y)] Call[s (1)] Script[subscript s ParameterEntry[a = 1] "
            "(a Grouping[( 2 )])]",
        ),
        # Mistakes.
        ("wiat(1), x +", "Call[?wiat (1)] Infix[x + ?+]"),
        ("while (x) then (1)", "Do[while (x) MissingClause[then (1)]]"),
        ("if, x", "If[if _ MissingClause[_]] x"),
        ("1, else (2), 3", "1 Orphan[Clause[else (2)]] 3"),
        ("wait(1\n2", "Call[wait (1)] 2"),
        ("variable(a := 1\nb)", "List[variable (a FaultyEntry[:= 1] b)]"),
    ],
)
def test_the_tree_of_a_body(body, expected):
    found = shape(surface(in_script(body)).blocks[0].body.items)
    for ending in "Expression", "Statement", "Declaration":
        found = found.replace(ending, "")
    assert found == expected


def test_a_list_carries_on_at_the_line_after_a_mistake():
    [block] = surface("define constant, begin\n1, a\n2 + 3, b\n4, c\n5\nend").blocks
    expected = "NumberedName[1 a] FaultyEntry[2 + 3 b] NumberedName[4 c] FaultyEntry[5]"
    assert shape(block.entries.items) == expected


def test_a_file_keeps_its_comments_and_includes():
    file = surface('# One\ninclude, gone.hss # Two\nscript, a (\n$1 = "# no" # Three\n)\n  # Four')
    comments = [(each.line, each.spelling) for each in file.comments]
    assert comments == [(1, "# One"), (2, "# Two"), (4, "# Three"), (6, "# Four")]
    assert [(each.text, each.column) for each in file.includes] == [("gone.hss", 10)]
    assert [(each.name.spelling, each.body.closer.line) for each in file.blocks] == [("a", 5)]
