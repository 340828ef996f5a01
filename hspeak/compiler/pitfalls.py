"""Warns of expressions that are legal, but seldom mean what they seem to."""

from compat.text import fold
from hspeak.compiler import tree
from hspeak.compiler.outlines import Outline
from hspeak.compiler.resolve import Form
from hspeak.compiler.symbols import COMPARISONS, Command, MathFunction, Op, Routine
from hspeak.syntax.diagnostics import Report, quoted
from hspeak.syntax.tokens import Gap, Kind

_ORDERINGS = COMPARISONS - {Op.EQUAL, Op.NOT_EQUAL}
_TAKE_HANDLES = {
    *("killscript", "pausescript", "resumescript", "unpausescript", "waitforscript"),
    *("scriptisrunning", "scriptispaused", "parentscript"),
}


class Pitfalls:
    def __init__(self, outline: Outline, report: Report) -> None:
        self._tokens = outline.tokens
        self._report = report

    def check_statement(self, form: Form, node: tree.Node) -> None:
        if _does_nothing(node) and not self._report.has_warned(form.token):
            hint = self.dangling_operator(form) or self._meant(form, node)
            self._report.warn("no-effect", form.token, "this value is not used for anything", hint)

    def check_operation(self, form: Form, op: Op) -> None:
        if form.bracketed or len(form.arguments) != 2:
            return
        left, right = form.arguments
        if op in _ORDERINGS and _infix(left) in _ORDERINGS:
            message = "this compares the first comparison's result, which is 0 or 1"
            hint = "for a range, write `1 < x && x < 5`"
            self._report.warn("chained-comparison", form.token, message, hint)
        always_true = right.token.kind is Kind.NUMBER and right.token.text != "0"
        if op is Op.LOG_OR and _infix(left) is Op.EQUAL and always_true:
            message = f"{quoted(right.token.spelling)} by itself is always true"
            hint = "compare each value in full: `x == 1 || x == 2`"
            self._report.warn("constant-condition", right.token, message, hint)

    def check_call(self, target: Routine, arguments: list[tree.Node]) -> None:
        wants_handle = isinstance(target, Command) and fold(target.spelling) in _TAKE_HANDLES
        if wants_handle and arguments and isinstance(first := arguments[0], tree.Id):
            message = f"{quoted(target.spelling)} takes the handle of a running script, not an id"
            hint = "keep what `new script` gives: `handle := new script(my script)`"
            self._report.warn("id-for-handle", first.span, message, hint)

    def dangling_operator(self, form: Form) -> str | None:
        """A hint if `form` is `x--`, which takes the next line as its right operand."""
        if _infix(form) is Op.SUBTRACT:
            right = self._tokens[form.arguments[1].first]
            if right.gap is Gap.NEW_LINE:
                return "`--` subtracts whatever comes next; to take one away, write `x -= 1`"
        return None

    def _meant(self, form: Form, node: tree.Node) -> str | None:
        token, following = form.token, self._tokens[form.last + 1 : form.last + 2]
        if _infix(form) is Op.EQUAL:
            return "to set a variable, write `:=`"
        if _infix(form) is Op.ADD and form.arguments[0].token.spelling == "$":
            return "to add a number to a string, use `append number`"
        if isinstance(node, tree.Id):
            return "to run a script, leave out the `@`"
        if isinstance(node, tree.Read) and following and following[0].kind is Kind.OPEN:
            return f"{quoted(token.spelling)} is a variable here, so it takes no arguments"
        if token.kind is Kind.OPEN and token.gap is Gap.NONE:
            return "if it is to be multiplied, put `*` before the bracket"
        if token.kind is Kind.NUMBER and token.gap is Gap.COMMA and len(token.spelling) == 3:
            return "a number cannot have commas in it"
        return None


def _infix(form: Form) -> Op | None:
    if isinstance(form.meaning, MathFunction) and form.arguments and not form.bracketed:
        return form.meaning.op
    return None


def _does_nothing(node: tree.Node) -> bool:
    if isinstance(node, tree.Math):
        return node.op not in (Op.LOG_AND, Op.LOG_OR)
    return isinstance(node, (tree.Number, tree.Id, tree.Read))
