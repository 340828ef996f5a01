"""A HamsterSpeak compiler and multitasking script scheduler.

The names here, `hspeak.testing` and the command line are public; the other modules are not.
docs/embedding.md describes them.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hspeak.api import (
        CompileError,
        Done,
        Error,
        Game,
        Globals,
        Instance,
        Limits,
        LoadError,
        Machine,
        Problem,
        SaveError,
        Script,
        ScriptError,
        Setting,
        Strings,
        UsageError,
        WaitCommand,
    )

__version__ = "0.1.0"

__all__ = [
    "CompileError",
    "Done",
    "Error",
    "Game",
    "Globals",
    "Instance",
    "Limits",
    "LoadError",
    "Machine",
    "Problem",
    "SaveError",
    "Script",
    "ScriptError",
    "Setting",
    "Strings",
    "UsageError",
    "WaitCommand",
    "__version__",
]

# Hidden from type checkers, to which it would make any misspelt name look real.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Imported when first asked for, so that the command line does not wait for them."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module("hspeak.api"), name)
