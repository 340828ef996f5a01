"""Cuts tokens into top-level blocks, so that a mistake in one cannot spoil the next."""

from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from compat.base.text import nearest
from hspeak.language.catalogue import hint_for
from hspeak.language.syntax.brackets import balance
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.source import Place, Section, Source
from hspeak.language.syntax.surface import TopLevel
from hspeak.language.syntax.tokens import (
    CLOSE,
    NAME,
    OPEN,
    Gap,
    Kind,
    Token,
    closer_of,
    end_of_line,
    opens_at,
)

_ROLE_WORDS = frozenset({"definetrigger", "definerole"})


class BlockWord(NamedTuple):
    """A word that starts a top-level block."""

    spelling: str
    terminal: str


class TopBlock:
    """A word, any heading, and one bracket, in which all the others are paired."""

    #: Its surface tree. Of a script's body, this has only the variables and subscripts.
    skimmed: TopLevel
    #: A script's whole tree, once it has been parsed with its names.
    parsed: TopLevel | None = None

    def __init__(self, terminal: str, tokens: list[Token], opener: int) -> None:
        self.terminal = terminal
        self.tokens = tokens
        #: The index of that bracket. Only `@obsolete` can be without one.
        self.opener = opener

    @cached_property
    def words(self) -> set[str]:
        return {token.text for token in self.tokens}

    @cached_property
    def sections(self) -> set[Source | Section]:
        """Where its text is. An `include` inside it brings in other files' sections."""
        if "tokens" not in vars(self):
            return {section for section, _, _ in self._extents}
        return {token.within for token in self.tokens}

    def beside(self, token: Token, step: int) -> Token:
        """The token after one inside the bracket, or with a `step` of -1 the one before."""
        return self.tokens[self._indexes[token.place] + step]

    @cached_property
    def _indexes(self) -> dict[Place, int]:
        # A bracket that was missing has the place of the token before it.
        indexes = {token.place: at for at, token in reversed(list(enumerate(self.tokens)))}
        for at, token in enumerate(self.tokens):
            if "." in token.text and token.kind is NAME:
                # Each of its fields becomes a token.
                indexes |= {(token.within, it): at for it in range(token.offset, token.end_offset)}
        return indexes

    def __getstate__(self) -> dict[str, object]:
        """A sound block is stored as where its text is: to lex it is quicker than to load it."""
        is_lexed = "tokens" in vars(self)
        extents = [] if is_lexed else self._extents
        for section, tokens in groupby(self.tokens if is_lexed else (), attrgetter("within")):
            run = list(tokens)
            extents.append((section, run[0].offset, run[-1].end_offset))
        return {"terminal": self.terminal, "opener": self.opener, "_extents": extents}

    _extents: list[tuple[Section, int, int]]

    @cached_property
    def tokens(self) -> list[Token]:
        # A run from the cache may never need the lexer.
        from hspeak.language.syntax.lexer import Lexer

        lexers = [Lexer(section, Report(), start, end) for section, start, end in self._extents]
        return [it for lexer in lexers for it in lexer.tokens if it.kind is not Kind.INCLUDE]


def role_lists(tokens: list[Token]) -> list[TopBlock]:
    """Each `define trigger`. The words that they give must be known before anything can be cut."""
    lists = []
    for index, token in enumerate(tokens):
        if token.text in _ROLE_WORDS and opens_at(tokens, index + 1):
            end = index + 2
            while end < len(tokens) and tokens[end].kind not in (OPEN, CLOSE):
                end += 1
            lists.append(TopBlock("DEFINE_ROLE", [*tokens[index:end], _closer(token)], 1))
    return lists


class BlockCutter:
    def __init__(
        self, words: Mapping[str, BlockWord], is_known: Callable[[str], object], report: Report
    ) -> None:
        self._words = words
        self._is_known = is_known
        self._report = report

    def cut(self, tokens: list[Token]) -> list[TopBlock]:
        blocks = []
        for piece in self._pieces(tokens):
            if piece[0].kind is NAME and (word := self._words.get(piece[0].text)):
                blocks.append(self._mended(balance(piece, self._report), word))
            else:
                self._outside_any_block(piece)
        return blocks

    def _pieces(self, tokens: list[Token]) -> list[list[Token]]:
        """Split at each word that is outside all brackets, or that starts a line inside some."""
        words = self._words
        pieces: list[list[Token]] = []
        piece: list[Token] = []
        depth, closed, resume = 0, True, 0
        for index, token in enumerate(tokens):
            if index < resume:
                continue
            starts, glued = not piece, None
            if token.kind is OPEN:
                depth += 1
            elif token.kind is CLOSE:
                depth -= 1
                closed = depth <= 0
            elif token.kind is NAME:
                if closed and not self._is_known(token.text) and token.column == 1:
                    token, glued = self._respell(tokens, index)
                if token.text in words:
                    starts = depth <= 0 or _breaks_into(token, piece[0])
                    if starts and depth > 0 and (resume := _nested_end(tokens, index, piece[0])):
                        self._misplaced(token)
                        pieces.append(tokens[index:resume])
                        continue
            if starts:
                pieces.append(piece := [])
                depth = int(token.kind is OPEN)
                closed = token.text not in words or token.text == "@obsolete"
            piece.append(token)
            if glued:
                piece.append(glued)
        return pieces

    def _misplaced(self, token: Token) -> None:
        word = self._words[token.text]
        hint = hint_for("misplaced-word.move-definition")
        if word.terminal == "SCRIPT":
            hint = hint_for("misplaced-word.move-script")
        self._report.slip("misplaced-word.in-script", token, hint, keyword=word.spelling)

    def _respell(self, tokens: list[Token], index: int) -> tuple[Token, Token | None]:
        """What an unknown name at the start of a line was meant as: one token, or two."""
        token = tokens[index]
        first, *others = token.spelling.split(maxsplit=1) or [""]
        if others and (word := self._words.get(first.lower())) and word.terminal == "SCRIPT":
            self._report.garble("missing-comma.after-keyword", token, keyword=first, name=others[0])
            return token.part(0, len(first)), token.part(len(first))
        heading = range(index, end_of_line(tokens, index) + 1)
        meant = nearest(token.text, self._words, cutoff=0.8)
        if meant is None or not any(opens_at(tokens, at) for at in heading):
            return token, None
        hint = hint_for("shared.meant", meant=self._words[meant].spelling)
        self._report.slip("unknown-name.nothing", token, hint)
        return token.recast(NAME, meant), None

    def _mended(self, piece: list[Token], word: BlockWord) -> TopBlock:
        first, report, is_script = piece[0], self._report, word.terminal == "SCRIPT"
        if word.terminal == "OBSOLETE" and not opens_at(piece, 1):
            self._outside_any_block(piece[1:])
            return TopBlock(word.terminal, [first], 1)
        opener = next((at for at, token in enumerate(piece) if token.kind is OPEN), len(piece))
        closer, heading = closer_of(piece, opener), end_of_line(piece, 0)
        header, body, rest = piece[1:opener], piece[opener : closer + 1], piece[closer + 1 :]
        if not body or (rest and is_script and heading < opener):
            report.tell("missing-bracket.no-body", first, keyword=word.spelling)
            start = heading if is_script else 1
            body = [piece[start - 1].recast(OPEN, "("), *piece[start:], _closer(piece[-1])]
            header, rest = piece[1:start], []
        elif header and not is_script:
            report.tell("missing-bracket.definition", header[0], keyword=word.spelling)
            header = []
        elif header and closer < heading and opens_at(rest, 0):
            header += body[1:-1]
            names = ", ".join(token.spelling for token in header if token.kind is NAME)
            meant = f"{first.spelling}, {names}, begin"
            report.slip("bracketed-parameters", piece[opener], heading=meant)
            end = closer_of(rest, 0) + 1
            body, rest = rest[:end], rest[end:]
        self._outside_any_block(rest)
        return TopBlock(word.terminal, [first, *header, *body], len(header) + 1)

    def _outside_any_block(self, tokens: list[Token]) -> None:
        if not tokens:
            return
        line = tokens[: end_of_line(tokens, 0)]
        self._report.excuse([token.text for token in line])
        hint = hint_for("outside-script.command")
        if tokens[0].is_name("variable"):
            hint = hint_for("outside-script.variable")
        elif line[-1].text == "begin":
            hint = hint_for("outside-script.heading")
        self._report.tell("outside-script", tokens[0], hint)


def _closer(place: Token) -> Token:
    return place.recast(CLOSE, ")")


def _breaks_into(word: Token, current: Token) -> bool:
    return word.gap is Gap.NEW_LINE and word.text != "@obsolete" and current.text not in _ROLE_WORDS


def _nested_end(tokens: list[Token], word: int, outer: Token) -> int:
    """Where a block ends, if it is indented as though it were meant to be inside `outer`; or 0."""
    if tokens[word].source is not outer.source or tokens[word].indent <= outer.indent:
        return 0
    line = range(word, end_of_line(tokens, word))
    opener = next((index for index in line if opens_at(tokens, index)), None)
    return 0 if opener is None else closer_of(tokens, opener) + 1
