"""Turns one section of text into tokens.

`ply.lex` finds them by the `t_` rules. Commas and line ends are then checked and dropped, since
the language ignores them, and other languages' signs are reported and read as they were meant.
"""

import re
from functools import cache, lru_cache
from typing import Any

from ply import lex

from compat.base.arithmetic import HIGHEST, LOWEST, wrap
from compat.base.text import fold
from hspeak.language.catalogue import hint_for
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.source import Section, Span
from hspeak.language.syntax.tokens import CLOSE, NAME, NUMBER, OPEN, SYMBOL, Gap, Kind, Token

_PAIRS = ("+=", "-=", "$+", "$=", "--", "^^", "==", "<>", ">>", "<<", "<=", ">=", ":=", "&&", "||")
# Other languages' operators, and what to read each as.
_FOREIGN = {"===": "==", "=<": "<=", "=>": ">=", "><": "<>", "**": "^", "=+": "+=", "++": ""}
_FOREIGN |= {"*=": ":=", "/=": ":="}
_BLANK = r"[ \t\xa0]"
# A full stop is taken as a letter, which keeps `1.5` and `a.b` whole for the filter. They and
# `2nd` pass as names, which nothing can be called, since the best hints need the symbol table.
_LETTER = r"""[^\x00-\x20\x7f-\xa0(),\#"$+/*^<>=\-:&|\[\]{}]"""
# These are letters too, unless they start a symbol.
_JOINER = r"-(?![ \t]*[-=]) | :(?![ \t]*=) | &(?![ \t]*&) | \|(?![ \t]*\|)"
_STRING = r'"((?:[^"\\\n]|\\.)*)"'
_CURLY = r'[\u201c\u201d\u201e][^\u201c\u201d"\n]*[\u201c\u201d"] | \u2018[^\u2019\n]*\u2019'
_NOT_OURS = "|".join(map(re.escape, _FOREIGN))
_INCLUDED = rf'{_BLANK}*+,?+{_BLANK}*+(?:{_STRING}|([^"#][^#]*))?{_BLANK}*+(?:#.*)?'
_STRING_FORM = rf'(?:[^\n$]|\$[ \t]*[+=])+?[=+][ \t\xa0,]*(?:["(]|[^\W\d]|(?x:{_CURLY}))'
_CONTROL = "[\x00-\x08\x0b-\x1f\x7f-\x9f]"
_BRACKET_WORDS = {"begin": OPEN, "end": CLOSE}
# Most numbers are among these, and need no work.
_SMALL_NUMBERS = frozenset(map(str, range(256)))
_BASES = {"0x": 16, "0o": 8, "0b": 2}
_ESCAPES = {'"': '"', "'": "'", "\\": "\\", "n": "\n", "t": "\t"}
# A game writes the same few names over and over, and this way they share their text.
_fold = lru_cache(4096)(fold)


class _TokenRules:
    """PLY tries the longest pattern first, so no two may match at one place, but for `t_STRAY`."""

    tokens = (
        *("NAME", "NUMBER", "STRING", "SYMBOL", "OPEN", "CLOSE", "COMMA", "NEWLINE", "COMMENT"),
        *("OPEN_LIST", "CLOSE_LIST", "CURLY_STRING", "FOREIGN_SYMBOL", "FOREIGN_COMMENT", "STRAY"),
    )
    t_ignore = " \t\xa0"
    # Blanks mean nothing inside a name, a number or a symbol.
    t_NAME = rf"(?![0-9] | {_CURLY}) {_LETTER}+ (?: {_BLANK}* (?: {_LETTER}+ | {_JOINER} ) )*"
    t_NUMBER = rf"(?: -{_BLANK}* )? [0-9] (?: {_BLANK}* (?!!=) {_LETTER} )*"
    t_SYMBOL = rf"(?=[-$+/*^<>=:&|]) (?! {_NOT_OURS} | /[/*] ) (?: %s | [$+/*^<>=] )" % "|".join(
        r"[ \t]*".join(map(re.escape, pair)) for pair in _PAIRS
    )
    t_STRING = _STRING
    t_OPEN = r"\("
    t_CLOSE = r"\)"
    t_OPEN_LIST = r"\["
    t_CLOSE_LIST = r"\]"
    t_COMMA = r",[ ]?"
    t_NEWLINE = r"\n[\n \t]*"
    t_COMMENT = r"\#.*"
    t_CURLY_STRING = _CURLY
    t_FOREIGN_SYMBOL = _NOT_OURS
    t_FOREIGN_COMMENT = r"//.* | /\*"
    t_STRAY = "."


def build_lexer(log: object = None) -> Any:
    """PLY checks the rules only if it is given a `log`. It is told to keep no table of them."""
    errorlog = lex.NullLogger() if log is None else log
    return lex.lex(_TokenRules(), optimize=log is None, lextab=False, errorlog=errorlog)


_lexer = cache(build_lexer)


class Lexer:
    """Reads a section, or the part of it between two offsets."""

    def __init__(self, section: Section, report: Report, start: int = 0, end: int = 0) -> None:
        self.tokens: list[Token] = []
        self.comments: list[Span] = []
        #: Which of the tokens are the names of files to include.
        self.includes: list[int] = []
        self._section = section
        self._report = report
        self._wrong_brackets_open = 0
        self._ply = _lexer().clone()
        self._ply.input(section.text)
        self._ply.lexpos, self._ply.lexlen = start, end or len(section.text)
        self._read()

    def _read(self) -> None:
        section, keep = self._section, self.tokens.append
        no_gap, comma_gap, new_line = Gap.NONE, Gap.COMMA, Gap.NEW_LINE
        gap, previous, comma = new_line, "", 0
        for found in iter(self._ply.token, None):
            type, text, start = found.type, found.value, found.lexpos
            if type == "NEWLINE":
                gap, previous = new_line, type
                continue
            if type == "COMMA":
                if previous in ("COMMA", "OPEN", "SYMBOL", "OPEN_LIST"):
                    self._report.tell("stray-comma", Span(section, start, start + 1))
                gap, previous, comma = gap if gap is new_line else comma_gap, type, start
                continue
            token = Token(NAME, text, section, start, start + len(text), gap)
            if type == "NAME":
                text = token.text = _fold(text)
                if text in _BRACKET_WORDS:
                    token.kind = _BRACKET_WORDS[text]
                elif "include" in text and self._include(token):
                    continue
            elif type == "OPEN":
                token.kind = OPEN
            elif type == "CLOSE":
                token.kind = CLOSE
            elif type == "NUMBER":
                token.kind = NUMBER
                if text not in _SMALL_NUMBERS:
                    self._number(token)
            elif type == "SYMBOL":
                token.kind, token.text = SYMBOL, _fold(text)
                if text == "$":
                    self._dollar(token)
                elif previous == "COMMA":
                    self._report.tell("stray-comma", Span(section, comma, comma + 1))
            elif type == "STRING":
                self._string(token)
            elif type in ("OPEN_LIST", "CLOSE_LIST"):
                token.kind = Kind[type]
            elif type == "COMMENT":
                self.comments.append(Span(section, start, token.end_offset))
                continue
            elif type == "FOREIGN_COMMENT":
                if "\n" in self._foreign_comment(token):
                    gap, previous = new_line, ""
                continue
            elif not self._mistake(type, token):
                continue
            keep(token)
            gap, previous = no_gap, type

    def _number(self, token: Token) -> None:
        unsigned = token.text.removeprefix("-").lstrip(" \t\xa0")
        base = _BASES.get(unsigned[:2].lower(), 10)
        digits = fold(unsigned if base == 10 else unsigned[2:])
        if not digits or digits.strip("0123456789abcdef"[:base]):
            token.kind, token.text = NAME, fold(token.text)
            return
        # Any 33 digits are out of range, and int() refuses thousands of them.
        value = int(digits.lstrip("0")[:33] or "0", base)
        if base != 10 and value < 1 << 32:
            value = wrap(value)
        if token.text[0] == "-":
            value = -value
        if LOWEST <= value <= HIGHEST:
            token.text = str(value)
        else:
            token.kind = Kind.INVALID
            self._report.slip("number-too-big", token, lowest=LOWEST, highest=HIGHEST)

    def _string(self, token: Token) -> None:
        if control := re.search(_CONTROL, token.text):
            self._control_character(token.offset + control.start())
        token.kind, token.text = Kind.STRING, self._unescaped(token.text[1:-1], token) or ""

    def _unescaped(self, contents: str, token: Token) -> str | None:
        """An unknown escape keeps its backslash."""
        parts = re.split(r"\\(x[0-9a-fA-F]{2}|.)", contents)
        if "x" in parts[1::2]:
            self._report.slip("bad-escape", token)
            return None
        parts[1::2] = [
            chr(int(code[1:], 16)) if len(code) == 3 else _ESCAPES.get(code, "\\" + code)
            for code in parts[1::2]
        ]
        return "".join(parts)

    def _dollar(self, token: Token) -> None:
        """Check that a sign and a string follow, before any bracket on the line is blamed."""
        line = self._section.text, token.end_offset
        if re.compile(_STRING_FORM).match(*line):
            return
        hint = hint_for("bad-string-form.usage")
        if re.compile("[^\n$]*[\u201c\u201d\u2018\u2019]").match(*line):
            hint = hint_for("bad-string-form.curly")
        self._report.tell("bad-string-form.incomplete", token, hint)
        self._report.hush(token)

    def _include(self, word: Token) -> bool:
        """If `word` is `include`, take the rest of its line as the name of a file."""
        is_first = word.gap is Gap.NEW_LINE
        if word.text != "include":
            head = word.part(0, len("include"))
            is_apart = word.spelling[len("include") :][:1].isspace()
            if not (is_first and is_apart and "." in word.text and head.text == "include"):
                return False
            word = head
            self._report.tell("missing-comma.include", word)
        text, end = self._section.text, self._skip_line(word)
        match = re.compile(_INCLUDED).fullmatch(text, word.end_offset, end)
        if not (is_first and match and match.lastindex):
            self._report.garble("bad-include", word)
            self._report.miss_file()
            return True
        name = match[1] if match[2] is None else match[2].rstrip(" \t\xa0")
        start = match.start(match.lastindex)
        token = Token(Kind.INCLUDE, name, self._section, start, start + len(name))
        if (comment := text.find("#", token.end_offset, end)) >= 0:
            self.comments.append(Span(self._section, comment, end))
        if (file := name if match[2] else self._unescaped(name, token)) is not None:
            self.includes.append(len(self.tokens))
            self.tokens.append(token.recast(Kind.INCLUDE, file))
        return True

    def _skip_line(self, token: Token) -> int:
        """Pass over the rest of its line, and return where that ends."""
        end = self._section.text.find("\n", token.offset)
        self._ply.lexpos = end = len(self._section.text) if end < 0 else end
        return end

    def _foreign_comment(self, token: Token) -> str:
        """Report another language's comment, pass over it, and return it."""
        text, start = self._section.text, token.offset
        sign = Span(self._section, start, start + 2)
        self._report.slip(
            "foreign-comment.block" if token.text == "/*" else "foreign-comment.line", sign
        )
        if token.text == "/*" and (end := text.find("*/", token.end_offset)) >= 0:
            self._ply.lexpos = end + 2
        else:
            self._skip_line(token)
        return text[start : self._ply.lexpos]

    def _mistake(self, type: str, token: Token) -> bool:
        """Report a token. If its meaning is plain, make it that, and return True."""
        if type == "FOREIGN_SYMBOL":
            return self._foreign_symbol(token)
        if type == "CURLY_STRING":
            token.kind = Kind.STRING
            hint, inside = hint_for("shared.curly"), token.text[1:-1].replace('"', r"\"")
            self._report.slip("curly-quotes", token, hint, inside=inside)
            return True
        if token.text in "{}":
            opens = token.text == "{"
            if opens or not self._wrong_brackets_open:
                self._report.slip("reserved-character.curly", token)
            self._wrong_brackets_open = max(0, self._wrong_brackets_open + (1 if opens else -1))
            token.kind, token.text = (OPEN, "(") if opens else (CLOSE, ")")
            return True
        if token.text in "-&|:":
            return self._half_symbol(token)
        if token.text == '"':
            self._unclosed_string(token)
        else:
            self._control_character(token.offset)
        return False

    def _foreign_symbol(self, token: Token) -> bool:
        meant = _FOREIGN[token.text]
        if meant == ":=":
            hint = hint_for("not-an-operator.in-full", sign=token.text[0])
        elif meant:
            hint = hint_for("shared.meant", meant=meant)
        else:
            hint = hint_for("not-an-operator.increment")
        self._report.slip("not-an-operator", token, hint)
        token.kind, token.text = SYMBOL, meant
        return bool(meant)

    def _half_symbol(self, token: Token) -> bool:
        character = token.text
        joins = token.gap is Gap.NONE and self.tokens[-1].kind not in (OPEN, SYMBOL, Kind.OPEN_LIST)
        if character == "-" and not joins:
            self._report.slip("lone-minus", token)
        elif character == ":":
            self._report.slip("not-an-operator", token, hint_for("not-an-operator.remove"))
        else:
            hint = hint_for("shared.meant", meant=character * 2)
            self._report.slip("not-an-operator", token, hint)
        token.kind, token.text = SYMBOL, character * 2
        return joins and character != ":"

    def _unclosed_string(self, quote: Token) -> None:
        rest = self._section.text[quote.end_offset : self._skip_line(quote)]
        hint = hint_for("shared.curly") if "\u201d" in rest else None
        self._report.garble("unclosed-string", quote, hint)
        self.tokens.append(quote.recast(Kind.STRING))
        # It has probably swallowed the brackets that were meant to follow it.
        unclosed = 0
        for token in reversed(self.tokens):
            unclosed += (token.kind is OPEN) - (token.kind is CLOSE)
            if token.gap is Gap.NEW_LINE:
                break
        self.tokens += [quote.recast(CLOSE, ")")] * min(unclosed, rest.count(")"))

    def _control_character(self, at: int) -> None:
        span = Span(self._section, at, at + 1)
        self._report.garble("control-character", span, number=ord(span.spelling))
