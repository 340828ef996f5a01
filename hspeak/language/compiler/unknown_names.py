"""Reports the names in a script that stand for nothing, once for each mistake."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise

from compat.base.text import fold
from hspeak.language.catalogue import hint_for
from hspeak.language.compiler.hints import Hints
from hspeak.language.compiler.naming import is_bad_name
from hspeak.language.compiler.outlines import Outline
from hspeak.language.compiler.symbols import (
    GAME_IS_GIVEN,
    Constant,
    Keyword,
    RecordSymbol,
    Symbol,
    Variable,
    Word,
)
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.tokens import Gap, Kind, Token, closer_of, end_of_line, opens_at

_GAME_PREFIX = re.compile(
    "(?:tag|song|sfx|hero|item|stat|element|slot|map|atk|shop|menu|enemy|sli):"
)
#: The editor exports no constants for these.
_TOML_PREFIXES = ("box:", "npc:")
# Stands in `Report.excused` for every name of the game's, and can be no name itself.
_ALL_GAME_NAMES = "#game"
_DECLARING = re.compile(r"(?:var|variables?|int|let|dim|local)(?:\s+(.+))?", re.IGNORECASE)
_ASSIGNING = (":=", "+=", "-=")


class UnknownNames:
    def __init__(self, outline: Outline, report: Report) -> None:
        self._tokens = outline.block.tokens
        self._scope = outline.scope
        self._report = report
        self._undeclared: set[str] = set()
        self._misspelt: dict[tuple[int, str], str | None] = {}

    def report(self, name: Token, index: int | None = None) -> str | None:
        """Return the word that it is best parsed as, if any. Part of a token has no `index`."""
        index = len(self._tokens) if index is None else index
        key = name.line, name.text
        if self._is_explained(name):
            self._report.hush(name)
        elif key not in self._misspelt:
            self._misspelt[key] = self._explain(name, index)
        return self._misspelt.get(key)

    def _is_explained(self, name: Token) -> bool:
        report = self._report
        if report.is_garbled(name) or name.text in report.excused or name.text in self._undeclared:
            return True
        if _ALL_GAME_NAMES in report.excused and _GAME_PREFIX.match(name.text):
            return True
        return report.incomplete and not is_bad_name(name.text)

    def _explain(self, name: Token, index: int) -> str | None:
        bracketed = opens_at(self._tokens, index + 1)
        head = self._hints.leading_call(name)
        tell, meant = self._report.slip, None
        hint: str | None
        if head and self._report.withdraw("unopened-bracket", name):
            if fold(head) == "variable":
                self._undeclared.add(name.text.removeprefix("variable"))
                self._excuse(index, end_of_line(self._tokens, index))
            tell, hint = self._report.garble, hint_for("unknown-name.no-bracket", name=head)
        elif declaring := _DECLARING.fullmatch(name.spelling):
            self._undeclared.add(fold(declaring[1] or ""))
            self._excuse_bracket(index + 1)
            tell, hint = self._report.garble, hint_for("unknown-name.declaring")
        elif hint := self._hints.rewriting(name, bracketed) or self._stray_text(index):
            # Names run together put the rest of the line out of step, but `hp-1` does not.
            if "--" not in hint and "mod" not in hint:
                tell = self._report.garble
        elif (whole := self._hints.run_into(name)) and not self._is_used(whole):
            self._undeclared.update(fold(whole.spelling).split(name.text, 1), [name.text])
            hint = hint_for("unknown-name.run-together", name=whole.spelling)
        elif similar := self._similar(name):
            hint = hint_for("shared.meant", meant=similar.spelling)
            if isinstance(similar, Keyword) and similar.word is Word.VARIABLE:
                self._excuse_bracket(index + 1)
            # Reading a misspelt flow word as meant keeps its neighbours from looking wrong too.
            elif isinstance(similar, Keyword) and similar.word is not Word.SUBSCRIPT and bracketed:
                meant = fold(similar.spelling)
        else:
            self._undeclared.add(name.text)
            hint = self._declaring_hint(name)
        tell("bad-number" if name.text[0] in "-.0123456789" else "unknown-name.nothing", name, hint)
        return meant

    def _similar(self, name: Token) -> Symbol | None:
        if _GAME_PREFIX.match(name.text) and not self._has_game_names:
            return None
        similar = self._hints.similar(name.text)
        # What is given a value is a variable, however like a command or a constant it is spelt.
        is_fixed = similar is not None and not isinstance(similar, Variable)
        return None if is_fixed and name.text in self._assigned else similar

    def _declaring_hint(self, name: Token) -> str | None:
        if name.text in self._assigned:
            return hint_for("unknown-name.declare", name=name.spelling)
        prefix = name.text[: name.text.find(":") + 1]
        is_games = _GAME_PREFIX.match(prefix) or prefix in _TOML_PREFIXES
        if is_games and self._scope.find(GAME_IS_GIVEN):
            if closest := self._hints.closest_with(prefix, name.text):
                return hint_for("unknown-name.nearest-in-game", meant=closest.spelling)
            if prefix not in _TOML_PREFIXES:
                return hint_for("unknown-name.not-in-game", prefix=prefix)
        if prefix in _TOML_PREFIXES:
            return hint_for("unknown-name.from-toml")
        if not _GAME_PREFIX.match(name.text):
            return None
        if self._has_game_names:
            return hint_for("unknown-name.export-again")
        self._report.excuse([_ALL_GAME_NAMES])
        return hint_for("unknown-name.from-game")

    def _stray_text(self, index: int) -> str | None:
        if not 0 < index < len(self._tokens):
            return None
        before, after = self._tokens[index - 1], self._tokens[index : index + 2][-1]
        if before.spelling.endswith('"') and after.kind is Kind.STRING:
            return hint_for("unknown-name.inner-quote")
        if after.is_symbol("=") and self._is_a_field(self._tokens[index].text):
            return hint_for("unknown-name.named-field")
        is_item = index > 1 and self._tokens[index - 2].is_name("foreach")
        if is_item and re.search(r"\s(?:in|of)\b", self._tokens[index].spelling, re.IGNORECASE):
            return hint_for("shared.for-each")
        if before.is_symbol("=") and before.line_text.lstrip().startswith("$"):
            return hint_for("unknown-name.quotes")
        if before.is_symbol("--") and before.gap is Gap.NEW_LINE:
            return hint_for("shared.comment")
        return None

    def _is_a_field(self, name: str) -> bool:
        return any(
            isinstance(it, RecordSymbol) and name in it.places for _, it in self._scope.items()
        )

    def _excuse_bracket(self, opener: int) -> None:
        if opens_at(self._tokens, opener):
            self._excuse(opener, closer_of(self._tokens, opener))

    def _excuse(self, start: int, end: int) -> None:
        self._undeclared.update(token.text for token in self._tokens[start:end])

    def _is_used(self, variable: Symbol) -> bool:
        """Whether its name is anywhere but in its declaration."""
        return self._written[fold(variable.spelling)] > 1

    @cached_property
    def _written(self) -> Counter[str]:
        return Counter(token.text for token in self._tokens)

    @cached_property
    def _assigned(self) -> set[str]:
        tokens = self._tokens
        set_directly = {a.text for a, b in pairwise(tokens) if b.text in _ASSIGNING}
        counters = {
            b.text for a, b in zip(tokens, tokens[2:], strict=False) if a.text in ("for", "foreach")
        }
        return set_directly | counters

    @cached_property
    def _has_game_names(self) -> bool:
        return bool(self._scope.find(GAME_IS_GIVEN)) or any(
            isinstance(symbol, Constant) and symbol.span and not symbol.span.source.library
            for name, symbol in self._scope.items()
            if _GAME_PREFIX.match(name)
        )

    @cached_property
    def _hints(self) -> Hints:
        return Hints(self._scope)
