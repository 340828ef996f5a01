"""An old game may already be using any of the new commands' names (rule 4.6)."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from hspeak.language.compiler.program import compile_program
from tests.compiler.support import LIBRARY, codes
from tests.properties.model.multitasking import Multitasking
from tests.properties.programs import MOST_STARTS, programs
from tests.support import project_of, run_compiled

NEW_NAMES = [
    *(f"{verb} script" for verb in ("new", "new paused", "blocking", "wait for", "kill")),
    *(f"{verb} script" for verb in ("pause", "resume", "unpause")),
    *(f"{which} script" for which in ("current", "parent", "first", "next")),
    *(
        f"{verb} {what}"
        for verb in ("pause", "resume")
        for what in ("all scripts", "script triggers")
    ),
    *(f"script {question}" for question in ("is running", "is paused", "id")),
    *(f"move script {where}" for where in ("before", "after")),
    *("new script by id", "exit thread", "wait for child scripts"),
]
#: Scripts, a subscript, globals, a parameter, a variable and a constant.
OLD_NAMES = ("s1", "s2", "say", "inner", "g0", "starts", "a", "x", "most")


@settings(max_examples=settings().max_examples // 5)
@given(programs(threads=False, blocking="none", wants=False), st.permutations(NEW_NAMES))
def test_a_game_plays_the_same_whichever_new_names_it_has_taken(program, names):
    def renamed(text):
        taken = dict(zip(OLD_NAMES, names, strict=False))
        return re.sub(r"\w+", lambda word: taken.get(word[0], word[0]), text)

    source = program.source.replace(f"> {MOST_STARTS}", "> most")
    source += f"define constant({MOST_STARTS}, most)\n"
    project = project_of(renamed(source), renamed(program.toml))
    compiled = compile_program(project.sources, LIBRARY)
    assert "hides-library" not in codes(compiled)
    played = run_compiled(project.data, compiled, keys=program.keys, ticks=program.ticks)
    assert played.timed == Multitasking(program).play().traces
