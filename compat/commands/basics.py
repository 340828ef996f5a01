"""Globals, randomness, tracing and errors: the commands that need no world."""

import math
from collections.abc import Callable
from operator import eq, ge, gt, le, lt, ne
from typing import Any

from compat.base.arithmetic import HIGHEST, LOWEST, clamp
from compat.base.errors import ScriptError, in_range
from compat.base.text import fold
from compat.commands.declare import FIRST_OWN_ID, Inline, command, recorded
from compat.commands.strings import get_string, set_string
from compat.core.faults import CALL_COST
from compat.core.state import GLOBALS, Core
from compat.core.values import shown

#: By the numbers of their math functions.
_COMPARISONS: dict[int, Callable[[Any, Any], bool]] = dict(enumerate((eq, ne, lt, gt, le, ge), 10))
_LONGEST_SIDE = 500

recorded(516, "_checkpoint")
recorded(647, "_cancel runfast")
recorded(648, "_runfast")
recorded(714, "breakpoint")


@command(0)
def noop(core: Core) -> None:
    pass


@command(114, inline=Inline("G[{0:index}]"))
def read_global(core: Core, id: int) -> int:
    return core.globals[in_range(id, 0, GLOBALS - 1, "global")]


@command(115, inline=Inline(does="G[{0:index}] = {1}"))
def write_global(core: Core, id: int, value: int) -> None:
    if id in core.values.reserved:
        raise ScriptError(
            f"global {id} is among those where text, lists and records are kept: move them with "
            "the constants `first value global` and `last value global`"
        )
    core.globals[in_range(id, 0, GLOBALS - 1, "global")] = value


@command(748)
def random_choice(core: Core, *choices: int) -> int:
    return choices[core.random.below(len(choices))] if choices else 0


@command(649)
def multdiv(core: Core, first: int, second: int, divisor: int) -> int:
    if divisor == 0:
        raise ScriptError(f"division by zero: {first} * {second} / 0")
    return clamp(math.floor(float(first) * second / divisor + 0.5), LOWEST, HIGHEST)


@command(814)
def min_(core: Core, *numbers: int) -> int:
    return min(numbers, default=0)


@command(815)
def max_(core: Core, *numbers: int) -> int:
    return max(numbers, default=0)


@command(232)
def trace(core: Core, string: int) -> None:
    core.trace(get_string(core, string))


@command(466)
def trace_value_internal(core: Core, *names_and_values: str | int) -> None:
    core.trace(pairs(core, names_and_values, " = "))


def pairs(core: Core, names_and_values: tuple[str | int, ...], between: str) -> str:
    written = []
    for name, value in zip(names_and_values[::2], names_and_values[1::2], strict=False):
        if type(value) is not int:
            value = shown(value)
            core.meter.charge(len(value))
        written.append(f"{name}{between}{value}")
    return ", ".join(written)


@command(566)
def script_error(core: Core, string: int = -1, hide_frame: int = 0) -> None:
    message = "`script error` was called" if string == -1 else get_string(core, string)
    core.complain(message, "raised-by-script")


@command(FIRST_OWN_ID + 20, "_assert")
def check_assertion(core: Core, *text_and_values: str | int) -> bool:
    """What `assert` becomes in a game with no set-up for it. Gives whether it failed."""
    match text_and_values:
        case (text, 0):
            core.complain(f"assertion failed: {text}", "assertion")
        case (text, left, right, int(op)) if op in _COMPARISONS and not _holds(
            core, op, left, right
        ):
            sides = f"the sides were {shown(left, _LONGEST_SIDE)} and {shown(right, _LONGEST_SIDE)}"
            core.complain(f"assertion failed: {text} ({sides})", "assertion")
        case _:
            return False
    return True


def _holds(core: Core, op: int, left: object, right: object) -> bool:
    if isinstance(left, list | str):
        return core.values.equal(left, right) == (_COMPARISONS[op] is eq)
    return _COMPARISONS[op](left, right)


@command(659, "_asserteq", cost=5)
def assert_equal(core: Core, left: int, right: int, string: int, text: str) -> bool:
    if core.values.equal(left, right):
        return False
    sides = f"{shown(left, _LONGEST_SIDE)} == {shown(right, _LONGEST_SIDE)}"
    set_string(core, string, f"{text} [actual values were {sides}]")
    return True


@command(567)
def get_script_name(core: Core, string: int, id: int) -> None:
    origin = core.scripts.find(core.decode_trigger(id))
    if origin is None:
        raise ScriptError(f"there is no script with the id {id}")
    set_string(core, string, fold(origin.name).encode("latin-1", "replace").decode("latin-1"))


@command(568)
def get_calling_script_id(core: Core, depth: int = 1) -> int:
    if depth < 1:
        raise ScriptError(f"the depth must be 1 or more, not {depth}")
    calls = core.calls()
    core.meter.charge(CALL_COST * len(calls))
    return calls[depth].id if depth < len(calls) else 0


@command(691)
def decode_trigger(core: Core, trigger: int) -> int:
    return core.decode_trigger(trigger)
