"""The grammar of HamsterSpeak: each production, with what builds its part of the surface tree.

Commas and line ends mean nothing, so they are not here. `'('` and `')'` are also `begin` and
`end`. `terminals.py` says which terminal each token is, and `brackets.py` has paired the brackets.
"""

import json
from collections.abc import Callable
from copy import copy
from functools import cache
from importlib.resources import files
from operator import attrgetter
from types import SimpleNamespace
from typing import Any

from ply import yacc

from hspeak.language.syntax.surface import (
    BlockExpression,
    Bracket,
    CallExpression,
    CaseClause,
    Clause,
    DoStatement,
    FaultyEntry,
    FieldExpression,
    Grouping,
    IfStatement,
    IndexExpression,
    InfixExpression,
    JumpStatement,
    ListDeclaration,
    ListExpression,
    MissingClause,
    NumberedName,
    Orphan,
    ParameterEntry,
    ScriptDeclaration,
    StringForm,
    TopLevel,
)
from hspeak.language.syntax.tokens import Gap, Token

#: The standard library's operators have this many, so one set of tables serves most programs.
_USUAL_LEVELS = 8
#: Those tables. Building them would be a seventh of a game's wait for its first script.
TABLES = files(__package__) / "tables.json"

_Productions = dict[str, Callable[..., object]]


def _same(part: object) -> object:
    return part


def _longer(items: list[object], *more: object) -> list[object]:
    items += more
    return items


def _absent(*_: object) -> Bracket[Any]:
    return Bracket(None, [], None)


def _listed(word: Token, opener: Token, entries: list[Any], closer: Token) -> ListDeclaration:
    return ListDeclaration(word, Bracket(opener, entries, closer))


def _if(word: Token, branches: tuple[Any, ...]) -> IfStatement:
    return IfStatement(word, *branches)


def _bare(node: Callable[[Token, Bracket[Any]], object]) -> Callable[[Token], object]:
    return lambda word: node(word, _absent())


def _cut_short(*parts: Any) -> FaultyEntry:
    return FaultyEntry(list(parts[:-1]), parts[-1].rest)


DECLARATIONS: _Productions = {
    "top_level   : script | definition | attribute": _same,
    # plotscript, ring bell, times, pause = 5, begin ... end
    "script      : SCRIPT name parameters block": ScriptDeclaration,
    "name        : NAME": _same,
    "parameters  : ": list,
    "parameters  : parameters parameter": _longer,
    "parameter   : NAME | NAME '=' literal": ParameterEntry,
    "constant    : NUMBER | NAME": _same,
    "literal     : constant | STRING": _same,
    "literal     : '[' literals ']'": Bracket,
    "literals    : ": list,
    "literals    : literals literal": _longer,
    # define record(enemy, name = "", hp = 10)
    "definition  : DEFINE_RECORD '(' fields ')'": _listed,
    "fields      : name parameters": lambda name, fields: [name, *fields],
    # global variable(1, gold, 2, keys)
    "definition  : DEFINE_CONSTANT '(' pairs ')'": _listed,
    "definition  : GLOBAL_VARIABLE '(' pairs ')'": _listed,
    "definition  : DEFINE_ROLE     '(' pairs ')'": _listed,
    "pairs       : ": list,
    "pairs       : pairs pair": _longer,
    "pair        : constant NAME": NumberedName,
    # define operator(40 + add)
    "definition  : DEFINE_OPERATOR '(' operators ')'": _listed,
    "operators   : ": list,
    "operators   : operators operator": _longer,
    "operator    : constant spelling NAME": NumberedName,
    "spelling    : NAME | SYMBOL | '='": _same,
    # define script(7, ring bell, 2, 0, 5): an id, a name, a count, and that many defaults.
    # The count can be a constant, so only the compiler can tell where a signature ends.
    "definition  : DEFINE_FUNCTION '(' signatures ')'": _listed,
    "definition  : DEFINE_SCRIPT   '(' signatures ')'": _listed,
    "signatures  : ": list,
    "signatures  : signatures constant | signatures attribute": _longer,
    # @obsolete(error, new name, "why")
    "attribute   : OBSOLETE '(' words ')'": _listed,
    "attribute   : OBSOLETE %prec NO_BRACKET": _bare(ListDeclaration),
    "definition  : PLOTSCR_VERSION '(' words ')'": _listed,
    "words       : ": list,
    "words       : words NAME | words STRING": _longer,
}

STATEMENTS: _Productions = {
    "block       : '(' body ')'": Bracket,
    "body        : ": list,
    "body        : body statement | body expression": _longer,
    "statement   : variable | subscript | attribute": _same,
    "statement   : if | assert | do | loop | switch | jump | finally": _same,
    # variable(x, y)
    "variable    : VARIABLE '(' names ')'": _listed,
    "names       : ": list,
    "names       : names name": _longer,
    # subscript, twice, n (return(n * 2))
    "subscript   : SUBSCRIPT name parameters block": ScriptDeclaration,
    # if (a) then (...) elseif (b) then (...) else (...)
    "if          : IF branches": _if,
    "branches    : arguments then %prec NO_ELSE | arguments then else": lambda *parts: parts,
    "branches    : arguments else": lambda condition, otherwise: (condition, None, otherwise),
    "then        : THEN block": Clause,
    "else        : ELSEIF branches": _if,
    "else        : ELSE block": Clause,
    "else        : ELSE %prec NO_BRACKET": _bare(Clause),
    # It stands for an `if`, so it can have an `else`.
    "assert      : ASSERT arguments %prec NO_ELSE": IfStatement,
    "assert      : ASSERT arguments else": lambda word, it, other: _if(word, (it, None, other)),
    # for (i, 1, 5) do (...)
    "do          : DO block": Clause,
    "loop        : loop_word arguments do": DoStatement,
    "loop_word   : WHILE | FOR | FOREACH": _same,
    # switch (x) do (case (1, 2) ..., case (3) do (...), else (...))
    "switch      : SWITCH arguments switch_do": DoStatement,
    "switch_do   : DO case_block": Clause,
    "case_block  : '(' cases ')'": Bracket,
    "cases       : body": _same,  # It is a mistake for this `body` to hold anything.
    "cases       : cases case": lambda cases, more: _longer(cases, *more),
    "case        : CASE labels body": lambda *parts: [CaseClause(*parts)],
    "case        : default body": lambda default, strays: [default, *strays],
    "default     : ELSE block": Clause,
    "default     : ELSE %prec NO_BRACKET": _bare(Clause),
    "labels      : '(' label_list ')'": Bracket,
    "label_list  : values": _same,
    "label_list  : label_list ELSE values": lambda labels, it, more: _longer(labels, it, *more),
    # break, exit returning(x)
    "jump        : jump_word arguments": JumpStatement,
    "jump        : jump_word %prec NO_BRACKET": _bare(JumpStatement),
    "jump_word   : BREAK | CONTINUE | RETURN | EXIT": _same,
    # finally(resume player)
    "finally     : FINALLY block": Clause,
}

EXPRESSIONS: _Productions = {
    # A NAME is a variable, a constant, `@name`, or a call that has no bracket.
    "expression  : NUMBER | DECIMAL | STRING | NAME": _same,
    # walk hero(me, left, 3)
    "expression  : CALLEE arguments": CallExpression,
    "arguments   : '(' values ')'": Bracket,
    "values      : ": list,
    "values      : values expression": _longer,
    # There is one of these for each level of operator. All are binary, and group from the left.
    "expression  : expression OPERATOR expression": InfixExpression,
    "expression  : '(' values ')'": Grouping,
    # [1, 2], foes[0], foe.hp. An INDEX is a `[` that has no comma or line end before it.
    "expression  : '[' values ']'": ListExpression,
    "expression  : expression INDEX values ']'": IndexExpression,
    "expression  : expression FIELD": FieldExpression,
    # $1 = "text", $1 = name. The filter puts a name in brackets, with its arguments and fields.
    "expression  : '$' values SIGN text": StringForm,
    "text        : STRING": _same,
    "text        : '(' values ')'": Grouping,
    # new script(wait(5), ring bell(1))
    "expression  : NEW_SCRIPT block": BlockExpression,
    # first of(wait for key, wait(90))
    "expression  : BRANCHING block": BlockExpression,
}

#: These keep what was written in the tree, for the compiler to report once it knows the names.
MISTAKES: _Productions = {
    # A word without its bracket.
    "block       : error": _absent,
    "arguments   : error": _absent,
    "case_block  : error": _absent,
    "labels      : error": _absent,
    "subscript   : SUBSCRIPT error": lambda word, _: ScriptDeclaration(word, word, [], _absent()),
    # A `then` or `do` that is missing, or written for the other.
    "then        : no_partner": _same,
    "loop        : loop_word arguments no_partner": DoStatement,
    "no_partner  : error %prec NO_BRACKET": lambda _: MissingClause(None, _absent()),
    "no_partner  : error block": lambda _, body: MissingClause(None, body),
    "no_partner  : error DO block | error THEN block": lambda _, *it: MissingClause(*it),
    "switch_do   : error %prec NO_BRACKET": lambda _: MissingClause(None, _absent()),
    "switch_do   : error case_block": lambda _, body: MissingClause(None, body),
    "switch_do   : error THEN case_block": lambda _, *it: MissingClause(*it),
    # else, if (b) then (...)
    "else        : ELSE if": lambda word, inner: Clause(word, Bracket(None, [inner], None)),
    # A clause with nothing to belong to.
    "statement   : error orphan": lambda _, clauses: Orphan(clauses),
    "orphan      : else": lambda clause: [clause],
    "orphan      : THEN block %prec NO_ELSE": lambda *then: [Clause(*then)],
    "orphan      : THEN block else": lambda word, body, other: [Clause(word, body), other],
    "orphan      : CASE labels": lambda word, labels: [CaseClause(word, labels, [])],
    # A statement as a value. It is tolerated in brackets that stand as a statement themselves.
    "values      : values statement": _longer,
    # A wrong token in a list, of which `p_error` has made a FAULT with the rest of its line.
    "name        : FAULT": _same,
    "parameter   : FAULT": _same,
    "parameter   : NAME '=' FAULT": ParameterEntry,
    "pair        : FAULT | constant FAULT": _cut_short,
    "operator    : FAULT | constant FAULT | constant spelling FAULT": _cut_short,
    "signatures  : signatures FAULT": _longer,
    "words       : words FAULT": _longer,
}

#: A word takes the bracket that follows it, and an `else` belongs to the nearest `if`.
_PRECEDENCE = [
    ("nonassoc", "NO_BRACKET", "NO_ELSE"),
    ("nonassoc", "(", "IF", "THEN", "ELSE", "ELSEIF", "DO", "error"),
]


def operator_terminal(rank: int) -> str:
    """The terminal for operators of the `rank`-th tightest level, counting from 0."""
    return f"OPERATOR{rank}"


class GrammarTerminal:
    """A token in the shape that PLY expects."""

    __slots__ = ("lexer", "type", "value")

    def __init__(self, type: str, value: object) -> None:
        self.type = type
        self.value: Any = value


class ListTerminal(GrammarTerminal):
    """One in a heading or a list of declarations, or the bracket that ends that."""

    __slots__ = ()


def parse(terminals: list[GrammarTerminal], levels: int = 0) -> TopLevel:
    """Parse one top-level block, whose operators have that many levels."""
    # A PLY parser keeps its stacks on itself, so each parse gets its own.
    parser, unread = copy(_parser(max(levels, _USUAL_LEVELS))), [None, *reversed(terminals)]
    lexer = SimpleNamespace(token=unread.pop, unread=unread, parser=parser)
    block: TopLevel = parser.parse(lexer=lexer)
    return block


def p_error(terminal: Any) -> GrammarTerminal | None:
    """A list carries on at its next line. Anything else is left to the `error` productions."""
    if not isinstance(terminal, ListTerminal):
        return None
    lexer = terminal.lexer  # type: ignore[attr-defined]
    unread, rest = lexer.unread, list[Token]()
    unread.append(terminal)
    while isinstance(unread[-1], ListTerminal) and unread[-1].type not in ("(", ")"):
        if rest and unread[-1].value.gap is Gap.NEW_LINE:
            break
        rest.append(unread.pop().value)
    lexer.parser.errok()
    return GrammarTerminal("FAULT", FaultyEntry([], rest))


def build_parser(levels: int, log: object = None) -> Any:
    """Build the tables. PLY mentions conflicts only if it is given a `log`."""
    operators = [operator_terminal(rank) for rank in range(levels)]
    actions = _actions(levels)
    forms = (str(each.__doc__).partition("%prec")[0] for each in actions.values())
    grammar = SimpleNamespace(
        __file__=__file__,
        __package__=__package__,
        start="top_level",
        tokens=sorted({word for form in forms for word in form.split() if word.isupper()}),
        precedence=[
            *_PRECEDENCE,
            *(("left", operator) for operator in reversed(operators)),
            ("left", "INDEX", "FIELD"),
        ],
        p_error=p_error,
        **actions,
    )
    silent = yacc.NullLogger()
    return yacc.yacc(
        # This grammar does not need LALR, whose tables take twice as long to build.
        method="SLR",
        module=grammar,
        debug=log is not None,
        errorlog=silent if log is None else log,
        debuglog=silent,
        # PLY always tries to import saved tables, and must not find a stranger's `parsetab`.
        tabmodule=f"{__name__}.no_saved_tables",
        write_tables=False,
        check_recursion=log is not None,
    )


def tables_as_json() -> str:
    """What `TABLES` must hold."""
    parser = build_parser(_USUAL_LEVELS)
    tables = (
        [(each.name, each.len, each.func) for each in parser.productions],
        *([table[state] for state in sorted(table)] for table in (parser.action, parser.goto)),
    )
    return json.dumps(tables, separators=(",", ":"), sort_keys=True)


@cache
def _parser(levels: int) -> Any:
    if levels != _USUAL_LEVELS:
        return build_parser(levels)
    productions, action, goto = json.loads(TABLES.read_bytes())
    table = yacc.LRTable()
    table.lr_productions = [yacc.MiniProduction("", *each, "", 0) for each in productions]
    table.lr_action, table.lr_goto = dict(enumerate(action)), dict(enumerate(goto))
    table.bind_callables(_actions(levels))
    return yacc.LRParser(table, p_error)


def _actions(levels: int) -> dict[str, Callable[[Any], None]]:
    """One for each production, by the name that PLY knows it by."""
    actions: dict[str, Callable[[Any], None]] = {}
    for rule, build in (DECLARATIONS | STATEMENTS | EXPRESSIONS | MISTAKES).items():
        name, _, forms = rule.partition(":")
        for form in forms.split("|"):
            for rank in range(levels if "OPERATOR" in form.split() else 1):
                written = form.replace(" OPERATOR ", f" {operator_terminal(rank)} ")
                actions[f"p_{len(actions):03}"] = _action(f"{name} : {written}", build)
    return actions


_value = attrgetter("value")


def _action(production: str, build: Callable[..., object]) -> Callable[[Any], None]:
    """What PLY calls on seeing `production`: it gives `build` the value of each part."""

    def action(p: Any) -> None:
        symbols = p.slice
        symbols[0].value = build(*map(_value, symbols[1:]))

    def recover(p: Any) -> None:
        action(p)
        # Or PLY would keep the next mistake from `p_error`, if it came within three tokens.
        p.parser.errok()

    # Most of what is parsed comes to one of these two, so they do without `build`.
    def pass_on(p: Any) -> None:
        result, part = p.slice
        result.value = part.value

    def append(p: Any) -> None:
        result, items, item = p.slice
        result.value = items.value
        items.value.append(item.value)

    shortcuts: dict[object, Callable[[Any], None]] = {_same: pass_on, _longer: append}
    chosen = recover if "error" in production.split() else shortcuts.get(build, action)
    # PLY reads the production from here. `python -OO` would strip one that was written as such.
    chosen.__doc__ = production
    # PLY sorts actions by this, then by name, and for SLR takes the first production as the start.
    vars(chosen)["co_firstlineno"] = 0
    return chosen


if __name__ == "__main__":
    print(tables_as_json())
