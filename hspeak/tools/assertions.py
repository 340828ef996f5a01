"""Makes a failed `assert` an error, even in a game that has set up its own way to show one."""

from hspeak.language.compiler.expressions import OWN_ASSERTIONS
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Constant
from hspeak.play.project import Project


def compile_for_checking(project: Project) -> Program:
    return project.compile([Constant(OWN_ASSERTIONS, 1)])
