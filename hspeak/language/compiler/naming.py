"""The rules for giving something a name, and reading the flat lists in which that is done."""

from hspeak.language.catalogue import Key, hint_for
from hspeak.language.compiler.symbols import (
    Command,
    Constant,
    Local,
    MathFunction,
    Obsolete,
    Operator,
    Scope,
    Script,
    Symbol,
    Word,
    describe,
)
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.source import Span
from hspeak.language.syntax.tokens import Kind, Token, closer_of, opens_at

MAX_ARGUMENTS = 32

_NUMBER_STARTS = "-0123456789"


def declare(scope: Scope, name: Token, symbol: Symbol, report: Report) -> bool:
    """Enter `symbol` under `name`, unless the name is taken."""
    symbol.span = name
    taken = scope.find(name.text)
    if is_bad_name(name.text):
        hint = hint_for("bad-name.comma") if " " in name.spelling else None
        report.slip(
            "bad-name.digit" if name.text[0] in _NUMBER_STARTS else "bad-name.dot", name, hint
        )
        scope.names[name.text] = symbol
        return False
    if taken is None or _may_replace(symbol, taken, name.text in scope.names):
        scope.names[name.text] = symbol
        return True
    if name.text not in scope.names and _yields_to(symbol, taken):
        report.tell("hides-library", name, kind=describe(taken))
        scope.names[name.text] = symbol
        return True
    # Declarations are not read in the order of the text, but it is the later one that is wrong.
    place, first = name, taken
    if isinstance(other := taken.span, Token) and not other.source.library:
        same_file = other.source is name.source
        if other.start > name.start if same_file else isinstance(symbol, Operator):
            place, first = other, symbol
    report.tell("name-taken", place, kind=describe(first))
    if isinstance(symbol, Local) and isinstance(taken, (Constant, Command, Script, MathFunction)):
        # Its uses surely mean the variable, and should not each be a further error.
        scope.names[name.text] = symbol
    return False


def is_bad_name(name: str) -> bool:
    return name[0] in _NUMBER_STARTS or "." in name


def _may_replace(symbol: Symbol, taken: Symbol, same_scope: bool) -> bool:
    if isinstance(symbol, Operator):
        return isinstance(taken, MathFunction)
    if isinstance(symbol, Command) and isinstance(taken, Command) and not same_scope:
        return symbol.id == taken.id or taken.soft or taken.span is None
    return not same_scope and (taken.soft or (type(symbol) is Local and type(taken) is Local))


def _yields_to(symbol: Symbol, taken: Symbol) -> bool:
    """Whether `taken` could have joined the library after the game was written."""
    if taken.span and not taken.span.source.library:
        return False
    # Newer constants have prefixes, so `variable(left)` has never compiled: it is a mistake.
    if isinstance(taken, Constant):
        return not isinstance(symbol, Local)
    return isinstance(taken, (Command, Script))


class Entries:
    """Reads numbers and names from a flat list. After a mistake it skips to the next line."""

    def __init__(
        self, tokens: list[Token], scope: Scope, report: Report, example: str | None = None
    ) -> None:
        self._example = example
        self._tokens = tokens
        self._at = 0
        self._scope = scope
        self._report = report

    def __bool__(self) -> bool:
        return self._at < len(self._tokens)

    @property
    def last(self) -> Token:
        return self._tokens[self._at - 1]

    def number(self, what: str) -> int:
        token = self._take(what)
        if token.kind is Kind.NUMBER:
            return int(token.text)
        if token.kind is Kind.NAME and isinstance(found := self._scope.find(token.text), Constant):
            return found.value
        raise self.refuse("bad-declaration.expected", token, self._usage(), what=what)

    def name(self, what: str, also: Kind = Kind.NAME) -> Token:
        token = self._take(what)
        if token.kind not in (Kind.NAME, also) or token.text.startswith("@"):
            hint = self._usage()
            if token.text == ":=":
                hint = hint_for("bad-declaration.default")
            elif token.kind is Kind.SYMBOL:
                hint = hint_for("bad-declaration.calculation")
            raise self.refuse("bad-declaration.expected", token, hint, what=what)
        return token

    def string(self, what: str) -> str:
        if self._take(what).kind is not Kind.STRING:
            raise self.refuse("bad-declaration.expected-text", self.last, what=what)
        return self.last.text

    def skip_symbol(self, text: str) -> bool:
        found = bool(self) and self._tokens[self._at].is_symbol(text)
        self._at += found
        return found

    def attributes(self) -> Obsolete | None:
        obsolete, self._at = read_attributes(self._tokens, self._at, self._report)
        return obsolete

    def refuse(
        self, key: Key, span: Span, hint: str | None = None, **arguments: object
    ) -> "BadEntry":
        self._report.tell(key, span, hint, **arguments)
        self._report.hush(span)
        first = self._at - 1
        while self and self._tokens[self._at].line == span.line:
            self._at += 1
        for token in self._tokens[first : self._at]:
            self._report.excused |= {token.text, token.text.lstrip(_NUMBER_STARTS)}
        return BadEntry()

    def _usage(self) -> str | None:
        return self._example and hint_for("shared.like", example=self._example)

    def _take(self, what: str) -> Token:
        if not self:
            raise self.refuse("bad-declaration.expected-after", self.last, self._usage(), what=what)
        self._at += 1
        return self.last


class BadEntry(Exception):
    """An entry has been reported and skipped."""


def read_attributes(tokens: list[Token], at: int, report: Report) -> tuple[Obsolete | None, int]:
    """Read any `@obsolete` at `tokens[at]`, and return it with the index of what follows."""
    obsolete = None
    while at < len(tokens) and tokens[at].is_name(Word.OBSOLETE.value):
        end = closer_of(tokens, at + 1) if opens_at(tokens, at + 1) else at
        obsolete = read_obsolete(tokens[at + 2 : end], report)
        at = end + 1
    return obsolete, at


def read_obsolete(contents: list[Token], report: Report) -> Obsolete:
    is_error, replacement, message = False, None, None
    for token in contents:
        if token.is_name("error"):
            is_error = True
        elif token.kind is Kind.NAME:
            replacement = token.spelling
        elif token.kind is Kind.STRING:
            message = token.text
        else:
            report.tell("bad-declaration.obsolete-contents", token)
    return Obsolete(is_error, replacement, message)
