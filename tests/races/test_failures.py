"""What counts as a failure, and what does not."""

import pytest

from compat.files.inputs import parse_input
from hspeak.language.compiler.program import compile_program
from hspeak.tools.races.finder import FailureFinder
from tests.compiler.support import LIBRARY
from tests.support import project_of, setup_of


def kinds(body, rest="", toml=""):
    source = f"global variable(1, g)\nplotscript, main, x ({body})\n{rest}"
    project = project_of(source, toml)
    setup = setup_of(project.data, compile_program(project.sources, LIBRARY))
    return [kind for kind, _ in FailureFinder(setup, ticks=30).play(parse_input("", "keys"))]


@pytest.mark.parametrize(
    ("mine", "other", "is_lost"),
    [
        ("x := g, wait(2), g := x + 1", "g += 1", True),
        ("x := read global(1), wait(2), write global(1, x + 1)", "write global(1, 7)", True),
        ("if (g == 0) then (wait(2), g := 1)", "g := 2", True),
        ("g := g + slowly", "g += 1", True),
        ("x := g, together(do(wait(2), g := x + 1))", "g += 1", True),
        ("together(do(x := g, wait(3), g := x), do(wait(2), g := 5))", "noop", True),
        ("x := g, first of(wait(2), do(finally(g := x), wait(9)))", "g += 1", True),
        ("x := g, together(do(wait(2), g += 1)), g := 0", "g += 1", False),
        ("g += slowly", "g += 1", False),
        ("x := g, wait(2), x := g, g := x + 1", "g += 1", False),
        ("x := g, wait(2), g := x + 1", "g := 0", False),
        ("x := g, g := 1, wait(2), g := 0", "g += 1", False),
        ("wait(2), x := g, new script(g += 1), g := x", "noop", False),
    ],
)
def test_lost_updates(mine, other, is_lost):
    found = kinds(f"new script(wait, {other}), {mine}", "script, slowly (wait(2), return(1))")
    assert found == ["lost-update"] * is_lost


@pytest.mark.parametrize(
    ("body", "toml", "is_stranded"),
    [
        ("", "", True),
        ("while (true) do (wait)", "", True),
        ("set timer(0, 99, 1, @idle)", "", True),
        ("wait for script(new paused script(wait)), resume player", "", True),
        ("finally(resume player), wait(99)", "", False),
        ("resume player", "", False),
        ("game over", "", False),
        ("wait(99), release", "", False),
        ("wait for key, resume player", "", False),
        ("set timer(0, 99, 1, @release)", "", False),
        ("show text box(1)", 'boxes.1.after-script = "release"', False),
        ("while (true) do (keyval(key:a), wait)", "", False),
        ("", 'triggers.on-keypress = "idle"', False),
    ],
)
def test_a_player_left_suspended(body, toml, is_stranded):
    rest = "script, release (resume player)\nscript, idle ()"
    assert kinds(f"suspend player\n{body}", rest, toml) == ["suspended"] * is_stranded


def test_a_warning_is_no_failure_and_each_failure_is_given_once():
    body = "keyval(9999), for (x, 1, 3) do (assert(false))\nread global(-1)"
    assert kinds(body) == ["assertion", "error"]
