"""What everything is called in the output. Asking for a name is also what gets a thing written."""

from collections import deque
from enum import Enum
from itertools import count

from compat.base.text import fold
from compat.commands.declare import FIRST_OWN_ID
from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import (
    Command,
    Constant,
    Local,
    Scope,
    ScriptSymbol,
    Symbol,
    is_library,
)
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.source import Span
from hspeak.targets.lowering.code import Code
from hspeak.targets.lowering.run_time_part import run_time_part
from hspeak.targets.lowering.survey import PRIVATE, Survey
from hspeak.targets.resumable.form import Unit

PREFIX = "mt:"
#: A compiled game's index keeps this much of a script's name, and `--reuse-ids` goes by that.
_INDEXED_LENGTH = 36
# A name that ends in one of these could run into the operator after it.
_STICKY_ENDINGS = ("-", ":", "&", "|")
# Ours, which HSpeak 3W's library lacks.
_NEWER_CONSTANTS = ("cover:", "fill:")


class Part(Enum):
    """The things that can be written for one script."""

    #: What has the script's own name and id.
    ITSELF = ""
    DIRECT = "run:"
    STEP = "step:"
    LAUNCHER = "begin:"
    ENTRY = "enter:"


class Names:
    def __init__(self, survey: Survey, report: Report) -> None:
        self._survey = survey
        self._report = report
        self._scope = survey.program.scope
        assert self._scope.outer
        self._library = self._scope.outer
        self._run_time = run_time_part()
        self._given: dict[tuple[Part, Symbol | Unit], str] = {}
        self._taken = {fold(PREFIX + name) for name in self._run_time.program.scope.names}
        #: What has been named, and is yet to be written.
        self.unwritten: deque[tuple[Part, ScriptSymbol | Unit]] = deque()
        #: The routines that have a script of their own to be called by.
        self.called: list[Unit] = []
        #: The constants and commands that must be declared.
        self.to_declare: list[Constant | Command] = []

    def of(self, symbol: Symbol) -> str:
        key = Part.ITSELF, symbol
        if key not in self._given:
            self._given[key] = self._choose(symbol)
        return self._given[key]

    def direct(self, unit: Unit) -> str:
        """A subscript has no need of a stub, so this takes its place."""
        if unit.script.parent and not unit.block:
            return self.of(unit.script)
        if (Part.DIRECT, unit) not in self._given:
            self.called.append(unit)
        return self._for_unit(Part.DIRECT, unit)

    def step(self, unit: Unit) -> str:
        return self._for_unit(Part.STEP, unit)

    def launcher(self, unit: Unit) -> str:
        return self._for_unit(Part.LAUNCHER, unit)

    def _for_unit(self, part: Part, unit: Unit) -> str:
        line = f":{unit.block.span.line}" if unit.block else ""
        return self._generated(part, unit, unit.script.spelling + line)

    def entry(self, script: ScriptSymbol) -> str:
        return self._generated(Part.ENTRY, script, script.spelling)

    def run_time(self, name: str) -> str:
        return self.of(self._run_time.symbol(name))

    def library(self, name: str) -> str:
        symbol = self._run_time.program.scope.find(fold(name))
        assert symbol
        return self.of(symbol)

    def fresh(self, wanted: str) -> str:
        """A name for a generated script, which even an index will tell from all others."""
        name = PREFIX + wanted + "'" * wanted.endswith(_STICKY_ENDINGS)
        numbers = count(2)
        while (key := fold(name)[:_INDEXED_LENGTH]) in self._taken:
            name = f"{PREFIX}{next(numbers)}:{wanted}'"
        self._taken.add(key)
        return name

    def id_of(self, script: ScriptSymbol) -> str:
        """The script's id, as `script id` gives it."""
        if not is_library(script) or script in self._survey.entries:
            return f"@{self.of(script.original or script)}"
        is_public = not (script.parent or fold(script.spelling).startswith(PRIVATE))
        return f"@{script.spelling}" if is_public and not self._hider(script) else "0"

    def number(self, node: tree.Number | tree.Id) -> Code:
        """A number by the name that the source gave it, wherever that is sure to be understood."""
        symbol = self._scope_at(node.span).find(fold(node.span.spelling).removeprefix("@"))
        if isinstance(node, tree.Id):
            assert symbol
            return Code(f"@{self.of(symbol)}")
        if isinstance(symbol, Constant) and symbol.value == node.value and self._is_kept(symbol):
            return Code(self.of(symbol), number=node.value)
        return Code(str(node.value), number=node.value)

    def _scope_at(self, span: Span) -> Scope:
        if span.source in self._run_time.sources:
            return self._run_time.program.scope
        return self._library if span.source.library else self._scope

    def _is_kept(self, constant: Constant) -> bool:
        if is_library(constant):
            # The soft ones are the game's own, which HSpeak would need a `.hsi` file for.
            unknown = fold(constant.spelling).startswith((PRIVATE, *_NEWER_CONSTANTS))
            return not (unknown or constant.soft or self._hider(constant))
        # The editor includes its `.hsi` file again, and would be warned of each repeat.
        assert constant.span
        return not constant.span.source.name.lower().endswith(".hsi")

    def _generated(self, part: Part, subject: ScriptSymbol | Unit, name: str) -> str:
        if (part, subject) not in self._given:
            self._given[part, subject] = self.fresh(part.value + name)
            self.unwritten.append((part, subject))
        return self._given[part, subject]

    def _choose(self, symbol: Symbol) -> str:
        if isinstance(symbol, ScriptSymbol) and not self._is_called_as_it_is(symbol):
            self.unwritten.append((Part.ITSELF, symbol))
        elif isinstance(symbol, (Constant, Command)) and not is_library(symbol):
            self.to_declare.append(symbol)

        if self._run_time.owns(symbol):
            return PREFIX + symbol.spelling
        if isinstance(symbol, ScriptSymbol) and symbol.parent and self._survey.is_rewritten(symbol):
            return self.fresh(":".join(each.spelling for each in symbol.lineage))
        if isinstance(symbol, Local) or not is_library(symbol):
            return self._own_name(symbol)
        if isinstance(symbol, ScriptSymbol) and not self._is_called_as_it_is(symbol):
            return self.fresh(f"copy:{symbol.spelling}")
        if hider := self._hider(symbol):
            assert hider.span
            self._report.tell("lowering-clash.library-name", hider.span, name=symbol.spelling)
        return symbol.spelling

    def _is_called_as_it_is(self, script: ScriptSymbol) -> bool:
        return is_library(script) and not self._survey.must_copy(script.lineage[0])

    def _own_name(self, symbol: Symbol) -> str:
        """HSpeak lets nothing hide one of the library's names, though we do."""
        name = symbol.spelling
        hidden = (self._scope if isinstance(symbol, Local) else self._library).find(fold(name))
        is_free = hidden is None or (_is_ours(hidden) and not isinstance(symbol, Local))
        if symbol in self._survey.named or (is_free and not name.endswith(_STICKY_ENDINGS)):
            return name
        return f"{PREFIX}own {name}'" if isinstance(symbol, Local) else self.fresh(f"own:{name}")

    def _hider(self, symbol: Symbol) -> Symbol | None:
        """The game's script that must keep a name which is also that of `symbol`."""
        own = self._scope.names.get(fold(symbol.spelling))
        return own if own in self._survey.named else None


def _is_ours(symbol: Symbol) -> bool:
    """Whether it is one of the new names, which lowering does away with."""
    return symbol.soft and (not isinstance(symbol, Command) or symbol.id >= FIRST_OWN_ID)
