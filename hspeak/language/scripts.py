"""Questions about a program's scripts: whose they are, what they hold, and what can start them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import TYPE_CHECKING, TypeVar

from compat.base.kinds import NUMBER, ValueKind
from compat.base.text import fold
from compat.commands.declare import FIRST_OWN_ID
from compat.commands.table import commands
from compat.commands.threads import BLOCKING_SCRIPT
from compat.core.scripts import FIRST_NAMED_TRIGGER, trigger_key
from hspeak.language.compiler import tree
from hspeak.language.compiler.primitives import ARRAY_FUNCTIONS
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.scenes import ways_out
from hspeak.language.compiler.symbols import (
    Callee,
    Command,
    Global,
    HostCommand,
    RecordSymbol,
    ScriptSymbol,
    kinds_in,
)
from hspeak.language.syntax.source import Span

if TYPE_CHECKING:
    from compat.data.game import GameData

T = TypeVar("T")


def place_of(script: ScriptSymbol) -> Span:
    assert script.span is not None
    return script.span


def is_authors(script: ScriptSymbol) -> bool:
    return script.span is None or not script.span.source.library


def own_scripts(program: Program) -> list[ScriptSymbol]:
    """The author's, without subscripts or variants."""
    return [it for it in program.scripts if is_authors(it) and not (it.parent or it.original)]


def global_spellings(program: Program) -> dict[int, str]:
    symbols = (symbol for _, symbol in program.scope.items())
    return {each.id: each.spelling for each in symbols if isinstance(each, Global)}


def settled_kinds(program: Program) -> dict[str, ValueKind]:
    """What a later load must not change. A global that nothing sets is a number only by default."""
    symbols = [each for _, each in program.scope.items() if type(each) in (Global, RecordSymbol)]
    unsettled = {it for it in symbols if isinstance(it, Global) and it.is_list}
    if unsettled:
        unsettled -= {*map(tree.variable_of, authors_nodes(program))}
    unsettled |= {
        it for it in symbols if isinstance(it, Global) and it.kind is NUMBER and not it.is_set
    }
    return kinds_in(each for each in symbols if each not in unsettled)


def needs_python(program: Program) -> bool:
    """Whether it has something that only a Python host gives, and so is not for the engine."""
    if any(isinstance(it, Global) and not it.span for _, it in program.scope.items()):
        return True
    arrays = set(map(fold, ARRAY_FUNCTIONS))
    return any(
        isinstance(node.target, HostCommand)
        if isinstance(node, tree.Call)
        else isinstance(node, tree.Apply) and fold(node.span.spelling) in arrays
        for node in authors_nodes(program)
    )


def can_play(program: Program) -> bool:
    """Whether it has the `player:` commands, as a file of tests does."""
    return isinstance(program.scope.find("player:sawbox"), HostCommand)


def nodes_of(block: Sequence[tree.Node]) -> Iterator[tree.Node]:
    """Like `tree.walk`, but it goes into `new script` blocks too."""
    pending = list(reversed(block))
    while pending:
        node = pending.pop()
        yield node
        if type(node) is not tree.Number and type(node) is not tree.Read:
            inside = node.body if isinstance(node, tree.NewScript) else tree.children(node)
            pending += reversed(inside)


def script_named_by(program: Program, node: tree.Node) -> ScriptSymbol | None:
    """The script in `@name`, which can also be a global's id."""
    symbol = program.scope.find(fold(node.span.spelling)[1:]) if isinstance(node, tree.Id) else None
    return symbol if isinstance(symbol, ScriptSymbol) else None


def authors_nodes(program: Program) -> Iterator[tree.Node]:
    return (node for it in filter(is_authors, program.scripts) for node in nodes_of(it.body))


def scripts_reached(program: Program, block: Sequence[tree.Node]) -> set[ScriptSymbol]:
    """Those that `block` calls or names, those that they do, and so on."""
    found, pending = set[ScriptSymbol](), [block]
    while pending:
        for node in nodes_of(pending.pop()):
            it = node.target if isinstance(node, tree.Call) else script_named_by(program, node)
            if isinstance(it, ScriptSymbol) and it not in found:
                found.add(it)
                pending.append(it.body)
    return found


def closure(starts: Iterable[T], edges: Mapping[T, Set[T]]) -> set[T]:
    """Those, and all that the edges lead to from them."""
    found = set(starts)
    pending = list(found)
    while pending:
        new = edges.get(pending.pop(), frozenset()) - found
        found |= new
        pending += new
    return found


def commands_used(program: Program) -> set[int]:
    """The ids of those that the author's scripts call, themselves or through the library."""
    blocks = (block for found in program.blocks.values() for block in found)
    in_blocks = (node for block in blocks for node in tree.walk(block.body))
    pending: list[Callee] = [node.target for node in in_blocks if isinstance(node, tree.Call)]
    pending += [script for script in program.scripts if is_authors(script)]
    found = set[Callee]()
    while pending:
        if (callee := pending.pop()) not in found:
            found.add(callee)
            if isinstance(callee, ScriptSymbol):
                pending += [*callee.commands, *callee.library_calls]
    return {each.id for each in found if isinstance(each, Command)}


def command_of(node: tree.Node) -> Command | None:
    target = node.target if isinstance(node, tree.Call) else None
    return target if isinstance(target, Command) else None


def is_own(command: Command) -> bool:
    """Ours are built in, so unlike those of a `define function` they have no place in a source."""
    return command.id >= FIRST_OWN_ID and command.span is None


def is_blocking(script: ScriptSymbol) -> bool:
    command = command_of(script.body[0]) if script.body else None
    return command is not None and command.id == BLOCKING_SCRIPT


def never_ends(block: tree.Block, calls: int = 8) -> bool:
    """Whether it plainly comes to an endless loop, following that many calls."""
    for node in block:
        if any(ways_out([node], 0)):
            return False
        match node:
            case tree.While(condition=tree.Number(value=value)) if value:
                if not any(isinstance(it, tree.Break) for it in ways_out(node.body, 0)):
                    return True
            case tree.Do() if never_ends(node.body, calls):
                return True
            case tree.Call(target=ScriptSymbol() as called) if calls and called.effect:
                if node is block[-1] and never_ends(called.body, calls - 1):
                    return True
    return False


def found_by_name(program: Program, data: "GameData") -> set[ScriptSymbol]:
    """The author's scripts that a game names, or that the editor offers it."""
    names = {trigger_key(each.name) for each in data.script_names}
    return {it for it in own_scripts(program) if it.trigger or trigger_key(it.spelling) in names}


def by_trigger(program: Program, data: "GameData") -> dict[int, ScriptSymbol]:
    """The script that each number starts, where the game gives it as a trigger."""
    scripts = [script for script in program.scripts if not script.parent]
    by_key = {trigger_key(script.spelling): script for script in scripts}
    names = enumerate((trigger_key(each.name) for each in data.script_names), FIRST_NAMED_TRIGGER)
    by_id = {script.id: script for script in scripts if script.id < FIRST_NAMED_TRIGGER}
    return by_id | {number: by_key[key] for number, key in names if key in by_key}


def triggerable(program: Program, data: "GameData") -> list[ScriptSymbol]:
    """Every script that something other than a call could start, the library's among them."""
    own = list(filter(is_authors, program.scripts))
    found = {script_named_by(program, node) for script in own for node in nodes_of(script.body)}
    found |= found_by_name(program, data)
    # One with a number of its own can be named by that number, anywhere.
    found |= {script for script in own if (script.declared_id or 0) > 0}
    return [script for script in program.scripts if script in found]


def usual_name(command: Command) -> str:
    """A library can give a command other names."""
    declaration = commands().get(command.id)
    return declaration.names[0] if declaration else command.spelling
