"""Turns text into tokens, a line at a time.

This is not `ply.lex`: blanks inside names and symbols, commas that are checked and then dropped,
and include lines all depend on the line so far. PLY's parser takes tokens from any object.
"""

import re
from collections.abc import Iterator

from compat.base.text import fold
from hspeak.language.catalogue import hint_for
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.literals import LiteralError, number_value, string_value
from hspeak.language.syntax.source import Source, Span
from hspeak.language.syntax.string_forms import rewrite_string_forms
from hspeak.language.syntax.tokens import Gap, Kind, Token

_PAIRS = ("+=", "-=", "$+", "$=", "--", "^^", "==", "<>", ">>", "<<", "<=", ">=", ":=", "&&", "||")
# Other languages' operators, and what to read each as.
_FOREIGN = {
    "===": "==",
    "=<": "<=",
    "=>": ">=",
    "><": "<>",
    "**": "^",
    "=+": "+=",
    "*=": ":=",
    "/=": ":=",
    "++": "",
}
_BLANK = r"[ \t\xa0]"
# A full stop is reserved, but taking it as a letter keeps `1.5` and `a.b` in one piece. They and
# `2nd` pass as names, which nothing can be called, since the best hints need the symbol table.
_LETTER = r"""[^\x00-\x20\x7f-\xa0(),\#"$+/*^<>=\-:&|\[\]{}]"""
# These are letters too, unless they start a symbol.
_JOINER = r"-(?![ \t]*[-=]) | :(?![ \t]*=) | &(?![ \t]*&) | \|(?![ \t]*\|)"
_STRING = r'"((?:[^"\\\n]|\\.)*)"'
_CURLY_STRING = r'[\u201c\u201d\u201e][^\u201c\u201d"]*[\u201c\u201d"] | \u2018[^\u2019]*\u2019'
_PAIR = "|".join(r"[ \t]*".join(map(re.escape, pair)) for pair in _PAIRS)
_TOKEN = rf"""{_BLANK}* (?:
        (?P<curly>     {_CURLY_STRING} )
      | (?P<name>      (?![0-9]) {_LETTER}+ (?: {_BLANK}* (?: {_LETTER}+ | {_JOINER} ) )* )
      | (?P<open>      \( )
      | (?P<close>     \) )
      | (?P<comma>     , )
      | (?P<line_end>  \#.* | $ )
      | (?P<number>    (?: -{_BLANK}* )? [0-9] (?: {_BLANK}* (?!!=) {_LETTER} )* )
      | (?P<comment>   //.* | /\* )
      | (?P<foreign>   {"|".join(map(re.escape, _FOREIGN))} )
      | (?P<symbol>    {_PAIR} | [$+/*^<>=] )
      | (?P<string>    {_STRING} )
      | (?P<stray>     . )
    )"""
_INCLUDED = rf'{_BLANK}*+,?+{_BLANK}*+(?:{_STRING}|([^"#][^#]*))?{_BLANK}*+(?:#.*)?'
_CONTROL = "[\x00-\x08\x0b-\x1f\x7f-\x9f]"
_NOT_TEXT = r"\{\\rtf|PK\x03\x04|%PDF|(?:[^\x00]{0,256}\x00){4}"
_BRACKET_WORDS = {"begin": Kind.OPEN, "end": Kind.CLOSE}


def lex(source: Source, report: Report) -> Iterator[list[Token]]:
    """Yield the tokens of each line that has any."""
    if re.match(_NOT_TEXT, source.text):
        report.garble("not-text", Span(source, 0, 1))
        report.incomplete = True
        return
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
        # Compiled here, so that a run from the cache need not wait for it.
        self._match = re.compile(_TOKEN, re.VERBOSE).match
        self._tokens: list[Token] = []
        self._wrong_brackets_open = 0
        self._comment_end = 0

    def line(self, at: int, line_end: int) -> list[Token]:
        source = self._source
        tokens = self._tokens = []
        gap, previous, comma = Gap.NEW_LINE, "", 0
        has_dollar = False
        at = min(max(at, self._comment_end), line_end)
        while (match := self._match(source.text, at, line_end)) and match.lastgroup != "line_end":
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
                token.text = fold(text)
                token.kind = _BRACKET_WORDS.get(token.text, Kind.NAME)
                if token.text.startswith("include") and self._is_include(token):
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
            elif group in ("number", "string"):
                self._literal(token)
            elif group == "curly":
                token.kind = Kind.STRING
                self._report.slip("curly-quotes", token, hint_for("shared.curly"))
            elif group == "comment":
                at = min(self._foreign_comment(token), line_end)
                continue
            elif group == "foreign":
                if not self._foreign_operator(token):
                    continue
            elif text == '"':
                self._unclosed_string(token, line_end)
                break
            elif not self._stray(token):
                continue
            tokens.append(token)
            gap, previous = Gap.NONE, group
        return rewrite_string_forms(tokens, self._report) if has_dollar else tokens

    def _literal(self, token: Token) -> None:
        try:
            if token.text[0] != '"':
                value = number_value(token.text)
                token.kind = Kind.NAME if value is None else Kind.NUMBER
                token.text = fold(token.text) if value is None else str(value)
                return
            token.kind = Kind.STRING
            if control := re.search(_CONTROL, token.text):
                self._control_character(token.start + control.start())
            token.text = string_value(token.text[1:-1])
        except LiteralError as error:
            self._report.slip(error.key, token, None, **error.arguments)

    def _foreign_comment(self, token: Token) -> int:
        """Report another language's comment, and return where it ends."""
        self._report.slip("foreign-comment", Span(self._source, token.start, token.start + 2))
        if token.text != "/*":
            return token.end
        end = self._source.text.find("*/", token.end)
        self._comment_end = end + 2 if end >= 0 else self._source.text.find("\n", token.end)
        return self._comment_end

    def _foreign_operator(self, token: Token) -> bool:
        """Report another language's operator. If it has a like, make `token` that."""
        meant = _FOREIGN[token.text]
        if meant == ":=":
            hint = hint_for("not-an-operator.in-full", sign=token.text[0])
        elif meant:
            hint = hint_for("shared.meant", meant=meant)
        else:
            hint = hint_for("not-an-operator.increment")
        self._report.slip("not-an-operator", token, hint)
        token.kind, token.text = Kind.SYMBOL, meant
        return bool(meant)

    def _unclosed_string(self, quote: Token, line_end: int) -> None:
        rest = self._source.text[quote.end : line_end]
        hint = hint_for("shared.curly") if "\u201d" in rest else None
        self._report.garble("unclosed-string", quote, hint)
        self._tokens.append(quote.recast(Kind.STRING))
        # It has probably swallowed the brackets that were meant to follow it.
        kinds = [token.kind for token in self._tokens]
        closers = min(kinds.count(Kind.OPEN) - kinds.count(Kind.CLOSE), rest.count(")"))
        self._tokens += [quote.recast(Kind.CLOSE, ")")] * closers

    def _stray(self, token: Token) -> bool:
        """Report a character that starts no token. If its meaning is plain, make `token` that."""
        character, report = token.text, self._report
        if character in "[]{}":
            opens = character in "[{"
            if opens or not self._wrong_brackets_open:
                report.slip("reserved-character", token)
            self._wrong_brackets_open = max(0, self._wrong_brackets_open + (1 if opens else -1))
            token.kind, token.text = (Kind.OPEN, "(") if opens else (Kind.CLOSE, ")")
            return True
        if character not in "-&|:":
            self._control_character(token.start)
            return False
        joins = token.gap is Gap.NONE and self._tokens[-1].kind not in (Kind.OPEN, Kind.SYMBOL)
        if character == "-" and not joins:
            report.slip("lone-minus", token)
            return False
        if character == ":":
            report.slip("not-an-operator", token, hint_for("not-an-operator.remove"))
        else:
            report.slip("not-an-operator", token, hint_for("shared.meant", meant=character * 2))
        token.kind, token.text = Kind.SYMBOL, character * 2
        return joins and character != ":"

    def _is_include(self, word: Token) -> bool:
        if word.text == "include":
            return True
        if self._tokens or "." not in word.text or word.part(0, len("include")).text != "include":
            return False
        word.end = word.start + len("include")
        self._report.tell("missing-comma.include", word)
        return True

    def _include(self, word: Token, line_end: int) -> list[Token]:
        match = re.compile(_INCLUDED).fullmatch(self._source.text, word.end, line_end)
        if self._tokens or not match or not match.lastindex:
            self._report.garble("bad-include", word)
            self._report.incomplete = True
            return self._tokens
        name = match[match.lastindex] if match[2] is None else match[2].rstrip(" \t\xa0")
        start = match.start(match.lastindex)
        token = Token(Kind.INCLUDE, name, self._source, start, start + len(name))
        try:
            token.text = string_value(name) if match[2] is None else name
        except LiteralError as error:
            self._report.slip(error.key, token, None, **error.arguments)
            return []
        return [token]

    def _stray_comma(self, at: int) -> None:
        self._report.tell("stray-comma", Span(self._source, at, at + 1))

    def _control_character(self, at: int) -> None:
        span = Span(self._source, at, at + 1)
        self._report.garble("control-character", span, number=ord(span.spelling))
