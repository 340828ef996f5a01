"""Names the code that a saved frame was running, so that it is never taken up in other code."""

import hashlib
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

from compat.base.text import fold
from hspeak.language.compiler.symbols import Command
from hspeak.targets.python.image import Image, RoutineImage
from hspeak.targets.resumable import form
from hspeak.targets.resumable.slots import shared_variables

# Where things are in the source does not matter, and the rest only repeats what is elsewhere.
_IGNORED = frozenset({"span", "counted", "loop", "height"})
_RELEASED_NAMES = {
    form.PlainCall: "Call",
    form.NumberConstant: "Constant",
    form.TextConstant: "Text",
    form.Conditional: "If",
    form.Leave: "Return",
}


def key_of(unit: form.Unit, image: Image) -> str:
    """Its script's name, and for a `new script` block which of that script's it is."""
    name = "/".join(fold(each.spelling) for each in unit.script.lineage)
    return f"{name}#{image.program.blocks[unit.script].index(unit.block)}" if unit.block else name


def fingerprint(routine: RoutineImage, image: Image) -> str:
    """The same only for routines that do just the same, with their variables in the same places."""
    # A placed script's variables are pinned to their places, so it can gain more.
    owners = (each for each in routine.unit.script.lineage if each.layout is None)
    shared = [[fold(each.spelling) for each in shared_variables(owner)] for owner in owners]
    blocks = routine.form.blocks
    words = _words([shared, routine.form.parameters, routine.form.saved, blocks], image)
    return hashlib.sha256("\n".join(words).encode()).hexdigest()[:24]


def _words(root: object, image: Image) -> Iterator[str]:
    pending: list[Any] = [root]
    while pending:
        thing = pending.pop()
        if isinstance(thing, list):
            yield f"[{len(thing)}"
            pending += thing
        elif isinstance(thing, form.Unit):
            yield key_of(thing, image)
        elif isinstance(thing, form.GlobalCell):
            yield f"@{image.global_names.get(thing.id, thing.id)}"
        elif isinstance(thing, Command):
            yield f"({fold(thing.spelling)}"
        elif isinstance(thing, int | str | None):
            yield ascii(thing) if isinstance(thing, str) else str(thing and int(thing))
        else:
            yield _RELEASED_NAMES.get(type(thing), type(thing).__name__)
            names = [each.name for each in fields(thing)] if is_dataclass(thing) else []
            pending += [getattr(thing, name) for name in names if name not in _IGNORED]
