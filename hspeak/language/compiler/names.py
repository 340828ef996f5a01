"""What each name in one script stands for: first for the parser, and then for the typed tree."""

from __future__ import annotations

from functools import cached_property

from hspeak.language.catalogue import hint_for
from hspeak.language.compiler.declarations import Layer
from hspeak.language.compiler.outlines import Outline, Usage
from hspeak.language.compiler.symbols import (
    BRANCHING,
    DEFINITIONS,
    VALUE_WORDS,
    Global,
    Keyword,
    Role,
    ScriptSymbol,
    Symbol,
    Word,
    describe,
    takes_bracket,
)
from hspeak.language.compiler.unknown_names import UnknownNames
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.grammar import operator_terminal
from hspeak.language.syntax.surface import InfixExpression, Item
from hspeak.language.syntax.terminals import precedes_equals
from hspeak.language.syntax.tokens import NAME, Kind, Token

_TERMINALS: dict[Word, str | None] = {
    **{word: word.name for word in Word},
    **dict.fromkeys([*VALUE_WORDS, Word.WAIT_UNTIL], "CALLEE"),
    **dict.fromkeys(BRANCHING, "BRANCHING"),
    **dict.fromkeys([Word.NEW_SCRIPT, Word.NEW_PAUSED_SCRIPT], "NEW_SCRIPT"),
    **dict.fromkeys([Word.EXIT_SCRIPT, Word.EXIT_RETURNING], "EXIT"),
    **dict.fromkeys([*DEFINITIONS, Word.CFOR]),
    Word.ELSE_IF: "ELSEIF",
}


class ScriptNames:
    def __init__(self, outline: Outline, layer: Layer, report: Report, usage: Usage) -> None:
        self.outline = outline
        self.layer = layer
        self.report = report
        self.usage = usage
        self._asked = usage.names
        self._found: dict[str, Symbol | None] = {}
        self._levels = sorted({operator.level for operator in layer.operators.values()})
        self.levels = len(self._levels)

    def find(self, name: str) -> Symbol | None:
        if name not in self._found:
            self._asked.add(name)
            self._found[name] = self.outline.scope.find(name)
        return self._found[name]

    def meaning(self, item: Item) -> Symbol | None:
        """What a name stands for, or what a call, an operation or a statement is of."""
        word = item if isinstance(item, Token) else item.word
        if isinstance(item, InfixExpression) and word.kind is not Kind.INVALID:
            self._asked.add(target := self.layer.operators[word.text].target)
            return self.layer.scope.find(target)
        return self.find(word.text) if word.kind is NAME else None

    def word(self, item: Item) -> Word | None:
        return symbol.word if isinstance(symbol := self.meaning(item), Keyword) else None

    def terminal(self, text: str) -> str | None:
        if operator := self.layer.operators.get(text):
            return operator_terminal(self._levels.index(operator.level))
        symbol = self.find(text)
        if isinstance(symbol, Keyword):
            return _TERMINALS[symbol.word]
        if symbol is None or isinstance(symbol, Role):
            return None
        return "CALLEE" if takes_bracket(symbol) else "NAME"

    def inside(self, subscript: Token) -> ScriptNames | None:
        outline = self.outline.subscripts.get(subscript.place)
        return ScriptNames(outline, self.layer, self.report, self.usage) if outline else None

    def settle(self, token: Token, index: int | None) -> Token:
        return (token.kind is NAME and self._name(token, index)) or token.recast(Kind.INVALID)

    def _name(self, token: Token, index: int | None) -> Token | None:
        if token.text.startswith("@"):
            return token if self._is_reference(token) else None
        symbol = self.find(token.text)
        if isinstance(symbol, Keyword) and symbol.word is Word.CFOR:
            self.report.slip("reserved-word", token, word=symbol.spelling)
        elif symbol:
            self.report.garble("misplaced-word.in-script", token, keyword=symbol.spelling)
        elif index and token.text[-1] in "!~" and precedes_equals(self.outline.block.tokens, index):
            # The filter reports the `!=`.
            token = token.part(0, -1)
            if self.terminal(token.text) in ("NAME", "CALLEE"):
                return token
            if not (token.text.isdigit() or self.find(token.text)):
                self._unknown.report(token)
        elif meant := self._unknown.report(token, index):
            return token.recast(NAME, meant)
        return None

    def _is_reference(self, token: Token) -> bool:
        name = Token(NAME, token.text[1:], token.within, token.offset + 1, token.end_offset)
        symbol = self.find(name.text)
        if isinstance(symbol, Global) or (isinstance(symbol, ScriptSymbol) and not symbol.parent):
            return True
        if symbol or not name.text:
            kind = (
                "a subscript" if isinstance(symbol, ScriptSymbol) else symbol and describe(symbol)
            )
            hint = hint_for("shared.is", name=name.spelling, kind=kind) if kind else None
            self.report.tell("bad-reference", token, hint)
        else:
            self._unknown.report(name)
        return False

    @cached_property
    def _unknown(self) -> UnknownNames:
        return UnknownNames(self.outline, self.report)
