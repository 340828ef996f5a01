"""What `blocking script` everywhere does not keep the same."""

from collections.abc import Iterator

from compat.base.text import fold
from compat.commands.threads import BLOCKING_SCRIPT
from compat.data.game import GameData
from compat.data.words import Bit, read_bit
from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program
from hspeak.language.scripts import command_of, is_authors, nodes_of, script_named_by

_BUG_430 = (
    "multitasking mode ignores bit 33 (simulate bug 430), so a script that has just been "
    "uncovered will wait one tick longer than it did"
)
_EXIT_THREAD = BLOCKING_SCRIPT + 1
#: From `kill script` to `move script after`.
_SKIPPED_IN_LEGACY = range(BLOCKING_SCRIPT + 2, BLOCKING_SCRIPT + 18)


def caveats(program: Program, data: GameData | None) -> Iterator[str]:
    """`data` is None if the game is not known."""
    if data is None:
        yield f"with no --game, its bits and triggers were not checked; {_BUG_430}"
    elif read_bit(data.general, Bit.BUG_430):
        yield f"this game has bit 33 on, and {_BUG_430}"
    if data and read_bit(data.general, Bit.NO_IMPLICIT_WAITS):
        yield "this game has bit 110 on, so a freed script will not wait after a door or a battle"
    for script in filter(is_authors, program.scripts):
        for node in nodes_of(program, script):
            if caveat := _caveat(program, node):
                yield f"{node.span}: {caveat}"


def _caveat(program: Program, node: tree.Node) -> str | None:
    command, named = command_of(node), script_named_by(program, node)
    if isinstance(node, tree.NewScript) or (command and command.id in _SKIPPED_IN_LEGACY):
        return f"`{node.span.spelling}` was skipped in legacy mode, and will now take effect"
    if command and command.id == _EXIT_THREAD:
        return f"`{node.span.spelling}` ended all scripts, and will now end only its own"
    if named and not is_authors(named):
        return f"`{named.spelling}` is the library's, so if it is triggered it will run free"
    match node:
        case tree.Call(target=target, arguments=[tree.Number(value=Bit.BUG_430), *_]):
            return _BUG_430 if fold(target.spelling) == "writepreferencebit" else None
    return None
