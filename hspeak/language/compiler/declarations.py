"""Reads the top-level blocks of the library and of the game into scopes."""

import zlib
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import filterfalse, zip_longest

from compat.base.text import fold
from hspeak.language.catalogue import Key
from hspeak.language.compiler.naming import MAX_ARGUMENTS, BadEntry, Fields, declare, read_obsolete
from hspeak.language.compiler.outlines import Outline, Outliner
from hspeak.language.compiler.records import declare_record
from hspeak.language.compiler.symbols import (
    DEFINITIONS,
    Callee,
    Command,
    Constant,
    Global,
    Keyword,
    MathFunction,
    Obsolete,
    Operator,
    Role,
    Scope,
    ScriptSymbol,
    Symbol,
    Word,
    describe,
    language_scope,
)
from hspeak.language.syntax.blocks import BlockWord, TopBlock
from hspeak.language.syntax.diagnostics import Report, counted
from hspeak.language.syntax.source import Span
from hspeak.language.syntax.surface import (
    FaultyEntry,
    ListDeclaration,
    NumberedName,
    ScriptDeclaration,
    TopLevel,
    word_of,
)
from hspeak.language.syntax.tokens import NAME, Kind, Token

MAX_GLOBAL = 50000
MAX_SCRIPT_ID = 32767
#: Each level adds rules to the grammar, whose tables are built while the author waits.
MAX_OPERATOR_LEVELS = 24

_AUTONUMBER = -1
OLDEST_LIBRARY = "3Tf"
_LANGUAGE_VERSION = "3Wa"
_EXAMPLES = {
    "defineconstant": "define constant(100, top speed)",
    "globalvariable": "global variable(1, gold, 2, keys)",
    "definescript": "define script(autonumber, my script, 0)",
    "definerecord": 'define record(enemy, name = "", hp = 10)',
}

_Declarer = Callable[[int, NumberedName, Fields], None]

#: The ids of an earlier compile, by parent's id (or 0) and `indexed_name`.
EarlierIds = Mapping[tuple[int, bytes], int]


def indexed_name(script: ScriptSymbol) -> bytes:
    """As much of a script's name as a compiled game's index keeps, and which variant it is."""
    name = fold(script.spelling).encode("latin-1", "replace")
    if script.variant:
        return b"%s~%08x" % (name[:27], zlib.crc32(name + script.variant.encode()))
    return name[:36]


def id_key(script: ScriptSymbol) -> tuple[int, bytes]:
    return script.parent.id if script.parent else 0, indexed_name(script)


def give_ids(
    scripts: Sequence[ScriptSymbol], earlier: EarlierIds, fixed: Iterable[int]
) -> ScriptSymbol | None:
    """Those that have none get the id they had, or a new one. Return any that there is none for."""
    used = {*fixed, *(each.id for each in scripts)}
    free = filterfalse(used.union(earlier.values()).__contains__, range(MAX_SCRIPT_ID - 1, 0, -1))
    for script in scripts:
        if not script.id:
            had = earlier.get(id_key(script), 0) if earlier else 0
            script.id = had if had and had not in used else next(free, 0)
            if not script.id:
                return script
            used.add(script.id)
    return None


@dataclass(eq=False, repr=False)
class Layer:
    """The library's names, or the game's. Library scripts never see the game's."""

    scope: Scope
    operators: dict[str, Operator]
    outlines: list[Outline] = field(default_factory=list)
    wide_text: bool = False
    #: The names of scripts that were compiled before, and had their kinds worked out then.
    with_kinds: Set[str] = frozenset()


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
        self._defined_scripts: dict[str, tuple[Token, int, list[int | None]]] = {}
        self._autonumbered: list[ScriptSymbol] = []
        self._scripts: list[ScriptSymbol] = []
        self.library_version: str | None = None

    def begin(self, role_lists: Iterable[TopLevel]) -> dict[str, BlockWord]:
        """Start a layer over those before. Return the words that start a block in it."""
        self._layer = Layer(Scope(self._layer.scope), dict(self._layer.operators))
        self._declare(role_lists, self._role, "the trigger's number", "the trigger's word")
        return {
            name: BlockWord(symbol.spelling, terminal)
            for name, symbol in self._layer.scope.items()
            if isinstance(symbol, (Keyword, Role)) and (terminal := _block_terminal(symbol))
        }

    def take_in(self, names: Mapping[str, Symbol], operators: Mapping[str, Operator]) -> None:
        """Give the layer what an earlier compile declared."""
        self._layer.scope.names |= names
        self._layer.operators |= operators
        self._globals |= {each.id: each for each in names.values() if type(each) is Global}

    def knows(self, name: str) -> bool:
        return self._layer.scope.find(name) is not None

    def read(self, blocks: list[TopBlock], wide_text: bool = False) -> Layer:
        """Declare everything else in the layer."""
        layer, lists = self._layer, defaultdict[str, list[TopLevel]](list)
        layer.wide_text = wide_text
        for block in blocks:
            lists[block.terminal].append(block.skimmed)
        # Constants go first, since they can be used before they are defined.
        constants, globals = lists["DEFINE_CONSTANT"], lists["GLOBAL_VARIABLE"]
        self._declare(constants, self._constant, "the constant's value", "the constant's name")
        self._declare_flat(lists["PLOTSCR_VERSION"], self._version)
        self._declare(globals, self._global, "the global's number", "the global's name")
        self._declare_flat(lists["DEFINE_FUNCTION"], self._function)
        self._declare_flat(lists["DEFINE_SCRIPT"], self._define_script)
        for fields, node in self._entries(lists["DEFINE_RECORD"]):
            declare_record(node, layer.scope, fields, self._report)
        outliner = Outliner(layer.scope, self._report, wide_text)
        outlines = self._declare_scripts(blocks, outliner)
        parts = "the operator's level", "the operator", "what the operator calls"
        self._declare(lists["DEFINE_OPERATOR"], self._operator, *parts)
        for outline, declaration in outlines:
            layer.outlines += outliner.complete(outline, declaration)
        self._scripts += [outline.script for outline in layer.outlines]
        return layer

    def number_scripts(
        self, earlier: EarlierIds, last: Sequence[ScriptSymbol] = ()
    ) -> list[ScriptSymbol]:
        """Give ids to the scripts that have none: those they had, or new ones counting down."""
        put_off = set(last)
        in_turn = [*(each for each in self._scripts if each not in put_off), *last]
        left = give_ids(self._autonumbered + in_turn, earlier, self._fixed_ids.keys())
        if left and left.span:
            self._report.tell("too-many-scripts", left.span, most=MAX_SCRIPT_ID - 1)
        return self._scripts

    def number_variants(
        self, variants: Sequence[ScriptSymbol], earlier: EarlierIds
    ) -> list[ScriptSymbol]:
        """They come last, so that no other script's id depends on them."""
        self._scripts += variants
        return self.number_scripts(earlier)

    def _entries(self, blocks: Iterable[TopLevel]) -> Iterator[tuple[Fields, ListDeclaration]]:
        for block in blocks:
            assert isinstance(block, ListDeclaration)
            example = _EXAMPLES.get(block.word.text)
            yield Fields(self._layer.scope, self._report, example, self._layer.wide_text), block

    def _declare(self, blocks: Iterable[TopLevel], declare_one: _Declarer, *parts: str) -> None:
        """Go through lists whose entries start with a number. `parts` are words for each part."""
        for fields, node in self._entries(blocks):
            for entry in node.entries.items:
                try:
                    if isinstance(entry, NumberedName):
                        declare_one(fields.number(entry.number, parts[0]), entry, fields)
                        continue
                    read, rest = entry
                    if read:
                        fields.number(read[0], parts[0])
                    raise fields.unexpected(parts[len(read)], rest, (read or rest)[-1])
                except BadEntry:
                    fields.excuse(entry)

    def _declare_flat(
        self, blocks: Iterable[TopLevel], declare_one: Callable[["_FlatList"], None]
    ) -> None:
        for fields, node in self._entries(blocks):
            flat = _FlatList(node.entries.items, fields)
            while flat.unread:
                try:
                    declare_one(flat)
                except BadEntry as mistake:
                    flat.skip_line(mistake.span)

    def _role(self, number: int, entry: NumberedName, _: Fields) -> None:
        number, name = self._in_16_bits(number, entry.number), entry.name
        known = self._layer.scope.find(name.text)
        if not (isinstance(known, Role) and known.number == number):
            declare(self._layer.scope, name, Role(name.spelling, number), self._report)

    def _constant(self, value: int, entry: NumberedName, _: Fields) -> None:
        scope, name = self._layer.scope, entry.name
        known = scope.find(name.text)
        if not (isinstance(known, Constant) and known.value == value):
            declare(scope, name, Constant(name.spelling, value), self._report)
        elif name.text in scope.names:
            self._report.tell("repeated-constant", name, kind=describe(known))

    def _version(self, flat: "_FlatList") -> None:
        self.library_version = flat.string("the library's version")
        if self.library_version < OLDEST_LIBRARY:
            flat.unread.clear()
            raise flat.refuse("bad-declaration.old-library", oldest=OLDEST_LIBRARY)
        if flat.string("the oldest compiler allowed") > _LANGUAGE_VERSION:
            raise flat.refuse("bad-declaration.new-library", version=_LANGUAGE_VERSION)

    def _global(self, id: int, entry: NumberedName, _: Fields) -> None:
        place, variable = entry.number, Global(entry.name.spelling, id)
        if not declare(self._layer.scope, entry.name, variable, self._report):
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

    def _signature(
        self, flat: "_FlatList", what: str
    ) -> tuple[int, Token, list[int | None] | None]:
        id = self._in_16_bits(flat.number(f"the {what}'s id"), flat.last)
        name = flat.name(f"the {what}'s name")
        count = flat.number("the number of arguments")
        if count > MAX_ARGUMENTS:
            raise flat.refuse("bad-declaration.most-arguments", what=what, most=MAX_ARGUMENTS)
        if count < 0:
            return id, name, None
        return id, name, [flat.number(f"default {at + 1} of {count}") for at in range(count)]

    def _function(self, flat: "_FlatList") -> None:
        obsolete = None
        for attribute in flat.attributes():
            obsolete = read_obsolete(attribute, self._report)
        id, name, defaults = self._signature(flat, "command")
        command = Command(name.spelling, id, defaults, obsolete=obsolete)
        command.defaults = self._defined_commands.setdefault(id, command).defaults
        if known := self._known_commands.get(id):
            command.effect = known.effect
        if id > 2047:
            self._report.tell("large-id.command", name)
        declare(self._layer.scope, name, command, self._report)

    def _define_script(self, flat: "_FlatList") -> None:
        id, name, defaults = self._signature(flat, "script")
        if defaults is None:
            raise flat.refuse("bad-declaration.any-arguments")
        if name.text in self._defined_scripts:
            raise flat.fields.refuse("bad-declaration.defined-twice", name)
        if id != _AUTONUMBER and id < 1:
            self._report.tell("bad-id.script", name, most=MAX_SCRIPT_ID)
        elif id > 0 and (other := self._fixed_ids.setdefault(id, name)) is not name:
            self._report.tell("id-taken.script", name, id=id, name=other.spelling, place=other)
        self._defined_scripts[name.text] = (name, id, defaults)

    def _operator(self, level: int, entry: NumberedName, fields: Fields) -> None:
        name, target = entry.name, entry.target
        assert target is not None
        scope, operators = self._layer.scope, self._layer.operators
        if not isinstance(scope.find(target.text), (MathFunction, Callee)):
            raise fields.refuse("bad-declaration.operator-target", target)
        if len({level, *(other.level for other in operators.values())}) > MAX_OPERATOR_LEVELS:
            raise fields.refuse("bad-declaration.operator-levels", name, most=MAX_OPERATOR_LEVELS)
        operator = operators[name.text] = Operator(name.spelling, level, target.text)
        known = scope.find(name.text)
        if name.kind is NAME and not isinstance(known, (MathFunction, Callee, Operator)):
            declare(scope, name, operator, self._report)

    def _declare_scripts(
        self, blocks: list[TopBlock], outliner: Outliner
    ) -> list[tuple[Outline, ScriptDeclaration]]:
        outlines = []
        obsolete: Obsolete | None = None
        for block, following in zip_longest(blocks, blocks[1:]):
            node = block.skimmed
            if isinstance(node, ListDeclaration) and block.terminal == "OBSOLETE":
                obsolete = read_obsolete(node, self._report)
                if following is None or following.terminal not in ("SCRIPT", "OBSOLETE"):
                    self._report.tell("bad-declaration.obsolete-outside", node.word)
            elif isinstance(node, ScriptDeclaration):
                role = getattr(self._layer.scope.find(node.word.text), "number", 0)
                if outline := outliner.begin(node, block, role, obsolete):
                    outlines.append((outline, node))
                obsolete = None
        self._match_definitions({fold(each.script.spelling): each for each, _ in outlines})
        return outlines

    def _match_definitions(self, outlines: dict[str, Outline]) -> None:
        """Match each `define script` entry with its script."""
        for key, (name, id, defaults) in self._defined_scripts.items():
            if key not in outlines:
                self._report.tell("missing-script", name)
                self._layer.scope.names.setdefault(key, Command(name.spelling, 0, None))
                continue
            script = outlines[key].script
            own = script.defaults or []
            span = script.span or name
            if len(own) != len(defaults):
                wanted = counted(len(defaults), "argument")
                self._report.tell(
                    "script-mismatch.count",
                    span,
                    name=script.spelling,
                    place=name,
                    promised=wanted,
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
        self._defined_scripts.clear()

    def _in_16_bits(self, number: int, place: Token) -> int:
        clamped = max(-MAX_SCRIPT_ID - 1, min(number, MAX_SCRIPT_ID))
        if clamped != number:
            self._report.tell("large-id.clamped", place, number=number, clamped=clamped)
        return clamped


def _block_terminal(symbol: Keyword | Role) -> str | None:
    if isinstance(symbol, Role):
        return "SCRIPT"
    if symbol.word is Word.DEFINE_TRIGGER:
        return Word.DEFINE_ROLE.name
    return symbol.word.name if symbol.word in DEFINITIONS or symbol.word is Word.OBSOLETE else None


class _FlatList:
    """Reads a list that the grammar cannot cut into entries."""

    def __init__(self, items: list[Token | FaultyEntry | ListDeclaration], fields: Fields) -> None:
        self.fields = fields
        self.unread: deque[Token | ListDeclaration] = deque()
        for item in items:
            self.unread += item.rest if isinstance(item, FaultyEntry) else [item]

    def attributes(self) -> Iterator[ListDeclaration]:
        while self.unread and isinstance(attribute := self.unread[0], ListDeclaration):
            self.unread.popleft()
            self.last = attribute.word
            yield attribute

    def number(self, what: str) -> int:
        return self.fields.number(self._take(what), what)

    def name(self, what: str) -> Token:
        if (token := self._take(what)).kind is not NAME or token.text[0] == "@":
            raise self.fields.unexpected(what, [token], token)
        return token

    def string(self, what: str) -> str:
        if self._take(what).kind is not Kind.STRING:
            raise self.refuse("bad-declaration.expected-text", what=what)
        return self.last.text

    def refuse(self, key: Key, **arguments: object) -> BadEntry:
        return self.fields.refuse(key, self.last, None, **arguments)

    def skip_line(self, mistake: Span) -> None:
        self.fields.excuse(self.last)
        while self.unread and word_of(self.unread[0]).line == mistake.line:
            self.fields.excuse(self.unread.popleft())

    def _take(self, what: str) -> Token:
        if not self.unread:
            raise self.fields.unexpected(what, [], self.last)
        self.last = word_of(self.unread.popleft())
        return self.last
