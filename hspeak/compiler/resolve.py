"""Looks up each token of a body, and hands it to the parser as the right kind of terminal."""

from collections.abc import Iterator
from functools import cached_property

from hspeak.compiler import tree
from hspeak.compiler.declarations import Layer
from hspeak.compiler.hints import Hints
from hspeak.compiler.outlines import Outline
from hspeak.compiler.symbols import (
    DEFINITIONS,
    Constant,
    Global,
    Keyword,
    Local,
    Script,
    Symbol,
    Trigger,
    Word,
    describe,
    takes_bracket,
)
from hspeak.syntax import grammar
from hspeak.syntax.diagnostics import Report, quoted
from hspeak.syntax.grammar import CALL, CLOSE, OPEN, VALUE, Terminal, operator_terminal
from hspeak.syntax.tokens import Gap, Kind, Token, opens_at

#: A form means a finished leaf of the tree, something to call, or (None) a grouping bracket.
Form = grammar.Form[tree.Node | Symbol | None]


def word_of(form: Form) -> Word | None:
    return form.meaning.word if isinstance(form.meaning, Keyword) else None


class Resolver:
    def __init__(self, outline: Outline, layer: Layer, report: Report, complete: bool) -> None:
        """Unless the source is `complete`, a missing include is taken to explain unknown names."""
        self._tokens = outline.tokens
        self._scope = outline.scope
        self._layer = layer
        self._report = report
        self._complete = complete
        levels = sorted({operator.level for operator in layer.operators.values()})
        self._terminals = {level: operator_terminal(rank) for rank, level in enumerate(levels)}
        self._unknown: dict[str, Symbol | None] = {}

    def parse(self) -> list[Form]:
        return grammar.parse(self._with_operands(), len(self._terminals))

    def _with_operands(self) -> Iterator[Terminal]:
        """Yield the terminals, filling in for any missing operand so that parsing cannot fail."""
        tokens, operators = self._tokens, self._layer.operators
        pending: Token | None = None
        after_operand = False
        index = 0
        while index < len(tokens):
            token = tokens[index]
            kind = token.kind
            if kind is Kind.CLOSE:
                if pending:
                    yield self._missing_operand(pending, "right", index)
                yield Terminal(CLOSE, index)
                pending, after_operand = None, True
            elif kind is Kind.OPEN:
                yield Terminal(OPEN, grammar.Form(token, None, [], True, index, index))
                pending, after_operand = None, False
            elif kind is Kind.SYMBOL or (kind is Kind.NAME and token.text in operators):
                if not after_operand:
                    yield self._missing_operand(token, "left", index)
                yield self._operator(token, index)
                pending, after_operand = token, False
            elif token.text == "!" and self._precedes_equals(index):
                pass
            else:
                if kind is Kind.NUMBER and after_operand:
                    self._check_for_subtraction(token)
                meaning = self._meaning(token, index)
                takes = isinstance(meaning, Symbol) or (
                    isinstance(meaning, tree.Invalid) and self._bracket_on_line(index)
                )
                calls = takes and opens_at(tokens, index + 1)
                form = grammar.Form(token, meaning, [], calls, index, index)
                yield Terminal(CALL if calls else VALUE, form)
                index += calls
                pending, after_operand = None, not calls
            index += 1
        if pending:
            yield self._missing_operand(pending, "right", index)

    def _bracket_on_line(self, index: int) -> bool:
        return opens_at(self._tokens, index + 1) and self._tokens[index + 1].gap is not Gap.NEW_LINE

    def _precedes_equals(self, index: int) -> bool:
        return index + 1 < len(self._tokens) and self._tokens[index + 1].text in ("=", "==")

    def _missing_operand(self, operator: Token, side: str, index: int) -> Terminal:
        before = self._tokens[index - 1].text if index else ""
        hint = None
        if side == "left" and operator.text == "/" == before:
            hint = "a comment starts with `#`"
        elif side == "left" and operator.text == "+" == before:
            hint = "to add one, write `x += 1`"
        elif operator.text == "--":
            hint = "to take one away, write `x -= 1`; to negate, write `0 -- x`"
        elif operator.text == "=" and before in ("*", "/", "^"):
            hint = f"there is no `{before}=`: write `x := x {before} 2`"
        message = f"{quoted(operator.spelling)} has nothing on its {side}"
        self._report.error("missing-operand", operator, message, hint)
        self._report.hush(operator)
        return Terminal(VALUE, grammar.Form(operator, tree.Invalid(operator), [], False, 0, 0))

    def _operator(self, token: Token, index: int) -> Terminal:
        operators = self._layer.operators
        before = self._tokens[index - 1]
        bang = before.text.endswith("!") and not self._scope.find(before.text)
        operator = operators.get(token.text)
        meaning: Symbol | tree.Node | None = operator and self._layer.scope.find(operator.target)
        if operator is None or (bang and token.text == "=="):
            meaning, operator = tree.Invalid(token), operators.get("==")
            hint = "write `:=` to set a variable, or `==` to compare" if token.text == "=" else None
            if bang and before.source is token.source and index:
                token = Token(Kind.SYMBOL, "!=", token.source, before.end - 1, token.end)
                hint = "did you mean `<>`?"
            message = f"{quoted(token.spelling)} is not an operator"
            self._report.error("not-an-operator", token, message, hint)
            self._report.hush(token)
        terminal = self._terminals[operator.level] if operator else operator_terminal(0)
        return Terminal(terminal, grammar.Form(token, meaning, [], False, index, index))

    def _check_for_subtraction(self, number: Token) -> None:
        if number.gap is Gap.NONE and number.text.startswith("-"):
            message = f"{quoted(number.spelling)} is a separate, negative number"
            hint = f"to subtract, write `-- {number.text[1:]}`; otherwise put a comma before it"
            self._report.warn("minus-is-a-sign", number, message, hint)

    def _meaning(self, token: Token, index: int) -> tree.Node | Symbol:
        """Return a leaf, or a symbol that takes a bracket."""
        if token.kind is Kind.NUMBER:
            return tree.Number(token, int(token.text))
        if token.kind is Kind.TEXT:
            return tree.Text(token, token.text)
        if token.kind is Kind.STRING:
            hint = 'put it in a numbered string, and use that: `$1 = "text"`'
            self._report.error("bare-string", token, "text cannot be used directly", hint)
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
            self._report.guess("reserved-word", token, f"`{symbol.spelling}` is only reserved")
        elif isinstance(symbol, Trigger) or (
            isinstance(symbol, Keyword) and symbol.word in DEFINITIONS
        ):
            message = f"`{symbol.spelling}` cannot be used inside a script"
            self._report.guess("misplaced-word", token, message)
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
            hint = f"{quoted(name.spelling)} is {kind}" if kind else None
            message = "`@` works only on a global variable or a script"
            self._report.error("bad-reference", token, message, hint)
        else:
            self._guess(name, len(self._tokens))
        return tree.Invalid(token)

    def _guess(self, token: Token, index: int) -> Symbol | None:
        """Report an unknown name, once a line, and return what the rest is best parsed with."""
        if token.text.endswith("!") and self._precedes_equals(index):
            name = token.recast(Kind.NAME, token.text[:-1])
            name.end = name.start + len(token.spelling[:-1].rstrip())
            return self._scope.find(name.text) or self._guess(name, len(self._tokens))
        if not self._complete:
            self._report.hush(token)
            return None
        key = f"{token.line}:{token.text}"
        if key not in self._unknown and not self._follows_slashes(index):
            self._unknown[key] = self._report_unknown(token, index)
        return self._unknown.get(key)

    def _follows_slashes(self, index: int) -> bool:
        return [token.text for token in self._tokens[max(index - 2, 0) : index]] == ["/", "/"]

    def _report_unknown(self, token: Token, index: int) -> Symbol | None:
        hints, similar = self._hints, None
        meant = hints.respelling(token.spelling) or hints.unbracketed(token.spelling)
        if meant is None and (similar := hints.similar(token.text)):
            meant = similar.spelling
        hint = meant and f"did you mean `{meant}`?"
        following = self._tokens[index + 1 : index + 2]
        if not hint and following and following[0].text in (":=", "+=", "-="):
            hint = f"declare it first, with `variable({token.spelling})`"
        self._report.guess(
            "unknown-name", token, f"nothing is called {quoted(token.spelling)}", hint
        )
        # Reading a misspelt flow word as meant keeps its neighbours from looking wrong too.
        is_flow = isinstance(similar, Keyword) and similar.word not in (
            Word.VARIABLE,
            Word.SUBSCRIPT,
        )
        return similar if is_flow and opens_at(self._tokens, index + 1) else None

    @cached_property
    def _hints(self) -> Hints:
        return Hints(self._scope)
