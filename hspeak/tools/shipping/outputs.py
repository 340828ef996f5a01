"""Makes what the editor will import: a `.hs`, or plain HamsterSpeak. No source is replaced.

Lowering is imported only where it is used, since most compiles need none of it.
"""

import os
import zlib
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from compat.base.text import MAX_TEXT_BYTES, FileError, read_text
from compat.commands.releases import LATEST
from compat.data.game import GameData
from compat.files.atomic import unused_name, write_atomically
from hspeak.language.compiler.declarations import EarlierIds
from hspeak.language.compiler.program import (
    MODE_CONSTANT,
    Library,
    Program,
    Settings,
    Sources,
    compile_program,
)
from hspeak.language.scripts import (
    can_play,
    is_authors,
    needs_python,
    own_scripts,
    place_of,
    scripts_reached,
)
from hspeak.language.syntax.files import LocalFiles
from hspeak.play.cache import LARGE, Entry, compile_edited, size_of
from hspeak.play.mode import is_multitasking, stated_mode
from hspeak.play.project import Project, is_compiled
from hspeak.play.setup import OptionError, Options
from hspeak.targets.hs.engines import Lacks, TargetEngine
from hspeak.targets.hs.indexes import read_earlier_ids
from hspeak.targets.hs.layout import Damage
from hspeak.targets.hs.portability import legacy_errors
from hspeak.targets.hs.writer import for_engine, meanings_in, text_of, write_program

#: The last line of a lowered source, which shows whether the rest has been edited since.
_SEAL = "# Checksum of the lines above: {}\n"


class ForEngine(NamedTuple):
    program: Program
    is_side_by_side: bool = False


def check_for_engine(options: Options, project: Project, program: Program) -> Program:
    """`program`, with whatever only the engine, or lowering for it, has against it."""
    # A test that plays the game is never shipped.
    if can_play(program) and needs_python(program):
        return program
    is_source = isinstance(project.scripts, Sources)
    # Scripts that are compiled already came with an engine of their own.
    if not (program.ok and own_scripts(program) and (is_source or options.engine)):
        return program
    engine = _engine(options, project, program)
    legacy = not (is_source and is_multitasking(program, project.data, options.multitasking))
    if legacy and not program.uses_values:
        return for_engine(_without_unused_library(program), engine)
    from hspeak.targets.lowering.lower import review, without_game

    program = _for_lowering(program, engine, legacy)
    program = review(program, project.data, legacy) if program.ok or not legacy else program
    return program if options.has_game else without_game(program)


def _without_unused_library(program: Program) -> Program:
    """Its scripts are compiled only when looked at, and most games use few of them."""
    authors = list(filter(is_authors, program.scripts))
    used = {*authors, *scripts_reached(program, [node for it in authors for node in it.body])}
    return replace(program, scripts=[script for script in program.scripts if script in used])


def compile_for_engine(options: Options, settings: Settings, with_library: bool) -> ForEngine:
    project = options.open()
    game = project.sources
    library = project.library() if with_library else Library(Sources([], game.files), [])
    program = compile_edited(game, library, settings)
    if not program.ok:
        return ForEngine(program)
    engine = _engine(options, project, program, with_library)
    mode = stated_mode(program, project.data, options.multitasking)
    if (mode or program.uses_values) and not with_library:
        what = "scripts that run side by side" if mode else "text, lists and records"
        raise OptionError(f"{what} need the standard library: drop `-b`")
    if not ((mode or program.uses_values) and own_scripts(program)):
        return ForEngine(for_engine(program, engine, has_mode=mode is not None))
    if not (program := _for_lowering(program, engine, not mode, mode is not None)).ok:
        return ForEngine(program)
    from hspeak.targets.lowering.lower import lower, without_game

    program = lower(program, library, project.data, settings, legacy=not mode).program
    # The editor does not tell us what the game's scripts are set to.
    program = program if options.has_game else without_game(program)
    return ForEngine(for_engine(program, engine), bool(mode))


def as_hs(program: Program, settings: Settings, debug_info: bool) -> bytes:
    """In a large game, the scripts that have not been edited are taken from the cache."""
    authors = [each for each in program.sources if not each.library][:1]
    entry = known = None
    if size_of(program) > LARGE:
        facts = meanings_in(program), settings.folds, debug_info
        entry = Entry.about(Sources(authors, LocalFiles(Path())), "scripts", facts)
        known = (entry and entry.load()) or {}
    before = len(known or ())
    data = write_program(program, debug_info=debug_info, known=known)
    if entry and known and len(known) > before * 1.03:
        entry.store({key: known[key] for key in map(text_of, program.scripts) if key in known})
    return data


def as_the_engine_runs_it(project: Project, multitasking: bool) -> Program:
    """Lowered, if it has to be."""
    if not isinstance(project.scripts, Sources):
        return project.compile()
    program = compile_program(project.scripts, library := project.library())
    if not ((multitasking or program.uses_values) and own_scripts(program)) or program.is_lowered:
        return program
    from hspeak.targets.lowering.lower import lower

    program = _for_lowering(program, TargetEngine(LATEST), not multitasking)
    if not program.ok:
        return program
    return lower(program, library, project.data, legacy=not multitasking).program


def _engine(
    options: Options, project: Project, program: Program, with_library: bool = True
) -> TargetEngine:
    if options.engine or (with_library and not project.plotscr):
        return TargetEngine(options.engine or LATEST)
    # With no library, the source declares the commands, or includes a plotscr.hsd that does.
    scope = program.scope.outer if with_library and program.scope.outer else program.scope
    return TargetEngine.of_library(scope.names.values())


def _for_lowering(
    program: Program, engine: TargetEngine, legacy: bool, has_mode: bool = True
) -> Program:
    """`program`, with an error for whatever it or its scheduler needs and `engine` lacks."""
    from hspeak.targets.lowering.run_time_part import run_time_part

    lacks, first = Lacks(program, engine), place_of(own_scripts(program)[0])
    run_time = [it for it in run_time_part().program.scripts if run_time_part().owns(it)]
    errors = lacks.lowering_errors(run_time, first) + lacks.errors()
    errors += legacy_errors(program, has_mode) if legacy else []
    return replace(program, diagnostics=[*program.diagnostics, *errors])


def would_replace(destination: Path) -> bool:
    """Whether there is a file at `destination`, which must then be one that may be replaced."""
    if not os.path.lexists(destination):
        return False
    if not (is_compiled(Path(os.path.realpath(destination))) or _is_empty(destination)):
        raise FileError(f"{destination} is not a .hs file, so it will not be overwritten")
    return True


def check_is_no_input(output: Path, program: Program, *others: Path | None) -> None:
    if any(_is_same_file(output, source.name) for source in program.sources):
        raise FileError(f"{output} is one of the sources, so it will not be overwritten")
    if any(_is_same_file(output, str(other)) for other in others if other):
        raise FileError(f"{output} is one of the inputs, so it will not be overwritten")


def _is_empty(path: Path) -> bool:
    return path.is_file() and not path.stat().st_size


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


def write_lowered(options: Options, output: Path, force: bool) -> tuple[Program, Path | None]:
    """Nothing is written if the program has errors. The path is that of any backup of `output`."""
    from hspeak.targets.lowering.lower import lower

    project = options.open()
    library = project.library()
    program = compile_program(project.sources, library)
    if program.ok:
        _check_source(program, options.target)
        _check_output(program, output, options.game)
        legacy = _is_legacy(program, project.data, options)
        program = _for_lowering(program, _engine(options, project, program), legacy)
    if not program.ok:
        return program, None
    backup = _backup_for(output, force)
    text, program = lower(program, library, project.data, legacy=legacy)
    if not program.ok:
        return program, None
    write_atomically(output, _sealed(text).encode(), backup=backup)
    return program, backup


def _check_source(program: Program, name: str) -> None:
    if program.is_lowered:
        raise FileError(f"{name} has been lowered already")
    if not own_scripts(program):
        raise FileError(f"{name} has no scripts in it")


def _is_legacy(program: Program, data: GameData, options: Options) -> bool:
    legacy = not is_multitasking(program, data, options.multitasking)
    if legacy and not program.uses_values:
        raise FileError(
            f"{options.target} runs in legacy mode, and lowering would change how it plays: to run "
            f"scripts side by side, add `define constant(true, {MODE_CONSTANT})` or give --threads"
        )
    return legacy


def _check_output(program: Program, output: Path, game: Path | None) -> None:
    if output.suffix.lower() not in (".hss", ".txt"):
        hint = "for a .hs file, use `hspeak --threads SOURCE`"
        raise FileError(f"the output is a source file, so its name must end in .hss: {hint}")
    check_is_no_input(output, program, game)


def _backup_for(output: Path, force: bool) -> Path | None:
    """Where to keep what `output` holds, unless that is nothing that anyone wrote by hand."""
    from hspeak.targets.lowering.document import SIGNATURE

    if not os.path.isfile(output) or _is_empty(output):  # noqa: PTH113 (this one never raises)
        return None
    text = read_text(output)
    if text == _sealed(text[: text.rfind("\n", 0, -1) + 1]):
        return None
    if not (force or text.startswith(SIGNATURE)):
        raise FileError(f"{output} was not written by `hspeak lower`; `--force` overwrites it")
    return unused_name(output.with_name(f"{output.name}.bak"))


def _sealed(text: str) -> str:
    return text + _SEAL.format(f"{zlib.crc32(text.encode()):08x}")
