"""Turns text into tokens, a line at a time.

This is not `ply.lex`: blanks inside names and symbols, commas that are checked and then dropped,
and include lines all depend on the line so far. PLY's parser takes tokens from any object.
"""

import re
from collections.abc import Iterator

from compat.text import fold
from hspeak.syntax.diagnostics import Report, quoted
from hspeak.syntax.literals import LiteralError, number_value, string_value
from hspeak.syntax.source import Source, Span
from hspeak.syntax.string_forms import rewrite_string_forms
from hspeak.syntax.tokens import Gap, Kind, Token

_PAIRS = ("+=", "-=", "$+", "$=", "--", "^^", "==", "<>", ">>", "<<", "<=", ">=", ":=", "&&", "||")
_BLANK = r"[ \t\xa0]"
# A full stop is reserved, but taking it as a letter keeps `1.5` and `a.b` in one piece.
_LETTER = r"""[^\x00-\x20\x7f-\xa0(),\#"$+/*^<>=\-:&|\[\]{}]"""
# These are letters too, unless they start a symbol.
_JOINER = r"-(?![ \t]*[-=]) | :(?![ \t]*=) | &(?![ \t]*&) | \|(?![ \t]*\|)"
_STRING = r'"((?:[^"\\\n]|\\.)*)"'
_PAIR = "|".join(r"[ \t]*".join(map(re.escape, pair)) for pair in _PAIRS)
_TOKEN = re.compile(
    rf"""{_BLANK}* (?:
        (?P<name>      (?![0-9]) {_LETTER}+ (?: {_BLANK}* (?: {_LETTER}+ | {_JOINER} ) )* )
      | (?P<open>      \( )
      | (?P<close>     \) )
      | (?P<comma>     , )
      | (?P<line_end>  \#.* | $ )
      | (?P<number>    (?: -{_BLANK}* )? [0-9] (?: {_BLANK}* (?!!=) {_LETTER} )* )
      | (?P<symbol>    {_PAIR} | [$+/*^<>=] )
      | (?P<string>    {_STRING} )
      | (?P<stray>     . )
    )""",
    re.VERBOSE,
)
_INCLUDED = re.compile(rf'{_BLANK}*,?{_BLANK}*(?:{_STRING}|([^"#][^#]*))?{_BLANK}*(?:#.*)?')
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_BRACKET_WORDS = {"begin": Kind.OPEN, "end": Kind.CLOSE}


def lex(source: Source, report: Report) -> Iterator[list[Token]]:
    """Yield the tokens of each line that has any."""
    lexer = _Lexer(source, report)
    start = 0
    while (end := source.text.find("\n", start)) >= 0:
        if end > start and (tokens := lexer.line(start, end)):
            yield tokens
        start = end + 1


class _Lexer:
    def __init__(self, source: Source, report: Report) -> None:
        self._source = source
        self._report = report
        self._tokens: list[Token] = []
        self._wrong_brackets_open = 0

    def line(self, at: int, line_end: int) -> list[Token]:
        source = self._source
        tokens = self._tokens = []
        gap, previous, comma = Gap.NEW_LINE, "", 0
        has_dollar = False
        while (match := _TOKEN.match(source.text, at, line_end)) and match.lastgroup != "line_end":
            group = match.lastgroup or ""
            start, at = match.span(group)
            text = match[group]
            if group == "comma":
                if previous in ("comma", "open", "symbol"):
                    self._stray_comma(start)
                gap, previous, comma = Gap.COMMA if tokens else gap, group, start
                continue
            token = Token(Kind.INVALID, text, source, start, at, gap)
            if group == "name":
                self._name(token)
                if token.text == "include":
                    return self._include(token, line_end)
            elif group == "open":
                token.kind = Kind.OPEN
            elif group == "close":
                token.kind = Kind.CLOSE
            elif group == "symbol":
                token.kind, token.text = Kind.SYMBOL, fold(text)
                has_dollar |= text == "$"
                if previous == "comma" and text != "$":
                    self._stray_comma(comma)
            elif group != "stray":
                self._literal(token)
            elif text == '"':
                self._unclosed_string(token, line_end)
                break
            elif not self._stray(token):
                continue
            tokens.append(token)
            gap, previous = Gap.NONE, group
        return rewrite_string_forms(tokens, self._report) if has_dollar else tokens

    def _name(self, token: Token) -> None:
        token.text = fold(token.text)
        if "." in token.text:
            hint = "HamsterSpeak has only whole numbers" if token.text[1:].isdigit() else None
            message = f"a name cannot have a `.` in it, as {quoted(token.spelling)} has"
            self._report.guess("reserved-character", token, message, hint)
        else:
            token.kind = _BRACKET_WORDS.get(token.text, Kind.NAME)

    def _literal(self, token: Token) -> None:
        try:
            if token.text[0] != '"':
                token.text, token.kind = str(number_value(token.text)), Kind.NUMBER
                return
            token.kind = Kind.STRING
            if control := _CONTROL.search(token.text):
                self._control_character(token.start + control.start())
            token.text = string_value(token.text[1:-1])
        except LiteralError as error:
            self._report.guess(error.code, token, str(error), error.hint)

    def _unclosed_string(self, quote: Token, line_end: int) -> None:
        hint = 'end it with `"` on the same line'
        self._report.guess("unclosed-string", quote, "this string is never closed", hint)
        self._tokens.append(quote.recast(Kind.STRING))
        # It has probably swallowed the brackets that were meant to follow it.
        kinds = [token.kind for token in self._tokens]
        rest = self._source.text[quote.end : line_end]
        closers = min(kinds.count(Kind.OPEN) - kinds.count(Kind.CLOSE), rest.count(")"))
        self._tokens += [quote.recast(Kind.CLOSE, ")")] * closers

    def _stray(self, token: Token) -> bool:
        """Report a character that starts no token. If its meaning is plain, make `token` that."""
        character, report = token.text, self._report
        if character in "[]{}":
            opens = character in "[{"
            if opens or not self._wrong_brackets_open:
                hint = "the brackets are `(` and `)`, or `begin` and `end`"
                report.guess("reserved-character", token, f"`{character}` is not allowed", hint)
            self._wrong_brackets_open = max(0, self._wrong_brackets_open + (1 if opens else -1))
            token.kind, token.text = (Kind.OPEN, "(") if opens else (Kind.CLOSE, ")")
            return True
        if character not in "-&|:":
            self._control_character(token.start)
            return False
        joins = token.gap is Gap.NONE and self._tokens[-1].kind not in (Kind.OPEN, Kind.SYMBOL)
        if character == "-" and not joins:
            hint = "to negate anything else, subtract it from 0: `0 -- x`"
            report.guess("lone-minus", token, "`-` can only start a number", hint)
            return False
        meant = ":=" if character == ":" else character * 2
        message = f"`{character}` is not an operator"
        report.guess("not-an-operator", token, message, f"did you mean `{meant}`?")
        token.kind, token.text = Kind.SYMBOL, meant
        return joins and character != ":"

    def _include(self, word: Token, line_end: int) -> list[Token]:
        match = _INCLUDED.fullmatch(self._source.text, word.end, line_end)
        if self._tokens or not match or not match.lastindex:
            message = "`include` needs a line of its own, with a file name after it"
            self._report.guess("bad-include", word, message, "like this: `include, town.hss`")
            return self._tokens
        name = match[match.lastindex] if match[2] is None else match[2].rstrip(" \t\xa0")
        start = match.start(match.lastindex)
        token = Token(Kind.INCLUDE, name, self._source, start, start + len(name))
        try:
            token.text = string_value(name) if match[2] is None else name
        except LiteralError as error:
            self._report.guess(error.code, token, str(error), error.hint)
            return []
        return [token]

    def _stray_comma(self, at: int) -> None:
        span = Span(self._source, at, at + 1)
        self._report.error("stray-comma", span, "this comma separates nothing", "remove it")

    def _control_character(self, at: int) -> None:
        message = f"there is an invisible character here (code {ord(self._source.text[at])})"
        self._report.guess(
            "control-character", Span(self._source, at, at + 1), message, "delete it"
        )
