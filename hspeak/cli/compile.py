"""`hspeak [-flags] SOURCE [DEST]`: writes a `.hs` file, called just as HSpeak is."""

import time
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from compat.base.text import FileError
from compat.files.atomic import write_atomically
from hspeak.cli.options import (
    RaisingParser,
    add_shipping_arguments,
    options_of,
)
from hspeak.language.compiler.garbage import collection_paused
from hspeak.language.compiler.program import Program, Settings
from hspeak.language.syntax.diagnostics import counted
from hspeak.play.setup import OptionError
from hspeak.reports.console import FAILED, SUCCEEDED, show
from hspeak.reports.diagnostics import tally
from hspeak.reports.editor import EditorConsole
from hspeak.reports.progress import progress
from hspeak.targets.hs.layout import COMPILER_VERSION, FIRST_AUTOMATIC_ID
from hspeak.targets.hs.listing import describe_scripts
from hspeak.tools.install.launcher import find_plotscr
from hspeak.tools.shipping.outputs import (
    as_hs,
    check_is_no_input,
    compile_for_engine,
    default_destination,
    read_ids,
    would_replace,
)
from hspeak.version import __version__

FLAGS = {
    "y": "overwrite DEST without asking",
    "k": "never wait for a key at the end",
    "j": "wait for a key only after an error or a warning",
    "w": "give no warnings",
    "u": "warn of unused variables",
    "n": "leave out the copy of the source, positions and variable names",
    "f": "do not work out constant expressions",
    "b": "load no standard library",
    "s": "list the scripts that have fixed ids",
    "a": "list every script",
    "t": "show how long each stage took",
    "d": "describe the scripts in hs_debug.txt, beside DEST",
    "z": "write the messages to hs_error.htm too, beside the library or DEST",
    "c": "use no colour; none is used anyway",
}


def _parse(arguments: Sequence[str]) -> Namespace:
    """The options that name a target, and HSpeak's. `target` is empty if no source was given."""
    parser = RaisingParser()
    add_shipping_arguments(parser)
    parser.add_argument("others", nargs="*")
    parser.add_argument("--incdir", type=Path, action="append", default=[])
    parser.add_argument("--reuse-ids", type=Path)
    parser.add_argument("--unicode-cols", action="store_true")
    bundles = [each for each in arguments if each.startswith("-") and not each.startswith("--")]
    rest = [each for each in arguments if each not in bundles]
    # A first, empty target keeps the parser from insisting on one.
    options, unknown = parser.parse_known_intermixed_args(["", *rest])
    files = [*options.others, *(each for each in unknown if not each.startswith("--"))]
    if len(files) > 2:
        raise OptionError(f"give one source and one destination, not also {files[2]}")
    options.target = files[0] if files else ""
    options.destination = Path(files[1]) if files[1:] else None
    options.flags = {letter for bundle in bundles for letter in bundle[1:].lower()}
    options.unknown = [f"-{letter}" for letter in sorted(options.flags - FLAGS.keys())]
    options.unknown += [each for each in unknown if each.startswith("--")]
    return options


def _usage() -> list[str]:
    return [
        "",
        "hspeak [-flags] [options] SOURCE [DEST]",
        "",
        *(f"  -{letter}  {meaning}" for letter, meaning in FLAGS.items()),
        "  --include FILE    read this before the source",
        "  --incdir DIR      look for included files here too",
        "  --reuse-ids FILE  keep the script ids of an earlier scripts.bin",
        "  --threads         run scripts side by side, whatever the source says",
        "  --legacy          run one script at a time, whatever the source says",
        "  --engine RELEASE  the oldest OHRRPGCE that the scripts must run in, or `nightly`",
        "  --plotscr FILE    use this plotscr.hsd as the library",
        "  --game GAME       take the constants and the mode from this game",
        "",
        "To check, run, lower or install instead, see `hspeak --help`.",
    ]


WARNED = 2

# HSpeak looks for these mistakes only once it has folded.
_AFTER_FOLDING = ("constant-condition", "no-effect", "unused")


def main(arguments: Sequence[str]) -> int:
    # The editor takes the three characters after the first " v" as the version.
    show(f"HamsterSpeak Compiler v{COMPILER_VERSION}(hspeak {__version__})")
    try:
        options = _parse(arguments)
    except OptionError as error:
        EditorConsole(set()).error(str(error))
        return FAILED
    console = EditorConsole(options.flags)
    if not options.target:
        console.say(*_usage())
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
    def __init__(self, options: Namespace, console: EditorConsole) -> None:
        options.plotscr = options.plotscr or find_plotscr()
        self._options = options
        self._flags: set[str] = options.flags
        self._console = console
        self._destination: Path = options.destination or default_destination(options.target)

    def run(self) -> bool:
        console, destination, flags = self._console, self._destination, self._flags
        console.say(f"Compiling {self._options.target} to {destination}")
        self._check_destination()
        program = self._compile()
        diagnostics = [
            each
            for each in program.diagnostics
            if "f" not in flags or each.code not in _AFTER_FOLDING
        ]
        for diagnostic in diagnostics:
            console.diagnostic(diagnostic)
        if "z" in flags:
            page = (self._options.plotscr or destination).with_name("hs_error.htm")
            self._check_is_no_input(page, program)
            console.write_html(page)
        if not program.ok:
            console.say(f"{tally(diagnostics)}: {destination} was not written")
        elif program.scripts:
            self._write(program)
        else:
            console.say("There are no scripts, so nothing was written")
        return program.ok

    def _check_destination(self) -> None:
        destination = self._destination
        must_ask = would_replace(destination) and "y" not in self._flags
        if must_ask and not self._console.agrees(f"Overwrite {destination}?"):
            raise FileError(f"{destination} was left as it is; `-y` overwrites without asking")

    def _check_is_no_input(self, output: Path, program: Program) -> None:
        check_is_no_input(output, program, self._options.game, self._options.reuse_ids)

    def _compile(self) -> Program:
        given, flags, options = self._options, self._flags, options_of(self._options)
        with self._timing("compiling"):
            self._settings = settings = Settings(
                folds="f" not in flags,
                warns_of_unused="u" in flags,
                earlier_ids=read_ids(given.reuse_ids) if given.reuse_ids else {},
            )
            program, lowered = compile_for_engine(options, settings, "b" not in flags)
        if lowered and not options.has_game:
            self._console.say(
                "Scripts run side by side: give the game a new-game and a load-game script"
            )
        return program

    def _write(self, program: Program) -> None:
        destination, flags = self._destination, self._flags
        listing = destination.with_name("hs_debug.txt")
        for output in [destination, listing] if "d" in flags else [destination]:
            self._check_is_no_input(output, program)
        for script in program.scripts:
            if "a" in flags or ("s" in flags and script.id < FIRST_AUTOMATIC_ID):
                self._console.say(f"{script.id:5} {script.spelling}")
        with self._timing("writing"):
            write_atomically(destination, as_hs(program, self._settings, "n" not in flags))
        if "d" in flags:
            report = describe_scripts(program).encode(errors="replace")
            write_atomically(listing, report)
        self._console.say(f"Wrote {counted(len(program.scripts), 'script')} to {destination}")

    @contextmanager
    def _timing(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        with progress(stage.capitalize), collection_paused():
            yield
        if "t" in self._flags:
            self._console.say(f"{stage} took {time.perf_counter() - start:.2f} seconds")
