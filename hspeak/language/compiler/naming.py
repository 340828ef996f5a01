"""The rules for giving something a name, and reading the flat lists in which that is done."""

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
from hspeak.language.syntax.diagnostics import Report, quoted
from hspeak.language.syntax.source import Span
from hspeak.language.syntax.tokens import Kind, Token, closer_of, opens_at

MAX_ARGUMENTS = 32


def declare(scope: Scope, name: Token, symbol: Symbol, report: Report) -> bool:
    """Enter `symbol` under `name`, unless the name is taken."""
    symbol.span = name
    taken = scope.find(name.text)
    if fault := fault_in_name(name.text):
        hint = "if these are two things, put a comma between them" if " " in name.spelling else None
        report.slip("bad-name", name, f"{quoted(name.spelling)} cannot be a name: {fault}", hint)
        scope.names[name.text] = symbol
        return False
    if taken is None or _may_replace(symbol, taken, name.text in scope.names):
        scope.names[name.text] = symbol
        return True
    if name.text not in scope.names and _yields_to(symbol, taken):
        message = f"{quoted(name.spelling)} is also {describe(taken)} of the standard library"
        report.warn("hides-library", name, message, "your scripts will use your own")
        scope.names[name.text] = symbol
        return True
    # Declarations are not read in the order of the text, but it is the later one that is wrong.
    place, first = name, taken
    if isinstance(other := taken.span, Token) and not other.source.library:
        same_file = other.source is name.source
        if other.start > name.start if same_file else isinstance(symbol, Operator):
            place, first = other, symbol
    message = f"{quoted(place.spelling)} is already {describe(first)}"
    report.error("name-taken", place, message, "choose another name")
    if isinstance(symbol, Local) and isinstance(taken, (Constant, Command, Script, MathFunction)):
        # Its uses surely mean the variable, and should not each be a further error.
        scope.names[name.text] = symbol
    return False


def fault_in_name(name: str) -> str | None:
    if name[0] in "-0123456789":
        return "it starts like a number"
    return "it has a `.` in it" if "." in name else None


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
        self._example = example and f"like this: `{example}`"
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
        raise self.mistake(f"expected {what}, but found", self._example)

    def name(self, what: str, also: Kind = Kind.NAME) -> Token:
        token = self._take(what)
        if token.kind not in (Kind.NAME, also) or token.text.startswith("@"):
            hint = "a calculation cannot be used here" if token.kind is Kind.SYMBOL else None
            hint = "a default is written with `=`" if token.text == ":=" else hint or self._example
            raise self.mistake(f"expected {what}, but found", hint)
        return token

    def string(self, what: str) -> str:
        if self._take(what).kind is not Kind.STRING:
            raise self.mistake(f"expected {what} in quotes, but found")
        return self.last.text

    def skip_symbol(self, text: str) -> bool:
        found = bool(self) and self._tokens[self._at].is_symbol(text)
        self._at += found
        return found

    def attributes(self) -> Obsolete | None:
        obsolete, self._at = read_attributes(self._tokens, self._at, self._report)
        return obsolete

    def mistake(self, message: str, hint: str | None = None) -> "BadEntry":
        return self.refuse(self.last, f"{message} {quoted(self.last.spelling)}", hint)

    def refuse(self, span: Span, message: str, hint: str | None = None) -> "BadEntry":
        self._report.error("bad-declaration", span, message, hint)
        self._report.hush(span)
        first = self._at - 1
        while self and self._tokens[self._at].line == span.line:
            self._at += 1
        for token in self._tokens[first : self._at]:
            self._report.excused |= {token.text, token.text.lstrip("-0123456789")}
        return BadEntry()

    def _take(self, what: str) -> Token:
        if not self:
            message = f"expected {what} after {quoted(self.last.spelling)}"
            raise self.refuse(self.last, message, self._example)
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
            problem = "`@obsolete` takes only `error`, a replacement's name, and a message"
            report.error("bad-declaration", token, problem)
    return Obsolete(is_error, replacement, message)
