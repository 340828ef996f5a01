"""Indents each line by its brackets, and changes nothing else."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from lsprotocol import types

from hspeak.language.syntax.blocks import TopBlock
from hspeak.language.syntax.source import Source
from hspeak.language.syntax.tokens import CLOSE, DEPTHS, NAME, OPEN, Gap, Token
from hspeak.tools.editor.analysis import Analysis, is_supplied


@dataclass(slots=True)
class _Indent:
    """An open bracket."""

    #: That of the line that it belongs to.
    level: int
    has_cases: bool = False
    #: The last name that stood directly inside it.
    word: str = ""

    def level_of(self, token: Token) -> int:
        if DEPTHS.get(token.kind, 0) < 0:
            return self.level
        is_case = token.is_name("case") or (token.is_name("else") and self.word != "then")
        return self.level + 1 + (self.has_cases and not is_case)


def indented(
    analysis: Analysis, source: Source, lines: range, options: types.FormattingOptions
) -> list[types.TextEdit]:
    """`lines` count from 0. A block whose brackets do not pair is left, since that is the clue."""
    unit, edits = " " * options.tab_size if options.insert_spaces else "\t", []
    faulty = [it.span for it in analysis.program.diagnostics if it.code.endswith("-bracket")]
    for block in analysis.blocks_in(source):
        first, last = block.tokens[0], block.tokens[-1]
        if any(each.source is not source for each in block.sections) or _is_mended(block):
            continue
        if any(it.source is source and first.start <= it.start <= last.end for it in faulty):
            continue
        for line, level in _levels(block):
            text = source.line_text(line)
            blanks = text[: len(text) - len(text.lstrip(" \t\xa0"))]
            if line - 1 in lines and blanks not in (text, unit * level):
                ends = (
                    types.Position(line - 1, it) for it in (0, analysis.documents.width(blanks))
                )
                edits.append(types.TextEdit(types.Range(*ends), unit * level))
    return edits


def _is_mended(block: TopBlock) -> bool:
    pairs = pairwise(block.tokens)
    return any(it.kind in (OPEN, CLOSE) and is_supplied(it, before) for before, it in pairs)


def _levels(block: TopBlock) -> Iterator[tuple[int, int]]:
    """Each line's number and level. A comment goes with the line that follows it."""
    inside: list[_Indent] = []
    level, line = 0, block.tokens[0].line
    for at, token in enumerate(block.tokens):
        if token.gap is Gap.NEW_LINE:
            level = inside[-1].level_of(token) if inside else int(0 < at < block.opener)
            depth = DEPTHS.get(token.kind, 0)
            above = level + 1 + inside[-1].has_cases if inside and depth < 0 else level
            yield from ((number, above) for number in range(line + 1, token.line))
            yield (line := token.line), level
        if inside and token.kind is NAME:
            inside[-1].has_cases |= token.text == "case"
            inside[-1].word = token.text
        elif DEPTHS.get(token.kind, 0) > 0:
            inside.append(_Indent(level if inside else 0))
        elif DEPTHS.get(token.kind, 0) < 0 and inside:
            level = inside.pop().level
