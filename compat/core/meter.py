"""What commands cost: their work, against the budget, and what they keep, against the memory limit.

A unit of work is about a tenth of a microsecond, which is a pass of a short loop.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import compress
from typing import TypeVar

from compat.base.errors import ScriptError
from scheduler.core import Scheduler

T = TypeVar("T")

#: The bytes that a number takes in an array, and how many bytes can be copied in one pass.
WORD, BYTES_IN_A_PASS = 8, 128
#: A step of no more work than this is as good as free.
_LITTLE = 4
FEW_BYTES = _LITTLE * BYTES_IN_A_PASS


class Meter:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._limit = scheduler.limits.memory
        #: Each counts the bytes in one part of the game.
        self.holders: list[Callable[[], int]] = []
        #: No more bytes than are left. Freeing is not tracked, so at the limit they are counted.
        self.room = self._limit

    def pay(self, work: int) -> None:
        """Before the work. If the turn cannot afford it, this raises and the script is stopped."""
        if work > _LITTLE:
            self._scheduler.budget.pay(work)

    def charge(self, work: int) -> None:
        """For work that must not be left half done. The script is stopped only afterwards."""
        if work > _LITTLE:
            self._scheduler.budget.charge(work)

    def steps(self, work: int = 1) -> Iterator[object]:
        """An endless iterator that pays for each item, for a loop that changes nothing."""
        return self._scheduler.budget.fuel(work, passes=0, named=True)

    def each(self, items: Iterable[T], work: int = 1) -> Iterator[T]:
        return compress(items, self.steps(work))

    def claim(self, size: int, work: int | None = None) -> None:
        """Make room for so many more bytes, and pay for filling them, by default as a copy."""
        if size <= 0:
            return
        if size > self.room:
            self.room = self._limit - sum(count() for count in self.holders)
            if size > self.room:
                mebibytes, odd = divmod(self._limit, 1 << 20)
                most = f"{self._limit:,} bytes" if odd else f"{mebibytes:,} MiB"
                raise ScriptError(f"text, lists and extra data cannot take over {most} in all")
        if size > FEW_BYTES:
            self._scheduler.budget.pay(size // BYTES_IN_A_PASS if work is None else work)
        self.room -= size

    def count(self, size: int) -> None:
        """So many more bytes are held, which could not be refused."""
        self.room -= size

    def lose_count(self) -> None:
        """Something that could not be refused, such as a load, has changed what is held."""
        self.room = 0


def size_of(text: str) -> int:
    """One wide character makes Python keep every character of a string in up to four bytes."""
    return len(text) if text.isascii() else 4 * len(text)
