"""The rules for giving something a name, and for reading the lists in which that is done."""

import unicodedata
from typing import Any

from compat.base.kinds import Default
from compat.base.text import engine_text, plain, printable
from hspeak.language.catalogue import Key, hint_for
from hspeak.language.compiler.symbols import (
    Command,
    Constant,
    Local,
    MathFunction,
    Obsolete,
    Operator,
    Scope,
    ScriptSymbol,
    Symbol,
    describe,
)
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.source import Span
from hspeak.language.syntax.surface import (
    Bracket,
    FaultyEntry,
    ListDeclaration,
    ParameterEntry,
    walk,
)
from hspeak.language.syntax.tokens import NAME, NUMBER, SYMBOL, Kind, Token, is_decimal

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
    if isinstance(symbol, Local) and isinstance(
        taken, (Constant, Command, ScriptSymbol, MathFunction)
    ):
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
    return isinstance(taken, (Command, ScriptSymbol))


class Fields:
    """Gives the values in an entry of a list, or reports the entry."""

    def __init__(
        self, scope: Scope, report: Report, example: str | None = None, wide_text: bool = False
    ) -> None:
        self._wide_text = wide_text
        self._scope = scope
        self._report = report
        self._example = example

    def number(self, token: Token, what: str) -> int:
        if token.kind is NUMBER:
            return int(token.text)
        if token.kind is NAME and isinstance(found := self._scope.find(token.text), Constant):
            return found.value
        raise self.refuse("bad-declaration.expected", token, self._usage(), what=what)

    def default(self, entry: ParameterEntry) -> Default:
        if isinstance(entry.default, FaultyEntry):
            raise self.unexpected("the default", entry.default.rest, entry.sign or entry.name)
        return self._literal(entry.default) if entry.default else None

    def _literal(self, written: Token | Bracket[Any]) -> Default:
        if isinstance(written, Bracket):
            return [self._literal(each) for each in written.items]
        if written.kind is Kind.STRING:
            if self._wide_text:
                return written.text
            check_characters(written, self._report)
            return engine_text(written.text)
        if is_decimal(written):
            return float(written.text)
        number = self.number(written, "the default")
        return None if written.text == "none" and not number else number

    def unexpected(self, what: str, rest: list[Token], after: Token) -> "BadEntry":
        """Report that the `rest` of a line does not start with `what`."""
        if not rest:
            return self.refuse("bad-declaration.expected-after", after, self._usage(), what=what)
        hint = self._usage()
        if "name" in what and rest[0].text == ":=":
            hint = hint_for("bad-declaration.default")
        elif "name" in what and rest[0].kind is SYMBOL:
            hint = hint_for("bad-declaration.calculation")
        return self.refuse("bad-declaration.expected", rest[0], hint, what=what)

    def refuse(
        self, key: Key, span: Span, hint: str | None = None, **arguments: object
    ) -> "BadEntry":
        self._report.tell(key, span, hint, **arguments)
        self._report.hush(span)
        return BadEntry(span)

    def excuse(self, entry: object) -> None:
        """Whatever a refused entry was meant to declare should not be an error where it is used."""
        names = [part.text for part in walk(entry) if isinstance(part, Token)]
        self._report.excuse([*names, *(name.lstrip(_NUMBER_STARTS) for name in names)])

    def _usage(self) -> str | None:
        return self._example and hint_for("shared.like", example=self._example)


class BadEntry(Exception):
    """An entry has been reported."""

    def __init__(self, span: Span) -> None:
        self.span = span


def check_characters(string: Token, report: Report) -> None:
    for character in [each for each in plain(string.text) if each > "\xff"][:1]:
        report.tell(
            "character-not-in-engine",
            string,
            character=printable(character),
            code=ord(character),
            name=unicodedata.name(character, "unnamed").lower(),
        )


def read_obsolete(attribute: ListDeclaration, report: Report) -> Obsolete:
    is_error, replacement, message = False, None, None
    for entry in attribute.entries.items:
        if isinstance(entry, FaultyEntry):
            report.tell("bad-declaration.obsolete-contents", entry.rest[0])
        elif entry.is_name("error"):
            is_error = True
        elif entry.kind is NAME:
            replacement = entry.spelling
        else:
            message = entry.text
    return Obsolete(is_error, replacement, message)
