"""What is being typed: the name so far, and the call that it is an argument of.

It is read from the editor's own lines, so an answer need not wait for the next compile.
"""

import os
from dataclasses import dataclass
from typing import NamedTuple

from hspeak.language.compiler.symbols import Operator, Scope, Symbol, takes_bracket
from hspeak.language.syntax.blocks import TopBlock
from hspeak.language.syntax.diagnostics import Report, TooManyErrors
from hspeak.language.syntax.lexer import Lexer
from hspeak.language.syntax.source import Section, Source
from hspeak.language.syntax.tokens import DEPTHS, NAME, OPEN, SYMBOL, Gap, Kind, Token
from hspeak.tools.editor.analysis import Analysis
from hspeak.tools.editor.documents import Document

#: How far back a call's bracket is looked for.
_LINES = 40


@dataclass(slots=True)
class OpenCall:
    """A bracket that has not been closed by the cursor."""

    #: What takes the bracket, if anything does.
    symbol: Symbol | None
    #: How many arguments have been begun.
    count: int = 0


class Cursor(NamedTuple):
    line: int
    #: Its line, up to it.
    before: str
    block: TopBlock | None
    scope: Scope
    #: The tokens of the last few lines.
    tokens: list[Token]
    #: Whether it is in a comment or a string.
    is_in_text: bool

    @property
    def word(self) -> Token | None:
        """The name, number or file name that is being typed. Blanks do not end one."""
        last = self.tokens[-1] if self.tokens else None
        if last and not last.within.text[last.end_offset :].strip(" \t\xa0"):
            is_word = last.kind in (NAME, Kind.NUMBER, Kind.INCLUDE) or last.text.isalpha()
            return last if is_word and last.kind is not Kind.STRING else None
        return None

    @property
    def typed(self) -> str:
        return word.within.text[word.offset :] if (word := self.word) else ""

    def calls(self) -> list[OpenCall]:
        """From the outermost. The last argument of each is the one that the cursor is in."""
        calls: list[OpenCall] = []
        previous: Token | None = None
        for token in self.tokens:
            symbol = self.scope.find(previous.text) if previous and previous.kind is NAME else None
            is_taken = token.kind is OPEN and symbol is not None and takes_bracket(symbol)
            depth = DEPTHS.get(token.kind, 0)
            if calls and depth >= 0 and not is_taken and self._starts_value(previous, token):
                calls[-1].count += 1
            if depth > 0:
                calls.append(OpenCall(symbol if is_taken else None))
            elif depth < 0 and calls:
                calls.pop()
            previous = token
        if calls and previous and not self.word and not self._wants_operand(previous):
            rest = previous.within.text[previous.end_offset :]
            calls[-1].count += not calls[-1].count or "," in rest or "\n" in rest
        return calls

    def _starts_value(self, previous: Token | None, token: Token) -> bool:
        is_attached = token.gap is Gap.NONE and token.text[:1] in (".", "[")
        if previous and DEPTHS.get(previous.kind, 0) > 0:
            return True
        is_operator = self._wants_operand(token) and not token.is_symbol("$")
        return not (is_attached or is_operator or (previous and self._wants_operand(previous)))

    def _wants_operand(self, token: Token) -> bool:
        is_named = token.kind is NAME and isinstance(self.scope.find(token.text), Operator)
        return is_named or token.kind is SYMBOL


def cursor_at(analysis: Analysis, document: Document, line: int, column: int) -> Cursor | None:
    """None if the text above its line is not as it was compiled."""
    source = analysis.source_of(document.identity)
    above = "\n".join([*document.lines[:line], ""])
    if not source or not source.text.startswith(above):
        return None
    before = document.lines[line][:column]
    same = os.path.commonprefix([before, source.text[len(above) : len(above) + column]])  # noqa: RUF071
    return cursor_in(document, line, column, *analysis.scope_at(source, len(above) + len(same)))


def cursor_in(
    document: Document, line: int, column: int, block: TopBlock | None, scope: Scope
) -> Cursor:
    before = document.lines[line][:column]
    text = "\n".join([*document.lines[max(0, line - _LINES) : line], before])
    try:
        lexer = Lexer(Section(Source("", text), 0, text), Report())
    except TooManyErrors:
        return Cursor(line, before, block, scope, [], True)
    start = len(text) - len(before)
    strings = (it for it in lexer.tokens if it.kind is Kind.STRING and it.spelling == '"')
    is_in_text = any(each.offset >= start for each in (*lexer.comments, *strings))
    return Cursor(line, before, block, scope, lexer.tokens, is_in_text)
