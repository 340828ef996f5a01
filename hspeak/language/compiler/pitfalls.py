"""Warns of expressions that are legal, but seldom mean what they seem to."""

from hspeak.language.catalogue import hint_for
from hspeak.language.compiler import tree
from hspeak.language.compiler.names import ScriptNames
from hspeak.language.compiler.primitives import Primitive
from hspeak.language.compiler.symbols import COMPARISONS, MathFunction, Op
from hspeak.language.syntax.surface import (
    CallExpression,
    InfixExpression,
    Item,
    StringForm,
    arguments_of,
    first_token,
    last_token,
    word_of,
)
from hspeak.language.syntax.tokens import DEPTHS, NUMBER, OPEN, SYMBOL, Gap

_ORDERINGS = COMPARISONS - {Op.EQUAL, Op.NOT_EQUAL}


class Pitfalls:
    def __init__(self, names: ScriptNames) -> None:
        self._names = names
        self._block = names.outline.block
        self._report = names.report

    def check_statement(self, item: Item, node: tree.Node) -> None:
        if _does_nothing(node) and not self._report.has_warned(word_of(item)):
            hint = self.dangling_operator(item) or self._meant(item, node)
            self._report.tell("no-effect.unused", word_of(item), hint)

    def check_operation(self, item: Item, op: Op) -> None:
        if op is Op.ADD and isinstance(item, InfixExpression) and isinstance(item.left, StringForm):
            self._report.tell("no-effect.joined", item.word, meant=self._bracketed(item.left))
        if not isinstance(item, InfixExpression) or not isinstance(item.left, InfixExpression):
            return
        left, right = self._infix(item.left), word_of(item.right)
        if op in _ORDERINGS and left in _ORDERINGS:
            self._report.tell("chained-comparison", item.word)
        if op is Op.LOG_OR and left is Op.EQUAL and right.kind is NUMBER and right.text != "0":
            self._report.tell("constant-condition.part", right)

    def _bracketed(self, form: StringForm) -> str:
        """A `$` form, with brackets round its text and all that is added to that."""
        first, last, depth = first_token(form.text), last_token(form), 0
        while True:
            token = self._block.beside(last, 1)
            is_over = not depth and token.gap is not Gap.NONE and last.kind is not SYMBOL
            depth += DEPTHS.get(token.kind, 0)
            if is_over or depth < 0 or token.source is not first.source or token.end <= last.end:
                break
            last = token
        text = first.source.text
        joined = " ".join(text[first.start : last.end].split("\n"))
        return f"{text[form.word.start : first.start]}({joined})"

    def split_condition(self, item: Item) -> str | None:
        """A hint if `item` is the `if (a)` of `if (a) && (b) then`."""
        if not isinstance(item, CallExpression) or item.word.text not in ("if", "elseif", "while"):
            return None
        if self._block.beside(last_token(item), 1).text in ("then", "do"):
            return None
        return hint_for("misplaced-word.split-condition", keyword=item.word.text)

    def dangling_operator(self, item: Item) -> str | None:
        """A hint if `item` is `x--`, which takes the next line as its right operand."""
        subtracts = self._infix(item) is Op.SUBTRACT
        if subtracts and first_token(arguments_of(item)[1]).gap is Gap.NEW_LINE:
            return hint_for("shared.takes-next-line")
        return None

    def _meant(self, item: Item, node: tree.Node) -> str | None:
        word = word_of(item)
        if self._infix(item) is Op.EQUAL:
            return hint_for("no-effect.assign")
        if isinstance(node, tree.Apply) and node.primitive is Primitive.ITEM:
            return (
                hint_for("wrong-kind.round-brackets")
                if isinstance(node.operands[0], tree.Call)
                else None
            )
        if isinstance(node, tree.Id):
            return hint_for("no-effect.call")
        if isinstance(node, tree.Read) and self._block.beside(last_token(item), 1).kind is OPEN:
            return hint_for("no-effect.variable", name=word.spelling)
        if word.kind is OPEN and word.gap is Gap.NONE:
            return hint_for("no-effect.multiply")
        if word.kind is NUMBER and word.gap is Gap.COMMA and len(word.spelling) == 3:
            return hint_for("no-effect.thousands")
        return None

    def _infix(self, item: Item) -> Op | None:
        meaning = self._names.meaning(item) if isinstance(item, InfixExpression) else None
        return meaning.op if isinstance(meaning, MathFunction) else None


def _does_nothing(node: tree.Node) -> bool:
    if isinstance(node, tree.Math):
        return node.op not in (Op.LOG_AND, Op.LOG_OR)
    if isinstance(node, tree.Apply):
        return not (tree.changes_a_value(node) or node.span.spelling.lower().endswith("array"))
    return isinstance(node, (tree.Number, tree.Id, tree.Read, tree.Text))
