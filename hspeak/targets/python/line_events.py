"""A program's code, made to announce each line. Ordinary runs have none of this in them."""

from collections.abc import Callable

from compat.commands.declare import Declaration, Support
from compat.commands.table import commands
from compat.core.core import Core
from hspeak.language.compiler.program import Program
from hspeak.targets.python.image import Image
from hspeak.targets.resumable.lines import LINE_EVENT, Lines
from scheduler.waits import Proceed


def announcing_image(program: Program, lines: Lines, reach: Callable[[int], object]) -> Image:
    """`reach` is given an index into `lines.all`, and may pause or kill the running thread."""

    def line_event(core: Core, number: int) -> Proceed | None:
        reach(number)
        return Proceed() if core.scheduler.interrupted else None

    id, names = LINE_EVENT.id, (LINE_EVENT.spelling,)
    declaration = Declaration(id, names, (0,), Support.MODELLED, line_event, waits=True)
    return Image(program, {**commands(), id: declaration}, lines)
