"""What names stand for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from enum import Enum, IntEnum
from functools import cache
from itertools import chain

from compat.base.kinds import FRACTION, NUMBER, TEXT, Default, ListKind, RecordKind, ValueKind
from compat.base.text import fold
from hspeak.language.compiler.primitives import FUNCTIONS, Primitive
from hspeak.language.syntax.source import Span

#: A constant that is in scope if the game's own names are. No script can type it.
GAME_IS_GIVEN = "#game"


class Op(IntEnum):
    """The math functions, numbered as in compiled games."""

    RANDOM = 0
    EXPONENT = 1
    MODULUS = 2
    DIVIDE = 3
    MULTIPLY = 4
    SUBTRACT = 5
    ADD = 6
    XOR = 7
    OR = 8
    AND = 9
    EQUAL = 10
    NOT_EQUAL = 11
    LESS_THAN = 12
    GREATER_THAN = 13
    LESS_THAN_OR_EQUAL_TO = 14
    GREATER_THAN_OR_EQUAL_TO = 15
    SET_VARIABLE = 16
    INCREMENT = 17
    DECREMENT = 18
    NOT = 19
    LOG_AND = 20
    LOG_OR = 21
    LOG_XOR = 22
    ABS = 23
    SIGN = 24
    SQRT = 25


UNARY = frozenset({Op.NOT, Op.ABS, Op.SIGN, Op.SQRT})
ASSIGNMENTS = frozenset({Op.SET_VARIABLE, Op.INCREMENT, Op.DECREMENT})
COMPARISONS = frozenset(Op(number) for number in range(Op.EQUAL, Op.SET_VARIABLE))
ON_FRACTIONS = COMPARISONS | {
    *(Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.MODULUS, Op.EXPONENT),
    *(Op.ABS, Op.SIGN, Op.SQRT),
}
OPPOSITES: dict[int, Op] = {
    Op.EQUAL: Op.NOT_EQUAL,
    Op.NOT_EQUAL: Op.EQUAL,
    Op.LESS_THAN: Op.GREATER_THAN_OR_EQUAL_TO,
    Op.GREATER_THAN: Op.LESS_THAN_OR_EQUAL_TO,
    Op.LESS_THAN_OR_EQUAL_TO: Op.GREATER_THAN,
    Op.GREATER_THAN_OR_EQUAL_TO: Op.LESS_THAN,
}


class Word(Enum):
    """The words that the compiler itself knows."""

    DO = "do"
    IF = "if"
    THEN = "then"
    ELSE = "else"
    ELSE_IF = "elseif"
    FOR = "for"
    WHILE = "while"
    SWITCH = "switch"
    CASE = "case"
    BREAK = "break"
    CONTINUE = "continue"
    RETURN = "return"
    EXIT = "exit"
    EXIT_SCRIPT = "exit script"
    EXIT_RETURNING = "exit returning"
    VARIABLE = "variable"
    SUBSCRIPT = "subscript"
    ASSERT = "assert"
    TRACE_VALUE = "trace value"
    TRACE_VALUE_OF = "trace value of"
    SHOW_VALUE_OF = "show value of"
    NEW_SCRIPT = "new script"
    NEW_PAUSED_SCRIPT = "new paused script"
    NEW_SCRIPT_BY_ID = "new script by id"
    TOGETHER = "together"
    FIRST_OF = "first of"
    SKIPPABLE = "skippable"
    FINALLY = "finally"
    WAIT_UNTIL = "wait until"
    DEFINE_CONSTANT = "define constant"
    DEFINE_FUNCTION = "define function"
    DEFINE_OPERATOR = "define operator"
    DEFINE_SCRIPT = "define script"
    DEFINE_TRIGGER = "define trigger"
    DEFINE_ROLE = "define role"
    DEFINE_RECORD = "define record"
    GLOBAL_VARIABLE = "global variable"
    PLOTSCR_VERSION = "plotscr version"
    OBSOLETE = "@obsolete"
    CFOR = "cfor"
    FOREACH = "for each"


STARTS = frozenset({Word.NEW_SCRIPT, Word.NEW_PAUSED_SCRIPT, Word.NEW_SCRIPT_BY_ID})
BRANCHING = frozenset({Word.TOGETHER, Word.FIRST_OF, Word.SKIPPABLE})
#: The words whose blocks share their script's variables.
SHARING = STARTS | BRANCHING | {Word.FINALLY}
#: The words that can stand inside an expression.
VALUE_WORDS = STARTS | BRANCHING | {Word.TRACE_VALUE, Word.TRACE_VALUE_OF, Word.SHOW_VALUE_OF}
DEFINITIONS = frozenset(
    {word for word in Word if word.name.startswith("DEFINE")}
    | {Word.GLOBAL_VARIABLE, Word.PLOTSCR_VERSION}
)


class Effect(IntEnum):
    """What a call can do to the thread that makes it. Each level includes the one before."""

    NONE = 0
    #: Hand control to the scheduler: by starting a thread, raising a trigger, pausing or killing.
    STOPS = 1
    WAITS = 2


@dataclass(slots=True, eq=False, repr=False)
class Node:
    """Any part of a script's body. Its kinds are in `tree`."""

    span: Span


Block = list[Node]


@dataclass(slots=True, repr=False)
class Obsolete:
    """What `@obsolete` says of a command or a script."""

    is_error: bool = False
    replacement: str | None = None
    message: str | None = None


@dataclass(slots=True, eq=False, repr=False)
class Symbol:
    """Anything that has a name."""

    spelling: str
    span: Span | None = field(default=None, kw_only=True)
    #: Whether a game may take the name for itself without a word from us (rule 4.6).
    soft: bool = field(default=False, kw_only=True)


@dataclass(slots=True, eq=False, repr=False)
class Keyword(Symbol):
    """A word of the language."""

    word: Word


@dataclass(slots=True, eq=False, repr=False)
class Role(Symbol):
    """A word that introduces a script, such as `plotscript`."""

    number: int


@dataclass(slots=True, eq=False, repr=False)
class MathFunction(Symbol):
    """`add`, `random` and the like, which most operators call."""

    op: Op


@dataclass(slots=True, eq=False, repr=False)
class ValueFunction(Symbol):
    """`length`, `append` and the like."""

    primitive: Primitive


@dataclass(slots=True, eq=False, repr=False)
class RecordSymbol(Symbol):
    """From `define record`. Calling it makes one."""

    kind: RecordKind
    #: Where each field is defined, by its folded name.
    places: dict[str, Span] = field(default_factory=dict)


@dataclass(slots=True, eq=False, repr=False)
class Operator(Symbol):
    """From `define operator`. A lower level binds tighter."""

    level: int
    target: str


@dataclass(slots=True, eq=False, repr=False)
class Constant(Symbol):
    """From `define constant`, or from the game."""

    value: int


@dataclass(slots=True, eq=False, repr=False)
class ValueConstant(Symbol):
    """Text or a fraction that a host has named."""

    value: str | float


@dataclass(slots=True, eq=False, repr=False)
class Global(Symbol):
    """From `global variable`."""

    id: int
    kind: ValueKind = field(default=NUMBER, kw_only=True)
    #: Whether a host has given its kind, which is otherwise worked out.
    settled: bool = field(default=False, kw_only=True)
    is_set: bool = field(default=False, kw_only=True)
    #: Whether a host has given it an empty list, which leaves the kind of its items open.
    is_list: bool = field(default=False, kw_only=True)


@dataclass(slots=True, eq=False, repr=False)
class Local(Symbol):
    """A script's parameter or variable."""

    script: ScriptSymbol
    #: Whether a subscript, a `new script` block, a branch or a `finally` reaches it.
    shared: bool = False
    kind: ValueKind = NUMBER


@dataclass(slots=True, eq=False, repr=False)
class Callee(Symbol):
    """A command or a script."""

    id: int
    #: One for each parameter, None where it is required. None itself takes any arguments.
    defaults: list[int | None] | None
    effect: Effect = field(default=Effect.NONE, kw_only=True)
    obsolete: Obsolete | None = field(default=None, kw_only=True)
    result: ValueKind = field(default=NUMBER, kw_only=True)


@dataclass(slots=True, eq=False, repr=False)
class Command(Callee):
    """A function of the engine's."""


#: What a parameter takes: some kinds, or any list, or any record. The first is what it prefers.
Accepted = tuple[ValueKind | type[ListKind] | type[RecordKind], ...]
ANY_KIND: Accepted = (NUMBER, FRACTION, TEXT, ListKind, RecordKind)


@dataclass(slots=True, eq=False, repr=False)
class HostCommand(Command):
    """A Python function. It fills in its own defaults, and converts its own arguments."""

    required: int
    takes: list[Accepted]
    #: Its signature and docstring describe the command.
    function: Callable[..., object]
    #: Whether it is told, in one more argument, the kinds of those that can be of any kind. That
    #: is text with a space between them, and is left out if all are numbers.
    asks_kinds: bool = False

    def __getstate__(self) -> object:
        """A cached program only calls it, which it does by its id."""
        slots = {each.name: getattr(self, each.name) for each in fields(self)}
        return None, slots | {"function": None}


@dataclass(slots=True, eq=False, repr=False)
class ScriptSymbol(Callee):
    """A script or a subscript, for one set of argument kinds."""

    trigger: int
    parent: ScriptSymbol | None
    #: The parameters, then the declared variables.
    locals: list[Local] = field(default_factory=list)
    #: The id in its `define script` entry, if it has one. `autonumber` is -1.
    declared_id: int | None = None
    #: What sets `built`, which is missing only until the body is first asked for.
    builder: Callable[[], None] | None = None
    built: Block | None = None
    #: Whether its kinds have been written into that, so that `builder` could not make it again.
    has_kinds: bool = False
    #: The commands that it calls itself, which are known without its body.
    commands: list[Command] = field(default_factory=list)
    #: The same for the library's scripts.
    library_calls: list[ScriptSymbol] = field(default_factory=list)
    #: The layout of its shared variables, if that is not just the order of `locals`.
    layout: list[Local] | None = None
    #: The defaults that are not plain numbers, by position. `defaults` has 0 for each.
    value_defaults: dict[int, Default] = field(default_factory=dict)
    #: The same script for other kinds. Only the original has any, and is in a scope.
    variants: tuple[ScriptSymbol, ...] = ()
    original: ScriptSymbol | None = None
    #: What tells a variant from its fellows, such as `text,[number]`.
    variant: str = ""

    @property
    def body(self) -> Block:
        if self.built is None and self.builder:
            self.builder()
        if self.built is None:
            self.built = []
        return self.built

    @body.setter
    def body(self, block: Block) -> None:
        self.built, self.builder = block, None

    @property
    def parameters(self) -> list[Local]:
        return self.locals[: len(self.defaults or ())]

    @property
    def lineage(self) -> list[ScriptSymbol]:
        """The top-level script, and each subscript down to this one."""
        return [*self.parent.lineage, self] if self.parent else [self]

    @property
    def is_variant(self) -> bool:
        """Whether it, or a script that it is inside, has been compiled again for other kinds."""
        return any(each.original for each in self.lineage)

    @property
    def takes_values(self) -> bool:
        return any(each.kind is not NUMBER for each in self.parameters)

    @property
    def deals_in_numbers(self) -> bool:
        return self.result is NUMBER and not self.takes_values

    def variant_for(self, kinds: Sequence[ValueKind]) -> ScriptSymbol | None:
        """The one that takes those, or else one that takes a fraction for some of the numbers."""
        for allowed in (), (NUMBER, FRACTION):
            for each in (self, *self.variants):
                pairs = zip(kinds, (it.kind for it in each.parameters), strict=False)
                if all(pair[0] == pair[1] or pair == allowed for pair in pairs):
                    return each
        return None


Variable = Global | Local

_KINDS: dict[type, str] = {
    Keyword: "a word of the language",
    Role: "a word of the language",
    MathFunction: "a math function",
    ValueFunction: "a command",
    RecordSymbol: "a record",
    Operator: "an operator",
    Constant: "a constant",
    ValueConstant: "a constant",
    Global: "a global variable",
    Local: "a variable",
    Command: "a command",
    HostCommand: "a command",
    ScriptSymbol: "a script",
}


def describe(symbol: Symbol) -> str:
    span = symbol.span
    where = f" ({span})" if span and not span.source.library else ""
    return _KINDS[type(symbol)] + where


def kinds_in(symbols: Iterable[Symbol]) -> dict[str, ValueKind]:
    """Those of globals and fields, by folded names such as `gold` and `enemy.hp`."""
    kinds: dict[str, ValueKind] = {}
    for each in symbols:
        if isinstance(each, Global):
            kinds[fold(each.spelling)] = each.kind
        elif isinstance(each, RecordSymbol):
            kinds |= {f"{each.kind.name}.{name}": it.kind for name, it in each.kind.fields.items()}
    return kinds


def declared_as(symbol: Symbol) -> str:
    """All that a script which was compiled before needs of a host's name, or of the library's."""
    facts: object = getattr(symbol, "value", None)
    if isinstance(symbol, Global):
        facts = symbol.is_list or str(symbol.kind)
    elif isinstance(symbol, HostCommand):
        takes = [[getattr(it, "__name__", str(it)) for it in each] for each in symbol.takes]
        facts = symbol.required, takes, str(symbol.result), int(symbol.effect), symbol.soft
    elif isinstance(symbol, Callee):
        facts = symbol.defaults
    return f"{type(symbol).__name__} {fold(symbol.spelling)} {facts!r}"


def takes_bracket(symbol: Symbol) -> bool:
    """Whether a bracket after the name holds its arguments, rather than grouping."""
    return isinstance(symbol, (Callee, Keyword, MathFunction, ValueFunction, RecordSymbol))


class Scope:
    """Names by folded spelling. Scopes nest: language, library, game, script, subscript."""

    def __init__(self, outer: Scope | None) -> None:
        self.outer = outer
        self.names: dict[str, Symbol] = {}

    def find(self, name: str) -> Symbol | None:
        scope: Scope | None = self
        while scope is not None:
            if (symbol := scope.names.get(name)) is not None:
                return symbol
            scope = scope.outer
        return None

    def items(self) -> Iterator[tuple[str, Symbol]]:
        """Every name, outermost first, so that a dict of them holds what `find` gives."""
        return chain(self.outer.items() if self.outer else (), self.names.items())


@cache
def language_scope() -> Scope:
    scope = Scope(None)
    for word in Word:
        soft = word in SHARING or word in (Word.WAIT_UNTIL, Word.DEFINE_ROLE, Word.DEFINE_RECORD)
        scope.names[fold(word.value)] = Keyword(word.value, word, soft=soft)
    for op in Op:
        spelling = op.name.lower().replace("_", " ")
        scope.names[fold(spelling)] = MathFunction(spelling, op)
    for name, primitive in FUNCTIONS.items():
        scope.names[fold(name)] = ValueFunction(name, primitive, soft=True)
    return scope


def is_library(symbol: Symbol) -> bool:
    """Whether none of the author's sources declares it."""
    return symbol.span is None or symbol.span.source.library
