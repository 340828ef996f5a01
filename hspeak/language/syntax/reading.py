"""Reads files into top-level blocks, and keeps them, so that an edit costs only what it touches.

A file is cut into sections, at the lines that look like the start of a block, before anything is
lexed. A section whose text has been seen before keeps its tokens, and its blocks their trees.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any, Generic, NamedTuple, TypeVar

from hspeak.language.syntax.blocks import BlockCutter, BlockWord, TopBlock, role_lists
from hspeak.language.syntax.diagnostics import Note, Report, can_be_repeated
from hspeak.language.syntax.lexer import Lexer
from hspeak.language.syntax.source import Section, Source, Span
from hspeak.language.syntax.surface import SurfaceFile, TopLevel
from hspeak.language.syntax.terminals import skim
from hspeak.language.syntax.tokens import NAME, Token

_NOT_TEXT = r"\{\\rtf|PK\x03\x04|%PDF|(?:[^\x00]{0,256}\x00){4}"
# A wrong guess costs only time: sections are joined again unless a block does start there.
# Another language's comment is passed over, so that it is reported only once.
_SECTION_START = re.compile(
    r"""\n([ \t]*+) (?: /\* (?: .*?\*/ | .* )
        | ( (?:plot[ ]?)?script [ \t]*,[ \t]* [^\W\d] | define | global[ ]?variable ) )""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)

_Result = TypeVar("_Result")


class _Kept(Generic[_Result]):
    """The results of one step, with what it reported, from one reading to the next."""

    def __init__(self) -> None:
        self._earlier: dict[Hashable, tuple[_Result, list[Note]]] = {}
        self._latest: dict[Hashable, tuple[_Result, list[Note]]] = {}

    def begin(self) -> None:
        self._earlier, self._latest = self._latest, {}

    def changed(self, change: Callable[[_Result], _Result]) -> "_Kept[_Result]":
        """A copy of the latest results, each with a change."""
        copy: _Kept[_Result] = _Kept()
        copy._latest = {key: (change(it), notes) for key, (it, notes) in self._latest.items()}
        return copy

    def earlier(self, key: Hashable) -> _Result | None:
        return self._earlier[key][0] if key in self._earlier else None

    def get(self, key: Hashable, step: Callable[[], _Result], report: Report) -> _Result:
        if (kept := self._earlier.pop(key, None)) and can_be_repeated(kept[1]):
            report.repeat(kept[1])
        else:
            before = len(report.notes)
            kept = step(), report.notes[before:]
        self._latest[key] = kept
        return kept[0]


class _Passage:
    """The tokens of a section, or those of it between two `include` lines."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.first, self._end = tokens[0], tokens[-1].end_offset
        self.role_lists = [skim(each) for each in role_lists(tokens)]

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "tokens"}

    @cached_property
    def tokens(self) -> list[Token]:
        section = self.first.within
        assert isinstance(section, Section)
        return Lexer(section, Report(), self.first.offset, self._end).tokens


class _Lexed(NamedTuple):
    section: Section
    #: Passages, and the name in each `include`.
    parts: list[_Passage | Token]
    comments: list[Span]


class Reader:
    def __init__(self) -> None:
        self._sections: _Kept[_Lexed] = _Kept()
        self._groups: _Kept[list[TopBlock]] = _Kept()
        self.begin(Report())

    def __getstate__(self) -> object:
        """Of a sound reading. It keeps no comments, and only such tokens as declare something."""
        sections = self._sections.changed(lambda lexed: lexed._replace(comments=[]))
        blocks = [(each, each.skimmed, each.words) for each in self.blocks]
        return sections, self._groups.changed(list), blocks

    def __setstate__(self, state: Any) -> None:
        self._sections, self._groups, blocks = state
        for block, skimmed, words in blocks:
            block.skimmed, block.words = skimmed, words

    def begin(self, report: Report) -> None:
        """Start a compile. Whatever the last one did not use is forgotten."""
        self._report = report
        self._sections.begin()
        self._groups.begin()
        self._seen: Counter[Hashable] = Counter()
        self._lexed: dict[Source, list[_Lexed]] = {}
        self.blocks: list[TopBlock] = []
        self._passages: list[_Passage] = []

    def read(self, source: Source) -> Iterator[Token]:
        """Lex a file. Yield the name in each `include`, so that its file can be read in place."""
        if re.match(_NOT_TEXT, source.text):
            self._report.garble("not-text", Span(source, 0, 1))
            self._report.miss_file()
            return
        self._lexed[source] = []
        for start, text in _sections(source.text):
            self._seen[source.name, text] += 1
            key = source.name, text, self._seen[source.name, text]
            if earlier := self._sections.earlier(key):
                earlier.section.source, earlier.section.start = source, start
            step = partial(_lex, Section(source, start, text), self._report)
            lexed = self._sections.get(key, step, self._report)
            self._lexed[source].append(lexed)
            for part in lexed.parts:
                if isinstance(part, _Passage):
                    self._passages.append(part)
                else:
                    yield part

    def role_lists(self) -> list[TopLevel]:
        """Each `define trigger` that has been read but not yet cut."""
        return [each for passage in self._passages for each in passage.role_lists]

    def cut(
        self, words: Mapping[str, BlockWord], is_known: Callable[[str], object]
    ) -> list[TopBlock]:
        """The blocks of what has been read since the last cut."""

        def blocks_in(passages: list[_Passage]) -> list[TopBlock]:
            tokens = [token for passage in passages for token in passage.tokens]
            blocks = BlockCutter(words, is_known, self._report).cut(tokens)
            for block in blocks:
                block.skimmed = skim(block)
            return blocks

        # An `include` can stand inside a block, which then has passages from several files.
        groups: list[list[_Passage]] = []
        for passage in self._passages:
            first = passage.first
            if not groups or (first.kind is NAME and first.text in words and first.text[0] != "@"):
                groups.append([])
            groups[-1].append(passage)
        found, given = [], frozenset(words.items())
        for group in groups:
            found += self._groups.get((given, *group), partial(blocks_in, group), self._report)
        self._passages = []
        self.blocks += found
        return found

    def surface(self, source: Source) -> SurfaceFile:
        lexed = self._lexed.get(source, [])
        return SurfaceFile(
            [it.parsed or it.skimmed for it in self.blocks if it.skimmed.word.source is source],
            [part for each in lexed for part in each.parts if isinstance(part, Token)],
            [comment for each in lexed for comment in each.comments],
        )


def _sections(text: str) -> Iterator[tuple[int, str]]:
    """Where each section starts, and its text. A block may be inside one that is less indented."""
    start, most = 0, None
    # With a line end put first, each match starts where its line does in `text`.
    for match in _SECTION_START.finditer("\n" + text):
        indent = len(match[1].expandtabs(8))
        if match[2] and (most is None or indent <= most):
            yield start, text[start : match.start()]
            start, most = match.start(), indent
    yield start, text[start:]


def _lex(section: Section, report: Report) -> _Lexed:
    lexer, start = Lexer(section, report), 0
    parts: list[_Passage | Token] = []
    for at in [*lexer.includes, len(lexer.tokens)]:
        if start < at:
            parts.append(_Passage(lexer.tokens[start:at]))
        parts += lexer.tokens[at : at + 1]
        start = at + 1
    return _Lexed(section, parts, lexer.comments)
