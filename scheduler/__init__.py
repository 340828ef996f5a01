"""Threads that take turns, one tick at a time. Knows no language and no game.

Nothing here is public yet. docs/ordering.md gives the rules that the comments cite by number.
"""

__all__: list[str] = []
