"""Writes values as Python expressions.

Sums and products are wrapped once, at the top of a chain, since wrapping commutes with them.
Any expression may use the scratch variable `w`, and is done with it by the time it has a value.
The range of each slot is followed, to show where wrapping and bounds tests are needless.
"""

from typing import NamedTuple

from compat.base.arithmetic import HIGHEST, LOWEST
from compat.base.kinds import ListKind, ValueKind
from compat.base.text import engine_text
from compat.core.values import blank
from hspeak.language.compiler.symbols import OPPOSITES, Op
from hspeak.targets.resumable import form
from hspeak.targets.resumable.form import Block, Operation, Slot, Value

# CPython compares fastest below this, so a larger number is left to `wrap` to judge.
SMALL = (1 << 30) - 1

_ARITHMETIC = {Op.ADD: "+", Op.SUBTRACT: "-", Op.MULTIPLY: "*"}
_BITWISE = {Op.AND: "&", Op.OR: "|", Op.XOR: "^"}
_COMPARISONS = {
    Op.EQUAL: ("==", "!="),
    Op.NOT_EQUAL: ("!=", "=="),
    Op.LESS_THAN: ("<", ">="),
    Op.GREATER_THAN: (">", "<="),
    Op.LESS_THAN_OR_EQUAL_TO: ("<=", ">"),
    Op.GREATER_THAN_OR_EQUAL_TO: (">=", "<"),
}
_LOGICAL = {Op.LOG_AND: "and", Op.LOG_OR: "or"}


#: The lowest and highest values of the slots about which anything is known.
Known = dict[int, tuple[int, int]]

#: If `a op b`, the least and the most that `a - b` can be; None for no limit.
_DIFFERENCES = {
    Op.EQUAL: (0, 0),
    Op.LESS_THAN: (None, -1),
    Op.LESS_THAN_OR_EQUAL_TO: (None, 0),
    Op.GREATER_THAN: (1, None),
    Op.GREATER_THAN_OR_EQUAL_TO: (0, None),
}


class Bounded(NamedTuple):
    """An expression, and the range of what it can give."""

    text: str
    low: int = LOWEST
    high: int = HIGHEST

    @property
    def fits(self) -> bool:
        return self.low >= LOWEST and self.high <= HIGHEST

    def overflow(self, first_use: str, name: str) -> str:
        """A test of whether it may need wrapping. `first_use` evaluates it, as `name`."""
        above, below = f"> {SMALL}", f"< -{SMALL}"
        if self.high > HIGHEST and self.low < LOWEST:
            return f"{first_use} {above} or {name} {below}"
        return f"{first_use} {above if self.high > HIGHEST else below}"


def number(value: Value, known: Known) -> str:
    return wrapped(value, known).text


def wrapped(value: Value, known: Known) -> Bounded:
    raw = unwrapped(value, known)
    if raw.fits:
        return raw
    return Bounded(f"(wrap(w) if {raw.overflow(f'(w := {raw.text})', 'w')} else w)")


def unwrapped(value: Value, known: Known) -> Bounded:
    match value:
        case form.Slot():
            return Bounded(f"v{value.index}", *known.get(value.index, ()))
        case form.NumberConstant():
            return Bounded(f"{value.value:d}", value.value, value.value)
        case form.GlobalCell():
            return Bounded(f"G[{value.id:d}]")
        case form.Cell():
            return Bounded(f"v{value.slot.index}[{value.index}]")
        case form.DecimalConstant():
            return Bounded(f"({float(value.value)!r})")
        case form.TextConstant():
            return Bounded(ascii(value.value if value.wide else engine_text(value.value)))
        case form.ValueResult():
            return Bounded(given_by("r", value.kind))
        case form.Result():
            return Bounded("+(r or 0)")
        case form.ValueCell():
            return Bounded(f"V[{value.name!a}]")
        case form.Blank():
            return Bounded(blank_of(value.kind))
        case form.Multitasking():
            return Bounded("+core.multitasking", 0, 1)
    return _operation(value, known)


def blank_of(kind: ValueKind) -> str:
    return repr(blank(kind))


def given_by(call: str, kind: ValueKind) -> str:
    """A command that fails, or a call that is refused, gives 0 whatever its kind."""
    if isinstance(kind, ListKind):
        return f"(w if (w := {call}).__class__ is list else [])"
    return f"({call} or {blank_of(kind)})"


def test(value: Value, known: Known, negated: bool = False) -> str:
    """An expression that is true, in Python's sense, when `value` is not zero."""
    if isinstance(value, Operation):
        op, operands = value.op, value.operands
        if op is Op.NOT:
            return test(operands[0], known, not negated)
        if op in _COMPARISONS:
            left, right = (number(each, known) for each in operands)
            return f"{left} {_COMPARISONS[op][negated]} {right}"
    return f"not {_plain_test(value, known)}" if negated else _plain_test(value, known)


def _plain_test(value: Value, known: Known) -> str:
    if isinstance(value, Operation):
        left, right = value.operands[0], value.operands[-1]
        if value.op in _LOGICAL:
            return f"({test(left, known)} {_LOGICAL[value.op]} {test(right, known)})"
        if value.op is Op.LOG_XOR:
            return f"(({test(left, known, True)}) != ({test(right, known, True)}))"
        if value.op is Op.MODULUS:
            return f"{number(left, known)} % {number(right, known)}"
    return number(value, known)


def _operation(value: Operation, known: Known) -> Bounded:
    op, first, last = value.op, value.operands[0], value.operands[-1]
    if op in _ARITHMETIC:
        return _arithmetic(op, unwrapped(first, known), unwrapped(last, known))
    if op in _BITWISE:
        left, right = wrapped(first, known), wrapped(last, known)
        text = f"({left.text} {_BITWISE[op]} {right.text})"
        masks = [each.high for each in (left, right) if each.low >= 0 and op is Op.AND]
        return Bounded(text, 0, min(masks)) if masks else Bounded(text)
    if op in (Op.DIVIDE, Op.MODULUS):
        return _by_positive_constant(op, wrapped(first, known), wrapped(last, known).high)
    if op is Op.ABS:
        operand = wrapped(first, known)
        return Bounded(f"abs({operand.text})", 0, max(-operand.low, operand.high))
    if op is Op.SIGN:
        return Bounded(f"(1 if (w := {number(first, known)}) > 0 else -1 if w else 0)", -1, 1)
    return Bounded(f"(1 if {test(value, known)} else 0)", 0, 1)


def _arithmetic(op: Op, left: Bounded, right: Bounded) -> Bounded:
    if op is Op.ADD:
        ends = [left.low + right.low, left.high + right.high]
    elif op is Op.SUBTRACT:
        ends = [left.low - right.high, left.high - right.low]
    else:
        ends = [one * other for one in left[1:] for other in right[1:]]
    return Bounded(f"({left.text} {_ARITHMETIC[op]} {right.text})", min(ends), max(ends))


def _by_positive_constant(op: Op, left: Bounded, divisor: int) -> Bounded:
    """Python rounds down, where the engine truncates."""
    if op is Op.DIVIDE:
        by, low, high = f"// {divisor}", left.low // divisor, -(-left.high // divisor)
    else:
        by, low, high = f"% {divisor}", 0 if left.low >= 0 else 1 - divisor, divisor - 1
    if left.low >= 0:
        return Bounded(f"({left.text} {by})", low, high)
    name, first_use = (left.text,) * 2 if left.text.isalnum() else ("w", f"(w := {left.text})")
    return Bounded(f"({name} {by} if {first_use} >= 0 else -(-{name} {by}))", low, high)


def assuming(known: Known, condition: Value, holds: bool) -> Known:
    """What is known on one side of a branch."""
    if not isinstance(condition, Operation):
        return dict(known)
    op, left, right = condition.op, condition.operands[0], condition.operands[-1]
    if op is Op.NOT:
        return assuming(known, left, not holds)
    if op is (Op.LOG_AND if holds else Op.LOG_OR):
        return assuming(assuming(known, left, holds), right, holds)
    limits = _DIFFERENCES.get(op if holds else OPPOSITES.get(op, Op.NOT))
    if limits is None or not isinstance(left, Slot):
        return dict(known)
    (_, low, high), bound = wrapped(left, known), wrapped(right, known)
    low = low if limits[0] is None else max(low, bound.low + limits[0])
    high = high if limits[1] is None else min(high, bound.high + limits[1])
    # A branch that can never be taken is still written, and must not be given an empty range.
    return known | {left.index: (low, high)} if low <= high else dict(known)


def either(one: Known, other: Known) -> Known:
    return {
        slot: (min(low, other[slot][0]), max(high, other[slot][1]))
        for slot, (low, high) in one.items()
        if slot in other
    }


def unchanged_by(block: Block, known: Known) -> Known:
    """What is known however much of `block` has run."""
    known = dict(known)
    for index in form.slots_set(form.walk(block)):
        if not known:
            break
        known.pop(index, None)
    return known
