"""Cuts a file's tokens into top-level blocks, so that a mistake in one cannot spoil the next."""

from dataclasses import dataclass

from compat.base.text import nearest
from hspeak.language.catalogue import hint_for
from hspeak.language.compiler.symbols import DEFINITIONS, Keyword, Role, Scope, Symbol, Word
from hspeak.language.syntax.brackets import balance
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.tokens import Gap, Kind, Token, closer_of, end_of_line, opens_at


@dataclass(slots=True)
class TopBlock:
    keyword: Token
    symbol: Symbol
    #: What stands between the keyword and the bracket.
    header: list[Token]
    contents: list[Token]

    @property
    def word(self) -> Word | None:
        return self.symbol.word if isinstance(self.symbol, Keyword) else None


def trigger_lists(tokens: list[Token]) -> list[list[Token]]:
    """The contents of each `define trigger`, which must be known before anything can be cut."""
    lists = []
    for index, token in enumerate(tokens):
        if token.text in ("definetrigger", "definerole") and opens_at(tokens, index + 1):
            end = index + 2
            while end < len(tokens) and tokens[end].kind not in (Kind.OPEN, Kind.CLOSE):
                end += 1
            lists.append(tokens[index + 2 : end])
    return lists


def cut_blocks(tokens: list[Token], scope: Scope, report: Report) -> list[TopBlock]:
    keywords = {name: symbol for name, symbol in scope.items() if _starts_block(symbol)}
    blocks = []
    for piece in _pieces(tokens, keywords, scope, report):
        symbol = keywords.get(piece[0].text) if piece[0].kind is Kind.NAME else None
        if symbol is None:
            _outside_any_block(piece, report)
        else:
            blocks.append(_block(balance(piece, report), symbol, report))
    return blocks


def _starts_block(symbol: Symbol) -> bool:
    if isinstance(symbol, Keyword):
        return symbol.word in DEFINITIONS or symbol.word is Word.OBSOLETE
    return isinstance(symbol, Role)


def _pieces(
    tokens: list[Token], keywords: dict[str, Symbol], scope: Scope, report: Report
) -> list[list[Token]]:
    """Split at each keyword that is outside all brackets, or that starts a line inside some."""
    pieces: list[list[Token]] = []
    piece: list[Token] = []
    depth, closed, resume = 0, True, 0
    for index, token in enumerate(tokens):
        if index < resume:
            continue
        starts = not piece
        glued: list[Token] = []
        if token.kind is Kind.OPEN:
            depth += 1
        elif token.kind is Kind.CLOSE:
            depth -= 1
            closed = depth <= 0
        elif token.kind is Kind.NAME:
            if closed and token.column == 1 and not scope.find(token.text):
                token, *glued = _respell(tokens, index, keywords, report)
            if token.text in keywords:
                starts = depth <= 0 or _breaks_into(token, piece[0])
                if starts and depth > 0 and (resume := _nested_end(tokens, index, piece[0])):
                    _misplaced(token, keywords[token.text], report)
                    pieces.append(tokens[index:resume])
                    continue
        if starts:
            pieces.append(piece := [])
            depth = int(token.kind is Kind.OPEN)
            closed = token.text not in keywords or token.text == Word.OBSOLETE.value
        piece.append(token)
        piece += glued
    return pieces


def _breaks_into(keyword: Token, current: Token) -> bool:
    if keyword.gap is not Gap.NEW_LINE or keyword.text == Word.OBSOLETE.value:
        return False
    return current.text not in ("definetrigger", "definerole")


def _nested_end(tokens: list[Token], keyword: int, outer: Token) -> int:
    """Where a block ends, if it is indented as though it were meant to be inside `outer`; or 0."""
    if tokens[keyword].source is not outer.source or tokens[keyword].indent <= outer.indent:
        return 0
    line = range(keyword, end_of_line(tokens, keyword))
    opener = next((index for index in line if opens_at(tokens, index)), None)
    return 0 if opener is None else closer_of(tokens, opener) + 1


def _misplaced(keyword: Token, symbol: Symbol, report: Report) -> None:
    hint = hint_for("misplaced-word.move-definition")
    if isinstance(symbol, Role):
        hint = hint_for("misplaced-word.move-script")
    report.slip("misplaced-word.in-script", keyword, hint, keyword=symbol.spelling)


def _respell(
    tokens: list[Token], index: int, keywords: dict[str, Symbol], report: Report
) -> list[Token]:
    token = tokens[index]
    first, *others = token.spelling.split(maxsplit=1) or [""]
    if others and isinstance(keywords.get(first.lower()), Role):
        report.garble("missing-comma.after-keyword", token, keyword=first)
        return [token.part(0, len(first)), token.part(len(first))]
    heading = range(index, end_of_line(tokens, index) + 1)
    meant = nearest(token.text, keywords, cutoff=0.8)
    if meant is None or not any(opens_at(tokens, at) for at in heading):
        return [token]
    hint = hint_for("shared.meant", meant=keywords[meant].spelling)
    report.slip("unknown-name.nothing", token, hint)
    return [token.recast(Kind.NAME, meant)]


def _block(piece: list[Token], symbol: Symbol, report: Report) -> TopBlock:
    keyword = piece[0]
    if keyword.text == Word.OBSOLETE.value and not opens_at(piece, 1):
        _outside_any_block(piece[1:], report)
        return TopBlock(keyword, symbol, [], [])
    is_script = isinstance(symbol, Role)
    opener = next((at for at, token in enumerate(piece) if token.kind is Kind.OPEN), len(piece))
    closer = closer_of(piece, opener)
    header, contents, rest = piece[1:opener], piece[opener + 1 : closer], piece[closer + 1 :]
    heading = end_of_line(piece, 0)
    if opener == len(piece) or (rest and is_script and heading < opener):
        report.tell("missing-bracket.no-body", keyword, keyword=symbol.spelling)
        start = heading if is_script else 1
        return TopBlock(keyword, symbol, piece[1:start], piece[start:])
    if header and not is_script:
        report.tell("missing-bracket.definition", header[0], keyword=symbol.spelling)
    elif is_script and header and closer < heading and opens_at(rest, 0):
        names = ", ".join(token.spelling for token in header + contents if token.kind is Kind.NAME)
        meant = f"{keyword.spelling}, {names}, begin"
        report.slip("bracketed-parameters", piece[opener], heading=meant)
        closer = closer_of(rest, 0)
        header, contents, rest = header + contents, rest[1:closer], rest[closer + 1 :]
    _outside_any_block(rest, report)
    return TopBlock(keyword, symbol, header, contents)


def _outside_any_block(tokens: list[Token], report: Report) -> None:
    if not tokens:
        return
    line = tokens[: end_of_line(tokens, 0)]
    report.excused.update(token.text for token in line)
    hint = hint_for("outside-script.command")
    if tokens[0].is_name("variable"):
        hint = hint_for("outside-script.variable")
    elif line[-1].text == "begin":
        hint = hint_for("outside-script.heading")
    report.tell("outside-script", tokens[0], hint)
