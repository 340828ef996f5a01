"""Sorts the calls of commands by how their text reaches the engine."""

from compat.base.kinds import NUMBER, TEXT
from hspeak.language.compiler import strings, tree
from hspeak.language.compiler.kinds.written import asserted_by
from hspeak.language.compiler.symbols import Callee, Command, ScriptSymbol
from hspeak.language.compiler.tree import kind_of
from hspeak.language.scripts import is_authors

#: What follows each name, and what shows the result, for `trace value` and `show value of`.
LISTINGS = {466: (" = ", "trace"), 736: ("=", "show string")}


def reader_of(call: tree.Call) -> Callee:
    """What is to be called once its text is in numbered strings."""
    target = call.target
    return target.original or target if isinstance(target, ScriptSymbol) else target


def _key(call: tree.Call) -> int | str:
    target = call.target
    if isinstance(target, ScriptSymbol):
        return strings.TO_GLOBALS if target.original and not is_authors(target) else ""
    return target.id


def lent_texts(call: tree.Call) -> list[int]:
    """The positions at which it is given text in place of a string's number."""
    reads = strings.READS.get(_key(call), ())
    return [at for at, it in enumerate(call.arguments) if at in reads and kind_of(it) is TEXT]


def can_lend_in_place(call: tree.Call, string: int) -> bool:
    """Whether its one text can be put in `string`, with nothing able to notice."""
    key, (at, *others) = _key(call), lent_texts(call)
    numbered = (
        argument
        for position, argument in enumerate(call.arguments)
        if position != at
        and any(position in it.get(key, ()) for it in (strings.READS, strings.WRITES))
    )
    return (
        not others
        and all(map(tree.is_pure, call.arguments[at + 1 :]))
        and all(isinstance(it, tree.Number) and it.value != string for it in numbered)
    )


def lists_values(call: tree.Call) -> bool:
    is_listing = isinstance(call.target, Command) and call.target.id in LISTINGS
    return is_listing and any(kind_of(each) is not NUMBER for each in call.arguments[1::2])


def compared_values(call: tree.Call) -> list[int]:
    """If it is an `assert` that compares values, their positions."""
    return [at for at in asserted_by(call) if kind_of(call.arguments[at]) is not NUMBER]
