"""Moves a game to multitasking with nothing changed, and says what is left to do."""

import os
from collections.abc import Iterator
from pathlib import Path

from compat.base.text import FileError
from compat.data.words import Bit, read_bit
from compat.files.rpg.bits import change_bits
from hspeak.language.compiler.program import MODE_CONSTANT, Program
from hspeak.language.scripts import (
    is_authors,
    is_blocking,
    triggerable,
)
from hspeak.language.syntax.diagnostics import counted
from hspeak.play.project import GAME_FILE, Project, is_rpg
from hspeak.play.setup import NameFinder, Options
from hspeak.reports.console import show, tell
from hspeak.reports.diagnostics import errors_in, tally, tell_diagnostics
from hspeak.tools.migration.advice import advice_lines, advise, detail_lines
from hspeak.tools.migration.decisions import in_games_beside, in_the_game, in_the_source
from hspeak.tools.migration.edited_file import EditedFile
from hspeak.tools.migration.rewrite import Rewrite, rewrite, set_bit_in_toml


def migrate(options: Options, write: bool, explain: str | None) -> bool:
    """Show the changes, or with `write` make them. Return false if that cannot be done."""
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
    undecided = _undecided(plan, program, game, project) if files or rpg else []
    if write and undecided:
        tell(*(f"error: {each}." for each in undecided))
        tell("Nothing has been changed, since the game would play differently: settle that first.")
        return False
    for file in files:
        show(*file.diff())

    # The advice gives the lines of the files as they will be left.
    shown = plan.program if write else program
    scripts = filter(is_authors, triggerable(shown, project.data))
    blocking = [script for script in scripts if plan.files or is_blocking(script)]
    tell(*advice_lines(list(advise(shown, project.data, blocking, game is not None))))
    tell(*(f"warning: {each}." for each in undecided))
    if files and not game:
        tell("warning: no game was given. If these scripts have one, name it with --game.")
    if (files or rpg) and read_bit(project.data.general, Bit.NO_IMPLICIT_WAITS):
        tell("warning: this game has bit 110 on: a freed script will not wait for doors or battles")
    scripts = filter(is_authors, triggerable(shown, project.data))
    if not plan.files and (free := [it.spelling for it in scripts if not is_blocking(it)]):
        tell(f"These can be triggered, and are free already: {', '.join(free)}.")
    if write:
        _write(files, rpg)
    tell(*_summary(plan, rpg, write))
    if not write and (files or rpg):
        first = "settle what would differ, then add" if undecided else "add"
        tell(f"Nothing has been changed: {first} --write to do it.")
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


def _summary(plan: Rewrite, rpg: Path | None, written: bool) -> Iterator[str]:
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


def _undecided(plan: Rewrite, program: Program, game: Path | None, project: Project) -> list[str]:
    main_source = Path(project.sources.texts[-1].name)
    found = in_the_game(game, project.data) if game else in_games_beside(main_source)
    return [*found, *(in_the_source(program) if plan.files else ())]
