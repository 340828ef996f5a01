"""Finds a script's parameters, variables and subscripts, so that its body can be parsed."""

from contextlib import suppress
from dataclasses import dataclass

from hspeak.language.catalogue import hint_for
from hspeak.language.compiler.blocks import TopBlock
from hspeak.language.compiler.naming import (
    MAX_ARGUMENTS,
    BadEntry,
    Entries,
    declare,
    read_attributes,
)
from hspeak.language.compiler.symbols import Local, Scope, Script
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.tokens import Kind, Token, closer_of, opens_at

MAX_LOCALS = 100
MAX_SUBSCRIPT_DEPTH = 4

_SUBSCRIPT_TRIGGER = -1


@dataclass(slots=True)
class Outline:
    script: Script
    scope: Scope
    parameters: list[Token]
    #: The body. Once complete, each declaration in it is down to its keyword and an empty bracket.
    tokens: list[Token]


class Outliner:
    def __init__(self, scope: Scope, report: Report) -> None:
        self._scope = scope
        self._report = report

    def begin(self, block: TopBlock, trigger: int, parent: Outline | None = None) -> Outline | None:
        """Declare the script's name. Its variables must wait until all such names are known."""
        scope = parent.scope if parent else self._scope
        if not block.header:
            self._report.tell("bad-declaration.no-name", block.keyword)
            return None
        entries = Entries(block.header, scope, self._report)
        try:
            name = entries.name("the script's name")
        except BadEntry:
            return None
        parameters: list[Token] = []
        defaults: list[int | None] = []
        script = Script(name.spelling, 0, defaults, trigger, parent.script if parent else None)
        declare(scope, name, script, self._report)
        with suppress(BadEntry):
            while entries:
                self._parameter(entries, parameters, defaults)
        return Outline(script, Scope(scope), parameters, block.contents)

    def complete(self, outline: Outline) -> list[Outline]:
        """Declare all that is inside a script. Return it followed by its subscripts."""
        for name in outline.parameters:
            self._local(outline, name)
        tokens, kept = outline.tokens, []
        subscripts: list[Outline] = []
        at = 0
        while at < len(tokens):
            token = tokens[at]
            if token.kind is not Kind.NAME or token.text not in _DECLARING:
                kept.append(token)
                at += 1
                continue
            if token.text == "variable":
                at = self._variables(outline, at)
            else:
                token, at = self._subscript(outline, at, subscripts)
            kept += [token, token.recast(Kind.OPEN), token.recast(Kind.CLOSE)]
        outline.tokens = kept
        return [outline, *(inner for each in subscripts for inner in self.complete(each))]

    def _parameter(self, entries: Entries, names: list[Token], defaults: list[int | None]) -> None:
        name = entries.name("the name of an argument")
        names.append(name)
        defaults.append(0)
        if len(names) == MAX_ARGUMENTS + 1:
            self._report.tell("too-many-arguments.script", name, most=MAX_ARGUMENTS)
        if entries.skip_symbol("="):
            defaults[-1] = entries.number("the default")
        elif len(names) > 1 and defaults[-2] is not None:
            self._report.tell("missing-default", name)
        else:
            defaults[-1] = None

    def _local(self, outline: Outline, name: Token) -> None:
        script = outline.script
        variable = Local(name.spelling, script)
        declare(outline.scope, name, variable, self._report)
        script.locals.append(variable)
        if len(script.locals) == MAX_LOCALS + 1:
            self._report.tell("too-many-variables", name, most=MAX_LOCALS)

    def _variables(self, outline: Outline, at: int) -> int:
        tokens = outline.tokens
        if not opens_at(tokens, at + 1):
            self._report.tell("missing-bracket.variable", tokens[at])
            end = at + 1
            while end < len(tokens) and tokens[end].kind is Kind.NAME:
                if tokens[end].line != tokens[at].line:
                    break
                self._local(outline, tokens[end])
                end += 1
            return end
        end = closer_of(tokens, at + 1)
        for index in range(at + 2, end):
            name = tokens[index]
            if name.kind is Kind.NAME and not name.text.startswith("@"):
                if tokens[index - 1].kind is not Kind.SYMBOL:
                    self._local(outline, name)
                continue
            hint = None
            if name.text in ("=", ":="):
                hint = hint_for("bad-declaration.starting-value")
            self._report.tell("bad-declaration.expected", name, hint, what="a variable's name")
            self._report.hush(name)
        return end + 1

    def _subscript(self, parent: Outline, at: int, found: list[Outline]) -> tuple[Token, int]:
        """Cut out the subscript at `at`. Return its keyword, and the index of what follows it."""
        tokens = parent.tokens
        attribute = tokens[at]
        obsolete, at = read_attributes(tokens, at, self._report)
        if at == len(tokens) or not tokens[at].is_name("subscript"):
            self._report.tell("bad-declaration.obsolete-inside", attribute)
            return attribute.recast(Kind.NAME, "subscript"), at
        keyword, opener = tokens[at], at
        while opener < len(tokens) and tokens[opener].kind not in (Kind.OPEN, Kind.CLOSE):
            opener += 1
        if not opens_at(tokens, opener):
            self._report.tell("missing-bracket.subscript", keyword)
            return keyword, opener
        closer = closer_of(tokens, opener)
        contents = tokens[opener + 1 : closer]
        if len(parent.script.lineage) > MAX_SUBSCRIPT_DEPTH:
            self._report.tell("too-deep.subscripts", keyword, most=MAX_SUBSCRIPT_DEPTH)
            contents = []
        block = TopBlock(keyword, parent.script, tokens[at + 1 : opener], contents)
        if outline := self.begin(block, _SUBSCRIPT_TRIGGER, parent):
            outline.script.obsolete = obsolete
            found.append(outline)
        return keyword, closer + 1


_DECLARING = frozenset({"variable", "subscript", "@obsolete"})
