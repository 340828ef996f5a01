"""The filter between the lexer and the grammar: it says which terminal each token is.

Tokens alone do not tell. `a (1)` is a call or two values, according to what `a` is; any name can
be an operator; and the `+` of `$1 + "text"` is not one. Mistakes that only the layout of the lines
can explain are reported here too, and mended, so that the grammar need know nothing of lines.
"""

from __future__ import annotations

import re
from typing import Protocol

from hspeak.language.catalogue import hint_for
from hspeak.language.syntax import grammar
from hspeak.language.syntax.blocks import TopBlock
from hspeak.language.syntax.brackets import MAX_NESTING, pair_square_brackets
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.grammar import GrammarTerminal, ListTerminal
from hspeak.language.syntax.surface import TopLevel
from hspeak.language.syntax.tokens import (
    CLOSE,
    DEPTHS,
    NAME,
    NUMBER,
    OPEN,
    SYMBOL,
    Gap,
    Kind,
    Token,
    closer_of,
    is_decimal,
    opens_at,
)

_DECLARING = {"variable": "VARIABLE", "subscript": "SUBSCRIPT", "@obsolete": "OBSOLETE"}
_HEADS = frozenset({"IF", "ELSEIF", "WHILE", "FOR", "FOREACH", "SWITCH"})
_STATEMENTS = _HEADS | {
    *("THEN", "ELSE", "DO", "CASE", "BREAK", "CONTINUE", "RETURN", "EXIT", "ASSERT", "FINALLY"),
    *_DECLARING.values(),
}
_LISTED = {NAME: "NAME", NUMBER: "NUMBER", SYMBOL: "SYMBOL", Kind.STRING: "STRING"}
_PART = re.compile(r"(?:^|(?<=\.))([^.]*)")


class NameTable(Protocol):
    """What the filter must be told of the names in one script."""

    #: How many levels its operators have.
    levels: int

    def terminal(self, text: str) -> str | None:
        """The terminal for a name or a symbol, unless it can be none in a script."""

    def settle(self, token: Token, index: int | None) -> Token:
        """Report any other token, and return it as it is best read. Part of one has no `index`."""

    def inside(self, subscript: Token) -> NameTable | None:
        """The names of a subscript, unless it has been refused."""


def skim(block: TopBlock) -> TopLevel:
    """Parse only what a block declares, which takes no names. It gives the names for `parse`."""
    return grammar.parse(_Filter(block, Report()).terminals(None))


def parse(block: TopBlock, names: NameTable, report: Report) -> TopLevel:
    return grammar.parse(_Filter(block, report).terminals(names), names.levels)


class _Filter:
    def __init__(self, block: TopBlock, report: Report) -> None:
        self._block = block
        self._tokens = block.tokens
        self._report = report
        self._out: list[GrammarTerminal] = []

    def terminals(self, names: NameTable | None) -> list[GrammarTerminal]:
        terminal, tokens, opener = self._block.terminal, self._tokens, self._block.opener
        self._out.append(GrammarTerminal(terminal, tokens[0]))
        if names and not self._block.words.isdisjoint("[]"):
            self._tokens = pair_square_brackets(tokens, self._report)
        if terminal == "SCRIPT":
            self._script(1, opener, names)
        elif opener < len(tokens):
            self._bracketed_list(opener, attributes=terminal == "DEFINE_FUNCTION")
        return self._out

    def _script(self, at: int, opener: int, names: NameTable | None) -> int:
        """A heading and a body. This, like each method below, returns where it stopped."""
        tokens = self._tokens
        closer = len(tokens) - 1 if at == 1 else closer_of(tokens, opener)
        self._list(at, opener)
        self._out.append(ListTerminal("(", tokens[opener]))
        if names:
            self._body(opener + 1, closer, names)
        else:
            at = opener
            for index in [at for at in range(opener, closer) if tokens[at].text in _DECLARING]:
                if index >= at and tokens[index].kind is NAME:
                    at = self._declaration(index, None)
        self._out.append(GrammarTerminal(")", tokens[closer]))
        return closer + 1

    def _list(self, at: int, end: int, attributes: bool = False) -> None:
        while at < end:
            token = self._tokens[at]
            if attributes and token.is_name("@obsolete"):
                at = self._declaration(at, None)
                continue
            if token.kind is Kind.OPEN_LIST and (default := self._default_list(at, end)):
                self._out += default
                at += len(default)
                continue
            type = _LISTED.get(token.kind, "OTHER")
            if token.kind is NAME and token.text[0] == "@":
                type = "OTHER"
            self._out.append(ListTerminal("=" if token.is_symbol("=") else type, token))
            at += 1

    def _default_list(self, at: int, end: int) -> list[ListTerminal]:
        """The terminals of a list that follows `=`, if it is whole and holds only literals."""
        found, depth = [], 0
        for index in range(at, end) if self._tokens[at - 1].is_symbol("=") else ():
            token = self._tokens[index]
            if token.kind not in (NAME, NUMBER, Kind.STRING, Kind.OPEN_LIST, Kind.CLOSE_LIST):
                break
            found.append(ListTerminal(_LISTED.get(token.kind, token.text), token))
            depth += DEPTHS.get(token.kind, 0)
            if not 0 < depth <= MAX_NESTING:
                return [] if depth else found
        return []

    def _bracketed_list(self, opener: int, attributes: bool = False) -> int:
        closer = closer_of(self._tokens, opener)
        self._out.append(GrammarTerminal("(", self._tokens[opener]))
        self._list(opener + 1, closer, attributes)
        self._out.append(ListTerminal(")", self._tokens[closer]))
        return closer + 1

    def _declaration(self, at: int, names: NameTable | None) -> int:
        """`variable`, `subscript` or `@obsolete`, with what belongs to it."""
        tokens, word, end = self._tokens, self._tokens[at], at + 1
        self._out.append(GrammarTerminal(_DECLARING[word.text], word))
        if word.text == "subscript":
            while tokens[end].kind not in (OPEN, CLOSE):
                end += 1
            if opens_at(tokens, end):
                return self._script(at + 1, end, names and names.inside(word))
        elif opens_at(tokens, end):
            return self._bracketed_list(end)
        elif word.text == "variable":
            # Its names are surely those on its line.
            while tokens[end].kind is NAME and tokens[end].gap is not Gap.NEW_LINE:
                end += 1
            self._out.append(GrammarTerminal("(", None))
            self._list(at + 1, end)
            self._out.append(ListTerminal(")", None))
        return end

    def _body(self, at: int, end: int, names: NameTable) -> None:
        tokens, out = self._tokens, self._out
        known: dict[str, str | None] = {}
        # Where in `out` each open bracket's word is, and that of the operand that has just ended.
        callers: list[int] = []
        operand: int | None = None
        # An operator that has yet to get its right operand.
        pending: Token | None = None
        while at < end:
            token = tokens[at]
            kind, text, start = token.kind, token.text, len(out)
            at += 1
            if kind is CLOSE:
                if pending:
                    self._missing_operand(pending, "right", at - 1)
                out.append(GrammarTerminal(")", token))
                pending, operand = None, callers.pop()
                continue
            if kind is OPEN:
                # After `if (x)`, the grammar takes it for a `then` that lacks its word.
                is_body = operand is not None and out[operand].type in _HEADS
                callers.append(operand if is_body and operand else start)
                out.append(GrammarTerminal("(", token))
                pending = operand = None
                continue
            if kind is NUMBER:
                if text[0] == "-" and operand and token.gap is Gap.NONE:
                    self._report.tell("minus-is-a-sign", token, digits=text[1:])
                out.append(GrammarTerminal("NUMBER", token))
                pending, operand = None, start
                continue
            type = None
            if kind is NAME or kind is SYMBOL:
                type = known.get(text) or known.setdefault(text, names.terminal(text))
            if type is None and kind is not SYMBOL and self._value(at - 1, operand, names):
                if kind is Kind.OPEN_LIST:
                    callers.append(start if out[start].type == "[" else operand or start)
                    operand = None
                elif kind is Kind.CLOSE_LIST:
                    if pending:
                        self._missing_operand(pending, "right", at - 1)
                        out[-2:] = out[-1], out[-2]
                    operand = callers.pop()
                elif out[start].type != "FIELD":
                    operand = start
                pending = None
                continue
            if kind is SYMBOL and text == "$":
                at = self._string_form(at - 1, end, names)
            elif kind is SYMBOL or (type and type.startswith("OPERATOR")):
                self._left_operand(operand, at - 1)
                out.append(self._operator(type, at - 1, names))
                pending, operand = token, None
                continue
            else:
                if type is None:
                    if kind is NAME and text in ("!", "~") and precedes_equals(tokens, at - 1):
                        continue
                    token, type = self._settled(at - 1, names)
                if pending and type in _STATEMENTS and token.gap is Gap.NEW_LINE:
                    self._missing_operand(pending, "right", at - 1)
                    pending, start = None, start + 1
                if type in ("VARIABLE", "SUBSCRIPT", "OBSOLETE"):
                    at = self._declaration(at - 1, names)
                elif type != "NAME" and tokens[at].kind is OPEN:
                    out += GrammarTerminal(type, token), GrammarTerminal("(", tokens[at])
                    if pending and type in _STATEMENTS:
                        self._read_as_value(start)
                    callers.append(start)
                    at, pending, operand = at + 1, None, None
                    continue
                else:
                    out.append(GrammarTerminal("NAME" if type == "CALLEE" else type, token))
                if pending and type in _STATEMENTS:
                    self._read_as_value(start)
            pending, operand = None, start
        if pending:
            self._missing_operand(pending, "right", at)

    def _value(self, at: int, operand: int | None, names: NameTable) -> bool:
        """Add a token that only text, lists, records and fractions use, if it is one."""
        token, out = self._tokens[at], self._out
        is_attached = (
            token.gap is Gap.NONE and operand is not None and out[operand].type not in _STATEMENTS
        )
        if token.kind is Kind.STRING:
            out.append(GrammarTerminal("STRING", token))
        elif token.kind in (Kind.OPEN_LIST, Kind.CLOSE_LIST):
            is_index = is_attached and token.kind is Kind.OPEN_LIST
            out.append(GrammarTerminal("INDEX" if is_index else token.text, token))
        elif is_decimal(token):
            out.append(GrammarTerminal("DECIMAL", token.recast(Kind.DECIMAL, token.text)))
        else:
            return token.kind is NAME and self._fields(at, is_attached, names)
        return True

    def _fields(self, at: int, is_attached: bool, names: NameTable) -> bool:
        """Take `a.b.c` apart, or `.b.c` if it is attached to something."""
        token, following = self._tokens[at : at + 2]
        if token.text[-1] in "!~" and precedes_equals(self._tokens, at):
            token = token.part(0, -1)
        head, *fields = (token.part(*each.span(1)) for each in _PART.finditer(token.spelling))
        if not (fields and (head.text or is_attached) and all(each.text for each in fields)):
            return False
        if any(each.text[0] in "@-0123456789" for each in (head, *fields) if each.text):
            return False
        if head.text:
            is_value = names.terminal(head.text) in ("NAME", "CALLEE")
            settled = head if is_value else names.settle(head, None).recast(Kind.INVALID)
            self._out.append(GrammarTerminal("NAME", settled))
        self._out += [GrammarTerminal("FIELD", it.recast(Kind.FIELD, it.text)) for it in fields]
        if following.kind is OPEN and following.text == "(" and following.gap is Gap.NONE:
            self._report.garble("unknown-field.called", fields[-1], subject=head.spelling or "x")
        return True

    def _settled(self, at: int, names: NameTable) -> tuple[Token, str]:
        token = names.settle(self._tokens[at], at)
        if token.kind is Kind.INVALID:
            # It may have been meant as a call, and its arguments can still be checked.
            return token, "NAME" if self._tokens[at + 1].gap is Gap.NEW_LINE else "CALLEE"
        return token, (token.kind is NAME and names.terminal(token.text)) or "NAME"

    def _read_as_value(self, at: int) -> None:
        """Make a statement that is an operand look like a call, for the compiler to refuse."""
        word = self._out[at]
        if word.type in _DECLARING.values():
            del self._out[at + 1 :]
        word.type = "CALLEE" if len(self._out) > at + 1 else "NAME"

    def _left_operand(self, operand: int | None, at: int) -> None:
        """Check what stands before an operator, which can be on the line before."""
        operator = self._tokens[at]
        is_statement = operand is not None and self._out[operand].type in _STATEMENTS
        if operand is None or (
            operator.gap is Gap.NEW_LINE and (is_statement or self._lacks_string_number(at))
        ):
            self._missing_operand(operator, "left", at)
        elif is_statement:
            self._read_as_value(operand)

    def _lacks_string_number(self, at: int) -> bool:
        return self._tokens[at].text in ("$=", "$+") and self._tokens[at + 1].kind is Kind.STRING

    def _missing_operand(self, operator: Token, side: str, at: int) -> None:
        hint = None
        if operator.text == "--" and operator.gap is Gap.NEW_LINE:
            hint = hint_for("shared.comment")
        elif operator.text == "--":
            hint = hint_for("missing-operand.decrement")
        elif self._lacks_string_number(at):
            hint = hint_for("missing-operand.string-number")
        if side == "left" and operator.gap is Gap.NEW_LINE:
            self._report.garble("missing-operand", operator, hint, side=side)
        else:
            self._report.tell("missing-operand", operator, hint, side=side)
            self._report.hush(operator)
        self._out.append(GrammarTerminal("NAME", operator.recast(Kind.INVALID)))

    def _operator(self, type: str | None, at: int, names: NameTable) -> GrammarTerminal:
        before, token = self._tokens[at - 1 : at + 1]
        negated = (
            token.text in ("=", "==")
            and before.kind is NAME
            and before.text[-1] in "!~"
            and token.gap is Gap.NONE
            and not names.terminal(before.text)
        )
        if type and not negated:
            return GrammarTerminal(type, token)
        hint = hint_for("not-an-operator.equals") if token.text == "=" else None
        wrong = token.recast(Kind.INVALID)
        if negated:
            wrong.offset, hint = before.end_offset - 1, hint_for("shared.meant", meant="<>")
        if at > 2 and self._tokens[at - 3].is_name("for"):
            self._report.garble("not-an-operator", wrong, hint_for("shared.for"))
        else:
            self._report.slip("not-an-operator", wrong, hint)
        type = names.terminal("==") or grammar.operator_terminal(0)
        return GrammarTerminal(type, token.recast(Kind.INVALID))

    def _string_form(self, dollar: int, end: int, names: NameTable) -> int:
        tokens, out = self._tokens, self._out
        sign = self._sign(dollar, end, names)
        if not (sign and (after := self._end_of_text(sign + 1, end, names))):
            hint = hint_for("bad-string-form.usage")
            self._report.tell("bad-string-form.incomplete", tokens[dollar], hint)
            self._report.give_up_on(tokens[dollar])
            out.append(GrammarTerminal("NAME", tokens[dollar].recast(Kind.INVALID)))
            return dollar + 1
        out.append(GrammarTerminal("$", tokens[dollar]))
        self._body(dollar + 1, sign, names)
        out.append(GrammarTerminal("SIGN", tokens[sign]))
        if (text := tokens[sign + 1]).kind is Kind.STRING:
            out.append(GrammarTerminal("STRING", text))
        else:
            out.append(GrammarTerminal("(", text.recast(OPEN, "(")))
            self._body(sign + 1, after, names)
            out.append(GrammarTerminal(")", tokens[after - 1].recast(CLOSE, ")")))
        return after

    def _sign(self, dollar: int, end: int, names: NameTable) -> int | None:
        """The first that has a literal after it, unless `=` comes first; or else the first `+`."""
        tokens, depth, plus = self._tokens, 0, None
        for at in range(dollar + 1, end - 1):
            token = tokens[at]
            depth += DEPTHS.get(token.kind, 0)
            ends_line = token.gap is Gap.NEW_LINE or token.is_symbol("$")
            if ends_line or depth < 0 or (token.kind is NAME and token.text in _DECLARING):
                break
            if depth or at == dollar + 1 or tokens[at + 1].gap is Gap.NEW_LINE:
                continue
            if token.kind is SYMBOL and token.text in ("=", "+"):
                if tokens[at + 1].kind is Kind.STRING or not names.terminal(token.text):
                    return at
                plus = plus or at
            elif plus and token.kind is SYMBOL and token.text in (":=", "+=", "-="):
                break
        return plus

    def _end_of_text(self, at: int, end: int, names: NameTable) -> int | None:
        """Past a literal; or past a name or a bracket, with its arguments, indexes and fields."""
        tokens, first = self._tokens, self._tokens[at]
        if first.kind is Kind.STRING:
            return at + 1
        if first.kind is NAME:
            if (type := names.terminal(first.text)) not in ("NAME", "CALLEE", None):
                return None
            at += 1
            if type == "NAME" and opens_at(tokens, at):
                return at
        elif first.kind is not OPEN:
            return None
        depth, takes_bracket = 0, True
        while at < end:
            token = tokens[at]
            is_attached = token.gap is Gap.NONE and token.kind in (NAME, Kind.OPEN_LIST)
            is_part = is_attached and token.text[0] in ".["
            if not (depth or is_part or (takes_bracket and token.kind is OPEN)):
                break
            depth += DEPTHS.get(token.kind, 0)
            at, takes_bracket = at + 1, token.kind is NAME
        return at


def precedes_equals(tokens: list[Token], at: int) -> bool:
    """Whether a name that ends in `!` or `~` is half of another language's "not equal"."""
    following = tokens[at + 1]
    return following.kind is SYMBOL and following.text in ("=", "==") and following.gap is Gap.NONE
