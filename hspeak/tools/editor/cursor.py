"""What is being typed: the name so far, and the call that it is an argument of.

It is read from the editor's own lines, so an answer need not wait for the next compile.
"""

import os
from typing import NamedTuple

from hspeak.language.compiler.symbols import Scope
from hspeak.language.syntax.blocks import TopBlock
from hspeak.language.syntax.diagnostics import Report, TooManyErrors
from hspeak.language.syntax.lexer import Lexer
from hspeak.language.syntax.source import Section, Source
from hspeak.language.syntax.tokens import NAME, OPEN, Kind, Token
from hspeak.tools.editor.analysis import Analysis
from hspeak.tools.editor.arguments import OpenCall, OpenCalls, Slot
from hspeak.tools.editor.documents import Document

#: How far back a call's bracket is looked for.
_LINES = 40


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

    def calls(self) -> tuple[list[OpenCall], Slot | None]:
        """Those that it is in, from the outermost, and where a value typed here would stand."""
        walk, slot = OpenCalls(), None
        for token in self.tokens:
            slot = walk.take(token, self.scope)
        if self.tokens and not self.word:
            last = self.tokens[-1]
            rest = last.within.text[last.end_offset :]
            is_next = walk.is_after_operator or last.kind is OPEN or "," in rest or "\n" in rest
            slot = walk.take(last.recast(Kind.NUMBER), self.scope) if is_next else None
        return walk.calls, slot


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
