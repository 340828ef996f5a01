"""Names the code that a saved frame was running, so that it is never taken up in other code."""

import hashlib
from collections.abc import Iterator
from typing import Any

from compat.records import field_names
from compat.text import fold
from hspeak.compiler.symbols import Command
from hspeak.resumable import form
from hspeak.resumable.slots import shared_variables
from hspeak.runtime.image import Image, RoutineImage

# Where things are in the source does not matter, and the rest only repeats what is elsewhere.
_IGNORED = frozenset({"span", "counted", "loop", "height"})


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
            yield type(thing).__name__
            names = field_names(type(thing)) if hasattr(thing, "_record_fields") else []
            pending += [getattr(thing, name) for name in names if name not in _IGNORED]
