"""Numbers a program's routines, and lowers each when it is asked for."""

from hspeak.compiler import recursion
from hspeak.compiler.program import Program
from hspeak.compiler.symbols import Script
from hspeak.compiler.tree import NewScript
from hspeak.resumable.form import Routine, Unit
from hspeak.resumable.lines import Lines
from hspeak.resumable.slots import Slots
from hspeak.resumable.split import split
from hspeak.resumable.statements import Lowering


class Units:
    def __init__(self, program: Program, lines: Lines | None = None) -> None:
        """With `lines`, the routines announce each line before they run it."""
        self._lines = lines
        self.all: list[Unit] = []
        self._by_source: dict[Script | NewScript, Unit] = {}
        for script in program.scripts:
            for block in (None, *program.blocks.get(script, ())):
                unit = self._by_source[block or script] = Unit(len(self.all), script, block)
                self.all.append(unit)

    def routine(self, unit: Unit) -> Routine:
        slots = Slots(unit, share_all=self._lines is not None)
        with recursion.unlimited():
            blocks = split(Lowering(unit, slots, self._by_source, self._lines).body())
        return Routine(unit, slots.parameters, slots.saved, blocks)
