"""Everything OHRRPGCE: the tick, triggers, the headless world, commands and game files.

Nothing here is public yet.
"""

__all__: list[str] = []
