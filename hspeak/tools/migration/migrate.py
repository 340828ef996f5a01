"""Moves a game to multitasking with nothing changed, and says what is left to do."""

import os
from collections.abc import Iterator
from pathlib import Path

from compat.base.text import FileError, fold
from compat.commands.threads import BLOCKING_SCRIPT
from compat.data.game import GameData
from compat.data.words import Bit, read_bit
from compat.files.rpg.bits import change_bits
from hspeak.language.compiler import tree
from hspeak.language.compiler.program import MODE_CONSTANT, Program
from hspeak.language.scripts import (
    command_of,
    is_authors,
    is_blocking,
    nodes_of,
    script_named_by,
    triggerable,
)
from hspeak.language.syntax.diagnostics import counted
from hspeak.play.project import GAME_FILE, is_rpg
from hspeak.play.setup import NameFinder, Options
from hspeak.reports.console import show, tell
from hspeak.reports.diagnostics import errors_in, tally, tell_diagnostics
from hspeak.tools.migration.advice import advice_lines, advise, detail_lines
from hspeak.tools.migration.edited_file import EditedFile
from hspeak.tools.migration.rewrite import Rewrite, rewrite, set_bit_in_toml


def migrate(options: Options, write: bool, explain: str | None) -> bool:
    """Show the changes, or with `write` make them. Return whether the scripts compile."""
    project = options.open()
    main_source, program = project.sources.texts[-1].name, project.compile()
    if not program.ok:
        tell_diagnostics(errors_in(program))
        tell(f"{options.target}: {tally(program.diagnostics)}")
        return False
    game = options.game or (None if main_source == options.target else Path(options.target))
    if explain is not None:
        script = NameFinder(program, project.data).script("--explain", explain)
        blocking = [*filter(is_blocking, program.scripts), script]
        *_, advice = advise(program, project.data, blocking, game is not None)
        tell(*detail_lines(advice, brief=False))
        return True

    plan = rewrite(project, program)
    files, rpg = plan.files, None
    if game and not read_bit(project.data.general, Bit.MULTITASKING):
        if is_rpg(game):
            rpg = game
        else:
            files = [*files, *set_bit_in_toml(game / GAME_FILE if game.is_dir() else game)]
    for file in files:
        show(*file.diff())

    # The advice gives the lines of the files as they will be left.
    shown = plan.program if write else program
    scripts = filter(is_authors, triggerable(shown, project.data))
    blocking = [script for script in scripts if plan.files or is_blocking(script)]
    tell(*advice_lines(list(advise(shown, project.data, blocking, game is not None))))
    if files or rpg:
        tell(*(f"warning: {each}" for each in caveats(shown, project.data if game else None)))
    scripts = filter(is_authors, triggerable(shown, project.data))
    if not plan.files and (free := [it.spelling for it in scripts if not is_blocking(it)]):
        tell(f"These can be triggered, and are free already: {', '.join(free)}.")
    if write:
        _write(files, rpg)
    tell(*_summary(plan, rpg, bool(files), write))
    return True


def _write(files: list[EditedFile], rpg: Path | None) -> None:
    for file in files:
        if not os.access(file.name, os.W_OK):
            raise FileError(f"cannot write {file.name}: it is read-only")
    for file in files:
        tell(f"Changed {file.name}. What it held before is in {file.write().name}.")
    try:
        if rpg and (backup := change_bits(rpg.absolute(), {Bit.MULTITASKING: True})):
            tell(f"Set the multitasking bit of {rpg}. What it held before is in {backup.name}.")
    except FileError as error:
        tell(f"warning: {error}. The source sets the mode for itself, so it works without the bit.")


def _summary(plan: Rewrite, rpg: Path | None, edits: bool, written: bool) -> Iterator[str]:
    if not plan.files:
        constant = plan.program.scope.find(MODE_CONSTANT)
        where = f" ({constant.span})" if constant and constant.span else ""
        yield f"The source sets `multitasking` already{where}, so its scripts are left as they are."
    elif not plan.scripts:
        yield "No script needs `blocking script`."
    else:
        verb = "now begin" + "s" * (len(plan.scripts) == 1) if written else "would begin"
        yield f"{counted(len(plan.scripts), 'more script')} {verb} with `blocking script`."
    if rpg:
        yield (
            "Import the scripts into the game again, with hspeak as the editor's compiler."
            if written
            else f"The multitasking bit of {rpg} would be set."
        )
    if not written and (edits or rpg):
        yield "Nothing has been changed: add --write to do it."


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
        for node in nodes_of(script.body):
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
