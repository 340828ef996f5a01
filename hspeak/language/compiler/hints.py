"""Guesses what an author meant by a name that does not exist.

Blanks do not end a name, so most mistakes made by habit from other languages end up here.
"""

import re
from functools import cache
from unicodedata import category

from compat.base.text import fold, nearest
from hspeak.language.catalogue import hint_for
from hspeak.language.compiler.symbols import (
    DEFINITIONS,
    Keyword,
    Local,
    Role,
    Scope,
    Symbol,
    Word,
    takes_bracket,
)
from hspeak.language.syntax.tokens import Gap, Token

# A pattern for the operator as written, and the HamsterSpeak for it.
_OPERATORS = (
    (r"[-\u2013\u2014\u2212]", " -- "),
    (r"%|\bmod\b", ", mod, "),
    (r"&|\band\b", " && "),
    (r"\||\bor\b", " || "),
    (r"\bxor\b", ", xor, "),
    (r"\u00d7|(?<=\d)\s*x\s*(?=\d)", " * "),
    (r"[\\\u00f7]", " / "),
    (r":", " := "),
)
#: What other languages call the functions on lists and text.
_OTHER_WORDS = {
    **dict.fromkeys(["len", "size", "sizeof", "count", "lengthof", "strlen"], "length(a)"),
    **dict.fromkeys(["push", "addto", "appendto"], "append(a, item)"),
    **dict.fromkeys(["contains", "includes"], "find(a, item) >= 0"),
    **dict.fromkeys(["substring", "substr", "mid"], "part of(t, first, count)"),
    **dict.fromkeys(["str", "tostring"], '"" + gold'),
    "indexof": "find(a, item)",
    "pop": "remove at(a, -1)",
}
_LONGEST_EXPLAINED = 200


@cache
def _habits() -> dict[str, str]:
    """The fix for a name that matches, when nothing more exact is known."""
    return {
        r"(?:else\s*)?if\s.*": hint_for("unknown-name.condition", keyword="if", partner="then"),
        r"while\s.*": hint_for("unknown-name.condition", keyword="while", partner="do"),
        r"switch\s.*": hint_for("unknown-name.switch"),
        r"case\s.*": hint_for("unknown-name.case"),
        r"default\b.*": hint_for("unknown-name.default"),
        r"for\s*each\s.*|.*\sin\s.*\sdo": hint_for("shared.for-each"),
        r"for\s.*|\d+\s+to\s.*": hint_for("shared.for"),
        r"end\s*(?:if|while|for|switch)": hint_for("unknown-name.end"),
        r".*;.*": hint_for("unknown-name.semicolon"),
        r"['\u2018\u201c].*": hint_for("unknown-name.quotes"),
        r"-?[\d\s]*\.[\d\s.]*": hint_for("unknown-name.fraction"),
        r"-?\s*0[xob]\w*": hint_for("unknown-name.number-base"),
        r".*\..*": hint_for("unknown-name.dot"),
        r"[-\d].*": hint_for("unknown-name.digit"),
    }


class Hints:
    def __init__(self, scope: Scope) -> None:
        self._names = {name: each for name, each in scope.items() if _usable_in_a_body(each)}

    def rewriting(self, name: Token, bracketed: bool) -> str | None:
        """The fix for a name that is really an expression, or several things run together."""
        spelling = name.spelling
        if len(spelling) > _LONGEST_EXPLAINED:
            return None
        if invisible := [each for each in spelling if category(each) == "Cf"]:
            return hint_for("unknown-name.invisible", number=ord(invisible[0]))
        if bracketed and name.text in _OTHER_WORDS:
            return hint_for("unknown-name.other-language", meant=_OTHER_WORDS[name.text])
        bracket = "(...)" if bracketed else ""
        meant = self._with_operator(spelling) or self._with_brackets(spelling, bracket)
        if meant := meant or self._with_commas(spelling.split()):
            bitwise = meant.replace(" && ", ", and, ").replace(" || ", ", or, ")
            if bitwise == meant and "(...)" in meant:
                return hint_for("shared.meant-roughly", meant=meant)
            if bitwise == meant:
                return hint_for("shared.meant", meant=meant)
            return hint_for("unknown-name.bitwise", meant=meant, bitwise=bitwise)
        if name.gap is Gap.NEW_LINE and re.match(r"[;'%!]\s|rem\s", spelling, re.IGNORECASE):
            return hint_for("shared.comment")
        habits = _habits().items()
        return next((fix for habit, fix in habits if re.fullmatch(habit, spelling, re.I)), None)

    def leading_call(self, name: Token) -> str | None:
        """The longest start of `name` that could take a bracket, such as `wait` in `wait5`."""
        for length in range(min(len(name.spelling), _LONGEST_EXPLAINED) - 1, 1, -1):
            head = name.spelling[:length].rstrip()
            if (symbol := self._names.get(fold(head))) and takes_bracket(symbol):
                return head
        return None

    def run_into(self, name: Token) -> Symbol | None:
        """The variable that `name` was declared as part of, for want of a comma."""
        for symbol in self._names.values():
            words = symbol.spelling.split() if isinstance(symbol, Local) else []
            for cut in range(1, min(len(words), 9)):
                halves = fold("".join(words[:cut])), fold("".join(words[cut:]))
                if name.text in halves:
                    return symbol
        return None

    def similar(self, name: str) -> Symbol | None:
        """`tag:gate` can be a slip only for another tag, however much else has that prefix."""
        prefix = name[: name.rfind(":") + 1]
        family = [other[len(prefix) :] for other in self._names if other.startswith(prefix)]
        if prefix and family and (match := nearest(name[len(prefix) :], family)):
            return self._names[prefix + match]
        match = nearest(name, self._names, cutoff=0.85 if prefix else 0.7)
        return self._names[match] if match else None

    def closest_with(self, prefix: str, name: str) -> Symbol | None:
        """Of the names with that prefix, however far off. One that holds all the rest is best."""
        rest = name.removeprefix(prefix)
        family = [other.removeprefix(prefix) for other in self._names if other.startswith(prefix)]
        holding = sorted((other for other in family if rest in other), key=len)
        match = holding[0] if holding else nearest(rest, family, cutoff=0)
        return self._names.get(prefix + (match or min(family, default="")))

    def _with_operator(self, spelling: str) -> str | None:
        for pattern, operator in _OPERATORS:
            parts = [part.strip() for part in re.split(pattern, spelling, flags=re.IGNORECASE)]
            # An operand in brackets is no part of the name.
            operands = [part for part in parts if part]
            if len(parts) > 1 and operands and all(map(self._is_value, operands)):
                return operator.join(parts).strip()
        return None

    def _with_brackets(self, spelling: str, bracket: str) -> str | None:
        """Rewrite `wait 5` as `wait(5)`."""
        if spelling.startswith("!") and self._is_value(spelling[1:]):
            return f"not({spelling[1:].strip()}{bracket})"
        for gap in reversed(list(re.finditer(r"\s+", spelling))):
            head, rest = spelling[: gap.start()], spelling[gap.end() :]
            symbol = self._names.get(fold(head))
            if not (symbol and takes_bracket(symbol)) or fold(head) in ("if", "elseif", "while"):
                continue
            if self._is_value(rest) or fold(head) == "variable":
                return f"{head}({rest}{bracket})"
        return None

    def _with_commas(self, words: list[str]) -> str | None:
        """Rewrite `me left 3` as `me, left, 3`, taking the longest name each time."""
        parts: list[str] = []
        while words:
            sizes = range(len(words), 0, -1)
            size = next((size for size in sizes if self._is_item(" ".join(words[:size]))), 0)
            if not size:
                return None
            parts.append(" ".join(words[:size]))
            words = words[size:]
        is_flow = any(fold(part) in ("if", "elseif", "while", "for", "case") for part in parts)
        return ", ".join(parts) if len(parts) > 1 and not is_flow else None

    def _is_item(self, spelling: str) -> bool:
        return fold(spelling) in ("begin", "end") or self._is_value(spelling)

    def _is_value(self, spelling: str) -> bool:
        return spelling.removeprefix("-").isdecimal() or fold(spelling) in self._names


def _usable_in_a_body(symbol: Symbol) -> bool:
    if isinstance(symbol, Keyword):
        return symbol.word not in (*DEFINITIONS, Word.OBSOLETE, Word.CFOR)
    return not isinstance(symbol, Role)
