"""Warns of expressions that are legal, but seldom mean what they seem to."""

from collections.abc import Iterable

from compat.base.text import fold
from hspeak.language.catalogue import hint_for
from hspeak.language.compiler import tree
from hspeak.language.compiler.outlines import Outline
from hspeak.language.compiler.resolve import Form
from hspeak.language.compiler.symbols import COMPARISONS, Command, MathFunction, Op, Script
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.tokens import Gap, Kind

_ORDERINGS = COMPARISONS - {Op.EQUAL, Op.NOT_EQUAL}
_CONDITIONAL = ("if", "elseif", "while")
_TAKE_HANDLES = {
    *("killscript", "pausescript", "resumescript", "unpausescript", "waitforscript"),
    *("scriptisrunning", "scriptispaused", "parentscript"),
}


def check_handles(outline: Outline, blocks: Iterable[tree.NewScript], report: Report) -> None:
    """Ask once every script is built, since it matters whether the one that is named returns."""
    if _TAKE_HANDLES.isdisjoint(token.text for token in outline.tokens):
        return
    for body in (outline.script.body, *(block.body for block in blocks)):
        for node in tree.walk(body):
            match node:
                case tree.Call(target=Command() as command, arguments=[first, *_]) if (
                    fold(command.spelling) in _TAKE_HANDLES
                ):
                    _check_handle(command, first, report)


def _check_handle(command: Command, given: tree.Node, report: Report) -> None:
    match given:
        case tree.Id():
            report.tell("id-for-handle", given.span, command=command.spelling)
        case tree.Call(target=Script() as named) if not any(map(_returns, tree.walk(named.body))):
            report.tell("name-for-handle", given.span, command=command.spelling)


def _returns(node: tree.Node) -> bool:
    return isinstance(node, tree.Return) or (isinstance(node, tree.Exit) and bool(node.value))


class Pitfalls:
    def __init__(self, outline: Outline, report: Report) -> None:
        self._tokens = outline.tokens
        self._report = report

    def check_statement(self, form: Form, node: tree.Node) -> None:
        if _does_nothing(node) and not self._report.has_warned(form.token):
            hint = self.dangling_operator(form) or self._meant(form, node)
            self._report.tell("no-effect", form.token, hint)

    def check_operation(self, form: Form, op: Op) -> None:
        if form.bracketed or len(form.arguments) != 2:
            return
        left, right = form.arguments
        if op in _ORDERINGS and _infix(left) in _ORDERINGS:
            self._report.tell("chained-comparison", form.token)
        always_true = right.token.kind is Kind.NUMBER and right.token.text != "0"
        if op is Op.LOG_OR and _infix(left) is Op.EQUAL and always_true:
            self._report.tell("constant-condition.part", right.token)

    def split_condition(self, form: Form) -> str | None:
        """A hint if `form` is the `if (a)` of `if (a) && (b) then`."""
        word, following = fold(form.token.spelling), self._tokens[form.last + 1 : form.last + 2]
        if word in _CONDITIONAL and following and following[0].text not in ("then", "do"):
            return hint_for("misplaced-word.split-condition", keyword=word)
        return None

    def dangling_operator(self, form: Form) -> str | None:
        """A hint if `form` is `x--`, which takes the next line as its right operand."""
        if _infix(form) is Op.SUBTRACT:
            right = self._tokens[form.arguments[1].first]
            if right.gap is Gap.NEW_LINE:
                return hint_for("shared.takes-next-line")
        return None

    def _meant(self, form: Form, node: tree.Node) -> str | None:
        token, following = form.token, self._tokens[form.last + 1 : form.last + 2]
        if _infix(form) is Op.EQUAL:
            return hint_for("no-effect.assign")
        if _infix(form) is Op.ADD and form.arguments[0].token.spelling == "$":
            return hint_for("no-effect.append")
        if isinstance(node, tree.Id):
            return hint_for("no-effect.call")
        if isinstance(node, tree.Read) and following and following[0].kind is Kind.OPEN:
            return hint_for("no-effect.variable", name=token.spelling)
        if token.kind is Kind.OPEN and token.gap is Gap.NONE:
            return hint_for("no-effect.multiply")
        if token.kind is Kind.NUMBER and token.gap is Gap.COMMA and len(token.spelling) == 3:
            return hint_for("no-effect.thousands")
        return None


def _infix(form: Form) -> Op | None:
    if isinstance(form.meaning, MathFunction) and form.arguments and not form.bracketed:
        return form.meaning.op
    return None


def _does_nothing(node: tree.Node) -> bool:
    if isinstance(node, tree.Math):
        return node.op not in (Op.LOG_AND, Op.LOG_OR)
    return isinstance(node, (tree.Number, tree.Id, tree.Read))
