"""The standard library, as the compiler sees it: our own, or a real `plotscr.hsd`."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from compat.base.resources import files_in
from compat.base.text import fold, read_text
from compat.commands.declare import HIDDEN_IDS, Declaration
from compat.commands.table import commands, commands_without_world
from hspeak.language.compiler.declarations import OLDEST_LIBRARY
from hspeak.language.compiler.program import Library, Sources, compile_program
from hspeak.language.compiler.symbols import Command, Constant, Effect, Obsolete, Symbol
from hspeak.language.syntax.files import LocalFiles
from hspeak.language.syntax.source import Source

PRELUDE = files(__package__) / "prelude"

# A game older than these commands, or than ours, may be using their names itself (rule 4.6).
_FIRST_NEWER_ID = 776
_NEWER_NAMES = ("swap by slot", "running on web")
# In the real engine, which a lowered game must obey, these menus and items can raise triggers.
_RAISERS = (153, 157, 158, 490, 491)
#: How many scripts the engine's library has. A game's scripts get the same ids with ours.
_STOCK_SCRIPTS = 200
_BARE_CONSTANTS = {"false": 0, "true": 1, "off": 0, "on": 1, "none": 0, "autonumber": -1}
_OBSOLETE = {"get attack name": Obsolete(replacement="read attack name")}


def is_usable(plotscr: Path) -> bool:
    """Old games' folders often hold a library from their day, which no compiler would now take."""
    if not plotscr.is_file():
        return False
    version = re.search(r'(?im)^\s*plotscr\s*version[^"]*"([^"]*)"', text := read_text(plotscr))
    return version[1] >= OLDEST_LIBRARY if version else "definetrigger" in fold(text)


def standard_library(plotscr: Path | None = None) -> Library:
    """Our prelude; or `plotscr`, with whichever of our commands it lacks."""
    # A Python game's scripts have none of these.
    from compat.data.constants import constants

    symbols = _symbols(commands().values(), replaceable=plotscr is not None)
    if plotscr:
        text = Source(str(plotscr), read_text(plotscr), library=True)
        return Library(Sources([text], LocalFiles(plotscr)), symbols)
    symbols += [Constant(name, value) for name, value in constants().items()]
    sources = our_sources(*files_in(PRELUDE, ".hss"))
    return Library(sources, symbols, sound=True, ids_first=_STOCK_SCRIPTS)


@cache
def bare_library() -> Library:
    """The language, and the commands that need no world. No compile changes any of it."""
    symbols: list[Symbol] = [Constant(name, value) for name, value in _BARE_CONSTANTS.items()]
    symbols += _symbols(commands_without_world(), replaceable=False)
    library = Library(our_sources(PRELUDE / "language.hss"), symbols)
    library.compiled = compile_program(our_sources(), library)
    return library


def our_sources(*parts: Traversable) -> Sources:
    texts = [Source(str(each), each.read_text("utf-8"), library=True) for each in parts]
    return Sources(texts, LocalFiles(Path()))


def is_in_prelude(file: Path) -> bool:
    return file.parent == Path(str(PRELUDE))


def _symbols(declarations: Iterable[Declaration], replaceable: bool) -> list[Symbol]:
    return [
        # A name with a `#` in it cannot be typed.
        _symbol("#" * (declaration.id in HIDDEN_IDS) + name, declaration, replaceable)
        for declaration in declarations
        for name in declaration.names
    ]


def _symbol(name: str, declaration: Declaration, replaceable: bool) -> Command:
    id, defaults = declaration.id, declaration.defaults
    soft = replaceable or id >= _FIRST_NEWER_ID or name in _NEWER_NAMES
    effect = Effect.WAITS if declaration.waits else Effect(declaration.stops or id in _RAISERS)
    listed: list[int | None] | None = None if defaults is None else list(defaults)
    return Command(name, id, listed, effect=effect, soft=soft, obsolete=_OBSOLETE.get(name))
