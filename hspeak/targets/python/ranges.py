"""Follows the range of each slot, to show where wrapping and bounds tests are needless."""

from hspeak.language.compiler.symbols import OPPOSITES, Op
from hspeak.targets.python.values import Known, wrapped
from hspeak.targets.resumable import form
from hspeak.targets.resumable.form import Block, Operation, Slot, Value

#: If `a op b`, the least and the most that `a - b` can be; None for no limit.
_DIFFERENCES = {
    Op.EQUAL: (0, 0),
    Op.LESS_THAN: (None, -1),
    Op.LESS_THAN_OR_EQUAL_TO: (None, 0),
    Op.GREATER_THAN: (1, None),
    Op.GREATER_THAN_OR_EQUAL_TO: (0, None),
}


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
