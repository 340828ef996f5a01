"""After an edit a `Compiler` does only the work that it must, and gives what a new one would."""

import re
from dataclasses import fields, replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compat.base.text import read_text
from hspeak.language.compiler import tree
from hspeak.language.compiler.bodies import BodyBuilder
from hspeak.language.compiler.program import Compiler
from hspeak.language.compiler.symbols import Constant, Symbol
from hspeak.language.syntax import reading, terminals
from hspeak.language.syntax.source import Span
from hspeak.language.syntax.surface import walk
from tests.compiler.support import LIBRARY, codes, sources

GAME = """\
# A game.
define constant(5, lives)
global variable(1, gold)

script, pay, price = 1, begin
  gold -= price  # No credit.
  gold == 0
end

script, nap, begin
  if (gold) then (pay(2)) else (trace value(@main))
end

plotscript, main, i, begin
  for (i, 1, lives) do (nap)
end
"""
THREADS = """
script, crowd, i, begin
  for (i, 1, 3) do (new script(nap, pay(i)))
  kill script(helper)
  subscript, helper, n = lives (i += n)
end
"""


@pytest.fixture
def work(monkeypatch):
    """Compiles some texts in turn. Gives the last program, and what was done for it."""
    done = {}

    def watch(owner, name, step, text_of):
        real = getattr(owner, name)

        def watched(first, *rest):
            done[step].append(re.search(r"(?<=, )\w+", text_of(first))[0])
            return real(first, *rest)

        monkeypatch.setattr(owner, name, watched)

    def compile_each(*texts):
        compiler = Compiler(LIBRARY)
        for text in texts[:-1]:
            compiler.compile(sources(text))
        done.update(lexed=[], skimmed=[], parsed=[], built=[])
        watch(reading, "Lexer", "lexed", lambda section: section.text)
        watch(reading, "skim", "skimmed", lambda block: block.tokens[0].line_text)
        watch(terminals, "parse", "parsed", lambda block: block.tokens[0].line_text)
        watch(BodyBuilder, "build", "built", lambda it: f", {it.outline.script.spelling}")
        program = compiler.compile(sources(texts[-1]))
        return program, {step: " ".join(names) for step, names in done.items()}

    return compile_each


@pytest.mark.parametrize(
    ("old", "new", "read", "compiled"),
    [
        ("", "", "", ""),
        ("pay(2)", "pay(\n\n3)", "nap", "nap"),
        ("pay(2)", "pay(2", "nap", "nap"),
        ("5, lives", "6, lives", "lives", "pay main"),
        ("price = 1", "price", "pay", "pay nap"),
        ("plotscript, main, i", "plotscript, main, j", "main", "pay nap main"),
    ],
    ids=["nothing", "a body", "a bracket", "a constant", "a default", "a parameter"],
)
def test_an_edit_costs_its_own_block_and_the_scripts_whose_names_it_changes(
    work, old, new, read, compiled
):
    # `pay` has a warning, so it is compiled again whenever any name changes.
    _, done = work(GAME, GAME.replace(old, new))
    assert done == {"lexed": read, "skimmed": read, "parsed": compiled, "built": compiled}


def test_a_mistake_elsewhere_is_not_looked_at_again_but_moves_with_its_line(work):
    faulty = GAME.replace("do (nap)", "do (npa)")
    program, done = work(faulty, faulty.replace("pay(2)", "pay(\n2)"))
    assert set(done.values()) == {"nap"}
    found = [(each.span.line, each.code) for each in program.diagnostics]
    assert found == [(7, "no-effect"), (16, "unknown-name")]


def test_a_new_constant_of_the_game_s_costs_only_the_scripts_that_name_it():
    compiler, text = Compiler(LIBRARY), GAME.replace("pay(2)", "pay(tag:toll)")
    assert "unknown-name" in codes(compiler.compile(sources(text)))
    trees = [each.parsed for each in compiler.blocks()]
    compiler.library = replace(LIBRARY, symbols=[*LIBRARY.symbols, Constant("tag:toll", 2)])
    assert codes(compiler.compile(sources(text))) == ["no-effect"]
    assert compiler.blocks()[-1].parsed is trees[-1]


def test_a_wait_reaches_the_scripts_that_were_not_compiled_again(work):
    program, done = work(GAME, GAME.replace("gold == 0", "wait"))
    assert done["built"] == "pay"
    assert [script.effect.name for script in program.scripts] == ["WAITS"] * 3


def test_a_script_that_starts_others_is_built_again_but_not_parsed(work):
    program, done = work(GAME + THREADS, GAME.replace("gold == 0", "wait") + THREADS)
    assert (done["parsed"], done["built"]) == ("pay", "pay crowd")
    assert codes(program) == ["late-counter", "name-for-handle"]


def test_an_included_file_can_change_even_inside_a_script(tmp_path):
    compiler, found = Compiler(LIBRARY), []
    game = sources("script, a (\nwait(\ninclude, b.hss\n))", name=str(tmp_path / "a.hss"))
    for text in "1", "2", "1, 2":
        (tmp_path / "b.hss").write_text(text)
        program = compiler.compile(game)
        found.append((program.scripts[0].body[0].arguments[0].value, codes(program)))
    assert found == [(1, []), (2, []), (1, ["too-many-arguments"])]


def plain(thing):
    if isinstance(thing, Span):
        return thing.source.name, thing.start, thing.end, thing.line, thing.spelling
    if isinstance(thing, Symbol):
        return type(thing), thing.spelling, plain(thing.span)
    if isinstance(thing, tree.Node):
        return type(thing), [plain(getattr(thing, each.name)) for each in fields(thing)]
    return [plain(each) for each in thing] if isinstance(thing, (list, tuple)) else thing


def everything(compiler, text):
    program = compiler.compile(sources(text))
    file = compiler.surface(program.sources[-1])
    return {
        "surface": [plain(it) if isinstance(it, Span) else type(it) for it in walk(file)],
        "diagnostics": plain(program.diagnostics),
        "effects": [(it.id, it.effect, [v.shared for v in it.locals]) for it in program.scripts],
        "bodies": plain([each.body for each in program.scripts]),
        "threads": plain(list(program.blocks.items())),
    }


MISTAKES = sorted(Path(__file__).with_name("mistakes").glob("*.hss"))
SAMPLES = [GAME + THREADS] * 3 + [read_text(path) for path in MISTAKES if "op" not in path.stem]
PIECES = [
    *("", "\n", "(", ")", ",", "x", "1", "#", '"', "/*", "*/", "wait", "lives", "end\n", "tag:a"),
    *("\nscript, x ()\n", "\n  script, wait, a (\n", "\nglobal variable(9, x)\n", "variable(nap)"),
    *("\ndefine trigger(2, x)\n", "\ndefine operator(5, x, add)\n", "\ninclude, gone\n"),
]
EDITS = st.tuples(st.floats(0, 1), st.sampled_from([0, 0, 1, 3, 30]), st.sampled_from(PIECES))


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(st.sampled_from(SAMPLES), st.lists(EDITS, min_size=1, max_size=3))
def test_an_edited_game_is_as_if_compiled_afresh(original, edits):
    compiler, texts = Compiler(LIBRARY), [original]
    compiler.compile(sources(original))
    for where, length, piece in edits:
        at = int(where * len(text := texts[-1]))
        texts.append(text[:at] + piece + text[at + length :])
    for text in [*texts[1:], original]:
        assert everything(compiler, text) == everything(Compiler(LIBRARY), text)
