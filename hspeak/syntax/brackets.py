"""Makes one top-level block's brackets balance, blaming the likeliest culprit.

Counting shows only that a bracket is missing. Which one is told by how the author laid the text
out: a `then` inside a condition, indentation, and `begin` paired with `)`.
"""

import re
from collections.abc import Iterator

from compat.text import fold
from hspeak.syntax.diagnostics import Report, quoted
from hspeak.syntax.tokens import Gap, Kind, Token

MAX_NESTING = 200

# Each repair rescans the block, so past this many the rest are mended at once.
_MAX_REPAIRS = 20
_CLOSERS = {"(": ")", "begin": "end"}
_BODY_WORDS = {"if": "then", "elseif": "then", "while": "do", "for": "do", "switch": "do"}
_GLUED_BEGIN = re.compile(r"(.*\S)\s+(begin)", re.IGNORECASE)
_GLUED_END = re.compile(r"end\s*(?:if|while|for|do|then|else|switch|script)|.*\send", re.IGNORECASE)


def balance(tokens: list[Token], report: Report) -> list[Token]:
    """Return the tokens with every bracket paired and none nested too deeply."""
    unclosed, unopened, too_deep = _survey(tokens)
    if too_deep:
        report.error("too-deep", too_deep, f"brackets are nested more than {MAX_NESTING} deep here")
        first = next(index for index, token in enumerate(tokens) if token.kind is Kind.OPEN)
        return [*tokens[: first + 1], tokens[first].recast(Kind.CLOSE, ")")]
    for _ in range(_MAX_REPAIRS):
        if unopened:
            _mend_surplus(tokens, unopened[0], report)
        elif unclosed:
            _mend_shortfall(tokens, unclosed[-1], report)
        else:
            return tokens
        unclosed, unopened, _ = _survey(tokens)
    surplus = set(unopened)
    kept = [token for index, token in enumerate(tokens) if index not in surplus]
    return kept + [tokens[index].recast(Kind.CLOSE, ")") for index in unclosed]


def _survey(tokens: list[Token]) -> tuple[list[int], list[int], Token | None]:
    unclosed: list[int] = []
    unopened: list[int] = []
    for index, token in enumerate(tokens):
        if token.kind is Kind.OPEN:
            unclosed.append(index)
            if len(unclosed) > MAX_NESTING:
                return unclosed, unopened, token
        elif token.kind is Kind.CLOSE:
            if unclosed:
                unclosed.pop()
            else:
                unopened.append(index)
    return unclosed, unopened, None


def _innermost(tokens: list[Token]) -> Iterator[tuple[int, int]]:
    """Yield the index of each token inside a bracket, with that of the bracket."""
    stack: list[int] = []
    for index, token in enumerate(tokens):
        if stack:
            yield index, stack[-1]
        if token.kind is Kind.OPEN:
            stack.append(index)
        elif token.kind is Kind.CLOSE and stack:
            stack.pop()


def _indent(token: Token) -> int:
    line = token.line_text
    return len(line[: len(line) - len(line.lstrip())].expandtabs(8))


def _mismatched(opener: Token, closer: Token) -> bool:
    return closer.kind is Kind.CLOSE and _CLOSERS[opener.text] != closer.text


def _mend_shortfall(tokens: list[Token], last_open: int, report: Report) -> None:
    found = _likely_unclosed(tokens)
    at, opener = found or (len(tokens), last_open)
    bracket, closer = tokens[opener], _CLOSERS[tokens[opener].text]
    for index in range(opener + 1, min(at + 1, len(tokens))):
        glued = tokens[index]
        if closer == "end" and glued.kind is Kind.NAME and _GLUED_END.fullmatch(glued.spelling):
            message = f"{quoted(glued.spelling)} is read as one name, so it closes nothing"
            report.guess("unclosed-bracket", glued, message, "`end` must stand by itself")
            tokens[index] = glued.recast(Kind.CLOSE, closer)
            return
    if at == len(tokens):
        hint = f"add the missing `{closer}`"
    elif tokens[at].gap is Gap.NEW_LINE:
        hint = f"`{closer}` is probably missing after line {tokens[at - 1].line}"
    else:
        hint = f"`{closer}` is probably missing before {quoted(tokens[at].spelling)}"
    report.error("unclosed-bracket", bracket, f"this `{bracket.text}` is never closed", hint)
    for token in tokens[opener:at] if not found else (bracket, tokens[at - 1]):
        report.hush(token)
    tokens.insert(at, tokens[at - 1].recast(Kind.CLOSE, closer))


def _likely_unclosed(tokens: list[Token]) -> tuple[int, int] | None:
    """Find where a closing bracket seems to be missing, and the bracket that it would close."""
    indented = len({_indent(token) for token in tokens if token.gap is Gap.NEW_LINE}) > 1
    mismatch = None
    for index, opener in _innermost(tokens):
        token, bracket = tokens[index], tokens[opener]
        if token.is_name(_BODY_WORDS.get(tokens[opener - 1].text, "")):
            return index, opener
        if _mismatched(bracket, token):
            mismatch = mismatch or (index, opener)
        if token.gap is not Gap.NEW_LINE or token.is_name("case"):
            continue
        # An argument list seldom runs past its line, and a block seldom starts on its own.
        inline = opener + 1 < index and tokens[opener + 1].gap is not Gap.NEW_LINE
        if indented or inline:
            outdent = _indent(bracket) - _indent(token)
            if outdent > 0 or (outdent == 0 and token.kind is not Kind.CLOSE and inline):
                return index, opener
            ended_block = _indent(tokens[opener + 1]) > _indent(bracket)
            if outdent == 0 and token.kind is not Kind.CLOSE and ended_block:
                return index, opener
    return mismatch


def _mend_surplus(tokens: list[Token], unopened: int, report: Report) -> None:
    for index, token in enumerate(tokens[:unopened]):
        if token.kind is Kind.NAME and (glued := _GLUED_BEGIN.fullmatch(token.spelling)):
            message = f"{quoted(token.spelling)} is read as one name"
            report.guess("missing-comma", token, message, f"write `{glued[1]}, {glued[2]}`")
            name = token.recast(Kind.NAME, fold(glued[1]))
            name.end = name.start + len(glued[1])
            tokens[index : index + 1] = [name, token.recast(Kind.OPEN, "begin")]
            return
    culprit = _likely_surplus(tokens[:unopened]) or unopened
    closer = tokens.pop(culprit)
    opener = "(" if closer.text == ")" else "begin"
    hint = f"remove it, or add the `{opener}` that is missing before it"
    report.error("unopened-bracket", closer, f"this `{closer.text}` has nothing to close", hint)
    for token in tokens[max(0, culprit - 1) :]:
        report.hush(token)
        if token.gap is Gap.NEW_LINE and token.start > closer.start:
            break


def _likely_surplus(tokens: list[Token]) -> int | None:
    mismatch = None
    for index, opener in _innermost(tokens):
        token, bracket = tokens[index], tokens[opener]
        if token.kind is not Kind.CLOSE:
            continue
        if _mismatched(bracket, token):
            mismatch = mismatch or index
        if tokens[opener + 1].gap is Gap.NEW_LINE and _indent(token) > _indent(bracket):
            return index
    return mismatch
