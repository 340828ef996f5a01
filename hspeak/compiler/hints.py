"""Guesses what an author meant by a name that does not exist.

Blanks do not end a name, so most mistakes made by habit from other languages end up here.
"""

import re

from compat.text import fold, nearest
from hspeak.compiler.symbols import DEFINITIONS, Keyword, Scope, Symbol, Trigger, takes_bracket

# A pattern for the operator as written, and the HamsterSpeak for it.
_OPERATORS = (
    (r"-", "{} -- {}"),
    (r"%|\smod\s", "{}, mod, {}"),
    (r"&|\sand\s", "{} && {}"),
    (r"\||\sor\s", "{} || {}"),
    (r"\sxor\s", "{}, xor, {}"),
)
_LONGEST_EXPLAINED = 200


class Hints:
    def __init__(self, scope: Scope) -> None:
        self._names = {name: each for name, each in scope.items() if _usable_in_a_body(each)}

    def respelling(self, spelling: str) -> str | None:
        """Rewrite a name that is really an expression, or two things run together."""
        if len(spelling) > _LONGEST_EXPLAINED:
            return None
        for pattern, template in _OPERATORS:
            parts = [part.strip() for part in re.split(pattern, spelling, flags=re.IGNORECASE)]
            operands = parts if parts[-1] else parts[:-1]
            if len(parts) > 1 and all(map(self._is_value, operands)):
                return template.format("", "").join(parts).strip()
        if self._is_known(spelling.removesuffix(";")):
            return spelling.removesuffix(";").strip()
        negated = re.fullmatch(r"(?:!|not\s)\s*(.+)", spelling, re.IGNORECASE)
        if negated and self._is_value(negated[1]):
            return f"not({negated[1]})"
        return None

    def similar(self, name: str) -> Symbol | None:
        match = nearest(name, self._names)
        return self._names[match] if match else None

    def unbracketed(self, spelling: str) -> str | None:
        """Rewrite `wait 5` as `wait(5)`."""
        for gap in re.finditer(r"\s+", spelling[:_LONGEST_EXPLAINED]):
            head, rest = spelling[: gap.start()], spelling[gap.end() :]
            if self._is_known(head) and self._is_value(rest):
                return f"{head}({rest})" if takes_bracket(self._names[fold(head)]) else None
        return None

    def _is_known(self, spelling: str) -> bool:
        return fold(spelling) in self._names

    def _is_value(self, spelling: str) -> bool:
        return fold(spelling).isdecimal() or self._is_known(spelling)


def _usable_in_a_body(symbol: Symbol) -> bool:
    if isinstance(symbol, Keyword):
        return symbol.word not in DEFINITIONS and symbol.spelling not in ("cfor", "foreach")
    return not isinstance(symbol, Trigger)
