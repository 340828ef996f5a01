"""Lets the tree passes recurse as deeply as a long chain of operators or `elseif` goes.

Since Python 3.11 a call from Python to Python uses no C stack, so only the limit is in the way.
Code that runs under `unlimited` must therefore never recurse through C: that rules out `map`,
generator expressions and `*args` on the recursive path, though list comprehensions are fine.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

# The limit belongs to the whole process, so two compiles must not put it back out of order.
_LOCK = RLock()


@contextmanager
def unlimited() -> Iterator[None]:
    with _LOCK:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(limit, 100_000_000))
        try:
            yield
        finally:
            sys.setrecursionlimit(limit)
