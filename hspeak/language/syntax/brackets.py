"""Makes one top-level block's brackets balance, blaming the likeliest culprit.

Counting shows only that a bracket is missing. Which one is told by how the author laid the text
out: a `then` inside a condition, indentation, and `begin` paired with `)`.
"""

import re
from collections.abc import Iterator

from compat.base.text import nearest
from hspeak.language.catalogue import hint_for
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.tokens import CLOSE, NAME, OPEN, Gap, Kind, Token, end_of_line, opens_at

MAX_NESTING = 200

# Each repair rescans the block, so past this many the rest are mended at once.
_MAX_REPAIRS = 20
_CLOSERS = {"(": ")", "begin": "end"}
_BODY_WORDS = {"if": "then", "elseif": "then"} | dict.fromkeys(
    ["while", "for", "foreach", "switch", "case"], "do"
)
_BLOCK_WORDS = ("then", "else", "do", "newscript", "newpausedscript")
_ROUND_WORDS = {*_BODY_WORDS, *_BLOCK_WORDS, "return", "exit", "exitreturning", "assert"}
_GLUED_BEGIN = re.compile(r"begin\s+\S", re.IGNORECASE)
_GLUED_END = re.compile(r"end\s*(?:if|while|for|do|then|else|switch|script)|.*\send", re.IGNORECASE)


def balance(tokens: list[Token], report: Report) -> list[Token]:
    """Return the tokens with every bracket paired and none nested too deeply."""
    unclosed, unopened, too_deep = _survey(tokens)
    if too_deep:
        report.tell("too-deep.brackets", too_deep, most=MAX_NESTING)
        first = next(index for index, token in enumerate(tokens) if token.kind is OPEN)
        return [*tokens[: first + 1], tokens[first].recast(CLOSE, ")")]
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
    return kept + [tokens[index].recast(CLOSE, ")") for index in unclosed]


def pair_square_brackets(tokens: list[Token], report: Report) -> list[Token]:
    """A copy of balanced tokens, in which one that is out of place is round, or else invalid."""
    mended = tokens[:]
    stack: list[int] = []

    def leave_out(at: int) -> None:
        token = tokens[at]
        if token.kind is Kind.OPEN_LIST:
            hint = hint_for("unclosed-bracket.add", closer="]")
            report.tell("unclosed-bracket.never", token, hint, bracket="[")
        else:
            report.tell("unopened-bracket", token, opener="[")
        report.give_up_on(token)
        mended[at] = token.recast(Kind.INVALID)

    for at, token in enumerate(tokens):
        if token.kind is OPEN or token.kind is Kind.OPEN_LIST:
            stack.append(at)
            if len(stack) == MAX_NESTING + 1:
                report.garble("too-deep.brackets", token, most=MAX_NESTING)
        elif token.kind is CLOSE:
            while tokens[opener := stack.pop()].kind is not OPEN:
                leave_out(opener)
        elif token.kind is Kind.CLOSE_LIST:
            if not stack or tokens[stack[-1]].kind is OPEN:
                leave_out(at)
                continue
            opener = stack.pop()
            word, bracket = tokens[opener - 1 : opener + 1]
            if len(stack) >= MAX_NESTING:
                mended[opener], mended[at] = (it.recast(Kind.INVALID) for it in (bracket, token))
            elif word.kind is NAME and word.text in _ROUND_WORDS and bracket.gap is Gap.NONE:
                report.slip("reserved-character.square", bracket, keyword=word.spelling)
                mended[opener], mended[at] = bracket.recast(OPEN, "("), token.recast(CLOSE, ")")
    return mended


def _survey(tokens: list[Token]) -> tuple[list[int], list[int], Token | None]:
    unclosed: list[int] = []
    unopened: list[int] = []
    for index, token in enumerate(tokens):
        if token.kind is OPEN:
            unclosed.append(index)
            if len(unclosed) > MAX_NESTING:
                return unclosed, unopened, token
        elif token.kind is CLOSE:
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
        if token.kind is OPEN:
            stack.append(index)
        elif token.kind is CLOSE and stack:
            stack.pop()


def _mismatched(opener: Token, closer: Token) -> bool:
    return closer.kind is CLOSE and _CLOSERS[opener.text] != closer.text


def _split_off(word: str | None, name: Token) -> list[Token]:
    """The two halves of a name such as `x then`, if `word` is the second."""
    if word and name.kind is NAME and name.spelling.lower().split()[1:][-1:] == [word]:
        at = len(name.spelling) - len(word)
        first = name.part(0, at)
        return [first.recast(Kind.INVALID) if first.text.isdigit() else first, name.part(at)]
    return []


def _is_misspelt(word: str, name: Token, report: Report) -> bool:
    if name.kind is not NAME or not nearest(name.text, [word]):
        return False
    report.slip("unknown-name.nothing", name, hint_for("shared.meant", meant=word))
    return True


def _mend_shortfall(tokens: list[Token], last_open: int, report: Report) -> None:
    found = _likely_unclosed(tokens)
    at, opener = found or (len(tokens), last_open)
    bracket, closer = tokens[opener], _CLOSERS[tokens[opener].text]
    if found and (glued := _split_off(_BODY_WORDS.get(tokens[opener - 1].text), tokens[at])):
        tokens[at : at + 1] = glued
        at += 1
    for index in range(opener + 1, min(at + 1, len(tokens))):
        name = tokens[index]
        if closer != "end" or name.kind is not NAME or name.indent > bracket.indent:
            continue
        if _GLUED_END.fullmatch(name.spelling):
            report.slip("unclosed-bracket.glued", name)
        elif not _is_misspelt("end", name, report):
            continue
        tokens[index] = name.recast(CLOSE, closer)
        return
    if at == len(tokens):
        hint = hint_for("unclosed-bracket.add", closer=closer)
    elif tokens[at].gap is Gap.NEW_LINE:
        hint = hint_for("unclosed-bracket.after-line", closer=closer, line=tokens[at - 1].line)
    else:
        hint = hint_for("unclosed-bracket.before", closer=closer, name=tokens[at].spelling)
    report.tell("unclosed-bracket.never", bracket, hint, bracket=bracket.text)
    for token in tokens[opener:at] if not found else (bracket, tokens[at - 1]):
        report.hush(token)
    tokens.insert(at, tokens[at - 1].recast(CLOSE, closer))


def _likely_unclosed(tokens: list[Token]) -> tuple[int, int] | None:
    """Find where a closing bracket seems to be missing, and the bracket that it would close."""
    indented = len({token.indent for token in tokens if token.gap is Gap.NEW_LINE}) > 1
    mismatch = None
    for index, opener in _innermost(tokens):
        token, bracket = tokens[index], tokens[opener]
        body_word = _BODY_WORDS.get(tokens[opener - 1].text)
        if body_word and (token.is_name(body_word) or _split_off(body_word, token)):
            return index, opener
        if _mismatched(bracket, token):
            mismatch = mismatch or (index, opener)
        # The block of a switch, and no other, starts with a `case`.
        if token.is_name("case") and not tokens[opener + 1].is_name("case"):
            return index, opener
        if token.gap is not Gap.NEW_LINE or token.is_name("case"):
            continue
        # An argument list seldom runs past its line, and a block seldom starts on its own.
        inline = opener + 1 < index and tokens[opener + 1].gap is not Gap.NEW_LINE
        if indented or inline:
            outdent = bracket.indent - token.indent
            if outdent > 0 or (outdent == 0 and token.kind is not CLOSE and inline):
                return index, opener
            ended_block = tokens[opener + 1].indent > bracket.indent
            if outdent == 0 and token.kind is not CLOSE and ended_block:
                return index, opener
    return mismatch


def _mend_surplus(tokens: list[Token], unopened: int, report: Report) -> None:
    heading = range(end_of_line(tokens, 0))
    # In a heading that has its bracket, `scene begin` is only a name.
    first = next((index for index in heading if opens_at(tokens, index)), 0)
    for index, token in enumerate(tokens[first:unopened], first):
        if halves := _split_off("begin", token):
            report.slip("missing-comma.before-begin", token, name=halves[0].spelling)
            tokens[index : index + 1] = [halves[0], token.recast(OPEN, "begin")]
            return
    for index, token in enumerate(tokens[:unopened]):
        if _GLUED_BEGIN.match(token.spelling) and _wants_opener(tokens, index):
            report.garble("missing-comma.after-begin", token, rest=token.part(5).spelling)
            tokens[index] = token.recast(OPEN, "begin")
            return
    culprit = _likely_surplus(tokens[:unopened]) or unopened
    if _mend_opening_line(tokens, culprit, report):
        return
    closer = tokens.pop(culprit)
    opener = "(" if closer.text == ")" else "begin"
    report.tell("unopened-bracket", closer, opener=opener)
    for token in tokens[max(0, culprit - 1) :]:
        report.hush(token)
        if token.gap is Gap.NEW_LINE and token.start > closer.start:
            break


def _wants_opener(tokens: list[Token], at: int) -> bool:
    """Whether a block should start here, so that a name such as `begin battle` is not meant."""
    if not at or opens_at(tokens, at - 1):
        return False
    if tokens[at - 1].kind is NAME and tokens[at - 1].text in _BLOCK_WORDS:
        return True
    line = tokens[at : end_of_line(tokens, at)]
    opens_later = sum((each.kind is OPEN) - (each.kind is CLOSE) for each in line) > 0
    is_in_heading = not any(each.kind is OPEN for each in tokens[:at])
    is_its_name = tokens[at - 1].text in ("script", "plotscript", "subscript")
    return (is_in_heading or _starts_subscript(tokens, at)) and not (opens_later or is_its_name)


def _mend_opening_line(tokens: list[Token], closer: int, report: Report) -> bool:
    """Add the bracket that a script's first line lacks, or a `then` that lines up with `closer`."""
    ends = [index for index in range(closer) if tokens[index + 1].gap is Gap.NEW_LINE]
    level = [index for index in ends if tokens[index].indent == tokens[closer].indent][-1:]
    heading = end_of_line(tokens, 0)
    bare = not any(opens_at(tokens, index) for index in range(heading + 1))
    if bare and heading <= closer:
        at = heading - 1
    elif level and not opens_at(tokens, level[0] + 1):
        at = level[0]
    else:
        return False
    last, opener = tokens[at], "(" if tokens[closer].text == ")" else "begin"
    if _is_misspelt("begin", last, report):
        tokens[at] = last.recast(OPEN, opener)
    elif bare or _starts_subscript(tokens, at) or (last.kind is NAME and last.text in _BLOCK_WORDS):
        ending = " (" if opener == "(" else ", begin"
        report.slip("missing-bracket.line-end", last, opener=opener, ending=ending)
        tokens.insert(at + 1, last.recast(OPEN, opener))
    else:
        return False
    return True


def _starts_subscript(tokens: list[Token], last: int) -> bool:
    """Whether the line that ends at `last` is a subscript's heading, with no bracket yet."""
    while tokens[last].gap is not Gap.NEW_LINE and last and tokens[last].kind is not OPEN:
        last -= 1
    return tokens[last].is_name("subscript")


def _likely_surplus(tokens: list[Token]) -> int | None:
    mismatch = None
    for index, opener in _innermost(tokens):
        token, bracket = tokens[index], tokens[opener]
        if token.kind is not CLOSE:
            continue
        if _mismatched(bracket, token):
            mismatch = mismatch or index
        if tokens[opener + 1].gap is Gap.NEW_LINE and token.indent > bracket.indent:
            return index
    return mismatch
