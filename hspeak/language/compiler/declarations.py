"""Reads the top-level blocks of the library and of the game into scopes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from compat.base.text import fold
from hspeak.language.compiler.blocks import TopBlock, cut_blocks, trigger_lists
from hspeak.language.compiler.naming import MAX_ARGUMENTS, BadEntry, Entries, declare, read_obsolete
from hspeak.language.compiler.outlines import Outline, Outliner
from hspeak.language.compiler.symbols import (
    Callee,
    Command,
    Constant,
    Global,
    MathFunction,
    Obsolete,
    Operator,
    Role,
    Scope,
    Script,
    Symbol,
    Word,
    describe,
    language_scope,
)
from hspeak.language.syntax.diagnostics import Report, counted
from hspeak.language.syntax.tokens import Kind, Token

MAX_GLOBAL = 50000
MAX_SCRIPT_ID = 32767
#: Each level adds rules to the grammar, and PLY takes most of a minute over 64.
MAX_OPERATOR_LEVELS = 24

_AUTONUMBER = -1
OLDEST_LIBRARY = "3Tf"
_LANGUAGE_VERSION = "3Wa"
_EXAMPLES = {
    Word.DEFINE_CONSTANT: "define constant(100, top speed)",
    Word.GLOBAL_VARIABLE: "global variable(1, gold, 2, keys)",
    Word.DEFINE_SCRIPT: "define script(autonumber, my script, 0)",
}


#: The ids of an earlier compile, by parent's id (or 0) and `indexed_name`.
EarlierIds = Mapping[tuple[int, bytes], int]


def indexed_name(script: Script) -> bytes:
    """As much of a script's name as a compiled game's index keeps."""
    return fold(script.spelling).encode("latin-1", "replace")[:36]


@dataclass(slots=True)
class Layer:
    """The library's names, or the game's. Library scripts never see the game's."""

    scope: Scope
    operators: dict[str, Operator]
    outlines: list[Outline] = field(default_factory=list)
    wide_text: bool = False


class Declarations:
    def __init__(self, built_in: Iterable[Symbol], report: Report) -> None:
        self._report = report
        self._layer = Layer(Scope(language_scope()), {})
        self._known_commands: dict[int, Command] = {}
        for symbol in built_in:
            self._layer.scope.names[fold(symbol.spelling)] = symbol
            if isinstance(symbol, Command):
                self._known_commands.setdefault(symbol.id, symbol)
        self._defined_commands: dict[int, Command] = {}
        self._globals = {each.id: each for each in built_in if isinstance(each, Global)}
        self._fixed_ids: dict[int, Token] = {}
        self._promised: dict[str, tuple[Token, int, list[int | None]]] = {}
        self._autonumbered: list[Script] = []
        self._scripts: list[Script] = []
        self.library_version: str | None = None

    def read(self, tokens: list[Token]) -> Layer:
        """Declare everything in `tokens`, in a layer over those read before."""
        layer = self._layer = Layer(Scope(self._layer.scope), dict(self._layer.operators))
        for contents in trigger_lists(tokens):
            self._each(contents, Word.DEFINE_TRIGGER, self._trigger)
        blocks = cut_blocks(tokens, layer.scope, self._report)
        # Constants go first, since they can be used before they are defined.
        readers = {
            Word.DEFINE_CONSTANT: self._constant,
            Word.PLOTSCR_VERSION: self._version,
            Word.GLOBAL_VARIABLE: self._global,
            Word.DEFINE_FUNCTION: self._function,
            Word.DEFINE_SCRIPT: self._promise,
        }
        for word, reader in readers.items():
            for block in blocks:
                if block.word is word:
                    self._each(block.contents, word, reader)
        outliner = Outliner(layer.scope, self._report)
        bodies = self._declare_scripts(blocks, outliner)
        for block in blocks:
            if block.word is Word.DEFINE_OPERATOR:
                self._each(block.contents, Word.DEFINE_OPERATOR, self._operator)
        for outline in bodies:
            layer.outlines += outliner.complete(outline)
        self._scripts += [outline.script for outline in layer.outlines]
        return layer

    def number_scripts(self, earlier: EarlierIds, last: Sequence[Script] = ()) -> list[Script]:
        """Give ids to the scripts that have none: those they had, or new ones counting down."""
        put_off = set(last)
        in_turn = [*(each for each in self._scripts if each not in put_off), *last]
        taken = {*self._fixed_ids, *earlier.values()}
        free = (id for id in range(MAX_SCRIPT_ID - 1, 0, -1) if id not in taken)
        unclaimed = {key: id for key, id in earlier.items() if id not in self._fixed_ids}
        for script in self._autonumbered + in_turn:
            if unclaimed and not script.id:
                key = script.parent.id if script.parent else 0, indexed_name(script)
                script.id = unclaimed.pop(key, 0)
            script.id = script.id or next(free, 0)
            if not script.id and script.span:
                self._report.tell("too-many-scripts", script.span, most=MAX_SCRIPT_ID - 1)
                break
        return self._scripts

    def _each(self, tokens: list[Token], word: Word, read_entry: Callable[[Entries], None]) -> None:
        entries = Entries(tokens, self._layer.scope, self._report, _EXAMPLES.get(word))
        while entries:
            with suppress(BadEntry):
                read_entry(entries)

    def _trigger(self, entries: Entries) -> None:
        number = self._in_16_bits(entries.number("the trigger's number"), entries.last)
        name = entries.name("the trigger's word")
        known = self._layer.scope.find(name.text)
        if not (isinstance(known, Role) and known.number == number):
            declare(self._layer.scope, name, Role(name.spelling, number), self._report)

    def _constant(self, entries: Entries) -> None:
        value = entries.number("the constant's value")
        name = entries.name("the constant's name")
        scope = self._layer.scope
        known = scope.find(name.text)
        if not (isinstance(known, Constant) and known.value == value):
            declare(scope, name, Constant(name.spelling, value), self._report)
        elif name.text in scope.names:
            self._report.tell("repeated-constant", name, kind=describe(known))

    def _version(self, entries: Entries) -> None:
        self.library_version = entries.string("the library's version")
        if self.library_version < OLDEST_LIBRARY:
            mistake = entries.refuse(
                "bad-declaration.old-library", entries.last, oldest=OLDEST_LIBRARY
            )
            while entries:
                entries.string("a version")
            raise mistake
        if entries.string("the oldest compiler allowed") > _LANGUAGE_VERSION:
            raise entries.refuse(
                "bad-declaration.new-library", entries.last, version=_LANGUAGE_VERSION
            )

    def _global(self, entries: Entries) -> None:
        id = entries.number("the global's number")
        place, name = entries.last, entries.name("the global's name")
        variable = Global(name.spelling, id)
        if not declare(self._layer.scope, name, variable, self._report):
            return
        if not 0 <= id <= MAX_GLOBAL:
            self._report.tell("bad-id.global", place, most=MAX_GLOBAL)
        elif (other := self._globals.setdefault(id, variable)) is not variable:
            if other.span:
                self._report.tell(
                    "id-taken.global", place, id=id, name=other.spelling, place=other.span
                )
            else:
                self._report.tell("id-taken.game-global", place, id=id, name=other.spelling)

    def _signature(self, entries: Entries, what: str) -> tuple[int, Token, list[int | None] | None]:
        id = self._in_16_bits(entries.number(f"the {what}'s id"), entries.last)
        name = entries.name(f"the {what}'s name")
        count = entries.number("the number of arguments")
        if count > MAX_ARGUMENTS:
            raise entries.refuse(
                "bad-declaration.most-arguments", entries.last, what=what, most=MAX_ARGUMENTS
            )
        if count < 0:
            return id, name, None
        return id, name, [entries.number(f"default {at + 1} of {count}") for at in range(count)]

    def _function(self, entries: Entries) -> None:
        obsolete = entries.attributes()
        id, name, defaults = self._signature(entries, "command")
        command = Command(name.spelling, id, defaults, obsolete=obsolete)
        command.defaults = self._defined_commands.setdefault(id, command).defaults
        if known := self._known_commands.get(id):
            command.effect = known.effect
        if id > 2047:
            self._report.tell("large-id.command", name)
        declare(self._layer.scope, name, command, self._report)

    def _promise(self, entries: Entries) -> None:
        id, name, defaults = self._signature(entries, "script")
        if defaults is None:
            raise entries.refuse("bad-declaration.any-arguments", entries.last)
        if name.text in self._promised:
            raise entries.refuse("bad-declaration.defined-twice", name)
        if id != _AUTONUMBER and id < 1:
            self._report.tell("bad-id.script", name, most=MAX_SCRIPT_ID)
        elif id > 0 and (other := self._fixed_ids.setdefault(id, name)) is not name:
            self._report.tell("id-taken.script", name, id=id, name=other.spelling, place=other)
        self._promised[name.text] = (name, id, defaults)

    def _operator(self, entries: Entries) -> None:
        level = entries.number("the operator's level")
        name = entries.name("the operator", also=Kind.SYMBOL)
        target = entries.name("what the operator calls")
        scope, operators = self._layer.scope, self._layer.operators
        if not isinstance(scope.find(target.text), (MathFunction, Callee)):
            raise entries.refuse("bad-declaration.operator-target", target)
        if len({level, *(other.level for other in operators.values())}) > MAX_OPERATOR_LEVELS:
            raise entries.refuse("bad-declaration.operator-levels", name, most=MAX_OPERATOR_LEVELS)
        operator = operators[name.text] = Operator(name.spelling, level, target.text)
        known = scope.find(name.text)
        if name.kind is Kind.NAME and not isinstance(known, (MathFunction, Callee, Operator)):
            declare(scope, name, operator, self._report)

    def _declare_scripts(self, blocks: list[TopBlock], outliner: Outliner) -> list[Outline]:
        outlines = []
        obsolete: Obsolete | None = None
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            if block.word is Word.OBSOLETE:
                obsolete = read_obsolete(block.contents, self._report)
                if following is None or following.word not in (None, Word.OBSOLETE):
                    self._report.tell("bad-declaration.obsolete-outside", block.keyword)
            elif isinstance(block.symbol, Role):
                if outline := outliner.begin(block, block.symbol.number):
                    outline.script.obsolete = obsolete
                    outlines.append(outline)
                obsolete = None
        self._keep_promises({fold(outline.script.spelling): outline for outline in outlines})
        return outlines

    def _keep_promises(self, outlines: dict[str, Outline]) -> None:
        """Match each `define script` entry with its script."""
        for key, (name, id, defaults) in self._promised.items():
            if key not in outlines:
                self._report.tell("missing-script", name)
                self._layer.scope.names.setdefault(key, Command(name.spelling, 0, None))
                continue
            script = outlines[key].script
            own = script.defaults or []
            span = script.span or name
            if len(own) != len(defaults):
                promised = counted(len(defaults), "argument")
                self._report.tell(
                    "script-mismatch.count",
                    span,
                    name=script.spelling,
                    place=name,
                    promised=promised,
                    count=len(own),
                )
            elif any(mine not in (None, its) for mine, its in zip(own, defaults, strict=True)):
                self._report.tell(
                    "script-mismatch.defaults", span, name=script.spelling, place=name
                )
            script.defaults = defaults if len(own) == len(defaults) else [0] * len(own)
            script.obsolete = None
            script.id, script.declared_id = max(id, 0), id
            if id == _AUTONUMBER:
                self._autonumbered.append(script)
        self._promised.clear()

    def _in_16_bits(self, number: int, place: Token) -> int:
        clamped = max(-MAX_SCRIPT_ID - 1, min(number, MAX_SCRIPT_ID))
        if clamped != number:
            self._report.tell("large-id.clamped", place, number=number, clamped=clamped)
        return clamped
