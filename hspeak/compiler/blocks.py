"""Cuts a file's tokens into top-level blocks, so that a mistake in one cannot spoil the next."""

from dataclasses import dataclass

from compat.text import nearest
from hspeak.compiler.symbols import DEFINITIONS, Keyword, Scope, Symbol, Trigger, Word
from hspeak.syntax.brackets import balance
from hspeak.syntax.diagnostics import Report, quoted
from hspeak.syntax.tokens import Gap, Kind, Token, closer_of, opens_at

TRIGGER_WORDS = (Word.DEFINE_TRIGGER, Word.DEFINE_ROLE)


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
        elif block := _block(balance(piece, report), symbol, report):
            blocks.append(block)
    return blocks


def _starts_block(symbol: Symbol) -> bool:
    if isinstance(symbol, Keyword):
        return symbol.word in DEFINITIONS or symbol.word is Word.OBSOLETE
    return isinstance(symbol, Trigger)


def _pieces(
    tokens: list[Token], keywords: dict[str, Symbol], scope: Scope, report: Report
) -> list[list[Token]]:
    """Split at each keyword that is outside all brackets, or that starts a line inside some."""
    pieces: list[list[Token]] = []
    depth, closed = 0, True
    for token in tokens:
        starts = not pieces
        if token.kind is Kind.OPEN:
            depth += 1
        elif token.kind is Kind.CLOSE:
            depth -= 1
            closed = depth <= 0
        elif token.kind is Kind.NAME:
            if closed and token.column == 1 and not scope.find(token.text):
                token = _respell(token, keywords, report)
            if token.text in keywords:
                starts = depth <= 0 or _breaks_into(token, pieces[-1][0])
        if starts:
            pieces.append([])
            depth = int(token.kind is Kind.OPEN)
            closed = token.text not in keywords or token.text == Word.OBSOLETE.value
        pieces[-1].append(token)
    return pieces


def _breaks_into(keyword: Token, current: Token) -> bool:
    if keyword.gap is not Gap.NEW_LINE or keyword.text == Word.OBSOLETE.value:
        return False
    return current.text not in ("definetrigger", "definerole")


def _respell(token: Token, keywords: dict[str, Symbol], report: Report) -> Token:
    meant = nearest(token.text, keywords, cutoff=0.8)
    if meant is None:
        return token
    hint = f"did you mean `{keywords[meant].spelling}`?"
    report.guess("unknown-name", token, f"nothing is called {quoted(token.spelling)}", hint)
    return token.recast(Kind.NAME, meant)


def _block(piece: list[Token], symbol: Symbol, report: Report) -> TopBlock | None:
    keyword = piece[0]
    is_attribute = keyword.text == Word.OBSOLETE.value
    if is_attribute and not opens_at(piece, 1):
        _outside_any_block(piece[1:], report)
        return TopBlock(keyword, symbol, [], [])
    opener = next((at for at, token in enumerate(piece) if token.kind is Kind.OPEN), len(piece))
    if opener == len(piece):
        message = f"this `{symbol.spelling}` has no `begin` or `(`"
        report.error("missing-bracket", keyword, message)
    elif opener > 1 and not isinstance(symbol, Trigger):
        message = f"`{symbol.spelling}` must be followed by `begin` or `(`"
        report.error("missing-bracket", piece[1], message)
    closer = closer_of(piece, opener)
    _outside_any_block(piece[closer + 1 :], report)
    return TopBlock(keyword, symbol, piece[1:opener], piece[opener + 1 : closer])


def _outside_any_block(tokens: list[Token], report: Report) -> None:
    if tokens:
        hint = "commands belong inside `plotscript, my name, begin` ... `end`"
        if tokens[0].is_name("variable"):
            hint = "a variable for all scripts is declared with `global variable(1, my name)`"
        message = f"{quoted(tokens[0].spelling)} is outside any script"
        report.error("outside-script", tokens[0], message, hint)
