"""Arguments that are the wrong way round, of the wrong kind, or out of range."""

from collections.abc import Iterator
from itertools import permutations

from compat.base.text import fold
from compat.core.state import GLOBALS, STRINGS
from compat.data.maps import DIRECTIONS, LAST_ZONE
from compat.data.party import EQUIPMENT_SLOTS
from compat.files.toml.references import LAST_TAG
from compat.world.state import SLOTS
from compat.world.walkers import RANKS
from hspeak.language.catalogue import hint_for
from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import Constant, Scope, ScriptSymbol
from hspeak.language.descriptions.kinds import Kind, in_words, kind_of_constant
from hspeak.language.syntax.diagnostics import Diagnostic, diagnostic
from hspeak.language.syntax.source import Span
from hspeak.tools.checking.calls import Argument, LibraryCall, library_call, library_calls

_RANGES = {
    Kind.DIRECTION: range(len(DIRECTIONS)),
    Kind.STRING: range(STRINGS),
    Kind.GLOBAL: range(GLOBALS),
    Kind.TAG: range(LAST_TAG + 1),
    Kind.RANK: range(RANKS),
    Kind.PARTY_SLOT: range(SLOTS),
    Kind.EQUIP_SLOT: range(1, EQUIPMENT_SLOTS + 1),
    Kind.ZONE: range(1, LAST_ZONE + 1),
    Kind.EDGE: range(3),
}
#: What is often given for another kind, and works: the kind given, then the kind taken.
_STAND_INS = {
    (Kind.RANK, Kind.PARTY_SLOT),
    # The controls once had the numbers of the directions.
    (Kind.DIRECTION, Kind.KEY),
}
#: The command that turns the first kind into the second.
_CONVERSIONS = {
    (Kind.HERO, Kind.PARTY_SLOT): "find hero",
    (Kind.HERO, Kind.RANK): "rank in caterpillar",
    (Kind.PARTY_SLOT, Kind.HERO): "hero by slot",
    (Kind.RANK, Kind.HERO): "hero by rank",
    (Kind.MENU, Kind.OPEN_MENU): "find menu id",
    (Kind.LOOKUP_CODE, Kind.SLICE): "lookup slice",
    (Kind.NPC, Kind.SLICE): "get npc slice",
}
#: A number that is only stored or handed on can stand for anything.
_STORED = ("value", "argument", "part")


def wrong_arguments(script: ScriptSymbol, scope: Scope) -> Iterator[Diagnostic]:
    for call in library_calls(script.body):
        written = call.written
        kinds = [_kind_of(each.node, scope) for each in written]
        if swapped := _swapped(call, written, kinds, scope):
            yield swapped
            continue
        for argument, kind in zip(written, kinds, strict=True):
            if kind and not _fits(kind, argument):
                yield _wrong_kind(call, argument, kind, scope)
                # If one has been left out, the rest are in the wrong places too.
                break
            yield from _out_of_range(call, argument)


def _kind_of(node: tree.Node, scope: Scope) -> Kind | None:
    """What the argument plainly is."""
    if call := library_call(node):
        return None if call.entry.result is Kind.ANYTHING else call.entry.result
    name = node.span.spelling
    return kind_of_constant(name) if _is_constant(node, scope) else None


def _is_constant(node: tree.Node, scope: Scope) -> bool:
    return type(node) is tree.Number and isinstance(scope.find(fold(node.span.spelling)), Constant)


def _fits(kind: Kind, place: Argument) -> bool:
    taken = place.parameter.kind
    if taken in (kind, Kind.NUMBER, Kind.ANYTHING) or (kind, taken) in _STAND_INS:
        return True
    if taken is Kind.FLAG:
        # Whether a command found anything is a fair question.
        return isinstance(place.node, tree.Call)
    # `false` is a way to write "none".
    return kind is Kind.FLAG and place.value == 0 and taken is not Kind.TAG


def _swapped(
    call: LibraryCall, written: list[Argument], kinds: list[Kind | None], scope: Scope
) -> Diagnostic | None:
    for (at, stray), (to, other) in permutations(enumerate(written), 2) if any(kinds) else ():
        kind, here, there = kinds[at], stray.parameter, other.parameter
        if not kind or kind is not there.kind or kind in (here.kind, kinds[to]):
            continue
        is_odd_number = here.kind is Kind.NUMBER and here.name not in _STORED
        is_odd_number &= kind is not Kind.FLAG and stray.value is not None
        is_one_short = to == at + 1 and len(written) < len(call.entry.parameters)
        other_kind = kinds[to]
        other_fits = not other_kind or _fits(other_kind, Argument(here, other.node))
        if (is_odd_number or not _fits(kind, stray)) and other_fits and not is_one_short:
            first, second = (written[each] for each in sorted((at, to)))
            found = diagnostic(
                "swapped-arguments",
                stray.node.span,
                command=call.node.target.spelling,
                first=first.parameter.name,
                second=second.parameter.name,
                call=_outline(call),
            )
            return _with_swap(found, first.node, second.node, scope)
    return None


def _with_swap(found: Diagnostic, first: tree.Node, second: tree.Node, scope: Scope) -> Diagnostic:
    """Only a name or a number has a span that is all of it."""
    one, other = first.span, second.span
    if one.within is not other.within or one.line != other.line:
        return found
    if not (_is_one_word(first, scope) and _is_one_word(second, scope)):
        return found
    between = one.within.text[one.end_offset : other.offset]
    both = Span(one.within, one.offset, other.end_offset)
    return found._replace(span=both, fix=other.spelling + between + one.spelling)


def _is_one_word(node: tree.Node, scope: Scope) -> bool:
    is_literal = type(node) is tree.Number and node.span.spelling.lstrip("-").isdecimal()
    return is_literal or isinstance(node, tree.Read) or _is_constant(node, scope)


def _wrong_kind(call: LibraryCall, argument: Argument, kind: Kind, scope: Scope) -> Diagnostic:
    taken, span = argument.parameter.kind, argument.node.span
    hint = hint_for("too-few-arguments.called-as", call=_outline(call))
    if conversion := _CONVERSIONS.get((kind, taken)):
        hint = hint_for("shared.meant", meant=f"{conversion}({span.spelling})")
        if not _is_one_word(argument.node, scope):
            hint = hint_for("shared.meant-roughly", meant=f"{conversion}({span.spelling}(...))")
    return diagnostic(
        "wrong-argument.constant" if argument.value is not None else "wrong-argument.result",
        span,
        hint,
        command=call.node.target.spelling,
        given=in_words(kind),
        taken=in_words(taken),
    )


def _out_of_range(call: LibraryCall, argument: Argument) -> Iterator[Diagnostic]:
    kind, value = argument.parameter.kind, argument.value
    if value is None or (allowed := _RANGES.get(kind)) is None or value in allowed:
        return
    # Many commands give a negative number a meaning, such as "none" or "unchanged".
    if value >= 0 or kind in (Kind.DIRECTION, Kind.RANK):
        yield diagnostic(
            "out-of-range.direction" if kind is Kind.DIRECTION else "out-of-range.other",
            argument.node.span,
            kind=kind,
            value=value,
            lowest=allowed[0],
            highest=allowed[-1],
        )


def _outline(call: LibraryCall) -> str:
    return f"{call.name}({', '.join(each.name for each in call.entry.parameters)})"
