"""The engine's random generator: MT19937, with FreeBASIC's seeding."""

import math
from itertools import accumulate
from random import Random

from compat.base.arithmetic import wrap

_WORDS = 624


class Twister:
    def __init__(self, seed: int) -> None:
        # Python's generator is MT19937 too, and `getrandbits(32)` is one output of it.
        self._generator = Random(0)
        self.seed(seed)

    def seed(self, seed: int) -> None:
        words = accumulate(range(_WORDS - 1), _next_word, initial=seed & 0xFFFFFFFF)
        self._generator.setstate((3, (*words, _WORDS), None))

    @property
    def state(self) -> tuple[int, ...]:
        return tuple(self._generator.getstate()[1])

    @state.setter
    def state(self, words: tuple[int, ...]) -> None:
        self._generator.setstate((3, words, None))

    def fraction(self) -> float:
        return self._generator.getrandbits(32) / (1 << 32)

    def below(self, limit: int) -> int:
        return math.floor(self.fraction() * limit)

    def between(self, low: int, high: int) -> int:
        """Reversed bounds are not swapped."""
        return wrap(math.floor(low + self.fraction() * (1 + high - low)))

    def around(self, number: int, percent: int) -> int:
        spread = round(number / 100 * percent)
        return number + math.floor(self.fraction() * spread * 2) - spread


def _next_word(word: int, _index: int) -> int:
    return (word * 1664525 + 1013904223) & 0xFFFFFFFF
