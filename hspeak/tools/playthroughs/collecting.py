"""Keeps memory flat while game after game is played.

Only the garbage collector can free a finished game. It goes by how many objects there are, and a
game's maps are few but large, so a search calls it for itself.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def quick_collections() -> Iterator[None]:
    """Meanwhile `gc.collect` passes over all that exists already, such as the compiled scripts."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
