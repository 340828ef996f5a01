"""Which mode a program runs in and is shipped for (rule 1.2). Every command asks here."""

from compat.commands.threads import BLOCKING_SCRIPT, SKIPPED_IN_LEGACY
from compat.data.game import GameData
from compat.data.words import Bit, read_bit
from hspeak.language.compiler.program import Program
from hspeak.language.scripts import is_own


def is_multitasking(program: Program, data: GameData, forced: bool | None = None) -> bool:
    """`forced` is true for `--threads`, and false for `--legacy`."""
    stated = stated_mode(program, data, forced)
    return _uses_multitasking(program) if stated is None else stated


def stated_mode(program: Program, data: GameData, forced: bool | None = None) -> bool | None:
    """None if no option, constant or game says."""
    chosen = program.wants_multitasking(forced)
    if chosen is not None or data.is_stand_in:
        return chosen
    return read_bit(data.general, Bit.MULTITASKING)


def _uses_multitasking(program: Program) -> bool:
    ids = {it.id for script in program.scripts for it in script.commands if is_own(it)}
    return bool(program.blocks) or not ids.isdisjoint([BLOCKING_SCRIPT, *SKIPPED_IN_LEGACY])
