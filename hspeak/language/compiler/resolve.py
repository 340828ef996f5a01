"""Looks up each token of a body, and hands it to the parser as the right kind of terminal."""

import re
from collections.abc import Iterator

from hspeak.language.catalogue import hint_for
from hspeak.language.compiler import tree
from hspeak.language.compiler.declarations import Layer
from hspeak.language.compiler.outlines import Outline
from hspeak.language.compiler.symbols import (
    DEFINITIONS,
    VALUE_WORDS,
    Constant,
    Global,
    HostCommand,
    Keyword,
    Local,
    Role,
    Script,
    Symbol,
    Word,
    describe,
    takes_bracket,
)
from hspeak.language.compiler.unknown_names import UnknownNames
from hspeak.language.syntax import grammar
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.grammar import CALL, CLOSE, OPEN, VALUE, Terminal, operator_terminal
from hspeak.language.syntax.tokens import Gap, Kind, Token, opens_at

#: A form means a finished leaf of the tree, something to call, or (None) a grouping bracket.
Form = grammar.Form[tree.Node | Symbol | None]

# What other languages put before `=` to mean "not equal".
_NOT_SIGNS = "!~"
_DECIMAL = re.compile(r"-?[0-9]{0,15}\.[0-9]{1,15}")


def word_of(form: Form) -> Word | None:
    return form.meaning.word if isinstance(form.meaning, Keyword) else None


class Resolver:
    def __init__(self, outline: Outline, layer: Layer, report: Report) -> None:
        self._tokens = outline.tokens
        self._scope = outline.scope
        self._layer = layer
        self._report = report
        levels = sorted({operator.level for operator in layer.operators.values()})
        self._terminals = {level: operator_terminal(rank) for rank, level in enumerate(levels)}
        self._unknown = UnknownNames(outline, report)

    def parse(self) -> list[Form]:
        return grammar.parse(self._with_operands(), len(self._terminals))

    def _with_operands(self) -> Iterator[Terminal]:
        """Yield the terminals, filling in for any missing operand so that parsing cannot fail."""
        tokens, operators = self._tokens, self._layer.operators
        pending: Token | None = None
        after_operand = False
        # The word before each open bracket, and the one that the last item started with.
        callers: list[Token] = []
        last: Token | None = None
        index = 0
        while index < len(tokens):
            token = tokens[index]
            kind = token.kind
            if kind is Kind.CLOSE:
                if pending:
                    yield self._missing_operand(pending, "right", index)
                yield Terminal(CLOSE, index)
                pending, after_operand, last = None, True, callers.pop()
            elif kind is Kind.OPEN:
                yield Terminal(OPEN, grammar.Form(token, None, [], True, index, index))
                callers.append(token)
                pending, after_operand = None, False
            elif kind is Kind.SYMBOL or (kind is Kind.NAME and token.text in operators):
                starts_line = token.gap is Gap.NEW_LINE
                if not after_operand or (starts_line and self._cannot_continue(last, index)):
                    yield self._missing_operand(token, "left", index)
                yield self._operator(token, index)
                pending, after_operand = token, False
            elif token.text in ("!", "~") and kind is Kind.NAME and self._precedes_equals(index):
                pass
            else:
                if kind is Kind.NUMBER and after_operand:
                    self._check_for_subtraction(token)
                elif pending and token.gap is Gap.NEW_LINE and self._is_statement(token):
                    yield self._missing_operand(pending, "right", index)
                literal = not pending and callers and self._literal(callers[-1], index)
                meaning = literal or self._meaning(token, index)
                takes = isinstance(meaning, Symbol) or (
                    isinstance(meaning, tree.Invalid) and self._bracket_on_line(index)
                )
                calls = takes and opens_at(tokens, index + 1)
                form = grammar.Form(token, meaning, [], calls, index, index)
                yield Terminal(CALL if calls else VALUE, form)
                if calls:
                    callers.append(token)
                    index += 1
                pending, after_operand, last = None, not calls, token
            index += 1
        if pending:
            yield self._missing_operand(pending, "right", index)

    def _literal(self, caller: Token, index: int) -> tree.Text | None:
        """Text or a decimal, if it is the whole of an argument of a host's command."""
        token = self._tokens[index]
        is_decimal = (
            token.kind is Kind.NAME and "." in token.text and _DECIMAL.fullmatch(token.text)
        )
        if not (is_decimal or token.kind is Kind.STRING):
            return None
        following = self._tokens[index + 1]
        is_operand = following.kind is not Kind.STRING and following.text in self._layer.operators
        if is_operand or not isinstance(self._scope.find(caller.text), HostCommand):
            return None
        return tree.Text(token, token.text, wide=True)

    def _bracket_on_line(self, index: int) -> bool:
        return opens_at(self._tokens, index + 1) and self._tokens[index + 1].gap is not Gap.NEW_LINE

    def _precedes_equals(self, index: int) -> bool:
        following = self._tokens[index + 1 : index + 2]
        return any(
            token.kind is Kind.SYMBOL and token.text in ("=", "==") and token.gap is Gap.NONE
            for token in following
        )

    def _cannot_continue(self, last: Token | None, operator: int) -> bool:
        """Whether the operator that starts a line is plainly no part of the line before."""
        return self._lacks_string_number(operator) or (
            last is not None and self._is_statement(last)
        )

    def _lacks_string_number(self, index: int) -> bool:
        following = self._tokens[index + 1 : index + 2]
        is_quoted = any(token.kind is Kind.STRING for token in following)
        return is_quoted and self._tokens[index].text in ("$=", "$+")

    def _is_statement(self, token: Token) -> bool:
        symbol = self._scope.find(token.text) if token.kind is Kind.NAME else None
        return isinstance(symbol, Keyword) and symbol.word not in VALUE_WORDS

    def _missing_operand(self, operator: Token, side: str, index: int) -> Terminal:
        hint = None
        if operator.text == "--" and operator.gap is Gap.NEW_LINE:
            hint = hint_for("shared.comment")
        elif operator.text == "--":
            hint = hint_for("missing-operand.decrement")
        elif self._lacks_string_number(index):
            hint = hint_for("missing-operand.string-number")
        if side == "left" and operator.gap is Gap.NEW_LINE:
            self._report.garble("missing-operand", operator, hint, side=side)
        else:
            self._report.tell("missing-operand", operator, hint, side=side)
            self._report.hush(operator)
        at = index - (side == "right")
        return Terminal(VALUE, grammar.Form(operator, tree.Invalid(operator), [], False, at, at))

    def _operator(self, token: Token, index: int) -> Terminal:
        operators = self._layer.operators
        before = self._tokens[index - 1]
        negated = (
            token.text in ("=", "==")
            and before.kind is Kind.NAME
            and before.text[-1] in _NOT_SIGNS
            and token.gap is Gap.NONE
            and not self._scope.find(before.text)
        )
        operator = operators.get(token.text)
        meaning: Symbol | tree.Node | None = operator and self._layer.scope.find(operator.target)
        if operator is None or negated:
            meaning, operator = tree.Invalid(token), operators.get("==")
            hint = hint_for("not-an-operator.equals") if token.text == "=" else None
            if negated and index:
                token = Token(Kind.SYMBOL, "!=", token.source, before.end - 1, token.end)
                hint = hint_for("shared.meant", meant="<>")
            if index > 2 and self._tokens[index - 3].is_name("for"):
                self._report.garble("not-an-operator", token, hint_for("shared.for"))
            else:
                self._report.slip("not-an-operator", token, hint)
        terminal = self._terminals[operator.level] if operator else operator_terminal(0)
        return Terminal(terminal, grammar.Form(token, meaning, [], False, index, index))

    def _check_for_subtraction(self, number: Token) -> None:
        if number.gap is Gap.NONE and number.text.startswith("-"):
            self._report.tell("minus-is-a-sign", number, digits=number.text[1:])

    def _meaning(self, token: Token, index: int) -> tree.Node | Symbol:
        """Return a leaf, or a symbol that takes a bracket."""
        if token.kind is Kind.NUMBER:
            return tree.Number(token, int(token.text))
        if token.kind is Kind.TEXT:
            return tree.Text(token, token.text, self._layer.wide_text)
        if token.kind is Kind.STRING:
            self._report.tell("bare-string.text", token)
            self._report.hush(token)
        if token.kind is not Kind.NAME:
            return tree.Invalid(token)
        if token.text.startswith("@"):
            return self._reference(token)
        symbol = self._scope.find(token.text) or self._guess(token, index)
        if isinstance(symbol, (Local, Global)):
            return tree.Read(token, symbol)
        if isinstance(symbol, Constant):
            return tree.Number(token, symbol.value)
        if isinstance(symbol, Keyword) and symbol.word in (Word.CFOR, Word.FOREACH):
            self._report.slip("reserved-word", token, word=symbol.spelling)
        elif isinstance(symbol, Role) or (
            isinstance(symbol, Keyword) and symbol.word in DEFINITIONS
        ):
            self._report.garble("misplaced-word.in-script", token, keyword=symbol.spelling)
        elif symbol and takes_bracket(symbol):
            return symbol
        return tree.Invalid(token)

    def _reference(self, token: Token) -> tree.Node:
        name = Token(Kind.NAME, token.text[1:], token.source, token.start + 1, token.end)
        symbol = self._scope.find(name.text)
        if isinstance(symbol, Global) or (isinstance(symbol, Script) and not symbol.parent):
            return tree.Id(token, symbol.id)
        if symbol or not name.text:
            kind = "a subscript" if isinstance(symbol, Script) else symbol and describe(symbol)
            hint = hint_for("shared.is", name=name.spelling, kind=kind) if kind else None
            self._report.tell("bad-reference", token, hint)
        else:
            self._unknown.report(name, len(self._tokens))
        return tree.Invalid(token)

    def _guess(self, token: Token, index: int) -> Symbol | None:
        """Report an unknown name, and return what the rest is best parsed with."""
        if len(token.text) > 1 and token.text[-1] in _NOT_SIGNS and self._precedes_equals(index):
            token, index = token.part(0, -1), len(self._tokens)
            if token.text.isdigit() or self._scope.find(token.text):
                return self._scope.find(token.text)
        return self._unknown.report(token, index)
