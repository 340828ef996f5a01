"""Makes what the editor will import: a `.hs`, or plain HamsterSpeak. No source is replaced.

Lowering is imported only where it is used, since most compiles need none of it.
"""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from compat.base.text import MAX_TEXT_BYTES, FileError
from compat.data.game import GameData
from compat.files.atomic import write_atomically
from hspeak.language.compiler.declarations import EarlierIds
from hspeak.language.compiler.program import (
    MODE_CONSTANT,
    Library,
    Program,
    Settings,
    Sources,
    compile_program,
)
from hspeak.language.scripts import own_scripts
from hspeak.language.syntax.files import SearchingFurther
from hspeak.play.mode import is_multitasking, stated_mode
from hspeak.play.setup import OptionError, Options
from hspeak.targets.hs.indexes import read_earlier_ids
from hspeak.targets.hs.layout import Damage
from hspeak.targets.hs.writer import for_engine

# What authors write, or make in the editor, is never replaced.
_PRECIOUS = (".hss", ".txt", ".hsi", ".hsd", ".rpg", ".toml")


class ForEngine(NamedTuple):
    program: Program
    was_lowered: bool = False


def check(options: Options) -> Program:
    """The editor's compile key may lower this source, so say now what that would."""
    project = options.open()
    program = project.compile()
    if not (program.ok and isinstance(project.scripts, Sources) and own_scripts(program)):
        return program
    if not is_multitasking(program, project.data, options.multitasking):
        return for_engine(program)
    from hspeak.targets.lowering.lower import review, without_game

    program = review(program, project.data)
    return program if options.has_game else without_game(program)


def compile_for_engine(
    options: Options, settings: Settings, include_folders: Sequence[Path], with_library: bool
) -> ForEngine:
    project = options.open()
    folders = [*reversed(include_folders), *([project.plotscr.parent] if project.plotscr else [])]
    game = replace(project.sources, files=SearchingFurther(project.sources.files, folders))
    library = project.library() if with_library else Library(Sources([], game.files), [])
    program = compile_program(game, library, settings)
    if not program.ok:
        return ForEngine(program)
    mode = stated_mode(program, project.data, options.multitasking)
    if not mode:
        return ForEngine(for_engine(program, has_mode=mode is not None))
    if not with_library:
        raise OptionError("scripts that run side by side need the standard library: drop `-b`")
    if not own_scripts(program):
        return ForEngine(for_engine(program))
    from hspeak.targets.lowering.lower import lower, without_game

    program = lower(program, library, project.data, settings).program
    # The editor does not tell us what the game's scripts are set to.
    return ForEngine(for_engine(program if options.has_game else without_game(program)), True)


def would_replace(destination: Path, source: str) -> bool:
    """Whether there is a file at `destination`, which must then be one that may be replaced."""
    if not os.path.lexists(destination):
        return False
    if destination.suffix.lower() in _PRECIOUS or _is_same_file(destination, source):
        raise FileError(f"{destination} is not a .hs file, so it will not be overwritten")
    return True


def check_is_no_source(output: Path, program: Program) -> None:
    if any(_is_same_file(output, source.name) for source in program.sources):
        raise FileError(f"{output} is one of the sources, so it will not be overwritten")


def _is_same_file(path: Path, other: str) -> bool:
    try:
        return path.samefile(other)
    except (OSError, ValueError):
        return False


def default_destination(source: str) -> Path:
    """Beside the source; or here, for a source on the web."""
    path = Path(Path(unquote(urlsplit(source).path)).name if "://" in source else source)
    return path.with_suffix(".hs") if path.name not in ("", "..") else path / "scripts.hs"


def read_ids(path: Path) -> EarlierIds:
    try:
        with path.open("rb") as file:
            return read_earlier_ids(file.read(MAX_TEXT_BYTES))
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None
    except Damage as damage:
        raise FileError(f"cannot reuse the ids in {path}: {damage}") from None


def write_lowered(options: Options, output: Path, force: bool) -> Program:
    """Nothing is written if the program that this returns has errors."""
    from hspeak.targets.lowering.lower import lower

    project = options.open()
    library = project.library()
    program = compile_program(project.sources, library)
    if program.ok:
        _check_source(program, project.data, options)
        _check_output(program, output, force)
        text, program = lower(program, library, project.data)
        if program.ok:
            write_atomically(output, text.encode())
    return program


def _check_source(program: Program, data: GameData, options: Options) -> None:
    name = options.target
    if program.is_lowered:
        raise FileError(f"{name} has been lowered already")
    if not own_scripts(program):
        raise FileError(f"{name} has no scripts in it")
    if not is_multitasking(program, data, options.multitasking):
        raise FileError(
            f"{name} runs in legacy mode, and lowering would change how it plays: for scripts that "
            f"run side by side, add `define constant(true, {MODE_CONSTANT})` or give --threads"
        )


def _check_output(program: Program, output: Path, force: bool) -> None:
    if output.suffix.lower() not in (".hss", ".txt"):
        hint = "for a .hs file, use `hspeak --threads SOURCE`"
        raise FileError(f"the output is a source file, so its name must end in .hss: {hint}")
    check_is_no_source(output, program)
    if os.path.lexists(output) and not force and not _is_replaceable(output):
        raise FileError(f"{output} was not written by `hspeak lower`; `--force` overwrites it")


def _is_replaceable(path: Path) -> bool:
    from hspeak.targets.lowering.document import SIGNATURE

    if not os.path.isfile(path):  # noqa: PTH113 (this one never raises)
        return False
    try:
        with path.open("rb") as file:
            return file.read(len(SIGNATURE)) in (SIGNATURE.encode(), b"")
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None
