"""Compiles text, for the tests of the front end and of `.hs` files."""

from pathlib import Path

from hspeak.language.compiler.program import Library, Sources, compile_program
from hspeak.language.library import PRELUDE, standard_library
from hspeak.language.syntax.files import LocalFiles
from hspeak.language.syntax.source import Source
from hspeak.targets.hs.listing import describe_script

_LANGUAGE = (PRELUDE / "language.hss").read_text(encoding="utf-8")


def small_library(text=""):
    """Every command and constant, but only the scripts in `text`, which is far quicker."""
    source = Source("library.hsd", _LANGUAGE + text, library=True)
    return Library(Sources([source], LocalFiles(PRELUDE / "any")), standard_library().symbols)


LIBRARY = small_library()


def sources(text, name="game.hss"):
    return Sources([Source(name, text + "\n")], LocalFiles(Path(name)))


def compile_text(text, *, name="game.hss", library=LIBRARY, settings=None):
    return compile_program(sources(text, name), library, settings)


def in_script(body):
    """A game whose line 2 is the first of `body`."""
    return f"plotscript, main, hp, x, begin\n{body}\nend"


def codes(program):
    return [each.code for each in program.diagnostics]


def outline(program, name="main"):
    """A script's tree, parents first, on one line."""
    assert program.ok, program.diagnostics
    _, *nodes = describe_script(program.scope.find(name))
    return ", ".join(node.strip().partition(" of script")[0] for node in nodes)
