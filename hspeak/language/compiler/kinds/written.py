"""Scripts as they were written, before their kinds are settled."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from compat.base.text import fold
from hspeak.language.compiler import strings, tree
from hspeak.language.compiler.primitives import FUNCTIONS
from hspeak.language.compiler.symbols import Callee, Command, ScriptSymbol

_FUNCTIONS = frozenset(map(fold, FUNCTIONS))


class WrittenScript(NamedTuple):
    """One of the author's top-level scripts."""

    #: Itself, then its subscripts.
    scripts: Sequence[ScriptSymbol]
    #: Every name in it, folded.
    names: set[str]
    has_values: bool
    #: Sees that their trees are as written.
    unsimplify: Callable[[], None]


def is_none(node: tree.Node) -> bool:
    is_zero = isinstance(node, tree.Number) and node.value == 0
    return is_zero and getattr(node.span, "text", "") == "none"


def hides_a_function(node: tree.Node) -> bool:
    """Whether a variable or a constant is written as a call of the function that it is named like.

    With only numbers, `length(x)` has always been read as two things.
    """
    span = node.span
    return getattr(span, "text", "") in _FUNCTIONS and span.source.text.startswith("(", span.end)


def is_implied(argument: tree.Node, call: tree.Call) -> bool:
    """Whether the compiler put it there: it is a default, or what a macro quotes."""
    return argument.span is call.span


def sets_string(call: tree.Call) -> bool:
    """Whether it is a `$` form."""
    return len(call.arguments) > 1 and call.span.spelling == "$"


def asserted_by(call: tree.Call) -> list[int]:
    """If `assert` became it, which arguments are the condition, or the two sides of that."""
    if not isinstance(call.target, Command) or getattr(call.span, "text", "") != "assert":
        return []
    if call.target.spelling == "_assert":
        return [1] if len(call.arguments) == 2 else [1, 2]
    return [0, 1] if call.target.spelling == "_asserteq" else []


def library_key(callee: Callee) -> int | str:
    """What the tables in `strings` know it by."""
    if isinstance(callee, Command):
        return callee.id
    return fold(callee.spelling) if callee.span and callee.span.source.library else ""


def fills_a_string(node: tree.Node) -> bool:
    """Whether it is a call that might be thought to give the text that it puts in a string."""
    if not isinstance(node, tree.Call) or sets_string(node):
        return False
    key = library_key(node.target)
    return key in strings.WRITES and key not in strings.GIVE_A_NUMBER
