"""Which mode a program runs in and is shipped for (rule 1.2). Every command asks here."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from compat.commands.threads import BLOCKING_SCRIPT, SKIPPED_IN_LEGACY
from compat.core.scripts import trigger_key
from compat.data.game import GameData
from compat.data.words import Bit, read_bit
from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.scripts import (
    is_own,
    own_scripts,
    place_of,
    scripts_reached,
)
from hspeak.language.syntax.files import is_test


def is_multitasking(program: Program, data: GameData, forced: bool | None = None) -> bool:
    """`forced` is true for `--threads`, and false for `--legacy`."""
    stated = stated_mode(program, data, forced)
    return _uses_multitasking(program, program.scripts) if stated is None else stated


def stated_mode(program: Program, data: GameData, forced: bool | None = None) -> bool | None:
    """None if no option, constant or game says."""
    chosen = program.wants_multitasking(forced)
    if chosen is not None or data.is_stand_in:
        return chosen
    return read_bit(data.general, Bit.MULTITASKING)


class ModesOfTests:
    """Each test in a file has the mode of the scripts under test, unless it needs more itself."""

    def __init__(self, program: Program, data: GameData, file: Path) -> None:
        self._program, self._data = program, data
        names = {trigger_key(each.name) for each in data.script_names}
        self._under_test = [
            script
            for script in own_scripts(program)
            if trigger_key(script.spelling) in names or not is_for_tests(script, file)
        ]

    def is_multitasking(self, test: ScriptSymbol, forced: bool | None = None) -> bool:
        stated = stated_mode(self._program, self._data, forced)
        return (self._others_use_it or self._is_used_by([test])) if stated is None else stated

    @cached_property
    def _others_use_it(self) -> bool:
        return self._is_used_by(self._under_test)

    def _is_used_by(self, scripts: list[ScriptSymbol]) -> bool:
        reached = scripts_reached(self._program, [node for it in scripts for node in it.body])
        return _uses_multitasking(self._program, [*scripts, *reached])


def is_for_tests(script: ScriptSymbol, file: Path) -> bool:
    home = Path(place_of(script).source.name)
    # A file of tests that has another name can be the game's own source too.
    return is_test(home) or (home == file and not script.trigger)


def _uses_multitasking(program: Program, scripts: Sequence[ScriptSymbol]) -> bool:
    blocks = (block for script in scripts for block in program.blocks.get(script, ()))
    if not all(isinstance(block, tree.Finally) for block in blocks):
        return True
    ids = {it.id for script in scripts for it in script.commands if is_own(it)}
    return not ids.isdisjoint([BLOCKING_SCRIPT, *SKIPPED_IN_LEGACY])
