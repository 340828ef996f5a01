"""A HamsterSpeak compiler and multitasking script scheduler.

The names here, `hspeak.testing` and the command line are public; the other modules are not.
docs/embedding.md describes them.
"""

from typing import TYPE_CHECKING

from hspeak.version import __version__

if TYPE_CHECKING:
    from compat.base.errors import ScriptError
    from hspeak.api.errors import CompileError, Error, LoadError, Problem, SaveError, UsageError
    from hspeak.api.handles import Instance, Script
    from hspeak.api.placing import Setting
    from hspeak.api.signatures import Done
    from hspeak.api.values import Record
    from hspeak.api.variables import Globals, Strings
    from hspeak.api.waiting import WaitCommand
    from hspeak.games import Game
    from hspeak.machines import Machine
    from hspeak.tools.timeline.observing import Event
    from scheduler.limits import Limits

__all__ = [
    "CompileError",
    "Done",
    "Error",
    "Event",
    "Game",
    "Globals",
    "Instance",
    "Limits",
    "LoadError",
    "Machine",
    "Problem",
    "Record",
    "SaveError",
    "Script",
    "ScriptError",
    "Setting",
    "Strings",
    "UsageError",
    "WaitCommand",
    "__version__",
]

_HOMES = {
    "compat.base.errors": ["ScriptError"],
    "hspeak.api.errors": [
        "CompileError",
        "Error",
        "LoadError",
        "Problem",
        "SaveError",
        "UsageError",
    ],
    "hspeak.api.handles": ["Instance", "Script"],
    "hspeak.api.placing": ["Setting"],
    "hspeak.api.signatures": ["Done"],
    "hspeak.api.values": ["Record"],
    "hspeak.api.variables": ["Globals", "Strings"],
    "hspeak.api.waiting": ["WaitCommand"],
    "hspeak.games": ["Game"],
    "hspeak.machines": ["Machine"],
    "hspeak.tools.timeline.observing": ["Event"],
    "scheduler.limits": ["Limits"],
}

# Hidden from type checkers, to which it would make any misspelt name look real.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Imported when first asked for, so that commands which run nothing do not wait."""
        from importlib import import_module

        for module, names in _HOMES.items():
            if name in names:
                import_module("hspeak.namesakes")
                return getattr(import_module(module), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
