"""Scripts whose threads take turns, one tick at a time. Knows no language and no game.

docs/coroutines.md describes what is public, and docs/ordering.md gives the rules that the comments
cite by number.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scheduler.limits import LimitError
    from scheduler.tasks import Runner, Task, children, first_of, spawn, together, until, wait

__all__ = [
    "LimitError",
    "Runner",
    "Task",
    "children",
    "first_of",
    "spawn",
    "together",
    "until",
    "wait",
]

# Hidden from type checkers, to which it would make any misspelt name look real.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Imported when first asked for, so that the command line does not wait for them."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from scheduler import tasks

        return getattr(tasks, name)
