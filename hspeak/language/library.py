"""The standard library, as the compiler sees it: our own, or a real `plotscr.hsd`."""

import re
from pathlib import Path

from compat.base.text import fold, read_text
from compat.commands.declare import HIDDEN_IDS, Declaration
from compat.commands.table import commands
from compat.data.constants import constants
from hspeak.language.compiler.declarations import OLDEST_LIBRARY
from hspeak.language.compiler.program import Library, Sources
from hspeak.language.compiler.symbols import Command, Constant, Effect, Obsolete, Symbol
from hspeak.language.syntax.files import LocalFiles
from hspeak.language.syntax.source import Source

PRELUDE = Path(__file__).with_name("prelude")

# A game older than these commands, or than ours, may be using their names itself (rule 4.6).
_FIRST_NEWER_ID = 776
_NEWER_NAMES = ("swap by slot", "running on web")
# In the real engine, which a lowered game must obey, these menus and items can raise triggers.
_RAISERS = (153, 157, 158, 490, 491)
#: How many scripts the engine's library has. A game's scripts get the same ids with ours.
_STOCK_SCRIPTS = 200
_OBSOLETE = {"get attack name": Obsolete(replacement="read attack name")}


def is_usable(plotscr: Path) -> bool:
    """Old games' folders often hold a library from their day, which no compiler would now take."""
    if not plotscr.is_file():
        return False
    version = re.search(r'(?im)^\s*plotscr\s*version[^"]*"([^"]*)"', text := read_text(plotscr))
    return version[1] >= OLDEST_LIBRARY if version else "definetrigger" in fold(text)


def standard_library(plotscr: Path | None = None) -> Library:
    """Our prelude; or `plotscr`, with whichever of our commands it lacks."""
    paths = [plotscr] if plotscr else sorted(PRELUDE.glob("*.hss"))
    texts = [Source(str(path), read_text(path), library=True) for path in paths]
    symbols: list[Symbol] = [
        # A name with a `#` in it cannot be typed.
        _symbol("#" * (declaration.id in HIDDEN_IDS) + name, declaration, plotscr is not None)
        for declaration in commands().values()
        for name in declaration.names
    ]
    if plotscr is None:
        symbols += [Constant(name, value) for name, value in constants().items()]
    sources = Sources(texts, LocalFiles(paths[0]))
    if plotscr:
        return Library(sources, symbols)
    return Library(sources, symbols, sound=True, ids_first=_STOCK_SCRIPTS)


def _symbol(name: str, declaration: Declaration, replaceable: bool) -> Command:
    id, defaults = declaration.id, declaration.defaults
    soft = replaceable or id >= _FIRST_NEWER_ID or name in _NEWER_NAMES
    effect = Effect.WAITS if declaration.waits else Effect(declaration.stops or id in _RAISERS)
    listed: list[int | None] | None = None if defaults is None else list(defaults)
    return Command(name, id, listed, effect=effect, soft=soft, obsolete=_OBSOLETE.get(name))
