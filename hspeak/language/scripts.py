"""Questions about a program's scripts: whose they are, what they hold, and what can start them."""

from collections.abc import Iterator

from compat.base.text import fold
from compat.commands.threads import BLOCKING_SCRIPT
from compat.data.game import FIRST_NAMED_TRIGGER, GameData
from hspeak.language.compiler import tree
from hspeak.language.compiler.declarations import indexed_name
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Command, Global, Script
from hspeak.language.syntax.source import Span


def place_of(script: Script) -> Span:
    assert script.span is not None
    return script.span


def is_authors(script: Script) -> bool:
    return script.span is None or not script.span.source.library


def own_scripts(program: Program) -> list[Script]:
    """The author's, without subscripts."""
    return [script for script in program.scripts if is_authors(script) and not script.parent]


def global_spellings(program: Program) -> dict[int, str]:
    symbols = (symbol for _, symbol in program.scope.items())
    return {each.id: each.spelling for each in symbols if isinstance(each, Global)}


def nodes_of(program: Program, script: Script) -> Iterator[tree.Node]:
    """Its body's nodes, and those of its `new script` blocks."""
    yield from tree.walk(script.body)
    for block in program.blocks.get(script, ()):
        yield from tree.walk(block.body)


def script_named_by(program: Program, node: tree.Node) -> Script | None:
    """The script in `@name`, which can also be a global's id."""
    symbol = program.scope.find(fold(node.span.spelling)[1:]) if isinstance(node, tree.Id) else None
    return symbol if isinstance(symbol, Script) else None


def command_of(node: tree.Node) -> Command | None:
    target = node.target if isinstance(node, tree.Call) else None
    return target if isinstance(target, Command) else None


def is_blocking(script: Script) -> bool:
    command = command_of(script.body[0]) if script.body else None
    return command is not None and command.id == BLOCKING_SCRIPT


def triggerable(program: Program, data: GameData) -> list[Script]:
    """Every script that something other than a call could start, the library's among them."""
    # An older game keeps only the start of a long name.
    named = {fold(each.name).encode("latin-1", "replace")[:36] for each in data.script_names}
    taken = {
        script_named_by(program, node)
        for script in filter(is_authors, program.scripts)
        for node in nodes_of(program, script)
    }

    def is_offered(script: Script) -> bool:
        # One with a number of its own can be named by that number, anywhere.
        numbered = script.id < FIRST_NAMED_TRIGGER
        return script.trigger > 0 or numbered or indexed_name(script) in named

    offered = set(filter(is_offered, own_scripts(program)))
    return [script for script in program.scripts if script in taken or script in offered]
