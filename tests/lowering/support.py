"""Plays a program both ways: as it is in multitasking mode, and lowered in legacy mode."""

from functools import cached_property

from compat.commands.table import commands
from hspeak.language.compiler.program import compile_program
from hspeak.reports.diagnostics import as_lines
from hspeak.targets.lowering.lower import lower
from hspeak.targets.python.image import Image
from tests.compiler.support import LIBRARY
from tests.support import project_of, run_compiled


class Both:
    """Unless `full` is true, the library's scripts are left out, which saves most of the time."""

    def __init__(self, source, toml=None, *, full=False, data=None, legacy=False):
        project = project_of(source, toml)
        if data:
            data(project.data)
        self.data, library = project.data, project.library() if full else LIBRARY
        self.original = compile_program(project.sources, library)
        assert self.original.ok, _listed(self.original)
        self.legacy = legacy
        self.text, self.lowered = lower(self.original, library, self.data, legacy=legacy)

    @property
    def warnings(self):
        """The code and line of each diagnostic that lowering added."""
        added = self.lowered.diagnostics[len(self.original.diagnostics) :]
        return [(each.code, each.span.line) for each in added]

    @cached_property
    def _images(self):
        return [Image(each, commands()) for each in (self.original, self.lowered)]

    def play(self, **options):
        """The two runs, the original's first."""
        original, lowered = self._images
        return (
            run_compiled(self.data, self.original, legacy=self.legacy, image=original, **options),
            run_compiled(self.data, self.lowered, legacy=True, image=lowered, **options),
        )

    def differences(self, **options):
        """The tick and line of each case that a run reports. The source must set the mode."""
        faults = run_compiled(self.data, self.original, faults=True, **options).faults
        assert {each.code for each in faults} <= {"differs-in-engine"}
        return [(each.tick, each.calls[0].line if each.calls else None) for each in faults]

    def agreed(self, **options):
        """The ticks and traces that both runs must give."""
        original, lowered = self.play(**options)
        assert lowered.timed == original.timed
        assert lowered.ending == original.ending
        return lowered.timed


MEANT = "\ndefine constant(true, multitasking)"


def main(body, rest=""):
    """A game whose line 2 is the first of `body`."""
    return f"plotscript, main, begin\n{body}\nend\n{rest}"


def _listed(program):
    return "\n".join(line for each in program.diagnostics for line in as_lines(each))
