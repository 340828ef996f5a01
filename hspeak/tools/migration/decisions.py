"""What would play differently after a migration, and so must first be decided by the author.

None of these has an exact equivalent in multitasking mode that could be written in its place.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from compat.base.text import FileError, fold
from compat.commands.threads import SKIPPED_IN_LEGACY
from compat.data.game import GameData
from compat.data.words import BIT_WORDS, Bit, read_bit
from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Op
from hspeak.language.scripts import command_of, is_authors, nodes_of, script_named_by, usual_name
from hspeak.play.project import GAME_FILE, is_rpg, open_game

_BUG_430 = (
    "multitasking mode ignores bit 33 (simulate bug 430), so a script that has just been "
    "uncovered will wait one tick longer than it did"
)
_BUG_430_WORD, _BUG_430_MASK = BIT_WORDS[Bit.BUG_430 >> 4], 1 << (Bit.BUG_430 & 15)


def in_the_game(game: Path, data: GameData) -> Iterator[str]:
    if read_bit(data.general, Bit.BUG_430):
        how = f"`hspeak bits {game} --off bug-430`" if is_rpg(game) else "`bug-430 = false`"
        yield (
            f"this game has bit 33 on, and {_BUG_430}. Turn it off with {how}, and see that the "
            "game still plays as you want"
        )


def in_games_beside(source: Path) -> Iterator[str]:
    """For a source that was given with no game."""
    for game in sorted(source.parent.iterdir()):
        with suppress(FileError):
            if (is_rpg(game) or game.name == GAME_FILE) and any(in_the_game(game, open_game(game))):
                yield f"{game} has bit 33 on, and {_BUG_430}. Name this source's game with --game"


def in_the_source(program: Program) -> Iterator[str]:
    for script in (each for each in program.scripts if is_authors(each) and not each.is_variant):
        called = set()
        for node in nodes_of(script.body):
            if _is_call_of(node, "run script by id") and isinstance(node, tree.Call):
                called.update(node.arguments[:1])
            if node not in called and (decision := _about(program, node)):
                yield f"{node.span}: {decision}"


def _about(program: Program, node: tree.Node) -> str | None:
    command, named, word = command_of(node), script_named_by(program, node), node.span.spelling
    if type(node) is tree.NewScript or (command and command.id in SKIPPED_IN_LEGACY):
        return (
            f"`{word}` was skipped in legacy mode, and will now take effect. Take it out until "
            "the game has been migrated; or if its scripts are meant to be free already, just add "
            "`define constant(true, multitasking)`"
        )
    if named and not is_authors(named):
        return (
            f"`{named.spelling}` is the library's, so if it is triggered it will run free. Call it "
            "from a script of your own, and name that one here"
        )
    if _sets_bug_430(node):
        return f"{_BUG_430}. Leave that bit off here, and see that the game still plays as you want"
    return None


def _sets_bug_430(node: tree.Node) -> bool:
    match node:
        case tree.Call(arguments=[_, tree.Number(value=0)]):
            return False
        case tree.Call(arguments=[tree.Number(value=Bit.BUG_430), *_]):
            return _is_call_of(node, "write preference bit")
        case tree.Call(arguments=[tree.Number(value=word), value]) if word == _BUG_430_WORD:
            return _is_call_of(node, "write general") and _may_turn_on(value)
    return False


def _may_turn_on(word: tree.Node) -> bool:
    """Whether this value of bit 33's word may have it on, if it was off before."""
    match word:
        case tree.Number():
            return bool(word.value & _BUG_430_MASK)
        case tree.Call(arguments=[tree.Number(value=read)]) if read == _BUG_430_WORD:
            return not _is_call_of(word, "read general")
        case tree.Math(op=Op.AND):
            return all(map(_may_turn_on, word.operands))
        case tree.Math(op=Op.OR | Op.XOR):
            return any(map(_may_turn_on, word.operands))
    return True


def _is_call_of(node: tree.Node, name: str) -> bool:
    if command := command_of(node):
        return usual_name(command) == name
    return isinstance(node, tree.Call) and fold(node.target.spelling) == fold(name)
