"""`hspeak [-flags] SOURCE [DEST]`: writes a `.hs` file, called just as HSpeak is."""

import os
import time
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote, urlsplit

from compat.base.text import MAX_TEXT_BYTES, FileError
from compat.data.game import GameData
from compat.files.atomic import write_atomically
from hspeak import __version__
from hspeak.cli import compile_flags, targets
from hspeak.cli.compile_console import Console
from hspeak.cli.editor_folder import find_plotscr
from hspeak.language.compiler.collector import uncollected
from hspeak.language.compiler.declarations import EarlierIds
from hspeak.language.compiler.program import Library, Program, Settings, Sources, compile_program
from hspeak.language.syntax.diagnostics import counted
from hspeak.language.syntax.files import SearchingFurther
from hspeak.reports.console import FAILED, SUCCEEDED, OptionError
from hspeak.reports.diagnostics import tally
from hspeak.reports.progress import progress
from hspeak.targets.hs.indexes import read_earlier_ids
from hspeak.targets.hs.layout import COMPILER_VERSION, FIRST_AUTOMATIC_ID, Damage
from hspeak.targets.hs.listing import describe_scripts
from hspeak.targets.hs.writer import for_engine, write_program

WARNED = 2

# What authors write, or make in the editor, is never replaced.
_PRECIOUS = (".hss", ".txt", ".hsi", ".hsd", ".rpg", ".toml")
# HSpeak looks for these mistakes only once it has folded.
_AFTER_FOLDING = ("constant-condition", "no-effect", "unused")


def main(arguments: Sequence[str]) -> int:
    # The editor takes the three characters after the first " v" as the version.
    print(f"HamsterSpeak Compiler v{COMPILER_VERSION}(hspeak {__version__})")
    try:
        options = compile_flags.parse(arguments)
    except OptionError as error:
        Console(set()).error(str(error))
        return FAILED
    console = Console(options.flags)
    if not options.target:
        console.say(*compile_flags.usage())
        return SUCCEEDED
    for option in options.unknown:
        console.warning(f"there is no option {option}")
    try:
        succeeded = _Job(options, console).run()
    except (FileError, OptionError) as error:
        for line in str(error).split("\n"):
            console.error(line)
        succeeded = False
    console.hold_window_open(failed=not succeeded)
    return FAILED if not succeeded else WARNED if console.has_warned else SUCCEEDED


class _Job:
    def __init__(self, options: Namespace, console: Console) -> None:
        options.plotscr = options.plotscr or find_plotscr()
        self._options = options
        self._flags: set[str] = options.flags
        self._console = console
        self._destination: Path = options.destination or _default_destination(options.target)

    def run(self) -> bool:
        console, destination, flags = self._console, self._destination, self._flags
        console.say(f"Compiling {self._options.target} to {destination}")
        self._check_destination()
        with self._timing("compiling"):
            program = for_engine(self._compile())
        diagnostics = [
            each
            for each in program.diagnostics
            if "f" not in flags or each.code not in _AFTER_FOLDING
        ]
        for diagnostic in diagnostics:
            console.diagnostic(diagnostic)
        if "z" in flags:
            console.write_html((self._options.plotscr or destination).with_name("hs_error.htm"))
        if not program.ok:
            console.say(f"{tally(diagnostics)}: {destination} was not written")
        elif program.scripts:
            self._write(program)
        else:
            console.say("There are no scripts, so nothing was written")
        return program.ok

    def _check_destination(self) -> None:
        destination = self._destination
        if not os.path.lexists(destination):
            return
        if destination.suffix.lower() in _PRECIOUS or targets.is_same_file(
            destination, self._options.target
        ):
            raise FileError(f"{destination} is not a .hs file, so it will not be overwritten")
        if "y" not in self._flags and not self._console.agrees(f"Overwrite {destination}?"):
            raise FileError(f"{destination} was left as it is; `-y` overwrites without asking")

    def _compile(self) -> Program:
        options, flags = self._options, self._flags
        project = targets.open_target(options)
        folders = [
            *reversed(options.incdir),
            *([project.plotscr.parent] if project.plotscr else []),
        ]
        game = replace(project.sources, files=SearchingFurther(project.sources.files, folders))
        settings = Settings(
            folds="f" not in flags,
            warns_of_unused="u" in flags,
            earlier_ids=_earlier_ids(options.reuse_ids) if options.reuse_ids else {},
        )
        library = Library(Sources([], game.files), []) if "b" in flags else project.library()
        program = compile_program(game, library, settings)
        if program.ok and program.wants_multitasking(options.multitasking):
            return self._lower(program, library, project.data, settings)
        return program

    def _lower(
        self, program: Program, library: Library, data: GameData, settings: Settings
    ) -> Program:
        from hspeak.targets.lowering.lower import lower, without_game
        from hspeak.targets.lowering.survey import is_library

        if "b" in self._flags:
            raise OptionError("scripts that run side by side need the standard library: drop `-b`")
        if all(map(is_library, program.scripts)):
            return program
        program = lower(program, library, data, settings).program
        if not targets.has_game(self._options):
            # The editor does not tell us what the game's scripts are set to.
            program = without_game(program)
            self._console.say(
                "Scripts run side by side: give the game a new-game and a load-game script"
            )
        return program

    def _write(self, program: Program) -> None:
        destination, flags = self._destination, self._flags
        if any(targets.is_same_file(destination, source.name) for source in program.sources):
            raise FileError(f"{destination} is one of the sources, so it will not be overwritten")
        for script in program.scripts:
            if "a" in flags or ("s" in flags and script.id < FIRST_AUTOMATIC_ID):
                self._console.say(f"{script.id:5} {script.spelling}")
        with self._timing("writing"):
            write_atomically(destination, write_program(program, debug_info="n" not in flags))
        if "d" in flags:
            report = describe_scripts(program).encode(errors="replace")
            write_atomically(destination.with_name("hs_debug.txt"), report)
        self._console.say(f"Wrote {counted(len(program.scripts), 'script')} to {destination}")

    @contextmanager
    def _timing(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        with progress(stage.capitalize), uncollected():
            yield
        if "t" in self._flags:
            self._console.say(f"{stage} took {time.perf_counter() - start:.2f} seconds")


def _default_destination(source: str) -> Path:
    """Beside the source; or here, for a source on the web."""
    path = Path(Path(unquote(urlsplit(source).path)).name if "://" in source else source)
    return path.with_suffix(".hs") if path.name not in ("", "..") else path / "scripts.hs"


def _earlier_ids(path: Path) -> EarlierIds:
    try:
        with path.open("rb") as file:
            return read_earlier_ids(file.read(MAX_TEXT_BYTES))
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None
    except Damage as damage:
        raise FileError(f"cannot reuse the ids in {path}: {damage}") from None
