"""What a number stands for where it is written: a box, a tag, a direction."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from compat.base.text import fold
from compat.core.scripts import FIRST_NAMED_TRIGGER
from compat.data.things import Thing
from compat.data.uses import Use
from hspeak.language.compiler.symbols import Constant, Scope, ScriptSymbol, Symbol
from hspeak.language.descriptions.kinds import CONSTANTS, Kind, kind_of_constant
from hspeak.language.descriptions.lookup import entry_of
from hspeak.language.scripts import by_trigger, is_authors
from hspeak.language.syntax.blocks import TopBlock
from hspeak.language.syntax.source import Source
from hspeak.language.syntax.tokens import NAME, NUMBER, Token
from hspeak.tools.editor.analysis import Analysis
from hspeak.tools.editor.arguments import Slot, lone_values

#: These say nothing of what a number is for.
_VAGUE = (None, Kind.NUMBER, Kind.ANYTHING)
#: How many of the author's scripts a value is followed through.
_DEEPEST = 20


class Meaning(NamedTuple):
    kind: Kind
    number: int


class Meanings:
    """For one compile. What needs no places can be used while the next is going on."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self._kinds: dict[ScriptSymbol, list[Kind | None]] = {}

    def kind_in(self, slot: Slot, depth: int = 0) -> Kind | None:
        callee, position = slot
        if isinstance(callee, ScriptSymbol) and is_authors(callee) and position is not None:
            kinds = self.kinds_of(callee, depth)
            return kinds[position] if position < len(kinds) else None
        if not (entry := entry_of(callee)):
            return None
        parameter = None if position is None else entry.parameter(position)
        kind = entry.result if position is None else parameter.kind if parameter else None
        return None if kind in _VAGUE else kind

    def kinds_of(self, script: ScriptSymbol, depth: int = 0) -> list[Kind | None]:
        """A parameter has a kind if its script hands it on as that kind, and as no other."""
        outline = self.analysis.outline_of(script)
        if script not in self._kinds and outline and script.parameters and depth < _DEEPEST:
            self._kinds[script] = []
            found: dict[Symbol | None, set[Kind | None]] = {it: set() for it in script.parameters}
            for token, scope, slot in lone_values(self.analysis.scoped(outline.block)):
                if token.kind is NAME and (symbol := scope.find(token.text)) in found:
                    found[symbol] |= {self.kind_in(slot, depth + 1)} - {None}
            self._kinds[script] = [it.pop() if len(it) == 1 else None for it in found.values()]
        return self._kinds.get(script, [])

    def within(self, block: TopBlock) -> Iterator[tuple[Token, Meaning]]:
        """Each number or constant that is given to something that takes a known kind."""
        for token, scope, slot in lone_values(self.analysis.scoped(block)):
            if (number := _value(token, scope)) is not None and (kind := self.kind_in(slot)):
                yield token, Meaning(kind, number)

    def at(self, source: Source, offset: int) -> tuple[Token, Meaning] | None:
        """A constant's prefix counts for more than where it stands."""
        if mention := self.analysis.mention_at(source, offset):
            if not isinstance(mention.symbol, Constant):
                return None
            if kind := kind_of_constant(mention.symbol.spelling):
                return mention.name, Meaning(kind, mention.symbol.value)
        for block in self.analysis.blocks_in(source, offset, offset):
            for token, meaning in self.within(block):
                if token.source is source and token.start <= offset <= token.end:
                    return token, meaning
        return None

    @cached_property
    def constants_by_kind(self) -> dict[Kind, list[Constant]]:
        """With the usual name of each value first."""
        scope = self.analysis.program.scope
        usual = [fold(name) for names in CONSTANTS.values() for name in names]
        names = dict.fromkeys(usual) | {name: it for name, it in scope.items() if ":" in name}
        found = defaultdict(list)
        for name, symbol in names.items():
            each = symbol or scope.find(name)
            if isinstance(each, Constant) and (kind := kind_of_constant(name)):
                found[kind].append(each)
        return dict(found)

    @cached_property
    def constants(self) -> dict[Meaning, Constant]:
        by_kind = self.constants_by_kind.items()
        return {Meaning(kind, it.value): it for kind, found in by_kind for it in reversed(found)}

    def starters(self, script: Symbol, by_name: bool = False) -> list[Use]:
        """Where the game starts it; or only where the game knows it `by_name`, not by number."""
        numbers, uses = self._triggers.get(script, ()), self.analysis.game.uses
        wanted = (it for it in numbers if it >= FIRST_NAMED_TRIGGER or not by_name)
        return [use for it in wanted for use in uses.get(Thing("script", it), ())]

    @cached_property
    def _triggers(self) -> dict[Symbol, list[int]]:
        found: dict[Symbol, list[int]] = {}
        for number, script in by_trigger(self.analysis.program, self.analysis.game.data).items():
            found.setdefault(script, []).append(number)
        return found


def _value(token: Token, scope: Scope) -> int | None:
    if token.kind is NUMBER:
        return int(token.text)
    symbol = scope.find(token.text) if token.kind is NAME else None
    return symbol.value if isinstance(symbol, Constant) else None
