"""Rewrites `$slot = "text"` and `$slot + "text"` as the calls that they stand for."""

from hspeak.language.catalogue import hint_for
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.tokens import Kind, Token

_COMMANDS = {"=": "setstringfromtable", "+": "appendstringfromtable"}
_BRACKETS = (Kind.OPEN, Kind.CLOSE)


def rewrite_string_forms(line: list[Token], report: Report) -> list[Token]:
    done: list[Token] = []
    form: list[Token] = []
    for token in line:
        if token.is_symbol("$"):
            done += _abandon(form, report)
            form = [token]
        elif not form:
            done.append(token)
        elif token.kind is Kind.STRING and len(form) > 2 and form[-1].text in _COMMANDS:
            dollar, *slot, sign = form
            done += [
                dollar.recast(Kind.NAME, _COMMANDS[sign.text]),
                dollar.recast(Kind.OPEN, "("),
                *slot,
                token.recast(Kind.TEXT, token.text),
                token.recast(Kind.CLOSE, ")"),
            ]
            form = []
        else:
            form.append(token)
    return done + _abandon(form, report)


def _abandon(form: list[Token], report: Report) -> list[Token]:
    """Report an unfinished form, and keep only what bracket matching needs of it."""
    if not form:
        return []
    dollar = form[0]
    hint = hint_for("bad-string-form.usage")
    if any(quote in token.text for token in form for quote in "\u201c\u201d\u2018\u2019"):
        hint = hint_for("bad-string-form.curly")
    report.tell("bad-string-form", dollar, hint)
    report.hush(dollar)
    return [dollar.recast(Kind.INVALID), *(token for token in form if token.kind in _BRACKETS)]
