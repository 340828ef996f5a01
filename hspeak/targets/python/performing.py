"""Writes as Python an operation on values. `p` is the linker's `Primitives`."""

from compat.base.kinds import NUMBER, TEXT, ListKind, RecordKind
from compat.core.values import HEADER, ITEM, RECORD_HEADER
from hspeak.language.compiler.primitives import Primitive
from hspeak.language.compiler.symbols import Op
from hspeak.targets.python.values import SMALL, blank_of
from hspeak.targets.resumable.form import Cell, Perform, Slot, TextConstant, ValueCell, Variable

#: These cannot fail.
_EXPRESSIONS: dict[Primitive, str] = {
    Primitive.LENGTH: "len({0})",
    Primitive.NONE: "None",
    Primitive.EXISTS: "0 if {0} is None else 1",
    Primitive.TO_TEXT: "str({0})",
    Primitive.TO_FRACTION: "{0} + 0.0",
}
_CALCULATIONS: dict[Op | None, str] = {
    Op.ADD: "{0} + {1}",
    Op.SUBTRACT: "{0} - {1}",
    Op.MULTIPLY: "{0} * {1}",
    Op.ABS: "abs({0})",
    Op.SIGN: "({0} > 0) - ({0} < 0)",
    Op.LESS_THAN: "1 if {0} < {1} else 0",
    Op.GREATER_THAN: "1 if {0} > {1} else 0",
    Op.LESS_THAN_OR_EQUAL_TO: "1 if {0} <= {1} else 0",
    Op.GREATER_THAN_OR_EQUAL_TO: "1 if {0} >= {1} else 0",
}

_SUM = f"u if -{SMALL} < (u := {{place}} + {{value}}) < {SMALL} else wrap(u)"
#: The usual case of those that can. If that raises, the operation is left to `Primitives`.
_USUAL: dict[Primitive, str] = {
    **dict.fromkeys([Primitive.ITEM, Primitive.CHARACTER, Primitive.FIELD], "{assign}{place}"),
    **dict.fromkeys([Primitive.SET_ITEM, Primitive.SET_FIELD], "{place} = {assign}{value}"),
    **dict.fromkeys([Primitive.ADD_TO_ITEM, Primitive.ADD_TO_FIELD], "{place} = {assign}" + _SUM),
}
_SUMS = (Primitive.ADD_TO_ITEM, Primitive.ADD_TO_FIELD)


def performing(step: Perform, assign: str, operands: list[str]) -> list[str]:
    """Its lines. `assign` is such as `v3 = `, or is empty if the result is not wanted."""
    primitive, subject = step.primitive, step.subject
    if template := _EXPRESSIONS.get(primitive) or _CALCULATIONS.get(step.op):
        return [assign + template.format(*operands)]
    if line := _making(step, assign, operands):
        return [line]
    if primitive is Primitive.EQUAL and not _may_be_long(step):
        return [f"{assign}1 if {operands[0]} == {operands[1]} else 0"]
    given = [*operands]
    if step.field:
        given += ascii(getattr(subject, "name", "")), ascii(step.field)
    elif primitive is Primitive.RESIZE and isinstance(subject, ListKind):
        given.append(blank_of(subject.item))
    name = (primitive if step.op is None else step.op).name.lower()
    call = f"{'+' * (primitive is Primitive.EQUAL)}p.{name}({', '.join(given)})"
    lines = [f"try: {assign}{call}", f"except ScriptError: fail(); {assign}{blank_of(step.kind)}"]
    if not is_written_out(step):
        return lines
    place = f"{operands[0]}.fields[{given[-1]}]" if step.field else f"{operands[0]}[{operands[1]}]"
    usual = _USUAL[primitive].format(assign=assign, place=place, value=operands[-1])
    return [f"try: {usual}", "except (LookupError, AttributeError):", *(f" {it}" for it in lines)]


def is_written_out(step: Perform) -> bool:
    """Whether its usual case takes no call."""
    if step.primitive in _USUAL:
        return step.in_line and (step.primitive not in _SUMS or step.kind is NUMBER)
    is_short = step.primitive is Primitive.EQUAL and not _may_be_long(step)
    return is_short or step.primitive in _EXPRESSIONS or step.op in _CALCULATIONS


def extending(variable: Variable, more: str) -> str:
    """Whatever holds the text is handed over, so that nothing else need refer to it."""
    if isinstance(variable, Slot):
        name = f"v{variable.index}"
        return f"u = {more}; w = [{name}]; {name} = 0; {name} = p.extend(w, 0, u); w = 0"
    if isinstance(variable, Cell):
        return f"p.extend(v{variable.slot.index}, {variable.index}, {more})"
    assert isinstance(variable, ValueCell)
    return f"p.extend(V, {variable.name!a}, {more})"


def _may_be_long(step: Perform) -> bool:
    """Whether a comparison has to be paid for."""
    if step.subject is TEXT:
        return not any(isinstance(each, TextConstant) for each in step.operands)
    return isinstance(step.subject, ListKind)


def _making(step: Perform, assign: str, operands: list[str]) -> str | None:
    """Those that need only to claim their room."""
    size = ITEM * len(operands)
    if step.primitive is Primitive.LIST:
        return f"claim({HEADER + size}); {assign}[{', '.join(operands)}]"
    if step.primitive is Primitive.APPEND:
        length = assign and f"; {assign}len({operands[0]})"
        return f"claim({ITEM}); {operands[0]}.append({operands[1]}){length}"
    if step.primitive is Primitive.RECORD and isinstance(kind := step.kind, RecordKind):
        fields = ", ".join(
            f"{name!a}: {it}" for name, it in zip(kind.fields, operands, strict=True)
        )
        made = f"HeldRecord(records[{kind.name!a}], {{{fields}}})"
        return f"claim({RECORD_HEADER + size}); {assign}{made}"
    return None
