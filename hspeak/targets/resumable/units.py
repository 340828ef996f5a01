"""Numbers a program's routines, and lowers each when it is asked for."""

from hspeak.language.compiler import recursion
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.compiler.tree import NewScript
from hspeak.targets.resumable.expressions import MayStop, has_effect
from hspeak.targets.resumable.form import Perform, Routine, Unit, walk
from hspeak.targets.resumable.lines import Lines
from hspeak.targets.resumable.slots import Slots
from hspeak.targets.resumable.split import split
from hspeak.targets.resumable.statements import Lowering


class _BySource(dict[ScriptSymbol | NewScript, Unit]):
    def __missing__(self, script: ScriptSymbol) -> Unit:
        """A script that was compiled before it was edited calls it by its former symbol."""
        return self.setdefault(
            script, next(it for it in self.values() if it.script.id == script.id)
        )


class Units:
    def __init__(
        self, program: Program, lines: Lines | None = None, shows_values: bool = False
    ) -> None:
        """With `lines`, the routines announce each line before they run it."""
        self._lines, self._shows_values = lines, shows_values
        self.all: list[Unit] = []
        self._by_source = _BySource()
        for script in program.scripts:
            for block in (None, *program.blocks.get(script, ())):
                unit = self._by_source[block or script] = Unit(len(self.all), script, block)
                self.all.append(unit)

    def routine(self, unit: Unit, may_stop: MayStop = has_effect) -> Routine:
        slots = Slots(unit, share_all=self._lines is not None)
        with recursion.unlimited():
            blocks = split(Lowering(unit, slots, self._by_source, self._lines, may_stop).body())
        for each in walk([it for block in blocks for it in block]) if self._shows_values else ():
            if isinstance(each, Perform):
                each.in_line = False
        return Routine(unit, slots.parameters, slots.saved, blocks, slots.meanings)
