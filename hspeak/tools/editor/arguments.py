"""Follows calls through tokens, to tell what each value is given to or compared with."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from hspeak.language.compiler.symbols import Keyword, Operator, Scope, Symbol, Word, takes_bracket
from hspeak.language.syntax.tokens import DEPTHS, NAME, OPEN, SYMBOL, Gap, Token

_COMPARING = ("==", "<>")
_JOINING = ("&&", "||", "^^", "and", "or")


class Slot(NamedTuple):
    """Where a value stands."""

    callee: Symbol
    #: Which of its arguments. None is for a value that its result is compared with.
    position: int | None


@dataclass(slots=True)
class OpenCall:
    """A bracket that has not been closed yet."""

    #: What takes the bracket, if anything does.
    symbol: Symbol | None
    #: How many arguments have been begun.
    count: int = 0
    #: What the last `switch` directly inside it looks at.
    switched: Symbol | None = None

    def is_for(self, word: Word) -> bool:
        return isinstance(self.symbol, Keyword) and self.symbol.word is word


class OpenCalls:
    def __init__(self) -> None:
        #: From the outermost, which stands for any that were opened before the first token.
        self.calls = [OpenCall(None)]
        #: Whether the last token was an operator, so that a value must follow.
        self.is_after_operator = False
        self._previous: Token | None = None
        #: What the last token stands for.
        self._named: Symbol | None = None
        #: What the latest operand is, or is a call of.
        self._operand: Symbol | None = None

    def take(self, token: Token, scope: Scope) -> Slot | None:
        """Go on by one token. If a value starts with it, say where that stands."""
        calls, before, depth = self.calls, self._named, DEPTHS.get(token.kind, 0)
        named = scope.find(token.text) if token.kind is NAME else None
        is_operator = token.kind is SYMBOL or isinstance(named, Operator)
        is_taken = token.kind is OPEN and before is not None and takes_bracket(before)
        is_inside = is_taken or depth < 0 or (is_operator and token.text != "$")
        slot = None if is_inside else self._slot(token)
        if depth > 0:
            calls.append(OpenCall(before if is_taken else None))
        elif depth < 0:
            closed = calls.pop() if len(calls) > 1 else OpenCall(None)
            if closed.is_for(Word.SWITCH):
                calls[-1].switched = self._operand
            self._operand = closed.symbol
        elif not is_operator:
            self._operand = None if self.is_after_operator and self._is_in_sum() else named
        self._previous, self._named, self.is_after_operator = token, named, is_operator
        return slot

    def _slot(self, token: Token) -> Slot | None:
        call, previous = self.calls[-1], self._previous
        if previous and self.is_after_operator:
            is_compared = previous.text in _COMPARING
            return Slot(self._operand, None) if is_compared and self._operand else None
        if call.count and token.gap is Gap.NONE and token.text[:1] in (".", "["):
            return None
        call.count += 1
        if call.is_for(Word.CASE):
            switched = self.calls[-3].switched if len(self.calls) > 2 else None
            return Slot(switched, None) if switched else None
        return Slot(call.symbol, call.count - 1) if call.symbol else None

    def _is_in_sum(self) -> bool:
        return self._previous is not None and self._previous.text not in _JOINING


def lone_values(scoped: Iterable[tuple[Token, Scope]]) -> Iterator[tuple[Token, Scope, Slot]]:
    """Each token that fills a slot by itself: a number, a constant or a variable."""
    calls, waiting = OpenCalls(), None
    for token, scope in scoped:
        slot = calls.take(token, scope)
        if waiting:
            is_joined = waiting[2].position is None and token.text in _JOINING
            if is_joined or slot or not calls.is_after_operator:
                yield waiting
        waiting = (token, scope, slot) if slot and token.kind not in DEPTHS else None
