"""Constant folding, with HSpeak's own arithmetic, so that both compilers give the same trees."""

import math
import operator
from collections.abc import Callable

from compat.base import arithmetic
from compat.base.errors import ScriptError
from hspeak.language.compiler.symbols import Op
from hspeak.language.compiler.tree import Invalid, Math, Node, Number
from hspeak.language.syntax.diagnostics import Report

_FOLDS: dict[Op, Callable[..., int]] = {
    Op.MODULUS: arithmetic.modulus,
    Op.DIVIDE: arithmetic.divide,
    Op.SUBTRACT: operator.sub,
    Op.ADD: operator.add,
    Op.XOR: operator.xor,
    Op.OR: operator.or_,
    Op.AND: operator.and_,
    Op.EQUAL: operator.eq,
    Op.NOT_EQUAL: operator.ne,
    Op.LESS_THAN: operator.lt,
    Op.GREATER_THAN: operator.gt,
    Op.LESS_THAN_OR_EQUAL_TO: operator.le,
    Op.GREATER_THAN_OR_EQUAL_TO: operator.ge,
    Op.NOT: operator.not_,
    Op.LOG_XOR: lambda left, right: bool(left) != bool(right),
    Op.ABS: abs,
    Op.SIGN: arithmetic.sign,
    Op.SQRT: arithmetic.square_root,
}


def fold_math(node: Math, report: Report) -> Node:
    """Fold one operation whose operands are folded already."""
    values = [operand.value for operand in node.operands if isinstance(operand, Number)]
    if not values:
        return node
    if len(values) == len(node.operands):
        try:
            if (value := _evaluate(node, values, report)) is not None:
                return Number(node.span, arithmetic.wrap(value))
        except ScriptError as error:
            report.tell("impossible-math", node.span, reason=error)
            return Invalid(node.span)
    return _simplify(node)


def _evaluate(node: Math, values: list[int], report: Report) -> int | None:
    if node.op in _FOLDS:
        return _FOLDS[node.op](*values)
    left, right = values
    if node.op is Op.RANDOM:
        return left if left == right else None
    if node.op is Op.MULTIPLY:
        # HSpeak multiplies in floating point, which loses the low bits of a huge product.
        product = int(float(left) * right)
        if product != left * right:
            report.tell("inexact-math", node.span, product=arithmetic.wrap(product))
        return product
    return _power(left, right) if node.op is Op.EXPONENT else None


def _power(base: int, power: int) -> int | None:
    if power <= 0:
        return arithmetic.exponent(base, power)
    if (abs(base) + 1) * (power + 1) >= 10**14:
        return None
    try:
        return int(math.pow(base, power))
    except OverflowError:
        return arithmetic.LOWEST


def _simplify(node: Math) -> Node:
    """The few identities that HSpeak knows. `0 * a` drops whatever `a` would have done."""
    left, right = node.operands
    match node.op, left, right:
        case (Op.MULTIPLY | Op.LOG_AND, Number(value=0), _) | (Op.MULTIPLY, _, Number(value=0)):
            return Number(node.span, 0)
        case Op.LOG_OR, Number(value=value), _ if value:
            return Number(node.span, 1)
        case (Op.MULTIPLY, Number(value=1), _) | (Op.ADD, Number(value=0), _):
            return right
        case (Op.MULTIPLY, _, Number(value=1)) | (Op.ADD | Op.SUBTRACT, _, Number(value=0)):
            return left
    return node
