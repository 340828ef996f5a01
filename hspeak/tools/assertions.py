"""Makes a failed `assert` an error, even in a game that has set up its own way to show one."""

from dataclasses import replace

from hspeak.language.compiler.expressions import OWN_ASSERTIONS
from hspeak.language.compiler.program import Program, Sources, compile_program
from hspeak.language.compiler.symbols import Constant
from hspeak.play.project import Project


def compile_for_checking(project: Project) -> Program:
    if not isinstance(project.scripts, Sources):
        return project.compile()
    library = project.library()
    library = replace(library, symbols=[*library.symbols, Constant(OWN_ASSERTIONS, 1)])
    return compile_program(project.scripts, library)
