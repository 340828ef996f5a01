"""`hspeak migrate`: moves a game to multitasking with nothing changed, and advises on the rest."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from compat.base.text import FileError
from compat.data.words import Bit, read_bit
from compat.files.rpg.bits import change_bits
from hspeak.cli import targets
from hspeak.cli.advice import advice_lines, detail_lines
from hspeak.cli.scenes import NameFinder
from hspeak.language.compiler.program import MODE_CONSTANT
from hspeak.language.scripts import is_authors, is_blocking, triggerable
from hspeak.language.syntax.diagnostics import counted
from hspeak.play.project import GAME_FILE, is_rpg, is_url
from hspeak.reports.console import FAILED, SUCCEEDED, OptionError, show, tell
from hspeak.reports.diagnostics import as_lines, tally
from hspeak.tools.migration.advice import advise
from hspeak.tools.migration.caveats import caveats
from hspeak.tools.migration.edited_file import EditedFile
from hspeak.tools.migration.rewrite import Rewrite, rewrite, set_bit_in_toml


def add_arguments(parser: ArgumentParser) -> None:
    targets.add_arguments(parser)
    only_one = parser.add_mutually_exclusive_group().add_argument
    only_one("--write", action="store_true", help="make the changes, keeping backups")
    only_one("--explain", metavar="NAME", help="give all the advice on one script, and no diff")


def main(options: Namespace) -> int:
    if is_url(options.target):
        raise OptionError("only files on this computer can be migrated: download the game first")
    project = targets.open_target(options)
    main_source, program = project.sources.texts[-1].name, project.compile()
    if not program.ok:
        errors = (each for each in program.diagnostics if each.is_error)
        tell(*(line for error in errors for line in [*as_lines(error), ""]))
        tell(f"{options.target}: {tally(program.diagnostics)}")
        return FAILED
    game = options.game or (None if main_source == options.target else Path(options.target))
    if options.explain is not None:
        script = NameFinder(program, project.data).script("--explain", options.explain)
        blocking = [*filter(is_blocking, program.scripts), script]
        *_, advice = advise(program, project.data, blocking, game is not None)
        tell(*detail_lines(advice, brief=False))
        return SUCCEEDED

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
    shown = plan.program if options.write else program
    scripts = filter(is_authors, triggerable(shown, project.data))
    blocking = [script for script in scripts if plan.files or is_blocking(script)]
    tell(*advice_lines(list(advise(shown, project.data, blocking, game is not None))))
    if files or rpg:
        tell(*(f"warning: {each}" for each in caveats(shown, project.data if game else None)))
    scripts = filter(is_authors, triggerable(shown, project.data))
    if not plan.files and (free := [it.spelling for it in scripts if not is_blocking(it)]):
        tell(f"These can be triggered, and are free already: {', '.join(free)}.")
    if options.write:
        _write(files, rpg)
    tell(*_summary(plan, rpg, bool(files), options.write))
    return SUCCEEDED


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
