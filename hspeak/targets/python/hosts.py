"""Writes as Python the usual case of passing arguments to a host's function, and of its result.

`O` gives the host's object for a handle.
"""

from collections.abc import Sequence

from compat.commands.declare import Direct
from hspeak.targets.python.values import SMALL, Bounded
from hspeak.targets.resumable.form import DecimalConstant, TextConstant, Value


def converted(
    id: int, direct: Direct, values: Sequence[Value], given: Sequence[Bounded]
) -> tuple[str, str]:
    """A test of whether it is the usual case, which may be empty, and the arguments if so."""
    tests, arguments = [], []
    for at, (kind, value, (text, _, high)) in enumerate(
        zip(direct.takes, values, given, strict=False)
    ):
        if kind is int:
            # A handle that is given as a number has to be lent.
            tests += [f"{text} < {direct.below_handles}"] * (high >= direct.below_handles)
        elif kind is str:
            tests += [f"({text}).__class__ is str"] * (not isinstance(value, TextConstant))
        elif kind is float:
            text = text if isinstance(value, DecimalConstant) else f"{text} * 1.0"
        elif kind is bool:
            text = f"{text} != 0"
        else:
            found, text = f"(o{at}_ := O({text}))", f"o{at}_"
            tests.append(f"{found} is not None and isinstance({text}, t{id}[{at}])")
        arguments.append(text)
    return " and ".join(tests), ", ".join(arguments)


def needs_finishing(direct: Direct, is_used: bool) -> str:
    """A test of the result, `r`."""
    tests = {
        int: f"r.__class__ is not int or not -{SMALL} < r < {SMALL}",
        float: "r.__class__ is not float",
    }
    test = tests[direct.gives] if direct.gives else "True"
    return test if is_used else f"r is not None and ({test})"
