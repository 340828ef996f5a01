"""The engine's 32-bit arithmetic, wherever it is not Python's."""

import math
from array import array
from collections.abc import Iterator

from compat.base.errors import ScriptError

LOWEST = -(1 << 31)
HIGHEST = (1 << 31) - 1


def wrap(number: int) -> int:
    return (number - LOWEST & 0xFFFFFFFF) + LOWEST


def clamp(number: int, lowest: int, highest: int) -> int:
    number = highest if number > highest else number
    return lowest if number < lowest else number


def whole(number: float) -> int:
    """The nearest, as the engine converts a fraction. One that does not fit does not wrap."""
    return round(number) if LOWEST - 0.5 <= number < HIGHEST + 0.5 else LOWEST


def single(number: float) -> float:
    """The engine keeps most fractions in 32 bits."""
    return array("f", [number])[0]


def sign(number: int) -> int:
    return (number > 0) - (number < 0)


def counting(first: int, last: int, step: int) -> Iterator[int]:
    """The values of a `for` loop's counter, which can wrap, and so never end."""
    while step == 0 or (first <= last if step > 0 else first >= last):
        yield first
        first = wrap(first + step)


def divide(dividend: int, divisor: int) -> int:
    """Truncates towards zero."""
    if dividend >= 0 < divisor:
        return dividend // divisor
    if divisor == 0:
        raise ScriptError(f"division by zero: {dividend} / 0")
    return wrap(abs(dividend) // abs(divisor) * sign(dividend) * sign(divisor))


def modulus(dividend: int, divisor: int) -> int:
    """Takes the dividend's sign."""
    if dividend >= 0 < divisor:
        return dividend % divisor
    if divisor == 0:
        raise ScriptError(f"division by zero: {dividend}, mod, 0")
    return abs(dividend) % abs(divisor) * sign(dividend)


def exponent(base: int, power: int) -> int:
    """The engine works in floating point, so a result too big does not wrap."""
    if base == 0 and power < 0:
        raise ScriptError(f"division by zero: 0 ^ {power}")
    try:
        return whole(math.pow(base, power))
    except OverflowError:
        return LOWEST


def square_root(number: int) -> int:
    """Rounds to nearest."""
    if number < 0:
        raise ScriptError(f"a negative number has no square root: sqrt({number})")
    return round(math.sqrt(number))
